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

// An object in a long array of like ones, such as a facet: it has two integers and a boolean.
typedef struct {
  int32_t key, count;
  bool flag;
} Item;

typedef VECTOR(Item) Items;

enum { ITEM_MEMBERS = 3 };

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
  // Optional: writes one item or more in one go. `ready` may have for each the value of a further member, already in
  // this output's own bytes, or an empty text.
  void (*items)(Output *out, const Member *members, Items items, const Text *ready);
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

// Writes nothing.
Output *null_output(void);

// Compact JSON text.
Text json_encode(Arena *arena, const Json *json);
