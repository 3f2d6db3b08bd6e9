// Compares what records should have put into the indexes with what the indexes hold, in little memory: each index has
// a balance, to which one side adds the hashes of its entries and from which the other takes them.
#pragma once

#include "base/map.h"
#include "base/output.h"
#include "hierarchy/tree.h"

enum { EXPECTED = 1, STORED = -1 };

// Start with `{.arena = arena}`.
typedef struct {
  Arena *arena;
  Map balances; // of the current type
  Texts problems;
  int64_t entities;
} Audit;

uint64_t audit_hash(const int64_t *numbers, size_t count, Text text);
#define HASH_OF(text, ...) audit_hash((int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})), text)

// `index` is what a message calls it. `times` is EXPECTED or STORED, or a multiple.
void audit_enter(Audit *audit, Text index, uint64_t hash, int64_t times);

void audit_complain(Audit *audit, const Schema *schema, const char *format, ...) PRINTF_LIKE(3, 4);

// The entries that every back end has: the count, and the node.
void audit_expect_entity(Audit *audit, const Entity *entity);

// Enters what is stored of those, and reports each index that is out of balance. `tree` may be NULL.
void audit_close_type(Audit *audit, const Schema *schema, int64_t count, const Tree *tree);

// `{ entities, problems }`
void audit_write(const Audit *audit, Output *out);
