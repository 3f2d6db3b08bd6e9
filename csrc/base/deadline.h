// A query can be told when to give up. Whatever loops over data reports its work here, and after every few dozen
// microseconds' worth the clock is read, and the host is asked whether its user has interrupted it.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
  double at; // on `clock_seconds`; may be infinite
  bool (*is_interrupted)(void *host);
  void *host;
} Deadline;

// Monotonic.
double clock_seconds(void);

// It holds for this thread until the arena is reset.
void deadline_set(Arena *arena, Deadline deadline);

// `work` is roughly in nanoseconds. Fails with TIMEOUT.
enum { WORK_OF_A_STEP = 100, WORK_OF_A_CHUNK = 1000 };
void deadline_spend(size_t work);
