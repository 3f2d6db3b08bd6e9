#include "binding/writing.h"

#include "answer/answer.h"
#include "answer/deletion.h"
#include "binding/bitmap.h"
#include "binding/from_lua.h"
#include "binding/number.h"
#include "binding/query_tree.h"
#include "binding/to_lua.h"
#include "change/type_changes.h"
#include "model/schema_json.h"

#define WRITING_KIND "transaction"

void writing_push(Call *call, Handle *handle, Writing *writing) {
  handle_push(call, handle, WRITING_KIND, writing);
}

Writing *writing_use(Call *call) {
  Writing *writing = handle_use(call, WRITING_KIND);
  if (writing->check) writing->check(writing);
  if (writing->unusable) fail(STORAGE, "the transaction cannot go on, as it has failed to write");
  return writing;
}

Import *writing_source(Call *call, const Writing *writing) {
  luaL_argcheck(call->L, writing->import, 1, "no source was begun");
  writing->import->split = NULL;
  return writing->import;
}

void writing_spill(Call *call, Writing *writing, bool all) {
  if (!writing->spill || (writing->holds_batch && !all)) return;
  writing->unusable = true;
  writing->spill(writing, call->arena, all);
  writing->unusable = false;
}

int writing_finish_call(Call *call, Writing *writing, int64_t result) {
  writing_spill(call, writing, false);
  push_integer(call->L, result);
  return 1;
}

static TypeChanges *check_type(Call *call, const Writing *writing) {
  return changes_of_type(writing->changes, call->arena, check_text(call->L, 2));
}

static int writing_get(Call *call) {
  Writing *writing = writing_use(call);
  push_entity(call,
              changes_get(writing->changes, call->arena, check_type(call, writing), check_key(call->L, 3), ALL_PARTS));
  writing_spill(call, writing, false);
  return 1;
}

// As the transaction has left it, or nil.
static int writing_schema(Call *call) {
  const Schema *schema = schemas_find(&writing_use(call)->changes->schemas, check_text(call->L, 2));
  if (schema)
    schema_write(lua_output(call), NO_KEY, schema);
  else
    lua_pushnil(call->L);
  return 1;
}

// The names of the types, as the transaction has left them.
static int writing_types(Call *call) {
  const Schemas *schemas = &writing_use(call)->changes->schemas;
  Output *out = lua_output(call);
  open_array(out, NO_KEY, schemas->count);
  EACH(schema, *schemas) out->string(out, NO_KEY, (*schema)->name);
  close_array(out);
  return 1;
}

// While a batch is held it is not stored, however full, and so what was prefetched stays at hand.
static int writing_hold_batch(Call *call) {
  Writing *writing = writing_use(call);
  writing->holds_batch = lua_toboolean(call->L, 2);
  return writing_finish_call(call, writing, 0);
}

// Reads a bitmap's entities in one go, so that `get` need not ask a cluster for each.
static int writing_prefetch(Call *call) {
  Writing *writing = writing_use(call);
  const Numbers *keys = bitmap_keys(call, 3);
  luaL_argcheck(call->L, keys, 3, "a bitmap expected");
  type_load(writing->changes, check_type(call, writing), keys);
  lua_pushboolean(call->L, true);
  return 1;
}

// The catalog as the transaction found it.
static Commit found_for(const Writing *writing, Purpose purpose) {
  Commit found = *writing->found;
  found.purpose = purpose;
  return found;
}

static int writing_query(Call *call) {
  Commit found = found_for(writing_use(call), FOR_MAINTENANCE);
  return push_answer(call, &found);
}

// Gives its number. A walk is a part of the transaction, so that one which is left open does not keep the write lock.
static int writing_open_walk(Call *call) {
  Writing *writing = writing_use(call);
  Arena *arena = writing->changes->arena;
  size_t number = 0;
  while (number < writing->walks.count && writing->walks.items[number].walking) number++;
  if (number == writing->walks.count) {
    OpenWalk unused = {.arena = arena_child(arena)};
    *PUSH(arena, writing->walks) = unused;
  }
  OpenWalk *walk = &writing->walks.items[number];
  arena_reset(walk->arena);
  walk->walking = walk_new(call, walk->arena, found_for(writing, FOR_MAINTENANCE));
  push_integer(call->L, (int64_t)number);
  return 1;
}

static OpenWalk *check_walk(Call *call) {
  Writing *writing = writing_use(call);
  size_t number = (size_t)luaL_checkinteger(call->L, 2);
  luaL_argcheck(call->L, number < writing->walks.count && writing->walks.items[number].walking, 2, "no such walk");
  return &writing->walks.items[number];
}

// False at the end.
static int writing_next_records(Call *call) {
  if (!walk_write_next(check_walk(call)->walking, call->arena, lua_output(call))) lua_pushboolean(call->L, false);
  return 1;
}

static int writing_close_walk(Call *call) {
  check_walk(call)->walking = NULL;
  lua_pushboolean(call->L, true);
  return 1;
}

static int writing_upsert(Call *call) {
  Writing *writing = writing_use(call);
  return writing_finish_call(
      call, writing, changes_upsert(writing->changes, call->arena, json_from_lua(call, 2, INVALID_ENTITY), NULL));
}

static int writing_delete(Call *call) {
  Writing *writing = writing_use(call);
  Numbers keys = {&(int64_t){check_key(call->L, 3)}, 1, 1};
  return writing_finish_call(call, writing, changes_delete(writing->changes, check_type(call, writing), &keys));
}

