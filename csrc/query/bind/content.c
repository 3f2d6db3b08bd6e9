// The requirements that say what to return of an entity. They add up.
// Within references() they apply to several types at once, so names are checked first, and then each type takes what
// it knows of them.
#include "base/limits.h"
#include "query/bind/binder.h"

bool is_content_requirement(const Node *node) {
  return node->kind == NODE_CONSTRAINT && keyword_class(node->keyword) == CONTENT_REQUIREMENT;
}

static void add_next_content(Arguments *arguments, Requirements *requirements) {
  const Node *constraint = next_constraint(arguments, "a content requirement");
  if (!is_content_requirement(constraint)) reject_argument(arguments, constraint, "a content requirement");
  *PUSH(arguments->binder->arena, *requirements) = constraint;
}

Requirements next_content_requirements(Arguments *arguments) {
  Requirements requirements = {0};
  while (arguments_left(arguments)) add_next_content(arguments, &requirements);
  return requirements;
}

// What follows the names in references().
typedef struct {
  Requirements content, options;
} Nested;

static void add_nested(Arguments arguments, Nested *nested) {
  while (arguments_left(&arguments)) {
    if (is_related_option(arguments.next))
      *PUSH(arguments.binder->arena, nested->options) = arguments.next++;
    else
      add_next_content(&arguments, &nested->content);
  }
}

static bool chooses_fields(Keyword keyword) {
  return keyword == KW_ATTRIBUTES || keyword == KW_ASSOCIATED_DATA || keyword == KW_REFERENCES;
}

static FieldKind kind_chosen_by(Keyword keyword) {
  return keyword == KW_ATTRIBUTES ? ATTRIBUTE : keyword == KW_ASSOCIATED_DATA ? ASSOCIATED : REFERENCE;
}

// Reads the names. Gives the ids of those fields that the type has, or without names of all that are not private.
static Numbers next_field_ids(Arguments *arguments, const Fields *fields) {
  Arena *arena = arguments->binder->arena;
  Numbers ids = {0};
  if (!next_is_value(arguments))
    EACH(field, *fields)
      if (!(*field)->is_private) *PUSH(arena, ids) = (*field)->id;
  while (next_is_value(arguments)) {
    const Field *field = fields_find(fields, next_name(arguments, "a name")->text);
    if (field) *PUSH(arena, ids) = field->id;
  }
  return ids;
}

static void add_referenced_types(Binder *binder, Schemas *types, const Field *reference) {
  add_type_named(binder, types, reference->target);
  add_type_named(binder, types, reference->group);
}

static PriceChoice next_price_choice(Arguments *arguments) {
  static const char *const words[] = {"NONE", "RESPECTING_FILTER", "ALL", NULL};
  return arguments_left(arguments) ? (PriceChoice)(PRICES_NONE + next_word(arguments, words)) : PRICES_FITTING;
}

static void bind_locales(Arguments *arguments, Content *content) {
  content->all_locales |= !arguments_left(arguments);
  while (arguments_left(arguments)) {
    Text locale = next_text(arguments, (Type){TYPE_LOCALE, 0}, TEXT(""));
    *PUSH(arguments->binder->arena, content->locales) = locale;
  }
}

static void bind_variants(Arguments *arguments, Content *content) {
  static const char *const words[] = {"MATCHING", "BEST", NULL};
  VariantChoice choice = VARIANTS_ALL;
  if (arguments_left(arguments)) choice = next_word(arguments, words) ? VARIANTS_BEST : VARIANTS_MATCHING;
  content->sells_best |= choice == VARIANTS_BEST;
  content->variants = MAX(content->variants, choice);
}

// The requirements that mean the same for every type.
static void bind_plain(Arguments *arguments, Content *content) {
  if (arguments->constraint->keyword == KW_DATA_IN_LANGUAGE) bind_locales(arguments, content);
  if (arguments->constraint->keyword == KW_VARIANTS) bind_variants(arguments, content);
  if (arguments->constraint->keyword != KW_PRICES) return;
  PriceChoice choice = next_price_choice(arguments);
  content->prices = MAX(content->prices, choice);
}

static void check_requirements(Binder *binder, const Schemas *types, const Requirements *requirements, int depth);

// `names` are the arguments of references(), and `rest` what follows the names.
static void check_nested(Arguments names, Arguments *rest, const Schemas *types, int depth) {
  Binder *binder = names.binder;
  if (depth == MAX_CONTENT_DEPTH)
    query_reject_over_limit(binder->query, names.constraint, "referenced content may be nested %d levels deep at most",
                            MAX_CONTENT_DEPTH);
  Schemas referenced = {0};
  EACH(type, *types) {
    const Fields *references = &(*type)->fields[REFERENCE];
    Arguments again = names;
    Numbers ids = next_field_ids(&again, references);
    EACH(id, ids) add_referenced_types(binder, &referenced, references->items[*id]);
  }
  Nested nested = {0};
  add_nested(*rest, &nested);
  if (nested.options.count && rest->next != names.next + 1)
    query_reject(binder->query, nested.options.items[0], "%s needs a references() that names exactly one reference",
                 keyword_name(nested.options.items[0]->keyword));
  rest->next = rest->end;
  check_requirements(binder, &referenced, &nested.content, depth + 1);
}

static void check_requirements(Binder *binder, const Schemas *types, const Requirements *requirements, int depth) {
  EACH(requirement, *requirements) {
    Keyword keyword = (*requirement)->keyword;
    Arguments arguments = arguments_of(binder, *requirement), names = arguments;
    bind_plain(&arguments, &(Content){0});
    while (chooses_fields(keyword) && next_is_value(&arguments))
      check_field_of_any(binder, types, kind_chosen_by(keyword), next_name(&arguments, "a name"));
    if (keyword == KW_REFERENCES && arguments_left(&arguments)) check_nested(names, &arguments, types, depth);
    if (chooses_fields(keyword) && arguments_left(&arguments)) next_name(&arguments, "a name");
    arguments_end(&arguments);
  }
}

