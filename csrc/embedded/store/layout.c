#include "embedded/store/layout.h"

#include <inttypes.h>

static void put_numbers(Table *table, const Key *key, Buffer value, const uint64_t *numbers, size_t count, Text tail) {
  for (size_t i = 0; i < count; i++) buffer_varint(&value, numbers[i]);
  buffer_text(&value, tail);
  table_put(table, key, buffer_view(&value));
}

static bool is_blank(Table *table) {
  return !walk_from(table, &(Key){0}, 0).suffix.data;
}

void format_refuse_newer(const char *path, uint64_t format) {
  if (format > FORMAT_VERSION)
    fail(UNSUPPORTED_FORMAT,
         "%s: the catalog has format version %" PRIu64 ", and this vitrine reads up to %d; upgrade it", path, format,
         FORMAT_VERSION);
}

uint64_t format_read(Table *table) {
  if (is_blank(table)) return FORMAT_VERSION;
  Key key;
  key_start(&key, 0, KEY_HEAD);
  Entry entry = table_find(table, &key);
  if (!text_starts_with(entry.unverified, FILE_SIGNATURE))
    fail(INVALID_FILE, "%s: not a vitrine catalog, but some other LMDB database", table->path);
  Text rest = text_after(entry.unverified, FILE_SIGNATURE.size);
  uint64_t format = take_varint(&rest);
  format_refuse_newer(table->path, format);
  if (format == FORMAT_VERSION) entry_value(table, entry);
  return format;
}

Head head_read(Table *table) {
  if (is_blank(table)) return (Head){.token = 1};
  uint64_t format = format_read(table);
  if (format < FORMAT_VERSION)
    fail(UNSUPPORTED_FORMAT, "%s: the catalog has format version %" PRIu64 "; run `vitrine upgrade` to bring it to %d",
         table->path, format, FORMAT_VERSION);
  Key key;
  key_start(&key, 0, KEY_HEAD);
  Text rest = text_after(table_get(table, &key), FILE_SIGNATURE.size);
  take_varint(&rest); // the format
  Head head = {.commit = take_varint(&rest)};
  head.schema_stamp = take_varint(&rest);
  head.last_type = (uint32_t)take_varint(&rest);
  head.collation = (uint32_t)take_varint(&rest);
  head.token = take_varint(&rest);
  return head;
}

void head_write(Table *table, Arena *scratch, const Head *head) {
  Key key;
  key_start(&key, 0, KEY_HEAD);
  Buffer value = {.arena = scratch};
  buffer_text(&value, FILE_SIGNATURE);
  uint64_t numbers[] = {FORMAT_VERSION,  head->commit,    head->schema_stamp,
                        head->last_type, head->collation, head->token};
  put_numbers(table, &key, value, numbers, COUNT_OF(numbers), (Text){0});
}

Text upstream_read(Table *table) {
  Key key;
  key_start(&key, 0, KEY_STATE);
  return table_get(table, &key);
}

void upstream_write(Table *table, Text note) {
  Key key;
  key_start(&key, 0, KEY_STATE);
  table_put(table, &key, note);
}

Text versions_read(Table *table) {
  Key key;
  key_start(&key, 0, KEY_VERSIONS);
  return table_get(table, &key);
}

void versions_write(Table *table, Text versions) {
  Key key;
  key_start(&key, 0, KEY_VERSIONS);
  table_put(table, &key, versions);
}

TypeState state_read(Table *table, uint32_t type) {
  Key key;
  key_start(&key, type, KEY_STATE);
  Text rest = table_get(table, &key);
  TypeState state = {.count = (uint32_t)take_varint(&rest)};
  state.rows = (uint32_t)take_varint(&rest);
  state.last_key = (int32_t)take_varint(&rest);
  state.last_row_key = (int32_t)take_varint(&rest);
  state.keys_shuffled = take_varint(&rest);
  state.tree_stamp = take_varint(&rest);
  state.facet_stamp = take_varint(&rest);
  state.home = (uint32_t)take_varint(&rest);
  state.entity_stamp = take_varint(&rest);
  return state;
}

void state_write(Table *table, Arena *scratch, uint32_t type, const TypeState *state) {
  Key key;
  key_start(&key, type, KEY_STATE);
  uint64_t numbers[] = {
      state->count,         state->rows,       (uint64_t)state->last_key, (uint64_t)state->last_row_key,
      state->keys_shuffled, state->tree_stamp, state->facet_stamp,        state->home,
      state->entity_stamp};
  put_numbers(table, &key, (Buffer){.arena = scratch}, numbers, COUNT_OF(numbers), (Text){0});
}

