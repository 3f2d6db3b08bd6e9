#include "embedded/write/writer.h"

#include <errno.h>
#include <unistd.h>

#include "embedded/words/posting_list.h"
#include "embedded/write/written_type.h"
#include "model/schema_json.h"

enum { BATCH_ENTITIES = 8192, BATCH_BYTES = 32 << 20 };

// Under fewer nodes, a branch holds so much of every chunk that rows are better left in the order of their keys.
enum { NODES_FOR_A_LAYOUT = 32 };

struct Writer {
  Base base;
  Arena *arena;
  Store *store;
  Table table;
  Snapshot *snapshot;
  ChangeSet *changes;
  Collators collators;
  Head head;
  Map types; // WrittenType by name
  bool locked, changed;
};

// A type that is not stored gets a new id.
static WrittenType *written_type(Writer *writer, Text name) {
  MapEntry *entry = map_entry(writer->arena, &writer->types, name);
  if (entry->pointer) return entry->pointer;
  const Schema *schema = schemas_find(writer->base.schemas, name);
  const StoredType *stored = schema ? snapshot_type(writer->snapshot, schema) : NULL;
  WrittenType *type = NEW(writer->arena, WrittenType);
  *type = (WrittenType){.arena = writer->arena,
                        .unique_arena = arena_child(writer->arena),
                        .before = &writer->snapshot->table,
                        .table = &writer->table,
                        .collators = &writer->collators};
  type->commit = writer->head.commit;
  type->id = stored ? stored->id : ++writer->head.last_type;
  if (stored) type->state = stored->state;
  return entry->pointer = type;
}

static int32_t base_last_key(Base *base, Text type) {
  return written_type((Writer *)base, type)->state.last_key;
}

static Record record_copy(Arena *arena, Record record) {
  return record.bytes.data ? (Record){record.version, text_copy(arena, record.bytes)} : record;
}

static void base_read(Base *base, Arena *arena, Text name, StoredEntities *entities) {
  WrittenType *type = written_type((Writer *)base, name);
  EACH(entity, *entities) entity->record = record_copy(arena, stored_record_read(type->table, type->id, entity->pk));
}

static StoredEntities base_read_all(Base *base, Arena *arena, Text name) {
  WrittenType *type = written_type((Writer *)base, name);
  StoredEntities all = {0};
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, type->table, &prefix) {
    Record record = record_copy(arena, stored_record_of(walk_value(&walk)));
    *PUSH(arena, all) = (StoredEntity){(int32_t)key_number(walk.suffix, 0, 4), record};
  }
  return all;
}

static NodeList base_nodes(Base *base, Arena *arena, Text name) {
  WrittenType *type = written_type((Writer *)base, name);
  return nodes_read(type->table, arena, type->id);
}

static void base_facets(Base *base, Text name, FacetUses *facets) {
  WrittenType *type = written_type((Writer *)base, name);
  EACH(use, *facets) facet_use_read(type->table, type->id, use);
}

static void writer_end(void *resource) {
  Writer *writer = resource;
  if (!store_is_inherited(writer->store)) {
    table_end(&writer->table);
    if (writer->locked) store_unlock(writer->store);
  }
  store_release(writer->store);
}

// Without the guard, which wants checksums that an older format may lack.
static bool has_older_format(Table table) {
  table.guard = NULL;
  return format_read(&table) < FORMAT_VERSION;
}

// Readers keep what the file holds until the commit.
static void begin_from_nothing(Writer *writer) {
  table_clear(&writer->table);
  writer->snapshot = NEW(writer->arena, Snapshot);
  writer->snapshot->store = writer->store;
  writer->snapshot->head.collation = collation_version();
  writer->changed = true;
}

Writer *writer_try_begin(Arena *arena, Store *store, bool replaces_older) {
  Writer *writer = NEW(arena, Writer);
  *writer = (Writer){.arena = arena, .store = store, .collators = {.arena = arena}};
  *arena_defer(arena, writer_end) = writer;
  store_retain(store);
  writer->locked = store_try_lock(store);
  if (!writer->locked) return NULL;
  store_begin_writing(arena, store, &writer->table);
  if (replaces_older && has_older_format(writer->table))
    begin_from_nothing(writer);
  else
    writer->snapshot = snapshot_take(arena, store);
  writer->head = writer->snapshot->head;
  writer->head.commit++;
  table_check(writer->table.path, getentropy(&writer->head.token, sizeof writer->head.token) ? errno : 0);
  writer->head.token |= 1;
  writer->base = (Base){&writer->snapshot->schemas,
                        base_last_key,
                        base_read,
                        base_read_all,
                        base_nodes,
                        base_facets,
                        versions_read(&writer->snapshot->table),
                        (int64_t)writer->snapshot->head.commit};
  writer->changes = changes_new(arena, &writer->base);
  return writer;
}

ChangeSet *writer_changes(Writer *writer) {
  return writer->changes;
}

Snapshot *writer_snapshot(Writer *writer) {
  return writer->snapshot;
}

static bool has_sort_keys(const Fields *attributes) {
  EACH(attribute, *attributes)
    if (field_is_collated(*attribute)) return true;
  return false;
}

