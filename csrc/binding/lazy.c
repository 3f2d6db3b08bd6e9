#include "binding/lazy.h"

#include "binding/lazy_paths.h"
#include "binding/number.h"
#include "binding/to_lua.h"

// The *anchor* of a part is a table that holds its tape, and the token of the commit that it was read from.
#if LUA_VERSION_NUM == 501
#define push_anchor lua_getfenv
#define set_anchor lua_setfenv
#else
#define push_anchor lua_getuservalue
#define set_anchor lua_setuservalue
#endif

// Reading needs no arena, so these are plain C functions, which cost less than those of call.h. Their upvalues:
#define METATABLE lua_upvalueindex(1)
#define DECODE lua_upvalueindex(2)
#define ITERATORS lua_upvalueindex(3)

enum { MOST_SLOTS = 1 << 26, PADDING = 8 };

typedef struct {
  const TapeValue *value;
  const TapeValue *last; // the item that was last asked for, so that a loop over positions is linear
  int32_t last_position, count;
} Part;

static void push_part(lua_State *L, const TapeValue *value) {
  *(Part *)lua_newuserdata(L, sizeof(Part)) = (Part){value, tape_first(value), 1, -1};
}

void push_lazy(lua_State *L, Text tape, uint64_t commit_token) {
  lua_createtable(L, 2, 0);
  lua_pushlstring(L, (const char *)&commit_token, sizeof commit_token);
  lua_rawseti(L, -2, 2);
  char *bytes = memcpy(lua_newuserdata(L, tape.size + PADDING), tape.data, tape.size);
  memset(bytes + tape.size, 0, PADDING);
  lua_rawseti(L, -2, 1);
  push_part(L, (const TapeValue *)bytes);
  lua_insert(L, -2);
  set_anchor(L, -2);
  luaL_getmetatable(L, PART);
  lua_setmetatable(L, -2);
}

const TapeValue *to_part(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TUSERDATA && has_metatable(L, index, PART)
             ? ((Part *)lua_touserdata(L, index))->value
             : NULL;
}

static Part *check_part(lua_State *L) {
  Part *part = lua_touserdata(L, 1);
  if (part && lua_getmetatable(L, 1) && lua_rawequal(L, -1, METATABLE)) {
    lua_pop(L, 1);
    return part;
  }
  luaL_argerror(L, 1, lua_pushfstring(L, "part of a lazy response expected, got %s", luaL_typename(L, 1)));
  __builtin_unreachable();
}

static int decode(Call *call) {
  tape_write(lua_output(call), NO_KEY, lua_touserdata(call->L, 1));
  return 1;
}

static void push_json(lua_State *L, const TapeValue *value) {
  Text string = json_plain_string(tape_payload(value));
  if (string.data) {
    push_text(L, string);
    return;
  }
  lua_pushvalue(L, DECODE);
  lua_pushlightuserdata(L, (void *)value);
  lua_call(L, 1, 2);
  if (lua_isnil(L, -2)) lua_error(L);
  lua_pop(L, 1);
}

// The call's first argument is a part of the same response.
static inline __attribute__((always_inline)) void push_value(lua_State *L, const TapeValue *value) {
  switch (tape_kind(value)) {
    case TAPE_INTEGER: lua_pushinteger(L, value->number); break;
    case TAPE_BOOLEAN: lua_pushboolean(L, value->number); break;
    case TAPE_LONG: push_integer(L, tape_long(value)); break;
    case TAPE_STRING: lua_pushlstring(L, tape_payload(value).data, (size_t)value->number); break;
    case TAPE_JSON: push_json(L, value); break;
    default:
      push_part(L, value);
      push_anchor(L, 1);
      set_anchor(L, -2);
      lua_pushvalue(L, METATABLE);
      lua_setmetatable(L, -2);
  }
}

static inline __attribute__((always_inline)) const TapeValue *find_between(const TapeValue *member,
                                                                           const TapeValue *end, const Step *step) {
  for (; member < end; member = tape_after(member)) {
    Text key = tape_key(member);
    if (key.size != step->key.size) continue;
    if ((bytes_as_word(key.data, 8) & step->mask) != step->start) continue; // the tape is padded for this
    if (key.size <= 8 || (!memcmp(key.data + key.size - 8, step->key.data + key.size - 8, 8) &&
                          (key.size <= 16 || !memcmp(key.data, step->key.data, key.size))))
      return member;
  }
  return NULL;
}

