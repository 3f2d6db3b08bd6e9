#include "base/limits.h"
#include "query/bind/binder.h"

static void bind_paging(Arguments *arguments) {
  Binder *binder = arguments->binder;
  Paging *paging = &binder->plan->paging;
  if (binder->seen[KW_PAGE] || binder->seen[KW_STRIP])
    query_reject(binder->query, arguments->constraint, "a query takes one page or one strip");
  bind_once(binder, arguments->constraint);
  paging->is_strip = arguments->constraint->keyword == KW_STRIP;
  if (next_is_given(arguments)) {
    if (paging->is_strip)
      paging->offset = next_integer(arguments, "an offset", 0, MAX_SAFE_INTEGER);
    else
      paging->number = next_integer(arguments, "a page number", 1, MAX_SAFE_INTEGER);
  }
  if (next_is_given(arguments)) paging->limit = next_integer(arguments, "a size", 0, MAX_SAFE_INTEGER);
  if (!paging->is_strip) paging->offset = (int64_t)MIN((Wide)(paging->number - 1) * paging->limit, MAX_SAFE_INTEGER);
}

static void bind_distinct(Arguments *arguments) {
  Binder *binder = arguments->binder;
  bind_once(binder, arguments->constraint);
  do {
    if (binder->plan->distinct.count == MAX_ORDERINGS)
      query_reject_over_limit(binder->query, arguments->next, "distinct takes %d attributes at most", MAX_ORDERINGS);
    const Node *name = arguments->next;
    const Field *attribute = next_attribute(arguments, NULL, TO_GROUP);
    if (attribute->varies)
      query_reject(binder->query, name, "distinct cannot take " QUOTED ", as it varies", SHOW(attribute->name));
    *PUSH(binder->arena, binder->plan->distinct) = attribute;
  } while (arguments_left(arguments));
}

static void bind_relation(Arguments *arguments, Relation relation) {
  Arena *arena = arguments->binder->arena;
  GroupRelation bound = {.reference = next_faceted_reference(arguments), .relation = relation};
  bound.groups = next_keys(arguments);
  if (!bound.groups.count) *PUSH(arena, bound.groups) = 0;
  *PUSH(arena, arguments->binder->plan->relations) = bound;
}

static int64_t next_bucket_count(Arguments *arguments) {
  return next_integer(arguments, "a number of buckets", 1, MAX_BUCKETS);
}

// Only the host can tell whether a string names a field of a foreign index.
static bool next_if_equal_counts(Arguments *arguments) {
  const Binder *binder = arguments->binder;
  if (binder->foreign) return next_is(arguments, NODE_WORD) && next_if_word(arguments, "EQUAL_COUNTS", NULL);
  return next_if_word(arguments, "EQUAL_COUNTS", &binder->plan->schema->fields[ATTRIBUTE]);
}

static void bind_attribute_histograms(Arguments *arguments) {
  Binder *binder = arguments->binder;
  int64_t buckets = next_bucket_count(arguments);
  bool equal_counts = next_if_equal_counts(arguments);
  do {
    const Node *name = arguments->next;
    const Field *attribute = next_attribute(arguments, NULL, TO_GROUP);
    if (!binder->foreign && !type_is_number(attribute->type))
      query_reject(binder->query, name, "a histogram takes numbers, and the type of " QUOTED " is %s",
                   SHOW(attribute->name), TYPE_NAMES[attribute->type.kind]);
    bool repeated = false;
    EACH(earlier, binder->plan->attribute_histograms) {
      if (!text_equal(earlier->attribute->name, attribute->name)) continue;
      if (earlier->buckets != buckets || earlier->equal_counts != equal_counts)
        query_reject(binder->query, name, "the attribute " QUOTED " already has a histogram", SHOW(attribute->name));
      repeated = true;
    }
    if (!repeated)
      *PUSH(binder->arena, binder->plan->attribute_histograms) =
          (HistogramRequest){.attribute = attribute, .buckets = buckets, .equal_counts = equal_counts};
  } while (arguments_left(arguments));
}

static void bind_price_histogram(Arguments *arguments) {
  enum { ALL_OFFERS, EQUAL_COUNTS };
  HistogramRequest *request = &arguments->binder->plan->price_histogram;
  bind_once(arguments->binder, arguments->constraint);
  need_prices(arguments->binder, arguments->constraint);
  request->buckets = next_bucket_count(arguments);
  while (arguments_left(arguments)) {
    int word = next_word(arguments, (const char *const[]){"ALL_OFFERS", "EQUAL_COUNTS", NULL});
    request->all_offers |= word == ALL_OFFERS;
    request->equal_counts |= word == EQUAL_COUNTS;
  }
}

static void bind_reference_price(Arguments *arguments) {
  PriceContext *prices = &arguments->binder->plan->prices;
  bind_once(arguments->binder, arguments->constraint);
  need_prices(arguments->binder, arguments->constraint);
  if (!arguments_left(arguments)) next_value(arguments, "a price list");
  bind_price_lists(arguments, &prices->reference_lists, &prices->reference_ranks);
}

