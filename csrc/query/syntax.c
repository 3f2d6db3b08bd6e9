#include "query/syntax.h"

#include "base/limits.h"
#include "query/printer.h"

static const char *place_of(Query *query, const Node *node) {
  Text text = query->text.data ? query->text : query_print(query);
  size_t line = 1, column = 1;
  for (size_t i = 0; i < MIN(node->offset, text.size); i++) {
    bool continues_character = (text.data[i] & 0xc0) == 0x80;
    line += text.data[i] == '\n';
    column = text.data[i] == '\n' ? 1 : column + !continues_character;
  }
  return text_format(query->arena, "line %zu, column %zu", line, column);
}

void query_reject(Query *query, const Node *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_at(INVALID_QUERY, place_of(query, at), format, arguments);
}

void query_reject_over_limit(Query *query, const Node *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_at(LIMIT, place_of(query, at), format, arguments);
}

void query_name_constraint(Query *query, Node *node, Text name, int depth) {
  if (depth > MAX_QUERY_DEPTH)
    query_reject_over_limit(query, node, "a query may be nested %d levels deep at most", MAX_QUERY_DEPTH);
  if (++query->constraint_count > MAX_QUERY_CONSTRAINTS)
    query_reject_over_limit(query, node, "a query may have %d constraints at most", MAX_QUERY_CONSTRAINTS);
  const KeywordName *known = keyword_find(name);
  if (!known)
    query_reject(query, node, "unknown constraint " QUOTED "%s", SHOW(name), keyword_hint(query->arena, name));
  *node = (Node){.kind = NODE_CONSTRAINT, .keyword = known->keyword, .offset = node->offset};
  if (known->implied)
    *query_add_argument(query, node) =
        (Node){.kind = NODE_WORD, .offset = node->offset, .text = text_of(known->implied)};
}

Node *query_add_argument(Query *query, Node *parent) {
  if (++query->argument_count > MAX_ARGUMENTS)
    query_reject_over_limit(query, parent, "a query may have %d arguments at most; pass keys as a bitmap",
                            MAX_ARGUMENTS);
  Node *argument = PUSH(query->arena, parent->arguments);
  *argument = (Node){.kind = NODE_NULL, .offset = parent->offset, .text = TEXT("null")};
  return argument;
}

typedef struct {
  Query *query;
  ParameterSource source;
  void *context;
  size_t position;
} Filling;

static void fill_parameter(Filling *filling, Node *parent, const Node *parameter) {
  Query *query = filling->query;
  size_t first = parent->arguments.count;
  filling->position += !parameter->text.size;
  if (!filling->source(filling->context, parent, parameter, filling->position))
    query_reject(query, parameter, "no value was given for the parameter %s",
                 parameter->text.size ? text_format(query->arena, "@%.*s", SHOW(parameter->text))
                                      : text_format(query->arena, "? at position %zu", filling->position));
  Nodes values = {parent->arguments.items + first, parent->arguments.count - first, 0};
  if (parent->kind == NODE_RANGE && (values.count != 1 || values.items->kind >= NODE_RANGE))
    query_reject(query, parameter, "an end of a range takes one plain value");
  EACH(value, values) {
    value->offset = parameter->offset;
    EACH(end, value->arguments) end->offset = parameter->offset;
  }
}

static void fill_arguments(Filling *filling, Node *node) {
  Nodes written = node->arguments;
  node->arguments = (Nodes){0};
  EACH(argument, written) {
    if (argument->kind == NODE_PARAMETER) {
      fill_parameter(filling, node, argument);
    } else {
      fill_arguments(filling, argument);
      *PUSH(filling->query->arena, node->arguments) = *argument;
    }
  }
}

void query_fill_parameters(Query *query, ParameterSource source, void *context) {
  if (!query->has_parameters) return;
  if (!query->text.data) query->text = query_print(query);
  fill_arguments(&(Filling){query, source, context, 0}, &query->root);
  query->has_parameters = false;
}

static void keep_texts(Arena *arena, Node *node) {
  if (node->text.data) node->text = text_copy(arena, node->text);
  EACH(argument, node->arguments) keep_texts(arena, argument);
}

void query_keep_texts(Query *query) {
  if (query->text.data) query->text = text_copy(query->arena, query->text);
  keep_texts(query->arena, &query->root);
}
