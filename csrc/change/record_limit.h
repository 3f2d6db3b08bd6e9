// The one limit on the size of an entity or a schema: as a line of an export it takes MAX_RECORD_BYTES at most. So
// whatever is stored can be imported again.
#pragma once

#include "model/entity.h"

// Both fail with LIMIT. `record` is the entity as it is stored.
void entity_check_size(Arena *scratch, const Entity *entity, Text record);
void schema_check_size(Arena *scratch, const Schema *schema);
