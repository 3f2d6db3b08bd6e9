// The arguments of facetSummary, which come in any order.
#include "base/limits.h"
#include "query/bind/binder.h"

static const char *const WORDS[] = {"COUNTS", "IMPACT", "REFINED", NULL};
enum { WORD_COUNTS, WORD_IMPACT, WORD_REFINED };

// The builder and parameters give a word as a string.
static bool next_is_word(const Arguments *arguments) {
  const Node *node = arguments->next;
  if (node->kind != NODE_STRING) return true;
  if (fields_find(&arguments->binder->plan->schema->fields[REFERENCE], node->text)) return false;
  for (const char *const *word = WORDS; *word; word++)
    if (text_equal(node->text, text_of(*word))) return true;
  return false;
}

static int name_order(const void *a, const void *b) {
  return text_compare((*(const Field *const *)a)->name, (*(const Field *const *)b)->name);
}

// `named` is by reference id, or NULL for all.
static References faceted_references(Binder *binder, const bool *named) {
  References references = {0};
  EACH(field, binder->plan->schema->fields[REFERENCE])
    if ((*field)->faceted && (!named || named[(*field)->id])) *PUSH(binder->arena, references) = *field;
  SORT(references, name_order);
  return references;
}

// Facets whose type lacks the attribute are left as they are.
static void bind_attribute_ordering(Arguments *arguments, SummaryRequest *request) {
  Binder *binder = arguments->binder;
  const Node *name = next_name(arguments, "an attribute's name");
  Schemas targets = {0};
  EACH(summarized, request->references) {
    add_type_named(binder, &targets, summarized->reference->target);
    const Schema *target = summarized->target;
    const Field *attribute = target ? fields_find(&target->fields[ATTRIBUTE], name->text) : NULL;
    if (!attribute) continue;
    check_attribute_use(arguments, name, attribute, TO_SORT);
    *PUSH(binder->arena, summarized->order) =
        (FacetOrdering){attribute, arguments->constraint->keyword == KW_DESCENDING};
  }
  check_field_of_any(binder, &targets, ATTRIBUTE, name);
}

static void bind_ordering(Binder *binder, const Node *constraint, SummaryRequest *request) {
  Arguments arguments = arguments_of(binder, constraint);
  if (constraint->keyword == KW_COUNT_DESCENDING)
    EACH(summarized, request->references) *PUSH(binder->arena, summarized->order) = (FacetOrdering){NULL, true};
  else
    bind_attribute_ordering(&arguments, request);
  arguments_end(&arguments);
}

// The arguments that can only be bound once the references are known.
typedef struct {
  bool *named;
  Requirements content, orderings;
} Deferred;

static void bind_value(Arguments *arguments, SummaryRequest *request, Deferred *deferred) {
  Binder *binder = arguments->binder;
  if (next_is_word(arguments)) {
    int word = next_word(arguments, WORDS);
    request->impact |= word == WORD_IMPACT;
    request->refined |= word == WORD_REFINED;
    return;
  }
  if (!deferred->named) deferred->named = NEW_ARRAY(binder->arena, bool, binder->plan->schema->fields[REFERENCE].count);
  deferred->named[next_faceted_reference(arguments)->id] = true;
}

static void bind_option(Arguments *arguments, SummaryRequest *request, Deferred *deferred) {
  Binder *binder = arguments->binder;
  const Node *option = arguments->next++;
  Keyword keyword = option->keyword;
  if (is_content_requirement(option)) {
    *PUSH(binder->arena, deferred->content) = option;
  } else if (keyword == KW_COUNT_DESCENDING || keyword == KW_ASCENDING || keyword == KW_DESCENDING) {
    if (deferred->orderings.count == MAX_ORDERINGS)
      query_reject_over_limit(binder->query, option, "facetSummary takes %d orderings at most", MAX_ORDERINGS);
    *PUSH(binder->arena, deferred->orderings) = option;
  } else if (keyword == KW_TOP) {
    bind_once(binder, option);
    Arguments inner = arguments_of(binder, option);
    request->top = next_integer(&inner, "a number of facets", 0, MAX_SAFE_INTEGER);
    arguments_end(&inner);
  } else {
    reject_argument(arguments, option, "a content requirement, countDescending(), ascending(), descending() or top()");
  }
}

void bind_facet_summary(Arguments *arguments) {
  Binder *binder = arguments->binder;
  bind_once(binder, arguments->constraint);
  SummaryRequest *request = NEW(binder->arena, SummaryRequest);
  request->top = MAX_SAFE_INTEGER;
  Deferred deferred = {0};
  while (arguments_left(arguments))
    (next_is_value(arguments) ? bind_value : bind_option)(arguments, request, &deferred);

  References references = faceted_references(binder, deferred.named);
  ReferencedContent *contents = RAW_ARRAY(binder->arena, ReferencedContent, references.count);
  bind_referenced_content(binder, &references, &deferred.content, contents);
  EACH(reference, references)
    *PUSH(binder->arena, request->references) = (SummarizedReference){
        .reference = *reference, .target = schemas_find(binder->schemas, (*reference)->target), .content = *contents++};
  EACH(ordering, deferred.orderings) bind_ordering(binder, *ordering, request);
  binder->plan->facet_summary = request;
}
