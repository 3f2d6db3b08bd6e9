// search(), and what asks about it: relevance(), highlights(), snippet() and suggestions().
#include "analysis/tokens.h"
#include "base/limits.h"
#include "model/publishing.h"
#include "query/bind/binder.h"

static void find_lenders(Binder *binder, SearchRequest *request) {
  EACH(reference, binder->plan->schema->fields[REFERENCE]) {
    const Schema *target = (*reference)->lends ? schemas_find(binder->schemas, (*reference)->target) : NULL;
    if (!target) continue;
    const Schema *group = (*reference)->faceted ? schemas_find(binder->schemas, (*reference)->group) : NULL;
    *PUSH(binder->arena, request->lenders) = (Lender){*reference, target, group};
  }
}

static Text next_search_text(Arguments *arguments) {
  if (!next_is_given(arguments)) return (Text){0};
  const Node *node = next_name(arguments, "a text");
  if (text_valid_size(node->text) < node->text.size)
    query_reject(arguments->binder->query, node, "the text of a search must be UTF-8");
  Binder *binder = arguments->binder;
  if (binder->deletes &&
      (node->text.size > MAX_SEARCH_BYTES ||
       tokens_of(&(Tokenizer){.arena = binder->arena}, binder->arena, node->text).count > MAX_SEARCH_WORDS))
    query_reject(binder->query, node,
                 "the end of this text would be left out, so delete_where would delete more; "
                 "search for %d words at most",
                 MAX_SEARCH_WORDS);
  return text_cut(node->text, MAX_SEARCH_BYTES);
}

void bind_search(Arguments *arguments) {
  enum { PREFIX, ALL_WORDS, AS_WORDS };
  Binder *binder = arguments->binder;
  const Schema *schema = binder->plan->schema;
  bind_once(binder, arguments->constraint);
  SearchRequest request = {
      .text = next_search_text(arguments), .all_words = binder->deletes, .is_literal = binder->deletes};
  while (arguments_left(arguments)) {
    int option = next_word(arguments, (const char *const[]){"PREFIX", "ALL_WORDS", "AS_WORDS", NULL});
    request.prefix |= option == PREFIX;
    request.all_words |= option == ALL_WORDS;
    request.as_words |= option == AS_WORDS;
  }
  find_lenders(binder, &request);
  if (!tokens_of(&(Tokenizer){.arena = binder->arena}, binder->arena, request.text).count) {
    refuse_dropping(binder, arguments->constraint);
    return;
  }
  if (!schema_is_searchable(schema) && !request.lenders.count)
    query_reject(binder->query, arguments->constraint,
                 QUOTED " has nothing to search in; define it with a field that is \"searchable\"", SHOW(schema->name));
  binder->plan->search = arena_copy(binder->arena, &request, sizeof request);
}

bool need_search(Binder *binder, const Node *constraint) {
  if (!binder->seen[KW_SEARCH])
    query_reject(binder->query, constraint, "%s needs search() in filterBy", keyword_name(constraint->keyword));
  return binder->plan->search;
}

static void add_highlighted(Binder *binder, const Field *attribute) {
  SearchRequest *request = binder->plan->search;
  if (!request || attribute->type.kind != TYPE_STRING || attribute->array) return;
  EACH(earlier, request->highlighted)
    if (*earlier == attribute) return;
  *PUSH(binder->arena, request->highlighted) = attribute;
}

static void annotate(Binder *binder, EntityParts parts) {
  Plan *plan = binder->plan;
  if (!plan->annotator) plan->annotator = NEW(binder->arena, Annotator);
  plan->annotator->parts |= parts | PART_SECTIONS | publishing_parts(plan->schema);
}

void bind_highlights(Arguments *arguments) {
  Binder *binder = arguments->binder;
  const Schema *schema = binder->plan->schema;
  bind_once(binder, arguments->constraint);
  if (need_search(binder, arguments->constraint)) {
    binder->plan->search->highlights = true;
    annotate(binder, 0);
  }
  if (!arguments_left(arguments))
    EACH(attribute, schema->fields[ATTRIBUTE])
      if ((*attribute)->role) add_highlighted(binder, *attribute);
  while (arguments_left(arguments)) {
    const Node *name = next_name(arguments, "an attribute's name");
    if (fields_find(&schema->fields[ATTRIBUTE], name->text) || !fields_find(&schema->fields[ASSOCIATED], name->text))
      add_highlighted(binder, bind_field(binder, schema, ATTRIBUTE, name));
  }
}

static const Field *next_searched_field(Arguments *arguments) {
  Binder *binder = arguments->binder;
  const Schema *schema = binder->plan->schema;
  const Node *name = next_name(arguments, "a searchable field's name");
  const Field *field = NULL;
  for (int kind = 0; kind < FIELD_KINDS && !field; kind++) field = fields_find(&schema->fields[kind], name->text);
  if (!field) field = bind_field(binder, schema, ATTRIBUTE, name); // which says so
  if (!field->role && !field->lends)
    query_reject(binder->query, name, "snippet takes a searchable field, and " QUOTED " is none", SHOW(name->text));
  EACH(earlier, binder->plan->snippets)
    if (earlier->field == field) query_reject(binder->query, name, QUOTED " already has a snippet", SHOW(name->text));
  return field;
}

void bind_snippet(Arguments *arguments) {
  Binder *binder = arguments->binder;
  SnippetRequest request = {next_searched_field(arguments), .length = MAX_SAFE_INTEGER};
  if (next_is_given(arguments)) request.length = next_integer(arguments, "a number of words", 1, MAX_SAFE_INTEGER);
  if (request.field->lends) request.target = schemas_find(binder->schemas, request.field->target);
  *PUSH(binder->arena, binder->plan->snippets) = request;
  annotate(binder, request.field->lends ? PART_REFERENCES : request.field->varies ? PART_VARIANTS : 0);
}

void bind_suggestions(Arguments *arguments) {
  Binder *binder = arguments->binder;
  bind_once(binder, arguments->constraint);
  need_search(binder, arguments->constraint);
  binder->plan->suggests = true;
  binder->plan->suggestions = (size_t)next_integer(arguments, "a number of suggestions", 0, MAX_SUGGESTIONS);
}
