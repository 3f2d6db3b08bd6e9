#include "answer/havings.h"

#include <inttypes.h>

Found havings_find(Source *source) {
  return (Found){source->arena, source->plan, source->plan->havings.count ? source->find(source) : NULL};
}

// One that has found nothing acts as a key that no entity has.
static Numbers with_found_keys(const Found *found, const Numbers *listed, const Numbers *havings) {
  Numbers keys = {0};
  EACH(key, *listed) *PUSH(found->arena, keys) = *key;
  EACH(position, *havings) {
    if (!found->keys[*position].count) *PUSH(found->arena, keys) = NO_SUCH_KEY;
    EACH(key, found->keys[*position]) *PUSH(found->arena, keys) = *key;
  }
  numbers_make_set(&keys);
  return keys;
}

const Filter *havings_resolve(const Found *found, const Filter *filter) {
  if (!found->keys || (!filter->havings.count && !filter->children.count)) return filter;
  Filter *resolved = arena_copy(found->arena, filter, sizeof *filter);
  resolved->keys = with_found_keys(found, &filter->keys, &filter->havings);
  resolved->havings = (Numbers){0};
  resolved->children = (Filters){0};
  EACH(child, filter->children) {
    const Filter *resolved_child = havings_resolve(found, *child);
    *PUSH(found->arena, resolved->children) = resolved_child;
  }
  return resolved;
}

Within havings_resolve_within(const Found *found) {
  Within within = found->plan->within;
  if (!found->keys) return within;
  within.excluded = with_found_keys(found, &within.excluded, &within.excluded_havings);
  Numbers nodes = with_found_keys(found, &(Numbers){0}, &within.node_havings);
  if (nodes.count > 1)
    query_reject(found->plan->query, within.node_place,
                 "withinHierarchy takes one node, and entityHaving matches %zu of " QUOTED ": %" PRId64 ", %" PRId64
                 "%s",
                 nodes.count, SHOW(within.tree->name), nodes.items[0], nodes.items[1], nodes.count > 2 ? ", ..." : "");
  if (nodes.count) within.node = nodes.items[0];
  return within;
}
