// One LMDB transaction, as a sorted table of keys and values. What it returns points into the mapped file, or
// in one that writes, lasts until its next write.
// A value's checksum (entry.h) is verified and left off when it is read.
#pragma once

#include "embedded/store/entry.h"
#include "embedded/store/mapped_pages.h"
#include "embedded/store/spill.h"

#include <lmdb.h>

// Numbers are big-endian, so that keys sort as their parts do.
typedef struct {
  size_t size;
  char bytes[MAX_KEY_BYTES];
} Key;

static inline void key_add_number(Key *key, uint64_t number, size_t size) {
  for (size_t i = size; i-- > 0;) key->bytes[key->size++] = (char)(number >> (8 * i));
}

static inline uint64_t key_number(Text key, size_t at, size_t size) {
  uint64_t number = 0;
  for (size_t i = at; i < at + size && i < key.size; i++) number = number << 8 | (unsigned char)key.data[i];
  return number;
}

// The text is a stored key, or part of one.
static inline Key key_of_text(Text text) {
  Key key;
  key.size = MIN(text.size, (size_t)MAX_KEY_BYTES);
  memcpy(key.bytes, text.data, key.size);
  return key;
}

static inline Text key_text(const Key *key) {
  return (Text){key->bytes, key->size};
}

// One that was never begun reads as empty.
typedef struct {
  MDB_txn *txn;
  MDB_cursor *finder, *walker; // two, so that a walk may look things up
  const char *path;
  bool read_only;
  WriteGuard *guard; // of one that writes
  DirtyPages dirty;
  MappedPages mapped;
  bool is_cleared;
  uintptr_t page_size, map; // where the first page that was read says that the map begins; 0 until then
} Table;

// Fails with STORAGE unless `status` is success.
void table_check(const char *path, int status);

void table_begin(Table *table, MDB_env *env, const char *path, bool read_only);
void table_commit(Table *table);
void table_end(Table *table); // also one that was never begun

// A reading table can let go of its commit, and take up the latest again at little cost.
void table_pause(Table *table);
void table_resume(Table *table);

// `data` is NULL if the key is absent.
Text table_get(Table *table, const Key *key);
void table_put(Table *table, const Key *key, Text value);
void table_delete(Table *table, const Key *key);
void table_delete_all(Table *table, const Key *prefix);

void table_clear(Table *table);

Entry table_find(Table *table, const Key *key);

// Fails with STORAGE if it is damaged.
Text entry_value(const Table *table, Entry entry);

// A walk over the keys that begin with a prefix. A table has one at a time.
typedef struct {
  Table *table;
  Text prefix;
  Text suffix; // `data` is NULL at the end
  Entry entry;
} Walk;

// Starts at the first key that is not below `from`, of which `prefix_size` bytes are the prefix.
Walk walk_from(Table *table, const Key *from, size_t prefix_size);
void walk_on(Walk *walk);

static inline Text walk_value(const Walk *walk) {
  return entry_value(walk->table, walk->entry);
}

#define EACH_KEY(walk, table, prefix)                                                                                  \
  for (Walk walk = walk_from(table, prefix, (prefix)->size); (walk).suffix.data; walk_on(&(walk)))
