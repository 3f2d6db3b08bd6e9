#include "binding/file.h"

#include "binding/handle.h"
#include "binding/number.h"
#include "binding/paths.h"
#include "binding/to_lua.h"
#include "embedded/file_audit.h"
#include "model/schema_json.h"

#define FILE_KIND "catalog"
#define PLACE_KIND "place in the line of writers"

static void release_store(void *slot) {
  if (*(Store **)slot) store_release(*(Store **)slot);
}

static int file_open(Call *call) {
  Handle *handle = handle_new(call);
  Store **slot = *arena_defer(&handle->arena, release_store) = NEW(&handle->arena, Store *);
  const char *path = check_path(call->L, 1);
  *slot = lua_toboolean(call->L, 3) ? store_open_temporary(path) : store_open(path, lua_toboolean(call->L, 2));
  handle_push(call, handle, FILE_KIND, slot);
  return 1;
}

static int file_drop(Call *call) {
  lua_pushboolean(call->L, store_drop(check_path(call->L, 1)));
  return 1;
}

static int file_exists(Call *call) {
  lua_pushboolean(call->L, store_exists(check_path(call->L, 1)));
  return 1;
}

static void reopen(Store **slot) {
  Store *former = *slot;
  *slot = store_open(store_path(former), false);
  store_release(former);
}

// A catalog is opened again after a fork, and when another file has taken its place.
static Store *use_store(Call *call) {
  Store **slot = handle_use(call, FILE_KIND);
  if (store_is_inherited(*slot) || store_is_replaced(*slot)) reopen(slot);
  store_hold_latest(call->arena, *slot);
  return *slot;
}

static Snapshot *use_snapshot(Call *call) {
  return snapshot_take(call->arena, use_store(call));
}

static int file_query(Call *call) {
  Commit commit = commit_of_snapshot(use_snapshot(call));
  return push_answer(call, &commit);
}

static int file_query_json(Call *call) {
  Commit commit = commit_of_snapshot(use_snapshot(call));
  return push_answer_json(call, &commit);
}

static int file_query_lazy(Call *call) {
  Commit commit = commit_of_snapshot(use_snapshot(call));
  return push_answer_lazy(call, &commit);
}

static int file_explain(Call *call) {
  Commit commit = commit_of_snapshot(use_snapshot(call));
  return push_explanation(call, &commit);
}

static const StoredType *check_type(Call *call, Snapshot *snapshot) {
  return snapshot_type(snapshot, schemas_require(call->arena, &snapshot->schemas, check_text(call->L, 2)));
}

static int file_get(Call *call) {
  Snapshot *snapshot = use_snapshot(call);
  const StoredType *type = check_type(call, snapshot);
  int32_t pk = check_key(call->L, 3);
  Record record = stored_record_read(&snapshot->table, type->id, pk);
  return push_entity(call, record_decode(call->arena, type->schema, pk, record, ALL_PARTS));
}

static int file_schema(Call *call) {
  schema_write(lua_output(call), NO_KEY, check_type(call, use_snapshot(call))->schema);
  return 1;
}

static int file_count(Call *call) {
  push_integer(call->L, check_type(call, use_snapshot(call))->state.count);
  return 1;
}

static int file_info(Call *call) {
  Snapshot *snapshot = use_snapshot(call);
  Output *out = lua_output(call);
  open_object(out, NO_KEY);
  out->integer(out, TEXT("format_version"), FORMAT_VERSION);
  out->integer(out, TEXT("size"), store_size(snapshot->store));
  out->integer(out, TEXT("commit"), (int64_t)snapshot->head.commit);
  open_array(out, TEXT("types"), snapshot->schemas.count);
  EACH(schema, snapshot->schemas) {
    open_object(out, NO_KEY);
    out->string(out, TEXT("name"), (*schema)->name);
    out->integer(out, TEXT("count"), snapshot_type(snapshot, *schema)->state.count);
    close_object(out);
  }
  close_array(out);
  close_object(out);
  return 1;
}

static int file_walk(Call *call) {
  return file_walk_push(call, use_store(call));
}

static int file_upstream(Call *call) {
  Text note = upstream_read(&use_snapshot(call)->table);
  if (note.data)
    push_text(call->L, note);
  else
    lua_pushboolean(call->L, false);
  return 1;
}

static int file_check(Call *call) {
  watch_call(call);
  Snapshot *snapshot = use_snapshot(call);
  Audit audit = {.arena = call->arena, .problems = store_scan(call->arena, snapshot->store)};
  if (!audit.problems.count) file_audit(&audit, snapshot);
  audit_write(&audit, lua_output(call));
  return 1;
}

static int file_try_begin(Call *call) {
  Store **slot = handle_use(call, FILE_KIND);
  if (store_lacks_lock_file(*slot)) reopen(slot); // those who had the other may be gone
  return writer_push(call, use_store(call));
}

static int file_join_line(Call *call) {
  Store *store = use_store(call);
  Handle *handle = handle_new(call);
  handle_push(call, handle, PLACE_KIND, store_join_line(&handle->arena, store));
  return 1;
}

static int place_count_ahead(Call *call) {
  push_integer(call->L, line_count_ahead(handle_use(call, PLACE_KIND)));
  return 1;
}

static int file_export(Call *call) {
  return export_push(call, use_store(call));
}

static int file_open_old(Call *call) {
  return old_file_push(call, use_store(call));
}

void file_register(lua_State *L) {
  static const Function functions[] = {
      {"open_file", file_open}, {"try_drop_file", file_drop}, {"is_catalog_file", file_exists}, {0}};
  static const Function methods[] = {
      {"query", file_query},
      {"query_json", file_query_json},
      {"query_lazy", file_query_lazy},
      {"explain", file_explain},
      {"get", file_get},
      {"schema", file_schema},
      {"count", file_count},
      {"info", file_info},
      {"try_begin", file_try_begin},
      {"join_line", file_join_line},
      {"export", file_export},
      {"walk", file_walk},
      {"upstream", file_upstream},
      {"check", file_check},
      {"open_old", file_open_old},
      {0},
  };
  static const Function place_methods[] = {{"count_ahead", place_count_ahead}, {0}};
  set_functions(L, functions);
  handle_define(L, PLACE_KIND, place_methods);
  handle_define(L, FILE_KIND, methods);
  file_walk_register(L);
  export_register(L);
  salvage_register(L);
}
