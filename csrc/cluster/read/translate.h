// Turns a plan into Query DSL. What the DSL cannot say, or not that deep or wide, becomes the parameters of a stored
// script (lua/vitrine/cluster/painless). No script is ever built from a query.
#pragma once

#include "cluster/document/terms.h"
#include "cluster/view.h"
#include "query/source.h"

typedef struct {
  View *view;
  const Plan *plan;
  const ClusterType *type;
} Translator;

// The query for the visible entities of a scope.
Text translate_scope(const Translator *translator, Arena *arena, const Scope *scope);

// A clause that runs the filter as a script.
void translate_as_script(const Translator *translator, Buffer *out, const Filter *filter);

// The member `prices` of a script's parameters.
void write_price_context(const Translator *translator, Buffer *out);

// Where the key stands among a hit's sort values. It is the last of ours, but Elasticsearch may add one.
size_t position_of_key(const Translator *translator);

// The member `sort` of a search.
void translate_order(const Translator *translator, Buffer *out, const Orderings *order);

// The members `order` and `distinct` of the distinct script's parameters.
void write_distinct(const Translator *translator, Buffer *out, const Orderings *order);

// The values that pass a test, as a span or a set of terms without their tag. Other tests are left as they are.
Test test_on_terms(Arena *arena, const Test *test);

// In the field `targets`, without the keys that no entity can have.
Numbers target_numbers(Arena *arena, const Field *reference, const Numbers *keys);

static inline noreturn void refuse_on_cluster(const char *what) {
  fail(INVALID_QUERY, "%s is not yet supported on a cluster", what);
}
