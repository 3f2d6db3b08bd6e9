#include "query/lexer.h"

#include "base/buffer.h"
#include "base/deadline.h"
#include "base/decimal.h"
#include "base/moment.h"

static Text rest_of(const Lexer *lexer) {
  return text_after(lexer->query->text, lexer->at);
}

int lexer_peek(Lexer *lexer) {
  Text text = lexer->query->text;
  for (; lexer->at < text.size; lexer->at++) {
    char next = text.data[lexer->at];
    if (next == '/' && text_starts_with(rest_of(lexer), TEXT("//")))
      while (lexer->at + 1 < text.size && text.data[lexer->at + 1] != '\n') lexer->at++;
    else if (next != ' ' && (next < '\t' || next > '\r'))
      return (unsigned char)next;
  }
  return -1;
}

bool lexer_accept(Lexer *lexer, char mark) {
  bool found = lexer_peek(lexer) == mark;
  lexer->at += found;
  return found;
}

static bool is_in_word(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}

static bool is_in_number_or_moment(char c) {
  return is_in_word(c) || c == '.' || c == '-' || c == '+' || c == ':';
}

static bool is_in_zone(char c) {
  return is_in_number_or_moment(c) || c == '/';
}

static inline Text leading(Text text, bool (*belongs)(char)) {
  size_t size = 0;
  while (size < text.size && belongs(text.data[size])) size++;
  return (Text){text.data, size};
}

static inline Text consume(Lexer *lexer, bool (*belongs)(char)) {
  Text token = leading(rest_of(lexer), belongs);
  lexer->at += token.size;
  return token;
}

void lexer_reject(Lexer *lexer, const char *expected) {
  bool ended = lexer_peek(lexer) < 0;
  const Node *here = &(Node){.offset = lexer->at};
  if (ended) query_reject(lexer->query, here, "expected %s, but the query ends", expected);
  Text rest = rest_of(lexer);
  Text got = {rest.data, MAX(leading(rest, is_in_word).size, 1)};
  while (got.size < rest.size && (rest.data[got.size] & 0xc0) == 0x80) got.size++;
  query_reject(lexer->query, here, "expected %s, got " QUOTED, expected, SHOW(got));
}

static Text unescape(Lexer *lexer, Text escaped) {
  Buffer plain = {.arena = lexer->query->arena};
  for (const char *at = escaped.data; at < escaped.data + escaped.size; at++) {
    if (*at == '\\' && *++at != '\\' && *at != '\'' && *at != '"')
      query_reject(lexer->query, &(Node){.offset = (size_t)(at - 1 - lexer->query->text.data)},
                   "unknown escape; the escapes are \\\\, \\' and \\\"");
    buffer_byte(&plain, *at);
  }
  return buffer_view(&plain);
}

static Text read_string(Lexer *lexer, const Node *node) {
  Text rest = rest_of(lexer);
  size_t end = 1;
  bool has_escapes = false;
  for (; end < rest.size && rest.data[end] != rest.data[0]; end++)
    if (rest.data[end] == '\\') {
      has_escapes = true;
      end++;
    }
  if (end >= rest.size) query_reject(lexer->query, node, "this string is never closed");
  lexer->at += end + 1;
  Text inside = {rest.data + 1, end - 1};
  return has_escapes ? unescape(lexer, inside) : inside;
}

// The offset before it already says all that a comparison needs.
static void skip_zone(Lexer *lexer) {
  if (!text_starts_with(rest_of(lexer), TEXT("["))) return;
  lexer->at++;
  consume(lexer, is_in_zone);
  if (!lexer_accept(lexer, ']')) lexer_reject(lexer, "']' after the time zone");
}

bool is_token(NodeKind kind, Text text) {
  if (kind == NODE_PARAMETER) return leading(text, is_in_word).size == text.size;
  if (kind == NODE_WORD) return text.size && is_letter(text.data[0]) && is_token(NODE_PARAMETER, text);
  if (leading(text, is_in_number_or_moment).size < text.size) return false;
  return kind == NODE_NUMBER ? decimal_parse(text, 0, &(Rounded){0}) : moment_parse(text, &(Moment){0});
}

static void read_number_or_moment(Lexer *lexer, Node *node) {
  node->text = consume(lexer, is_in_number_or_moment);
  node->kind = is_token(NODE_NUMBER, node->text) ? NODE_NUMBER : NODE_MOMENT;
  if (node->kind == NODE_NUMBER) return;
  if (!is_token(NODE_MOMENT, node->text))
    query_reject(lexer->query, node, QUOTED " is neither a number nor a date or time that exists", SHOW(node->text));
  skip_zone(lexer);
}

static NodeKind kind_of_word(Text word) {
  if (text_equal(word, TEXT("true")) || text_equal(word, TEXT("false"))) return NODE_BOOLEAN;
  return text_equal(word, TEXT("null")) ? NODE_NULL : NODE_WORD;
}

void lexer_read_value(Lexer *lexer, Node *node) {
  deadline_spend(WORK_OF_A_STEP);
  char first = (char)lexer_peek(lexer);
  node->offset = lexer->at;
  if (first == '\'' || first == '"' || first == '`') {
    node->kind = NODE_STRING;
    node->text = read_string(lexer, node);
  } else if (is_letter(first)) {
    node->text = consume(lexer, is_in_word);
    node->kind = kind_of_word(node->text);
  } else if (is_digit(first) || first == '-' || first == '+' || first == '.') {
    read_number_or_moment(lexer, node);
  } else if (first == '?' || first == '@') {
    lexer->at++;
    node->kind = NODE_PARAMETER;
    node->text = first == '@' ? consume(lexer, is_in_word) : TEXT("");
    if (first == '@' && !node->text.size) lexer_reject(lexer, "a name after '@'");
    lexer->query->has_parameters = true;
  } else {
    lexer_reject(lexer, "a constraint or a value");
  }
}
