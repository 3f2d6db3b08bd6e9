#include "facets/summary.h"

#include "base/bits.h"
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

static void write_facet(const Summary *summary, const ListedFacet *facet, const FacetTotals *impact) {
  Output *out = summary->out;
  static const Member of_facet[] = {NUMBER_MEMBER("pk"), NUMBER_MEMBER("count"), BOOLEAN_MEMBER("requested")};
  static const Member of_impact[] = {NUMBER_MEMBER("count"), NUMBER_MEMBER("difference")};
  out->open_with(out, NO_KEY, of_facet, (int64_t[]){facet->pk, facet->count, facet->requested}, COUNT_OF(of_facet));
  if (impact->counts && !facet->requested) {
    int64_t count = facet_total(impact, facet->position);
    out->open_with(out, TEXT("impact"), of_impact, (int64_t[]){count, count - summary->total}, COUNT_OF(of_impact));
    close_object(out);
  }
  const Content *content = summary->summarized->content.entity;
  if (content) source_write_referenced(summary->source, out, TEXT("entity"), facet->pk, content);
  close_object(out);
}

static void write_group(Summary *summary, int32_t group) {
  Output *out = summary->out;
  count_group(summary, group);
  facets_sort(summary->source, &summary->collators, summary->summarized, &summary->listed);
  FacetTotals impact = {0};
  EACH(facet, summary->listed)
    if (summary->summarized->impact && !facet->requested && !impact.counts)
      impact = impact_of_group(&summary->impact, group);

  open_object(out, NO_KEY);
  out->string(out, TEXT("reference"), summary->impact.reference->name);
  if (group) out->integer(out, TEXT("group"), group);
  source_write_referenced(summary->source, out, TEXT("entity"), group, summary->summarized->content.group);
  open_array(out, TEXT("facets"), MIN(summary->listed.count, (size_t)summary->summarized->top));
  int64_t more = 0;
  EACH(facet, summary->listed) {
    if (facet->requested || facet - summary->listed.items < summary->summarized->top)
      write_facet(summary, facet, &impact);
    else
      more++;
  }
  close_array(out);
  if (more) out->integer(out, TEXT("more"), more);
  close_object(out);
  summary->listed.count = 0;
}

// The positions of the selected facets, as a set.
static Numbers requested_facets(Arena *arena, const Impact *impact, const FacetList *list) {
  Numbers positions = {0};
  EACH(selected, *impact->selection)
    if (selected->reference == impact->reference && !selected->stale)
      EACH(key, selected->keys) *PUSH(arena, positions) = key_index_find(&list->index, *key);
  numbers_make_set(&positions);
  return positions;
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
  const uint32_t *in_baseline = totals_in(impact, impact->scopes->baseline, false).counts;
  uint64_t *is_listed = counts_marked(arena, in_baseline, list->facets.count);
  Numbers requested = requested_facets(arena, impact, list);
  EACH(position, requested) bit_set(is_listed, (size_t)*position);

  int32_t group = 0;
  size_t next_requested = 0;
  EACH_BIT(position, is_listed, words_for(list->facets.count)) {
    Facet facet = list->facets.items[position];
    if (summary->listed.count && facet.group != group) write_group(summary, group);
    group = facet.group;
    bool is_requested = next_requested < requested.count && requested.items[next_requested] == (int64_t)position;
    next_requested += is_requested;
    if (!is_chosen(summary->source, summary->summarized, facet)) continue;
    *PUSH(arena, summary->listed) =
        (ListedFacet){.pk = facet.pk, .position = (uint32_t)position, .requested = is_requested};
  }
  if (summary->listed.count) write_group(summary, group);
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
