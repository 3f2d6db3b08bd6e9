// The arguments of facetSummary, which come in any order. It may stand several times, each for its own references.
#include "base/limits.h"
#include "query/bind/binder.h"

static const char *const WORDS[] = {"COUNTS", "IMPACT", "REFINED", "NO_ZEROS", NULL};
enum { WORD_COUNTS, WORD_IMPACT, WORD_REFINED, WORD_NO_ZEROS };

// The builder and parameters give a word as a string.
static bool next_is_word(const Arguments *arguments) {
  const Node *node = arguments->next;
  if (node->kind != NODE_STRING) return true;
  if (fields_find(&arguments->binder->plan->schema->fields[REFERENCE], node->text)) return false;
  for (const char *const *word = WORDS; *word; word++)
    if (text_equal(node->text, text_of(*word))) return true;
  return false;
}

// `named` is by reference id, or NULL for all that are not private.
static References faceted_references(Binder *binder, const bool *named) {
  References references = {0};
  EACH(field, binder->plan->schema->fields[REFERENCE])
    if ((*field)->faceted && (named ? named[(*field)->id] : !(*field)->is_private))
      *PUSH(binder->arena, references) = *field;
  return references;
}

// Facets whose type lacks the attribute are left as they are.
static void bind_attribute_ordering(Arguments *arguments, SummaryRequest *request) {
  Binder *binder = arguments->binder;
  const Node *name = next_name(arguments, "an attribute's name");
  Schemas targets = {0};
  EACH(summarized, *request) {
    add_type_named(binder, &targets, summarized->reference->target);
    const Schema *target = summarized->target;
    const Field *attribute = target ? fields_find(&target->fields[ATTRIBUTE], name->text) : NULL;
    if (!attribute) continue;
    check_attribute_use(arguments, name, target, attribute, TO_SORT);
    *PUSH(binder->arena, summarized->order) =
        (FacetOrdering){attribute, arguments->constraint->keyword == KW_DESCENDING};
  }
  check_field_of_any(binder, &targets, ATTRIBUTE, name);
}

static void bind_ordering(Binder *binder, const Node *constraint, SummaryRequest *request) {
  Arguments arguments = arguments_of(binder, constraint);
  if (constraint->keyword == KW_COUNT_DESCENDING)
    EACH(summarized, *request) *PUSH(binder->arena, summarized->order) = (FacetOrdering){NULL, true};
  else
    bind_attribute_ordering(&arguments, request);
  arguments_end(&arguments);
}

// inGroups, or entityHaving.
static void bind_choice(Binder *binder, const Node *constraint, SummarizedReference *summarized) {
  const Field *reference = summarized->reference;
  if (constraint->keyword == KW_ENTITY_HAVING) {
    bind_having(binder, constraint, reference->target, &summarized->facet_havings);
    return;
  }
  if (!reference->group.size)
    query_reject(binder->query, constraint, "the reference " QUOTED " has no groups", SHOW(reference->name));
  Arguments arguments = arguments_of(binder, constraint);
  next_named_keys(&arguments, reference->group, &summarized->groups, &summarized->group_havings);
  arguments_end(&arguments);
  if (!summarized->groups.count && !summarized->group_havings.count) *PUSH(binder->arena, summarized->groups) = 0;
  numbers_make_set(&summarized->groups);
}

// The arguments that can only be bound once the references are known.
typedef struct {
  bool *named;
  Requirements content, orderings, choices;
  bool has_top;
  SummarizedReference each;
} Deferred;

static void bind_value(Arguments *arguments, Deferred *deferred) {
  Binder *binder = arguments->binder;
  if (next_is_word(arguments)) {
    int word = next_word(arguments, WORDS);
    deferred->each.impact |= word == WORD_IMPACT;
    deferred->each.refined |= word == WORD_REFINED;
    deferred->each.drops_zeros |= word == WORD_NO_ZEROS;
    return;
  }
  if (!deferred->named) deferred->named = NEW_ARRAY(binder->arena, bool, binder->plan->schema->fields[REFERENCE].count);
  deferred->named[next_faceted_reference(arguments)->id] = true;
}

