#include "facets/summary.h"

#include "facets/facet_list.h"
#include "facets/facet_order.h"

typedef struct {
  Source *source;
  Output *out;
  Collators collators;
  int64_t total;
  Scope **without_group; // for each selected group, once it is needed
  // Of the reference in hand:
  const SummarizedReference *summarized;
  const FacetList *list;
  Impact impact;
} Summary;

// The entities that a group's facets are counted among.
static Scope *counted_scope(const Summary *summary, int32_t group) {
  const Impact *impact = &summary->impact;
  if (!summary->summarized->refined) return impact->scopes->baseline;
  const SelectedGroup *selected = selection_find(impact->selection, impact->reference, group);
  if (!selected || selected->relations & RELATION_CONJUNCTION) return impact->scopes->result;
  Arena *arena = summary->source->arena;
  Scope **scope = &summary->without_group[selected - impact->selection->items];
  if (*scope) return *scope;
  const Filter *others = sides_either(arena, selection_sides(arena, impact->selection, selected));
  return *scope = others ? scope_narrow(arena, impact->scopes->unselected, others) : impact->scopes->unselected;
}

static FacetTotals totals_of_group(Summary *summary, int32_t group) {
  bool negated = group_relations(summary->source->plan, summary->impact.reference, group) & RELATION_NEGATION;
  return totals_in(&summary->impact, counted_scope(summary, group), negated);
}

// A facet is an Item, whose flag says that it is selected.
static const Member OF_FACET[] = {MEMBER("pk"), MEMBER("count"), BOOLEAN_MEMBER("requested"), MEMBER("entity")};

static void write_facet(const Summary *summary, Item facet, const FacetTotals *impact) {
  Output *out = summary->out;
  static const Member of_impact[] = {MEMBER("count"), MEMBER("difference")};
  out->open_with(out, NO_KEY, OF_FACET, (int64_t[]){facet.key, facet.count, facet.flag}, ITEM_MEMBERS);
  if (impact->sign && !facet.flag) {
    int64_t count = facet_total(impact, key_index_find(&summary->list->index, facet.key));
    out->open_with(out, TEXT("impact"), of_impact, (int64_t[]){count, count - summary->total}, COUNT_OF(of_impact));
    close_object(out);
  }
  const Content *content = summary->summarized->content.entity;
  if (content) source_write_referenced(summary->source, out, TEXT("entity"), facet.key, content);
  close_object(out);
}

// NULL unless the cache has them all.
static const Text *ready_entities(const Summary *summary, Items facets, const Content *content) {
  CachedContent *cached = source_cached_content(summary->source, summary->out, content);
  if (!cached) return NULL;
  Text *ready = RAW_ARRAY(summary->source->arena, Text, facets.count);
  for (size_t i = 0; i < facets.count; i++) {
    ready[i] = cached_entity(cached, facets.items[i].key);
    if (!ready[i].data) return NULL;
    __builtin_prefetch(ready[i].data);
    __builtin_prefetch(ready[i].data + ready[i].size);
  }
  return ready;
}

// A page has hundreds, so a group that needs nothing looked up is written in one go.
static void write_facets(const Summary *summary, Items facets, const FacetTotals *impact) {
  Output *out = summary->out;
  const Content *content = summary->summarized->content.entity;
  bool is_plain = out->items && facets.count && !impact->sign;
  const Text *entities = is_plain && content ? ready_entities(summary, facets, content) : NULL;
  if (is_plain && (entities || !content))
    out->items(out, OF_FACET, facets, entities);
  else
    EACH(facet, facets) write_facet(summary, *facet, impact);
}

// Leaves the first ones and the selected, and tells how many it has dropped.
static int64_t keep_top(Items *facets, size_t top) {
  size_t count = facets->count;
  facets->count = MIN(count, top);
  for (size_t i = facets->count; i < count; i++)
    if (facets->items[i].flag) facets->items[facets->count++] = facets->items[i];
  return (int64_t)(count - facets->count);
}

static void write_group(Summary *summary, int32_t group, Items facets) {
  Output *out = summary->out;
  facets_sort(summary->source, &summary->collators, summary->summarized, &facets);
  int64_t more = keep_top(&facets, (size_t)summary->summarized->top);
  FacetTotals impact = {0};
  if (summary->summarized->impact)
    EACH(facet, facets)
      if (!facet->flag && !impact.sign) impact = impact_of_group(&summary->impact, group);

  open_object(out, NO_KEY);
  out->string(out, TEXT("reference"), summary->impact.reference->name);
  if (group) out->integer(out, TEXT("group"), group);
  source_write_referenced(summary->source, out, TEXT("entity"), group, summary->summarized->content.group);
  open_array(out, TEXT("facets"), facets.count);
  write_facets(summary, facets, &impact);
  close_array(out);
  if (more) out->integer(out, TEXT("more"), more);
  close_object(out);
}

