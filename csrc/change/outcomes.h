// What an import does to each entity. One that comes as it is stored is not written, and keeps its version.
// To tell takes the stored record. A cluster is asked for those a batch at a time, so the verdict may have to wait.
#pragma once

#include "change/change_set.h"

// Makes an imported record the entity's, unless it says nothing new.
void outcome_import(ChangeSet *set, TypeChanges *type, Change *change, Record record);

// For a change that has just been loaded.
void outcome_settle(ChangeSet *set, TypeChanges *type, Change *change);
