// Checks an entity as users write it against its schema.
#pragma once

#include "model/entity.h"
#include "model/evolution.h"

// Which entity a document is. Absent numbers are 0.
typedef struct {
  Text type;
  int32_t pk;
  int64_t version;
} EntityName;

// Also makes later messages about the document begin with its type and key.
EntityName entity_read_name(const Reading *reading, Json *json);

// All but the name. What the entity adds to the schema is left in `evolving`.
Entity entity_read(Evolving *evolving, const Json *json);
