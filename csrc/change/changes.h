// The calls of a transaction, which fill its change set.
// A call that fails leaves the set as it was. `scratch` is memory that need only last for the call.
#pragma once

#include "change/change_set.h"
#include "change/field_edit.h"

ChangeSet *changes_new(Arena *arena, Base *base);

// Fails with NOT_FOUND.
TypeChanges *changes_of_type(ChangeSet *set, Arena *scratch, Text name);

// NULL if there is no such entity.
const Entity *changes_get(ChangeSet *set, Arena *scratch, TypeChanges *type, int32_t pk, EntityParts parts);

// Returns the key. An imported entity has an `origin`, and its version is taken as given.
int32_t changes_upsert(ChangeSet *set, Arena *scratch, Json *json, const Origin *origin);

// Imports a stored entity as it is.
void changes_keep(ChangeSet *set, TypeChanges *type, int32_t pk, const Origin *origin);

// These return how many entities there were to delete.
int64_t changes_delete(ChangeSet *set, TypeChanges *type, const Numbers *keys);
int64_t changes_delete_subtree(ChangeSet *set, Arena *scratch, TypeChanges *type, int32_t pk);

// Of a type that is there already, it changes what it names (model/schema_merge.h).
void changes_define(ChangeSet *set, Arena *scratch, Json *json);

// Replaces the whole schema. With an `edit`, the type is there already.
void changes_redefine(ChangeSet *set, Arena *scratch, Json *json, const FieldEdit *edit);

void changes_drop(ChangeSet *set, TypeChanges *type);
