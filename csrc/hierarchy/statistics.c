#include "hierarchy/statistics.h"

static int position_order(const void *a, const void *b) {
  return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Each node adds one, and each pair of neighbours in tree order takes one from their nearest common ancestor.
void tally_several(NodeTally *tally, const int64_t *keys, size_t count, int32_t entities) {
  const Tree *tree = tally->tree;
  tally->positions.count = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t at = key_index_find(&tree->index, keys[i]);
    if (branch_has(&tally->branch, at)) *PUSH(tally->arena, tally->positions) = at;
  }
  if (tally->positions.count > 2) SORT(tally->positions, position_order);
  EACH(at, tally->positions) {
    tally->counts[*at - tally->branch.first] += entities;
    if (at == tally->positions.items) continue;
    uint32_t common = MIN(at[-1], at[0]), later = MAX(at[-1], at[0]);
    while (common != NO_POSITION && tree->end[common] <= later) common = tree->above[common];
    if (branch_has(&tally->branch, common)) tally->counts[common - tally->branch.first] -= entities;
  }
}

static void sum_subtrees(NodeTally *tally) {
  uint32_t first = tally->branch.first;
  for (uint32_t at = tally->branch.end; at-- > first;) {
    uint32_t parent = tally->tree->above[at];
    if (parent != NO_POSITION && parent >= first) tally->counts[parent - first] += tally->counts[at - first];
  }
}

typedef struct {
  Source *source;
  Output *out;
  const TreeRequest *request;
  const NodeTally *tally;
} Listing;

// An unpublished node hides all that lie below it.
static bool lies_below_hidden(const Plan *plan, const Tree *tree, Branch branch) {
  for (uint32_t at = branch.first; at < branch.end && (at = tree->above[at]) != NO_POSITION;)
    if (node_is_hidden(plan, &tree->nodes.items[at])) return true;
  return false;
}

static void write_siblings(const Listing *listing, Text key, uint32_t first, uint32_t end, int64_t levels) {
  Output *out = listing->out;
  const Tree *tree = listing->tally->tree;
  const TreeRequest *request = listing->request;
  const Plan *plan = listing->source->plan;
  open_array(out, key, 0);
  for (uint32_t at = first; levels && at < end; at = tree->end[at]) {
    const NodeFacts *node = &tree->nodes.items[at];
    int32_t count = listing->tally->counts[at - listing->tally->branch.first];
    if (!count || node_is_hidden(plan, node) || (plan->names_language && !node_has_locale(node, plan->language)))
      continue;
    open_object(out, NO_KEY);
    out->integer(out, TEXT("pk"), node->pk);
    out->integer(out, TEXT("count"), count);
    if (request->content.body)
      source_write_referenced(listing->source, out, TEXT("entity"), node->pk, &request->content);
    write_siblings(listing, TEXT("children"), at + 1, tree->end[at], levels - 1);
    close_object(out);
  }
  close_array(out);
}

void statistics_write(Source *source, Output *out, Scope *result, const Within *within, const TreeRequest *request) {
  const Tree *tree = source->tree(source, request->tree);
  bool constrained = !request->whole_tree && within->tree && within->reference == request->reference;
  Branch branch = constrained ? within_branch(source->arena, tree, within) : whole_tree(tree);
  NodeTally tally = {.arena = source->arena, .tree = tree, .branch = branch};
  tally.counts = NEW_ARRAY(source->arena, int32_t, branch.end - branch.first);
  source->count_nodes(source, result, request->reference, &tally);
  sum_subtrees(&tally);
  write_siblings(&(Listing){source, out, request, &tally}, tree_request_name(request), branch.first, branch.end,
                 lies_below_hidden(source->plan, tree, branch) ? 0 : request->depth);
}
