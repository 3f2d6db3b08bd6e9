#include "base/json_tree.h"

#include "base/decimal.h"

const Json *json_boolean(bool value) {
  static const Json BOOLEANS[] = {{.kind = JSON_FALSE, .text = {"false", 5}}, {.kind = JSON_TRUE, .text = {"true", 4}}};
  return &BOOLEANS[value];
}

Json *json_add_integer(Arena *arena, Json *parent, Text key, int64_t value) {
  return json_add(arena, parent, key, JSON_NUMBER, decimal_format(value, 0, arena_alloc(arena, DECIMAL_BYTES)));
}

Json *json_take(Json *object, Text key) {
  Json *before = NULL;
  EACH_CHILD(member, object) {
    if (text_equal(member->key, key)) {
      *(before ? &before->next : &object->first) = member->next;
      if (object->last == member) object->last = before;
      object->count--;
      return member;
    }
    before = member;
  }
  return NULL;
}

void json_clear(Json *parent) {
  parent->first = parent->last = NULL;
  parent->count = 0;
}

void json_append(Json *parent, Json *child) {
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  parent->count++;
  child->parent = parent;
  child->next = NULL;
}

static bool is_equal(const Json *a, const Json *b) {
  if (a->kind != b->kind || a->count != b->count) return false;
  if (a->kind < JSON_ARRAY) return text_equal(a->text, b->text);
  for (const Json *x = a->first, *y = b->first; x && y; x = x->next, y = y->next)
    if (!text_equal(x->key, y->key) || !is_equal(x, y)) return false;
  return true;
}

void json_put(Arena *arena, Json *object, Text key, const Json *value) {
  const Json *former = json_member(object, key);
  if (former && json_given(value) && is_equal(former, value)) return;
  if (former) json_take(object, key);
  if (json_given(value)) json_add_copy(arena, object, key, value);
}

Json *json_container(Arena *arena, Json *object, Text key, JsonKind kind) {
  Json *member = json_member(object, key);
  return member ? member : json_add(arena, object, key, kind, TEXT(""));
}

void json_note_shape(Arena *arena, JsonShape *shape, const Json *json) {
  *PUSH(arena, *shape) = (JsonEnd){json, json->last, json->count};
  EACH_CHILD(child, json)
    if (child->kind >= JSON_ARRAY) json_note_shape(arena, shape, child);
}

bool json_has_shape(const JsonShape *shape) {
  EACH(end, *shape)
    if (end->container->last != end->last || end->container->count != end->count) return false;
  return true;
}

typedef struct {
  Output out;
  Arena *arena;
  Json **root, *open;
} TreeOutput;

static void on_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  (void)expected_count;
  TreeOutput *tree = (TreeOutput *)out;
  tree->open = json_add(tree->arena, tree->open, key, kind, TEXT(""));
  if (!tree->open->parent) *tree->root = tree->open;
}

static void on_close(Output *out, JsonKind kind) {
  (void)kind;
  TreeOutput *tree = (TreeOutput *)out;
  tree->open = tree->open->parent;
}

static void on_string(Output *out, Text key, Text value) {
  const TreeOutput *tree = (TreeOutput *)out;
  json_add(tree->arena, tree->open, key, JSON_STRING, text_copy(tree->arena, value));
}

static void on_integer(Output *out, Text key, int64_t value) {
  const TreeOutput *tree = (TreeOutput *)out;
  json_add_integer(tree->arena, tree->open, key, value);
}

static void on_boolean(Output *out, Text key, bool value) {
  const TreeOutput *tree = (TreeOutput *)out;
  json_add_copy(tree->arena, tree->open, key, json_boolean(value));
}

static void on_json(Output *out, Text key, Text encoded) {
  const TreeOutput *tree = (TreeOutput *)out;
  if (encoded.size > 1 && encoded.data[0] == '"' && !memchr(encoded.data, '\\', encoded.size))
    on_string(out, key, (Text){encoded.data + 1, encoded.size - 2});
  else
    json_add_copy(tree->arena, tree->open, key, json_parse(tree->arena, text_copy(tree->arena, encoded), STORAGE));
}

static void on_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  on_open(out, key, JSON_OBJECT, count);
  for (size_t i = 0; i < count; i++)
    if (members[i].is_boolean)
      on_boolean(out, members[i].key, values[i]);
    else
      on_integer(out, members[i].key, values[i]);
}

static size_t no_size(const Output *out) {
  (void)out;
  return 0;
}

Output *json_tree_output(Arena *arena, Json **root) {
  TreeOutput *tree = NEW(arena, TreeOutput);
  *tree = (TreeOutput){
      {on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, no_size, NULL}, arena, root, NULL};
  return &tree->out;
}