static void bind_option(Arguments *arguments, Deferred *deferred) {
  Binder *binder = arguments->binder;
  const Node *option = arguments->next++;
  Keyword keyword = option->keyword;
  if (is_content_requirement(option)) {
    *PUSH(binder->arena, deferred->content) = option;
  } else if (keyword == KW_COUNT_DESCENDING || keyword == KW_ASCENDING || keyword == KW_DESCENDING) {
    if (deferred->orderings.count == MAX_ORDERINGS)
      query_reject_over_limit(binder->query, option, "facetSummary takes %d orderings at most", MAX_ORDERINGS);
    *PUSH(binder->arena, deferred->orderings) = option;
  } else if (keyword == KW_IN_GROUPS || keyword == KW_ENTITY_HAVING) {
    *PUSH(binder->arena, deferred->choices) = option;
  } else if (keyword == KW_TOP) {
    if (deferred->has_top) reject_repeated(binder, option);
    deferred->has_top = true;
    Arguments inner = arguments_of(binder, option);
    deferred->each.top = next_integer(&inner, "a number of facets", 0, MAX_SAFE_INTEGER);
    arguments_end(&inner);
  } else {
    reject_argument(
        arguments, option,
        "a content requirement, countDescending(), ascending(), descending(), top(), inGroups() or entityHaving()");
  }
}

static int summarized_order(const void *a, const void *b) {
  return text_compare(((const SummarizedReference *)a)->reference->name,
                      ((const SummarizedReference *)b)->reference->name);
}

static void add_to_plan(Binder *binder, const Node *constraint, const SummaryRequest *request, bool names_references) {
  Plan *plan = binder->plan;
  binder->summarizes_all |= !names_references;
  if (plan->facet_summary && binder->summarizes_all)
    query_reject(binder->query, constraint, "facetSummary may stand only once, unless each names its own references");
  if (!plan->facet_summary) plan->facet_summary = NEW(binder->arena, SummaryRequest);
  SummaryRequest *all = plan->facet_summary;
  EACH(summarized, *request) *PUSH(binder->arena, *all) = *summarized;
  SORT(*all, summarized_order);
  EACH(summarized, *all)
    if (summarized > all->items && summarized[-1].reference == summarized->reference)
      query_reject(binder->query, constraint, "the reference " QUOTED " is already in a facetSummary",
                   SHOW(summarized->reference->name));
}

void bind_facet_summary(Arguments *arguments) {
  Binder *binder = arguments->binder;
  Deferred deferred = {.each.top = MAX_SAFE_INTEGER};
  while (arguments_left(arguments)) (next_is_value(arguments) ? bind_value : bind_option)(arguments, &deferred);

  References references = faceted_references(binder, deferred.named);
  ReferencedContent *contents = RAW_ARRAY(binder->arena, ReferencedContent, references.count);
  bind_referenced_content(binder, &references, &deferred.content, contents);
  SummaryRequest request = {0};
  EACH(reference, references) {
    SummarizedReference *summarized = PUSH(binder->arena, request);
    *summarized = deferred.each;
    summarized->reference = *reference;
    summarized->target = schemas_find(binder->schemas, (*reference)->target);
    summarized->content = *contents++;
  }
  EACH(ordering, deferred.orderings) bind_ordering(binder, *ordering, &request);
  EACH(choice, deferred.choices) {
    if (!deferred.named || request.count != 1)
      query_reject(binder->query, *choice, "%s needs a facetSummary that names one reference",
                   keyword_name((*choice)->keyword));
    bind_choice(binder, *choice, request.items);
  }
  add_to_plan(binder, arguments->constraint, &request, deferred.named);
}
