#include "facets/summary.h"

#include "facets/facet_list.h"
#include "facets/facet_order.h"

typedef struct {
  Source *source;
  Output *out;
  Collators collators;
  int64_t total;
  // Of the reference in hand:
  const SummarizedReference *summarized;
  Impact impact;
  ListedFacets listed; // of one group
  JsonItem *items;     // room for those, if the output is JSON
} Summary;

// The entities that a group's facets are counted among.
static Scope *counted_scope(const Summary *summary, int32_t group) {
  const Impact *impact = &summary->impact;
  if (!summary->summarized->refined) return impact->scopes->baseline;
  const SelectedGroup *selected = selection_find(impact->selection, impact->reference, group);
  if (!selected || selected->relations & RELATION_CONJUNCTION) return impact->scopes->result;
  Arena *arena = summary->source->arena;
  const Filter *others = sides_either(arena, selection_sides(arena, impact->selection, selected));
  return others ? scope_narrow(arena, impact->scopes->unselected, others) : impact->scopes->unselected;
}

static void count_group(Summary *summary, int32_t group) {
  bool negated = group_relations(summary->source->plan, summary->impact.reference, group) & RELATION_NEGATION;
  FacetTotals totals = totals_in(&summary->impact, counted_scope(summary, group), negated);
  EACH(facet, summary->listed) facet->count = facet_total(&totals, facet->position);
}

static const Member OF_FACET[] = {MEMBER("pk"), MEMBER("count"), BOOLEAN_MEMBER("requested"), MEMBER("entity")};

static void write_facet(const Summary *summary, const ListedFacet *facet, const FacetTotals *impact) {
  Output *out = summary->out;
  static const Member of_impact[] = {MEMBER("count"), MEMBER("difference")};
  out->open_with(out, NO_KEY, OF_FACET, (int64_t[]){facet->pk, facet->count, facet->requested}, ITEM_VALUES);
  if (impact->sign && !facet->requested) {
    int64_t count = facet_total(impact, facet->position);
    out->open_with(out, TEXT("impact"), of_impact, (int64_t[]){count, count - summary->total}, COUNT_OF(of_impact));
    close_object(out);
  }
  const Content *content = summary->summarized->content.entity;
  if (content) source_write_referenced(summary->source, out, TEXT("entity"), facet->pk, content);
  close_object(out);
}

// A page has hundreds, so as JSON those that need nothing looked up are written in runs.
static void write_facets(Summary *summary, const FacetTotals *impact) {
  Output *out = summary->out;
  const ListedFacets listed = summary->listed;
  const Content *content = summary->summarized->content.entity;
  CachedContent *cached = content ? source_cached_content(summary->source, out, content) : NULL;
  bool in_runs = summary->items && !impact->sign && (cached || !content);
  JsonItem *run = summary->items;
  size_t count = 0;
  EACH(facet, listed) {
    Text entity = in_runs && cached ? cached_entity(cached, facet->pk) : TEXT("");
    if (in_runs && entity.data) {
      __builtin_prefetch(entity.data);
      __builtin_prefetch(entity.data + entity.size);
      run[count++] = (JsonItem){{facet->pk, facet->count, facet->requested}, entity};
      continue;
    }
    if (count) json_write_items(out, OF_FACET, run, count);
    count = 0;
    write_facet(summary, facet, impact);
  }
  if (count) json_write_items(out, OF_FACET, run, count);
}

// Leaves the first ones and the selected, and tells how many it has dropped.
static int64_t keep_top(ListedFacets *listed, size_t top) {
  size_t count = listed->count;
  listed->count = MIN(count, top);
  for (size_t i = listed->count; i < count; i++)
    if (listed->items[i].requested) listed->items[listed->count++] = listed->items[i];
  return (int64_t)(count - listed->count);
}

static void write_group(Summary *summary, int32_t group) {
  Output *out = summary->out;
  count_group(summary, group);
  facets_sort(summary->source, &summary->collators, summary->summarized, &summary->listed);
  FacetTotals impact = {0};
  if (summary->summarized->impact)
    EACH(facet, summary->listed)
      if (!facet->requested && !impact.sign) impact = impact_of_group(&summary->impact, group);
  int64_t more = keep_top(&summary->listed, (size_t)summary->summarized->top);

  open_object(out, NO_KEY);
  out->string(out, TEXT("reference"), summary->impact.reference->name);
  if (group) out->integer(out, TEXT("group"), group);
  source_write_referenced(summary->source, out, TEXT("entity"), group, summary->summarized->content.group);
  open_array(out, TEXT("facets"), summary->listed.count);
  write_facets(summary, &impact);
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

static bool is_chosen(const Source *source, const SummarizedReference *summarized, Facet facet) {
  if (summarized->facet_havings.count && !was_found(source, &summarized->facet_havings, facet.pk)) return false;
  return (!summarized->groups.count && !summarized->group_havings.count) ||
         numbers_have(&summarized->groups, facet.group) || was_found(source, &summarized->group_havings, facet.group);
}

static void write_reference(Summary *summary, const FacetList *list) {
  Impact *impact = &summary->impact;
  Arena *arena = summary->source->arena;
  const SummarizedReference *summarized = summary->summarized;
  const uint64_t *in_baseline = totals_in(impact, impact->scopes->baseline, false).having.marked;
  const uint64_t *requested = requested_facets(arena, impact, list);
  bool chooses = summarized->facet_havings.count || summarized->groups.count || summarized->group_havings.count;
  size_t most = 0;
  for (size_t word = 0; word < words_for(list->facets.count); word++)
    most += bits_in(in_baseline[word] | requested[word]);
  if (output_is_json(summary->out)) summary->items = RAW_ARRAY(arena, JsonItem, most);
  const Facet *facets = list->facets.items;
  ListedFacets listed = {RAW_ARRAY(arena, ListedFacet, most), 0, most};
  int32_t group = 0;
  for (size_t word = 0; word < words_for(list->facets.count); word++) {
    uint64_t is_requested = requested[word], is_listed = in_baseline[word] | is_requested;
    EACH_BIT(bit, &is_listed, 1) {
      uint32_t position = (uint32_t)(word * 64 + bit);
      Facet facet = facets[position];
      if (facet.group != group && listed.count) {
        summary->listed = listed;
        write_group(summary, group);
        listed.count = 0;
      }
      group = facet.group;
      if (chooses && !is_chosen(summary->source, summarized, facet)) continue;
      listed.items[listed.count++] =
          (ListedFacet){.pk = facet.pk, .position = position, .requested = is_requested >> bit & 1};
    }
  }
  summary->listed = listed;
  if (listed.count) write_group(summary, group);
}

void summary_write(Source *source, Output *out, const QueryScopes *scopes, const Selection *selection) {
  Summary summary = {.source = source, .out = out, .collators = {.arena = source->arena}};
  summary.total = source->count(source, scopes->result);
  open_array(out, TEXT("facets"), source->plan->facet_summary->count);
  EACH(summarized, *source->plan->facet_summary) {
    const Field *reference = summarized->reference;
    const FacetList *list = source->facets(source, reference);
    summary.summarized = summarized;
    summary.impact = (Impact){.source = source, .scopes = scopes, .selection = selection, .reference = reference};
    write_reference(&summary, list);
  }
  close_array(out);
}
