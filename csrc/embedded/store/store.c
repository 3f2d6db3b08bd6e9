#include "embedded/store/store.h"

#include "embedded/store/environment.h"
#include "embedded/store/file_check.h"
#include "embedded/store/page_scan.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_SPARES = 4 };

struct Store {
  Store *next;
  Environment *environment;
  size_t users, spare_count;
  Spare *spares;
  bool temporary;
  char path[PATH_MAX];
};

// The list, and the users and spares of each store, are under the guard of the environments.
static Store *stores;

// Gives `made`, or the store that this process already has of that name and file.
static Store *enlist(Store *made) {
  Store *store = stores;
  while (store && !(store->environment == made->environment && strcmp(store->path, made->path) == 0))
    store = store->next;
  if (store) {
    environment_release(made->environment);
  } else {
    made->next = stores;
    store = stores = made;
  }
  store->users++;
  return store;
}

Store *store_open(const char *path, bool create) {
  Store *made = calloc(1, sizeof *made);
  if (!made) fail(LIMIT, "out of memory");
  Error error;
  environments_enter();
  made->environment = environment_open(path, create, made->path, &error);
  Store *store = made->environment ? enlist(made) : NULL;
  environments_leave();
  if (store != made) free(made);
  if (!store) fail(error.code, "%s", error.message);
  return store;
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
  mdb_env_set_flags(store->environment->env, MDB_NOSYNC, 1);
  remove_files_of(store);
  return store;
}

void store_retain(Store *store) {
  environments_enter();
  store->users++;
  environments_leave();
}

static void destroy(Store *store) {
  Store **link = &stores;
  while (*link != store) link = &(*link)->next;
  *link = store->next;
  while (store->spares) {
    Spare *spare = store->spares;
    store->spares = spare->next;
    spare->destroy(spare);
  }
  environment_release(store->environment);
  free(store);
}

void store_release(Store *store) {
  environments_enter();
  if (--store->users == 0 && !store_is_inherited(store)) destroy(store);
  environments_leave();
}

bool store_is_inherited(const Store *store) {
  return store->environment->inherited;
}

bool store_is_replaced(Store *store) {
  Environment *environment = store->environment;
  struct stat status;
  if (store->temporary || stat(store->path, &status)) return false;
  if (!is_same_file(&status, &environment->file)) return true;
  // No commit is shorter than the one before it.
  if (status.st_size < environment->largest)
    fail(INVALID_FILE,
         "%s: the file was truncated while it was open; put another in its place with `vitrine backup --replace`",
         store->path);
  if (status.st_size > environment->largest)
    environment->largest = MIN(status.st_size, (off_t)committed_size(environment->env));
  return false;
}

bool store_lacks_lock_file(const Store *store) {
  return store->environment->standing == GUEST_OF_OTHER_LOCK;
}

const char *store_path(const Store *store) {
  return store->path;
}

int64_t store_size(const Store *store) {
  struct stat status;
  if (fstat(store->environment->descriptor, &status)) fail_system(store->path);
  return status.st_size;
}

void store_hold_latest(Arena *arena, Store *store) {
  Environment *environment = store->environment;
  if (environment->standing == MEMBER) return;
  while (!environment_hold(arena, environment, environment_latest(environment))) continue;
}

void store_hold(Arena *arena, Store *store, size_t txn_id) {
  Environment *environment = store->environment;
  if (environment->standing != MEMBER && !environment_hold(arena, environment, txn_id))
    fail(STORAGE,
         "%s: writers have moved on, and cannot know of a long read here, since %s; share the file's folder, writable",
         store->path,
         environment->standing == GUEST_OF_MOUNT ? "this is a read-only mount" : "they use another lock file");
}

Texts store_scan(Arena *arena, Store *store) {
  PageScan scan = {.arena = arena, .descriptor = store->environment->descriptor};
  scan_run(&scan);
  return scan.problems;
}

void store_begin_reading(Store *store, Table *table) {
  table_begin(table, store->environment->env, store->path, true);
}

static void release(void *store) {
  store_release(store);
}

WaitingPlace *store_join_line(Arena *arena, Store *store) {
  *arena_defer(arena, release) = store;
  store_retain(store);
  return line_join(arena, store->environment);
}

bool store_try_lock(Store *store) {
  if (store_lacks_lock_file(store))
    fail(STORAGE,
         "%s: another process uses this file with another lock file than %s" LOCK_SUFFIX ", so this one can only "
         "read it. That follows if only the file is mounted or linked, and not its folder, or if the lock file is "
         "removed while in use",
         store->path, store->path);
  return environment_try_lock(store->environment);
}

void store_unlock(Store *store) {
  environment_unlock(store->environment);
}

void store_begin_writing(Arena *arena, Store *store, Table *table) {
  const Environment *environment = store->environment;
  if (!environment->writable) fail(READ_ONLY, "%s: this process may not write the file", store->path);
  if (environment->standing != MEMBER) fail(READ_ONLY, "%s: its lock file is on a read-only mount", store->path);
  if (!store->temporary && !is_file_at(&environment->file, store->path))
    fail(STORAGE, "%s: the file was removed or replaced after it was opened; open it again", store->path);
  // A reader that was killed would keep its pages from ever being used again.
  table_check(store->path, mdb_reader_check(environment->env, NULL));
  WriteGuard *guard = guard_new(arena, store->path, environment->descriptor, environment->claim);
  table_begin(table, environment->env, store->path, false);
  table->guard = guard;
}

Spare *store_take_spare(Store *store) {
  environments_enter();
  Spare *spare = store->spares;
  if (spare) {
    store->spares = spare->next;
    store->spare_count--;
  }
  environments_leave();
  return spare;
}

void store_give_spare(Store *store, Spare *spare) {
  environments_enter();
  bool kept = store->spare_count < MAX_SPARES;
  if (kept) {
    spare->next = store->spares;
    store->spares = spare;
    store->spare_count++;
  }
  environments_leave();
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
