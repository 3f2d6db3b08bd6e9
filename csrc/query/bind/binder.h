// What the files of this folder share. Each binds one part of a query.
#pragma once

#include "base/decimal.h"
#include "query/bind/foreign_plan.h"
#include "query/plan.h"
#include "query/syntax.h"

typedef struct {
  Arena *arena;
  Query *query;
  const Schemas *schemas;
  ForeignPlan *foreign; // NULL for a catalog
  uint64_t chance;
  Plan *plan;
  Plan *whole;            // that of the query, also within an entityHaving
  const Schema *filtered; // the type whose attributes and references a filter tests
  bool prices_follow_now;
  bool in_user_filter;     // where an empty list means that nothing is ticked
  bool asks_for_false;     // of the attribute that publishes
  bool deletes;            // the filter that is being bound says what to delete
  int negations;           // around the constraint that is being bound
  size_t price_tests;      // so far
  bool prices_any_variant; // one of those stands in an anyVariant
  Filter *narrowing[2];    // the priceBetween outside the user filter, and within
  size_t user_constraints;
  bool summarizes_all; // a facetSummary names no references
  bool seen[KEYWORD_COUNT];
  bool in_having;           // `plan` is that of an entityHaving
  size_t content_arguments; // see MAX_CONTENT_ARGUMENTS
  // The context may be set anywhere, so these are checked last.
  const Node *needs_language, *needs_prices, *needs_reference_price;
} Binder;

// arguments.c: reads a constraint's arguments from left to right.

typedef struct {
  Binder *binder;
  const Node *constraint;
  const Node *next, *end;
} Arguments;

Arguments arguments_of(Binder *binder, const Node *constraint);

static inline bool arguments_left(const Arguments *arguments) {
  return arguments->next != arguments->end;
}

static inline bool next_is(const Arguments *arguments, NodeKind kind) {
  return arguments_left(arguments) && arguments->next->kind == kind;
}

static inline bool next_is_value(const Arguments *arguments) {
  return arguments_left(arguments) && arguments->next->kind != NODE_CONSTRAINT;
}

static inline bool next_is_constraint(const Arguments *arguments, Keyword keyword) {
  return next_is(arguments, NODE_CONSTRAINT) && arguments->next->keyword == keyword;
}

// Skips a null. Whether an optional argument was given.
bool next_is_given(Arguments *arguments);

const Node *next_value(Arguments *arguments, const char *expected);
const Node *next_constraint(Arguments *arguments, const char *expected);
const Node *next_name(Arguments *arguments, const char *expected);
int64_t next_integer(Arguments *arguments, const char *what, int64_t lowest, int64_t highest);
int next_word(Arguments *arguments, const char *const *choices);

// Takes that word if it is next. The builder and parameters give a word as a string, so one of `names` goes first.
bool next_if_word(Arguments *arguments, const char *word, const Fields *names);

// A number that cannot be a key becomes NO_SUCH_KEY.
int64_t next_key(Arguments *arguments);
Numbers next_keys(Arguments *arguments);

void arguments_end(const Arguments *arguments);

noreturn void reject_argument(const Arguments *arguments, const Node *argument, const char *expected);
void bind_once(Binder *binder, const Node *constraint);
noreturn void reject_repeated(Binder *binder, const Node *constraint);

// Notes what the constraint needs of the context.
void need_prices(Binder *binder, const Node *constraint);
void need_reference_price(Binder *binder, const Node *constraint);
void add_clock(Binder *binder, Clock clock);

// names.c

typedef enum { TO_FILTER, TO_SORT, TO_GROUP } AttributeUse;

const Schema *bind_type(Binder *binder, const Node *name);
const Field *bind_field(Binder *binder, const Schema *schema, FieldKind kind, const Node *name);
void check_attribute_use(const Arguments *arguments, const Node *name, const Schema *owner, const Field *attribute,
                         AttributeUse use);
const Field *next_attribute(Arguments *arguments, const Field *reference, AttributeUse use);
const Field *next_reference(Arguments *arguments);
const Field *next_faceted_reference(Arguments *arguments);

// Some of the types must have that field. If there are none, no name can be told wrong.
void check_field_of_any(Binder *binder, const Schemas *types, FieldKind kind, const Node *name);

// Unless it is among them already, or the catalog has no such type.
void add_type_named(Binder *binder, Schemas *types, Text name);

