#include "base/deadline.h"

#include "base/error.h"

#include <time.h>

enum { WORK_BETWEEN_LOOKS = 50000 };

static _Thread_local Deadline *current;

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void deadline_begin(Deadline *deadline) {
  deadline->outer = current;
  current = deadline;
}

void deadline_end(void *deadline) {
  current = ((Deadline *)deadline)->outer;
}

void deadline_spend(size_t work) {
  Deadline *deadline = current;
  if (!deadline || (deadline->work += work) < WORK_BETWEEN_LOOKS) return;
  deadline->work = 0;
  if (deadline->is_interrupted(deadline->host)) fail(TIMEOUT, "interrupted!");
  if (clock_seconds() >= deadline->at) fail(TIMEOUT, "the query has run past its timeout");
}
