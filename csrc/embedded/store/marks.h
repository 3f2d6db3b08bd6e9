// Processes tell each other things by shared locks on single bytes of a file. Such a mark needs no right to write, is
// seen under every name of the file, and ends with its descriptor, so a process that dies leaves none behind.
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

// A range of bytes for each meaning. The bytes need not exist.
#define MARK_RANGE ((off_t)1 << 60)
#define WAITER_MARKS ((off_t)0)        // on a data file, by when a writer came (waiting_line.h)
#define COMMIT_MARKS MARK_RANGE        // on a data file, by the commit that a guest reads (environment.h)
#define PARTNER_MARKS (2 * MARK_RANGE) // on a data file and on its lock file, by the other one (lock_file.h)

// False, with errno, on failure.
static inline bool mark_set(int descriptor, off_t at) {
  struct flock byte = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};
  return fcntl(descriptor, F_OFD_SETLK, &byte) == 0;
}

static inline void marks_clear(int descriptor, off_t from, off_t count) {
  struct flock all = {.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = from, .l_len = count};
  fcntl(descriptor, F_OFD_SETLK, &all);
}

// Some byte from `from` and before `to` that another descriptor has marked, or -1.
static inline off_t mark_find(int descriptor, off_t from, off_t to) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = from, .l_len = to - from};
  if (from >= to || fcntl(descriptor, F_OFD_GETLK, &range) || range.l_type == F_UNLCK) return -1;
  return range.l_start > from ? range.l_start : from;
}
