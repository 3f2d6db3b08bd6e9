// A walk on a catalog file.
//
// While a commit is read, LMDB reuses no page that is freed after it, so the file grows with each later commit. Nothing
// tells a loop that was left from one that is slow, and its process may never call again. So a thread watches the long
// walks. When commits overtake one, it *spools* it: it writes the remaining records to a file that has no name, and
// lets go of the commit. Each commit earns it a fixed number of bytes, which keeps the spool in proportion to the
// growth that it ends. The walks of one commit share a place among LMDB's readers, and a spool.
#include "binding/file.h"

#include "base/tape.h"
#include "binding/to_lua.h"
#include "binding/walk.h"
#include "embedded/source/file_source.h"
#include "embedded/store/trap.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#define FILE_WALK_KIND "walk on a file"

enum { COMMITS_BEFORE_SPOOLING = 4, BYTES_FOR_A_COMMIT = 256 << 10, STACK_BYTES = 8 << 20 };
enum { IDLE_NANOSECONDS = 10000000, BUSY_NANOSECONDS = 50000 };

typedef struct {
  Arena arena;        // holds the snapshot
  Snapshot *snapshot; // NULL once no walk reads it
  size_t walks, readers;
  int spool; // a descriptor, or -1
  off_t spooled;
  bool cannot_spool; // then the walks keep the commit
} SharedCommit;

typedef struct {
  off_t at;
  Text tape; // it has data only if the spool did not take it
} Batch;

typedef struct FileWalk {
  struct FileWalk *next, **link; // among `readers`; `link` is NULL once it is not
  Arena *arena;
  Store *store;
  SharedCommit *commit;
  Walking *walking;
  VECTOR(Batch) batches;
  size_t batches_given;
  bool is_watched, has_failed;
  Error error; // that spooling met, which the loop meets after the batches
} FileWalk;

// Guards all of this file. It is recursive, as a finalizer may close one walk within a call on another.
static pthread_mutex_t mutex;
static FileWalk *readers; // the walks that still read their commit
static bool has_thread;

static void enter(void) {
  pthread_mutex_lock(&mutex);
}

static void leave(void) {
  pthread_mutex_unlock(&mutex);
}

static void leave_call(void *call) {
  (void)call;
  leave();
}

// Also in the child of a fork, where the parent's walks can only be closed.
static void start_afresh(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
  for (FileWalk *walk = readers; walk; walk = walk->next) walk->is_watched = false;
  has_thread = false;
}

static void prepare(void) {
  start_afresh();
  pthread_atfork(enter, leave, start_afresh);
  atexit(enter); // the thread must not work while libraries shut down
}

static void enter_call(Call *call) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare);
  *arena_defer(call->arena, leave_call) = call;
  enter();
}

static void stop_reading(FileWalk *walk) {
  if (!walk->link) return;
  *walk->link = walk->next;
  if (walk->next) walk->next->link = walk->link;
  walk->link = NULL;
  assert(walk->commit->readers);
  if (--walk->commit->readers) return;
  walk->commit->snapshot = NULL;
  arena_free(&walk->commit->arena);
}

static void end_walk(void *resource) {
  FileWalk *walk = resource;
  enter();
  stop_reading(walk);
  if (!--walk->commit->walks) {
    if (walk->commit->spool >= 0) close(walk->commit->spool);
    free(walk->commit);
  }
  leave();
  store_release(walk->store);
}

// The first step of closing a walk: the thread must have left it before its memory goes.
static void unwatch(void *resource) {
  enter();
  ((FileWalk *)resource)->is_watched = false;
  leave();
}

typedef struct {
  FileWalk *walk;
  Arena scratch;
  bool has_worked;
} Spooling;

static bool is_due(const SharedCommit *commit) {
  MDB_envinfo info = {0};
  trap_set(store_path(commit->snapshot->store));
  mdb_env_info(mdb_txn_env(commit->snapshot->table.txn), &info);
  trap_clear();
  size_t behind = info.me_last_txnid - commit->snapshot->txn_id;
  return behind >= COMMITS_BEFORE_SPOOLING && (size_t)commit->spooled / BYTES_FOR_A_COMMIT < behind;
}

// Beside the catalog, whose disk it spares.
static bool open_spool(SharedCommit *commit, Arena *scratch) {
  if (commit->spool >= 0) return true;
  char *path = (char *)text_format(scratch, "%s.XXXXXX", store_path(commit->snapshot->store));
  commit->spool = mkostemp(path, O_CLOEXEC);
  commit->cannot_spool = commit->spool < 0;
  if (!commit->cannot_spool) unlink(path);
  return !commit->cannot_spool;
}

