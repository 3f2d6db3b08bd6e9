#include "hierarchy/parents.h"

#include "hierarchy/within.h"

typedef struct {
  Source *source;
  Output *out;
  const TreeRequest *request;
  const Tree *tree;
} Paths;

static void write_steps(const Paths *paths, uint32_t at) {
  if (at == NO_POSITION) return;
  write_steps(paths, paths->tree->above[at]);
  const TreeRequest *request = paths->request;
  int32_t pk = paths->tree->nodes.items[at].pk;
  open_object(paths->out, NO_KEY);
  paths->out->integer(paths->out, TEXT("pk"), pk);
  if (request->content.body) source_write_referenced(paths->source, paths->out, TEXT("entity"), pk, &request->content);
  close_object(paths->out);
}

static void write_path(const Paths *paths, Text key, uint32_t last) {
  if (last == NO_POSITION) return;
  open_array(paths->out, key, 4);
  write_steps(paths, last);
  close_array(paths->out);
}

static void write_paths_of(const Paths *paths, int32_t pk) {
  const Field *field = paths->request->reference;
  if (!field) {
    uint32_t at = tree_find(paths->tree, pk);
    if (at != NO_POSITION) write_path(paths, NO_KEY, paths->tree->above[at]);
    return;
  }
  const Entity *entity = source_entity(paths->source, paths->source->plan->schema, pk, PART_REFERENCES);
  if (!entity) return;
  EACH(reference, entity->references)
    if (reference->field == field) write_path(paths, NO_KEY, tree_find(paths->tree, reference->pk));
}

void parents_write(Source *source, Output *out, const Numbers *page, const TreeRequest *request) {
  Paths paths = {source, out, request, source->tree(source, request->tree)};
  open_array(out, tree_request_name(request), page->count);
  EACH(pk, *page) {
    open_object(out, NO_KEY);
    out->integer(out, TEXT("pk"), *pk);
    open_array(out, TEXT("paths"), 1);
    write_paths_of(&paths, (int32_t)*pk);
    close_array(out);
    close_object(out);
  }
  close_array(out);
}

void current_node_write(Source *source, Output *out, const Within *within, const TreeRequest *request) {
  Paths paths = {source, out, request, source->tree(source, request->tree)};
  uint32_t node = within->whole_tree ? NO_POSITION : tree_find(paths.tree, within->node);
  if (node == NO_POSITION || node_is_hidden(source->plan, &paths.tree->nodes.items[node])) return;
  open_object(out, TEXT("current_node"));
  write_path(&paths, TEXT("path"), node);
  close_object(out);
}
