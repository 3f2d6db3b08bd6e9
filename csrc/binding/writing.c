#include "binding/writing.h"

#include "answer/answer.h"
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

static Writing *use_writing(Call *call) {
  Writing *writing = handle_use(call, WRITING_KIND);
  if (writing->check) writing->check(writing);
  if (writing->unusable) fail(STORAGE, "the transaction cannot go on, as it has failed to write");
  return writing;
}

static void spill(Call *call, Writing *writing, bool all) {
  if (!writing->spill) return;
  writing->unusable = true;
  writing->spill(writing, call->arena, all);
  writing->unusable = false;
}

static int spill_and_push(Call *call, Writing *writing, int64_t result) {
  spill(call, writing, false);
  push_integer(call->L, result);
  return 1;
}

static TypeChanges *check_type(Call *call, const Writing *writing) {
  return changes_of_type(writing->changes, call->arena, check_text(call->L, 2));
}

static int writing_get(Call *call) {
  Writing *writing = use_writing(call);
  push_entity(call, changes_get(writing->changes, call->arena, check_type(call, writing), check_key(call->L, 3)));
  spill(call, writing, false);
  return 1;
}

// As the transaction has left it, or nil.
static int writing_schema(Call *call) {
  const Schema *schema = schemas_find(&use_writing(call)->changes->schemas, check_text(call->L, 2));
  if (schema)
    schema_write(lua_output(call), NO_KEY, schema);
  else
    lua_pushnil(call->L);
  return 1;
}

// Reads a bitmap's entities in one go, so that `get` need not ask a cluster for each.
static int writing_prefetch(Call *call) {
  Writing *writing = use_writing(call);
  const Numbers *keys = bitmap_keys(call, 3);
  luaL_argcheck(call->L, keys, 3, "a bitmap expected");
  type_load(writing->changes, check_type(call, writing), keys);
  lua_pushboolean(call->L, true);
  return 1;
}

static int writing_query(Call *call) {
  return push_answer(call, use_writing(call)->found);
}

static int writing_upsert(Call *call) {
  Writing *writing = use_writing(call);
  return spill_and_push(call, writing,
                        changes_upsert(writing->changes, call->arena, json_from_lua(call, 2, INVALID_ENTITY), NULL));
}

static int writing_delete(Call *call) {
  Writing *writing = use_writing(call);
  Numbers keys = {&(int64_t){check_key(call->L, 3)}, 1, 1};
  return spill_and_push(call, writing, changes_delete(writing->changes, check_type(call, writing), &keys));
}

static int writing_delete_subtree(Call *call) {
  Writing *writing = use_writing(call);
  TypeChanges *type = check_type(call, writing);
  return spill_and_push(call, writing,
                        changes_delete_subtree(writing->changes, call->arena, type, check_key(call->L, 3)));
}

static void find_keys(Source *source, Output *out) {
  (void)out;
  answer_keys(source);
}

static int writing_delete_where(Call *call) {
  Writing *writing = use_writing(call);
  const Commit *found = writing->found;
  Query *query = filled_query_from_lua(call, 2);
  Plan *plan = query_bind(query, found->schemas, found->occasion(found, call));
  if (!query_has_paging(query)) plan->paging.limit = INT32_MAX;
  Numbers keys = answer_keys(found->source(found, call->arena, plan, find_keys));
  TypeChanges *type = changes_of_type(writing->changes, call->arena, plan->schema->name);
  return spill_and_push(call, writing, changes_delete(writing->changes, type, &keys));
}

static int writing_define(Call *call) {
  Writing *writing = use_writing(call);
  changes_define(writing->changes, call->arena, json_from_lua(call, 2, INVALID_SCHEMA));
  return spill_and_push(call, writing, 1);
}

static int writing_drop_type(Call *call) {
  Writing *writing = use_writing(call);
  changes_drop(writing->changes, check_type(call, writing));
  return spill_and_push(call, writing, 1);
}

static int writing_drop_all(Call *call) {
  Writing *writing = use_writing(call);
  ChangeSet *set = writing->changes;
  size_t types = set->schemas.count;
  while (set->schemas.count) changes_drop(set, changes_of_type(set, call->arena, set->schemas.items[0]->name));
  return spill_and_push(call, writing, (int64_t)types);
}

// No key up to that one is generated.
static int writing_reserve_keys(Call *call) {
  Writing *writing = use_writing(call);
  TypeChanges *type = check_type(call, writing);
  type->last_key = MAX(type->last_key, check_key(call->L, 3));
  return spill_and_push(call, writing, type->last_key);
}

static int writing_begin_source(Call *call) {
  Writing *writing = use_writing(call);
  writing->import = import_begin(writing->changes, check_text(call->L, 2));
  return spill_and_push(call, writing, 0);
}

static Import *use_import(Call *call, const Writing *writing) {
  luaL_argcheck(call->L, writing->import, 1, "no source was begun");
  return writing->import;
}

// These two return how many entities the source has given.
static int writing_import_text(Call *call) {
  Writing *writing = use_writing(call);
  Import *import = use_import(call, writing);
  import_add_text(import, check_text(call->L, 2));
  import_read_lines(import, call->arena, false);
  return spill_and_push(call, writing, import->entities);
}

static Json *record_from_lua(Arena *arena, void *context) {
  (void)arena;
  return json_from_lua(context, 2, INVALID_ENTITY);
}

static int writing_import_record(Call *call) {
  Writing *writing = use_writing(call);
  Import *import = use_import(call, writing);
  import_record(import, call->arena, record_from_lua, call);
  return spill_and_push(call, writing, writing->import->entities);
}

static int writing_end_source(Call *call) {
  Writing *writing = use_writing(call);
  Import *import = use_import(call, writing);
  import_read_lines(import, call->arena, true);
  spill(call, writing, true);
  push_integer(call->L, import->entities);
  push_integer(call->L, import->schemas);
  import_end(import);
  writing->import = NULL;
  return 2;
}

static int writing_commit(Call *call) {
  Writing *writing = use_writing(call);
  luaL_argcheck(call->L, writing->commit, 1, "the host commits this one");
  writing->unusable = true;
  writing->commit(writing, call);
  lua_pushboolean(call->L, true);
  return 1;
}

void writing_register(lua_State *L) {
  static const Function methods[] = {
      {"get", writing_get},
      {"schema", writing_schema},
      {"prefetch", writing_prefetch},
      {"query", writing_query},
      {"upsert", writing_upsert},
      {"delete", writing_delete},
      {"delete_subtree", writing_delete_subtree},
      {"delete_where", writing_delete_where},
      {"define", writing_define},
      {"drop_type", writing_drop_type},
      {"drop_all", writing_drop_all},
      {"reserve_keys", writing_reserve_keys},
      {"begin_source", writing_begin_source},
      {"import_text", writing_import_text},
      {"import_record", writing_import_record},
      {"end_source", writing_end_source},
      {"commit", writing_commit},
      {0},
  };
  handle_define(L, WRITING_KIND, methods);
}
