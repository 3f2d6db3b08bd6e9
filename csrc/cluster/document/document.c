#include "cluster/document/document.h"

#include "base/base64.h"
#include "cluster/document/terms.h"
#include "cluster/dsl.h"

typedef struct {
  Arena *arena;
  Collators *collators;
  const Entity *entity;
  Buffer terms[PLAIN_FIELDS + SHARED_FIELDS];
} Terms;

static void add_term(Terms *terms, const Field *attribute, Slot slot, Text target, Text value) {
  Text term = join_texts(terms->arena, join_texts(terms->arena, slot.tag, target), value);
  if (term.size > MAX_TERM_BYTES)
    fail(LIMIT,
         "%.*s %d: " QUOTED " is too long to be filtered or sorted by on a cluster, whose terms have %d bytes at most",
         SHOW(terms->entity->schema->name), terms->entity->pk, SHOW(attribute->name), MAX_TERM_BYTES);
  terms->terms[slot.field].arena = terms->arena;
  dsl(&terms->terms[slot.field], "%t", term);
}

static void add_values(Terms *terms, const Reference *reference, Text locale, const Datum *datum) {
  Arena *arena = terms->arena;
  const Field *attribute = datum->field;
  if (!field_is_indexed(attribute)) return;
  Slot slot = attribute_slot(arena, reference ? reference->field : NULL, attribute, locale);
  Text target = reference ? text_of(text_format(arena, "%d:", reference->pk)) : TEXT("");
  EACH(value, *datum) {
    Text term = type_is_text(attribute->type) ? value->text : number_term(arena, value->from.number);
    if (type_is_range(attribute->type)) term = join_texts(arena, term, number_term(arena, value->to.number));
    add_term(terms, attribute, slot, target, term);
    if (field_is_collated(attribute))
      add_term(terms, attribute, collation_slot(arena, attribute, locale), target,
               hex_of(arena, field_sort_key(terms->collators, arena, attribute, locale, value->text)));
  }
}

static void write_attributes(Buffer *out, Collators *collators, const Entity *entity) {
  Terms terms = {.arena = out->arena, .collators = collators, .entity = entity};
  EACH(section, entity->sections)
    EACH(datum, section->data[ATTRIBUTE]) add_values(&terms, NULL, section->locale, datum);
  EACH(reference, entity->references)
    EACH(datum, reference->attributes) add_values(&terms, reference, (Text){0}, datum);
  for (size_t i = 0; i < COUNT_OF(terms.terms); i++)
    if (terms.terms[i].size) dsl(out, "'a%d':[%j]", (int64_t)i, buffer_view(&terms.terms[i]));
}

static void write_references(Buffer *out, const Entity *entity) {
  dsl(out, "'targets':[");
  EACH(reference, entity->references) dsl(out, "%d", target_number(reference->field, reference->pk));
  dsl(out, "],'facets':[");
  EACH(reference, entity->references)
    if (reference->field->faceted)
      dsl(out, "'%d %d %d'", (int64_t)reference->field->id, (int64_t)reference->pk, (int64_t)reference->group);
  dsl(out, "]");
}

static void write_marks(Buffer *out, const Entity *entity) {
  Map seen = {0};
  dsl(out, "'marks':[");
  EACH(price, entity->prices)
    for (int any = 0; price->sellable && any < 4; any++) {
      Text mark = price_mark(out->arena, price_is_timed(price), any & 1 ? (Text){0} : price->currency,
                             any & 2 ? (Text){0} : price->list);
      if (!map_entry(out->arena, &seen, mark)->number++) dsl(out, "%t", mark);
    }
  Numbers hashes = unique_hashes(out->arena, entity);
  EACH(hash, hashes) dsl(out, "'%d'", *hash);
  dsl(out, "]");
}

static void add_big_endian(Buffer *out, int64_t number, int size) {
  while (size-- > 0) buffer_byte(out, (char)((uint64_t)number >> (8 * size)));
}

static int part_order(const void *left, const void *right) {
  const Price *a = left, *b = right;
  return a->inner_record != b->inner_record ? COMPARE(a->inner_record, b->inner_record) : COMPARE(a->id, b->id);
}

// What the price script reads: a byte that is 1 for a set, and then for each sellable price, by part and id:
// flags (1: it begins a part, 2: it is timed), currency, list, with tax, without tax and, if timed, from and to.
static void write_prices(Buffer *out, const Entity *entity) {
  Prices prices = {0};
  EACH(price, entity->prices) {
    if (!price->sellable) continue;
    Price *copy = PUSH(out->arena, prices);
    *copy = *price;
    if (entity->handling == HANDLING_NONE) copy->inner_record = 0;
  }
  SORT(prices, part_order);
  for (int64_t field = 0; field < PRICE_FIELDS; field++) {
    Buffer bytes = {.arena = out->arena};
    const Price *previous = NULL;
    EACH(price, prices) {
      if (price_field(price->currency) != field) continue;
      if (!previous) buffer_byte(&bytes, (char)(entity->handling == HANDLING_SUM));
      buffer_byte(&bytes,
                  (char)((!previous || previous->inner_record != price->inner_record) | price_is_timed(price) << 1));
      add_big_endian(&bytes, currency_code(price->currency), 3);
      int64_t numbers[] = {list_code(price->list), price->with_tax, price->without_tax, price->validity.from.number,
                           price->validity.to.number};
      for (size_t i = 0; i < (price_is_timed(price) ? 5U : 3U); i++) add_big_endian(&bytes, numbers[i], 8);
      previous = price;
    }
    if (previous) dsl(out, "'p%d':'%j'", field, base64_encode(out->arena, buffer_view(&bytes)));
  }
}

Text document_of(Arena *arena, Collators *collators, const ClusterType *type, const Entity *entity, Record record,
                 int64_t commit) {
  if (entity->variants.count) fail(INVALID_ENTITY, "variants are not yet supported on a cluster");
  Buffer out = {.arena = arena};
  dsl(&out, "{'type':%t,'type_name':%t,'pk':%d,'made':%d,'version':%d,'record':'%j','locales':[", type->id, type->name,
      (int64_t)entity->pk, commit, record.version, base64_encode(arena, record.bytes));
  EACH(section, entity->sections)
    if (section->locale.size) dsl(&out, "%t", section->locale);
  dsl(&out, "]");
  write_attributes(&out, collators, entity);
  write_references(&out, entity);
  write_marks(&out, entity);
  write_prices(&out, entity);
  dsl(&out, "}");
  return buffer_view(&out);
}

bool has_wide_prices(const Entity *entity) {
  int64_t total = 0;
  EACH(price, entity->prices) total += MAX(llabs(price->with_tax), llabs(price->without_tax));
  return total > MAX_SAFE_INTEGER;
}