static void key_of_fences(Key *key, uint32_t type) {
  key_start(key, type, KEY_STATE);
  key_add_number(key, 0, 1);
}

Fences fences_read(Table *table, Arena *arena, uint32_t type) {
  Key key;
  key_of_fences(&key, type);
  Fences fences = {0};
  for (Text rest = table_get(table, &key); rest.size;) {
    uint32_t chunk = (uint32_t)take_varint(&rest);
    *PUSH(arena, fences) = (Fence){chunk, (int32_t)take_varint(&rest)};
  }
  return fences;
}

void fences_write(Table *table, Arena *scratch, uint32_t type, const Fences *fences) {
  Key key;
  key_of_fences(&key, type);
  Buffer value = {.arena = scratch};
  EACH(fence, *fences) {
    buffer_varint(&value, fence->chunk);
    buffer_varint(&value, (uint64_t)fence->node);
  }
  if (value.size)
    table_put(table, &key, buffer_view(&value));
  else
    table_delete(table, &key);
}

Record stored_record_of(Text value) {
  int64_t version = (int64_t)take_varint(&value);
  return (Record){version, value};
}

Record stored_record_read(Table *table, uint32_t type, int32_t pk) {
  Key key;
  key_of_number(&key, type, KEY_RECORD, (uint32_t)pk);
  Text value = table_get(table, &key);
  return value.data ? stored_record_of(value) : (Record){0};
}

void stored_record_write(Table *table, Arena *scratch, uint32_t type, int32_t pk, Record record) {
  Key key;
  key_of_number(&key, type, KEY_RECORD, (uint32_t)pk);
  if (record.bytes.data)
    put_numbers(table, &key, (Buffer){.arena = scratch}, &(uint64_t){(uint64_t)record.version}, 1, record.bytes);
  else
    table_delete(table, &key);
}

NodeList nodes_read(Table *table, Arena *arena, uint32_t type) {
  NodeList nodes = {0};
  Key prefix;
  key_start(&prefix, type, KEY_NODE);
  EACH_KEY(walk, table, &prefix) {
    Text value = walk_value(&walk);
    NodeFacts node = node_facts_take(arena, &value, (int32_t)key_number(walk.suffix, 0, 4));
    *PUSH(arena, nodes) = node;
  }
  return nodes;
}

void node_write(Table *table, Arena *scratch, uint32_t type, const NodeFacts *node) {
  Key key;
  key_of_number(&key, type, KEY_NODE, (uint32_t)node->pk);
  Buffer value = {.arena = scratch};
  node_facts_encode(&value, node);
  table_put(table, &key, buffer_view(&value));
}

Facets facets_read(Table *table, Arena *arena, uint32_t type, uint16_t reference) {
  Facets facets = {0};
  Key prefix;
  key_start(&prefix, type, KEY_FACET);
  key_add_number(&prefix, reference, 2);
  EACH_KEY(walk, table, &prefix) {
    Text value = walk_value(&walk);
    *PUSH(arena, facets) = (Facet){(int32_t)key_number(walk.suffix, 0, 4), (int32_t)take_varint(&value)};
  }
  return facets;
}

static void key_of_facet(Key *key, uint32_t type, const FacetUse *use) {
  key_start(key, type, KEY_FACET);
  key_add_number(key, use->reference, 2);
  key_add_number(key, (uint32_t)use->pk, 4);
}

void facet_use_read(Table *table, uint32_t type, FacetUse *use) {
  Key key;
  key_of_facet(&key, type, use);
  Text rest = table_get(table, &key);
  use->group = rest.data ? (int32_t)take_varint(&rest) : 0;
  use->uses = rest.data ? (int64_t)take_varint(&rest) : 0;
}

void facet_use_write(Table *table, Arena *scratch, uint32_t type, const FacetUse *use) {
  Key key;
  key_of_facet(&key, type, use);
  uint64_t numbers[] = {(uint64_t)use->group, (uint64_t)use->uses};
  if (use->uses)
    put_numbers(table, &key, (Buffer){.arena = scratch}, numbers, COUNT_OF(numbers), (Text){0});
  else
    table_delete(table, &key);
}
