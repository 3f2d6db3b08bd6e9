#include "embedded/index/unique.h"
#include "model/variants.h"

static uint64_t hash_of(const Field *attribute, Text locale, const Value *value) {
  uint64_t hash = type_is_text(attribute->type) ? text_hash(value->text) : (uint64_t)value->from.number;
  if (type_is_range(attribute->type)) hash = scramble(hash) ^ (uint64_t)value->to.number;
  return attribute->localized ? hash ^ text_hash(locale) : hash;
}

static void key_of_hash(Key *key, uint32_t type, uint16_t attribute, uint64_t hash) {
  key_start(key, type, KEY_UNIQUE);
  key_add_number(key, attribute, 2);
  key_add_number(key, hash, 8);
}

void key_of_unique(Key *key, uint32_t type, const Field *attribute, Text locale, const Value *value) {
  key_of_hash(key, type, attribute->id, hash_of(attribute, locale, value));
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

static int edit_order(const void *left, const void *right) {
  const UniqueEdit *a = left, *b = right;
  if (a->attribute != b->attribute) return COMPARE(a->attribute, b->attribute);
  return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->pk, b->pk);
}

// Sorts them, and leaves one for each entry whose gains do not add up to 0.
static void add_up(UniqueEdits *edits) {
  SORT(*edits, edit_order);
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < edits->count; first = end) {
    UniqueEdit edit = edits->items[first];
    int64_t gain = 0;
    for (; end < edits->count && !edit_order(&edit, &edits->items[end]); end++) gain += edits->items[end].gain;
    edit.gain = (int16_t)COMPARE(gain, 0);
    if (gain) edits->items[kept++] = edit;
  }
  edits->count = kept;
}

static UniqueEdits edits_of(Arena *arena, const Entity *entity, int16_t gain) {
  UniqueEdits edits = {0};
  UniqueValues values = entity ? entity_unique_values(arena, entity) : (UniqueValues){0};
  EACH(unique, values)
    *PUSH(arena, edits) =
        (UniqueEdit){hash_of(unique->field, unique->locale, unique->value), entity->pk, unique->field->id, gain};
  add_up(&edits);
  return edits;
}

void unique_note(UniqueEdits *edits, Arena *keep, Arena *scratch, const Entity *before, const Entity *after) {
  UniqueEdits lost = edits_of(scratch, before, -1), all = edits_of(scratch, after, 1);
  EACH(edit, lost) *PUSH(scratch, all) = *edit;
  if (lost.count) add_up(&all);
  EACH(edit, all) *PUSH(keep, *edits) = *edit;
}

// A prefix that another entity has is added to `contested`.
static void apply_edit(Table *table, Arena *scratch, uint32_t type, const UniqueEdit *edit, Map *contested) {
  Key key;
  key_of_hash(&key, type, edit->attribute, edit->hash);
  if (edit->gain > 0 && walk_from(table, &key, key.size).suffix.data) map_entry(scratch, contested, key_text(&key));
  key_add_number(&key, (uint32_t)edit->pk, 4);
  if (edit->gain > 0)
    table_put(table, &key, TEXT(""));
  else
    table_delete(table, &key);
}

Numbers unique_apply(Table *table, Arena *scratch, uint32_t type, UniqueEdits *edits) {
  add_up(edits);
  Map contested = {0};
  // Keys that come in order, and not at the end, leave LMDB's pages half full. So two of five come in a second pass.
  for (size_t pass = 0; pass < 2; pass++)
    for (size_t i = 0; i < edits->count; i++)
      if (i % 5 % 2 == pass) apply_edit(table, scratch, type, &edits->items[i], &contested);
  Numbers suspects = {0};
  EACH_ENTRY(prefix, contested) {
    Numbers claimants = {0};
    Key key = key_of_text(prefix->key);
    unique_add_claimants(table, scratch, &key, &claimants);
    if (claimants.count > 1)
      EACH(pk, claimants) *PUSH(scratch, suspects) = *pk;
  }
  numbers_make_set(&suspects);
  return suspects;
}

void unique_add_claimants(Table *table, Arena *arena, const Key *prefix, Numbers *keys) {
  EACH_KEY(walk, table, prefix) {
    walk_value(&walk); // its checksum is all that vouches for the key
    *PUSH(arena, *keys) = (int64_t)key_number(walk.suffix, 0, 4);
  }
}
