// What only a foreign index needs of the binder.
#include "query/bind/binder.h"

// A constraint that is new to the language is refused until it is listed here.
static const bool IS_OFFERED[KEYWORD_COUNT] = {
    [KW_AND] = true,
    [KW_OR] = true,
    [KW_NOT] = true,
    [KW_USER_FILTER] = true,
    [KW_EQUALS] = true,
    [KW_IN_SET] = true,
    [KW_GREATER_THAN] = true,
    [KW_GREATER_THAN_EQUALS] = true,
    [KW_LESS_THAN] = true,
    [KW_LESS_THAN_EQUALS] = true,
    [KW_BETWEEN] = true,
    [KW_CONTAINS] = true,
    [KW_STARTS_WITH] = true,
    [KW_ENDS_WITH] = true,
    [KW_LIKE] = true,
    [KW_IS_TRUE] = true,
    [KW_IS_FALSE] = true,
    [KW_IS_NULL] = true,
    [KW_IS_NOT_NULL] = true,
    [KW_PRIMARY_KEY] = true,
    [KW_ES_QUERY] = true,
    [KW_ASCENDING] = true,
    [KW_DESCENDING] = true,
    [KW_ENTITY_BODY] = true,
    [KW_ATTRIBUTES] = true,
    [KW_PAGE] = true,
    [KW_STRIP] = true,
    [KW_DISTINCT] = true,
    [KW_ATTRIBUTE_HISTOGRAM] = true,
};

void refuse_what_is_not_offered(Binder *binder, const Node *parent, const char *kind) {
  if (!parent) return;
  EACH(node, parent->arguments) {
    if (node->kind != NODE_CONSTRAINT) continue;
    if (!IS_OFFERED[node->keyword])
      query_reject(binder->query, node, "%s is no %s that an attached index has", keyword_name(node->keyword), kind);
    refuse_what_is_not_offered(binder, node, kind);
  }
}

static Mention *mention_new(const Arguments *arguments, const Node *name) {
  Mention *mention = NEW(arguments->binder->arena, Mention);
  mention->constraint = arguments->constraint;
  mention->name = name;
  if (name) mention->field.name = name->text;
  return mention;
}

const Field *foreign_field(const Arguments *arguments, const Node *name) {
  return &mention_new(arguments, name)->field;
}

const Filter *foreign_test(Arguments values, const Node *name) {
  Mention *mention = mention_new(&values, name);
  mention->values = values.next;
  mention->values_end = values.end;
  Filter *filter = filter_new(values.binder->arena, FILTER_ATTRIBUTE);
  filter->attribute = &mention->field;
  return filter;
}

const Filter *bind_foreign_ids(Arguments *arguments) {
  const Filter *filter = foreign_test(*arguments, NULL);
  while (arguments_left(arguments)) next_value(arguments, "an id");
  return filter;
}

const Filter *bind_foreign_clause(Arguments *arguments) {
  const Filter *filter = foreign_test(*arguments, NULL);
  next_name(arguments, "a clause of Query DSL, as JSON text");
  return filter;
}
