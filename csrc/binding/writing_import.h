// The methods of a transaction through which an import goes, one source after the other.
#pragma once

#include "binding/call.h"

extern const Function IMPORT_METHODS[];
