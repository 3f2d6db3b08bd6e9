#include "facets/summary.h"

#include "facets/facet_list.h"

typedef struct {
  Output *out;
  Impact impact;
  const FacetList *list;
  int64_t baseline_total, total;
} Summary;

static void write_impact(const Summary *summary, const GroupImpact *impact, size_t position) {
  Output *out = summary->out;
  int64_t count = impact->base + impact->sign * impact->counts[position];
  out->open(out, TEXT("impact"), JSON_OBJECT, 2);
  out->integer(out, TEXT("count"), count);
  out->integer(out, TEXT("difference"), count - summary->total);
  close_object(out);
}

// Writes the group of the facet at `first`, from there on. Returns where the next group begins.
static size_t write_group(Summary *summary, size_t first) {
  Output *out = summary->out;
  const Plan *plan = summary->impact.source->plan;
  const Field *reference = summary->impact.reference;
  const Facets *facets = &summary->list->facets;
  const uint32_t *counts = summary->impact.baseline_counts;
  int32_t group = facets->items[first].group;
  const SelectedGroup *selected = selection_find(summary->impact.selection, reference, group);
  bool negated = group_relations(plan, reference, group) & RELATION_NEGATION;
  GroupImpact impact = {0};

  open_object(out, NO_KEY);
  out->string(out, TEXT("reference"), reference->name);
  if (group) out->integer(out, TEXT("group"), group);
  open_array(out, TEXT("facets"), 4);
  size_t at = first;
  for (; at < facets->count && facets->items[at].group == group; at++) {
    bool requested = selected && numbers_have(&selected->keys, facets->items[at].pk);
    if (!counts[at] && !requested) continue;
    open_object(out, NO_KEY);
    out->integer(out, TEXT("pk"), facets->items[at].pk);
    out->integer(out, TEXT("count"), negated ? summary->baseline_total - counts[at] : counts[at]);
    out->boolean(out, TEXT("requested"), requested);
    if (plan->facet_impact && !requested) {
      if (!impact.counts) impact = impact_of_group(&summary->impact, group);
      write_impact(summary, &impact, at);
    }
    close_object(out);
  }
  close_array(out);
  close_object(out);
  return at;
}

static void write_reference(Summary *summary) {
  const Impact *impact = &summary->impact;
  const FacetList *list = summary->list;
  bool *requested = NEW_ARRAY(impact->source->arena, bool, list->facets.count);
  EACH(selected, *impact->selection)
    if (selected->reference == impact->reference && !selected->stale)
      EACH(key, selected->keys) requested[key_index_find(&list->index, *key)] = true;
  for (size_t at = 0; at < list->facets.count;)
    at = impact->baseline_counts[at] || requested[at] ? write_group(summary, at) : at + 1;
}

static int name_order(const void *a, const void *b) {
  return text_compare((*(const Field *const *)a)->name, (*(const Field *const *)b)->name);
}

void summary_write(Source *source, Output *out, const QueryScopes *scopes, const Selection *selection) {
  VECTOR(const Field *) references = {0};
  EACH(field, source->plan->schema->fields[REFERENCE])
    if ((*field)->faceted) *PUSH(source->arena, references) = *field;
  SORT(references, name_order);

  Summary summary = {.out = out};
  summary.baseline_total = source->count(source, scopes->baseline);
  summary.total = source->count(source, scopes->result);
  open_array(out, TEXT("facets"), references.count);
  EACH(reference, references) {
    summary.list = source->facets(source, *reference);
    summary.impact = (Impact){.source = source, .scopes = scopes, .selection = selection, .reference = *reference};
    summary.impact.baseline_counts = source->count_facets(source, scopes->baseline, *reference);
    write_reference(&summary);
  }
  close_array(out);
}
