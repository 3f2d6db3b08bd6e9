#include "cluster/read/cluster_source.h"

#include "cluster/read/cluster_reader.h"

enum { MAX_KEPT_BYTES = 8 << 20 }; // of one type

// The records that pages name, such as brands and categories. They are kept until one of their type is written.
typedef struct {
  Arena *arena;
  Map records; // by key; without bytes if there is none
  size_t bytes;
} KeptRecords;

static const void *make_kept_records(Arena *arena, void *context) {
  (void)context;
  return arena_copy(arena, &(KeptRecords){.arena = arena}, sizeof(KeptRecords));
}

static KeptRecords *kept_records(ClusterReader *reader, const Schema *schema) {
  Arena *arena = reader->source.arena;
  View *view = reader->translator.view;
  MapEntry *entry = map_entry(arena, &reader->kept, schema->name);
  if (!entry->pointer)
    entry->pointer = (void *)cache_get(view->cache, arena, join_texts(arena, TEXT("records "), schema->name),
                                       view_type(view, schema)->entity_stamp, make_kept_records, NULL);
  return entry->pointer;
}

static Record source_record(Source *source, const Schema *schema, int32_t pk) {
  ClusterReader *reader = (ClusterReader *)source;
  const Record *record = map_pointer(map_find_number(&reader->records, record_key(reader, schema, pk)));
  if (!record) record = map_pointer(map_find_number(&kept_records(reader, schema)->records, (uint64_t)pk));
  if (record) return *record;
  MapEntry *missing = map_entry(source->arena, &reader->missing, schema->name);
  if (!missing->pointer) missing->pointer = NEW(source->arena, Numbers);
  *PUSH(source->arena, *(Numbers *)missing->pointer) = pk;
  return (Record){0};
}

static void keep_for_later(ClusterReader *reader, const Schema *schema, const Numbers *keys) {
  KeptRecords *kept = kept_records(reader, schema);
  EACH(pk, *keys) {
    Record record = source_record(&reader->source, schema, (int32_t)*pk);
    if (kept->bytes > MAX_KEPT_BYTES) return;
    kept->bytes += record.bytes.size + sizeof record + 2 * sizeof(MapEntry);
    if (record.bytes.data) record.bytes = text_copy(kept->arena, record.bytes);
    void *copy = arena_copy(kept->arena, &record, sizeof record);
    map_number_entry(kept->arena, &kept->records, (uint64_t)*pk)->pointer = copy;
  }
}

// Waits.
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
  exchange_wait(&view->exchange);
  EACH_ENTRY(entry, reader->missing)
    if (!text_equal(entry->key, reader->source.plan->schema->name))
      keep_for_later(reader, schemas_find(view->schemas, entry->key), entry->pointer);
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

static int64_t source_count_up_to(Source *source, Scope *scope, int64_t enough) {
  ClusterReader *reader = (ClusterReader *)source;
  return lookup_count_up_to(reader->translator.view, source->arena, query_of_scope(reader, scope), enough);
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
  ask_about_rare_terms((ClusterReader *)source);
  exchange_wait(&((ClusterReader *)source)->translator.view->exchange);
}

static bool is_waiting(const Source *source) {
  const ClusterReader *reader = (const ClusterReader *)source;
  return reader->rare_terms.count || exchange_is_waiting(&reader->translator.view->exchange);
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
                            .count_up_to = source_count_up_to,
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
                            .is_waiting = is_waiting,
                            .find = source_find,
                            .walk = cluster_walk,
                            .next_boundary = cluster_next_boundary,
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
    ask_about_rare_terms(reader);
    exchange_wait_for_all(&view->exchange);
    reader->source.rehearsing = fetch_missing_matches(reader) || reader->missing.count;
    fetch_missing(reader);
  }
  return &reader->source;
}
