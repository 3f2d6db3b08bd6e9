#include "binding/walk.h"

#include "answer/resolution.h"
#include "binding/query_tree.h"
#include "binding/to_lua.h"

#define WALK_KIND "walk"
enum { RECORDS_IN_A_CALL = 500, BYTES_IN_A_CALL = 16 << 20 };

struct Walking {
  Plan plan; // first, so that a source's plan leads here
  Commit commit;
  const Filter *filter, *sold;
  Orderings order;
  const Numbers *found;
  bool is_paged; // a page, or what `distinct` keeps, is found at once
  Place place;
  Arena *step_arena;
  Numbers keys;   // of the current step, that are not yet written
  size_t written; // of those, by the last call
  bool has_stepped;
};

static void resolve(Source *source, Output *out) {
  (void)out;
  resolve_plan(source);
}

Walking *walk_new(Call *call, Arena *arena, Commit commit) {
  Query *query = filled_query_from_lua(&(Call){call->L, arena}, 2);
  query_keep_texts(query);
  Walking *walking = NEW(arena, Walking);
  *walking = (Walking){*commit_bind(call, &commit, query), commit, .place = {.arena = arena},
                       .step_arena = arena_child(arena)};
  Plan *plan = &walking->plan;
  if (!query_has_paging(query)) plan->paging.limit = INT32_MAX;
  walking->is_paged = query_has_paging(query) || plan->distinct.count;

  Source *source = commit.source(&commit, arena, plan, resolve);
  Resolution resolution = resolve_plan(source);
  walking->filter = resolution_filter(arena, &resolution, resolution.fixed);
  walking->sold = resolution.sold;
  walking->order = resolution.order;
  walking->found = source->found;
  return walking;
}

int walk_push(Call *call, Handle *handle, Commit commit) {
  handle_push(call, handle, WALK_KIND, walk_new(call, &handle->arena, commit));
  return 1;
}

static Scope *sorted_scope(Source *source) {
  const Walking *walking = (const Walking *)source->plan;
  return scope_narrow(source->arena, scope_narrow(source->arena, NULL, walking->filter), walking->sold);
}

static Numbers page_of(Source *source) {
  const Walking *walking = (const Walking *)source->plan;
  return source->page(source, sorted_scope(source), &walking->order).keys;
}

static void rehearse_step(Source *source, Output *out) {
  (void)out;
  if (((const Walking *)source->plan)->is_paged) page_of(source);
}

static void step(Walking *walking, Arena *scratch) {
  if (walking->is_paged && walking->has_stepped) return;
  Source *source = walking->commit.source(&walking->commit, scratch, &walking->plan, rehearse_step);
  Numbers keys = walking->is_paged ? page_of(source)
                                   : source->walk(source, sorted_scope(source), &walking->order, &walking->place);
  arena_reset(walking->step_arena);
  EACH(key, keys) *PUSH(walking->step_arena, walking->keys) = *key;
  walking->has_stepped = true;
}

static void write_records(Source *source, Output *out) {
  Walking *walking = (Walking *)source->plan;
  size_t count = MIN(walking->keys.count, RECORDS_IN_A_CALL);
  source->nested_entities = 0;
  source->cached = (CachedContents){0};
  source->found = walking->found;
  // Which variants match is asked only of these records.
  Numbers keys = {arena_copy(source->arena, walking->keys.items, count * sizeof(int64_t)), count, count};
  numbers_make_set(&keys);
  Scope *scope = scope_narrow(source->arena, scope_narrow(source->arena, NULL, filter_keys(source->arena, NULL, keys)),
                              walking->filter);
  open_array(out, NO_KEY, count);
  for (walking->written = 0; walking->written < count && out->size(out) < BYTES_IN_A_CALL; walking->written++)
    source_write_record(source, out, scope, (int32_t)walking->keys.items[walking->written]);
  close_array(out);
}

bool walk_write_next(Walking *walking, Arena *scratch, Output *out) {
  if (!walking->keys.count) {
    walking->keys = (Numbers){0};
    step(walking, scratch);
  }
  if (!walking->keys.count) return false;
  write_records(walking->commit.source(&walking->commit, scratch, &walking->plan, write_records), out);
  walking->keys.items += walking->written;
  walking->keys.count -= walking->written;
  return true;
}

// False at the end.
static int walk_next_records(Call *call) {
  if (!walk_write_next(handle_use(call, WALK_KIND), call->arena, lua_output(call))) lua_pushboolean(call->L, false);
  return 1;
}

void walk_register(lua_State *L) {
  static const Function methods[] = {{"next_records", walk_next_records}, {0}};
  handle_define(L, WALK_KIND, methods);
}
