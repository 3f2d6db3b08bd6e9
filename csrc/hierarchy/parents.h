// parents and parentsOfType: the paths from a root to each record of the page.
#pragma once

#include "query/source.h"

void parents_write(Source *source, Output *out, const Numbers *page, const TreeRequest *request);
