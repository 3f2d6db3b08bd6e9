// Writes the response to a plan, from what a back end counts and finds.
#pragma once

#include "query/source.h"

void answer_write(Source *source, Output *out);

// Only the keys of the page.
Numbers answer_keys(Source *source);
