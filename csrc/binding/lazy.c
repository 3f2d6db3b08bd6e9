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

// Reading needs no arena, so these are plain C functions, which cost less than those of call.h. Each has the first
// two upvalues, and an iterator has all.
#define METATABLE lua_upvalueindex(1)
#define DECODE lua_upvalueindex(2)
#define SOURCE lua_upvalueindex(3)
#define CURSOR lua_upvalueindex(4)

enum { MOST_PATHS = 200 };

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
  const TapeValue *root = memcpy(lua_newuserdata(L, tape.size), tape.data, tape.size);
  lua_rawseti(L, -2, 1);
  push_part(L, root);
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

// `source` is the index of a part of the same response.
static inline __attribute__((always_inline)) void push_value(lua_State *L, const TapeValue *value, int source) {
  if (!value) {
    lua_pushnil(L);
    return;
  }
  switch (tape_kind(value)) {
    case TAPE_INTEGER: lua_pushinteger(L, value->number); break;
    case TAPE_BOOLEAN: lua_pushboolean(L, value->number); break;
    case TAPE_LONG: push_integer(L, tape_long(value)); break;
    case TAPE_STRING: lua_pushlstring(L, tape_payload(value).data, (size_t)value->number); break;
    case TAPE_JSON: push_json(L, value); break;
    default:
      push_part(L, value);
      push_anchor(L, source);
      set_anchor(L, -2);
      lua_pushvalue(L, METATABLE);
      lua_setmetatable(L, -2);
  }
}

