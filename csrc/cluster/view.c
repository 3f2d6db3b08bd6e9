#include "cluster/view.h"

static const void *make_schemas(Arena *arena, void *context) {
  View *view = context;
  Schemas schemas = {0};
  if (view->state.schema_stamp)
    schemas =
        schemas_blob_decode(arena, exchange_blob(&view->exchange, schemas_blob_id(arena, view->state.schema_stamp)));
  return arena_copy(arena, &schemas, sizeof schemas);
}

const Schemas *view_schemas(View *view) {
  if (!view->schemas)
    view->schemas = cache_get(view->cache, view->arena, TEXT("schemas"), view->state.schema_stamp, make_schemas, view);
  return view->schemas;
}

const ClusterType *view_type(const View *view, const Schema *schema) {
  const ClusterType *type = state_find(&view->state, schema->name);
  if (!type) fail_damaged();
  return type;
}

typedef struct {
  View *view;
  const ClusterType *type;
} TreeOrder;

static const void *make_tree(Arena *arena, void *context) {
  const TreeOrder *order = context;
  if (!order->type->tree_stamp) return tree_new(arena, (NodeList){0});
  return tree_new(arena,
                  tree_blob_decode(arena, exchange_blob(&order->view->exchange, tree_blob_id(arena, order->type))));
}

const Tree *view_tree(View *view, Arena *holder, const ClusterType *type) {
  Text key = text_of(text_format(holder, "tree %.*s", (int)type->name.size, type->name.data));
  return cache_get(view->cache, holder, key, type->tree_stamp, make_tree, &(TreeOrder){view, type});
}

void view_write_visible(const View *view, Buffer *out, const ClusterType *type, int64_t commit) {
  dsl(out, "{'bool':{'filter':[");
  if (type) {
    dsl(out, "{'term':{'type':%t}}", type->id);
  } else {
    dsl(out, "{'terms':{'type':[");
    EACH(any, view->state.types) dsl(out, "%t", any->id);
    dsl(out, "]}}");
  }
  dsl(out, "]");
  dsl(out, "'must_not':[{'range':{'made':{'gt':%d}}}", commit);
  if (view->aborted.count)
    dsl(out,
        "{'terms':{'made':%n}},{'bool':{'filter':{'range':{'ended':{'lte':%d}}},'must_not':{'terms':{'ended':%n}}}}",
        &view->aborted, commit, &view->aborted);
  else
    dsl(out, "{'range':{'ended':{'lte':%d}}}", commit);
  dsl(out, "]}}");
}

void view_open_script(const View *view, Buffer *out, const char *name) {
  dsl(out, "{'id':'%j%s','params':{", view->scripts, name);
}