static const TapeValue *find_item(const TapeValue *list, int position) {
  if (position) EACH_ON_TAPE(item, list)
  if (!--position) return item;
  return NULL;
}

// The value of each path is kept at `before` plus its column: in the list at `rows`, or without one on the stack.
typedef struct {
  lua_State *L;
  int rows, before;
} Row;

static inline void keep(const Row *row, const Step *step) {
  if (row->rows)
    lua_rawseti(row->L, row->rows, row->before + step->column);
  else
    lua_replace(row->L, row->before + step->column);
}

// Of the plain value on top of the stack, which it pops.
static void read_table(const Row *row, const Step *step, const Step *last) {
  lua_State *L = row->L;
  luaL_checkstack(L, 4, NULL);
  bool is_container = lua_istable(L, -1) && !has_metatable(L, -1, EXACT_NUMBER);
  for (; step < last; step += step->span) {
    if (!step->key.data) {
      lua_pushvalue(L, -1);
    } else if (!is_container) {
      continue;
    } else if (lua_rawlen(L, -1)) {
      lua_rawgeti(L, -1, step_position(step));
    } else {
      push_text(L, step->key);
      lua_rawget(L, -2);
    }
    if (step->column)
      keep(row, step);
    else
      read_table(row, step + 1, step + step->span);
  }
  lua_pop(L, 1);
}

// Members are mostly asked for in their order, so each search begins after the last find.
static void read_value(const Row *row, const TapeValue *value, const Step *step, const Step *last) {
  if (tape_kind(value) == TAPE_JSON) {
    push_json(row->L, value);
    read_table(row, step, last);
    return;
  }
  const TapeValue *end = tape_after(value), *next = tape_kind(value) == TAPE_OBJECT ? tape_first(value) : end;
  for (; step < last; step += step->span) {
    const TapeValue *found = find_between(next, end, step);
    if (__builtin_expect(found != NULL, true))
      next = tape_after(found);
    else if (!step->key.data)
      found = value;
    else if (tape_kind(value) == TAPE_OBJECT)
      found = find_between(tape_first(value), next, step);
    else if (tape_kind(value) == TAPE_ARRAY)
      found = find_item(value, step_position(step));
    if (!found) continue;
    if (step->column) {
      push_value(row->L, found);
      keep(row, step);
    } else {
      read_value(row, found, step + 1, step + step->span);
    }
  }
}

static int get(lua_State *L) {
  Step steps[MOST_STEPS];
  int count = MAX(lua_gettop(L) - 1, 0);
  const Step *last = check_steps(L, 2, count, steps);
  const Part *part = lua_isnoneornil(L, 1) || lua_istable(L, 1) ? NULL : check_part(L);
  luaL_checkstack(L, count + LUA_MINSTACK, NULL);
  Row row = {L, 0, count + 1};
  lua_settop(L, row.before + count);
  if (part) {
    read_value(&row, part->value, steps, last);
  } else {
    lua_pushvalue(L, 1);
    read_table(&row, steps, last);
  }
  return count;
}

// All values go into one list, and a Lua function gives them out: LuaJIT cuts a trace at each call of a C function.
// lua/vitrine/lazy.lua has those functions, and the layout of the list.
static int each(lua_State *L) {
  static const TapeValue EMPTY = {0, TAPE_ARRAY};
  const TapeValue *value = lua_isnoneornil(L, 1) ? &EMPTY : check_part(L)->value;
  if (lua_gettop(L) < 2) {
    lua_settop(L, 1);
    lua_pushliteral(L, "");
  }
  Step steps[MOST_STEPS];
  int paths = lua_gettop(L) - 1;
  const Step *last = check_steps(L, 2, paths, steps);
  bool has_keys = tape_kind(value) == TAPE_OBJECT;
  size_t count = tape_count(value), slots = 1 + count * (size_t)(paths + has_keys);
  if (slots > MOST_SLOTS) luaL_error(L, "%d values at most can be read at once", MOST_SLOTS);

  lua_pushinteger(L, has_keys ? -paths : paths);
  lua_gettable(L, ITERATORS);
  lua_createtable(L, (int)slots, 0);
  Row row = {L, lua_gettop(L), 1};
  lua_pushinteger(L, has_keys ? 1 : (lua_Integer)count);
  lua_rawseti(L, row.rows, 1);
  EACH_ON_TAPE(item, value) {
    if (has_keys) {
      push_text(L, tape_key(item));
      lua_rawseti(L, row.rows, ++row.before);
    }
    read_value(&row, item, steps, last);
    row.before += paths;
  }
  lua_pushinteger(L, 0);
  return 3;
}

