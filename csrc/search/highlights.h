// Where a search's words stand in the attributes of a record.
#pragma once

#include "search/understand.h"

// It writes the member `highlights`.
Annotator highlighter_of(const Understanding *understanding);
