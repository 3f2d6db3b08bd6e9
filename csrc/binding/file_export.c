// The lines of a catalog file, one by one, all from one commit: the schemas, and then each type's entities by key.
#include "binding/file.h"
#include "binding/handle.h"
#include "binding/to_lua.h"
#include "model/entity_write.h"
#include "model/schema_json.h"

#define EXPORT_KIND "export"

typedef struct {
  Snapshot *snapshot;
  size_t schemas_written, types_begun;
  int64_t left; // of the type that was begun last
  Key prefix;
  Walk walk;
} Export;

int export_push(Call *call, Store *store) {
  Handle *handle = handle_new(call);
  Export *export = NEW(&handle->arena, Export);
  export->snapshot = snapshot_take(&handle->arena, store);
  handle_push(call, handle, EXPORT_KIND, export);
  return 1;
}

static bool write_next(Export *export, Arena *arena, Output *out) {
  Snapshot *snapshot = export->snapshot;
  const Schemas *schemas = &snapshot->schemas;
  if (export->schemas_written < schemas->count) {
    schema_write(out, NO_KEY, schemas->items[export->schemas_written++]);
    return true;
  }
  while (!export->walk.suffix.data) {
    if (export->left)
      fail(STORAGE, "%s: the catalog is damaged: entities are missing; a backup with --salvage saves the others",
           store_path(snapshot->store));
    if (export->types_begun == schemas->count) return false;
    const StoredType *type = snapshot_type(snapshot, schemas->items[export->types_begun++]);
    export->left = type->state.count;
    key_start(&export->prefix, type->id, KEY_RECORD);
    export->walk = walk_from(&snapshot->table, &export->prefix, export->prefix.size);
  }
  int32_t pk = (int32_t)key_number(export->walk.suffix, 0, 4);
  Record record = stored_record_of(walk_value(&export->walk));
  const Entity *entity = record_decode(arena, schemas->items[export->types_begun - 1], pk, record, ALL_PARTS);
  entity_write(arena, out, NO_KEY, entity, &WHOLE_ENTITY);
  walk_on(&export->walk);
  export->left--;
  return true;
}

int push_line(Call *call, JsonOutput *json, bool is_written) {
  buffer_byte(&json->text, '\n');
  if (is_written)
    push_text(call->L, buffer_view(&json->text));
  else
    lua_pushboolean(call->L, false);
  return 1;
}

static int export_next_line(Call *call) {
  Export *export = handle_use(call, EXPORT_KIND);
  snapshot_go_on(call->arena, export->snapshot);
  JsonOutput json = json_output(call->arena);
  return push_line(call, &json, write_next(export, call->arena, &json.out));
}

static int export_last_keys(Call *call) {
  Snapshot *snapshot = ((Export *)handle_use(call, EXPORT_KIND))->snapshot;
  snapshot_go_on(call->arena, snapshot);
  Output *out = lua_output(call);
  open_object(out, NO_KEY);
  EACH(schema, snapshot->schemas) out->integer(out, (*schema)->name, snapshot_type(snapshot, *schema)->state.last_key);
  close_object(out);
  return 1;
}

static int export_versions(Call *call) {
  Snapshot *snapshot = ((Export *)handle_use(call, EXPORT_KIND))->snapshot;
  snapshot_go_on(call->arena, snapshot);
  push_text(call->L, versions_read(&snapshot->table));
  return 1;
}

void export_register(lua_State *L) {
  static const Function methods[] = {
      {"next_line", export_next_line}, {"last_keys", export_last_keys}, {"versions", export_versions}, {0}};
  handle_define(L, EXPORT_KIND, methods);
}