static void spool_batch(void *context) {
  Spooling *spooling = context;
  FileWalk *walk = spooling->walk;
  SharedCommit *commit = walk->commit;
  if (!is_due(commit) || !open_spool(commit, &spooling->scratch)) return;
  spooling->has_worked = true;
  snapshot_go_on(&spooling->scratch, commit->snapshot);
  TapeOutput output = tape_output(&spooling->scratch);
  if (!walk_write_next(walk->walking, &spooling->scratch, &output.out)) {
    walk->is_watched = false;
    return;
  }
  Text tape = buffer_view(&output.bytes);
  commit->cannot_spool = pwrite(commit->spool, tape.data, tape.size, commit->spooled) != (ssize_t)tape.size;
  Batch batch = {commit->spooled, commit->cannot_spool ? text_copy(walk->arena, tape) : (Text){NULL, tape.size}};
  *PUSH(walk->arena, walk->batches) = batch;
  commit->spooled += (off_t)tape.size;
}

// One batch of one walk, if any is due. The thread ends when it has nothing to watch.
static bool spool_some(void) {
  has_thread = false;
  for (FileWalk *walk = readers; walk; walk = walk->next) {
    if (!walk->is_watched || walk->commit->cannot_spool) continue;
    has_thread = true;
    Spooling spooling = {.walk = walk};
    walk->has_failed = !attempt(&walk->error, spool_batch, &spooling);
    arena_free(&spooling.scratch);
    bool has_ended = walk->has_failed || !walk->is_watched;
    if (has_ended) stop_reading(walk);
    if (has_ended || spooling.has_worked) return true;
  }
  return false;
}

static void *watch(void *unused) {
  for (bool goes_on = true; goes_on;) {
    enter();
    bool is_busy = spool_some();
    goes_on = has_thread;
    leave();
    nanosleep(&(struct timespec){0, is_busy ? BUSY_NANOSECONDS : IDLE_NANOSECONDS}, NULL);
  }
  return unused;
}

// The host's signals stay with its own threads.
static bool start_thread(void) {
  sigset_t blocked, former;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGSEGV);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_SETMASK, &blocked, &former);
  pthread_t thread;
  bool has_started = pthread_create(&thread, &attributes, watch, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &former, NULL);
  pthread_attr_destroy(&attributes);
  return has_started;
}

static void join_commit(FileWalk *walk, SharedCommit *commit) {
  walk->commit = commit;
  commit->walks++;
  commit->readers++;
  walk->next = readers;
  walk->link = &readers;
  if (readers) readers->link = &walk->next;
  readers = walk;
}

static void take_latest(Call *call, FileWalk *walk) {
  void **ended = arena_defer(walk->arena, end_walk);
  Arena *brief = arena_child(call->arena);
  size_t latest = snapshot_take(brief, walk->store)->txn_id;
  arena_reset(brief);
  FileWalk *other = readers;
  while (other && !(other->store == walk->store && other->commit->snapshot->txn_id == latest)) other = other->next;
  SharedCommit *commit = other ? other->commit : calloc(1, sizeof *commit);
  if (!commit) fail(LIMIT, "out of memory");
  store_retain(walk->store);
  join_commit(walk, commit);
  *ended = walk;
  if (other) return;
  commit->spool = -1;
  commit->snapshot = snapshot_take(&commit->arena, walk->store);
}

int file_walk_push(Call *call, Store *store) {
  enter_call(call);
  Handle *handle = handle_new(call);
  FileWalk *walk = NEW(&handle->arena, FileWalk);
  *walk = (FileWalk){.arena = arena_child(&handle->arena), .store = store};
  take_latest(call, walk);
  walk->walking = walk_new(call, walk->arena, commit_of_snapshot(walk->commit->snapshot));
  *arena_defer(&handle->arena, unwatch) = walk;
  handle_push(call, handle, FILE_WALK_KIND, walk);
  return 1;
}

static void replay_batch(Call *call, FileWalk *walk) {
  Batch batch = walk->batches.items[walk->batches_given++];
  if (!batch.tape.data) {
    char *bytes = arena_alloc(call->arena, batch.tape.size);
    if (pread(walk->commit->spool, bytes, batch.tape.size, batch.at) != (ssize_t)batch.tape.size)
      fail(STORAGE, "%s: the rest of a walk cannot be read back from the disk", store_path(walk->store));
    batch.tape.data = bytes;
  }
  tape_write(lua_output(call), NO_KEY, (const TapeValue *)batch.tape.data);
}

// False at the end.
static int file_walk_next_records(Call *call) {
  FileWalk *walk = handle_use(call, FILE_WALK_KIND);
  enter_call(call);
  refuse_inherited(walk->store);
  if (walk->batches_given < walk->batches.count) {
    replay_batch(call, walk);
    return 1;
  }
  if (walk->has_failed) fail(walk->error.code, "%s", walk->error.message);
  if (walk->link) snapshot_go_on(call->arena, walk->commit->snapshot);
  if (!walk->link || !walk_write_next(walk->walking, call->arena, lua_output(call))) lua_pushboolean(call->L, false);
  return 1;
}

// For a walk that has turned out to be long.
static int file_walk_watch(Call *call) {
  FileWalk *walk = handle_use(call, FILE_WALK_KIND);
  enter_call(call);
  walk->is_watched = true;
  has_thread = has_thread || start_thread();
  return 0;
}

void file_walk_register(lua_State *L) {
  static const Function methods[] = {{"next_records", file_walk_next_records}, {"watch", file_walk_watch}, {0}};
  handle_define(L, FILE_WALK_KIND, methods);
}
