// Checks a query against the catalog's schemas.
#pragma once

#include "query/plan.h"
#include "query/syntax.h"

// All that a plan depends on besides the query and the schemas.
typedef struct {
  int64_t now; // in milliseconds, but a whole second, so that it never falls between 23:59:59 and midnight
  uint64_t chance;
} Occasion;

Occasion occasion_now(void);

// Fails with INVALID_QUERY, naming the line and column.
Plan *query_bind(Query *query, const Schemas *schemas, Occasion occasion);

// Whether the query itself asks for a page or a strip.
bool query_has_paging(const Query *query);
