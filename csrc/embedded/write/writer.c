#include "embedded/write/writer.h"

#include "embedded/write/written_type.h"
#include "model/schema_json.h"

enum { BATCH_ENTITIES = 8192, BATCH_BYTES = 32 << 20 };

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
  *type = (WrittenType){.arena = writer->arena, .table = &writer->table, .collators = &writer->collators};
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
  EACH(entity, *entities)
    entity->record = record_copy(arena, stored_record_read(type->table, type->id, entity->pk).record);
}

static StoredEntities base_read_all(Base *base, Arena *arena, Text name) {
  WrittenType *type = written_type((Writer *)base, name);
  StoredEntities all = {0};
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, type->table, &prefix) {
    Record record = record_copy(arena, stored_record_of(walk.value).record);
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

Writer *writer_try_begin(Arena *arena, Store *store) {
  Writer *writer = NEW(arena, Writer);
  *writer = (Writer){.arena = arena, .store = store, .collators = {.arena = arena}};
  *arena_defer(arena, writer_end) = writer;
  store_retain(store);
  writer->locked = store_try_lock(store);
  if (!writer->locked) return NULL;
  store_begin_writing(store, &writer->table);
  writer->snapshot = snapshot_take(arena, store);
  writer->head = writer->snapshot->head;
  writer->head.commit++;
  writer->base = (Base){&writer->snapshot->schemas, base_last_key, base_read, base_read_all, base_nodes, base_facets};
  writer->changes = changes_new(arena, &writer->base);
  return writer;
}

ChangeSet *writer_changes(Writer *writer) {
  return writer->changes;
}

Snapshot *writer_snapshot(Writer *writer) {
  return writer->snapshot;
}

// Sort keys of two ICU versions do not compare, so those that are stored are made anew before any is added.
static void adopt_collation(Writer *writer, Arena *scratch) {
  if (writer->head.collation == collation_version()) return;
  writer->head.collation = collation_version();
  EACH(schema, *writer->base.schemas) written_type_recollate(written_type(writer, (*schema)->name), scratch, *schema);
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
    writer->changed = true;
    adopt_collation(writer, scratch);
    WrittenType *type = written_type(writer, changes->name);
    if (changes->cleared) written_type_clear(type);
    if (changes->schema_changed) write_schema(writer, scratch, type, changes->schema);
    if (changes->changes.count) written_type_apply(type, scratch, changes);
  }
  settle_applied(set);
}

void writer_note_upstream(Writer *writer, Text note) {
  upstream_write(&writer->table, note);
  writer->changed = true;
}

void writer_commit(Writer *writer, Arena *scratch) {
  writer_spill(writer, scratch, true);
  EACH(item, writer->changes->types) {
    if (!(*item)->schema) continue;
    WrittenType *type = written_type(writer, (*item)->name);
    writer->changed |= type->state.last_key != (*item)->last_key;
    written_type_finish(type, scratch, writer->changes, *item);
  }
  if (!writer->changed) return;
  head_write(&writer->table, scratch, &writer->head);
  table_commit(&writer->table);
}
