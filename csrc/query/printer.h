// Writes a query as evitaQL text that parses back to the same query.
#pragma once

#include "base/buffer.h"
#include "query/syntax.h"

// Also sets each node's offset to where it stands in that text.
Text query_print(Query *query);

void print_string(Buffer *buffer, Text string);
