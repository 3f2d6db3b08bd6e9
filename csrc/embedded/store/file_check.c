#include "embedded/store/file_check.h"

#include "embedded/store/pages.h"
#include "embedded/store/table.h"
#include "embedded/store/trap.h"

#include <sys/stat.h>
#include <unistd.h>

enum { FREE_PAGES_DBI = 0 };

bool file_is_lmdb(int descriptor) {
  Meta meta = {0};
  if (pread(descriptor, &meta, sizeof meta, 0) > 0 && meta.magic == LMDB_MAGIC) return true;
  return metas_read(descriptor, &meta) > 0;
}

void file_check_beginning(int descriptor, const char *path) {
  if (!file_is_lmdb(descriptor)) fail(INVALID_FILE, "%s: not a vitrine catalog", path);
  Meta meta;
  // A shorter one is still being made, or LMDB refuses it itself.
  if (lseek(descriptor, 0, SEEK_END) >= META_PAGES * sysconf(_SC_PAGESIZE) &&
      metas_read(descriptor, &meta) < META_PAGES)
    fail(STORAGE, "%s: the catalog is damaged in its first two pages; a backup with --salvage saves what is sound",
         path);
}

// Each value is a count, and then that many page numbers.
static size_t count_free_pages(MDB_cursor *cursor, size_t first, size_t last) {
  size_t count = 0;
  MDB_val key, pages;
  while (mdb_cursor_get(cursor, &key, &pages, MDB_NEXT) == MDB_SUCCESS) {
    size_t listed = 0, page = 0;
    memcpy(&listed, pages.mv_data, sizeof listed);
    for (size_t i = 1; i <= listed && i < pages.mv_size / sizeof page; i++) {
      memcpy(&page, (const char *)pages.mv_data + i * sizeof page, sizeof page);
      count += page >= first && page <= last;
    }
  }
  return count;
}

typedef struct {
  MDB_cursor *cursor;
  size_t first, last, free;
} Tail;

// The list of free pages may itself lie in the missing part.
static void count_in_tail(void *context) {
  Tail *tail = context;
  trap_set("");
  tail->free = count_free_pages(tail->cursor, tail->first, tail->last);
  trap_clear();
}

static bool pages_are_free(MDB_env *env, size_t first, size_t last) {
  MDB_txn *txn = NULL;
  Tail tail = {.first = first, .last = last};
  Error error;
  if (mdb_txn_begin(env, NULL, MDB_RDONLY, &txn)) return false;
  if (mdb_cursor_open(txn, FREE_PAGES_DBI, &tail.cursor) == MDB_SUCCESS) {
    attempt(&error, count_in_tail, &tail);
    mdb_cursor_close(tail.cursor);
  }
  mdb_txn_abort(txn);
  return tail.free == last - first + 1;
}

static size_t file_size(MDB_env *env) {
  int descriptor = -1;
  struct stat status;
  return mdb_env_get_fd(env, &descriptor) || fstat(descriptor, &status) ? 0 : (size_t)status.st_size;
}

void file_check_length(MDB_env *env, const char *path) {
  MDB_envinfo info;
  MDB_stat tree;
  table_check(path, mdb_env_info(env, &info));
  table_check(path, mdb_env_stat(env, &tree));
  size_t size = file_size(env), needed = (info.me_last_pgno + 1) * tree.ms_psize;
  if (size >= needed) return;
  // LMDB never writes a page that it took and freed in one transaction, so a sound file can end early.
  if (size % tree.ms_psize == 0 && pages_are_free(env, size / tree.ms_psize, info.me_last_pgno)) return;
  if (file_size(env) > size) {
    file_check_length(env, path); // a writer has used those pages meanwhile
    return;
  }
  fail(INVALID_FILE, "%s: the catalog is truncated: it has %zu bytes of %zu", path, size, needed);
}
