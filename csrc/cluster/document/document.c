#include "cluster/document/document.h"

#include "base/base64.h"
#include "cluster/document/price_fields.h"
#include "cluster/document/terms.h"
#include "cluster/document/variant_table.h"
#include "cluster/document/word_fields.h"
#include "cluster/dsl.h"
#include "model/variants.h"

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
  const Field *attribute = datum->field, *owner = reference ? reference->field : NULL;
  if (!field_is_indexed(attribute)) return;
  Slot slot = attribute_slot(arena, owner, attribute, locale);
  Text target = reference ? text_of(text_format(arena, "%d:", reference->pk)) : TEXT("");
  EACH(value, *datum) {
    add_term(terms, attribute, slot, target, value_term(arena, attribute->type, value));
    if (field_is_collated(attribute))
      add_term(terms, attribute, sorting_slot(arena, owner, attribute, locale), target,
               hex_of(arena, field_sort_key(terms->collators, arena, attribute, locale, value->text)));
  }
}

static void write_attributes(Buffer *out, Collators *collators, const Spread *spread) {
  const Entity *common = &spread->common;
  Terms terms = {.arena = out->arena, .collators = collators, .entity = common};
  EACH(section, common->sections)
    EACH(datum, section->data[ATTRIBUTE]) add_values(&terms, NULL, section->locale, datum);
  EACH(some, spread->attributes) add_values(&terms, NULL, (Text){0}, &(Datum){some->field, &some->value, 1});
  EACH(reference, common->references)
    EACH(datum, reference->attributes) add_values(&terms, reference, (Text){0}, datum);
  for (size_t i = 0; i < COUNT_OF(terms.terms); i++)
    if (terms.terms[i].size) dsl(out, "'a%d':[%j]", (int64_t)i, buffer_view(&terms.terms[i]));
}

// Those that all its variants have are in `facets`, where the cluster can count them unaided.
// Returns whether it names one that no variant has.
static bool write_references(Buffer *out, const Entity *entity, const Spread *spread) {
  enum { NONE, SOME, ALL };
  Arena *arena = out->arena;
  Map holders = {0};
  dsl(out, "'targets':[");
  EACH(reference, spread->common.references) {
    int64_t target = target_number(reference->field, reference->pk);
    if (entity->variants.count) map_number_entry(arena, &holders, (uint64_t)target)->number = ALL;
    dsl(out, "%d", target);
  }
  EACH(some, spread->references) {
    int64_t target = target_number(some->field, some->value.point.number);
    MapEntry *entry = map_number_entry(arena, &holders, (uint64_t)target);
    if (entry->number == NONE) dsl(out, "%d", target);
    entry->number = SOME;
  }
  dsl(out, "],'facets':[");
  Buffer others = {.arena = arena};
  bool hides_one = false;
  EntityReferences named = entity_named_references(arena, entity);
  EACH(reference, named) {
    if (!reference->field->faceted) continue;
    uint64_t target = (uint64_t)target_number(reference->field, reference->pk);
    size_t held_by = entity->variants.count ? map_number_entry(arena, &holders, target)->number : ALL;
    hides_one |= held_by == NONE;
    dsl(held_by == ALL ? out : &others, "'%d %d %d'", (int64_t)reference->field->id, (int64_t)reference->pk,
        (int64_t)reference->group);
  }
  dsl(out, "]");
  if (others.size) dsl(out, "'variant_facets':[%j]", buffer_view(&others));
  return hides_one;
}

static void add_difference_marks(Arena *arena, Texts *marks, const SpreadValues *values) {
  EACH(some, *values) {
    if (some > values->items && some[-1].field == some->field) continue;
    Text mark = difference_mark(arena, some->field);
    *PUSH(arena, *marks) = mark;
  }
}

static void write_marks(Buffer *out, const Entity *entity, const Texts *more) {
  Map seen = {0};
  dsl(out, "'marks':[");
  EACH(mark, *more) dsl(out, "%t", *mark);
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

Text document_of(Arena *arena, Collators *collators, ClusterType *type, const Entity *entity, Record record,
                 int64_t commit) {
  Buffer out = {.arena = arena};
  Buffer body = {.arena = arena};
  buffer_varint(&body, (uint64_t)record.version);
  buffer_text(&body, record.bytes);
  dsl(&out, "{'type':%t,'type_name':%t,'pk':%d,'made':%d,'body':'%j','locales':[", type->id, type->name,
      (int64_t)entity->pk, commit, base64_encode(arena, buffer_view(&body)));
  EACH(section, entity->sections)
    if (section->locale.size) dsl(&out, "%t", section->locale);
  dsl(&out, "]");
  Spread spread = entity_spread(arena, entity);
  write_attributes(&out, collators, &spread);
  Texts marks = write_word_fields(&out, entity), price_marks = {0};
  if (write_references(&out, entity, &spread)) *PUSH(arena, marks) = HIDDEN_FACET_MARK;
  bool even_prices = write_price_fields(&out, entity, &price_marks);
  add_difference_marks(arena, &marks, &spread.attributes);
  add_difference_marks(arena, &marks, &spread.references);
  if (entity_prices_by_variant(entity)) *PUSH(arena, marks) = VARIANT_PRICES_MARK;
  if (!even_prices) *PUSH(arena, marks) = UNEVEN_PRICES_MARK;
  EACH(mark, marks) type->differences |= difference_bit(*mark);
  type->irregular_lists |= irregular_lists(arena, entity);
  EACH(mark, price_marks) *PUSH(arena, marks) = *mark;
  write_marks(&out, entity, &marks);
  if (entity->variants.count)
    dsl(&out, "'variants':'%j'", base64_encode(arena, variant_table(arena, collators, entity, &spread, even_prices)));
  dsl(&out, "}");
  return buffer_view(&out);
}

bool has_wide_prices(const Entity *entity) {
  int64_t total = 0;
  EACH(price, entity->prices) total += MAX(llabs(price->with_tax), llabs(price->without_tax));
  return total > MAX_SAFE_INTEGER;
}
