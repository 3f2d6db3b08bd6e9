#include "query/source.h"

Scope *scope_narrow(Arena *arena, Scope *parent, const Filter *filter) {
  if (parent && filter_is_everything(filter)) return parent;
  Scope *scope = NEW(arena, Scope);
  *scope = (Scope){.parent = parent, .filter = filter};
  return scope;
}

void source_write_entity(Source *source, Output *out, Text key, const Schema *schema, int32_t pk,
                         const Content *content) {
  const Entity *entity = &(Entity){.schema = schema, .pk = pk};
  if (content->body)
    entity = record_decode(source->arena, schema, pk, source->record(source, schema, pk), content_parts(content));
  if (!entity) fail_damaged();
  entity_write(source->arena, out, key, entity, content);
}
