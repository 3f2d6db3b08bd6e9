#include "base/limits.h"
#include "binding/bitmap.h"
#include "binding/from_lua.h"
#include "binding/number.h"
#include "binding/query_tree.h"
#include "query/lexer.h"
#include "query/parser.h"

// Each function reads the value on top of the stack, and leaves it there.
typedef struct {
  Call *call;
  Query *query;
  int parameters;      // the index of their table
  const Node *filling; // the parameter whose value is read; NULL in a tree
  const void *built;   // in a tree, the metatable of the builder's constraints
  size_t bytes;
} Reader;

static noreturn void refuse(const Reader *reader, const Node *parent, const char *what) {
  query_reject(reader->query, reader->filling ? reader->filling : parent, "%s cannot be %s", what,
               reader->filling ? "the value of a parameter" : "an argument");
}

static void count_bytes(Reader *reader, size_t bytes) {
  reader->bytes += bytes;
  if (reader->bytes > MAX_TABLE_BYTES)
    fail(LIMIT, "the values of a query may take %d MiB at most", MAX_TABLE_BYTES >> 20);
}

static bool read_literal(Reader *reader, const Node *parent, Node *node) {
  lua_State *L = reader->call->L;
  int table = lua_gettop(L);
  bool is_literal = push_field(L, table, "literal") == LUA_TSTRING && push_field(L, table, "text") == LUA_TSTRING;
  for (size_t kind = 0; is_literal && kind < COUNT_OF(LITERAL_NAMES); kind++) {
    if (!LITERAL_NAMES[kind] || !text_equal(text_of(LITERAL_NAMES[kind]), check_text(L, -2))) continue;
    if (!is_token((NodeKind)kind, check_text(L, -1)) || (reader->filling && kind == NODE_PARAMETER)) break;
    node->kind = (NodeKind)kind;
    node->text = check_text(L, -1);
    reader->query->has_parameters |= kind == NODE_PARAMETER;
  }
  if (is_literal && node->kind == NODE_NULL) refuse(reader, parent, "a malformed literal");
  lua_settop(L, table);
  return is_literal;
}

static bool read_exact_number(Reader *reader, Node *node) {
  lua_State *L = reader->call->L;
  if (!has_metatable(L, -1, EXACT_NUMBER)) return false;
  lua_rawgeti(L, -1, 1);
  bool is_number = lua_type(L, -1) == LUA_TSTRING && is_token(NODE_NUMBER, check_text(L, -1));
  if (is_number) *node = (Node){NODE_NUMBER, .offset = node->offset, .text = check_text(L, -1)};
  lua_pop(L, 1);
  return is_number;
}

static void read_plain(Reader *reader, const Node *parent, Node *node) {
  lua_State *L = reader->call->L;
  switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN:
      node->kind = NODE_BOOLEAN;
      node->text = lua_toboolean(L, -1) ? TEXT("true") : TEXT("false");
      break;
    case LUA_TNUMBER: {
      Text text = number_text(reader->call, -1);
      if (!text.data) refuse(reader, parent, "a number that is not finite");
      node->kind = NODE_NUMBER;
      node->text = text;
      break;
    }
    case LUA_TSTRING: {
      Text text = check_text(L, -1);
      count_bytes(reader, text.size);
      if (text_valid_size(text) < text.size) refuse(reader, parent, "a string that is not UTF-8");
      node->kind = NODE_STRING;
      node->text = text;
      break;
    }
    default:
      if (is_null(L, -1) ||
          (lua_istable(L, -1) && (read_exact_number(reader, node) || read_literal(reader, parent, node))))
        break;
      refuse(reader, parent, text_format(reader->call->arena, "this %s", luaL_typename(L, -1)));
  }
}

static bool has_field(lua_State *L, const char *name) {
  bool has = push_field(L, lua_gettop(L), name) != LUA_TNIL;
  lua_pop(L, 1);
  return has;
}

static void read_range(Reader *reader, const Node *parent, Node *range) {
  static const char *const ends[] = {"from", "to"};
  lua_State *L = reader->call->L;
  range->kind = NODE_RANGE;
  for (size_t i = 0; i < COUNT_OF(ends); i++) query_add_argument(reader->query, range);
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    push_field(L, lua_gettop(L), ends[i]);
    read_plain(reader, parent, &range->arguments.items[i]);
    lua_pop(L, 1);
  }
}

static void read_constraint(Reader *reader, Node *node, int depth);

