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
  open_object(out, NO_KEY);
  out->integer(out, TEXT("pk"), facet->pk);
  out->integer(out, TEXT("count"), facet->count);
  out->boolean(out, TEXT("requested"), facet->requested);
  if (impact->counts && !facet->requested) {
    int64_t count = facet_total(impact, facet->position);
    out->open(out, TEXT("impact"), JSON_OBJECT, 2);
    out->integer(out, TEXT("count"), count);
    out->integer(out, TEXT("difference"), count - summary->total);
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
}

static void write_reference(Summary *summary, const FacetList *list) {
  Impact *impact = &summary->impact;
  Arena *arena = summary->source->arena;
  const uint32_t *in_baseline = totals_in(impact, impact->scopes->baseline, false).counts;
  bool *requested = NEW_ARRAY(arena, bool, list->facets.count);
  EACH(selected, *impact->selection)
    if (selected->reference == impact->reference && !selected->stale)
      EACH(key, selected->keys) requested[key_index_find(&list->index, *key)] = true;
  for (uint32_t at = 0; at < list->facets.count;) {
    int32_t group = list->facets.items[at].group;
    for (summary->listed.count = 0; at < list->facets.count && list->facets.items[at].group == group; at++)
      if (in_baseline[at] || requested[at])
        *PUSH(arena, summary->listed) =
            (ListedFacet){.pk = list->facets.items[at].pk, .position = at, .requested = requested[at]};
    if (summary->listed.count) write_group(summary, group);
  }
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
