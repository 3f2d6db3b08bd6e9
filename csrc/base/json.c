// yajl has had no release for years, but a price needs the exact text of its number, and Debian 12's other C parsers do
// not give that: Jansson and cJSON keep none, and json-c not that of an integer. yyjson does, and is the one to move to
// once Debian 12, which lacks it, need not be supported.
#include "base/json.h"

#include "base/limits.h"

#include <yajl/yajl_parse.h>

Json *json_add(Arena *arena, Json *parent, Text key, JsonKind kind, Text text) {
  Json *json = RAW_ARRAY(arena, Json, 1);
  *json = (Json){.kind = kind, .key = key, .text = text, .parent = parent};
  if (parent) {
    *(parent->last ? &parent->last->next : &parent->first) = json;
    parent->last = json;
    parent->count++;
  }
  return json;
}

Json *json_add_copy(Arena *arena, Json *parent, Text key, const Json *value) {
  Json *copy = json_add(arena, parent, key, value->kind, value->text);
  EACH_CHILD(child, value) json_add_copy(arena, copy, child->key, child);
  return copy;
}

const Json *json_get(const Json *object, const char *key) {
  if (!object || object->kind != JSON_OBJECT) return NULL;
  Text wanted = text_of(key);
  EACH_CHILD(member, object)
    if (text_equal(member->key, wanted)) return member->kind == JSON_NULL ? NULL : member;
  return NULL;
}

typedef struct {
  Arena *arena;
  Text source, key;
  Json *root, *open;
  int depth;
} Builder;

// yajl points into the source unless it had to undo an escape.
static Text lasting(Builder *builder, const void *bytes, size_t size) {
  Text text = {bytes, size};
  return (uintptr_t)bytes - (uintptr_t)builder->source.data < builder->source.size ? text
                                                                                   : text_copy(builder->arena, text);
}

static int add(Builder *builder, JsonKind kind, Text text) {
  Json *json = json_add(builder->arena, builder->open, builder->key, kind, text);
  builder->key = (Text){0};
  if (!builder->root) builder->root = json;
  if (kind < JSON_ARRAY) return true;
  if (++builder->depth > MAX_JSON_DEPTH) fail(LIMIT, "JSON may be nested %d levels deep at most", MAX_JSON_DEPTH);
  builder->open = json;
  return true;
}

static int on_null(void *builder) {
  return add(builder, JSON_NULL, TEXT("null"));
}

static int on_boolean(void *builder, int value) {
  return value ? add(builder, JSON_TRUE, TEXT("true")) : add(builder, JSON_FALSE, TEXT("false"));
}

static int on_number(void *builder, const char *digits, size_t size) {
  return add(builder, JSON_NUMBER, lasting(builder, digits, size));
}

static int on_string(void *builder, const unsigned char *bytes, size_t size) {
  return add(builder, JSON_STRING, lasting(builder, bytes, size));
}

static int on_key(void *builder, const unsigned char *bytes, size_t size) {
  ((Builder *)builder)->key = lasting(builder, bytes, size);
  return true;
}

static int on_object(void *builder) {
  return add(builder, JSON_OBJECT, TEXT(""));
}

static int on_array(void *builder) {
  return add(builder, JSON_ARRAY, TEXT(""));
}

static int on_close(void *context) {
  Builder *builder = context;
  builder->open = builder->open->parent;
  builder->depth--;
  return true;
}

// yajl allocates from the arena too, so a failure may unwind through it.
static void *on_reallocate(void *arena, void *old, size_t size) {
  size_t *block = arena_alloc(arena, sizeof(size_t) + size);
  *block = size;
  if (old) memcpy(block + 1, old, MIN(size, ((size_t *)old)[-1]));
  return block + 1;
}

static void *on_allocate(void *arena, size_t size) {
  return on_reallocate(arena, NULL, size);
}

static void on_free(void *arena, void *block) {
  (void)arena;
  (void)block;
}

// 1 for the first half of a pair (\ud800 to \udbff), 2 for the second, else 0.
static int surrogate_half(const char *at, const char *end) {
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u' || (at[2] | 0x20) != 'd' || at[3] < '8') return 0;
  return (at[3] | 0x20) <= 'b' ? 1 : 2;
}

// yajl would silently turn half a pair into a question mark.
static void refuse_lone_surrogates(Text text, ErrorCode code) {
  const char *end = text.data + text.size;
  for (const char *at = text.data; at < end && (at = memchr(at, '\\', (size_t)(end - at)));) {
    int half = surrogate_half(at, end);
    if (half == 2 || (half == 1 && surrogate_half(at + 6, end) != 2))
      fail(code, "the escape %.6s at byte %td is half of a character", at, at - text.data + 1);
    at += half ? 12 : 2;
  }
}

Json *json_parse(Arena *arena, Text text, ErrorCode code) {
  static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,     NULL,     on_number, on_string,
                                           on_object, on_key,     on_close, on_array, on_close};
  size_t valid = text_valid_size(text);
  if (valid < text.size) fail(code, "byte %zu is not UTF-8", valid + 1);

  Builder builder = {.arena = arena, .source = text};
  yajl_alloc_funcs memory = {on_allocate, on_reallocate, on_free, arena};
  yajl_handle parser = yajl_alloc(&callbacks, &memory, &builder);
  yajl_config(parser, yajl_dont_validate_strings, 1);
  if (yajl_parse(parser, (const unsigned char *)text.data, text.size) != yajl_status_ok) {
    const char *cause = (const char *)yajl_get_error(parser, 0, NULL, 0);
    fail(code, "not JSON at byte %zu: %.*s", yajl_get_bytes_consumed(parser), (int)strcspn(cause, "\n"), cause);
  }
  if (yajl_complete_parse(parser) != yajl_status_ok) fail(code, "not JSON: it ends too soon");
  refuse_lone_surrogates(text, code);
  return builder.root;
}
