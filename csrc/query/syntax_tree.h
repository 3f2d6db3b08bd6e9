// A query as it was written, in text or by the host's builder, before any schema has been consulted.
#pragma once

#include "base/numbers.h"
#include "query/keywords.h"

typedef enum {
  NODE_CONSTRAINT,
  NODE_STRING,
  NODE_NUMBER,
  NODE_MOMENT,
  NODE_BOOLEAN,
  NODE_NULL,
  NODE_WORD,      // IMPACT
  NODE_RANGE,     // its arguments are the two ends
  NODE_PARAMETER, // its text is the name, or empty for `?`
  NODE_KEYS,      // a set of numbers from the host, too many for a node each
} NodeKind;

typedef struct Node Node;
typedef VECTOR(Node) Nodes;

struct Node {
  NodeKind kind;
  Keyword keyword;
  size_t offset; // in the query's text
  Text text;
  Nodes arguments;
  const Numbers *keys;
};

typedef struct {
  Arena *arena;
  Text text; // `data` is NULL if it was built; it is then printed when a message needs a line and a column
  Node root;
  size_t constraint_count, argument_count;
  bool has_parameters;
} Query;
