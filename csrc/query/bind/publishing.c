// Whether a query sees what is unpublished (model/publishing.h).
#include "model/publishing.h"
#include "query/bind/binder.h"

bool asks_for_unpublished(const Node *require) {
  if (!require) return false;
  EACH(requirement, require->arguments)
    if (requirement->kind == NODE_CONSTRAINT && requirement->keyword == KW_WITH_UNPUBLISHED) return true;
  return false;
}

// It lists the value, or passes no other. So isNotNull does not, and under `not` nothing does.
void note_test_of_publisher(Binder *binder, const Filter *filter) {
  if (filter->kind != FILTER_ATTRIBUTE || !filter->attribute->publishes) return;
  if (binder->in_user_filter || binder->negations % 2 || !test_passes(filter->test, &(Value){.point.number = false}))
    return;
  binder->asks_for_false |=
      filter->test->kind == TEST_NUMBER_SET || !test_passes(filter->test, &(Value){.point.number = true});
}

void bind_publisher(Binder *binder) {
  Plan *plan = binder->plan;
  plan->publisher = plan->with_unpublished || binder->asks_for_false ? NULL : schema_publisher(plan->schema);
}
