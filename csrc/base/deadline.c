#include "base/deadline.h"

#include "base/error.h"

#include <time.h>

enum { WORK_BETWEEN_LOOKS = 50000 };

typedef struct Watch {
  Deadline deadline;
  size_t work;
  struct Watch *outer; // a finalizer can make a query within a query
} Watch;

static _Thread_local Watch *current;

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void end_watch(void *watch) {
  current = ((Watch *)watch)->outer;
}

void deadline_set(Arena *arena, Deadline deadline) {
  Watch *watch = NEW(arena, Watch);
  *watch = (Watch){deadline, .outer = current};
  *arena_defer(arena, end_watch) = watch;
  current = watch;
}

void deadline_spend(size_t work) {
  Watch *watch = current;
  if (!watch || (watch->work += work) < WORK_BETWEEN_LOOKS) return;
  watch->work = 0;
  if (watch->deadline.is_interrupted(watch->deadline.host)) fail(TIMEOUT, "interrupted!");
  if (clock_seconds() >= watch->deadline.at) fail(TIMEOUT, "the query has run past its timeout");
}
