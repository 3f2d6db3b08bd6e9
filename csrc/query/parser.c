// argument   = constraint | range | value
// constraint = name "(" [argument {"," argument} [","]] ")"
// range      = "[" [value] "," [value] "]"
#include "query/parser.h"

#include "base/limits.h"
#include "query/lexer.h"

static void parse_range_end(Lexer *lexer, Node *range, char closing) {
  Node *end = query_add_argument(lexer->query, range);
  if (lexer_peek(lexer) != closing) lexer_read_value(lexer, end);
  if (!lexer_accept(lexer, closing)) lexer_reject(lexer, closing == ',' ? "','" : "']'");
}

static void parse_argument(Lexer *lexer, Node *node, int depth) {
  if (lexer_accept(lexer, '[')) {
    *node = (Node){.kind = NODE_RANGE, .offset = lexer->at - 1};
    parse_range_end(lexer, node, ',');
    parse_range_end(lexer, node, ']');
    return;
  }
  lexer_read_value(lexer, node);
  if (node->kind != NODE_WORD || !lexer_accept(lexer, '(')) return;

  query_name_constraint(lexer->query, node, node->text, depth);
  while (!lexer_accept(lexer, ')')) {
    parse_argument(lexer, query_add_argument(lexer->query, node), depth + 1);
    if (!lexer_accept(lexer, ',') && lexer_peek(lexer) != ')') lexer_reject(lexer, "',' or ')'");
  }
}

Query *query_parse(Arena *arena, Text text) {
  if (text.size > MAX_QUERY_BYTES) fail(LIMIT, "a query may have %d MiB at most", MAX_QUERY_BYTES >> 20);
  static const Text byte_order_mark = {"\xef\xbb\xbf", 3};
  if (text_starts_with(text, byte_order_mark)) text = text_after(text, byte_order_mark.size);
  Query *query = NEW(arena, Query);
  *query = (Query){.arena = arena, .text = text};
  size_t valid = text_valid_size(text);
  if (valid < text.size) query_reject(query, &(Node){.offset = valid}, "this byte is not UTF-8");

  Lexer lexer = {query, 0};
  parse_argument(&lexer, &query->root, 1);
  if (query->root.kind != NODE_CONSTRAINT) query_reject(query, &query->root, "expected query(...)");
  if (lexer_peek(&lexer) >= 0) lexer_reject(&lexer, "the end of the query");
  return query;
}
