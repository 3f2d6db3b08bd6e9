// filterBy, orderBy and top within references().
#include "query/bind/binder.h"

bool is_related_option(const Node *node) {
  return node->kind == NODE_CONSTRAINT &&
         (node->keyword == KW_FILTER_BY || node->keyword == KW_ORDER_BY || node->keyword == KW_TOP);
}

const Related *bind_related(Binder *binder, const Schema *schema, const Field *reference, const Requirements *options) {
  if (!options->count) return NULL;
  Related *related = NEW(binder->arena, Related);
  related->top = MAX_SAFE_INTEGER;
  const Schema *outer = binder->filtered;
  binder->filtered = schema;
  EACH(option, *options) {
    for (const Node *const *earlier = options->items; earlier < option; earlier++)
      if ((*earlier)->keyword == (*option)->keyword)
        query_reject(binder->query, *option, "the references " QUOTED " already have a %s", SHOW(reference->name),
                     keyword_name((*option)->keyword));
    Arguments arguments = arguments_of(binder, *option);
    if ((*option)->keyword == KW_FILTER_BY)
      related->filter = bind_all_filters(&arguments, reference);
    else if ((*option)->keyword == KW_ORDER_BY)
      bind_orderings(&arguments, reference, &related->order);
    else
      related->top = next_integer(&arguments, "a number of references", 0, MAX_SAFE_INTEGER);
    arguments_end(&arguments);
  }
  binder->filtered = outer;
  return related;
}
