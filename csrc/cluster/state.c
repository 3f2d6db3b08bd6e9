#include "cluster/state.h"

#include "base/base64.h"
#include "cluster/dsl.h"
#include "model/schema_json.h"

#include <inttypes.h>

State state_decode(Arena *arena, Text json) {
  const Json *root = json_parse(arena, text_copy(arena, json), STORAGE);
  State state = {.schema_stamp = member_integer(root, "schemas")};
  if (json_get(root, "versions")) state.versions = base64_decode(arena, member_text(root, "versions"));
  EACH_CHILD(type, reply_member(root, "types")) {
    ClusterType decoded = {
        .name = member_text(type, "name"),
        .id = member_text(type, "id"),
        .count = member_integer(type, "count"),
        .last_key = member_integer(type, "last_key"),
        .tree_stamp = member_integer(type, "tree"),
        .facet_stamp = member_integer(type, "facets"),
        .collation = member_integer(type, "collation"),
        .analysis = member_integer(type, "analysis"),
        .entity_stamp = member_integer(type, "entities"),
        .wide_prices = member_integer(type, "wide_prices"),
        .has_variants = member_integer(type, "has_variants"),
        .differences = member_integer(type, "differences"),
        .irregular_lists = member_integer(type, "irregular_lists"),
    };
    *PUSH(arena, state.types) = decoded;
  }
  return state;
}

Text state_encode(Arena *arena, const State *state) {
  Buffer out = {.arena = arena};
  dsl(&out, "{'schemas':%d,'types':[", state->schema_stamp);
  EACH(type, state->types) {
    dsl(&out, "{'name':%t,'id':%t,'count':%d,'last_key':%d", type->name, type->id, type->count, type->last_key);
    dsl(&out, "'tree':%d,'facets':%d,'collation':%d", type->tree_stamp, type->facet_stamp, type->collation);
    dsl(&out, "'analysis':%d,'entities':%d,'irregular_lists':%d", type->analysis, type->entity_stamp,
        type->irregular_lists);
    dsl(&out, "'differences':%d", type->differences);
    dsl(&out, "'wide_prices':%d,'has_variants':%d}", (int64_t)type->wide_prices, (int64_t)type->has_variants);
  }
  dsl(&out, "],'versions':%t}", base64_encode(arena, state->versions));
  return buffer_view(&out);
}

ClusterType *state_find(const State *state, Text name) {
  EACH(type, state->types)
    if (text_equal(type->name, name)) return type;
  return NULL;
}

Text schemas_blob_id(Arena *arena, int64_t stamp) {
  return text_of(text_format(arena, "schemas-%" PRId64, stamp));
}

Text schemas_blob_encode(Arena *arena, const Schemas *schemas) {
  JsonOutput json = json_output(arena);
  open_array(&json.out, NO_KEY, schemas->count);
  EACH(schema, *schemas) schema_write(&json.out, NO_KEY, *schema);
  close_array(&json.out);
  return buffer_view(&json.text);
}

Schemas schemas_blob_decode(Arena *arena, Text blob) {
  Schemas schemas = {0};
  const Json *list = json_parse(arena, blob, STORAGE);
  EACH_CHILD(json, list) {
    const Schema *schema = schema_read(arena, json);
    *PUSH(arena, schemas) = schema;
  }
  schemas_sort(&schemas);
  return schemas;
}

Text tree_blob_id(Arena *arena, const ClusterType *type) {
  return text_of(text_format(arena, "tree-%.*s-%" PRId64, SHOW(type->id), type->tree_stamp));
}

Text tree_blob_encode(Arena *arena, const NodeList *nodes) {
  Buffer out = {.arena = arena};
  EACH(node, *nodes) {
    buffer_varint(&out, (uint64_t)node->pk);
    node_facts_encode(&out, node);
  }
  return base64_encode(arena, buffer_view(&out));
}

NodeList tree_blob_decode(Arena *arena, Text blob) {
  NodeList nodes = {0};
  for (Text rest = base64_decode(arena, blob); rest.size;) {
    int32_t pk = (int32_t)take_varint(&rest);
    NodeFacts node = node_facts_take(arena, &rest, pk);
    *PUSH(arena, nodes) = node;
  }
  return nodes;
}
