#include "base/tape.h"

enum { MOST_BYTES = INT32_MAX, LONGEST_KEY = UINT32_MAX >> TAPE_KIND_BITS };

// Most are too short to be worth a call. They go in two pieces, which may overlap.
static inline __attribute__((always_inline)) char *put_text(char *to, Text text) {
  size_t size = text.size;
  if (size > 16) {
    memcpy(to, text.data, size);
  } else if (size >= 8) {
    memcpy(to, text.data, 8);
    memcpy(to + size - 8, text.data + size - 8, 8);
  } else if (size >= 4) {
    memcpy(to, text.data, 4);
    memcpy(to + size - 4, text.data + size - 4, 4);
  } else if (size) {
    to[0] = text.data[0];
    to[size / 2] = text.data[size / 2];
    to[size - 1] = text.data[size - 1];
  }
  return to + size;
}

static inline char *put_header(char *at, TapeKind kind, size_t key_size, int32_t number) {
  *(TapeValue *)at = (TapeValue){number, (uint32_t)key_size << TAPE_KIND_BITS | kind};
  return at + sizeof(TapeValue);
}

static inline void check_room(const Buffer *bytes, Text key, size_t size) {
  if (key.size > LONGEST_KEY || bytes->size + size > MOST_BYTES) fail(LIMIT, "a lazy response may take 2 GiB at most");
}

// Gives the place of its payload.
static inline __attribute__((always_inline)) char *add(Output *out, TapeKind kind, Text key, int32_t number,
                                                       size_t payload_size) {
  Buffer *bytes = &((TapeOutput *)out)->bytes;
  size_t size = sizeof(TapeValue) + key.size + payload_size;
  check_room(bytes, key, size);
  char *at = buffer_room(bytes, size);
  bytes->size += size;
  return put_text(put_header(at, kind, key.size, number), key);
}

static inline __attribute__((always_inline)) void add_sized(Output *out, TapeKind kind, Text key, Text payload) {
  put_text(add(out, kind, key, (int32_t)payload.size, payload.size), payload);
}

static inline void on_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  (void)expected_count;
  TapeOutput *tape = (TapeOutput *)out;
  int32_t outer = tape->open;
  tape->open = (int32_t)tape->bytes.size;
  add(out, kind == JSON_ARRAY ? TAPE_ARRAY : TAPE_OBJECT, key, outer, 0);
}

static void on_close(Output *out, JsonKind kind) {
  (void)kind;
  TapeOutput *tape = (TapeOutput *)out;
  TapeValue *container = (TapeValue *)(tape->bytes.data + tape->open);
  tape->open = container->number;
  container->number = (int32_t)(tape->bytes.data + tape->bytes.size - (const char *)tape_first(container));
}

static void on_string(Output *out, Text key, Text value) {
  add_sized(out, TAPE_STRING, key, value);
}

static void on_integer(Output *out, Text key, int64_t value) {
  if (value == (int32_t)value)
    add(out, TAPE_INTEGER, key, (int32_t)value, 0);
  else
    add_sized(out, TAPE_LONG, key, (Text){(const char *)&value, sizeof value});
}

static void on_boolean(Output *out, Text key, bool value) {
  add(out, TAPE_BOOLEAN, key, value, 0);
}

static void on_json(Output *out, Text key, Text encoded) {
  add_sized(out, TAPE_JSON, key, encoded);
}

static void on_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  on_open(out, key, JSON_OBJECT, count);
  for (size_t i = 0; i < count; i++) {
    if (members[i].is_boolean)
      on_boolean(out, members[i].key, values[i]);
    else
      on_integer(out, members[i].key, values[i]);
  }
}

enum { NAME_AT = sizeof ",\"" - 1, NAME_ROOM = sizeof((Member){0}).json - NAME_AT };

static inline char *put_member(char *at, const Member *member, TapeKind kind, int32_t number) {
  return (char *)memcpy(put_header(at, kind, member->key.size, number), member->json + NAME_AT, NAME_ROOM) +
         member->key.size;
}

static void on_items(Output *out, const Member *members, Items items, const Text *ready) {
  Buffer *bytes = &((TapeOutput *)out)->bytes;
  size_t room = items.count * (ITEM_MEMBERS + 2) * (sizeof(TapeValue) + NAME_ROOM);
  for (size_t i = 0; ready && i < items.count; i++) room += ready[i].size;
  check_room(bytes, NO_KEY, room);
  char *at = buffer_room(bytes, room);
  const Member key = members[0], count = members[1], flag = members[2]; // copies, which no write of a byte may change
  for (size_t i = 0; i < items.count; i++) {
    Item item = items.items[i];
    char *first = at + sizeof(TapeValue);
    at = put_member(first, &key, TAPE_INTEGER, item.key);
    at = put_member(at, &count, TAPE_INTEGER, item.count);
    at = put_member(at, &flag, TAPE_BOOLEAN, item.flag);
    if (ready && ready[i].size) {
      const TapeValue *value = (const TapeValue *)ready[i].data;
      at = put_text(put_member(at, &members[ITEM_MEMBERS], tape_kind(value), value->number), tape_payload(value));
    }
    put_header(first - sizeof(TapeValue), TAPE_OBJECT, 0, (int32_t)(at - first));
  }
  bytes->size = (size_t)(at - bytes->data);
}

static size_t size_so_far(const Output *out) {
  return ((const TapeOutput *)out)->bytes.size;
}

TapeOutput tape_output(Arena *arena) {
  return (TapeOutput){
      {on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, size_so_far, on_items},
      {.arena = arena},
      0};
}

size_t tape_count(const TapeValue *container) {
  size_t count = 0;
  EACH_ON_TAPE(value, container) count++;
  return count;
}

void tape_write(Output *out, Text key, const TapeValue *value) {
  TapeKind kind = tape_kind(value);
  switch (kind) {
    case TAPE_INTEGER: out->integer(out, key, value->number); break;
    case TAPE_BOOLEAN: out->boolean(out, key, value->number); break;
    case TAPE_LONG: out->integer(out, key, tape_long(value)); break;
    case TAPE_STRING: out->string(out, key, tape_payload(value)); break;
    case TAPE_JSON: out->json(out, key, tape_payload(value)); break;
    case TAPE_ARRAY:
    case TAPE_OBJECT:
      if (out->size == size_so_far) {
        add_sized(out, kind, key, tape_payload(value));
        break;
      }
      JsonKind container = kind == TAPE_ARRAY ? JSON_ARRAY : JSON_OBJECT;
      out->open(out, key, container, tape_count(value));
      EACH_ON_TAPE(child, value) tape_write(out, kind == TAPE_OBJECT ? tape_key(child) : NO_KEY, child);
      out->close(out, container);
  }
}
