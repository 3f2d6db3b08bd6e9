// Where a document is written, one value at a time: as JSON text here, or as the host's own values.
// A `key` names the value within an object. Elsewhere it is NO_KEY.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#define NO_KEY ((Text){0})

// A member of an object that a response has many of, with its JSON ready. The name is the program's own, and short.
typedef struct {
  Text key;
  bool is_boolean;
  char json[16];
} Member;

#define MEMBER(name)                                                                                                   \
  { {name, sizeof(name) - 1}, false, ",\"" name "\":" }
#define BOOLEAN_MEMBER(name)                                                                                           \
  { {name, sizeof(name) - 1}, true, ",\"" name "\":" }

typedef struct Output Output;

struct Output {
  void (*open)(Output *out, Text key, JsonKind kind, size_t expected_count);
  void (*close)(Output *out, JsonKind kind);
  void (*string)(Output *out, Text key, Text value);
  void (*integer)(Output *out, Text key, int64_t value);
  void (*boolean)(Output *out, Text key, bool value);
  void (*json)(Output *out, Text key, Text encoded);
  // Opens an object, and writes its first members. There is at least one.
  void (*open_with)(Output *out, Text key, const Member *members, const int64_t *values, size_t count);
  // About how many bytes all that would take as JSON.
  size_t (*size)(const Output *out);
};

static inline void open_object(Output *out, Text key) {
  out->open(out, key, JSON_OBJECT, 4);
}

static inline void open_array(Output *out, Text key, size_t expected_count) {
  out->open(out, key, JSON_ARRAY, expected_count);
}

static inline void close_object(Output *out) {
  out->close(out, JSON_OBJECT);
}

static inline void close_array(Output *out) {
  out->close(out, JSON_ARRAY);
}

void write_json(Output *out, Text key, const Json *json);

typedef struct {
  Output out;
  Buffer text;
  bool after_value;
} JsonOutput;

JsonOutput json_output(Arena *arena);

// Whether its `json` is only a copy.
bool output_is_json(const Output *out);

enum { ITEM_VALUES = 3 };

// An object in a long array of like ones.
typedef struct {
  int64_t values[ITEM_VALUES];
  Text last; // the JSON of one more member, or empty
} JsonItem;

// To an output that is JSON, and at least one. `members` has one for each value, and one for `last`.
void json_write_items(Output *out, const Member *members, const JsonItem *items, size_t count);

// Writes nothing.
Output *null_output(void);

// Compact JSON text.
Text json_encode(Arena *arena, const Json *json);
