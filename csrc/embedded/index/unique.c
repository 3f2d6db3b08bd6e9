#include "embedded/index/unique.h"

void key_of_unique(Key *key, uint32_t type, const Field *attribute, Text locale, const Value *value) {
  uint64_t hash = type_is_text(attribute->type) ? text_hash(value->text) : (uint64_t)value->from.number;
  if (type_is_range(attribute->type)) hash = scramble(hash) ^ (uint64_t)value->to.number;
  key_start(key, type, KEY_UNIQUE);
  key_add_number(key, attribute->id, 2);
  key_add_number(key, attribute->localized ? hash ^ text_hash(locale) : hash, 8);
}

static Key key_of_text(Text text) {
  Key key;
  key.size = text.size;
  memcpy(key.bytes, text.data, text.size);
  return key;
}

Map unique_prefixes(Arena *arena, uint32_t type, const Entity *entity) {
  Map prefixes = {0};
  if (!entity) return prefixes;
  EACH(section, entity->sections)
    EACH(datum, section->data[ATTRIBUTE])
      if (datum->field->unique)
        EACH(value, *datum) {
          Key key;
          key_of_unique(&key, type, datum->field, section->locale, value);
          map_entry(arena, &prefixes, key_text(&key));
        }
  return prefixes;
}

void unique_update(Table *table, Arena *scratch, uint32_t type, uint32_t row, const Entity *before, const Entity *after,
                   Arena *keep, Map *contested) {
  Map old = unique_prefixes(scratch, type, before), new = unique_prefixes(scratch, type, after);
  EACH_ENTRY(prefix, old) {
    if (map_find(&new, prefix->key)) continue;
    Key key = key_of_text(prefix->key);
    key_add_number(&key, (uint32_t)before->pk, 4);
    table_delete(table, &key);
  }
  EACH_ENTRY(prefix, new) {
    if (map_find(&old, prefix->key)) continue;
    Key key = key_of_text(prefix->key);
    if (walk_from(table, &key, key.size).suffix.data) map_entry(keep, contested, prefix->key);
    key_add_number(&key, (uint32_t)after->pk, 4);
    Buffer value = {.arena = scratch};
    buffer_varint(&value, row);
    table_put(table, &key, buffer_view(&value));
  }
}

Numbers unique_claimants(Table *table, Arena *arena, Text prefix) {
  Numbers keys = {0};
  Key key = key_of_text(prefix);
  EACH_KEY(walk, table, &key) *PUSH(arena, keys) = (int64_t)key_number(walk.suffix, 0, 4);
  return keys;
}
