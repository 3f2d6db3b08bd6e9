#include "query/filter.h"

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
    if (child->kind == kind)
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