static void bind_count(Arguments *arguments) {
  Binder *binder = arguments->binder;
  if (binder->plan->counts.count == MAX_COUNTS)
    query_reject_over_limit(binder->query, arguments->constraint, "a query may have %d counts at most", MAX_COUNTS);
  const Node *name = next_name(arguments, "a name");
  EACH(earlier, binder->plan->counts)
    if (text_equal(earlier->name, name->text))
      query_reject(binder->query, name, "there already is a count named " QUOTED, SHOW(name->text));
  const Filter *filter = bind_all_filters(arguments, NULL);
  *PUSH(binder->arena, binder->plan->counts) =
      (CountRequest){name->text, filter ? filter : filter_new(binder->arena, FILTER_AND)};
}

static const Field *next_counted_attribute(Arguments *arguments) {
  Binder *binder = arguments->binder;
  const Node *name = arguments->next;
  const Field *attribute = next_attribute(arguments, NULL, TO_FILTER);
  if (type_is_moment(attribute->type) || type_is_range(attribute->type))
    query_reject(binder->query, name,
                 "attributeCounts takes texts, numbers and booleans, and the type of " QUOTED " is %s",
                 SHOW(attribute->name), TYPE_NAMES[attribute->type.kind]);
  EACH(earlier, binder->plan->value_counts)
    if (earlier->attribute == attribute)
      query_reject(binder->query, name, "the values of " QUOTED " are already counted", SHOW(attribute->name));
  if (binder->plan->value_counts.count == MAX_COUNTS)
    query_reject_over_limit(binder->query, name, "a query may count the values of %d attributes at most", MAX_COUNTS);
  return attribute;
}

static void bind_attribute_counts(Arguments *arguments) {
  Plan *plan = arguments->binder->plan;
  size_t first = plan->value_counts.count;
  do {
    const Field *attribute = next_counted_attribute(arguments);
    *PUSH(arguments->binder->arena, plan->value_counts) = (ValueCountRequest){attribute, MAX_SAFE_INTEGER};
  } while (next_is_value(arguments));
  if (!next_is_constraint(arguments, KW_TOP)) return;
  Arguments inner = arguments_of(arguments->binder, arguments->next++);
  int64_t top = next_integer(&inner, "a number of values", 0, MAX_SAFE_INTEGER);
  arguments_end(&inner);
  for (size_t i = first; i < plan->value_counts.count; i++) plan->value_counts.items[i].top = top;
}

static void bind_requirement(const Arguments *parent, Arguments *arguments) {
  Binder *binder = arguments->binder;
  Plan *plan = binder->plan;
  const Node *constraint = arguments->constraint;
  switch (constraint->keyword) {
    case KW_PAGE:
    case KW_STRIP: bind_paging(arguments); break;
    case KW_DISTINCT: bind_distinct(arguments); break;
    case KW_USE_OF_PRICE:
      bind_once(binder, constraint);
      plan->prices.without_tax = next_word(arguments, (const char *const[]){"WITH_TAX", "WITHOUT_TAX", NULL});
      break;
    case KW_FACET_SUMMARY: bind_facet_summary(arguments); break;
    case KW_FACET_GROUPS_CONJUNCTION: bind_relation(arguments, RELATION_CONJUNCTION); break;
    case KW_FACET_GROUPS_DISJUNCTION: bind_relation(arguments, RELATION_DISJUNCTION); break;
    case KW_FACET_GROUPS_NEGATION: bind_relation(arguments, RELATION_NEGATION); break;
    case KW_FACET_GROUPS_EXCLUSIVITY: bind_relation(arguments, RELATION_EXCLUSIVITY); break;
    case KW_ATTRIBUTE_HISTOGRAM: bind_attribute_histograms(arguments); break;
    case KW_PRICE_HISTOGRAM: bind_price_histogram(arguments); break;
    case KW_REFERENCE_PRICE: bind_reference_price(arguments); break;
    case KW_COUNT: bind_count(arguments); break;
    case KW_ATTRIBUTE_COUNTS: bind_attribute_counts(arguments); break;
    case KW_SNIPPET: bind_snippet(arguments); break;
    case KW_HIGHLIGHTS: bind_highlights(arguments); break;
    case KW_SUGGESTIONS: bind_suggestions(arguments); break;
    case KW_WITH_UNPUBLISHED: break; // it was read first
    case KW_FRESHNESS:
      bind_once(binder, constraint);
      plan->wants_freshness = true;
      break;
    case KW_HIERARCHY_STATISTICS:
    case KW_CURRENT_NODE:
    case KW_PARENTS:
    case KW_PARENTS_OF_TYPE: bind_tree_requirement(arguments); break;
    default: reject_argument(parent, constraint, "a requirement");
  }
}

void bind_require(Binder *binder, const Node *require) {
  Plan *plan = binder->plan;
  Requirements content = {0};
  for (Arguments parent = arguments_of(binder, require); arguments_left(&parent);) {
    const Node *constraint = next_constraint(&parent, "a requirement");
    if (is_content_requirement(constraint)) {
      *PUSH(binder->arena, content) = constraint;
      continue;
    }
    Arguments arguments = arguments_of(binder, constraint);
    bind_requirement(&parent, &arguments);
    arguments_end(&arguments);
  }
  if (binder->foreign) {
    check_content(binder, &content);
    EACH(requirement, content) *PUSH(binder->arena, binder->foreign->content) = *requirement;
    return;
  }
  plan->content = bind_content(binder, plan->schema, &content);
  plan->content.annotator = plan->annotator;
  plan->content.body |= plan->annotator != NULL;
  plan->content.with_unpublished = !plan->publisher;
  plan->content.selling_range = plan->amounts;
}
