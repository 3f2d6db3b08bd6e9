// What a change set reads of the catalog that it is to change. Types are named, as their schemas may have changed.
#pragma once

#include "hierarchy/tree.h"
#include "model/record.h"

typedef struct {
  int32_t pk;
  Record record;
} StoredEntity;

typedef VECTOR(StoredEntity) StoredEntities;

typedef struct {
  uint16_t reference;
  int32_t pk;
  int32_t group;
  int64_t uses; // how many entities have it
} FacetUse;

typedef VECTOR(FacetUse) FacetUses;

typedef struct Base Base;

// Entities are read with the batches that were already applied. Trees and facets change only at the commit.
// What is returned is copied into `arena`.
struct Base {
  const Schemas *schemas;
  int32_t (*last_key)(Base *base, Text type);
  // Fills in the record of each key.
  void (*read)(Base *base, Arena *arena, Text type, StoredEntities *entities);
  StoredEntities (*read_all)(Base *base, Arena *arena, Text type);
  NodeList (*nodes)(Base *base, Arena *arena, Text type);
  // Fills in the group and uses of each facet.
  void (*facets)(Base *base, Text type, FacetUses *facets);
  Text versions;  // see versions.h; may be empty
  int64_t commit; // that is being changed
};