static void read_one(Reader *reader, Node *parent, int depth) {
  lua_State *L = reader->call->L;
  Node *node = query_add_argument(reader->query, parent);
  const Numbers *keys = bitmap_keys(reader->call, lua_gettop(L));
  if (keys) {
    count_bytes(reader, keys->count * sizeof(int32_t));
    node->kind = NODE_KEYS;
    node->keys = keys;
  } else if (lua_istable(L, -1) && has_field(L, "name")) {
    if (reader->filling) refuse(reader, parent, "a constraint");
    read_constraint(reader, node, depth + 1);
  } else if (lua_istable(L, -1) && (has_field(L, "from") || has_field(L, "to"))) {
    read_range(reader, parent, node);
  } else {
    read_plain(reader, parent, node);
  }
}

// Most tables in a tree are the builder's constraints, which need no closer look.
static bool is_built(const Reader *reader) {
  lua_State *L = reader->call->L;
  if (!reader->built || !lua_getmetatable(L, -1)) return false;
  bool is_same = lua_topointer(L, -1) == reader->built;
  lua_pop(L, 1);
  return is_same;
}

// A list gives an argument for each of its items.
static void read_argument(Reader *reader, Node *parent, int depth) {
  lua_State *L = reader->call->L;
  if (is_built(reader)) {
    read_constraint(reader, query_add_argument(reader->query, parent), depth + 1);
    return;
  }
  int64_t length = lua_istable(L, -1) && !has_metatable(L, -1, EXACT_NUMBER) ? list_length(L, lua_gettop(L)) : -1;
  if (length < 0) read_one(reader, parent, depth);
  for (int i = 1; i <= length; i++) {
    lua_rawgeti(L, -1, i);
    read_one(reader, parent, depth);
    lua_pop(L, 1);
  }
}

// Lua gives a word as a string. Here the binder cannot tell it from a name, as price lists are in no schema.
static void recognise_lowest(Node *constraint) {
  Node *first = constraint->arguments.items;
  if (constraint->keyword == KW_PRICE_IN_PRICE_LISTS && constraint->arguments.count > 1 && first->kind == NODE_STRING &&
      text_equal(first->text, TEXT("LOWEST")))
    first->kind = NODE_WORD;
}

static void read_constraint(Reader *reader, Node *node, int depth) {
  lua_State *L = reader->call->L;
  luaL_checkstack(L, 8, NULL);
  int table = lua_gettop(L);
  bool is_named = push_field(L, table, "name") == LUA_TSTRING;
  lua_Number count = push_field(L, table, "n") == LUA_TNIL ? (lua_Number)lua_rawlen(L, table) : lua_tonumber(L, -1);
  if (!is_named || !(count >= 0 && count <= MAX_ARGUMENTS))
    fail(INVALID_QUERY, "expected evitaQL text, or a table made by vitrine.query");
  query_name_constraint(reader->query, node, check_text(L, -2), depth);
  for (int i = 1; i <= count; i++) {
    lua_rawgeti(L, table, i);
    read_argument(reader, node, depth);
    lua_pop(L, 1);
  }
  recognise_lowest(node);
  lua_settop(L, table);
}

Query *query_from_lua(Call *call, int index) {
  if (!lua_istable(call->L, index)) return query_parse(call->arena, check_text(call->L, index));
  Query *query = NEW(call->arena, Query);
  query->arena = call->arena;
  luaL_getmetatable(call->L, CONSTRAINT);
  lua_pushvalue(call->L, index);
  read_constraint(&(Reader){.call = call, .query = query, .built = lua_topointer(call->L, -2)}, &query->root, 1);
  lua_pop(call->L, 2);
  return query;
}

static bool fill_parameter(void *context, Node *parent, const Node *parameter, size_t position) {
  Reader *reader = context;
  lua_State *L = reader->call->L;
  if (!lua_istable(L, reader->parameters)) return false;
  if (parameter->text.size)
    push_text(L, parameter->text);
  else
    lua_pushinteger(L, (lua_Integer)position);
  lua_rawget(L, reader->parameters);
  bool is_given = !lua_isnil(L, -1);
  reader->filling = parameter;
  if (is_given) read_argument(reader, parent, 0);
  lua_pop(L, 1);
  return is_given;
}

Query *filled_query_from_lua(Call *call, int index) {
  lua_settop(call->L, index + 1);
  Query *query = query_from_lua(call, index);
  query_fill_parameters(query, fill_parameter, &(Reader){.call = call, .query = query, .parameters = index + 1});
  return query;
}
