// Queries as Lua holds them: text or a builder's tree, and a table of parameters.
// A constraint is `{ name = "equals", n = 2, "code", 7 }`, and a literal that Lua has no value for is
// `{ literal = "decimal", text = "12.50" }`.
#pragma once

#include "binding/call.h"
#include "query/syntax.h"

#define CONSTRAINT "vitrine.constraint"

static const char *const LITERAL_NAMES[] = {
    [NODE_NUMBER] = "decimal", [NODE_MOMENT] = "datetime", [NODE_WORD] = "word", [NODE_PARAMETER] = "parameter"};

// Its parameters are left as they are.
Query *query_from_lua(Call *call, int index);

// The query at `index`, with the parameters that follow it.
Query *filled_query_from_lua(Call *call, int index);

void push_query_tree(Call *call, const Node *node);
