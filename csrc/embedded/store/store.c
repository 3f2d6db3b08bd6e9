#include "embedded/store/store.h"

#include "embedded/store/file_check.h"
#include "embedded/store/layout.h"
#include "embedded/store/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define WIDEST_MAP ((size_t)1 << (sizeof(size_t) > 4 ? 38 : 30))
#define NARROWEST_MAP ((size_t)1 << 24)
enum { MAX_READERS = 4096, MAX_SPARES = 4, FILE_MODE = 0666 };

struct Store {
  Store *next;
  MDB_env *env;
  int descriptor;        // which the writer locks
  int claim;             // on the lock file
  _Atomic off_t largest; // that the file has been seen to be
  dev_t device;
  ino_t inode;
  size_t users, spare_count;
  Spare *spares;
  bool writable, locked, inherited, temporary;
  char path[PATH_MAX];
};

// Guards the list, and the users, spares and lock of each store.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Store *stores;

static void enter(void) {
  pthread_mutex_lock(&mutex);
}

static void leave(void) {
  pthread_mutex_unlock(&mutex);
}

// A child that kept the descriptor would keep its parent's lock, even after the parent died.
static void disown_stores(void) {
  for (Store *store = stores; store; store = store->next) {
    if (!store->inherited) close(store->descriptor);
    if (!store->inherited && store->claim >= 0) close(store->claim);
    store->inherited = true;
  }
  leave();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(enter, leave, disown_stores);
}

static noreturn void fail_system(const char *path) {
  fail(errno == ENOENT || errno == ENOTDIR ? NOT_FOUND : STORAGE, "%s: %s", path, strerror(errno));
}

static void destroy(Store *store) {
  while (store->spares) {
    Spare *spare = store->spares;
    store->spares = spare->next;
    spare->destroy(spare);
  }
  if (store->env) mdb_env_close(store->env);
  if (store->descriptor >= 0) close(store->descriptor);
  if (store->claim >= 0) close(store->claim);
  free(store);
}

static int open_environment(Store *store, size_t map_size) {
  int status = mdb_env_create(&store->env);
  if (status) return status;
  mdb_env_set_mapsize(store->env, map_size);
  mdb_env_set_maxreaders(store->env, MAX_READERS);
  status =
      mdb_env_open(store->env, store->path, MDB_NOSUBDIR | MDB_NOTLS | (store->writable ? 0 : MDB_RDONLY), FILE_MODE);
  if (!status) return status;
  mdb_env_close(store->env);
  store->env = NULL;
  // The map is only address space, but a process may be given little of it.
  return status == ENOMEM && map_size > NARROWEST_MAP ? open_environment(store, map_size / 2) : status;
}

typedef struct {
  const char *path;
  bool create;
  Store *made, *shared;
  Table table;
  char lock_path[PATH_MAX + sizeof LOCK_SUFFIX];
  bool is_lock_new;
} Opening;

static void open_file(Store *store, const char *path, bool create) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    fail(INVALID_FILE, "%s: not a vitrine catalog, but a %s", path,
         S_ISDIR(status.st_mode) ? "folder" : "special file");
  store->descriptor = open(path, O_RDONLY | O_CLOEXEC | (create ? O_CREAT : 0), FILE_MODE);
  if (store->descriptor < 0 && errno == ENOENT)
    fail(NOT_FOUND, "%s: %s", path, create ? "its folder does not exist" : "no such catalog");
  if (store->descriptor < 0 || fstat(store->descriptor, &status) || !realpath(path, store->path)) fail_system(path);
  if (!status.st_size && !create) fail(NOT_FOUND, "%s: no such catalog; the file is empty", path);
  if (status.st_size && !file_is_lmdb(store->descriptor)) fail(INVALID_FILE, "%s: not a vitrine catalog", path);
  store->device = status.st_dev;
  store->inode = status.st_ino;
  store->writable = faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

static void open_store(void *context) {
  Opening *opening = context;
  Store *store = opening->made = calloc(1, sizeof(Store));
  if (!store) fail(LIMIT, "out of memory");
  store->descriptor = store->claim = -1;
  open_file(store, opening->path, opening->create);
  for (opening->shared = stores; opening->shared; opening->shared = opening->shared->next) {
    const Store *other = opening->shared;
    if (!other->inherited && other->device == store->device && other->inode == store->inode) return;
  }

  snprintf(opening->lock_path, sizeof opening->lock_path, "%s" LOCK_SUFFIX, store->path);
  opening->is_lock_new = access(opening->lock_path, F_OK) != 0;
  store->claim = lock_file_claim(opening->lock_path, store->inode);
  // On a read-only file system LMDB does without.
  int status = store->claim < 0 && errno != EROFS ? errno : open_environment(store, WIDEST_MAP);
  if (status == MDB_INVALID || status == MDB_VERSION_MISMATCH)
    fail(INVALID_FILE, "%s: not a vitrine catalog, or a truncated one", opening->path);
  if (status == EACCES)
    fail(STORAGE, "%s: even a reader must be allowed to write %s" LOCK_SUFFIX, opening->path, store->path);
  table_check(opening->path, status);
  table_check(opening->path, mdb_reader_check(store->env, NULL));
  file_check_length(store->env, opening->path);
  table_begin(&opening->table, store->env, opening->path, true);
  head_read(&opening->table);
}

