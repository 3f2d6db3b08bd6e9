#include "embedded/store/file_check.h"

#include "embedded/store/table.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define LMDB_MAGIC 0xBEEFC0DEU
enum { MAGIC_OFFSET = sizeof(size_t) + 8, FREE_PAGES_DBI = 0 };

bool file_is_lmdb(int descriptor) {
  uint32_t magic = 0;
  return pread(descriptor, &magic, sizeof magic, MAGIC_OFFSET) == sizeof magic && magic == LMDB_MAGIC;
}

void file_check_beginning(int descriptor, const char *path) {
  if (!file_is_lmdb(descriptor)) fail(INVALID_FILE, "%s: not a vitrine catalog", path);
}

static sigjmp_buf fault;

static void on_fault(int signal) {
  (void)signal;
  siglongjmp(fault, 1);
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

// The list of free pages may itself lie in the missing part, where a read raises SIGBUS.
static bool pages_are_free(MDB_env *env, size_t first, size_t last) {
  MDB_txn *txn = NULL;
  MDB_cursor *cursor = NULL;
  volatile bool all_free = false;
  if (mdb_txn_begin(env, NULL, MDB_RDONLY, &txn)) return false;
  if (mdb_cursor_open(txn, FREE_PAGES_DBI, &cursor) == MDB_SUCCESS) {
    struct sigaction guard = {.sa_handler = on_fault}, former;
    sigaction(SIGBUS, &guard, &former);
    if (!sigsetjmp(fault, 1)) all_free = count_free_pages(cursor, first, last) == last - first + 1;
    sigaction(SIGBUS, &former, NULL);
    mdb_cursor_close(cursor);
  }
  mdb_txn_abort(txn);
  return all_free;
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
