// LMDB trusts the pages that it changes. With a damaged one it writes outside its memory, and with a damaged list of
// free pages over what is in use. So a writer checks each page of the last commit before LMDB may touch it.
//
// A list of free pages can only be checked against all other pages. So each commit leaves a *seal*, a hash of its meta
// and that list, at the end of the lock file. A writer that finds another seal there, or none, scans the file.
#pragma once

#include "base/text.h"

typedef struct WriteGuard WriteGuard;

typedef enum {
  TOUCH_KEY,    // to find or put it
  TOUCH_ONWARD, // and to step to the next
  TOUCH_DELETE  // LMDB may then join its page with one beside it
} Touch;

// The write lock is held, and the descriptors outlast the arena.
WriteGuard *guard_new(Arena *arena, const char *path, int data_file, int lock_file);

// Both fail with STORAGE where the file is damaged.
void guard_touch(WriteGuard *guard, Text key, Touch touch);
void guard_clear(WriteGuard *guard); // before all is deleted at once

// After the commit. It does not fail: without a seal, the next writer only takes longer.
void guard_seal(WriteGuard *guard);
