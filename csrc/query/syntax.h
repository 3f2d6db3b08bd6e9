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

// These fail with "line 1, column 7: cause".
noreturn void query_reject(Query *query, const Node *at, const char *format, ...) PRINTF_LIKE(3, 4);
noreturn void query_reject_over_limit(Query *query, const Node *at, const char *format, ...) PRINTF_LIKE(3, 4);

// Makes `node` the constraint called `name`, `depth` levels down. Keeps the limits on a query's size.
void query_name_constraint(Query *query, Node *node, Text name, int depth);

// A new last argument of `parent`. It is null, and stands where its parent does.
Node *query_add_argument(Query *query, Node *parent);

// Copies its texts, which may be the host's, into its arena.
void query_keep_texts(Query *query);

// Appends the value of `parameter` to the arguments of `parent`: one node, or one for each item of a list.
// `position` counts the `?`, from 1. False if no value was given.
typedef bool (*ParameterSource)(void *context, Node *parent, const Node *parameter, size_t position);

void query_fill_parameters(Query *query, ParameterSource source, void *context);
