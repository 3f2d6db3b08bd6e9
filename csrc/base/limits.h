// The stated limits (docs/limits.md). Past one, a call fails with the code `limit`.
#pragma once

enum {
  MAX_QUERY_BYTES = 16 << 20,
  MAX_QUERY_DEPTH = 500,
  MAX_QUERY_CONSTRAINTS = 100000,
  MAX_ARGUMENTS = 2000000,
  MAX_ORDERINGS = 32,
  MAX_ORDERED_KEYS = 10000,
  MAX_COUNTS = 100,
  MAX_SELECTED_GROUPS = 500,
  MAX_ENTITY_HAVING = 100,
  MAX_CONTENT_DEPTH = 8,
  MAX_CONTENT_ARGUMENTS = 100000, // of referenced content, counted once for each reference that it applies to
  MAX_NESTED_ENTITIES = 100000,   // in a response, at two or more references from a record
  MAX_RESPONSE_BYTES = 256 << 20,
  MAX_BUCKETS = 10000,
  MAX_RECORD_BYTES = 32 << 20, // see change/record_limit.h
  MAX_COLUMNS = 20000,
  MAX_JSON_DEPTH = 500,
  MAX_JSON_VALUES = 4000000,
  MAX_TABLE_BYTES = 256 << 20,
  MAX_TREE_DEPTH = 200,
  MAX_INNER_RECORDS = 10000,
  MAX_NAME_BYTES = 255,
  MAX_FIELDS = 65535,
  MAX_PLACES = 18,
  MAX_SYNONYM_WORDS = 100,
  MAX_SYNONYM_BYTES = 255,
  MAX_SYNONYM_TOKENS = 10000, // that one search looks for; it leaves out the rest
  MAX_SEARCH_RULES = 10000,
  MAX_REDIRECT_BYTES = 8192,
  MAX_BOOSTS = 100,
  MAX_SUGGESTIONS = 1000,
};
