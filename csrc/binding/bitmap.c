#include "binding/bitmap.h"

#include "base/limits.h"
#include "base/portable_bitmap.h"

#define BITMAP "vitrine.bitmap"
enum { KEYS_AT_ONCE = 4096 };

static roaring_bitmap_t *check_bitmap(lua_State *L, int index) {
  roaring_bitmap_t **slot = luaL_checkudata(L, index, BITMAP);
  luaL_argcheck(L, *slot, index, "the bitmap was collected");
  return *slot;
}

// The userdata comes first, so that what is stored in it cannot leak.
static roaring_bitmap_t **push_slot(lua_State *L) {
  roaring_bitmap_t **slot = lua_newuserdata(L, sizeof(roaring_bitmap_t *));
  *slot = NULL;
  luaL_getmetatable(L, BITMAP);
  lua_setmetatable(L, -2);
  return slot;
}

static roaring_bitmap_t *made(lua_State *L, roaring_bitmap_t *bitmap) {
  if (!bitmap) luaL_error(L, "not enough memory");
  return bitmap;
}

static roaring_bitmap_t *with_room(lua_State *L, roaring_bitmap_t *bitmap, size_t more) {
  return made(L, bitmap_has_room(bitmap, more) ? bitmap : NULL);
}

static roaring_bitmap_t *push_empty(lua_State *L) {
  roaring_bitmap_t **slot = push_slot(L);
  return *slot = made(L, roaring_bitmap_create());
}

static bool is_key(lua_State *L, int index) {
  lua_Number key = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : -1;
  return key >= 0 && key <= INT32_MAX && key == (int32_t)key;
}

static uint32_t check_key(lua_State *L, int index, int argument) {
  luaL_argcheck(L, is_key(L, index), argument, "keys from 0 to 2147483647 expected");
  return (uint32_t)lua_tonumber(L, index);
}

static int bitmap_new(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  roaring_bitmap_t *bitmap = push_empty(L);
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) roaring_bitmap_add(with_room(L, bitmap, 0), check_key(L, -1, 1));
  return 1;
}

void bitmap_push_keys(lua_State *L, const Numbers *keys) {
  roaring_bitmap_t *bitmap = push_empty(L);
  EACH(key, *keys) roaring_bitmap_add(with_room(L, bitmap, 0), (uint32_t)*key);
}

// Or `a:union(b, c)` would pass over c.
static void check_no_more(lua_State *L, int taken) {
  for (int index = taken + 1; index <= lua_gettop(L); index++)
    luaL_argcheck(L, lua_isnil(L, index), index, taken == 1 ? "it takes 0 at most" : "it takes 1 at most");
}

static int bitmap_add(lua_State *L) {
  check_no_more(L, 2);
  roaring_bitmap_add(with_room(L, check_bitmap(L, 1), 0), check_key(L, 2, 2));
  lua_settop(L, 1);
  return 1;
}

static int bitmap_remove(lua_State *L) {
  check_no_more(L, 2);
  roaring_bitmap_remove(with_room(L, check_bitmap(L, 1), 0), check_key(L, 2, 2));
  lua_settop(L, 1);
  return 1;
}

static int bitmap_contains(lua_State *L) {
  check_no_more(L, 2);
  const roaring_bitmap_t *bitmap = check_bitmap(L, 1);
  lua_pushboolean(L, is_key(L, 2) && roaring_bitmap_contains(bitmap, (uint32_t)lua_tonumber(L, 2)));
  return 1;
}

static int combine(lua_State *L, roaring_bitmap_t *(*operation)(const roaring_bitmap_t *, const roaring_bitmap_t *)) {
  check_no_more(L, 2);
  lua_settop(L, 2);
  roaring_bitmap_t **slot = push_slot(L);
  roaring_bitmap_t *a = check_bitmap(L, 1), *b = check_bitmap(L, 2);
  *slot = made(L, operation(with_room(L, a, bitmap_bytes(a) + bitmap_bytes(b)), b));
  return 1;
}

static int bitmap_union(lua_State *L) {
  return combine(L, roaring_bitmap_or);
}

static int bitmap_intersection(lua_State *L) {
  return combine(L, roaring_bitmap_and);
}

static int bitmap_difference(lua_State *L) {
  return combine(L, roaring_bitmap_andnot);
}

static int bitmap_symmetric_difference(lua_State *L) {
  return combine(L, roaring_bitmap_xor);
}

