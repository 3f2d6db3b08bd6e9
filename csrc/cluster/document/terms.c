#include "cluster/document/terms.h"

#include "model/variants.h"

static Slot shared_slot(const char *tag) {
  return (Slot){PLAIN_FIELDS + (int64_t)(text_hash(text_of(tag)) % SHARED_FIELDS), text_of(tag)};
}

Slot attribute_slot(Arena *arena, const Field *reference, const Field *attribute, Text locale) {
  if (reference) return shared_slot(text_format(arena, "%d/%d:", reference->id, attribute->id));
  if (attribute->localized)
    return shared_slot(text_format(arena, "%d.%.*s:", attribute->id, (int)locale.size, locale.data));
  return (Slot){attribute->id % PLAIN_FIELDS, text_of(text_format(arena, "%d:", attribute->id))};
}

Slot sorting_slot(Arena *arena, const Field *reference, const Field *attribute, Text locale) {
  if (!field_is_collated(attribute)) return attribute_slot(arena, reference, attribute, locale);
  if (reference) return shared_slot(text_format(arena, "%d/%d~:", reference->id, attribute->id));
  if (!attribute->localized) locale = TEXT("");
  return shared_slot(text_format(arena, "%d~%.*s:", attribute->id, (int)locale.size, locale.data));
}

bool has_field_to_itself(const Schema *schema, const Field *attribute) {
  const Fields *all = &schema->fields[ATTRIBUTE];
  for (size_t id = attribute->id % PLAIN_FIELDS; id < all->count; id += PLAIN_FIELDS)
    if (id != attribute->id && field_is_indexed(all->items[id]) && !all->items[id]->localized) return false;
  return !attribute->localized;
}

Text hex_of(Arena *arena, Text bytes) {
  char *digits = arena_alloc(arena, 2 * bytes.size);
  for (size_t i = 0; i < 2 * bytes.size; i++)
    digits[i] = "0123456789abcdef"[(unsigned char)bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 15];
  return (Text){digits, 2 * bytes.size};
}

Text number_term(Arena *arena, int64_t number) {
  char bytes[8];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (char)((uint64_t)(number ^ INT64_MIN) >> (56 - 8 * i));
  return hex_of(arena, (Text){bytes, sizeof bytes});
}

Text join_texts(Arena *arena, Text a, Text b) {
  char *joined = arena_alloc(arena, a.size + b.size);
  if (a.size) memcpy(joined, a.data, a.size);
  if (b.size) memcpy(joined + a.size, b.data, b.size);
  return (Text){joined, a.size + b.size};
}

Text value_term(Arena *arena, Type type, const Value *value) {
  if (type_is_text(type)) return value->text;
  Text term = number_term(arena, value->from.number);
  return type_is_range(type) ? join_texts(arena, term, number_term(arena, value->to.number)) : term;
}

Text price_mark(Arena *arena, bool timed, Text currency, Text list) {
  Text start = join_texts(arena, timed ? TEXT("timed ") : TEXT("always "), currency);
  return list.size ? join_texts(arena, join_texts(arena, start, TEXT(" ")), list) : start;
}

Text difference_mark(Arena *arena, const Field *field) {
  return text_of(text_format(arena, "differs in %c%d", field->target.size ? 'r' : 'a', field->id));
}

Numbers unique_hashes(Arena *arena, const Entity *entity) {
  Numbers hashes = {0};
  UniqueValues values = entity_unique_values(arena, entity);
  EACH(unique, values) {
    uint64_t owner = scramble(text_hash(unique->locale) + unique->field->id);
    uint64_t hash = text_hash(value_identity(arena, unique->field->type, unique->value));
    *PUSH(arena, hashes) = (int64_t)(owner ^ hash);
  }
  numbers_make_set(&hashes);
  return hashes;
}
