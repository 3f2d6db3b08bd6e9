#include "embedded/store/table.h"

#include "base/deadline.h"
#include "embedded/store/pages.h"
#include "embedded/store/trap.h"

#include <unistd.h>

enum { NANOSECONDS_FOR_A_MOVE = 200, BYTES_IN_A_NANOSECOND = 8 };
enum { HEAD_KEY_BYTES = 5 }; // it is looked for before the format is known

void table_check(const char *path, int status) {
  bool is_damage = status == MDB_CORRUPTED || status == MDB_PAGE_NOTFOUND || status == MDB_CURSOR_FULL;
  if (status) fail(STORAGE, "%s: %s%s", path, is_damage ? "the catalog is damaged: " : "", mdb_strerror(status));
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
  *table = (Table){.path = path, .read_only = read_only};
  int status = mdb_txn_begin(env, NULL, read_only ? MDB_RDONLY : 0, &table->txn);
  if (status == MDB_READERS_FULL && mdb_reader_check(env, NULL) == MDB_SUCCESS)
    status = mdb_txn_begin(env, NULL, MDB_RDONLY, &table->txn);
  table_check(path, status);
  MDB_stat tree;
  table_check(path, mdb_env_stat(env, &tree));
  if (read_only && tree.ms_psize <= sysconf(_SC_PAGESIZE)) table->page_size = tree.ms_psize;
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
  WriteGuard *guard = table->guard;
  MDB_env *env = mdb_txn_env(table->txn);
  table_check(table->path, mdb_txn_commit(take_txn(table)));
  spill_trim(env);
  guard_seal(guard);
}

