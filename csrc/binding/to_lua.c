#include "binding/to_lua.h"

#include "binding/from_lua.h"
#include "binding/number.h"

enum { IN_OBJECT = -1, AT_ROOT = -2, MOST_RESERVED = 1 << 16, BYTES_AROUND_A_VALUE = 6 };

// On the stack is each open table, under it its key if it is in an object.
typedef struct {
  Output out;
  Call *call;
  lua_State *L;
  int items;         // of the innermost table, if that is a list
  VECTOR(int) outer; // the same for those around it
  bool in_json;      // of the user's, where a list that is emptied must stay a list
  size_t size;
} LuaOutput;

static inline LuaOutput *begin_value(Output *out, Text key) {
  LuaOutput *lua = (LuaOutput *)out;
  lua->size += key.size + BYTES_AROUND_A_VALUE;
  if (lua->items == IN_OBJECT) push_text(lua->L, key);
  return lua;
}

static inline void end_value(LuaOutput *lua) {
  if (lua->items == IN_OBJECT)
    lua_rawset(lua->L, -3);
  else if (lua->items != AT_ROOT)
    lua_rawseti(lua->L, -2, ++lua->items);
}

static void on_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  LuaOutput *lua = begin_value(out, key);
  if (lua->outer.count == lua->outer.capacity) luaL_checkstack(lua->L, 4 * (int)lua->outer.count + 16, NULL);
  int reserved = (int)MIN(expected_count, MOST_RESERVED);
  lua_createtable(lua->L, kind == JSON_ARRAY ? reserved : 0, kind == JSON_ARRAY ? 0 : reserved);
  *PUSH(lua->call->arena, lua->outer) = lua->items;
  lua->items = kind == JSON_ARRAY ? 0 : IN_OBJECT;
}

static void mark_as_list(lua_State *L) {
  luaL_getmetatable(L, ARRAY);
  lua_setmetatable(L, -2);
}

static void on_close(Output *out, JsonKind kind) {
  LuaOutput *lua = (LuaOutput *)out;
  if (kind == JSON_ARRAY && (!lua->items || lua->in_json)) mark_as_list(lua->L);
  lua->items = lua->outer.items[--lua->outer.count];
  end_value(lua);
}

static void on_string(Output *out, Text key, Text value) {
  LuaOutput *lua = begin_value(out, key);
  lua->size += value.size;
  push_text(lua->L, value);
  end_value(lua);
}

static void on_integer(Output *out, Text key, int64_t value) {
  LuaOutput *lua = begin_value(out, key);
  push_integer(lua->L, value);
  end_value(lua);
}

static void on_boolean(Output *out, Text key, bool value) {
  LuaOutput *lua = begin_value(out, key);
  lua_pushboolean(lua->L, value);
  end_value(lua);
}

static void on_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  on_open(out, key, JSON_OBJECT, count);
  for (size_t i = 0; i < count; i++) {
    if (members[i].is_boolean)
      on_boolean(out, members[i].key, values[i]);
    else
      on_integer(out, members[i].key, values[i]);
  }
}

static void on_json(Output *out, Text key, Text encoded) {
  LuaOutput *lua = (LuaOutput *)out;
  char first = encoded.data[0];
  Text string = json_plain_string(encoded);
  if (string.data) {
    on_string(out, key, string);
    return;
  }
  if (first == '{' || first == '[' || first == '"') {
    lua->in_json = true;
    write_json(out, key, json_parse(lua->call->arena, encoded, STORAGE));
    lua->in_json = false;
    return;
  }
  begin_value(out, key);
  if (first == 'n')
    lua_pushlightuserdata(lua->L, NULL);
  else if (first == 't' || first == 'f')
    lua_pushboolean(lua->L, first == 't');
  else
    push_number_text(lua->call, encoded);
  end_value(lua);
}

static size_t size_so_far(const Output *out) {
  return ((const LuaOutput *)out)->size;
}

Output *lua_output(Call *call) {
  LuaOutput *lua = NEW(call->arena, LuaOutput);
  *lua = (LuaOutput){{on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, size_so_far},
                     call,
                     call->L,
                     .items = AT_ROOT};
  return &lua->out;
}
