#include "query/source.h"

#include "base/limits.h"

Scope *scope_narrow(Arena *arena, Scope *parent, const Filter *filter) {
  if (parent && filter_is_everything(filter)) return parent;
  Scope *scope = NEW(arena, Scope);
  *scope = (Scope){.parent = parent, .filter = filter};
  return scope;
}

const Entity *source_find_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  return record_decode(source->arena, schema, pk, source->record(source, schema, pk), parts);
}

const Entity *source_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  const Entity *entity = source_find_entity(source, schema, pk, parts);
  if (!entity && !source->rehearsing) fail_damaged();
  return entity;
}

typedef struct {
  Referents referents;
  Source *source;
  int depth; // how many references lead to what it writes
} SourceReferents;

static void write_referent(const Referents *referents, Output *out, Text key, int32_t pk, const Content *content) {
  SourceReferents further = *(const SourceReferents *)referents;
  Source *source = further.source;
  if (!content || !pk) return;
  // Past the first level, the response can grow exponentially.
  if (further.depth++ > 1 && ++source->nested_entities > MAX_NESTED_ENTITIES)
    fail(LIMIT, "nested references() may fetch %d entities at most", MAX_NESTED_ENTITIES);
  const Entity *entity = source_find_entity(source, content->schema, pk, content_parts(content));
  if (entity) entity_write_with(&further.referents, source->arena, out, key, entity, content);
}

void source_write_entity(Source *source, Output *out, Text key, const Schema *schema, int32_t pk,
                         const Content *content) {
  const Entity *entity = &(Entity){.schema = schema, .pk = pk};
  if (content->body) entity = source_entity(source, schema, pk, content_parts(content));
  SourceReferents referents = {{write_referent}, source, 1};
  if (entity) entity_write_with(&referents.referents, source->arena, out, key, entity, content);
}

void source_write_referenced(Source *source, Output *out, Text key, int32_t pk, const Content *content) {
  SourceReferents referents = {{write_referent}, source, 0};
  write_referent(&referents.referents, out, key, pk, content);
}
