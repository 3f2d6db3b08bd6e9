// Writes a query as evitaQL text that parses back to the same query.
#pragma once

#include "query/syntax_tree.h"

// Also sets each node's offset to where it stands in that text.
Text query_print(Query *query);
