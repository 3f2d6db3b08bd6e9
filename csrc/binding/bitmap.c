#include "binding/bitmap.h"

#include <roaring/roaring.h>

#define BITMAP "vitrine.bitmap"

static roaring_bitmap_t *check_bitmap(lua_State *L, int index) {
  roaring_bitmap_t **slot = luaL_checkudata(L, index, BITMAP);
  luaL_argcheck(L, *slot, index, "the bitmap was collected");
  return *slot;
}

static int bitmap_new(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  roaring_bitmap_t **slot = lua_newuserdata(L, sizeof(roaring_bitmap_t *));
  *slot = NULL;
  luaL_getmetatable(L, BITMAP);
  lua_setmetatable(L, -2);
  *slot = roaring_bitmap_create();
  if (!*slot) return luaL_error(L, "not enough memory");
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    lua_Number key = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    luaL_argcheck(L, key >= 1 && key <= INT32_MAX && key == (int32_t)key, 1, "keys from 1 to 2147483647 expected");
    roaring_bitmap_add(*slot, (uint32_t)key);
  }
  return 1;
}

static int bitmap_length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)roaring_bitmap_get_cardinality(check_bitmap(L, 1)));
  return 1;
}

static int bitmap_free(lua_State *L) {
  roaring_bitmap_t **slot = luaL_checkudata(L, 1, BITMAP);
  if (*slot) roaring_bitmap_free(*slot);
  *slot = NULL;
  return 0;
}

void bitmap_register(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__len", bitmap_length}, {"__gc", bitmap_free}, {NULL, NULL}};
  luaL_newmetatable(L, BITMAP);
  luaL_setfuncs(L, metamethods, 0);
  lua_pop(L, 1);
  lua_pushcfunction(L, bitmap_new);
  lua_setfield(L, -2, "bitmap");
}

const Numbers *bitmap_keys(Call *call, int index) {
  if (lua_type(call->L, index) != LUA_TUSERDATA || !has_metatable(call->L, index, BITMAP)) return NULL;
  const roaring_bitmap_t *bitmap = check_bitmap(call->L, index);
  size_t count = roaring_bitmap_get_cardinality(bitmap);
  uint32_t *narrow = RAW_ARRAY(call->arena, uint32_t, count);
  roaring_bitmap_to_uint32_array(bitmap, narrow);
  Numbers keys = {RAW_ARRAY(call->arena, int64_t, count), count, count};
  for (size_t i = 0; i < count; i++) keys.items[i] = narrow[i];
  return arena_copy(call->arena, &keys, sizeof keys);
}
