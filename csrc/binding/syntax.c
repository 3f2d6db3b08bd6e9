#include "binding/syntax.h"

#include "base/base64.h"
#include "base/spelling.h"
#include "binding/bitmap.h"
#include "binding/query_tree.h"

static void push_node(lua_State *L, const Node *node, lua_Integer *ordinal) {
  static const char *const kinds[] = {
      [NODE_CONSTRAINT] = "constraint", [NODE_STRING] = "string", [NODE_NUMBER] = "number", [NODE_MOMENT] = "moment",
      [NODE_BOOLEAN] = "boolean",       [NODE_NULL] = "null",     [NODE_WORD] = "word",     [NODE_RANGE] = "range",
      [NODE_PARAMETER] = "parameter",   [NODE_KEYS] = "keys",
  };
  luaL_checkstack(L, 4, NULL);
  lua_createtable(L, (int)node->arguments.count, 3);
  lua_pushstring(L, kinds[node->kind]);
  lua_setfield(L, -2, "kind");
  push_text(L, node->kind == NODE_CONSTRAINT ? text_of(keyword_name(node->keyword)) : node->text);
  lua_setfield(L, -2, "text");
  lua_pushinteger(L, (*ordinal)++);
  lua_setfield(L, -2, "ordinal");
  if (node->kind == NODE_KEYS) {
    bitmap_push_keys(L, node->keys);
    lua_setfield(L, -2, "keys");
  }
  for (size_t i = 0; i < node->arguments.count; i++) {
    push_node(L, &node->arguments.items[i], ordinal);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

static int syntax(Call *call) {
  push_node(call->L, &filled_query_from_lua(call, 1)->root, &(lua_Integer){0});
  return 1;
}

// Fails at the node that `push_node` gave that ordinal.
static void reject_at(Query *query, const Node *node, lua_Integer *ordinal, Text cause) {
  if (!(*ordinal)--) query_reject(query, node, "%.*s", (int)cause.size, cause.data);
  EACH(argument, node->arguments) reject_at(query, argument, ordinal, cause);
}

// reject_node(query, parameters, ordinal, cause) fails with the node's line and column.
static int reject_node(Call *call) {
  lua_Integer ordinal = luaL_checkinteger(call->L, 3);
  Text cause = text_copy(call->arena, check_text(call->L, 4));
  Query *query = filled_query_from_lua(call, 1);
  reject_at(query, &query->root, &ordinal, cause);
  query_reject(query, &query->root, "%.*s", (int)cause.size, cause.data);
}

static int hint(Call *call) {
  lua_State *L = call->L;
  Spelling spelling = {.wrong = check_text(L, 1)};
  luaL_checktype(L, 2, LUA_TTABLE);
  for (size_t i = 1; i <= lua_rawlen(L, 2); i++) {
    lua_rawgeti(L, 2, (int)i);
    luaL_checktype(L, -1, LUA_TSTRING);
    spelling_consider(&spelling, check_text(L, -1));
    lua_pop(L, 1);
  }
  lua_pushstring(L, spelling_hint(call->arena, &spelling));
  return 1;
}

static int base64(Call *call) {
  push_text(call->L, base64_encode(call->arena, check_text(call->L, 1)));
  return 1;
}

void syntax_register(lua_State *L) {
  static const Function functions[] = {
      {"syntax", syntax}, {"reject_node", reject_node}, {"hint", hint}, {"base64", base64}, {0}};
  set_functions(L, functions);
}
