#include "embedded/store/environment.h"

#include "embedded/store/file_check.h"
#include "embedded/store/layout.h"
#include "embedded/store/marks.h"
#include "embedded/store/trap.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define WIDEST_MAP ((size_t)1 << (sizeof(size_t) > 4 ? 38 : 30))
#define NARROWEST_MAP ((size_t)1 << 24)
enum { MAX_READERS = 4096, FILE_MODE = 0666 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Environment *environments; // of this process, and not its parent's

void environments_enter(void) {
  pthread_mutex_lock(&mutex);
}

void environments_leave(void) {
  pthread_mutex_unlock(&mutex);
}

// A child that kept the descriptors would keep its parent's lock, even after the parent died.
static void disown_environments(void) {
  for (; environments; environments = environments->next) {
    close(environments->descriptor);
    if (environments->claim >= 0) close(environments->claim);
    environments->inherited = true;
  }
  environments_leave();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(environments_enter, environments_leave, disown_environments);
}

void fail_system(const char *path) {
  fail(errno == ENOENT || errno == ENOTDIR ? NOT_FOUND : STORAGE, "%s: %s", path, strerror(errno));
}

static void destroy(Environment *environment) {
  if (environment->env) mdb_env_close(environment->env);
  if (environment->descriptor >= 0) close(environment->descriptor);
  if (environment->claim >= 0) close(environment->claim);
  free(environment);
}

static Environment *find_by_lock_file(const struct stat *lock_file) {
  Environment *found = environments;
  while (found && !(found->standing == MEMBER && is_same_file(&found->lock_file, lock_file))) found = found->next;
  return found;
}

static int find_open_lock_file(const struct stat *lock_file) {
  const Environment *found = find_by_lock_file(lock_file);
  return found ? found->claim : -1;
}

static Environment *find_by_file(const struct stat *file, Standing standing) {
  Environment *found = environments;
  while (found && !(found->standing == standing && is_same_file(&found->file, file))) found = found->next;
  return found;
}

typedef struct {
  const char *path;
  bool create;
  Environment *made, *shared;
  Table table;
  bool is_lock_new, is_outdated;
} Opening;

static void open_data_file(Environment *made, const char *path, bool create) {
  if (stat(path, &made->file) == 0 && !S_ISREG(made->file.st_mode))
    fail(INVALID_FILE, "%s: not a vitrine catalog, but a %s", path,
         S_ISDIR(made->file.st_mode) ? "folder" : "special file");
  made->descriptor = open(path, O_RDONLY | O_CLOEXEC | (create ? O_CREAT : 0), FILE_MODE);
  if (made->descriptor < 0 && errno == ENOENT)
    fail(NOT_FOUND, "%s: %s", path, create ? "its folder does not exist" : "no such catalog");
  if (made->descriptor < 0 || fstat(made->descriptor, &made->file) || !realpath(path, made->path)) fail_system(path);
  if (!made->file.st_size && !create) fail(NOT_FOUND, "%s: no such catalog; the file is empty", path);
  if (made->file.st_size) file_check_beginning(made->descriptor, path);
  made->writable = faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
  if (!made->writable && errno == EROFS) made->standing = GUEST_OF_MOUNT;
}

static void claim_lock_file(Opening *opening, Environment *made) {
  const Environment *namesake = find_by_file(&made->file, MEMBER);
  snprintf(made->lock_path, sizeof made->lock_path, "%s" LOCK_SUFFIX, made->path);
  bool is_new = access(made->lock_path, F_OK) != 0;
  int claim = lock_file_claim(&(LockRequest){made->descriptor, made->path, made->lock_path,
                                             namesake ? namesake->lock_path : NULL, find_open_lock_file});
  if (claim == LOCK_OUTDATED) {
    opening->is_outdated = true;
  } else if (claim == LOCK_ELSEWHERE) {
    made->standing = GUEST_OF_OTHER_LOCK;
  } else if (claim == LOCK_FAILED && errno == EROFS) {
    made->standing = GUEST_OF_MOUNT;
  } else if (claim == LOCK_FAILED && errno == EACCES) {
    fail(STORAGE, "%s: even a reader must be allowed to write %s", opening->path, made->lock_path);
  } else if (claim == LOCK_FAILED || fstat(claim, &made->lock_file)) {
    table_check(made->lock_path, errno);
  } else {
    opening->shared = find_by_lock_file(&made->lock_file);
    opening->is_lock_new = is_new && !opening->shared;
    if (!opening->shared) made->claim = claim;
  }
}

static int map(Environment *made, size_t size) {
  int status = mdb_env_create(&made->env);
  if (status) return status;
  trap_prepare(made->env);
  mdb_env_set_mapsize(made->env, size);
  mdb_env_set_maxdbs(made->env, SPILL_DATABASES);
  mdb_env_set_maxreaders(made->env, MAX_READERS);
  unsigned access = made->standing != MEMBER ? MDB_RDONLY | MDB_NOLOCK : made->writable ? 0 : MDB_RDONLY;
  status = mdb_env_open(made->env, made->path, MDB_NOSUBDIR | MDB_NOTLS | access, FILE_MODE);
  if (!status) return status;
  mdb_env_close(made->env);
  made->env = NULL;
  // The map is only address space, but a process may be given little of it. Valgrind says that with EINVAL.
  return (status == ENOMEM || status == EINVAL) && size > NARROWEST_MAP ? map(made, size / 2) : status;
}

// LMDB knows a reader by its process id, and locks the byte of that number when the first read begins.
static void enrol(const Environment *made, const char *path) {
  MDB_txn *txn = NULL;
  int status = mdb_txn_begin(made->env, NULL, MDB_RDONLY, &txn);
  if (!status) mdb_txn_abort(txn);
  if (status == EAGAIN || status == EACCES)
    fail(STORAGE,
         "%s: a process in another container has it open under the same process id, %d; let the containers share "
         "their process ids, or mount the catalog read-only",
         path, (int)getpid());
}

// The build refuses it too, but the library may have been replaced since.
static void refuse_other_lmdb(const char *path) {
  int major, minor, patch;
  mdb_version(&major, &minor, &patch);
  if (MDB_VERINT(major, minor, patch) >= MDB_VERINT(0, 9, 90))
    fail(UNSUPPORTED_FORMAT,
         "%s: vitrine needs LMDB 0.9, and has been given %d.%d.%d, whose files are of another format", path, major,
         minor, patch);
}

static void open_environment(void *context) {
  Opening *opening = context;
  const char *path = opening->path;
  Environment *made = opening->made = calloc(1, sizeof *made);
  if (!made) fail(LIMIT, "out of memory");
  made->descriptor = made->claim = -1;
  refuse_other_lmdb(path);
  open_data_file(made, path, opening->create);
  if (made->standing == MEMBER) claim_lock_file(opening, made);
  if (made->standing != MEMBER) opening->shared = find_by_file(&made->file, made->standing);
  if (opening->shared || opening->is_outdated) return;

  int status = map(made, WIDEST_MAP);
  if (status == MDB_INVALID || status == MDB_VERSION_MISMATCH)
    fail(INVALID_FILE, "%s: not a vitrine catalog, or a truncated one", path);
  table_check(path, status);
  // LMDB has opened both files anew, by name.
  opening->is_outdated = !is_file_at(&made->file, made->path) ||
                         (made->standing == MEMBER && !is_file_at(&made->lock_file, made->lock_path));
  if (opening->is_outdated) return;
  table_check(path, mdb_reader_check(made->env, NULL));
  enrol(made, path);
  if (made->standing != MEMBER) mark_set(made->descriptor, COMMIT_MARKS + (off_t)environment_latest(made));
  file_check_length(made->env, path);
  table_begin(&opening->table, made->env, path, true);
  format_read(&opening->table);
  marks_clear(made->descriptor, COMMIT_MARKS, MARK_RANGE);
}

Environment *environment_open(const char *path, bool create, char resolved[PATH_MAX], Error *error) {
  Opening opening = {.path = path, .create = create};
  bool opened = attempt(error, open_environment, &opening);
  table_end(&opening.table);
  if (opened) memcpy(resolved, opening.made->path, PATH_MAX);
  if (!opened && opening.is_lock_new && error->code != STORAGE) unlink(opening.made->lock_path);
  if (opened && !opening.shared && !opening.is_outdated) {
    opening.made->next = environments;
    opening.made->users = 1;
    return environments = opening.made;
  }
  if (opening.made) destroy(opening.made);
  if (!opened) return NULL;
  if (opening.is_outdated) return environment_open(path, create, resolved, error);
  opening.shared->users++;
  return opening.shared;
}

void environment_release(Environment *environment) {
  if (--environment->users || environment->inherited) return;
  Environment **link = &environments;
  while (*link != environment) link = &(*link)->next;
  *link = environment->next;
  destroy(environment);
}

size_t environment_latest(const Environment *environment) {
  MDB_envinfo info = {0};
  mdb_env_info(environment->env, &info);
  return info.me_last_txnid;
}

static bool would_overwrite_a_guest(const Environment *environment) {
  return mark_find(environment->descriptor, COMMIT_MARKS, COMMIT_MARKS + (off_t)environment_latest(environment) - 1) >=
         0;
}

bool environment_try_lock(Environment *environment) {
  environments_enter();
  int problem = environment->locked ? EWOULDBLOCK : 0;
  if (!problem && flock(environment->descriptor, LOCK_EX | LOCK_NB)) problem = errno;
  if (!problem && would_overwrite_a_guest(environment)) {
    flock(environment->descriptor, LOCK_UN);
    problem = EWOULDBLOCK;
  }
  environment->locked |= !problem;
  environments_leave();
  if (problem != EWOULDBLOCK) table_check(environment->path, problem);
  return !problem;
}

void environment_unlock(Environment *environment) {
  environments_enter();
  flock(environment->descriptor, LOCK_UN);
  environment->locked = false;
  environments_leave();
}

static void end_guest_call(void *resource) {
  Environment *environment = resource;
  environments_enter();
  if (!--environment->guest_calls && !environment->inherited)
    marks_clear(environment->descriptor, COMMIT_MARKS, MARK_RANGE);
  environment_release(environment);
  environments_leave();
}

bool environment_hold(Arena *arena, Environment *environment, size_t txn_id) {
  *arena_defer(arena, end_guest_call) = environment;
  environments_enter();
  environment->users++;
  if (!environment->guest_calls++) environment->held_from = SIZE_MAX;
  bool is_marked = txn_id >= environment->held_from || mark_set(environment->descriptor, COMMIT_MARKS + (off_t)txn_id);
  // A writer that looked for marks just before this one is making the commit after the latest.
  if (is_marked && environment_latest(environment) <= txn_id + 1)
    environment->held_from = MIN(environment->held_from, txn_id);
  bool is_held = txn_id >= environment->held_from;
  environments_leave();
  if (!is_marked) fail_system(environment->path);
  return is_held;
}
