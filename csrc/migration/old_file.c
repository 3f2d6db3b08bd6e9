#include "migration/old_file.h"

#include "embedded/store/layout.h"
#include "embedded/store/trap.h"
#include "migration/old_layout.h"
#include "model/entity_write.h"
#include "model/schema_json.h"

typedef struct {
  const Schema *schema;
  uint32_t id;
  int64_t count, last_key;
} OldType;

struct OldFile {
  Store *store;
  Table table;
  size_t txn_id;
  uint64_t format, commit;
  VECTOR(OldType) types;
  size_t schemas_written, types_begun;
  int64_t left; // of the type that was begun last
  Key prefix;
  Walk walk;
};

static noreturn void fail_as_damaged(const OldFile *file, const char *cause) {
  fail(STORAGE, "%s: the catalog is damaged: %s; a backup with --salvage saves what is sound", store_path(file->store),
       cause);
}

// No data where there is no entry.
static Text value_of(const OldFile *file, Entry entry) {
  if (!entry.key.data) return (Text){0};
  trap_set(file->table.path);
  Text value = old_value(file->format, entry);
  // In format 1, no checksum has shown that all of it lies within the file.
  if (value.size) (void)((volatile const char *)value.data)[value.size - 1];
  trap_clear();
  if (!value.data) fail_as_damaged(file, "a stored value is not sound");
  return value;
}

static Entry find(OldFile *file, uint32_t type, OldKind kind) {
  Key key = old_key(type, kind);
  return table_find(&file->table, &key);
}

static int type_order(const void *a, const void *b) {
  return text_compare(((const OldType *)a)->schema->name, ((const OldType *)b)->schema->name);
}

static void read_types(OldFile *file, Arena *arena) {
  Key prefix = old_key(0, OLD_SCHEMA);
  EACH_KEY(walk, &file->table, &prefix) {
    Json *json = json_parse(arena, text_copy(arena, value_of(file, walk.entry)), STORAGE);
    OldType type = {.schema = schema_read(arena, json), .id = (uint32_t)key_number(walk.suffix, 0, 4)};
    Text state = value_of(file, find(file, type.id, OLD_STATE));
    if (!state.data) fail_as_damaged(file, "the state of a type is missing");
    type.count = (uint32_t)take_varint(&state);
    take_varint(&state); // its rows
    type.last_key = (int32_t)take_varint(&state);
    *PUSH(arena, file->types) = type;
  }
  SORT(file->types, type_order);
}

static void old_file_end(void *resource) {
  OldFile *file = resource;
  if (!store_is_inherited(file->store)) table_end(&file->table);
  store_release(file->store);
}

OldFile *old_file_open(Arena *arena, Store *store) {
  OldFile *file = NEW(arena, OldFile);
  file->store = store;
  *arena_defer(arena, old_file_end) = file;
  store_retain(store);
  store_begin_reading(store, &file->table);
  file->txn_id = mdb_txn_id(file->table.txn);
  file->format = format_read(&file->table);
  if (file->format == FORMAT_VERSION) return NULL;
  Entry head = find(file, 0, OLD_HEAD);
  if (!file->format || format_of_head(head) != file->format) fail_as_damaged(file, "its head is not sound");
  Text numbers = text_after(head.unverified, FILE_SIGNATURE.size);
  take_varint(&numbers); // the format
  file->commit = take_varint(&numbers);
  // A reading table verifies the checksums of the entries around those that it is asked for.
  file->table.read_only = file->format > 1;
  read_types(file, arena);
  return file;
}

void old_file_go_on(Arena *call_arena, const OldFile *file) {
  if (store_is_inherited(file->store)) fail(STORAGE, "%s: an export cannot go on after a fork", file->table.path);
  store_hold(call_arena, file->store, file->txn_id);
}

void old_file_describe(OldFile *file, Output *out) {
  Text versions = value_of(file, find(file, 0, OLD_VERSIONS)), note = value_of(file, find(file, 0, OLD_STATE));
  open_object(out, NO_KEY);
  out->integer(out, TEXT("format"), (int64_t)file->format);
  out->integer(out, TEXT("commit"), (int64_t)file->commit);
  out->string(out, TEXT("versions"), versions);
  if (note.data) out->string(out, TEXT("note"), note);
  open_object(out, TEXT("last_keys"));
  EACH(type, file->types) out->integer(out, type->schema->name, type->last_key);
  close_object(out);
  close_object(out);
}

bool old_file_write_next(OldFile *file, Arena *scratch, Output *out) {
  if (file->schemas_written < file->types.count) {
    schema_write(out, NO_KEY, file->types.items[file->schemas_written++].schema);
    return true;
  }
  while (!file->walk.suffix.data) {
    if (file->left) fail_as_damaged(file, "entities are missing");
    if (file->types_begun == file->types.count) return false;
    const OldType *type = &file->types.items[file->types_begun++];
    file->left = type->count;
    file->prefix = old_key(type->id, OLD_RECORD);
    file->walk = walk_from(&file->table, &file->prefix, file->prefix.size);
  }
  int32_t pk = (int32_t)key_number(file->walk.suffix, 0, 4);
  Record record = stored_record_of(value_of(file, file->walk.entry));
  const Schema *schema = file->types.items[file->types_begun - 1].schema;
  entity_write(scratch, out, NO_KEY, record_decode(scratch, schema, pk, record, ALL_PARTS), &WHOLE_ENTITY);
  walk_on(&file->walk);
  file->left--;
  return true;
}
