#include "cluster/read/cluster_source.h"

#include "cluster/read/cluster_reader.h"

ScopeMemo *memo_of_scope(ClusterReader *reader, Scope *scope) {
  if (!scope->memo) {
    ScopeMemo memo = {.query = translate_scope(&reader->translator, reader->source.arena, scope)};
    scope->memo = arena_copy(reader->source.arena, &memo, sizeof memo);
  }
  return scope->memo;
}

const Json *ask_metric(View *view, Buffer *search, const char *name) {
  static const char *const stages[] = {"map", "combine", "reduce"};
  for (size_t i = 0; i < COUNT_OF(stages); i++)
    dsl(search, "'%s_script':{'id':'%j%s-%s'}", stages[i], view->scripts, name, stages[i]);
  dsl(search, "}}}}");
  const Json *reply = exchange_search(&view->exchange, buffer_view(search));
  return reply ? reply_member(reply_member(reply_member(reply, "aggregations"), name), "value") : NULL;
}

const Json *ask_scripts(ClusterReader *reader, Scope *scope, const char *name, Text parameters) {
  Buffer search = {.arena = reader->source.arena};
  dsl(&search, "{'size':0,'track_total_hits':false,'query':%j,'aggs':{'%s':{'scripted_metric':{'params':{%j}",
      query_of_scope(reader, scope), name, parameters);
  return ask_metric(reader->translator.view, &search, name);
}

static uint64_t record_key(const ClusterReader *reader, const Schema *schema, int32_t pk) {
  const View *view = reader->translator.view;
  return (uint64_t)(view_type(view, schema) - view->state.types.items) << 32 | (uint32_t)pk;
}

void keep_record(ClusterReader *reader, const Schema *schema, int32_t pk, Record record) {
  Arena *arena = reader->source.arena;
  map_number_entry(arena, &reader->records, record_key(reader, schema, pk))->pointer =
      arena_copy(arena, &record, sizeof record);
}

static Record source_record(Source *source, const Schema *schema, int32_t pk) {
  ClusterReader *reader = (ClusterReader *)source;
  const Record *record = map_pointer(map_find_number(&reader->records, record_key(reader, schema, pk)));
  if (record) return *record;
  MapEntry *missing = map_entry(source->arena, &reader->missing, schema->name);
  if (!missing->pointer) missing->pointer = NEW(source->arena, Numbers);
  *PUSH(source->arena, *(Numbers *)missing->pointer) = pk;
  return (Record){0};
}

static void fetch_missing(ClusterReader *reader) {
  View *view = reader->translator.view;
  EACH_ENTRY(entry, reader->missing) {
    const Schema *schema = schemas_find(view->schemas, entry->key);
    Numbers *keys = entry->pointer;
    numbers_make_set(keys);
    Hits hits = lookup_hits((Lookup){view, reader->source.arena, view_type(view, schema), view->commit}, "pk", keys);
    EACH(pk, *keys) keep_record(reader, schema, (int32_t)*pk, (Record){0});
    EACH(hit, hits) keep_record(reader, schema, hit->pk, hit->record);
  }
  reader->missing = (Map){0};
}

static const Tree *source_tree(Source *source, const Schema *schema) {
  View *view = ((ClusterReader *)source)->translator.view;
  return view_tree(view, source->arena, view_type(view, schema));
}

static int64_t source_count(Source *source, Scope *scope) {
  ClusterReader *reader = (ClusterReader *)source;
  Text query = query_of_scope(reader, scope);
  const MapEntry *of_page = map_find(&reader->totals, query);
  if (of_page) return (int64_t)of_page->number;
  Buffer search = {.arena = source->arena};
  dsl(&search, "{'size':0,'track_total_hits':true,'query':%j}", query);
  const Json *reply = exchange_search(&reader->translator.view->exchange, buffer_view(&search));
  return reply ? member_integer(reply_member(reply_member(reply, "hits"), "total"), "value") : 0;
}

static ClusterReader *reader_new(Arena *arena, View *view, const Plan *plan);

// The rest of the query depends on these, so it waits for them.
static const Numbers *source_find(Source *source) {
  View *view = ((ClusterReader *)source)->translator.view;
  Numbers *found = RAW_ARRAY(source->arena, Numbers, source->plan->havings.count), *next = found;
  EACH(having, source->plan->havings) {
    Source *other = &reader_new(source->arena, view, having->plan)->source;
    *next++ = cluster_page(other, scope_narrow(source->arena, NULL, having->filter), &having->plan->order).keys;
  }
  exchange_wait(&view->exchange);
  return found;
}

static void wait_for_replies(Source *source) {
  exchange_wait(&((ClusterReader *)source)->translator.view->exchange);
}

static Source *source_about(Source *source, const Plan *plan) {
  return &reader_new(source->arena, ((ClusterReader *)source)->translator.view, plan)->source;
}

static ClusterReader *reader_new(Arena *arena, View *view, const Plan *plan) {
  ClusterReader *reader = NEW(arena, ClusterReader);
  reader->source = (Source){.arena = arena,
                            .plan = plan,
                            .record = source_record,
                            .tree = source_tree,
                            .facets = cluster_facets,
                            .count = source_count,
                            .page = cluster_page,
                            .variants = cluster_variants,
                            .count_facets = cluster_count_facets,
                            .histogram = cluster_histogram,
                            .count_values = cluster_count_values,
                            .count_nodes = cluster_count_nodes,
                            .knows = cluster_knows,
                            .near_words = cluster_near_words,
                            .count_names = cluster_count_names,
                            .glossary = cluster_glossary,
                            .analysis = cluster_analysis,
                            .wait = wait_for_replies,
                            .find = source_find,
                            .walk = cluster_walk,
                            .next_turn = cluster_next_turn,
                            .about = source_about,
                            .commit_token = view->token,
                            .rehearsing = true};
  reader->translator = (Translator){view, plan, view_type(view, plan->schema)};
  return reader;
}

Source *cluster_source_ready(Arena *arena, View *view, const Plan *plan, void (*use)(Source *, Output *)) {
  ClusterReader *reader = reader_new(arena, view, plan);
  while (reader->source.rehearsing) {
    use(&reader->source, null_output());
    exchange_wait(&view->exchange);
    reader->source.rehearsing = fetch_missing_matches(reader) || reader->missing.count;
    fetch_missing(reader);
    exchange_wait(&view->exchange);
  }
  return &reader->source;
}
