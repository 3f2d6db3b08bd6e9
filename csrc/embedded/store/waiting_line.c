#include "embedded/store/waiting_line.h"

#include "embedded/store/marks.h"

#include <time.h>

// Time is cut into periods, which take turns in using the rows of marks. In a row, a byte is a microsecond of arrival.
#define ROW_SIZE ((off_t)1 << 50)
enum { PERIOD_MICROSECONDS = 250000, ROWS = MARK_RANGE / ROW_SIZE, MOST_COUNTED = 16 };

struct WaitingPlace {
  const Environment *environment;
  off_t arrival, row;
};

static off_t microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (off_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static off_t row_at(off_t time) {
  return WAITER_MARKS + time / PERIOD_MICROSECONDS % ROWS * ROW_SIZE;
}

static void clear_mark(void *resource) {
  const WaitingPlace *place = resource;
  if (place->row >= 0 && !place->environment->inherited)
    marks_clear(place->environment->descriptor, place->row + place->arrival, 1);
}

WaitingPlace *line_join(Arena *arena, const Environment *environment) {
  WaitingPlace *place = NEW(arena, WaitingPlace);
  *place = (WaitingPlace){environment, microseconds() % ROW_SIZE, -1};
  return *arena_defer(arena, clear_mark) = place;
}

static int count_marks(int descriptor, off_t from, off_t to, int most) {
  off_t found = most ? mark_find(descriptor, from, to) : -1;
  if (found < 0) return 0;
  int before = count_marks(descriptor, from, found, most - 1);
  return before + 1 + count_marks(descriptor, found + 1, to, most - 1 - before);
}

int line_count_ahead(WaitingPlace *place) {
  off_t now = microseconds() + PERIOD_MICROSECONDS, row = row_at(now), last_row = row_at(now - PERIOD_MICROSECONDS);
  if (place->environment->inherited) return 0;
  if (row != place->row) {
    mark_set(place->environment->descriptor, row + place->arrival);
    clear_mark(place);
    place->row = row;
  }
  int other = -1; // which sees the marks of this process too
  mdb_env_get_fd(place->environment->env, &other);
  // In this order, so that a mark which moves on meanwhile is not missed.
  int ahead = count_marks(other, last_row, last_row + place->arrival, MOST_COUNTED);
  return ahead + count_marks(other, row, row + place->arrival, MOST_COUNTED - ahead);
}
