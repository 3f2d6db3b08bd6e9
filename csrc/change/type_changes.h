// The bookkeeping of one type's changes, shared by the files of this folder.
#pragma once

#include "change/change_set.h"
#include "hierarchy/family.h"

// The type need not exist.
TypeChanges *type_changes(ChangeSet *set, Text name);

// Keeps a copy, and gives up the previous schema. NULL drops the type.
void type_set_schema(ChangeSet *set, TypeChanges *type, const Schema *schema);

// Valid until the next is made. A new one stands for "as it is stored" only once it is loaded.
Change *type_change(ChangeSet *set, TypeChanges *type, int32_t pk);

// Learns what is stored under these keys, in one read.
void type_load(ChangeSet *set, TypeChanges *type, const Numbers *keys);
void type_load_all(ChangeSet *set, TypeChanges *type);

// The entity as the transaction sees it. The change is loaded.
static inline Record change_current(const TypeChanges *type, const Change *change) {
  if (change->after.version) return change->after;
  return (Record){version_after(type->versions, change->pk, change->stored_version), change->after.bytes};
}

// Has the store forget the type's entities, tree and facets.
void type_clear(TypeChanges *type);

// `entity` is NULL if it is deleted.
void type_note_node(ChangeSet *set, TypeChanges *type, int32_t pk, const Entity *entity);

// Makes a node of every entity. All are loaded.
void type_note_all_nodes(ChangeSet *set, Arena *scratch, TypeChanges *type);

// The `stored` nodes, changed by the transaction.
Family type_family(Arena *arena, const TypeChanges *type, const NodeList *stored);
NodeList type_stored_nodes(ChangeSet *set, Arena *arena, const TypeChanges *type);