static bool is_collated(const Schema *schema) {
  EACH(reference, schema->fields[REFERENCE])
    if (has_sort_keys(&(*reference)->attributes)) return true;
  return has_sort_keys(&schema->fields[ATTRIBUTE]);
}

static bool has_outdated_terms(Writer *writer, const Schema *schema) {
  return schema_is_searchable(schema) && words_are_outdated(&writer->table, written_type(writer, schema->name)->id);
}

// Sort keys of two ICU versions do not compare, nor do search terms, so the first write makes them anew.
static void begin_changing(Writer *writer) {
  if (writer->changed) return;
  writer->changed = true;
  bool recollates = writer->head.collation != collation_version();
  writer->head.collation = collation_version();
  EACH(schema, *writer->base.schemas)
    if ((recollates && is_collated(*schema)) || has_outdated_terms(writer, *schema))
      written_type_reindex(written_type(writer, (*schema)->name));
}

static void write_schema(Writer *writer, Arena *scratch, const WrittenType *type, const Schema *schema) {
  Key key;
  key_of_number(&key, 0, KEY_SCHEMA, type->id);
  if (schema)
    table_put(&writer->table, &key, schema_encode(scratch, schema));
  else
    table_delete(&writer->table, &key);
  writer->head.schema_stamp = writer->head.commit;
}

void writer_spill(Writer *writer, Arena *scratch, bool all) {
  ChangeSet *set = writer->changes;
  if (!all && set->batch_entities < BATCH_ENTITIES && set->batch_bytes < BATCH_BYTES) return;
  settle_batch(set, scratch);
  EACH(item, set->types) {
    const TypeChanges *changes = *item;
    if (!changes->cleared && !changes->schema_changed && !changes->changes.count) continue;
    begin_changing(writer);
    WrittenType *type = written_type(writer, changes->name);
    if (changes->cleared) written_type_clear(type);
    if (changes->schema_changed) write_schema(writer, scratch, type, changes->schema);
    if (changes->changes.count) written_type_apply(type, scratch, changes);
  }
  settle_applied(set);
}

void writer_note_upstream(Writer *writer, Text note, Text token) {
  begin_changing(writer);
  upstream_write(&writer->table, note);
  if (token.data) writer->head.token = text_hash(token) | 1;
}

// As the transaction has left it.
static const Tree *tree_of(Writer *writer, Arena *scratch, const Schema *schema) {
  WrittenType *type = written_type(writer, schema->name);
  if (type->state.tree_stamp == type->commit) return tree_new(scratch, nodes_read(type->table, scratch, type->id));
  return snapshot_tree(writer->snapshot, snapshot_type(writer->snapshot, schema));
}

// The rows are laid out by the first reference into a large tree. Once they are, it may shrink.
static void index_type(Writer *writer, Arena *scratch, WrittenType *type, const Schema *schema) {
  for (size_t id = 0; type->changed.count && id < schema->fields[REFERENCE].count; id++) {
    const Field *reference = schema->fields[REFERENCE].items[id];
    const Schema *target = schemas_find(&writer->changes->schemas, reference->target);
    const Tree *tree = target && target->hierarchy ? tree_of(writer, scratch, target) : NULL;
    if (!tree || (tree->rooted < NODES_FOR_A_LAYOUT && type->state.home != id + 1)) continue;
    written_type_index(type, scratch, schema, reference, tree);
    return;
  }
  written_type_index(type, scratch, schema, NULL, NULL);
}

typedef struct {
  WrittenType *type;
  const Schema *schema;
} TouchedType;

typedef VECTOR(TouchedType) TouchedTypes;

static int id_order(const void *a, const void *b) {
  return COMPARE(((const TouchedType *)a)->type->id, ((const TouchedType *)b)->type->id);
}

// In the order of their keys.
static TouchedTypes touched_types(const Writer *writer, Arena *arena) {
  TouchedTypes touched = {0};
  EACH(schema, writer->changes->schemas) {
    WrittenType *type = map_pointer(map_find(&writer->types, (*schema)->name));
    if (type && type->is_touched) *PUSH(arena, touched) = (TouchedType){type, *schema};
  }
  SORT(touched, id_order);
  return touched;
}

void writer_commit(Writer *writer, Arena *scratch) {
  ChangeSet *set = writer->changes;
  writer_spill(writer, scratch, true);
  arena_free(set->batch);
  EACH(item, set->types)
    if ((*item)->schema && written_type(writer, (*item)->name)->state.last_key != (*item)->last_key)
      begin_changing(writer);
  if (!writer->changed) return;

  EACH(item, set->types)
    if ((*item)->schema) written_type_settle(written_type(writer, (*item)->name), scratch, set, *item);
  Arena *brief = arena_child(scratch);
  TouchedTypes touched = touched_types(writer, scratch);
  EACH(item, touched) {
    index_type(writer, brief, item->type, item->schema);
    arena_reset(brief);
  }
  writer->head.commit = (uint64_t)++set->versions.commit; // which may go on from a catalog that this one replaces
  versions_write(&writer->table, versions_encode(scratch, &set->versions));
  head_write(&writer->table, scratch, &writer->head);
  table_commit(&writer->table);
}
