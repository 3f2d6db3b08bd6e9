#include "binding/lazy.h"

#include "binding/number.h"
#include "binding/to_lua.h"

// The *anchor* of a part is a table that holds its tape.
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

enum { MOST_STEPS = 200, MOST_SLOTS = 1 << 26, PADDING = 8 };

static noreturn void refuse_paths(lua_State *L) {
  luaL_error(L, "the paths of one call may have %d keys at most", MOST_STEPS);
  __builtin_unreachable();
}

typedef struct {
  const TapeValue *value;
  const TapeValue *last; // the item that was last asked for, so that a loop over positions is linear
  int32_t last_position, count;
} Part;

static void push_part(lua_State *L, const TapeValue *value) {
  *(Part *)lua_newuserdata(L, sizeof(Part)) = (Part){value, tape_first(value), 1, -1};
}

void push_lazy(lua_State *L, Text tape) {
  lua_createtable(L, 1, 0);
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

// One key or position of a path. Its first bytes are compared as one number.
typedef struct {
  Text key;
  uint64_t start, mask;
} Step;

static inline Step step_of(Text key) {
  Step step = {key, 0, key.size < 8 ? ((uint64_t)1 << 8 * key.size) - 1 : UINT64_MAX};
  if (key.size >= 8)
    memcpy(&step.start, key.data, 8);
  else
    for (size_t i = key.size; i--;) step.start = step.start << 8 | (unsigned char)key.data[i];
  return step;
}

static inline __attribute__((always_inline)) const TapeValue *find_between(const TapeValue *member,
                                                                           const TapeValue *end, const Step *step) {
  for (; member < end; member = tape_after(member)) {
    Text key = tape_key(member);
    if (key.size != step->key.size) continue;
    uint64_t start;
    memcpy(&start, key.data, sizeof start); // the tape is padded for this
    if ((start & step->mask) != step->start) continue;
    if (key.size <= 8 || (!memcmp(key.data + key.size - 8, step->key.data + key.size - 8, 8) &&
                          (key.size <= 16 || !memcmp(key.data, step->key.data, key.size))))
      return member;
  }
  return NULL;
}

// 0 for what is no position.
static int position_in(Text key) {
  enum { MOST_DIGITS = 9 };
  int position = 0;
  for (size_t i = 0; i < key.size; i++) {
    if (!is_digit(key.data[i]) || i == MOST_DIGITS) return 0;
    position = 10 * position + key.data[i] - '0';
  }
  return position;
}

static const TapeValue *find_item(const TapeValue *list, Text key) {
  int position = position_in(key);
  if (position) EACH_ON_TAPE(item, list)
  if (!--position) return item;
  return NULL;
}

typedef struct {
  const Step *steps;
  int count;
  int shared; // how many of its first steps, without its last, the path before it has too
} Path;

typedef struct {
  int count;
  Path items[MOST_STEPS];
  Step steps[MOST_STEPS];
} Paths;

// They are the arguments from the second on.
static void check_paths(lua_State *L, Paths *paths) {
  paths->count = MAX(lua_gettop(L) - 1, 0);
  if (paths->count > MOST_STEPS) refuse_paths(L);
  Step *step = paths->steps;
  for (int i = 0; i < paths->count; i++) {
    Text text = check_text(L, i + 2);
    Path path = {step, 0, 0}, before = i ? paths->items[i - 1] : path;
    for (const char *at = text.data, *end = at + text.size; text.size && at <= end; path.count++, step++) {
      if (step == paths->steps + MOST_STEPS) refuse_paths(L);
      const char *dot = memchr(at, '.', (size_t)(end - at));
      *step = step_of((Text){at, (size_t)((dot ? dot : end) - at)});
      at += step->key.size + 1;
      path.shared += dot && path.shared == path.count && path.count < before.count &&
                     step->start == before.steps[path.count].start &&
                     text_equal(step->key, before.steps[path.count].key);
    }
    paths->items[i] = path;
  }
}

// Replaces the value on top of the stack.
static void follow_in_tables(lua_State *L, const Path *path, int depth) {
  for (; depth < path->count; depth++) {
    if (!lua_istable(L, -1) || has_metatable(L, -1, EXACT_NUMBER)) {
      lua_pushnil(L);
    } else if (lua_rawlen(L, -1)) {
      lua_rawgeti(L, -1, position_in(path->steps[depth].key));
    } else {
      push_text(L, path->steps[depth].key);
      lua_rawget(L, -2);
    }
    lua_remove(L, -2);
  }
}

// A value on the way of a path. Members are mostly asked for in their order, so a search begins after the last find.
typedef struct {
  const TapeValue *value, *next, *end; // both are NULL unless it is an object
} Level;

static inline void enter(Level *level, const TapeValue *value) {
  *level =
      tape_kind(value) == TAPE_OBJECT ? (Level){value, tape_first(value), tape_after(value)} : (Level){.value = value};
}

static __attribute__((noinline)) const TapeValue *find_elsewhere(const Level *level, const Step *step) {
  if (level->end) return find_between(tape_first(level->value), level->next, step);
  return tape_kind(level->value) == TAPE_ARRAY ? find_item(level->value, step->key) : NULL;
}

// All paths begin at `levels[0]`, and the last one got to `*depth`. False, with nothing pushed, if there is no such
// value.
static inline __attribute__((always_inline)) bool push_at(lua_State *L, Level *levels, int *depth, const Path *path) {
  const TapeValue *found = levels->value;
  *depth = MIN(path->shared, *depth);
  for (Level *level = levels + *depth; path->count; ++*depth, enter(++level, found)) {
    const Step *step = &path->steps[*depth];
    found = find_between(level->next, level->end, step);
    if (!found) found = find_elsewhere(level, step);
    if (!found) {
      if (tape_kind(level->value) != TAPE_JSON) return false;
      push_json(L, level->value);
      follow_in_tables(L, path, *depth);
      return true;
    }
    if (level->end) level->next = tape_after(found);
    if (*depth + 1 == path->count) break;
  }
  push_value(L, found);
  return true;
}

static int get(lua_State *L) {
  Paths paths;
  check_paths(L, &paths);
  if (paths.count > LUA_MINSTACK / 2) luaL_checkstack(L, paths.count + LUA_MINSTACK, NULL);
  Level levels[MOST_STEPS];
  int depth = 0;
  bool is_plain = lua_isnoneornil(L, 1) || lua_istable(L, 1);
  if (!is_plain) enter(levels, check_part(L)->value);
  for (const Path *path = paths.items; path < paths.items + paths.count; path++) {
    if (is_plain) {
      lua_pushvalue(L, 1);
      follow_in_tables(L, path, 0);
    } else if (!push_at(L, levels, &depth, path)) {
      lua_pushnil(L);
    }
  }
  return paths.count;
}

// All values go into one list, and a Lua function gives them out: LuaJIT compiles no loop around a C function.
// lua/vitrine/lazy.lua has those functions, and the layout of the list.
static int each(lua_State *L) {
  Paths paths;
  check_paths(L, &paths);
  if (!paths.count) paths.items[paths.count++] = (Path){0};
  static const TapeValue EMPTY = {0, TAPE_ARRAY};
  const TapeValue *value = lua_isnoneornil(L, 1) ? &EMPTY : check_part(L)->value;
  bool has_keys = tape_kind(value) == TAPE_OBJECT;
  size_t count = tape_count(value), slots = 1 + count * (size_t)(paths.count + has_keys);
  if (slots > MOST_SLOTS) luaL_error(L, "%d values at most can be read at once", MOST_SLOTS);

  lua_pushinteger(L, has_keys ? -paths.count : paths.count);
  lua_gettable(L, ITERATORS);
  lua_createtable(L, (int)slots, 0);
  int rows = lua_gettop(L), slot = 1;
  lua_pushinteger(L, has_keys ? 1 : (lua_Integer)count);
  lua_rawseti(L, rows, slot);
  Level levels[MOST_STEPS];
  EACH_ON_TAPE(item, value) {
    if (has_keys) {
      push_text(L, tape_key(item));
      lua_rawseti(L, rows, ++slot);
    }
    int depth = 0;
    enter(levels, item);
    for (const Path *path = paths.items; path < paths.items + paths.count; path++) {
      slot++;
      if (push_at(L, levels, &depth, path)) lua_rawseti(L, rows, slot);
    }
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

  lua_newtable(L);
  set_functions(L, functions);
  set_readers(L, metatable, readers);
  lua_setfield(L, module, "lazy");
  lua_settop(L, module);
}
