// Answers the questions of query/source.h from a snapshot of a catalog file.
#pragma once

#include "embedded/read/snapshot.h"
#include "query/source.h"

Source *file_source_new(Arena *arena, Snapshot *snapshot, const Plan *plan);
