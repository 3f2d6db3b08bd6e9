// Binds a query on a foreign index: one that is attached, and whose fields and their types only the host knows.
// The binder is the one that catalogs have. It settles all that needs no schema: where a constraint may stand, how many
// arguments it takes, defaults, limits, and what is empty. The host then looks up the names and converts the values.
#pragma once

#include "query/plan.h"

// Stands for a field in the plan, at one place where it is used. A test of it is a FILTER_ATTRIBUTE without a `test`.
typedef struct {
  Field field; // has only the name
  const Node *constraint;
  const Node *name; // NULL in primaryKey and esQuery
  const Node *values, *values_end;
} Mention;

static inline const Mention *mention_of(const Field *field) {
  return (const Mention *)field;
}

typedef struct {
  const Plan *plan; // has no schema
  const Node *index;
  VECTOR(const Node *) content; // entityBody and attributes, with their arguments checked
} ForeignPlan;

// Fails with INVALID_QUERY, naming the line and column.
const ForeignPlan *query_bind_foreign(Query *query);
