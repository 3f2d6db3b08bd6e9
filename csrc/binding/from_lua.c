#include "binding/from_lua.h"

#include "base/decimal.h"
#include "base/limits.h"
#include "binding/number.h"
#include "model/reading.h"

typedef struct {
  Call *call;
  Reading reading;
  size_t values, bytes;
} Conversion;

int64_t list_length(lua_State *L, int index) {
  int64_t count = 0;
  lua_Number highest = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
    lua_Number key = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
    if (key < 1 || key > INT32_MAX || key != (int32_t)key) {
      lua_pop(L, 2);
      return -1;
    }
    highest = MAX(highest, key);
  }
  return highest == (lua_Number)count ? count : -1;
}

static Text checked_text(Conversion *conversion, const Json *at, int index) {
  Text text = check_text(conversion->call->L, index);
  conversion->bytes += text.size;
  if (conversion->bytes > MAX_TABLE_BYTES)
    fail(LIMIT, "a table may hold %d MiB of text at most", MAX_TABLE_BYTES >> 20);
  size_t valid = text_valid_size(text);
  if (valid < text.size) reject(&conversion->reading, at, "byte %zu is not UTF-8", valid + 1);
  return text;
}

static Json *convert(Conversion *conversion, Json *parent, Text key, int depth);

static int member_order(const void *a, const void *b) {
  return text_compare((*(const Json *const *)a)->key, (*(const Json *const *)b)->key);
}

// Lua's order differs from run to run, and would decide that of new attributes in a schema.
static void sort_members(Arena *arena, Json *object) {
  Json **members = RAW_ARRAY(arena, Json *, object->count);
  size_t count = 0;
  EACH_CHILD(member, object) members[count++] = member;
  qsort((void *)members, count, sizeof(Json *), member_order);
  for (size_t i = 0; i < count; i++) members[i]->next = i + 1 < count ? members[i + 1] : NULL;
  object->first = members[0];
  object->last = members[count - 1];
}

static void convert_members(Conversion *conversion, Json *json, int depth) {
  lua_State *L = conversion->call->L;
  int table = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, table);) {
    if (lua_type(L, -2) != LUA_TSTRING)
      reject(&conversion->reading, json, "a table must be a list without gaps, or have only strings as keys");
    convert(conversion, json, checked_text(conversion, json, -2), depth + 1);
  }
  if (json->count > 1) sort_members(conversion->call->arena, json);
}

static void convert_table(Conversion *conversion, Json *json, int depth) {
  lua_State *L = conversion->call->L;
  int table = lua_gettop(L);
  if (depth > MAX_JSON_DEPTH)
    fail(LIMIT, "a table may be nested %d levels deep at most, and never in itself", MAX_JSON_DEPTH);
  luaL_checkstack(L, 4, NULL);
  int64_t length = list_length(L, table);
  if (length == 1 && has_metatable(L, table, EXACT_NUMBER)) {
    lua_rawgeti(L, table, 1);
    *json = (Json){JSON_NUMBER, .key = json->key, .parent = json->parent, .text = checked_text(conversion, json, -1)};
    if (json_parse(conversion->call->arena, json->text, conversion->reading.code)->kind != JSON_NUMBER)
      reject(&conversion->reading, json, "expected a number");
    lua_pop(L, 1);
    return;
  }
  json->kind = length > 0 || (!length && has_metatable(L, table, ARRAY)) ? JSON_ARRAY : JSON_OBJECT;
  if (length < 0) convert_members(conversion, json, depth);
  for (int i = 1; i <= length; i++) {
    lua_rawgeti(L, table, i);
    convert(conversion, json, (Text){0}, depth + 1);
  }
}

// Pops the value.
static Json *convert(Conversion *conversion, Json *parent, Text key, int depth) {
  lua_State *L = conversion->call->L;
  if (++conversion->values > MAX_JSON_VALUES) fail(LIMIT, "a table may hold %d values at most", MAX_JSON_VALUES);
  Json *json = json_add(conversion->call->arena, parent, key, JSON_NULL, TEXT("null"));
  switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN:
      json->kind = lua_toboolean(L, -1) ? JSON_TRUE : JSON_FALSE;
      json->text = lua_toboolean(L, -1) ? TEXT("true") : TEXT("false");
      break;
    case LUA_TNUMBER:
      json->kind = JSON_NUMBER;
      json->text = number_text(conversion->call, -1);
      if (!json->text.data) reject(&conversion->reading, json, "a number must be finite");
      break;
    case LUA_TSTRING:
      json->kind = JSON_STRING;
      json->text = checked_text(conversion, json, -1);
      break;
    case LUA_TTABLE: convert_table(conversion, json, depth); break;
    default:
      if (!is_null(L, -1)) reject(&conversion->reading, json, "a %s is not data", luaL_typename(L, -1));
  }
  lua_pop(L, 1);
  return json;
}

Json *json_from_lua(Call *call, int index, ErrorCode code) {
  lua_pushvalue(call->L, index);
  return convert(&(Conversion){.call = call, .reading = {call->arena, code}}, NULL, (Text){0}, 1);
}
