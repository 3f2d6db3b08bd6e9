// Cuts evitaQL text into punctuation and literals.
#pragma once

#include "query/syntax.h"

typedef struct {
  Query *query;
  size_t at;
} Lexer;

// Skips blanks and comments. The next byte, or -1 at the end.
int lexer_peek(Lexer *lexer);

// Consumes `mark` if it is next.
bool lexer_accept(Lexer *lexer, char mark);

// Reads a string, number, moment, word or parameter into `node`.
void lexer_read_value(Lexer *lexer, Node *node);

// "expected ')', got ';'"
noreturn void lexer_reject(Lexer *lexer, const char *expected);

// Whether the text would be read back as one token of that kind.
bool is_token(NodeKind kind, Text text);
