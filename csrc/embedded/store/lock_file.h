// LMDB's lock file says which commit is the latest and which are being read, and it is found by name. So all processes
// of a data file must use one lock file, and that must serve no other data file, however either is renamed, linked or
// mounted. Each of the two is therefore marked with the other's identity while they are in use.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#define LOCK_SUFFIX "-lock"
#define PERMISSION_BITS (S_IRWXU | S_IRWXG | S_IRWXO)

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline bool is_file_at(const struct stat *file, const char *path) {
  struct stat named;
  return stat(path, &named) == 0 && is_same_file(file, &named);
}

// Only root may give a file away; others pass on what they can, which is the group.
void give_to_owner_of(int descriptor, const struct stat *model);

typedef struct {
  int data;                     // a descriptor of the data file, which carries its mark
  const char *data_path, *path; // of the two files
  const char *other_path;       // where else the data file's lock file may be, or NULL
  // This process's descriptor of a lock file, or -1. To close a second one would drop the locks that LMDB has on it.
  int (*find_open)(const struct stat *file);
} LockRequest;

// What `lock_file_claim` gives in place of a descriptor.
enum {
  LOCK_FAILED = -1,    // see errno
  LOCK_ELSEWHERE = -2, // the data file is in use with a lock file that cannot be reached from here
  LOCK_OUTDATED = -3,  // another data file has taken the path
};

// Puts the data file's lock file at the path. Gives a descriptor that keeps its mark: a new one, or `find_open`'s.
int lock_file_claim(const LockRequest *request);
