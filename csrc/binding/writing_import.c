#include "binding/writing_import.h"

#include "binding/bitmap.h"
#include "binding/from_lua.h"
#include "binding/number.h"
#include "binding/to_lua.h"
#include "binding/writing.h"
#include "binding/writing_merge.h"
#include "change/settle.h"

// (place, is_copy). The place is what a line's number is to follow in messages.
static int writing_begin_source(Call *call) {
  Writing *writing = writing_use(call);
  writing->import = import_begin(writing->changes, check_text(call->L, 2));
  writing->import->is_copy = lua_toboolean(call->L, 3);
  return writing_finish_call(call, writing, 0);
}

// (block) and (record) give how many entities the source has had.
static int writing_import_text(Call *call) {
  Writing *writing = writing_use(call);
  Import *import = writing_source(call, writing);
  import_add_text(import, check_text(call->L, 2));
  import_read_lines(import, call->arena, false);
  return writing_finish_call(call, writing, import->entities);
}

static Json *record_from_lua(Arena *arena, void *context) {
  (void)arena;
  return json_from_lua(context, 2, INVALID_ENTITY);
}

static int writing_import_record(Call *call) {
  Writing *writing = writing_use(call);
  Import *import = writing_source(call, writing);
  import_record(import, call->arena, record_from_lua, call);
  return writing_finish_call(call, writing, writing->import->entities);
}

// (entity, line) gives the key. It may be one that the source has had before.
static int writing_import_entity(Call *call) {
  Writing *writing = writing_use(call);
  size_t line = (size_t)luaL_checkinteger(call->L, 3);
  return writing_finish_call(call, writing,
                             import_entity(writing_source(call, writing), call->arena, line, record_from_lua, call));
}

// (block) imports nothing, but gives the records that are whole, each as {line, record}. An empty block ends the text.
static int writing_split_text(Call *call) {
  Import *import = writing_source(call, writing_use(call));
  Text block = check_text(call->L, 2);
  Output *out = lua_output(call);
  open_array(out, NO_KEY, 0);
  import_add_text(import, block);
  import->split = out;
  import_read_lines(import, call->arena, !block.size);
  close_array(out);
  return 1;
}

// Gives how many entities and schemas the source has had.
static int writing_end_source(Call *call) {
  Writing *writing = writing_use(call);
  Import *import = writing_source(call, writing);
  import_read_lines(import, call->arena, true);
  writing_spill(call, writing, true);
  push_integer(call->L, import->entities);
  push_integer(call->L, import->schemas);
  import_end(import);
  writing->import = NULL;
  return 2;
}

static void push_outcomes(lua_State *L, TypeChanges *type) {
  static const char *const NAMES[OUTCOMES] = {"added", "changed", "unchanged"};
  lua_createtable(L, 0, OUTCOMES);
  for (int outcome = 0; outcome < OUTCOMES; outcome++) {
    bitmap_push_keys(L, &type->outcomes[outcome]);
    lua_setfield(L, -2, NAMES[outcome]);
    type->outcomes[outcome].count = 0;
  }
}

// Gives, by type, the keys that were `added`, `changed` and left `unchanged` since it was last called.
static int writing_take_outcomes(Call *call) {
  ChangeSet *set = writing_use(call)->changes;
  EACH(type, set->types) settle_load(set, call->arena, *type);
  lua_newtable(call->L);
  EACH(item, set->types) {
    const Numbers *keys = (*item)->outcomes;
    if (!keys[OUTCOME_ADDED].count && !keys[OUTCOME_CHANGED].count && !keys[OUTCOME_UNCHANGED].count) continue;
    push_text(call->L, (*item)->name);
    push_outcomes(call->L, *item);
    lua_rawset(call->L, -3);
  }
  return 1;
}

const Function IMPORT_METHODS[] = {
    {"begin_source", writing_begin_source},   {"import_text", writing_import_text},
    {"import_record", writing_import_record}, {"import_entity", writing_import_entity},
    {"split_text", writing_split_text},       {"end_source", writing_end_source},
    {"take_outcomes", writing_take_outcomes}, {"merge", writing_merge},
    {"identifiers", writing_identifiers},     {0},
};
