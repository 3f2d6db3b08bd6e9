// A JSON document as a tree, read from text or built by the host. Numbers stay text, so none loses a digit.
#pragma once

#include "base/text.h"

typedef enum { JSON_NULL, JSON_FALSE, JSON_TRUE, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
  JsonKind kind;
  uint32_t count; // of children
  Text key;       // within an object; on the root, what messages call the document
  Text text;
  struct Json *parent, *first, *last, *next;
} Json;

#define EACH_CHILD(child, parent)                                                                                      \
  for (__typeof__(*(parent)->first) *child = (parent) ? (parent)->first : NULL; child; child = child->next)

// Appends a value to `parent`, or makes a root if that is NULL.
Json *json_add(Arena *arena, Json *parent, Text key, JsonKind kind, Text text);

// Appends a copy of a value, with all that is in it.
Json *json_add_copy(Arena *arena, Json *parent, Text key, const Json *value);

// The tree may point into `text`. Fails with `code` unless the text is exactly one JSON value in UTF-8.
Json *json_parse(Arena *arena, Text text, ErrorCode code);

// The member, or NULL if it is absent or null, or `object` is no object.
const Json *json_get(const Json *object, const char *key);
