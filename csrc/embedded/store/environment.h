// A data file as LMDB has mapped it. LMDB allows a process one of these for each lock file, so all names share it.
//
// A process that cannot use the file's lock file is a *guest*: it is on a read-only mount, or only the data file is
// shared with it. A guest never writes, and writers do not find it in LMDB's table of readers. So it marks the data
// file with the commit that it reads, for one call at a time. LMDB reuses pages of commit N no earlier than for commit
// N + 3, and no writer begins that one while N is marked.
#pragma once

#include "embedded/store/lock_file.h"
#include "embedded/store/table.h"

#include <limits.h>

typedef enum { MEMBER, GUEST_OF_MOUNT, GUEST_OF_OTHER_LOCK } Standing;

typedef struct Environment {
  struct Environment *next;
  MDB_env *env;
  Standing standing;
  int descriptor, claim; // of the data file and of the lock file
  struct stat file, lock_file;
  _Atomic off_t largest; // that a commit in the file has been seen to be
  size_t users;
  size_t guest_calls, held_from; // that are reading, and the oldest commit that they keep whole
  bool writable, locked, inherited;
  char path[PATH_MAX], lock_path[PATH_MAX + sizeof LOCK_SUFFIX]; // under which it was first opened
} Environment;

// Guards all environments, and what stores keep beside them. No failure may unwind past it.
void environments_enter(void);
void environments_leave(void);

// These two are called under the guard. `resolved` gets the absolute path. On failure it is NULL, and `error` is set.
Environment *environment_open(const char *path, bool create, char resolved[PATH_MAX], Error *error);
void environment_release(Environment *environment);

// LMDB's own lock blocks, so this one stands around it. False if it is held, or a guest still reads an old commit.
bool environment_try_lock(Environment *environment);
void environment_unlock(Environment *environment);

size_t environment_latest(const Environment *environment);

// Keeps a guest's commit whole until the arena is reset. False if it may already be overwritten.
bool environment_hold(Arena *arena, Environment *environment, size_t txn_id);

noreturn void fail_system(const char *path);
