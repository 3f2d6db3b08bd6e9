// What delete_where deletes.
#pragma once

#include "query/source.h"

// The plan was bound FOR_DELETION. Refuses it if an entity matches by only some of its variants.
Numbers deletion_keys(Source *source);
