#include "base/decimal.h"
#include "binding/number.h"
#include "binding/query_tree.h"
#include "model/value.h"

static void set_text(lua_State *L, const char *name, Text text) {
  push_text(L, text);
  lua_setfield(L, -2, name);
}

// Only what prints back as it was written becomes a Lua number.
static bool push_if_integer(lua_State *L, Text text) {
  Rounded number;
  char room[DECIMAL_BYTES];
  bool is_integer = decimal_parse(text, 0, &number) && number.floor <= MAX_SAFE_INTEGER &&
                    number.floor >= -MAX_SAFE_INTEGER &&
                    text_equal(text, decimal_format((int64_t)number.floor, 0, room));
  if (is_integer) push_integer(L, (int64_t)number.floor);
  return is_integer;
}

static void push_constraint(Call *call, const Node *node) {
  lua_State *L = call->L;
  lua_createtable(L, (int)node->arguments.count, 2);
  set_text(L, "name", text_of(keyword_name(node->keyword)));
  push_integer(L, (int64_t)node->arguments.count);
  lua_setfield(L, -2, "n");
  for (size_t i = 0; i < node->arguments.count; i++) {
    push_query_tree(call, &node->arguments.items[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  luaL_getmetatable(L, CONSTRAINT);
  lua_setmetatable(L, -2);
}

void push_query_tree(Call *call, const Node *node) {
  lua_State *L = call->L;
  luaL_checkstack(L, 4, NULL);
  switch (node->kind) {
    case NODE_CONSTRAINT: push_constraint(call, node); break;
    case NODE_STRING: push_text(L, node->text); break;
    case NODE_BOOLEAN: lua_pushboolean(L, text_equal(node->text, TEXT("true"))); break;
    case NODE_KEYS: // which text never has
    case NODE_NULL: lua_pushlightuserdata(L, NULL); break;
    case NODE_RANGE:
      lua_createtable(L, 0, 2);
      EACH(end, node->arguments) {
        push_query_tree(call, end);
        lua_setfield(L, -2, end == node->arguments.items ? "from" : "to");
      }
      break;
    default:
      if (node->kind == NODE_NUMBER && push_if_integer(L, node->text)) break;
      lua_createtable(L, 0, 2);
      set_text(L, "literal", text_of(LITERAL_NAMES[node->kind]));
      set_text(L, "text", node->text);
  }
}
