#include "query/filter.h"

#include "base/case.h"

// A longer list of a child stays its own, or each level of a deep nest would copy it again.
enum { MOST_TAKEN_OVER = 64 };

Filter *filter_new(Arena *arena, FilterKind kind) {
  Filter *filter = NEW(arena, Filter);
  filter->kind = kind;
  return filter;
}

const Filter *filter_join(Arena *arena, FilterKind kind, const Filters *children) {
  Filter *joined = filter_new(arena, kind);
  EACH(item, *children) {
    const Filter *child = *item;
    if (kind == FILTER_AND ? filter_is_nothing(child) : filter_is_everything(child)) return child;
    if (child->kind == kind && child->children.count <= MOST_TAKEN_OVER)
      EACH(grandchild, child->children) *PUSH(arena, joined->children) = *grandchild;
    else
      *PUSH(arena, joined->children) = child;
  }
  return joined->children.count == 1 ? joined->children.items[0] : joined;
}

const Filter *filter_pair(Arena *arena, FilterKind kind, const Filter *a, const Filter *b) {
  return filter_join(arena, kind, &(Filters){(const Filter *[]){a, b}, 2, 2});
}

const Filter *filter_not(Arena *arena, const Filter *child) {
  if (child->kind == FILTER_NOT) return child->children.items[0];
  if (filter_is_everything(child)) return filter_new(arena, FILTER_OR);
  if (filter_is_nothing(child)) return filter_new(arena, FILTER_AND);
  Filter *negated = filter_new(arena, FILTER_NOT);
  *PUSH(arena, negated->children) = child;
  return negated;
}

const Filter *filter_keys(Arena *arena, const Field *reference, Numbers keys) {
  if (!keys.count) return filter_new(arena, FILTER_OR);
  Filter *filter = filter_new(arena, reference ? FILTER_TARGETS : FILTER_KEYS);
  filter->reference = reference;
  filter->keys = keys;
  return filter;
}

const Filter *filter_offer(Arena *arena, Interval amounts) {
  return arena_copy(arena, &(Filter){FILTER_OFFER, .amounts = amounts}, sizeof(Filter));
}

const Filter *filter_search(Arena *arena, Search *search, size_t least) {
  return arena_copy(arena, &(Filter){FILTER_SEARCH, .search = search, .least = least}, sizeof(Filter));
}

const Filter *filter_any_variant(Arena *arena, const Filter *child) {
  if (!filter_varies(child)) return child;
  Filter *filter = filter_new(arena, FILTER_ANY_VARIANT);
  *PUSH(arena, filter->children) = child;
  return filter;
}

static const Test IS_UNPUBLISHED = {.kind = TEST_INTERVAL, .interval = {false, false}};

const Filter *filter_published(Arena *arena, const Field *publisher) {
  if (!publisher) return filter_new(arena, FILTER_AND);
  Filter *unpublished = filter_new(arena, FILTER_ATTRIBUTE);
  unpublished->attribute = publisher;
  unpublished->test = &IS_UNPUBLISHED;
  return filter_not(arena, unpublished);
}

bool filter_is_published(const Filter *filter) {
  return filter->kind == FILTER_NOT && filter->children.items[0]->test == &IS_UNPUBLISHED;
}

const Filter *filter_among_published(Arena *arena, const Filter *filter, const Field *publisher) {
  if (!publisher || !publisher->varies || !filter->children.count) return filter;
  Filter *copy = arena_copy(arena, filter, sizeof *filter);
  copy->children = (Filters){0};
  EACH(child, filter->children) {
    const Filter *narrowed = filter_among_published(arena, *child, publisher);
    if (filter->kind == FILTER_ANY_VARIANT)
      narrowed = filter_pair(arena, FILTER_AND, narrowed, filter_published(arena, publisher));
    *PUSH(arena, copy->children) = narrowed;
  }
  return copy;
}

const Filter *filter_lent(Arena *arena, const TermQuery *leaf) {
  const Filter *published = filter_published(arena, leaf->publisher);
  return filter_pair(arena, FILTER_AND, filter_keys(arena, leaf->reference, leaf->keys),
                     leaf->reference && leaf->reference->varies ? published : filter_any_variant(arena, published));
}

bool filter_varies(const Filter *filter) {
  switch (filter->kind) {
    case FILTER_AND:
    case FILTER_OR:
    case FILTER_NOT:
      EACH(child, filter->children)
        if (filter_varies(*child)) return true;
      return false;
    case FILTER_ATTRIBUTE: return filter->attribute->varies;
    case FILTER_TARGETS:
    case FILTER_FACET:
    case FILTER_REFERENCE: return filter->reference->varies;
    case FILTER_SEARCH: return filter->search->varies;
    case FILTER_PRICED:
    case FILTER_OFFER:
    case FILTER_DISCOUNT: return true;
    case FILTER_KEYS:
    case FILTER_LANGUAGE:
    case FILTER_ANY_VARIANT: break;
  }
  return false;
}

static bool is_inside(TextBound bound, Text text, int side) {
  return !bound.text.data || side * COMPARE(text_compare(text, bound.text), 0) >= (int)bound.excluded;
}

static int order_in_any_case(const void *text, const void *folded) {
  return case_compare(*(const Text *)text, *(const Text *)folded);
}

bool test_passes(const Test *test, const Value *value) {
  switch (test->kind) {
    case TEST_PRESENT: break;
    case TEST_INTERVAL: return interval_has(test->interval, value->point.number);
    case TEST_NUMBER_SET: return numbers_have(&test->numbers, value->point.number);
    case TEST_RANGE:
      return interval_has(test->interval, value->from.number) && interval_has(test->end_interval, value->to.number);
    case TEST_TEXT_INTERVAL: return is_inside(test->low, value->text, 1) && is_inside(test->high, value->text, -1);
    case TEST_TEXT_SET:
      return test->texts.count && bsearch(&value->text, test->texts.items, test->texts.count, sizeof(Text),
                                          test->ignores_case ? order_in_any_case : text_order);
    case TEST_PREFIX: return (test->ignores_case ? case_starts_with : text_starts_with)(value->text, test->text);
    case TEST_SUFFIX: return text_ends_with(value->text, test->text);
    case TEST_INFIX: return (test->ignores_case ? case_contains : text_contains)(value->text, test->text);
    case TEST_LIKE: return text_is_like(value->text, test->text);
  }
  return true;
}