static int bitmap_equals(lua_State *L) {
  lua_pushboolean(L, has_metatable(L, 1, BITMAP) && has_metatable(L, 2, BITMAP) &&
                         roaring_bitmap_equals(check_bitmap(L, 1), check_bitmap(L, 2)));
  return 1;
}

typedef struct {
  size_t fetched, taken;
  uint32_t keys[KEYS_AT_ONCE];
} Iteration;

static int next_key(lua_State *L) {
  const roaring_bitmap_t *bitmap = check_bitmap(L, lua_upvalueindex(1));
  Iteration *iteration = lua_touserdata(L, lua_upvalueindex(2));
  if (iteration->taken == iteration->fetched) {
    size_t count = MIN(roaring_bitmap_get_cardinality(bitmap) - iteration->fetched, (size_t)KEYS_AT_ONCE);
    if (!count) return 0;
    if (!roaring_bitmap_range_uint32_array(bitmap, iteration->fetched, count, iteration->keys)) made(L, NULL);
    iteration->fetched += count;
  }
  lua_pushinteger(L, iteration->keys[iteration->taken++ % KEYS_AT_ONCE]);
  return 1;
}

// It walks a copy, so the bitmap may change meanwhile.
static int bitmap_each(lua_State *L) {
  check_no_more(L, 1);
  roaring_bitmap_t **slot = push_slot(L);
  roaring_bitmap_t *bitmap = check_bitmap(L, 1);
  *slot = made(L, roaring_bitmap_copy(with_room(L, bitmap, bitmap_bytes(bitmap))));
  Iteration *iteration = lua_newuserdata(L, sizeof(Iteration));
  iteration->fetched = iteration->taken = 0;
  lua_pushcclosure(L, next_key, 2);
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

static int serialize(Call *call) {
  check_no_more(call->L, 1);
  roaring_bitmap_t *bitmap = check_bitmap(call->L, 1);
  bitmap_need_room(bitmap, bitmap_bytes(bitmap));
  roaring_bitmap_run_optimize(bitmap);
  push_text(call->L, portable_write(call->arena, bitmap));
  return 1;
}

static int deserialize(Call *call) {
  Text bytes = check_text(call->L, 1);
  portable_read(bytes, push_empty(call->L));
  return 1;
}

void bitmap_register(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", bitmap_add},
                                     {"remove", bitmap_remove},
                                     {"contains", bitmap_contains},
                                     {"each", bitmap_each},
                                     {"union", bitmap_union},
                                     {"intersection", bitmap_intersection},
                                     {"difference", bitmap_difference},
                                     {"symmetric_difference", bitmap_symmetric_difference},
                                     {0}};
  static const luaL_Reg metamethods[] = {{"__add", bitmap_union},
                                         {"__mul", bitmap_intersection},
                                         {"__sub", bitmap_difference},
                                         {"__eq", bitmap_equals},
                                         {"__len", bitmap_length},
                                         {"__gc", bitmap_free},
                                         {0}};
  static const Function failing_methods[] = {{"serialize", serialize}, {0}},
                        functions[] = {{"deserialize_bitmap", deserialize}, {0}};
  luaL_newmetatable(L, BITMAP);
  luaL_setfuncs(L, metamethods, 0);
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);
  set_functions(L, failing_methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
  set_functions(L, functions);
  lua_pushcfunction(L, bitmap_new);
  lua_setfield(L, -2, "bitmap");
}

const Numbers *bitmap_keys(Call *call, int index) {
  if (lua_type(call->L, index) != LUA_TUSERDATA || !has_metatable(call->L, index, BITMAP)) return NULL;
  const roaring_bitmap_t *bitmap = check_bitmap(call->L, index);
  size_t count = roaring_bitmap_get_cardinality(bitmap);
  if (count > MAX_TABLE_BYTES / sizeof(int32_t))
    fail(LIMIT, "a bitmap in a query may have %zu keys at most", MAX_TABLE_BYTES / sizeof(int32_t));
  uint32_t *narrow = RAW_ARRAY(call->arena, uint32_t, count);
  roaring_bitmap_to_uint32_array(bitmap, narrow);
  Numbers keys = {RAW_ARRAY(call->arena, int64_t, count), count, count};
  for (size_t i = 0; i < count; i++) keys.items[i] = narrow[i];
  return arena_copy(call->arena, &keys, sizeof keys);
}