static Content content_of(Binder *binder, const Schema *schema, const Requirements *requirements);

static const Content *content_of_named(Binder *binder, Text type, const Requirements *requirements) {
  const Schema *schema = schemas_find(binder->schemas, type);
  if (!schema || !requirements->count) return NULL;
  EACH(requirement, *requirements) {
    binder->content_arguments += 1 + (*requirement)->arguments.count;
    if (binder->content_arguments > MAX_CONTENT_ARGUMENTS)
      query_reject_over_limit(binder->query, *requirement,
                              "referenced content applies to too many references; name the ones that you need");
  }
  Content content = content_of(binder, schema, requirements);
  return arena_copy(binder->arena, &content, sizeof content);
}

static ReferencedContent referenced_content_of(Binder *binder, const Field *reference,
                                               const Requirements *requirements) {
  ReferencedContent content = {.entity = content_of_named(binder, reference->target, requirements)};
  content.group = content_of_named(binder, reference->group, requirements);
  return content;
}

// What is gathered from the requirements of one type.
typedef struct {
  Content content;
  bool *named[FIELD_KINDS]; // by field id
  Nested *nested;           // by reference id
} Draft;

static void bind_fields(Arguments *arguments, Draft *draft) {
  Arena *arena = arguments->binder->arena;
  FieldKind kind = kind_chosen_by(arguments->constraint->keyword);
  const Fields *fields = &draft->content.schema->fields[kind];
  draft->content.fields[kind].wanted = true;
  draft->content.fields[kind].all |= !next_is_value(arguments);
  if (!arguments_left(arguments)) return;
  if (!draft->named[kind]) draft->named[kind] = NEW_ARRAY(arena, bool, fields->count);
  Numbers ids = next_field_ids(arguments, fields);
  numbers_make_set(&ids);
  if (arguments_left(arguments) && !draft->nested) draft->nested = NEW_ARRAY(arena, Nested, fields->count);
  EACH(id, ids) {
    draft->named[kind][*id] = true;
    if (arguments_left(arguments)) add_nested(*arguments, &draft->nested[*id]);
  }
}

static void settle_locales(Binder *binder, Content *content) {
  bool names_locales = content->all_locales || content->locales.count;
  Text language = plan_language(binder->plan, content->schema);
  if (!names_locales && language.size) *PUSH(binder->arena, content->locales) = language;
  if (!names_locales || content->fields[ATTRIBUTE].wanted || content->fields[ASSOCIATED].wanted) return;
  content->only_localized = true;
  content->fields[ATTRIBUTE] = content->fields[ASSOCIATED] = (FieldChoice){.wanted = true, .all = true};
}

// Those that were `named`, and with `all` every other that is not private.
static const bool *chosen_fields(Arena *arena, const Fields *fields, bool all, bool *named) {
  if (!all) return named;
  if (!fields->has_private) return NULL;
  bool *chosen = named ? named : NEW_ARRAY(arena, bool, fields->count);
  EACH(field, *fields) chosen[(*field)->id] |= !(*field)->is_private;
  return chosen;
}

static bool depends_on_moment(const Content *content) {
  return content->prices == PRICES_FITTING || content_needs_offers(content);
}

static Content content_of(Binder *binder, const Schema *schema, const Requirements *requirements) {
  Draft draft = {.content = {.schema = schema,
                             .body = requirements->count,
                             .price_context = &binder->plan->prices,
                             .selling_range = ALL_NUMBERS,
                             .with_unpublished = binder->whole->with_unpublished}};
  EACH(requirement, *requirements) {
    Arguments arguments = arguments_of(binder, *requirement);
    if (chooses_fields((*requirement)->keyword))
      bind_fields(&arguments, &draft);
    else
      bind_plain(&arguments, &draft.content);
  }
  settle_locales(binder, &draft.content);
  for (int kind = 0; kind < FIELD_KINDS; kind++) {
    FieldChoice *choice = &draft.content.fields[kind];
    choice->only = chosen_fields(binder->arena, &schema->fields[kind], choice->all, draft.named[kind]);
  }
  if (depends_on_moment(&draft.content) && binder->prices_follow_now) add_clock(binder, (Clock){.schema = schema});
  if (!draft.nested) return draft.content;

  const Fields *references = &schema->fields[REFERENCE];
  ReferencedContent *referenced = RAW_ARRAY(binder->arena, ReferencedContent, references->count);
  for (size_t id = 0; id < references->count; id++) {
    referenced[id] = referenced_content_of(binder, references->items[id], &draft.nested[id].content);
    referenced[id].related = bind_related(binder, schema, references->items[id], &draft.nested[id].options);
  }
  draft.content.referenced = referenced;
  return draft.content;
}

void check_content(Binder *binder, const Requirements *requirements) {
  check_requirements(binder, &(Schemas){0}, requirements, 0);
}

Content bind_content(Binder *binder, const Schema *schema, const Requirements *requirements) {
  check_requirements(binder, &(Schemas){&schema, 1, 1}, requirements, 0);
  return content_of(binder, schema, requirements);
}

void bind_referenced_content(Binder *binder, const References *references, const Requirements *requirements,
                             ReferencedContent *contents) {
  Schemas types = {0};
  EACH(reference, *references) add_referenced_types(binder, &types, *reference);
  check_requirements(binder, &types, requirements, 0);
  EACH(reference, *references) *contents++ = referenced_content_of(binder, *reference, requirements);
}
