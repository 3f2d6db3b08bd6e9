// A page may forgive an empty list or search box. A deletion may not, as it would then take more than was meant.
#include "query/bind/binder.h"

void refuse_dropping(Binder *binder, const Node *constraint) {
  if (!binder->deletes) return;
  if (constraint->keyword == KW_FILTER_BY)
    query_reject(binder->query, constraint,
                 "filterBy is empty, and delete_where would delete all; if that is meant, leave filterBy out");
  query_reject(binder->query, constraint,
               "%s is empty and would drop out, so delete_where would delete more; give it something, or leave it out",
               keyword_name(constraint->keyword));
}

void refuse_empty_exception(Binder *binder, const Node *constraint, size_t skipped) {
  if (!binder->deletes) return;
  for (size_t i = skipped; i < constraint->arguments.count; i++) {
    const Node *item = &constraint->arguments.items[i];
    if (item->kind != NODE_KEYS || item->keys->count) return;
  }
  query_reject(binder->query, constraint,
               "%s lists nothing to spare, so delete_where would spare nothing; if that is meant, leave it out",
               keyword_name(constraint->keyword));
}

void bind_deletion(Binder *binder) {
  Plan *plan = binder->plan;
  bool varies = plan->search;
  EACH(filter, plan->fixed) varies |= filter_varies(*filter);
  EACH(filter, plan->selection) varies |= filter_varies(*filter);
  EACH(constraint, plan->user) varies |= filter_varies(constraint->filter);
  plan->content = (Content){plan->schema, varies, .variants = varies ? VARIANTS_MATCHING : VARIANTS_UNWANTED};
}
