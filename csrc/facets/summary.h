// facetSummary: the facets of the baseline, with their counts and impact.
#pragma once

#include "facets/impact.h"

void summary_write(Source *source, Output *out, const QueryScopes *scopes, const Selection *selection);