static inline bool is_same(const char *a, const char *b, size_t size) {
  if (size > 16) return !memcmp(a, b, size);
  if (size >= 8) return !memcmp(a, b, 8) && !memcmp(a + size - 8, b + size - 8, 8);
  if (size >= 4) return !memcmp(a, b, 4) && !memcmp(a + size - 4, b + size - 4, 4);
  return !size || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

static inline __attribute__((always_inline)) const TapeValue *find_between(const TapeValue *member,
                                                                           const TapeValue *end, Text key) {
  for (; member < end; member = tape_after(member))
    if (tape_key(member).size == key.size && is_same(tape_key(member).data, key.data, key.size)) return member;
  return NULL;
}

// 0 for what is no position.
static int position_in(Text step) {
  enum { MOST_DIGITS = 9 };
  int position = 0;
  for (size_t i = 0; i < step.size; i++) {
    if (!is_digit(step.data[i]) || i == MOST_DIGITS) return 0;
    position = 10 * position + step.data[i] - '0';
  }
  return position;
}

static const TapeValue *find(const TapeValue *value, Text step) {
  if (tape_kind(value) == TAPE_OBJECT) return find_between(tape_first(value), tape_after(value), step);
  int position = tape_kind(value) == TAPE_ARRAY ? position_in(step) : 0;
  if (position) EACH_ON_TAPE(item, value)
  if (!--position) return item;
  return NULL;
}

// Takes the first step off a path. After the last, the path's `data` is NULL.
static inline Text take_step(Text *path) {
  Text step = {path->data, 0};
  while (step.size < path->size && step.data[step.size] != '.') step.size++;
  *path = step.size < path->size ? text_after(*path, step.size + 1) : (Text){0};
  return step;
}

// Replaces the value on top of the stack.
static void follow_in_tables(lua_State *L, Text path) {
  while (path.data) {
    Text step = take_step(&path);
    if (!lua_istable(L, -1) || has_metatable(L, -1, EXACT_NUMBER)) {
      lua_pushnil(L);
    } else if (lua_rawlen(L, -1)) {
      lua_rawgeti(L, -1, position_in(step));
    } else {
      push_text(L, step);
      lua_rawget(L, -2);
    }
    lua_remove(L, -2);
  }
}

static void push_at(lua_State *L, const TapeValue *value, Text path, int source) {
  while (path.data && value && tape_kind(value) != TAPE_JSON) value = find(value, take_step(&path));
  push_value(L, value, source);
  if (value && path.data) follow_in_tables(L, path);
}

static Text check_path(lua_State *L, int index) {
  Text path = check_text(L, index);
  return path.size ? path : (Text){0};
}

// Gives their number, and makes room for a value of each.
static int count_paths(lua_State *L) {
  int count = MAX(lua_gettop(L) - 1, 0);
  if (count > MOST_PATHS) luaL_error(L, "%d paths at most can be read at once", MOST_PATHS);
  if (count > LUA_MINSTACK / 2) luaL_checkstack(L, count + LUA_MINSTACK, NULL);
  return count;
}

static int get(lua_State *L) {
  int count = count_paths(L);
  const TapeValue *value = lua_isnoneornil(L, 1) || lua_istable(L, 1) ? NULL : check_part(L)->value;
  for (int i = 2; i <= count + 1; i++) {
    if (value) {
      push_at(L, value, check_path(L, i), 1);
    } else {
      lua_pushvalue(L, 1);
      follow_in_tables(L, check_path(L, i));
    }
  }
  return count;
}

typedef struct {
  Text first, rest; // `first.data` is NULL for the item itself
} Path;

typedef struct {
  const TapeValue *next, *end;
  bool is_list;
  int position, count;
  Path paths[];
} Cursor;

static int next_item(lua_State *L) {
  Cursor *cursor = lua_touserdata(L, CURSOR);
  const TapeValue *item = cursor->next;
  if (item == cursor->end) return 0;
  const TapeValue *first = tape_first(item), *end = cursor->next = tape_after(item);
  if (cursor->count > LUA_MINSTACK / 2) luaL_checkstack(L, cursor->count + LUA_MINSTACK, NULL);
  if (cursor->is_list)
    lua_pushinteger(L, ++cursor->position);
  else
    push_text(L, tape_key(item));

  // Members are mostly asked for in their order, so each search begins after the last find.
  const TapeValue *from = first;
  bool is_object = tape_kind(item) == TAPE_OBJECT;
  for (const Path *path = cursor->paths; path < cursor->paths + cursor->count; path++) {
    if (!path->first.data) {
      push_value(L, item, SOURCE);
    } else if (!is_object) {
      push_at(L, item, (Text){path->first.data, path->first.size + (path->rest.data ? path->rest.size + 1 : 0)},
              SOURCE);
    } else {
      const TapeValue *member = find_between(from, end, path->first);
      if (!member) member = find_between(first, from, path->first);
      if (path->rest.data) {
        push_at(L, member, path->rest, SOURCE);
        if (member) from = member;
      } else {
        push_value(L, member, SOURCE);
        if (member) from = tape_after(member);
      }
    }
  }
  return cursor->count + 1;
}

static int each(lua_State *L) {
  int count = count_paths(L);
  const TapeValue *value = lua_isnoneornil(L, 1) ? NULL : check_part(L)->value;
  lua_settop(L, count + 1);
  lua_pushvalue(L, METATABLE);
  lua_pushvalue(L, DECODE);
  lua_pushvalue(L, 1);
  Cursor *cursor = lua_newuserdata(L, sizeof *cursor + (size_t)MAX(count, 1) * sizeof(Path));
  *cursor = value ? (Cursor){tape_first(value), tape_after(value), tape_kind(value) == TAPE_ARRAY, 0, MAX(count, 1)}
                  : (Cursor){0};
  cursor->paths[0] = (Path){0};
  for (int i = 0; i < count; i++) {
    Path *path = &cursor->paths[i];
    path->rest = check_path(L, i + 2);
    path->first = take_step(&path->rest);
    lua_pushvalue(L, i + 2); // the cursor points into it
  }
  lua_pushcclosure(L, next_item, 4 + count);
  return 1;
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
    found = find_between(tape_first(value), tape_after(value), check_text(L, 2));
  }
  push_value(L, found, 1);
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
  lua_pushvalue(L, upvalues);
  lua_pushvalue(L, upvalues + 1);
  luaL_setfuncs(L, readers, 2);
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
