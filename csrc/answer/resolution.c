#include "answer/resolution.h"

#include "answer/havings.h"
#include "hierarchy/within.h"
#include "search/conditions.h"
#include "search/highlights.h"
#include "search/snippets.h"

static const Filter *resolve(Source *source, const Found *found, const Filter *filter) {
  filter = facets_resolve(source, subtrees_resolve(source, havings_resolve(found, filter)));
  return filter_among_published(source->arena, filter, source->plan->publisher);
}

static void resolve_boosts(Source *source, const Found *found, Ordering *ordering) {
  ordering->boosts.items = arena_copy(source->arena, ordering->boosts.items, ordering->boosts.count * sizeof(Boost));
  EACH(boost, ordering->boosts)
    if (boost->by.filter) boost->by.filter = resolve(source, found, boost->by.filter);
}

// `nodes` are those that pass the hierarchy constraint, if there is one.
static Orderings resolve_order(Source *source, const Found *found, const Numbers *nodes) {
  Orderings order = source->plan->order;
  order.items = arena_copy(source->arena, order.items, order.count * sizeof *order.items);
  EACH(ordering, order) {
    if (ordering->filter) ordering->filter = resolve(source, found, ordering->filter);
    if (ordering->boosts.count) resolve_boosts(source, found, ordering);
    if (ordering->reference && ordering->reference == source->plan->within.reference) ordering->targets = nodes;
  }
  return order;
}

// A limit in the text narrows the selling price as a priceBetween does, which the binder could not know. Done twice, it
// changes nothing more.
static void narrow_prices(Source *source, Resolution *resolution, Interval limit) {
  if (interval_equal(limit, ALL_NUMBERS)) return;
  Plan *plan = (Plan *)source->plan;
  plan->fixed_amounts = interval_overlap(plan->fixed_amounts, limit);
  plan->content.selling_range = plan->amounts = interval_overlap(plan->amounts, limit);
  EACH(filter, resolution->user)
    if (plan->user.items[filter - resolution->user.items].on_price)
      *filter = filter_offer(source->arena, plan->amounts);
}

// The words are understood among what the fixed filters leave, and then become one of those.
static void resolve_search(Source *source, Resolution *resolution) {
  Arena *arena = source->arena;
  const Searching *searching = resolution->searching = searching_resolve(source, resolution->fixed);
  if (searching->as_words)
    resolution->wider =
        resolution_filter(arena, resolution, filter_pair(arena, FILTER_AND, searching->as_words, resolution->fixed));
  resolution->fixed = filter_pair(arena, FILTER_AND, searching->filter, resolution->fixed);
  resolution->fixed_anywhere = filter_pair(arena, FILTER_AND, searching->filter, resolution->fixed_anywhere);
  resolution->order = searching_order(searching, &resolution->order);
  narrow_prices(source, resolution, conditions_amounts(&searching->understanding->conditions));
}

static bool sorts_by_offer(const Orderings *order) {
  EACH(ordering, *order)
    if (ordering->kind == ORDER_BY_PRICE || ordering->kind == ORDER_BY_DISCOUNT) return true;
  return false;
}

static bool is_same_test(const Filter *a, const Filter *b) {
  return a->kind == b->kind && a->attribute == b->attribute && a->test->kind == b->test->kind &&
         interval_equal(a->test->interval, b->test->interval);
}

// With variants(BEST), an entity is sorted at the price that it is shown at: without its sold-out variants, if one
// that matches is in stock.
static const Filter *sold_filter(Source *source, const Resolution *resolution) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  const Filter *in_stock =
      plan->content.sells_best && sorts_by_offer(&plan->order) ? filter_in_stock(arena, plan->schema) : NULL;
  if (!in_stock) return filter_new(arena, FILTER_AND);
  const Filter *whole = resolution_filter(arena, resolution, resolution->fixed);
  Filters parts = whole->kind == FILTER_AND ? whole->children : (Filters){&whole, 1, 1}, stocked = {0};
  *PUSH(arena, stocked) = in_stock;
  EACH(part, parts) {
    if (is_same_test(*part, in_stock)) return filter_new(arena, FILTER_AND);
    if (filter_varies(*part)) *PUSH(arena, stocked) = *part;
  }
  const Filter *sold_out = filter_not(arena, filter_any_variant(arena, filter_join(arena, FILTER_AND, &stocked)));
  return filter_pair(arena, FILTER_OR, in_stock, sold_out);
}

typedef struct {
  const Plan *plan;
  const Understanding *understanding; // or NULL
} Annotation;

static void annotate(const void *context, const Referents *referents, Arena *arena, Output *out, const Entity *entity) {
  const Annotation *it = context;
  if (it->understanding && it->plan->search->highlights) highlights_write(it->understanding, arena, out, entity);
  if (it->plan->snippets.count) snippets_write(it->plan, it->understanding, referents, arena, out, entity);
}

static void resolve_annotator(Source *source, const Searching *searching) {
  Annotation annotation = {source->plan, searching ? searching->understanding : NULL};
  source->plan->annotator->write = annotate;
  source->plan->annotator->context = arena_copy(source->arena, &annotation, sizeof annotation);
}

Resolution resolve_plan(Source *source) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  Found found = havings_find(source);
  source->found = found.keys;
  Resolution resolution = {.within = havings_resolve_within(&found)};
  resolution.fixed = resolution.fixed_anywhere =
      filter_pair(arena, FILTER_AND, resolve(source, &found, filter_join(arena, FILTER_AND, &plan->fixed)),
                  filter_published(arena, plan->publisher));
  Numbers *nodes = plan->within.tree ? NEW(arena, Numbers) : NULL;
  if (nodes) {
    *nodes = within_keys(arena, source->tree(source, plan->within.tree), &resolution.within);
    resolution.fixed =
        filter_pair(arena, FILTER_AND, filter_keys(arena, plan->within.reference, *nodes), resolution.fixed);
  }
  resolution.order = resolve_order(source, &found, nodes);
  EACH(request, plan->counts) {
    const Filter *resolved = resolve(source, &found, request->filter);
    *PUSH(arena, resolution.counts) = resolved;
  }
  EACH(constraint, plan->user) {
    const Filter *resolved = resolve(source, &found, constraint->filter);
    *PUSH(arena, resolution.user) = resolved;
  }
  Filters facets = {0};
  EACH(facet, plan->selection) {
    const Filter *resolved = havings_resolve(&found, *facet);
    *PUSH(arena, facets) = resolved;
  }
  resolution.selection = selection_of(source, &facets);
  resolution.selected = selection_filter(arena, &resolution.selection);
  if (plan->search) resolve_search(source, &resolution);
  resolution.sold = sold_filter(source, &resolution);
  if (plan->annotator) resolve_annotator(source, resolution.searching);
  return resolution;
}

const Filter *resolution_filter(Arena *arena, const Resolution *resolution, const Filter *fixed) {
  const Filter *user = filter_join(arena, FILTER_AND, &resolution->user);
  return filter_join(arena, FILTER_AND, &(Filters){(const Filter *[]){fixed, user, resolution->selected}, 3, 3});
}
