// A filter whose names are bound to a schema and whose literals have their attribute's type.
// It is tested on each variant of an entity, and an entity without variants is its own.
#pragma once

#include "base/numbers.h"
#include "query/term_query.h"

typedef enum {
  TEST_PRESENT,
  TEST_INTERVAL,      // `interval`
  TEST_NUMBER_SET,    // `numbers`
  TEST_RANGE,         // its start lies in `interval`, and its end in `end_interval`
  TEST_TEXT_INTERVAL, // from `low` to `high`
  TEST_TEXT_SET,      // `texts`
  TEST_PREFIX,        // these four: `text`
  TEST_SUFFIX,
  TEST_INFIX,
  TEST_LIKE,
} TestKind;

typedef struct {
  Text text; // `data` is NULL at an open end
  bool excluded;
} TextBound;

// What one value must meet. Sets are sorted.
typedef struct {
  TestKind kind;
  bool ignores_case; // of a set of texts, a prefix or an infix, which are then folded (base/case.h)
  Interval interval, end_interval;
  Numbers numbers;
  TextBound low, high;
  Texts texts;
  Text text;
} Test;

bool test_passes(const Test *test, const Value *value);

typedef enum {
  FILTER_AND, // with no children, everything
  FILTER_OR,  // with no children, nothing
  FILTER_NOT,
  FILTER_KEYS,        // its key is among `keys`
  FILTER_TARGETS,     // it has a `reference` to one of `keys`
  FILTER_LANGUAGE,    // it has data in the query's language
  FILTER_ATTRIBUTE,   // some value of `attribute` meets `test`
  FILTER_REFERENCE,   // one `reference` meets the child, whose keys and attributes are that reference's
  FILTER_PRICED,      // it has a usable price
  FILTER_OFFER,       // it has an offer within `amounts`
  FILTER_DISCOUNT,    // the discount of its lowest offer lies within `amounts`
  FILTER_ANY_VARIANT, // some variant of its entity meets the child
  FILTER_FACET,       // `keys` of `reference`, as written; becomes FILTER_TARGETS before a back end sees it
  FILTER_SEARCH,      // it has `least` words of `search` or more, and no variant of its entity has more than it
} FilterKind;

enum { NO_SUCH_KEY = -1 }; // may stand in any set of keys

typedef struct Filter Filter;
typedef VECTOR(const Filter *) Filters;

struct Filter {
  FilterKind kind;
  Filters children;
  const Field *attribute; // also on the `not` or `or` that one attribute constraint became
  const Field *reference;
  const Test *test;
  Numbers keys;       // a set
  Numbers havings;    // positions among the plan's, which stand for more keys; resolved before a back end sees it
  const Schema *tree; // if it is set, the keys stand for their subtrees; resolved likewise
  Interval amounts;
  Search *search;
  size_t least;
};

Filter *filter_new(Arena *arena, FilterKind kind);

// FILTER_AND or FILTER_OR, flattened. One child stands for itself.
const Filter *filter_join(Arena *arena, FilterKind kind, const Filters *children);
const Filter *filter_pair(Arena *arena, FilterKind kind, const Filter *a, const Filter *b);
const Filter *filter_not(Arena *arena, const Filter *child);

// FILTER_TARGETS, or without a reference FILTER_KEYS.
const Filter *filter_keys(Arena *arena, const Field *reference, Numbers keys);

const Filter *filter_offer(Arena *arena, Interval amounts);
const Filter *filter_search(Arena *arena, Search *search, size_t least);

// The child itself, if it does not vary.
const Filter *filter_any_variant(Arena *arena, const Filter *child);

// It is published (model/publishing.h). Everything, if `publisher` is NULL.
const Filter *filter_published(Arena *arena, const Field *publisher);
bool filter_is_published(const Filter *filter);

// The filter, with each FILTER_ANY_VARIANT in it asking only for variants that are published.
const Filter *filter_among_published(Arena *arena, const Filter *filter, const Field *publisher);

// The variants for which a QUERY_LENT holds.
const Filter *filter_lent(Arena *arena, const TermQuery *leaf);

// Whether it can tell two variants of one entity apart.
bool filter_varies(const Filter *filter);

static inline bool filter_is_everything(const Filter *filter) {
  return filter->kind == FILTER_AND && !filter->children.count;
}

static inline bool filter_is_nothing(const Filter *filter) {
  return filter->kind == FILTER_OR && !filter->children.count;
}
