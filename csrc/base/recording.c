#include "base/recording.h"

typedef enum { CALL_OPEN, CALL_CLOSE, CALL_STRING, CALL_INTEGER, CALL_BOOLEAN, CALL_JSON } CallKind;

// Every call is noted in one form: its kind, a key, a number and a text.
static void note(Output *out, CallKind kind, Text key, int64_t number, Text text) {
  Buffer *calls = &((Recording *)out)->calls;
  buffer_varint(calls, 2 * kind + (key.data != NULL));
  buffer_sized(calls, key.data ? key : TEXT(""));
  buffer_signed(calls, number);
  buffer_sized(calls, text);
}

static void on_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  note(out, CALL_OPEN, key, (int64_t)(2 * expected_count + (kind == JSON_ARRAY)), TEXT(""));
}

static void on_close(Output *out, JsonKind kind) {
  note(out, CALL_CLOSE, NO_KEY, kind == JSON_ARRAY, TEXT(""));
}

static void on_string(Output *out, Text key, Text value) {
  note(out, CALL_STRING, key, 0, value);
}

static void on_integer(Output *out, Text key, int64_t value) {
  note(out, CALL_INTEGER, key, value, TEXT(""));
}

static void on_boolean(Output *out, Text key, bool value) {
  note(out, CALL_BOOLEAN, key, value, TEXT(""));
}

static void on_json(Output *out, Text key, Text encoded) {
  note(out, CALL_JSON, key, 0, encoded);
}

static void on_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  on_open(out, key, JSON_OBJECT, count);
  for (size_t i = 0; i < count; i++)
    note(out, members[i].is_boolean ? CALL_BOOLEAN : CALL_INTEGER, members[i].key, values[i], TEXT(""));
}

static size_t size_so_far(const Output *out) {
  return ((const Recording *)out)->calls.size;
}

Recording recording_new(Arena *arena) {
  return (Recording){{on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, size_so_far},
                     {.arena = arena}};
}

void recording_replay(Text calls, Output *out) {
  while (calls.size) {
    uint64_t tag = take_varint(&calls);
    Text key = take_sized(&calls);
    if (tag % 2 == 0) key = NO_KEY;
    int64_t number = take_signed(&calls);
    Text text = take_sized(&calls);
    JsonKind container = number % 2 ? JSON_ARRAY : JSON_OBJECT;
    switch ((CallKind)(tag / 2)) {
      case CALL_OPEN: out->open(out, key, container, (size_t)number / 2); break;
      case CALL_CLOSE: out->close(out, container); break;
      case CALL_STRING: out->string(out, key, text); break;
      case CALL_INTEGER: out->integer(out, key, number); break;
      case CALL_BOOLEAN: out->boolean(out, key, number); break;
      case CALL_JSON: out->json(out, key, text); break;
    }
  }
}
