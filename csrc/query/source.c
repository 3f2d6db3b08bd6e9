#include "query/source.h"

Scope *scope_narrow(Arena *arena, Scope *parent, const Filter *filter) {
  if (parent && filter_is_everything(filter)) return parent;
  Scope *scope = NEW(arena, Scope);
  *scope = (Scope){.parent = parent, .filter = filter};
  return scope;
}

const Entity *source_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts) {
  const Entity *entity = record_decode(source->arena, schema, pk, source->record(source, schema, pk), parts);
  if (!entity && !source->rehearsing) fail_damaged();
  return entity;
}

void source_write_entity(Source *source, Output *out, Text key, const Schema *schema, int32_t pk,
                         const Content *content) {
  const Entity *entity = &(Entity){.schema = schema, .pk = pk};
  if (content->body) entity = source_entity(source, schema, pk, content_parts(content));
  if (entity) entity_write(source->arena, out, key, entity, content);
}
