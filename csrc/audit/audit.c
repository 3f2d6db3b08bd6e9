#include "audit/audit.h"

#include "model/publishing.h"

#include <stdio.h>

enum { MAX_PROBLEMS = 100 };

#define COUNT TEXT("the count")
#define TREE TEXT("the tree")

uint64_t audit_hash(const int64_t *numbers, size_t count, Text text) {
  uint64_t hash = text_hash(text);
  for (size_t i = 0; i < count; i++) hash = scramble(hash + (uint64_t)numbers[i] + 1);
  return hash;
}

void audit_enter(Audit *audit, Text index, uint64_t hash, int64_t times) {
  map_entry(audit->arena, &audit->balances, index)->number += hash * (uint64_t)times;
}

void audit_complain(Audit *audit, const Schema *schema, const char *format, ...) {
  if (audit->problems.count == MAX_PROBLEMS) return;
  char problem[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem, sizeof problem, format, arguments);
  va_end(arguments);
  Text line = text_of(text_format(audit->arena, "%.*s: %s", SHOW(schema->name), problem));
  *PUSH(audit->arena, audit->problems) = line;
}

void audit_expect_entity(Audit *audit, const Entity *entity) {
  audit->entities++;
  audit_enter(audit, COUNT, 1, EXPECTED);
  if (!entity->schema->hierarchy) return;
  audit_enter(audit, TREE, HASH_OF(NO_KEY, entity->pk, entity->parent, entity->order, !entity_is_published(entity)),
              EXPECTED);
  EACH(section, entity->sections)
    if (section->locale.size) audit_enter(audit, TREE, HASH_OF(section->locale, entity->pk), EXPECTED);
}

static void enter_node(Audit *audit, const NodeFacts *node) {
  audit_enter(audit, TREE, HASH_OF(NO_KEY, node->pk, node->parent, node->order, node->is_unpublished), STORED);
  for (size_t start = 0, at = 0; at < node->locales.size; at++) {
    if (node->locales.data[at] != ' ') continue;
    audit_enter(audit, TREE, HASH_OF(((Text){node->locales.data + start, at - start}), node->pk), STORED);
    start = at + 1;
  }
}

// A node lies directly within its parent's bounds. It is an orphan if its parent is missing, or an orphan.
static bool is_placed_well(const Tree *tree, uint32_t position) {
  const NodeFacts *node = &tree->nodes.items[position];
  uint32_t parent = node->parent ? tree_find(tree, node->parent) : NO_POSITION;
  if (position >= tree->rooted) return node->parent && parent == NO_POSITION;
  if (parent == NO_POSITION) return !node->parent && tree->above[position] == NO_POSITION;
  return tree->above[position] == parent && node->right <= tree->nodes.items[parent].right;
}

void audit_close_type(Audit *audit, const Schema *schema, int64_t count, const Tree *tree) {
  audit_enter(audit, COUNT, 1, STORED * count);
  for (uint32_t i = 0; tree && i < tree->nodes.count; i++) {
    enter_node(audit, &tree->nodes.items[i]);
    if (!is_placed_well(tree, i)) audit_complain(audit, schema, "node %d has wrong bounds", tree->nodes.items[i].pk);
  }
  Texts wrong = {0};
  EACH_ENTRY(balance, audit->balances)
    if (balance->number) *PUSH(audit->arena, wrong) = balance->key;
  SORT(wrong, text_order);
  EACH(index, wrong) audit_complain(audit, schema, "%.*s does not match the records", (int)index->size, index->data);
  audit->balances = (Map){0};
}

void audit_write(const Audit *audit, Output *out) {
  open_object(out, NO_KEY);
  out->integer(out, TEXT("entities"), audit->entities);
  open_array(out, TEXT("problems"), audit->problems.count);
  EACH(problem, audit->problems) out->string(out, NO_KEY, *problem);
  close_array(out);
  close_object(out);
}
