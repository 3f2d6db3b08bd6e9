// Checks a query against the catalog's schemas.
#pragma once

#include "query/plan.h"
#include "query/syntax.h"

// `now` is in milliseconds. Fails with INVALID_QUERY, naming the line and column.
Plan *query_bind(Query *query, const Schemas *schemas, int64_t now);

// Whether the query itself asks for a page or a strip.
bool query_has_paging(const Query *query);
