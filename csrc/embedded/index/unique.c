#include "embedded/index/unique.h"
#include "model/variants.h"

void key_of_unique(Key *key, uint32_t type, const Field *attribute, Text locale, const Value *value) {
  uint64_t hash = type_is_text(attribute->type) ? text_hash(value->text) : (uint64_t)value->from.number;
  if (type_is_range(attribute->type)) hash = scramble(hash) ^ (uint64_t)value->to.number;
  key_start(key, type, KEY_UNIQUE);
  key_add_number(key, attribute->id, 2);
  key_add_number(key, attribute->localized ? hash ^ text_hash(locale) : hash, 8);
}

Map unique_prefixes(Arena *arena, uint32_t type, const Entity *entity) {
  Map prefixes = {0};
  if (!entity) return prefixes;
  UniqueValues values = entity_unique_values(arena, entity);
  EACH(unique, values) {
    Key key;
    key_of_unique(&key, type, unique->field, unique->locale, unique->value);
    map_entry(arena, &prefixes, key_text(&key));
  }
  return prefixes;
}

void unique_update(Table *table, Arena *scratch, uint32_t type, const Entity *before, const Entity *after, Arena *keep,
                   Map *contested) {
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
    table_put(table, &key, TEXT(""));
  }
}

void unique_add_claimants(Table *table, Arena *arena, const Key *prefix, Numbers *keys) {
  EACH_KEY(walk, table, prefix) {
    walk_value(&walk); // its checksum is all that vouches for the key
    *PUSH(arena, *keys) = (int64_t)key_number(walk.suffix, 0, 4);
  }
}
