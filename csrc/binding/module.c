// vitrine.core: what the Lua modules are built on. lua/vitrine/meta/core.lua describes it.
#include "base/arithmetic.h"
#include "binding/bitmap.h"
#include "binding/cluster.h"
#include "binding/file.h"
#include "binding/from_lua.h"
#include "binding/html.h"
#include "binding/lazy.h"
#include "binding/notation.h"
#include "binding/number.h"
#include "binding/paths.h"
#include "binding/process.h"
#include "binding/query_tree.h"
#include "binding/sheet.h"
#include "binding/sheet_rows.h"
#include "binding/syntax.h"
#include "binding/system.h"
#include "binding/to_lua.h"
#include "binding/walk.h"
#include "binding/writing.h"
#include "binding/writing_import.h"
#include "binding/writing_merge.h"
#include "embedded/store/layout.h"
#include "query/parser.h"
#include "query/printer.h"

extern const char BUILD_ID[]; // the Makefile writes it

static int encode(Call *call) {
  lua_settop(call->L, 1);
  push_text(call->L, json_encode(call->arena, json_from_lua(call, 1, INVALID_ENTITY)));
  return 1;
}

static int decode(Call *call) {
  write_json(lua_output(call), NO_KEY, json_parse(call->arena, check_text(call->L, 1), INVALID_FILE));
  return 1;
}

static int text_of_number(Call *call) {
  luaL_checktype(call->L, 1, LUA_TNUMBER);
  Text text = number_text(call, 1);
  if (text.data) push_text(call->L, text);
  return text.data != NULL;
}

// calculate(operation, a, b, places, rounding)
static int calculate(Call *call) {
  static const char *const operations[] = {"+", "-", "*", "/", "compare", NULL};
  static const char *const roundings[] = {"half_up", "half_even", "down", "up", "floor", "ceiling", NULL};
  lua_State *L = call->L;
  Operation operation = (Operation)luaL_checkoption(L, 1, NULL, operations);
  Rounding rounding = (Rounding)luaL_checkoption(L, 5, roundings[0], roundings);
  push_text(L,
            arithmetic(call->arena, operation, check_text(L, 2), check_text(L, 3), luaL_optinteger(L, 4, 0), rounding));
  return 1;
}

static int parse_query(Call *call) {
  push_query_tree(call, &query_parse(call->arena, check_text(call->L, 1))->root);
  return 1;
}

static int print_query(Call *call) {
  push_text(call->L, query_print(query_from_lua(call, 1)));
  return 1;
}

static void set_metatable(lua_State *L, const char *field, const char *name) {
  luaL_newmetatable(L, name);
  lua_setfield(L, -2, field);
}

static void set_constraint_names(lua_State *L) {
  lua_newtable(L);
  for (size_t i = 0; i < KEYWORD_NAME_COUNT; i++) {
    push_text(L, KEYWORD_NAMES[i].name);
    lua_rawseti(L, -2, (int)i + 1);
  }
  lua_setfield(L, -2, "constraint_names");
}

__attribute__((visibility("default"))) int luaopen_vitrine_core(lua_State *L) {
  static const Function functions[] = {{"encode", encode},
                                       {"decode", decode},
                                       {"number_text", text_of_number},
                                       {"calculate", calculate},
                                       {"parse_query", parse_query},
                                       {"print_query", print_query},
                                       {0}};
  lua_newtable(L);
  set_functions(L, functions);
  set_metatable(L, "array_metatable", ARRAY);
  set_metatable(L, "number_metatable", EXACT_NUMBER);
  set_metatable(L, "constraint_metatable", CONSTRAINT);
  set_constraint_names(L);
  lua_pushinteger(L, FORMAT_VERSION);
  lua_setfield(L, -2, "FORMAT");
  lua_pushstring(L, BUILD_ID);
  lua_setfield(L, -2, "BUILD_ID");
  lua_pushlightuserdata(L, NULL);
  lua_setfield(L, -2, "null");
  bitmap_register(L);
  commit_register(L);
  writing_register(L, IMPORT_METHODS);
  walk_register(L);
  syntax_register(L);
  sheet_register(L);
  sheet_rows_register(L);
  notation_register(L);
  scope_register(L);
  html_register(L);
  lazy_register(L);
  file_register(L);
  old_file_register(L);
  cluster_register(L);
  system_register(L);
  paths_register(L);
  process_register(L);
  return 1;
}
