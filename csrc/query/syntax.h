// Builds a syntax tree within the limits on a query's size, fills in its parameters, and blames a place in it.
#pragma once

#include "query/syntax_tree.h"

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
