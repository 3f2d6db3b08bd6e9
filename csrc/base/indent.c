#include "base/indent.h"

#include "base/output.h"

enum { LINE_BYTES = 100, INDENT = 2 };

static bool has_only_scalars(const Json *json) {
  EACH_CHILD(child, json)
    if (child->count) return false;
  return true;
}

static void new_line(Buffer *out, int depth) {
  buffer_format(out, "\n%*s", depth * INDENT, "");
}

static void add_indented(Buffer *out, const Json *json, int depth) {
  Text compact = json_encode(out->arena, json);
  if (has_only_scalars(json) || compact.size + (size_t)depth * INDENT <= LINE_BYTES) {
    buffer_text(out, compact);
    return;
  }
  bool is_chain = json->count == 1; // Query DSL is full of wrappers, which need no line of their own
  buffer_byte(out, compact.data[0]);
  EACH_CHILD(child, json) {
    if (!is_chain) new_line(out, depth + 1);
    if (json->kind == JSON_OBJECT) {
      buffer_text(out, json_encode(out->arena, &(Json){.kind = JSON_STRING, .text = child->key}));
      buffer_text(out, TEXT(": "));
    }
    add_indented(out, child, depth + !is_chain);
    if (child->next) buffer_byte(out, ',');
  }
  if (!is_chain) new_line(out, depth);
  buffer_byte(out, compact.data[compact.size - 1]);
}

Text json_indent(Arena *arena, const Json *json) {
  Buffer out = {.arena = arena};
  add_indented(&out, json, 0);
  return buffer_view(&out);
}
