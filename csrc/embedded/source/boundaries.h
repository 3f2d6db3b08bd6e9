// When prices or ranges next begin or end. See Source.
#pragma once

#include "embedded/read/reader.h"

// The reader is of the clock's type.
int64_t next_boundary(Reader *reader, Clock clock, int64_t from);
