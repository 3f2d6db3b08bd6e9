#include "answer/freshness.h"

#include "search/rules.h"

#include <inttypes.h>

enum { SECOND = 1000 };

void freshness_write(Source *source, Output *out) {
  const Plan *plan = source->plan;
  int64_t last = plan->search ? rules_next_boundary(plan->schema, plan->now) : INT64_MAX;
  EACH(clock, plan->clocks) {
    int64_t boundary = source->next_boundary(source, *clock, plan->now);
    last = MIN(last, boundary);
  }
  // "Now" is always a whole second.
  if (last != INT64_MAX) last -= (last % SECOND + SECOND) % SECOND;

  open_object(out, TEXT("freshness"));
  uint64_t tag = scramble(scramble(source->commit_token) ^ (uint64_t)last);
  out->string(out, TEXT("tag"), text_of(text_format(source->arena, "%016" PRIx64, tag)));
  if (last != INT64_MAX)
    value_write(out, TEXT("valid_until"), (Type){TYPE_DATETIME, 0}, &(Value){.point = {.number = last}});
  close_object(out);
}
