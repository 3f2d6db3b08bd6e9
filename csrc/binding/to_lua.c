#include "binding/to_lua.h"

#include "binding/from_lua.h"
#include "binding/number.h"

enum { IN_OBJECT = -1, AT_ROOT = -2, MOST_RESERVED = 1 << 16, BYTES_AROUND_A_VALUE = 6 };

// A short key, told by its size and two words that between them have all its bytes.
typedef struct {
  uint64_t start, end;
  size_t size;
} Key;

// Making a Lua string costs twice as much as finding it here. Each Lua state has a table with the string of each
// slot, and after them this array.
enum { KEY_SLOTS = 256, LONGEST_KEPT_KEY = 16 };
static const char KEYS = 0; // its address is the registry's key

// On the stack is that table, and above it each open table, under it its key if it is in an object.
typedef struct {
  Output out;
  Call *call;
  lua_State *L;
  int items;         // of the innermost table, if that is a list
  VECTOR(int) outer; // the same for those around it
  bool in_json;      // of the user's, where a list that is emptied must stay a list
  size_t size;
  Key *keys;
  int key_strings; // the index of their table
} LuaOutput;

static void push_key_table(LuaOutput *lua) {
  lua_State *L = lua->L;
  lua_pushlightuserdata(L, (void *)&KEYS);
  lua_rawget(L, LUA_REGISTRYINDEX);
  if (lua_isnil(L, -1)) {
    lua_pop(L, 1);
    lua_createtable(L, KEY_SLOTS + 1, 0);
    memset(lua_newuserdata(L, KEY_SLOTS * sizeof(Key)), 0, KEY_SLOTS * sizeof(Key));
    lua_rawseti(L, -2, KEY_SLOTS + 1);
    lua_pushlightuserdata(L, (void *)&KEYS);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
  }
  lua->key_strings = lua_gettop(L);
  lua_rawgeti(L, -1, KEY_SLOTS + 1);
  lua->keys = lua_touserdata(L, -1);
  lua_pop(L, 1);
}

static inline __attribute__((always_inline)) void push_key(LuaOutput *lua, Text text) {
  const char *end = text.data + text.size;
  Key key = {.size = text.size};
  if (text.size < 2 || text.size > LONGEST_KEPT_KEY) {
    push_text(lua->L, text);
    return;
  }
  if (text.size >= 8)
    key.start = bytes_as_word(text.data, 8), key.end = bytes_as_word(end - 8, 8);
  else if (text.size >= 4)
    key.start = bytes_as_word(text.data, 4), key.end = bytes_as_word(end - 4, 4);
  else
    key.start = bytes_as_word(text.data, 2), key.end = bytes_as_word(end - 2, 2);
  int slot = (int)((key.start + 2 * key.end) * 0x9e3779b97f4a7c15U >> 56);
  Key *kept = &lua->keys[slot];
  if (kept->start == key.start && kept->end == key.end && kept->size == key.size) {
    lua_rawgeti(lua->L, lua->key_strings, slot + 1);
    return;
  }
  push_text(lua->L, text);
  lua_pushvalue(lua->L, -1);
  lua_rawseti(lua->L, lua->key_strings, slot + 1);
  *kept = key;
}

static inline __attribute__((always_inline)) LuaOutput *begin_value(Output *out, Text key) {
  LuaOutput *lua = (LuaOutput *)out;
  lua->size += key.size + BYTES_AROUND_A_VALUE;
  if (lua->items == IN_OBJECT) push_key(lua, key);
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
  if (lua->items == AT_ROOT) push_key_table(lua);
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
  if (lua->items == AT_ROOT) lua_remove(lua->L, lua->key_strings);
  end_value(lua);
}

static void on_string(Output *out, Text key, Text value) {
  LuaOutput *lua = begin_value(out, key);
  lua->size += value.size;
  push_text(lua->L, value);
  end_value(lua);
}

static inline void on_integer(Output *out, Text key, int64_t value) {
  LuaOutput *lua = begin_value(out, key);
  push_integer(lua->L, value);
  end_value(lua);
}

static inline void on_boolean(Output *out, Text key, bool value) {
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
  *lua = (LuaOutput){{on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, size_so_far, NULL},
                     call,
                     call->L,
                     .items = AT_ROOT};
  return &lua->out;
}
