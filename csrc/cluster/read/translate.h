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

// A clause that runs the filter as a script, and holds if some variant passes.
void translate_as_script(const Translator *translator, Buffer *out, const Filter *filter);

// The same for several filters on one variant, where other clauses see to it that each holds on some variant.
void translate_as_joint_script(const Translator *translator, Buffer *out, const Filters *filters);

// Whether the query's lists have no timed price, and give one to all variants of an entity or to none.
bool has_regular_lists(const Translator *translator);

// The marks of the documents whose variants the filter may tell apart, as far as the type has any.
Texts difference_marks(const Translator *translator, Arena *arena, const Filter *filter);

// Those of the filters that can tell two variants of the type apart.
Filters varying_filters(const Translator *translator, Arena *arena, const Filters *filters);

// Whether some variants of the scope's entities may be outside it.
bool scope_varies(const Translator *translator, Arena *arena, const Scope *scope);

// Whether that is so for few entities, as the scope only asks for prices, words and what is published.
bool scope_seldom_varies(const Translator *translator, Arena *arena, const Scope *scope);

// The query for those of a scope's entities that may name a facet which none of their variants in it has.
// Empty if there can be none.
Text translate_scope_with_gaps(const Translator *translator, Arena *arena, const Scope *scope);

// What a script is to know of a document.
typedef struct {
  const Scope *scope;   // which of its variants are in this scope, given that one is
  const Filter *filter; // which pass this
  bool prices;          // its offers
} ScriptNeeds;

// The members `varied`, `matching`, `steps` and `prices` of a script's parameters, as far as they are needed.
void write_script_needs(const Translator *translator, Buffer *out, ScriptNeeds needs);

// The members that name the terms of an attribute of the type, or those that it is sorted by.
void write_attribute_terms(const Translator *translator, Buffer *out, const Field *reference, const Field *attribute,
                           bool to_sort);

// Where the key stands among a hit's sort values. It is the last of ours, but Elasticsearch may add one.
size_t position_of_key(const Translator *translator, const Orderings *order);

// The member `sort` of a search.
void translate_order(const Translator *translator, Buffer *out, const Scope *scope, const Orderings *order);

// The members `order` and `distinct` of the distinct script's parameters.
void write_distinct(const Translator *translator, Buffer *out, const Scope *scope, const Orderings *order);

// The values that pass a test, as a span or a set of terms without their tag. Other tests are left as they are.
Test test_on_terms(Arena *arena, const Test *test);

// In the field `targets`, without the keys that no entity can have.
Numbers target_numbers(Arena *arena, const Field *reference, const Numbers *keys);

// The filters that a scope's variants all pass.
Filters scope_conditions(Arena *arena, const Scope *scope);
