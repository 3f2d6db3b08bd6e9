#include "embedded/store/spill.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define DATABASE_NAME "\xff" // after all keys

// At each spill LMDB sorts the numbers of all spilled pages, so spills grow with the transaction.
enum { SMALLEST_SPILL = 4 << 20, SPILLED_FOR_ONE_DIRTY = 32, USUAL_PAGE = 4096 };

// LMDB wants room for twice the pages of a value.
enum { PAGES_THAT_NEVER_FIT = 1 << 16 };

bool dirty_pages_add(DirtyPages *dirty, const void *place, size_t size) {
  uintptr_t at = (uintptr_t)place;
  bool is_near = MAX(at, dirty->last_place) - MIN(at, dirty->last_place) < USUAL_PAGE;
  dirty->bytes += is_near ? size : MAX(size, (size_t)USUAL_PAGE);
  dirty->last_place = at;
  return dirty->bytes > MAX((size_t)SMALLEST_SPILL, dirty->spilled_bytes / SPILLED_FOR_ONE_DIRTY);
}

static size_t page_size_of(MDB_env *env) {
  MDB_stat tree = {0};
  mdb_env_stat(env, &tree);
  return tree.ms_psize;
}

// Before 0.9.25, LMDB never frees its list of a transaction's spilled pages: 8 bytes for each.
static int put_too_much(MDB_txn *txn, MDB_dbi main) {
  MDB_val name = {sizeof DATABASE_NAME - 1, DATABASE_NAME};
  MDB_val room = {PAGES_THAT_NEVER_FIT * page_size_of(mdb_txn_env(txn)), NULL};
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable();
#endif
  int status = mdb_put(txn, main, &name, &room, MDB_RESERVE);
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable();
#endif
  return status == MDB_INCOMPATIBLE ? MDB_SUCCESS : status ? status : MDB_VERSION_MISMATCH;
}

int spill_pages(MDB_txn *txn, WriteGuard *guard, DirtyPages *dirty) {
  *dirty = (DirtyPages){.spilled_bytes = dirty->spilled_bytes + dirty->bytes};
  guard_touch(guard, TEXT(DATABASE_NAME), TOUCH_DELETE);
  MDB_dbi main = 0, named = 0;
  int status = mdb_dbi_open(txn, NULL, 0, &main);
  if (!status) status = mdb_dbi_open(txn, DATABASE_NAME, MDB_CREATE, &named);
  if (!status) status = put_too_much(txn, main);
  return status ? status : mdb_drop(txn, named, 1);
}

size_t committed_size(MDB_env *env) {
  MDB_envinfo info = {0};
  mdb_env_info(env, &info);
  return (info.me_last_pgno + 1) * page_size_of(env);
}

void spill_trim(MDB_env *env) {
  int descriptor = -1;
  struct stat status;
  off_t size = (off_t)committed_size(env);
  if (!mdb_env_get_fd(env, &descriptor) && !fstat(descriptor, &status) && status.st_size > size)
    (void)!ftruncate(descriptor, size);
}
