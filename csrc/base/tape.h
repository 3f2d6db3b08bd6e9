// A document as one run of bytes, in which any value is found without building those around it. A value is a header,
// its key and its payload, and the payload of an object or an array is its values. A value holds no address, so it
// can be copied. The bytes are for this process alone, and are not checked.
#pragma once

#include "base/output.h"

// Those from TAPE_LONG on have a payload.
typedef enum { TAPE_INTEGER, TAPE_BOOLEAN, TAPE_LONG, TAPE_STRING, TAPE_JSON, TAPE_ARRAY, TAPE_OBJECT } TapeKind;

typedef struct __attribute__((packed, may_alias)) {
  int32_t number; // the value, or the size of the payload
  uint32_t tag;   // the size of the key, above the kind
} TapeValue;

enum { TAPE_KIND_BITS = 3 };

static inline TapeKind tape_kind(const TapeValue *value) {
  return (TapeKind)(value->tag & ((1U << TAPE_KIND_BITS) - 1));
}

static inline Text tape_key(const TapeValue *value) {
  return (Text){(const char *)(value + 1), value->tag >> TAPE_KIND_BITS};
}

static inline Text tape_payload(const TapeValue *value) {
  Text key = tape_key(value);
  return (Text){key.data + key.size, tape_kind(value) >= TAPE_LONG ? (size_t)value->number : 0};
}

static inline int64_t tape_long(const TapeValue *value) {
  int64_t number;
  memcpy(&number, tape_payload(value).data, sizeof number);
  return number;
}

static inline const TapeValue *tape_first(const TapeValue *container) {
  return (const TapeValue *)tape_payload(container).data;
}

// Of a container, that is also where its own values end.
static inline const TapeValue *tape_after(const TapeValue *value) {
  Text payload = tape_payload(value);
  return (const TapeValue *)(payload.data + payload.size);
}

#define EACH_ON_TAPE(value, container)                                                                                 \
  for (const TapeValue *value = tape_first(container), *value##_end = tape_after(container); value < value##_end;      \
       value = tape_after(value))

size_t tape_count(const TapeValue *container);

// To another tape, that is one copy.
void tape_write(Output *out, Text key, const TapeValue *value);

// When the document is finished, `bytes` begins with its root.
typedef struct {
  Output out;
  Buffer bytes;
  int32_t open; // the offset of the innermost open container, whose `number` is that of the next
} TapeOutput;

TapeOutput tape_output(Arena *arena);