Store *store_open(const char *path, bool create) {
  Opening opening = {.path = path, .create = create};
  Error error;
  enter();
  bool opened = attempt(&error, open_store, &opening);
  table_end(&opening.table);
  Store *store = opening.shared ? opening.shared : opening.made;
  if (opened && !opening.shared) {
    store->next = stores;
    stores = store;
  } else if (opening.made) {
    destroy(opening.made);
  }
  if (opened) store->users++; // NOLINT(clang-analyzer-unix.Malloc): what was destroyed is not `store`
  leave();
  if (opened) return store;
  if (opening.is_lock_new && error.code != STORAGE) unlink(opening.lock_path);
  fail(error.code, "%s", error.message);
}

static void remove_files_of(const Store *store) {
  char lock_path[PATH_MAX + sizeof LOCK_SUFFIX];
  snprintf(lock_path, sizeof lock_path, "%s" LOCK_SUFFIX, store->path);
  if (unlink(store->path)) fail_system(store->path);
  if (unlink(lock_path) && errno != ENOENT) fail_system(lock_path);
}

Store *store_open_temporary(const char *path) {
  if (access(path, F_OK) == 0) fail(STORAGE, "%s: the file exists", path);
  Store *store = store_open(path, true);
  store->temporary = true;
  mdb_env_set_flags(store->env, MDB_NOSYNC, 1);
  remove_files_of(store);
  return store;
}

void store_retain(Store *store) {
  enter();
  store->users++;
  leave();
}

void store_release(Store *store) {
  enter();
  if (--store->users == 0 && !store->inherited) {
    Store **link = &stores;
    while (*link != store) link = &(*link)->next;
    *link = store->next;
    destroy(store);
  }
  leave();
}

bool store_is_inherited(const Store *store) {
  return store->inherited;
}

bool store_is_replaced(Store *store) {
  struct stat status;
  if (store->temporary || stat(store->path, &status)) return false;
  if (status.st_dev != store->device || status.st_ino != store->inode) return true;
  // LMDB never shortens a file, and to read past its end would raise SIGBUS.
  if (status.st_size < store->largest)
    fail(INVALID_FILE, "%s: the file was truncated while it was open; replace a catalog by renaming", store->path);
  store->largest = status.st_size;
  return false;
}

const char *store_path(const Store *store) {
  return store->path;
}

int64_t store_size(const Store *store) {
  struct stat status;
  if (fstat(store->descriptor, &status)) fail_system(store->path);
  return status.st_size;
}

void store_begin_reading(Store *store, Table *table) {
  table_begin(table, store->env, store->path, true);
}

bool store_try_lock(Store *store) {
  enter();
  int problem = store->locked ? EWOULDBLOCK : 0;
  if (!problem && flock(store->descriptor, LOCK_EX | LOCK_NB)) problem = errno;
  store->locked |= !problem;
  leave();
  if (problem != EWOULDBLOCK) table_check(store->path, problem);
  return !problem;
}

void store_unlock(Store *store) {
  enter();
  flock(store->descriptor, LOCK_UN);
  store->locked = false;
  leave();
}

void store_begin_writing(Store *store, Table *table) {
  if (!store->writable) fail(READ_ONLY, "%s: this process may not write the file", store->path);
  struct stat status;
  if (!store->temporary &&
      (stat(store->path, &status) || status.st_dev != store->device || status.st_ino != store->inode))
    fail(STORAGE, "%s: the file was removed or replaced after it was opened; open it again", store->path);
  // A reader that was killed would keep its pages from ever being used again.
  table_check(store->path, mdb_reader_check(store->env, NULL));
  table_begin(table, store->env, store->path, false);
}

Spare *store_take_spare(Store *store) {
  enter();
  Spare *spare = store->spares;
  if (spare) {
    store->spares = spare->next;
    store->spare_count--;
  }
  leave();
  return spare;
}

void store_give_spare(Store *store, Spare *spare) {
  enter();
  bool kept = store->spare_count < MAX_SPARES;
  if (kept) {
    spare->next = store->spares;
    store->spares = spare;
    store->spare_count++;
  }
  leave();
  if (!kept) spare->destroy(spare);
}

typedef struct {
  Store *store;
  bool locked;
} Dropping;

static void remove_files(void *context) {
  Dropping *dropping = context;
  dropping->locked = store_try_lock(dropping->store);
  if (dropping->locked) remove_files_of(dropping->store);
}

bool store_drop(const char *path) {
  Dropping dropping = {.store = store_open(path, false)};
  Error error;
  bool succeeded = attempt(&error, remove_files, &dropping);
  if (dropping.locked) store_unlock(dropping.store);
  store_release(dropping.store);
  if (!succeeded) fail(error.code, "%s", error.message);
  return dropping.locked;
}

bool store_exists(const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode)) return false;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  bool exists = file_is_lmdb(descriptor);
  close(descriptor);
  return exists;
}