static const TapeValue *item_at(Part *list, lua_Number position) {
  if (!(position >= 1 && position <= INT32_MAX) || position != (int32_t)position) return NULL;
  if (position < list->last_position) *list = (Part){list->value, tape_first(list->value), 1, list->count};
  const TapeValue *end = tape_after(list->value);
  for (; list->last < end && list->last_position < position; list->last_position++) list->last = tape_after(list->last);
  return list->last < end ? list->last : NULL;
}

// The metatable is hidden, so a metamethod's first argument is a part.
static int index_part(lua_State *L) {
  Part *part = lua_touserdata(L, 1);
  const TapeValue *value = part->value, *found = NULL;
  int type = lua_type(L, 2);
  if (tape_kind(value) == TAPE_ARRAY) {
    if (type == LUA_TNUMBER) found = item_at(part, lua_tonumber(L, 2));
  } else if (type == LUA_TSTRING) {
    Step step = step_of(check_text(L, 2));
    found = find_between(tape_first(value), tape_after(value), &step);
  }
  if (found)
    push_value(L, found);
  else
    lua_pushnil(L);
  return 1;
}

static int length_of_part(lua_State *L) {
  Part *part = lua_touserdata(L, 1);
  if (part->count < 0) part->count = tape_kind(part->value) == TAPE_ARRAY ? (int32_t)tape_count(part->value) : 0;
  lua_pushinteger(L, part->count);
  return 1;
}

static int commit_of(lua_State *L) {
  check_part(L);
  push_anchor(L, 1);
  lua_rawgeti(L, -1, 2);
  return 1;
}

static int are_equal(lua_State *L) {
  lua_pushboolean(L, to_part(L, 1) == to_part(L, 2));
  return 1;
}

static int refuse_change(lua_State *L) {
  return luaL_error(L, "a lazy response cannot be changed; vitrine.lazy.plain makes tables of it");
}

static int refuse_pairs(lua_State *L) {
  return luaL_error(L, "a lazy response is no table; vitrine.lazy.each goes through it");
}

static int plain(Call *call) {
  lua_settop(call->L, 1);
  const TapeValue *value = to_part(call->L, 1);
  if (value) tape_write(lua_output(call), NO_KEY, value);
  return 1;
}

static int json(Call *call) {
  const TapeValue *value = to_part(call->L, 1);
  luaL_argcheck(call->L, value, 1, "part of a lazy response expected");
  JsonOutput json = json_output(call->arena);
  tape_write(&json.out, NO_KEY, value);
  push_text(call->L, buffer_view(&json.text));
  return 1;
}

// In the table on top of the stack. `upvalues` is the index of the first.
static void set_readers(lua_State *L, int upvalues, const luaL_Reg *readers) {
  for (int i = 0; i < 3; i++) lua_pushvalue(L, upvalues + i);
  luaL_setfuncs(L, readers, 3);
}

void lazy_register(lua_State *L) {
  static const Function hidden[] = {{"decode", decode}, {0}};
  static const Function functions[] = {{"plain", plain}, {"json", json}, {0}};
  static const luaL_Reg readers[] = {{"get", get}, {"each", each}, {0}};
  static const luaL_Reg internal[] = {{"commit_of", commit_of}, {0}};
  static const luaL_Reg metamethods[] = {{"__index", index_part},       {"__len", length_of_part}, {"__eq", are_equal},
                                         {"__newindex", refuse_change}, {"__pairs", refuse_pairs}, {0}};
  int module = lua_gettop(L), metatable = module + 1;
  luaL_newmetatable(L, PART);
  set_functions(L, hidden);
  lua_getfield(L, metatable, "decode");
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, module, "row_iterators");

  lua_pushvalue(L, metatable);
  set_readers(L, metatable, metamethods);
  lua_pushliteral(L, PART);
  lua_setfield(L, -2, "__metatable");

  lua_pushvalue(L, module);
  set_readers(L, metatable, internal);

  lua_newtable(L);
  set_functions(L, functions);
  set_readers(L, metatable, readers);
  lua_setfield(L, module, "lazy");
  lua_settop(L, module);
}
