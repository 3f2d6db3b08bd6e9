// A query can be told when to give up. Whatever loops over data reports its work here, and after every few dozen
// microseconds' worth the clock is read, and the host is asked whether its user has interrupted it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Deadline {
  double at; // on `clock_seconds`; may be infinite
  bool (*is_interrupted)(void *host);
  void *host;
  size_t work;            // since the last look
  struct Deadline *outer; // a finalizer can make a query within a query
} Deadline;

// Monotonic.
double clock_seconds(void);

// It holds for this thread from the one to the other. The second suits `arena_defer`.
void deadline_begin(Deadline *deadline);
void deadline_end(void *deadline);

// `work` is roughly in nanoseconds. Fails with TIMEOUT.
enum { WORK_OF_A_STEP = 100, WORK_OF_A_CHUNK = 1000 };
void deadline_spend(size_t work);
