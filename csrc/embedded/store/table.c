#include "embedded/store/table.h"

#include <xxhash.h>

void table_check(const char *path, int status) {
  if (status) fail(STORAGE, "%s: %s", path, mdb_strerror(status));
}

static bool found(const Table *table, int status) {
  if (status != MDB_NOTFOUND) table_check(table->path, status);
  return status == MDB_SUCCESS;
}

static MDB_val val_of(Text text) {
  return (MDB_val){text.size, (void *)text.data};
}

static Text text_of_val(MDB_val val) {
  return (Text){val.mv_data, val.mv_size};
}

void table_begin(Table *table, MDB_env *env, const char *path, bool read_only) {
  *table = (Table){.path = path};
  int status = mdb_txn_begin(env, NULL, read_only ? MDB_RDONLY : 0, &table->txn);
  if (status == MDB_READERS_FULL && mdb_reader_check(env, NULL) == MDB_SUCCESS)
    status = mdb_txn_begin(env, NULL, MDB_RDONLY, &table->txn);
  table_check(path, status);
  MDB_dbi dbi = 0;
  table_check(path, mdb_dbi_open(table->txn, NULL, 0, &dbi));
  table_check(path, mdb_cursor_open(table->txn, dbi, &table->finder));
  table_check(path, mdb_cursor_open(table->txn, dbi, &table->walker));
}

static MDB_txn *take_txn(Table *table) {
  MDB_txn *txn = table->txn;
  if (table->finder) mdb_cursor_close(table->finder);
  if (table->walker) mdb_cursor_close(table->walker);
  *table = (Table){.path = table->path};
  return txn;
}

void table_commit(Table *table) {
  table_check(table->path, mdb_txn_commit(take_txn(table)));
}

void table_end(Table *table) {
  if (table->txn) mdb_txn_abort(take_txn(table));
}

void table_pause(Table *table) {
  if (table->txn) mdb_txn_reset(table->txn);
}

void table_resume(Table *table) {
  table_check(table->path, mdb_txn_renew(table->txn));
  table_check(table->path, mdb_cursor_renew(table->txn, table->finder));
  table_check(table->path, mdb_cursor_renew(table->txn, table->walker));
}

typedef uint32_t Checksum;

static Checksum checksum_of(Text key, Text value) {
  return (Checksum)(XXH3_64bits(key.data, key.size) + XXH3_64bits(value.data, value.size));
}

Text entry_value(const Table *table, Entry entry) {
  if (table->is_format_1 || !entry.key.data) return entry.unverified;
  if (entry.unverified.size >= sizeof(Checksum)) {
    Text value = {entry.unverified.data, entry.unverified.size - sizeof(Checksum)};
    Checksum expected = checksum_of(entry.key, value);
    if (memcmp(value.data + value.size, &expected, sizeof expected) == 0) return value;
  }
  fail(STORAGE, "%s: the catalog is damaged: a stored value does not match its checksum", table->path);
}

Entry table_find(Table *table, const Key *key) {
  MDB_val wanted = val_of(key_text(key)), value;
  if (!found(table, mdb_cursor_get(table->finder, &wanted, &value, MDB_SET))) return (Entry){0};
  return (Entry){key_text(key), text_of_val(value)};
}

Text table_get(Table *table, const Key *key) {
  return entry_value(table, table_find(table, key));
}

void table_put(Table *table, const Key *key, Text value) {
  Checksum checksum = checksum_of(key_text(key), value);
  MDB_val name = val_of(key_text(key)), room = {value.size + sizeof checksum, NULL};
  table_check(table->path, mdb_cursor_put(table->finder, &name, &room, MDB_RESERVE));
  if (value.size) memcpy(room.mv_data, value.data, value.size);
  memcpy((char *)room.mv_data + value.size, &checksum, sizeof checksum);
}

void table_delete(Table *table, const Key *key) {
  if (table_find(table, key).key.data) table_check(table->path, mdb_cursor_del(table->finder, 0));
}

void table_clear(Table *table) {
  table_check(table->path, mdb_drop(table->txn, mdb_cursor_dbi(table->finder), 0));
}

void table_delete_all(Table *table, const Key *prefix) {
  while (walk_from(table, prefix, prefix->size).suffix.data) table_check(table->path, mdb_cursor_del(table->walker, 0));
}

static void step(Walk *walk, MDB_val key, MDB_cursor_op operation) {
  MDB_val value = {0};
  bool within = found(walk->table, mdb_cursor_get(walk->table->walker, &key, &value, operation)) &&
                text_starts_with(text_of_val(key), walk->prefix);
  walk->suffix = within ? text_after(text_of_val(key), walk->prefix.size) : (Text){0};
  walk->entry = within ? (Entry){text_of_val(key), text_of_val(value)} : (Entry){0};
}

Walk walk_from(Table *table, const Key *from, size_t prefix_size) {
  Walk walk = {.table = table, .prefix = {from->bytes, prefix_size}};
  step(&walk, val_of(key_text(from)), from->size ? MDB_SET_RANGE : MDB_FIRST);
  return walk;
}

void walk_on(Walk *walk) {
  step(walk, (MDB_val){0}, MDB_NEXT);
}
