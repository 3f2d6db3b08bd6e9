// The stated limits (docs/limits.md). Past one, a call fails with the code `limit`.
#pragma once

enum {
  MAX_QUERY_BYTES = 16 << 20,
  MAX_QUERY_DEPTH = 500,
  MAX_QUERY_CONSTRAINTS = 100000,
  MAX_ARGUMENTS = 2000000,
  MAX_ORDERINGS = 32,
  MAX_SELECTED_GROUPS = 500,
  MAX_BUCKETS = 10000,
  MAX_RECORD_BYTES = 16 << 20,
  MAX_JSON_DEPTH = 500,
  MAX_JSON_VALUES = 4000000,
  MAX_TREE_DEPTH = 200,
  MAX_NAME_BYTES = 255,
  MAX_FIELDS = 65535,
  MAX_PLACES = 18,
};
