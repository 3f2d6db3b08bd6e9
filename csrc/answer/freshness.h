// freshness(): how long an answer holds without a commit, and a tag that changes whenever it can have changed.
#pragma once

#include "query/source.h"

void freshness_write(Source *source, Output *out);
