// Paths from a root: to each record of the page for parents and parentsOfType, and to the query's node.
#pragma once

#include "query/source.h"

void parents_write(Source *source, Output *out, const Numbers *page, const TreeRequest *request);

// Writes nothing if there is no such node.
void current_node_write(Source *source, Output *out, const Within *within, const TreeRequest *request);
