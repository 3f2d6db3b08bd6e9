// Checks a query against the catalog's schemas.
#pragma once

#include "query/plan.h"
#include "query/syntax.h"

// All that a plan depends on besides the query and the schemas.
typedef struct {
  int64_t now; // in milliseconds, but a whole second, so that it never falls between 23:59:59 and midnight
  uint64_t chance;
} QueryEnvironment;

QueryEnvironment query_environment_now(void);

typedef enum {
  FOR_SHOPPERS,    // what is unpublished is left out, unless the query asks for it
  FOR_MAINTENANCE, // nothing is left out
  FOR_DELETION,    // nor then, and a filter that might match more than it says is refused
} Purpose;

// Fails with INVALID_QUERY, naming the line and column.
Plan *query_bind(Query *query, const Schemas *schemas, QueryEnvironment environment, Purpose purpose);

// Whether the query itself asks for a page or a strip.
bool query_has_paging(const Query *query);
