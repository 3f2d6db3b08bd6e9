// Builds and edits JSON trees. A value is never overwritten, so one that was taken out or replaced stays readable.
#pragma once

#include "base/output.h"

// The member, even if it is null. NULL if there is none, or no `object`.
static inline Json *json_member(const Json *object, Text key) {
  EACH_CHILD(member, object)
    if (text_equal(member->key, key)) return member;
  return NULL;
}

// NULL for a null.
static inline const Json *json_given(const Json *value) {
  return value && value->kind != JSON_NULL ? value : NULL;
}

static inline bool json_is(const Json *value, JsonKind kind) {
  return value && value->kind == kind;
}

// Empty if there is no such member, or it is null.
static inline Text json_text_at(const Json *object, Text key) {
  const Json *value = json_given(json_member(object, key));
  return value ? value->text : TEXT("");
}

const Json *json_boolean(bool value);
Json *json_add_integer(Arena *arena, Json *parent, Text key, int64_t value);

// Takes the member out of the object. It still knows its parent, for messages.
Json *json_take(Json *object, Text key);

// Forgets the children, which may then be appended again.
void json_clear(Json *parent);
void json_append(Json *parent, Json *child);

// Makes a copy of `value` the member, unless that is equal to it. NULL or a null takes the member away.
void json_put(Arena *arena, Json *object, Text key, const Json *value);

// The member, which is added as an empty one of that kind if there is none.
Json *json_container(Arena *arena, Json *object, Text key, JsonKind kind);

typedef struct {
  const Json *container, *last;
  uint32_t count;
} JsonEnd;

// Tells whether trees have been edited since they were noted. A new value always goes to the end of its container, so
// any edit changes the last child of one, or else the number of its children.
typedef VECTOR(JsonEnd) JsonShape;

void json_note_shape(Arena *arena, JsonShape *shape, const Json *json);
bool json_has_shape(const JsonShape *shape);

// What is written to it becomes a tree at `root`. Texts are copied, and keys are not.
Output *json_tree_output(Arena *arena, Json **root);
