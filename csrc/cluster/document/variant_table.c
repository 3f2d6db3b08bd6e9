#include "cluster/document/variant_table.h"

#include "cluster/document/terms.h"

enum { EVERY_WORD = 255, TABLE_HEADER = 3, SECTION_HEADER = 8, ENTRY_WORD = 8 };

typedef struct {
  int64_t section, number;
  Text term; // stands for the value instead of the number, if it has `data`
  VariantBits holders;
} Entry;

typedef struct {
  Arena *arena;
  Collators *collators;
  VECTOR(Entry) entries;
} Table;

static void add_value(Table *table, const Field *field, const Value *value, VariantBits holders) {
  Arena *arena = table->arena;
  Entry entry = {section_key(field), .holders = holders};
  if (field->target.size || section_has_numbers(field))
    entry.number = value->point.number;
  else
    entry.term = join_texts(arena, TEXT(":"), value_term(arena, field->type, value));
  *PUSH(arena, table->entries) = entry;
  if (!field_is_collated(field)) return;
  Text key = join_texts(arena, TEXT(":"), field_sort_key(table->collators, arena, field, (Text){0}, value->text));
  *PUSH(arena, table->entries) = (Entry){sorting_section_key(field), .term = key, .holders = holders};
}

static int entry_order(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (a->section != b->section) return COMPARE(a->section, b->section);
  int order = a->term.data ? text_compare(a->term, b->term) : COMPARE(a->number, b->number);
  if (!order) order = COMPARE(a->holders.word, b->holders.word);
  return order ? order : COMPARE(a->holders.bits, b->holders.bits);
}

static void add_section(Buffer *out, const Entry *first, const Entry *end, int width) {
  add_big_endian(out, first->section, 4);
  add_big_endian(out, (end - first) * (9 + width), 4);
  int64_t position = 0;
  for (const Entry *entry = first; entry < end; entry++) {
    position += entry > first && entry->term.data && entry[-1].term.data && !text_equal(entry[-1].term, entry->term);
    add_big_endian(out, entry->term.data ? position : entry->number, 8);
    add_big_endian(out, entry->holders.word, 1);
    add_big_endian(out, (int64_t)entry->holders.bits, width);
  }
}

Text variant_table(Arena *arena, Collators *collators, const Entity *entity, const Spread *spread, bool even_prices) {
  Table table = {.arena = arena, .collators = collators};
  VariantBits every = {EVERY_WORD, 0};
  EACH(datum, spread->common.sections.items->data[ATTRIBUTE])
    if (datum->field->varies)
      EACH(value, *datum) add_value(&table, datum->field, value, every);
  EACH(reference, spread->common.references)
    if (reference->field->varies) add_value(&table, reference->field, &(Value){.point.number = reference->pk}, every);
  EACH(some, spread->attributes) add_value(&table, some->field, &some->value, some->holders);
  EACH(some, spread->references) add_value(&table, some->field, &some->value, some->holders);
  SORT(table.entries, entry_order);

  Buffer out = {.arena = arena};
  add_big_endian(&out, (int64_t)entity->variants.count, 2);
  buffer_byte(&out, (char)even_prices);
  const Entry *first = table.entries.items;
  EACH(entry, table.entries) {
    if (entry + 1 < table.entries.items + table.entries.count && entry[1].section == entry->section) continue;
    add_section(&out, first, entry + 1, (int)MIN((entity->variants.count + 7) / 8, 8));
    first = entry + 1;
  }
  return buffer_view(&out);
}

static size_t big_endian_at(Text bytes, size_t at, size_t size) {
  size_t number = 0;
  while (size--) number = number << 8 | (uint8_t)bytes.data[at++];
  return number;
}

static bool all_variants_agree(Text section, size_t entry_size) {
  for (size_t at = SECTION_HEADER; at < section.size; at += entry_size)
    if ((uint8_t)section.data[at + ENTRY_WORD] != EVERY_WORD) return false;
  return true;
}

bool variant_tables_agree(Text made, Text stored) {
  size_t entry_size = ENTRY_WORD + 1 + MIN((big_endian_at(made, 0, 2) + 7) / 8, 8);
  if (!text_starts_with(stored, take_bytes(&made, TABLE_HEADER))) return false;
  for (stored = text_after(stored, TABLE_HEADER); made.size;) {
    Text section = take_bytes(&made, SECTION_HEADER + big_endian_at(made, 4, 4));
    if (text_starts_with(stored, section))
      stored = text_after(stored, section.size);
    else if (!all_variants_agree(section, entry_size))
      return false;
  }
  return !stored.size;
}
