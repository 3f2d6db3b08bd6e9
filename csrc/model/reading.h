// Checked reading of the JSON that users write. A failure names the path of the value, as in "prices[2].list".
#pragma once

#include "base/json.h"

typedef struct {
  Arena *arena;
  ErrorCode code; // of every failure
} Reading;

noreturn void reject(const Reading *reading, const Json *at, const char *format, ...) PRINTF_LIKE(3, 4);
noreturn void reject_over_limit(const Reading *reading, const Json *at, const char *format, ...) PRINTF_LIKE(3, 4);

// "expected a list, got 5"
noreturn void reject_kind(const Reading *reading, const Json *at, const char *expected);

// Each returns its argument, which may be NULL. Lua has one empty table, so either kind of empty passes for both.
const Json *expect_object(const Reading *reading, const Json *json);
const Json *expect_list(const Reading *reading, const Json *json);

// Sorts an object's members into `found` by `keys`, which ends with NULL. Nulls count as absent, others are refused.
void read_members(const Reading *reading, const Json *object, const char *const *keys, const Json **found);

// Returns `member`, unless it is NULL.
const Json *require_member(const Reading *reading, const Json *object, const Json *member, const char *key);

// NULL for `false`, which switches off an option that is no flag.
static inline const Json *unless_false(const Json *json) {
  return json && json->kind == JSON_FALSE ? NULL : json;
}

bool read_flag(const Reading *reading, const Json *json, bool if_absent);
int64_t read_integer(const Reading *reading, const Json *json, int64_t lowest, int64_t highest);
int32_t read_key(const Reading *reading, const Json *json);

// Of a type, a field or a price list.
Text read_name(const Reading *reading, const Json *json);
Text read_member_name(const Reading *reading, const Json *member);

// The position of the string among `choices`, which end with NULL.
int read_choice(const Reading *reading, const Json *json, const char *const *choices);