// The readers of an older format, which is what gets cleared, take a file that shrinks for a damaged one.
void table_end(Table *table) {
  if (table->dirty.spilled_bytes && !table->is_cleared) spill_trim(mdb_txn_env(table->txn));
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

static noreturn void fail_as_damaged(const Table *table, const char *cause) {
  fail(STORAGE, "%s: the catalog is damaged: %s", table->path, cause);
}

Text entry_value(const Table *table, Entry entry) {
  if (!entry.key.data) return entry.unverified;
  deadline_spend(entry.unverified.size / BYTES_IN_A_NANOSECOND);
  trap_set(table->path);
  Text value = entry_sound_value(entry);
  trap_clear();
  if (!value.data) fail_as_damaged(table, "a stored value does not match its checksum");
  return value;
}

// A page that was written to the wrong place has sound checksums, and another's number.
static void check_place(Table *table, const char *in_page) {
  const PageHeader *page = (const PageHeader *)(in_page - ((uintptr_t)in_page & (table->page_size - 1)));
  uintptr_t map = (uintptr_t)page - page->number * table->page_size;
  if (table->map && table->map != map) fail_as_damaged(table, "a page is in the wrong place");
  table->map = map;
}

// The key that it gives can be read.
static Entry move(Table *table, MDB_cursor *cursor, Text wanted, MDB_cursor_op operation) {
  if (!cursor) return (Entry){0};
  MDB_val key = val_of(wanted), value = {0};
  deadline_spend(NANOSECONDS_FOR_A_MOVE);
  trap_set(table->path);
  int status = mdb_cursor_get(cursor, &key, &value, operation);
  if (!status && key.mv_size) (void)((volatile const char *)key.mv_data)[key.mv_size - 1];
  trap_clear();
  if (!found(table, status)) return (Entry){0};
  if (table->page_size) check_place(table, key.mv_data);
  if (table->dirty.spilled_bytes) mapped_pages_add(&table->mapped, value.mv_data, value.mv_size);
  return (Entry){text_of_val(key), text_of_val(value)};
}

// A damaged key would hide its entry, or lead a search astray. So a reader believes that nothing lies between two
// neighbours only if both are sound, and lie on either side. True if the cursor is left on the one before.
static bool confirm_gap(Table *table, MDB_cursor *cursor, Text at) {
  if (!table->read_only || !at.size) return false;
  Entry after = move(table, cursor, at, MDB_SET_RANGE);
  Entry before = move(table, cursor, (Text){0}, after.key.data ? MDB_PREV : MDB_LAST);
  entry_value(table, before);
  entry_value(table, after);
  if ((after.key.data && text_compare(after.key, at) < 0) || (before.key.data && text_compare(before.key, at) >= 0))
    fail_as_damaged(table, "its keys are out of order");
  return before.key.data;
}

static void touch(const Table *table, Text key, Touch how) {
  if (table->guard) guard_touch(table->guard, key, how);
}

Entry table_find(Table *table, const Key *key) {
  touch(table, key_text(key), TOUCH_KEY);
  Entry entry = move(table, table->finder, key_text(key), MDB_SET_KEY);
  if (!entry.key.data && key->size > HEAD_KEY_BYTES) confirm_gap(table, table->finder, key_text(key));
  return entry;
}

Text table_get(Table *table, const Key *key) {
  return entry_value(table, table_find(table, key));
}

static void note_change(Table *table, const void *place, size_t size) {
  if (!dirty_pages_add(&table->dirty, place, size)) return;
  table_check(table->path, spill_pages(table->txn, table->guard, &table->dirty));
  mapped_pages_release(&table->mapped);
}

void table_put(Table *table, const Key *key, Text value) {
  Checksum checksum = checksum_of_part(key_text(key)) + checksum_of_part(value);
  touch(table, key_text(key), TOUCH_KEY);
  MDB_val name = val_of(key_text(key)), room = {value.size + sizeof checksum, NULL};
  table_check(table->path, mdb_cursor_put(table->finder, &name, &room, MDB_RESERVE));
  if (value.size) memcpy(room.mv_data, value.data, value.size);
  memcpy((char *)room.mv_data + value.size, &checksum, sizeof checksum);
  note_change(table, room.mv_data, sizeof(NodeHeader) + key->size + room.mv_size);
}

static void delete_at(Table *table, MDB_cursor *cursor, Text key, Entry found) {
  touch(table, key, TOUCH_DELETE);
  table_check(table->path, mdb_cursor_del(cursor, 0));
  note_change(table, found.key.data, 0);
}

void table_delete(Table *table, const Key *key) {
  Entry found = table_find(table, key);
  if (found.key.data) delete_at(table, table->finder, key_text(key), found);
}

void table_clear(Table *table) {
  guard_clear(table->guard);
  table->is_cleared = true;
  table_check(table->path, mdb_drop(table->txn, mdb_cursor_dbi(table->finder), 0));
}

void table_delete_all(Table *table, const Key *prefix) {
  Key from = *prefix;
  for (Walk walk; (walk = walk_from(table, &from, prefix->size)).suffix.data;) {
    from = key_of_text(walk.entry.key);
    delete_at(table, table->walker, key_text(&from), walk.entry);
  }
}

static void step(Walk *walk, Text from, MDB_cursor_op operation) {
  Entry entry = move(walk->table, walk->table->walker, from, operation);
  if (entry.key.data) touch(walk->table, entry.key, TOUCH_ONWARD);
  bool within = entry.key.data && text_starts_with(entry.key, walk->prefix);
  if (walk->table->read_only && entry.key.data && walk->entry.key.data && text_compare(entry.key, walk->entry.key) <= 0)
    fail_as_damaged(walk->table, "its keys are out of order");
  if (walk->table->read_only && !within) {
    entry_value(walk->table, entry);
    entry_value(walk->table, walk->entry);
  }
  walk->suffix = within ? text_after(entry.key, walk->prefix.size) : (Text){0};
  walk->entry = within ? entry : (Entry){0};
}

Walk walk_from(Table *table, const Key *from, size_t prefix_size) {
  Walk walk = {.table = table, .prefix = {from->bytes, prefix_size}};
  touch(table, key_text(from), TOUCH_ONWARD);
  bool is_just_before = confirm_gap(table, table->walker, key_text(from));
  step(&walk, key_text(from), is_just_before ? MDB_NEXT : from->size ? MDB_SET_RANGE : MDB_FIRST);
  return walk;
}

void walk_on(Walk *walk) {
  step(walk, (Text){0}, MDB_NEXT);
}
