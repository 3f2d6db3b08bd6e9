// LMDB's lock file says which commit is the latest, and it is found by name. If a catalog is replaced while a process
// has it open, the new file must not share the old one's.
#pragma once

#include <sys/types.h>

#define LOCK_SUFFIX "-lock"

// Makes sure that the lock file at `path` serves no other data file than `inode`, and marks it as that one's for as
// long as the returned descriptor is open. -1, with errno, on failure.
int lock_file_claim(const char *path, ino_t inode);