// A bit for the position of each selected facet.
static const uint64_t *requested_facets(Arena *arena, const Impact *impact, const FacetList *list) {
  uint64_t *requested = NEW_ARRAY(arena, uint64_t, words_for(list->facets.count));
  EACH(selected, *impact->selection)
    if (selected->reference == impact->reference && !selected->stale)
      EACH(key, selected->keys) bit_set(requested, key_index_find(&list->index, *key));
  return requested;
}

static bool was_found(const Source *source, const Numbers *havings, int64_t pk) {
  EACH(position, *havings)
    if (numbers_have(&source->found[*position], pk)) return true;
  return false;
}

static bool is_chosen(const Source *source, const SummarizedReference *summarized, int32_t group) {
  return (!summarized->groups.count && !summarized->group_havings.count) || numbers_have(&summarized->groups, group) ||
         was_found(source, &summarized->group_havings, group);
}

static bool has_negated_group(const Plan *plan, const Field *reference) {
  EACH(relation, plan->relations)
    if (relation->reference == reference && relation->relation & RELATION_NEGATION) return true;
  return false;
}

// A bit for each facet of the baseline. Without zeros those that the refined scopes have will do, which spares counting
// in the largest scope of all.
static const uint64_t *candidates_of(Summary *summary) {
  Impact *impact = &summary->impact;
  if (!summary->summarized->refined || !summary->summarized->drops_zeros ||
      has_negated_group(summary->source->plan, impact->reference))
    return totals_in(impact, impact->scopes->baseline, false).having.marked;
  size_t words = words_for(summary->list->facets.count);
  uint64_t *candidates = arena_copy(
      summary->source->arena, totals_in(impact, impact->scopes->result, false).having.marked, words * sizeof(uint64_t));
  EACH(selected, *impact->selection) {
    if (selected->reference != impact->reference) continue;
    const uint64_t *marked = totals_of_group(summary, selected->group).having.marked;
    for (size_t word = 0; word < words; word++) candidates[word] |= marked[word];
  }
  return candidates;
}

// The positions of those and of the selected facets. A group's stand together.
static Numbers listed_positions(Summary *summary, const uint64_t *requested) {
  const uint64_t *candidates = candidates_of(summary);
  const Numbers *havings = &summary->summarized->facet_havings;
  const Facet *facets = summary->list->facets.items;
  size_t words = words_for(summary->list->facets.count), most = 0, count = 0;
  for (size_t word = 0; word < words; word++) most += bits_in(candidates[word] | requested[word]);
  int64_t *positions = RAW_ARRAY(summary->source->arena, int64_t, most);
  for (size_t word = 0; word < words; word++) {
    uint64_t is_listed = candidates[word] | requested[word];
    EACH_BIT(bit, &is_listed, 1)
      if (!havings->count || was_found(summary->source, havings, facets[word * 64 + bit].pk))
        positions[count++] = (int64_t)(word * 64 + bit);
  }
  return (Numbers){positions, count, most};
}

static void write_reference(Summary *summary) {
  const uint64_t *requested = requested_facets(summary->source->arena, &summary->impact, summary->list);
  const Numbers positions = listed_positions(summary, requested);
  const Facet *facets = summary->list->facets.items;
  bool keeps_zeros = !summary->summarized->drops_zeros;
  Item *items = RAW_ARRAY(summary->source->arena, Item, positions.count);
  for (const int64_t *at = positions.items, *end = at + positions.count; at < end;) {
    int32_t group = facets[*at].group;
    if (!is_chosen(summary->source, summary->summarized, group)) {
      while (at < end && facets[*at].group == group) at++;
      continue;
    }
    const FacetTotals totals = totals_of_group(summary, group);
    size_t count = 0;
    for (; at < end && facets[*at].group == group; at++) {
      Item facet = {facets[*at].pk, (int32_t)facet_total(&totals, (uint32_t)*at), bit_get(requested, *at)};
      items[count] = facet;
      count += keeps_zeros || facet.count || facet.flag;
    }
    if (count) write_group(summary, group, (Items){items, count, count});
  }
}

void summary_write(Source *source, Output *out, const QueryScopes *scopes, const Selection *selection) {
  Summary summary = {.source = source, .out = out, .collators = {.arena = source->arena}};
  summary.without_group = NEW_ARRAY(source->arena, Scope *, selection->count);
  summary.total = source->count(source, scopes->result);
  open_array(out, TEXT("facets"), source->plan->facet_summary->count);
  EACH(summarized, *source->plan->facet_summary) {
    const Field *reference = summarized->reference;
    summary.list = source->facets(source, reference);
    summary.summarized = summarized;
    summary.impact = (Impact){.source = source, .scopes = scopes, .selection = selection, .reference = reference};
    write_reference(&summary);
  }
  close_array(out);
}
