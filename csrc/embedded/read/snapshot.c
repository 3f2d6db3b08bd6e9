#include "embedded/read/snapshot.h"

#include "model/schema_json.h"

// What a snapshot may keep between queries. A large catalog's queries would overrun a fixed amount again and again.
enum { PARSED_BYTES = 32 << 20, FILE_BYTES_FOR_ONE_MORE = 16 };

// Visitors never run out of words, so their posting lists get only this, or what the rest leaves of PARSED_BYTES.
enum { POSTING_LIST_BYTES = 8 << 20 };

static void snapshot_destroy(Spare *spare) {
  Snapshot *snapshot = (Snapshot *)spare;
  if (!store_is_inherited(snapshot->store)) table_end(&snapshot->table);
  arena_free(&snapshot->commit_arena);
  arena_free(&snapshot->chunk_arena);
  arena_free(&snapshot->posting_list_arena);
  arena_free(&snapshot->schema_arena);
  arena_free(&snapshot->scratch);
  free(snapshot);
}

// A snapshot that failed while it was taken is not reused.
static void snapshot_discard(void *resource) {
  Store *store = ((Snapshot *)resource)->store;
  snapshot_destroy(resource);
  store_release(store);
}

static void forget_posting_lists(Snapshot *snapshot) {
  arena_free(&snapshot->posting_list_arena);
  EACH_ENTRY(entry, snapshot->types) {
    StoredWords *words = &((StoredType *)entry->pointer)->words;
    words->terms = words->starts = words->borrowers = (Map){0};
  }
}

static void empty_cache(StoredType *type) {
  arena_free(type->cache.arena);
  type->cache.by_content = (Map){0};
}

static void forget_commit(Snapshot *snapshot) {
  forget_posting_lists(snapshot);
  arena_free(&snapshot->commit_arena);
  snapshot->epoch++;
}

static void snapshot_give_back(void *resource) {
  Snapshot *snapshot = resource;
  Store *store = snapshot->store;
  if (store_is_inherited(store)) {
    snapshot_discard(snapshot);
    return;
  }
  table_pause(&snapshot->table);
  EACH_ENTRY(entry, snapshot->types)
    if (entity_cache_is_full(&((StoredType *)entry->pointer)->cache)) empty_cache(entry->pointer);
  size_t parsed = arena_used(&snapshot->commit_arena) + arena_used(&snapshot->chunk_arena);
  size_t posting_lists = arena_used(&snapshot->posting_list_arena);
  if (posting_lists > POSTING_LIST_BYTES && parsed + posting_lists > PARSED_BYTES) forget_posting_lists(snapshot);
  if (parsed > snapshot->most_kept) {
    forget_commit(snapshot);
    arena_free(&snapshot->chunk_arena);
    snapshot->chunks.by_key = (Map){0};
  }
  store_give_spare(store, &snapshot->spare);
  store_release(store);
}

static void read_schemas(Snapshot *snapshot, Arena *scratch) {
  Arena *arena = &snapshot->schema_arena;
  arena_free(arena);
  snapshot->schemas = (Schemas){0};
  snapshot->types = (Map){0};
  snapshot->collators = (Collators){.arena = arena};
  Key prefix;
  key_start(&prefix, 0, KEY_SCHEMA);
  EACH_KEY(walk, &snapshot->table, &prefix) {
    StoredType *type = NEW(arena, StoredType);
    type->id = (uint32_t)key_number(walk.suffix, 0, 4);
    type->schema = schema_copy(arena, schema_read(scratch, json_parse(scratch, walk_value(&walk), STORAGE)));
    type->tree_arena = arena_child(arena);
    type->facet_arena = arena_child(arena);
    type->glossary_arena = arena_child(arena);
    type->cache.arena = arena_child(arena);
    *PUSH(arena, snapshot->schemas) = type->schema;
    map_entry(arena, &snapshot->types, type->schema->name)->pointer = type;
  }
  schemas_sort(&snapshot->schemas);
}

Snapshot *snapshot_take(Arena *arena, Store *store) {
  void **discarded = arena_defer(arena, snapshot_discard), **given_back = arena_defer(arena, snapshot_give_back);
  Snapshot *snapshot = (Snapshot *)store_take_spare(store);
  if (!snapshot) snapshot = calloc(1, sizeof *snapshot);
  if (!snapshot) fail(LIMIT, "out of memory");
  snapshot->spare.destroy = snapshot_destroy;
  snapshot->store = store;
  snapshot->chunks.arena = &snapshot->chunk_arena;
  store_retain(store);
  *discarded = snapshot;
  if (snapshot->table.txn)
    table_resume(&snapshot->table);
  else
    store_begin_reading(store, &snapshot->table);

  // Pages of the latest commit are never overwritten, so pointers into it hold for as long as it is the latest.
  size_t txn_id = mdb_txn_id(snapshot->table.txn);
  if (!snapshot->epoch || txn_id != snapshot->txn_id) {
    forget_commit(snapshot);
    Head head = head_read(&snapshot->table);
    if (head.schema_stamp != snapshot->head.schema_stamp) read_schemas(snapshot, arena);
    snapshot->most_kept = PARSED_BYTES + (size_t)store_size(store) / FILE_BYTES_FOR_ONE_MORE;
    snapshot->head = head;
    snapshot->txn_id = txn_id;
  }
  *discarded = NULL;
  return *given_back = snapshot;
}

StoredType *snapshot_type(Snapshot *snapshot, const Schema *schema) {
  StoredType *type = map_pointer(map_find(&snapshot->types, schema->name));
  if (type->epoch == snapshot->epoch) return type;
  TypeState state = state_read(&snapshot->table, type->id);
  if (state.tree_stamp != type->state.tree_stamp) type->tree = NULL;
  if (state.facet_stamp != type->state.facet_stamp) type->facets = NULL;
  if (state.entity_stamp != type->state.entity_stamp) empty_cache(type);
  type->state = state;
  type->columns = type->postings = (Map){0};
  type->directory = (RowDirectory){&snapshot->table, &snapshot->commit_arena, &snapshot->chunks, type->id, {0}};
  type->variant_slots = NULL;
  type->words = (StoredWords){0};
  type->epoch = snapshot->epoch;
  return type;
}

const Tree *snapshot_tree(Snapshot *snapshot, StoredType *type) {
  if (!type->tree) {
    arena_free(type->tree_arena);
    type->tree = tree_new(type->tree_arena, nodes_read(&snapshot->table, type->tree_arena, type->id));
  }
  return type->tree;
}

const FacetList *snapshot_facets(Snapshot *snapshot, StoredType *type, const Field *reference) {
  Arena *arena = type->facet_arena;
  if (!type->facets) {
    arena_free(arena);
    type->facets = NEW_ARRAY(arena, const FacetList *, type->schema->fields[REFERENCE].count);
  }
  if (!type->facets[reference->id])
    type->facets[reference->id] = facet_list_new(arena, facets_read(&snapshot->table, arena, type->id, reference->id));
  return type->facets[reference->id];
}