static int writing_delete_subtree(Call *call) {
  Writing *writing = writing_use(call);
  TypeChanges *type = check_type(call, writing);
  return writing_finish_call(call, writing,
                             changes_delete_subtree(writing->changes, call->arena, type, check_key(call->L, 3)));
}

// For all that match the query, or for one page if it asks for one.
static Source *source_of_all(Call *call, Commit found, SourceUse use) {
  Query *query = filled_query_from_lua(call, 2);
  Plan *plan = commit_bind(call, &found, query);
  if (!query_has_paging(query)) plan->paging.limit = INT32_MAX;
  return found.source(&found, call->arena, plan, use);
}

static void rehearse_keys(Source *source, Output *out) {
  (void)out;
  answer_keys(source);
}

static int writing_keys(Call *call) {
  Numbers keys = answer_keys(source_of_all(call, found_for(writing_use(call), FOR_MAINTENANCE), rehearse_keys));
  bitmap_push_keys(call->L, &keys);
  return 1;
}

static int writing_written_keys(Call *call) {
  const TypeChanges *type = check_type(call, writing_use(call));
  Numbers keys = {0};
  EACH(origin, type->origins) *PUSH(call->arena, keys) = origin->pk;
  bitmap_push_keys(call->L, &keys);
  return 1;
}

static void rehearse_deletion(Source *source, Output *out) {
  (void)out;
  deletion_keys(source);
}

static int writing_delete_where(Call *call) {
  Writing *writing = writing_use(call);
  Source *source = source_of_all(call, found_for(writing, FOR_DELETION), rehearse_deletion);
  Numbers keys = deletion_keys(source);
  TypeChanges *type = changes_of_type(writing->changes, call->arena, source->plan->schema->name);
  return writing_finish_call(call, writing, changes_delete(writing->changes, type, &keys));
}

// It replaces the stored schema if `true` or a field's edit follows.
static int writing_define(Call *call) {
  Writing *writing = writing_use(call);
  bool has_edit = lua_istable(call->L, 3), replaces = lua_toboolean(call->L, 3);
  FieldEdit edit = has_edit ? field_edit_read(call->arena, json_from_lua(call, 3, INVALID_SCHEMA)) : (FieldEdit){0};
  Json *schema = json_from_lua(call, 2, INVALID_SCHEMA);
  if (replaces)
    changes_redefine(writing->changes, call->arena, schema, has_edit ? &edit : NULL);
  else
    changes_define(writing->changes, call->arena, schema);
  return writing_finish_call(call, writing, 1);
}

static int writing_drop_type(Call *call) {
  Writing *writing = writing_use(call);
  changes_drop(writing->changes, check_type(call, writing));
  return writing_finish_call(call, writing, 1);
}

static int writing_drop_all(Call *call) {
  Writing *writing = writing_use(call);
  ChangeSet *set = writing->changes;
  size_t types = set->schemas.count;
  while (set->schemas.count) changes_drop(set, changes_of_type(set, call->arena, set->schemas.items[0]->name));
  return writing_finish_call(call, writing, (int64_t)types);
}

// No key up to that one is generated.
static int writing_reserve_keys(Call *call) {
  Writing *writing = writing_use(call);
  TypeChanges *type = check_type(call, writing);
  type->last_key = MAX(type->last_key, check_key(call->L, 3));
  return writing_finish_call(call, writing, type->last_key);
}

static int writing_commit(Call *call) {
  Writing *writing = writing_use(call);
  luaL_argcheck(call->L, writing->commit, 1, "the host commits this one");
  writing->unusable = true;
  writing->commit(writing, call);
  lua_pushboolean(call->L, true);
  return 1;
}

// See change/versions.h. As the transaction's stored batches and dropped types have left them.
static int writing_versions(Call *call) {
  push_text(call->L, versions_encode(call->arena, &writing_use(call)->changes->versions));
  return 1;
}

static int writing_add_versions(Call *call) {
  Writing *writing = writing_use(call);
  versions_add(&writing->changes->versions, check_text(call->L, 2));
  return writing_finish_call(call, writing, 0);
}

void writing_register(lua_State *L, const Function *more) {
  static const Function methods[] = {
      {"get", writing_get},
      {"schema", writing_schema},
      {"types", writing_types},
      {"hold_batch", writing_hold_batch},
      {"prefetch", writing_prefetch},
      {"keys", writing_keys},
      {"written_keys", writing_written_keys},
      {"query", writing_query},
      {"open_walk", writing_open_walk},
      {"next_records", writing_next_records},
      {"close_walk", writing_close_walk},
      {"upsert", writing_upsert},
      {"delete", writing_delete},
      {"delete_subtree", writing_delete_subtree},
      {"delete_where", writing_delete_where},
      {"define", writing_define},
      {"drop_type", writing_drop_type},
      {"drop_all", writing_drop_all},
      {"reserve_keys", writing_reserve_keys},
      {"versions", writing_versions},
      {"add_versions", writing_add_versions},
      {"commit", writing_commit},
      {0},
  };
  handle_define(L, WRITING_KIND, methods);
  luaL_getmetatable(L, WRITING_KIND);
  lua_getfield(L, -1, "__index");
  set_functions(L, more);
  lua_pop(L, 2);
}
