#include "change/record_limit.h"

#include "base/limits.h"
#include "model/entity_write.h"
#include "model/schema_json.h"

// A byte of a record can stand for a price or a value, with a name of which each byte is escaped, once for each
// variant. A byte that is counted below can stand for the digits of a number.
enum { JSON_FOR_A_STORED_BYTE = 2048, JSON_FOR_A_COUNTED_BYTE = 24 };

// Counts the bytes that the JSON takes at least.
typedef struct {
  Output out;
  size_t size;
} Counter;

static void count_text(Output *out, Text key, Text value) {
  ((Counter *)out)->size += key.size + value.size + 1;
}

static void count_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  (void)kind, (void)expected_count;
  count_text(out, key, (Text){0});
}

static void count_close(Output *out, JsonKind kind) {
  (void)out, (void)kind;
}

static void count_integer(Output *out, Text key, int64_t value) {
  (void)value;
  count_text(out, key, (Text){0});
}

static void count_boolean(Output *out, Text key, bool value) {
  count_integer(out, key, value);
}

static void count_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  count_text(out, key, (Text){0});
  for (size_t i = 0; i < count; i++) count_integer(out, members[i].key, values[i]);
}

static size_t size_so_far(const Output *out) {
  return ((const Counter *)out)->size;
}

// Nearly every entity is decided by its record's size, and nearly all others without being written.
static bool entity_fits(Arena *scratch, const Entity *entity, Text record) {
  if (record.size * MAX(entity->variants.count, 1) < MAX_RECORD_BYTES / JSON_FOR_A_STORED_BYTE) return true;
  Entity longest = *entity;
  longest.version = INT64_MAX;
  Counter least = {{count_open, count_close, count_text, count_integer, count_boolean, count_text, count_open_with,
                    size_so_far, NULL},
                   0};
  entity_write(scratch, &least.out, NO_KEY, &longest, &WHOLE_ENTITY);
  if (least.size < MAX_RECORD_BYTES / JSON_FOR_A_COUNTED_BYTE) return true;
  if (least.size > MAX_RECORD_BYTES) return false;
  JsonOutput json = json_output(scratch);
  entity_write(scratch, &json.out, NO_KEY, &longest, &WHOLE_ENTITY);
  return json.text.size <= MAX_RECORD_BYTES;
}

void entity_check_size(Arena *scratch, const Entity *entity, Text record) {
  if (!entity_fits(scratch, entity, record))
    fail(LIMIT, "%.*s %d: an entity may take %d MiB at most, as JSON", SHOW(entity->schema->name), entity->pk,
         MAX_RECORD_BYTES >> 20);
}

void schema_check_size(Arena *scratch, const Schema *schema) {
  if (schema_encode(scratch, schema).size > MAX_RECORD_BYTES)
    fail(LIMIT, "schema " QUOTED ": it may take %d MiB at most, as JSON", SHOW(schema->name), MAX_RECORD_BYTES >> 20);
}
