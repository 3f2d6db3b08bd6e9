// Answers the questions of query/source.h with searches.
#pragma once

#include "cluster/view.h"
#include "query/source.h"

// Rehearses `use` on the source until it asks nothing that is not known, so that it can then be used for real.
// A rehearsal gets made-up answers where replies are missing, so its questions go out together. Waits.
Source *cluster_source_ready(Arena *arena, View *view, const Plan *plan, void (*use)(Source *, Output *));
