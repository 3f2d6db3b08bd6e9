#include "binding/cluster.h"

#include "base/indent.h"
#include "binding/number.h"
#include "binding/to_lua.h"
#include "binding/walk.h"
#include "binding/writing.h"
#include "cluster/read/cluster_source.h"
#include "cluster/read/lookup.h"
#include "cluster/read/scroll.h"
#include "cluster/write/cluster_writer.h"
#include "model/schema_json.h"

#define CACHE_KIND "cluster's cache"
#define VIEW_KIND "cluster's view"

typedef struct {
  View view;
  Commit commit;
  QueryEnvironment environment; // the same each time that a call is made again
  ClusterWriter *writer;
  ClusterAudit audit;
} Viewing;

static int new_cache(Call *call) {
  Handle *handle = handle_new(call);
  handle_push(call, handle, CACHE_KIND, cache_new(&handle->arena));
  return 1;
}

static int indent_json(Call *call) {
  push_text(call->L, json_indent(call->arena, json_parse(call->arena, check_text(call->L, 1), INVALID_FILE)));
  return 1;
}

static QueryEnvironment cluster_environment(const Commit *commit, Call *call) {
  (void)call;
  return ((const Viewing *)commit->store)->environment;
}

static Source *cluster_source(const Commit *commit, Arena *arena, const Plan *plan, SourceUse use) {
  return cluster_source_ready(arena, &((Viewing *)commit->store)->view, plan, use);
}

// cache:view(commit, aborted, state, scripts, takes_bitmaps, token)
static int cache_view(Call *call) {
  lua_State *L = call->L;
  Cache *cache = handle_use(call, CACHE_KIND);
  Handle *handle = handle_new(call);
  Arena *arena = &handle->arena;
  cache_hold(cache, arena);
  Viewing *viewing = NEW(arena, Viewing);
  viewing->view = (View){arena,
                         cache,
                         {.arena = arena_child(arena)},
                         luaL_checkinteger(L, 2),
                         .state = state_decode(arena, check_text(L, 4)),
                         .scripts = text_copy(arena, check_text(L, 5))};
  viewing->view.takes_bitmaps = lua_toboolean(L, 6);
  viewing->view.token = text_hash(check_text(L, 7)) | 1;
  luaL_checktype(L, 3, LUA_TTABLE);
  for (size_t i = 1; i <= lua_rawlen(L, 3); i++) {
    lua_rawgeti(L, 3, (int)i);
    *PUSH(arena, viewing->view.aborted) = lua_tointeger(L, -1);
    lua_pop(L, 1);
  }
  viewing->commit = (Commit){viewing, NULL, cluster_environment, cluster_source, FOR_SHOPPERS};
  viewing->environment = environment_of(call);
  viewing->audit = (ClusterAudit){.audit.arena = arena, .collators.arena = arena};
  handle_push(call, handle, VIEW_KIND, viewing);
  return 1;
}

// The searches that it waits for, and the id of a blob if it waits for one.
static int view_wanted(Call *call) {
  const Exchange *exchange = &((Viewing *)handle_use(call, VIEW_KIND))->view.exchange;
  Output *out = lua_output(call);
  open_array(out, NO_KEY, exchange->wanted_searches.count);
  EACH(search, exchange->wanted_searches) out->string(out, NO_KEY, *search);
  close_array(out);
  if (!exchange->wanted_blobs.count) return 1;
  push_text(call->L, exchange->wanted_blobs.items[exchange->wanted_blobs.count - 1]);
  return 2;
}

static int push_true(Call *call) {
  lua_pushboolean(call->L, true);
  return 1;
}

static int view_supply_replies(Call *call) {
  exchange_supply_replies(&((Viewing *)handle_use(call, VIEW_KIND))->view.exchange, check_text(call->L, 2));
  return push_true(call);
}

// Of the last replies: the hits of the search that Lua added, and the milliseconds that they all took.
static int view_notices(Call *call) {
  const Exchange *exchange = &((Viewing *)handle_use(call, VIEW_KIND))->view.exchange;
  const Json *found = json_get(json_get(json_get(exchange->own_reply, "hits"), "total"), "value");
  const Json *took = json_get(exchange->body, "took");
  push_integer(call->L, found && took ? reply_integer(found) : 0);
  push_integer(call->L, took ? reply_integer(took) : 0);
  return 2;
}

static int view_supply_blob(Call *call) {
  exchange_supply_blob(&((Viewing *)handle_use(call, VIEW_KIND))->view.exchange, check_text(call->L, 2));
  return push_true(call);
}

// Between calls: what was supplied is dropped.
static int view_forget(Call *call) {
  Viewing *viewing = handle_use(call, VIEW_KIND);
  Arena *arena = viewing->view.exchange.arena;
  arena_reset(arena);
  viewing->view.exchange = (Exchange){.arena = arena};
  viewing->environment = environment_of(call);
  return push_true(call);
}

static Viewing *use_view(Call *call) {
  Viewing *viewing = handle_use(call, VIEW_KIND);
  viewing->commit.schemas = view_schemas(&viewing->view);
  return viewing;
}

static int view_query(Call *call) {
  return push_answer(call, &use_view(call)->commit);
}

static int view_query_json(Call *call) {
  return push_answer_json(call, &use_view(call)->commit);
}

static int view_query_lazy(Call *call) {
  return push_answer_lazy(call, &use_view(call)->commit);
}

static int view_explain(Call *call) {
  return push_explanation(call, &use_view(call)->commit);
}

static int view_walk(Call *call) {
  Commit commit = use_view(call)->commit;
  Handle *handle = handle_new(call);
  handle_keep(call, VIEW_KIND, &handle->arena);
  return walk_push(call, handle, commit);
}

