#include "binding/syntax.h"

#include "analysis/tokens.h"
#include "base/base64.h"
#include "base/buffer.h"
#include "base/spelling.h"
#include "binding/bitmap.h"
#include "binding/query_tree.h"
#include "query/bind/bind.h"
#include "query/bind/foreign_plan.h"

enum { NODES = 3 }; // the place on the stack of a table that has each node's table by its address

static void push_node(lua_State *L, const Node *node, lua_Integer *ordinal) {
  static const char *const kinds[] = {
      [NODE_CONSTRAINT] = "constraint", [NODE_STRING] = "string", [NODE_NUMBER] = "number", [NODE_MOMENT] = "moment",
      [NODE_BOOLEAN] = "boolean",       [NODE_NULL] = "null",     [NODE_WORD] = "word",     [NODE_RANGE] = "range",
      [NODE_PARAMETER] = "parameter",   [NODE_KEYS] = "keys",
  };
  luaL_checkstack(L, 4, NULL);
  lua_createtable(L, (int)node->arguments.count, 3);
  lua_pushstring(L, kinds[node->kind]);
  lua_setfield(L, -2, "kind");
  push_text(L, node->kind == NODE_CONSTRAINT ? text_of(keyword_name(node->keyword)) : node->text);
  lua_setfield(L, -2, "text");
  lua_pushinteger(L, (*ordinal)++);
  lua_setfield(L, -2, "ordinal");
  lua_pushlightuserdata(L, (void *)node);
  lua_pushvalue(L, -2);
  lua_rawset(L, NODES);
  if (node->kind == NODE_KEYS) {
    bitmap_push_keys(L, node->keys);
    lua_setfield(L, -2, "keys");
  }
  for (size_t i = 0; i < node->arguments.count; i++) {
    push_node(L, &node->arguments.items[i], ordinal);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

static void push_known(lua_State *L, const Node *node) {
  lua_pushlightuserdata(L, (void *)node);
  lua_rawget(L, NODES);
}

static void append(lua_State *L) {
  lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
}

static void set_integer(lua_State *L, const char *name, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

static void set_flag(lua_State *L, const char *name, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, name);
}

static void push_mention(lua_State *L, const Field *field) {
  const Mention *mention = mention_of(field);
  lua_newtable(L);
  push_known(L, mention->constraint);
  lua_setfield(L, -2, "constraint");
  push_known(L, mention->name);
  lua_setfield(L, -2, "name");
  for (const Node *value = mention->values; value != mention->values_end; value++) {
    push_known(L, value);
    lua_rawseti(L, -2, (int)(value - mention->values) + 1);
  }
}

static void push_filter(lua_State *L, const Filter *filter) {
  luaL_checkstack(L, 4, NULL);
  if (filter->kind == FILTER_ATTRIBUTE) {
    push_mention(L, filter->attribute);
    return;
  }
  lua_newtable(L);
  lua_pushstring(L, filter->kind == FILTER_AND ? "and" : filter->kind == FILTER_OR ? "or" : "not");
  lua_setfield(L, -2, "junction");
  EACH(child, filter->children) {
    push_filter(L, *child);
    append(L);
  }
}

static void push_conjuncts(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  EACH(filter, plan->fixed) {
    push_filter(L, *filter);
    append(L);
  }
  EACH(chosen, plan->user) {
    push_filter(L, chosen->filter);
    set_flag(L, "is_slider", chosen->attribute);
    append(L);
  }
}

static void push_order(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  EACH(ordering, plan->order) {
    push_mention(L, ordering->attribute);
    set_flag(L, "descending", ordering->descending);
    append(L);
  }
}

static void push_distinct(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  EACH(attribute, plan->distinct) {
    push_mention(L, *attribute);
    append(L);
  }
}

static void push_histograms(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  EACH(request, plan->attribute_histograms) {
    push_mention(L, request->attribute);
    set_integer(L, "buckets", request->buckets);
    set_flag(L, "equal_counts", request->equal_counts);
    append(L);
  }
}

static void push_paging(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  if (!plan->paging.is_strip) set_integer(L, "number", plan->paging.number);
  set_integer(L, "offset", plan->paging.offset);
  set_integer(L, "limit", plan->paging.limit);
  set_flag(L, "is_given", query_has_paging(plan->query));
}

// bind_foreign(query, parameters) gives a vitrine.core.ForeignPlan.
static int bind_foreign(Call *call) {
  static const struct {
    const char *name;
    void (*push)(lua_State *L, const Plan *plan);
  } parts[] = {{"conjuncts", push_conjuncts},
               {"order", push_order},
               {"distinct", push_distinct},
               {"histograms", push_histograms},
               {"paging", push_paging}};
  lua_State *L = call->L;
  Query *query = filled_query_from_lua(call, 1);
  const ForeignPlan *foreign = query_bind_foreign(query);
  lua_newtable(L);
  lua_insert(L, NODES);
  push_node(L, &query->root, &(lua_Integer){0});
  lua_newtable(L);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    parts[i].push(L, foreign->plan);
    lua_setfield(L, -2, parts[i].name);
  }
  push_known(L, foreign->index);
  lua_setfield(L, -2, "index");
  lua_newtable(L);
  EACH(requirement, foreign->content) {
    push_known(L, *requirement);
    append(L);
  }
  lua_setfield(L, -2, "content");
  return 1;
}

// Fails at the node that `push_node` gave that ordinal.
static void reject_at(Query *query, const Node *node, lua_Integer *ordinal, Text cause) {
  if (!(*ordinal)--) query_reject(query, node, "%.*s", (int)cause.size, cause.data);
  EACH(argument, node->arguments) reject_at(query, argument, ordinal, cause);
}

// reject_node(query, parameters, ordinal, cause) fails with the node's line and column.
static int reject_node(Call *call) {
  lua_Integer ordinal = luaL_checkinteger(call->L, 3);
  Text cause = text_copy(call->arena, check_text(call->L, 4));
  Query *query = filled_query_from_lua(call, 1);
  reject_at(query, &query->root, &ordinal, cause);
  query_reject(query, &query->root, "%.*s", (int)cause.size, cause.data);
}

// It stands where `and` leads from filterBy.
static const Node *find_search(const Node *node) {
  EACH(child, node->arguments) {
    if (child->kind != NODE_CONSTRAINT) continue;
    if (child->keyword == KW_SEARCH) return child;
    const Node *found = child->keyword == KW_FILTER_BY || child->keyword == KW_AND ? find_search(child) : NULL;
    if (found) return found;
  }
  return NULL;
}

// False if the query has none.
static int search_text(Call *call) {
  const Node *search = find_search(&filled_query_from_lua(call, 1)->root);
  if (search && search->arguments.count)
    push_text(call->L, search->arguments.items->text);
  else
    lua_pushboolean(call->L, false);
  return 1;
}

static int hint(Call *call) {
  lua_State *L = call->L;
  Spelling spelling = {.wrong = check_text(L, 1)};
  luaL_checktype(L, 2, LUA_TTABLE);
  for (size_t i = 1; i <= lua_rawlen(L, 2); i++) {
    lua_rawgeti(L, 2, (int)i);
    luaL_checktype(L, -1, LUA_TSTRING);
    spelling_consider(&spelling, check_text(L, -1));
    lua_pop(L, 1);
  }
  lua_pushstring(L, spelling_hint(call->arena, &spelling));
  return 1;
}

static int base64(Call *call) {
  push_text(call->L, base64_encode(call->arena, check_text(call->L, 1)));
  return 1;
}

static int tokens(Call *call) {
  Tokens found = tokens_of(&(Tokenizer){.arena = call->arena}, call->arena, check_text(call->L, 1));
  Buffer joined = {.arena = call->arena};
  EACH(token, found) {
    buffer_byte(&joined, ' ');
    buffer_text(&joined, token->text);
  }
  push_text(call->L, buffer_view(&joined));
  return 1;
}

void syntax_register(lua_State *L) {
  static const Function functions[] = {{"bind_foreign", bind_foreign},
                                       {"reject_node", reject_node},
                                       {"search_text", search_text},
                                       {"hint", hint},
                                       {"base64", base64},
                                       {"tokens", tokens},
                                       {0}};
  set_functions(L, functions);
}
