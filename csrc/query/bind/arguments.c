#include "base/spelling.h"
#include "query/bind/binder.h"

#include <inttypes.h>

Arguments arguments_of(Binder *binder, const Node *constraint) {
  const Nodes *nodes = &constraint->arguments;
  return (Arguments){binder, constraint, nodes->items, nodes->count ? nodes->items + nodes->count : nodes->items};
}

static const char *describe(Arena *arena, const Node *node) {
  switch (node->kind) {
    case NODE_CONSTRAINT: return text_format(arena, "%s()", keyword_name(node->keyword));
    case NODE_STRING: return text_format(arena, QUOTED, SHOW(node->text));
    case NODE_RANGE: return "a range";
    case NODE_KEYS: return "a bitmap";
    default: return text_format(arena, "%.*s", SHOW(node->text));
  }
}

void reject_argument(const Arguments *arguments, const Node *argument, const char *expected) {
  query_reject(arguments->binder->query, argument, "%s expects %s, got %s",
               keyword_name(arguments->constraint->keyword), expected, describe(arguments->binder->arena, argument));
}

static const Node *next_argument(Arguments *arguments, const char *expected) {
  if (!arguments_left(arguments))
    query_reject(arguments->binder->query, arguments->constraint, "%s lacks %s",
                 keyword_name(arguments->constraint->keyword), expected);
  return arguments->next++;
}

bool next_is_given(Arguments *arguments) {
  if (!next_is(arguments, NODE_NULL)) return arguments_left(arguments);
  arguments->next++;
  return false;
}

const Node *next_value(Arguments *arguments, const char *expected) {
  const Node *node = next_argument(arguments, expected);
  if (node->kind == NODE_CONSTRAINT) reject_argument(arguments, node, expected);
  return node;
}

const Node *next_constraint(Arguments *arguments, const char *expected) {
  const Node *node = next_argument(arguments, expected);
  if (node->kind != NODE_CONSTRAINT) reject_argument(arguments, node, expected);
  return node;
}

const Node *next_name(Arguments *arguments, const char *expected) {
  const Node *node = next_argument(arguments, expected);
  if (node->kind == NODE_WORD)
    reject_argument(arguments, node, text_format(arguments->binder->arena, "%s in quotes", expected));
  if (node->kind != NODE_STRING) reject_argument(arguments, node, expected);
  return node;
}

static Wide next_whole_number(Arguments *arguments, const char *expected) {
  const Node *node = next_value(arguments, expected);
  Rounded number;
  if (!decimal_parse(node->text, 0, &number) || number.inexact) reject_argument(arguments, node, expected);
  return number.floor;
}

int64_t next_integer(Arguments *arguments, const char *what, int64_t lowest, int64_t highest) {
  const Node *node = arguments->next;
  Wide number = next_whole_number(arguments, what);
  if (number < lowest)
    reject_argument(arguments, node, text_format(arguments->binder->arena, "%s of at least %" PRId64, what, lowest));
  if (number > highest)
    query_reject_over_limit(arguments->binder->query, node, "%s takes %s of %" PRId64 " at most",
                            keyword_name(arguments->constraint->keyword), what, highest);
  return (int64_t)number;
}

int next_word(Arguments *arguments, const char *const *choices) {
  const Node *node = next_value(arguments, choices[0]);
  for (int i = 0; choices[i]; i++)
    if (text_equal(node->text, text_of(choices[i]))) return i;
  Arena *arena = arguments->binder->arena;
  query_reject(arguments->binder->query, node, "%s does not take %s%s", keyword_name(arguments->constraint->keyword),
               describe(arena, node), spelling_hint_among(arena, node->text, choices));
}

bool next_if_word(Arguments *arguments, const char *word, const Fields *names) {
  if (!next_is(arguments, NODE_WORD) && !next_is(arguments, NODE_STRING)) return false;
  const Node *node = arguments->next;
  if (!text_equal(node->text, text_of(word)) || (node->kind == NODE_STRING && names && fields_find(names, node->text)))
    return false;
  arguments->next++;
  return true;
}

static int64_t as_key(Wide number) {
  return number >= 1 && number <= INT32_MAX ? (int64_t)number : NO_SUCH_KEY;
}

int64_t next_key(Arguments *arguments) {
  return as_key(next_whole_number(arguments, "a primary key"));
}

Numbers next_keys(Arguments *arguments) {
  Arena *arena = arguments->binder->arena;
  Numbers keys = {0};
  while (next_is_value(arguments)) {
    if (next_is(arguments, NODE_KEYS)) {
      const Numbers *set = arguments->next++->keys;
      if (!keys.count && !next_is_value(arguments) && set->count && set->items[0] > 0) return *set;
      EACH(key, *set) *PUSH(arena, keys) = as_key(*key);
    } else {
      int64_t key = next_key(arguments);
      *PUSH(arena, keys) = key;
    }
  }
  numbers_make_set(&keys);
  return keys;
}

void arguments_end(const Arguments *arguments) {
  if (arguments_left(arguments)) reject_argument(arguments, arguments->next, "no more arguments");
}

void reject_repeated(Binder *binder, const Node *constraint) {
  query_reject(binder->query, constraint, "%s may stand only once", keyword_name(constraint->keyword));
}

void bind_once(Binder *binder, const Node *constraint) {
  if (binder->seen[constraint->keyword]) reject_repeated(binder, constraint);
  binder->seen[constraint->keyword] = true;
}

void need_prices(Binder *binder, const Node *constraint) {
  if (!binder->needs_prices) binder->needs_prices = constraint;
}

void need_reference_price(Binder *binder, const Node *constraint) {
  need_prices(binder, constraint);
  if (!binder->needs_reference_price) binder->needs_reference_price = constraint;
}

void add_clock(Binder *binder, Clock clock) {
  EACH(other, binder->whole->clocks)
    if (other->schema == clock.schema && other->attribute == clock.attribute) return;
  *PUSH(binder->arena, binder->whole->clocks) = clock;
}