static const Schema *check_schema(Call *call, const View *view) {
  return schemas_require(call->arena, view->schemas, check_text(call->L, 2));
}

static int view_get(Call *call) {
  View *view = &use_view(call)->view;
  const Schema *schema = check_schema(call, view);
  Numbers keys = {&(int64_t){check_key(call->L, 3)}, 1, 1};
  Hits hits = lookup_hits((Lookup){view, call->arena, view_type(view, schema), view->commit}, "pk", &keys);
  exchange_wait(&view->exchange);
  return push_entity(
      call, hits.count ? record_decode(call->arena, schema, hits.items->pk, hits.items->record, ALL_PARTS) : NULL);
}

static int view_schema(Call *call) {
  schema_write(lua_output(call), NO_KEY, check_schema(call, &use_view(call)->view));
  return 1;
}

static int view_count(Call *call) {
  const View *view = &use_view(call)->view;
  push_integer(call->L, view_type(view, check_schema(call, view))->count);
  return 1;
}

static int view_versions(Call *call) {
  push_text(call->L, use_view(call)->view.state.versions);
  return 1;
}

// Each type's name, count and last key, and its schema as a line of a catalog file.
static int view_types(Call *call) {
  const View *view = &use_view(call)->view;
  Output *out = lua_output(call);
  open_array(out, NO_KEY, view->schemas->count);
  EACH(schema, *view->schemas) {
    JsonOutput line = json_output(call->arena);
    schema_write(&line.out, NO_KEY, *schema);
    buffer_byte(&line.text, '\n');
    open_object(out, NO_KEY);
    out->string(out, TEXT("name"), (*schema)->name);
    out->integer(out, TEXT("count"), view_type(view, *schema)->count);
    out->integer(out, TEXT("last_key"), view_type(view, *schema)->last_key);
    out->string(out, TEXT("line"), buffer_view(&line.text));
    close_object(out);
  }
  close_array(out);
  return 1;
}

static ScrollKind check_scroll_kind(lua_State *L) {
  static const char *const names[] = {[SCROLL_MADE] = "made", [SCROLL_ENDED] = "ended", [SCROLL_AUDIT] = "audit", NULL};
  return (ScrollKind)luaL_checkoption(L, 2, NULL, names);
}

static int view_scroll_search(Call *call) {
  View *view = &use_view(call)->view;
  push_text(call->L, scroll_search(view, call->arena, check_scroll_kind(call->L), luaL_checkinteger(call->L, 3)));
  return 1;
}

static int view_scroll_page(Call *call) {
  Viewing *viewing = use_view(call);
  ScrollKind kind = check_scroll_kind(call->L);
  Text reply = check_text(call->L, 3);
  scroll_write_page(&viewing->view, call->arena, kind, &viewing->audit, reply, lua_output(call));
  return 1;
}

// After the last page of an audit.
static int view_findings(Call *call) {
  Viewing *viewing = use_view(call);
  cluster_audit_prepare(&viewing->view, call->arena);
  cluster_audit_finish(&viewing->audit, &viewing->view, call->arena);
  audit_write(&viewing->audit.audit, lua_output(call));
  return 1;
}

// The transaction that is to become the commit of that number.
static int view_begin(Call *call) {
  Viewing *viewing = use_view(call);
  luaL_argcheck(call->L, !viewing->writer, 1, "it has a transaction");
  viewing->writer = cluster_writer_new(&viewing->view, luaL_checkinteger(call->L, 2));
  Handle *handle = handle_new(call);
  handle_keep(call, VIEW_KIND, &handle->arena);
  Writing *writing = NEW(&handle->arena, Writing);
  *writing = (Writing){.changes = cluster_writer_changes(viewing->writer), .found = &viewing->commit};
  writing_push(call, handle, writing);
  return 1;
}

static ClusterWriter *use_writer(Call *call) {
  Viewing *viewing = use_view(call);
  luaL_argcheck(call->L, viewing->writer, 1, "it has no transaction");
  return viewing->writer;
}

static int view_has_full_batch(Call *call) {
  lua_pushboolean(call->L, cluster_writer_is_full(use_writer(call)));
  return 1;
}

static int view_take_batch(Call *call) {
  ClusterWriter *writer = use_writer(call);
  bool last = lua_toboolean(call->L, 2);
  cluster_writer_take_batch(writer, call->arena, last, lua_output(call));
  return 1;
}

void cluster_register(lua_State *L) {
  static const Function functions[] = {{"cluster_cache", new_cache}, {"indent_json", indent_json}, {0}};
  static const Function cache_methods[] = {{"view", cache_view}, {0}};
  static const Function view_methods[] = {
      {"wanted", view_wanted},
      {"supply_replies", view_supply_replies},
      {"notices", view_notices},
      {"supply_blob", view_supply_blob},
      {"forget", view_forget},
      {"query", view_query},
      {"query_json", view_query_json},
      {"query_lazy", view_query_lazy},
      {"explain", view_explain},
      {"walk", view_walk},
      {"get", view_get},
      {"schema", view_schema},
      {"count", view_count},
      {"types", view_types},
      {"versions", view_versions},
      {"scroll_search", view_scroll_search},
      {"scroll_page", view_scroll_page},
      {"findings", view_findings},
      {"begin", view_begin},
      {"has_full_batch", view_has_full_batch},
      {"take_batch", view_take_batch},
      {0},
  };
  set_functions(L, functions);
  handle_define(L, CACHE_KIND, cache_methods);
  handle_define(L, VIEW_KIND, view_methods);
}