// The hierarchy that `reference` points to, or without one the queried type.
const Schema *bind_tree(Binder *binder, const Node *at, const Field *reference);

// literals.c: `what` names the thing that the value is for.

Text next_text(Arguments *arguments, Type type, Text what);
Rounded next_number(Arguments *arguments, Type type, Text what);

// Two values or one range, of which null ends are open.
typedef struct {
  Wide low, high;
  bool reversed;
} Bounds;

Arguments next_two_ends(Arguments *arguments);
Bounds next_bounds(Arguments *arguments, Type type, Text what);
Interval interval_between(Wide low, Wide high);
Interval interval_above(Rounded bound);
Interval interval_below(Rounded bound);

// filters.c

static inline bool is_on_attribute(Keyword keyword) {
  return keyword_class(keyword) == ATTRIBUTE_TEST;
}

static inline bool sets_context(Keyword keyword) {
  return keyword_class(keyword) == CONTEXT_SETTER;
}

// The next argument, or all that are left joined by `and`. NULL if that is empty. With a `reference`, they test one of
// those.
const Filter *bind_filter(Arguments *parent, const Field *reference);
const Filter *bind_all_filters(Arguments *arguments, const Field *reference);

// Of an entityHaving: adds its position among the plan's to `havings`, unless it is empty.
void bind_having(Binder *binder, const Node *constraint, Text type, Numbers *havings);

// Any mix of keys and entityHaving, which are added to the two lists.
void next_named_keys(Arguments *arguments, Text type, Numbers *keys, Numbers *havings);

// content.c

typedef VECTOR(const Node *) Requirements;

bool is_content_requirement(const Node *node);

// All the arguments that are left, which must be content requirements.
Requirements next_content_requirements(Arguments *arguments);

// Only their arguments, whatever they name.
void check_content(Binder *binder, const Requirements *requirements);

// Of entities of one type.
Content bind_content(Binder *binder, const Schema *schema, const Requirements *requirements);

// Of the targets and groups of some references: `contents` gets one for each. A name need only be known to one of
// those types.
typedef VECTOR(const Field *) References;
void bind_referenced_content(Binder *binder, const References *references, const Requirements *requirements,
                             ReferencedContent *contents);

// The parts.

const Filter *bind_attribute_filter(Arguments *arguments, const Field *reference);
// The arguments that are left. With a `reference`, they are by its attributes.
void bind_orderings(Arguments *arguments, const Field *reference, Orderings *order);
// Adds the names that are left, each once.
void bind_price_lists(Arguments *arguments, Texts *lists, Map *ranks);
void bind_context(Arguments *arguments);
void bind_filter_by(Binder *binder, const Node *filter_by);
void bind_order_by(Binder *binder, const Node *order_by);
void bind_require(Binder *binder, const Node *require);
void bind_facet_summary(Arguments *arguments);
void bind_tree_requirement(Arguments *arguments);

// foreign.c

// All within `parent`, which may be NULL. `kind` is what its constraints are called.
void refuse_what_is_not_offered(Binder *binder, const Node *parent, const char *kind);
const Field *foreign_field(const Arguments *arguments, const Node *name);
const Filter *foreign_test(Arguments values, const Node *name);
const Filter *bind_foreign_ids(Arguments *arguments);
const Filter *bind_foreign_clause(Arguments *arguments);

// deletion.c: what would make a filter match more than it says. These refuse it only if the filter `deletes`.

void refuse_dropping(Binder *binder, const Node *constraint);

// `skipped` arguments come before the list.
void refuse_empty_exception(Binder *binder, const Node *constraint, size_t skipped);

// Has the plan tell which variants match, for answer/deletion.h.
void bind_deletion(Binder *binder);

// publishing.c

// Before anything else is bound.
bool asks_for_unpublished(const Node *require);

// Of each test of an attribute.
void note_test_of_publisher(Binder *binder, const Filter *filter);

// Once filterBy is bound, and before anything else that has filters.
void bind_publisher(Binder *binder);

// related.c: filterBy, orderBy and top within references().

bool is_related_option(const Node *node);
const Related *bind_related(Binder *binder, const Schema *schema, const Field *reference, const Requirements *options);

// search.c

void bind_search(Arguments *arguments);
void bind_highlights(Arguments *arguments);
void bind_snippet(Arguments *arguments);
void bind_suggestions(Arguments *arguments);

// Refuses the constraint unless filterBy has a search. False if that has dropped out.
bool need_search(Binder *binder, const Node *constraint);
