#include "model/spread.h"

#include "model/variants.h"

static VariantBits bit_of(const Entity *entity, const Variant *variant) {
  size_t number = (size_t)(variant - entity->variants.items);
  return (VariantBits){(uint32_t)(number / 64), (uint64_t)1 << number % 64};
}

// The variants that have something of their own in place of the entity's, by the attribute or group that it replaces.
typedef struct {
  Arena *arena;
  const Entity *entity;
  Map replacers;
  SpreadValues values;
} Spreading;

static void add_own(Spreading *of, const Variant *variant, const Field *field, Value value) {
  *PUSH(of->arena, of->values) = (SpreadValue){field, value, bit_of(of->entity, variant)};
}

static void expect_replacers(Spreading *of, int64_t replaced) {
  MapEntry *entry = map_number_entry(of->arena, &of->replacers, (uint64_t)replaced);
  if (!entry->pointer) entry->pointer = NEW_ARRAY(of->arena, uint64_t, entity_variant_words(of->entity));
}

static void note_replacer(Spreading *of, int64_t replaced, const Variant *variant) {
  uint64_t *replacers = map_pointer(map_find_number(&of->replacers, (uint64_t)replaced));
  VariantBits own = bit_of(of->entity, variant);
  if (replacers) replacers[own.word] |= own.bits;
}

static bool has_replacers(const Spreading *of, int64_t replaced) {
  const uint64_t *replacers = map_find_number(&of->replacers, (uint64_t)replaced)->pointer;
  for (size_t word = 0; word < entity_variant_words(of->entity); word++)
    if (replacers[word]) return true;
  return false;
}

static void add_inherited(Spreading *of, int64_t replaced, const Field *field, Value value) {
  const uint64_t *replacers = map_find_number(&of->replacers, (uint64_t)replaced)->pointer;
  for (uint32_t word = 0; word < entity_variant_words(of->entity); word++) {
    uint64_t heirs = entity_variant_word(of->entity, word) & ~replacers[word];
    if (heirs) *PUSH(of->arena, of->values) = (SpreadValue){field, value, {word, heirs}};
  }
}

static int value_order(const SpreadValue *a, const SpreadValue *b) {
  if (a->field->id != b->field->id) return COMPARE(a->field->id, b->field->id);
  Type type = a->field->type;
  if (!a->field->target.size && type_is_text(type)) return text_compare(a->value.text, b->value.text);
  if (a->value.from.number != b->value.from.number) return COMPARE(a->value.from.number, b->value.from.number);
  return type_is_range(type) ? COMPARE(a->value.to.number, b->value.to.number) : 0;
}

static int spread_order(const void *left, const void *right) {
  const SpreadValue *a = left, *b = right;
  int order = value_order(a, b);
  return order ? order : COMPARE(a->holders.word, b->holders.word);
}

// Joins the holders of equal values. Returns those that all variants have, and leaves the others.
static SpreadValues take_common(Spreading *of) {
  SORT(of->values, spread_order);
  SpreadValues common = {0};
  SpreadValue *items = of->values.items;
  size_t kept = 0;
  for (size_t at = 0; at < of->values.count;) {
    size_t first = kept, holders = 0;
    for (items[kept++] = items[at++]; at < of->values.count && !value_order(&items[first], &items[at]); at++) {
      if (items[at].holders.word == items[kept - 1].holders.word)
        items[kept - 1].holders.bits |= items[at].holders.bits;
      else
        items[kept++] = items[at];
    }
    for (size_t i = first; i < kept; i++) holders += (size_t)__builtin_popcountll(items[i].holders.bits);
    if (holders < of->entity->variants.count) continue;
    *PUSH(of->arena, common) = items[first];
    kept = first;
  }
  of->values.count = kept;
  return common;
}

SpreadValues entity_spread_attributes(Arena *arena, const Entity *entity, bool (*is_wanted)(const Field *),
                                      Data *common) {
  Spreading of = {.arena = arena, .entity = entity};
  const Data *inherited = &entity->sections.items->data[ATTRIBUTE];
  *common = (Data){0};
  EACH(datum, *inherited) {
    if (datum->field->varies && is_wanted(datum->field))
      expect_replacers(&of, datum->field->id);
    else if (!datum->field->varies)
      *PUSH(arena, *common) = *datum;
  }
  EACH(variant, entity->variants)
    EACH(own, variant->data[ATTRIBUTE]) {
      if (!is_wanted(own->field) || !variant_overrides(entity, own->field)) continue;
      note_replacer(&of, own->field->id, variant);
      EACH(value, *own) add_own(&of, variant, own->field, *value);
    }
  EACH(datum, *inherited) {
    if (!datum->field->varies || !is_wanted(datum->field)) continue;
    if (has_replacers(&of, datum->field->id))
      EACH(value, *datum) add_inherited(&of, datum->field->id, datum->field, *value);
    else
      *PUSH(arena, *common) = *datum; // as if it did not vary, so a field can come to vary with no new index
  }

  SpreadValues shared = take_common(&of);
  EACH(item, shared) *PUSH(arena, *common) = (Datum){item->field, &item->value, 1};
  return of.values;
}

static Value key_value(const Reference *reference) {
  return (Value){.point = {.number = reference->pk}};
}

static SpreadValues spread_references(Arena *arena, const Entity *entity, EntityReferences *common) {
  Spreading of = {.arena = arena, .entity = entity};
  *common = (EntityReferences){0};
  EACH(reference, entity->references) {
    if (reference->field->varies)
      expect_replacers(&of, reference_group_number(reference));
    else
      *PUSH(arena, *common) = *reference;
  }
  EACH(variant, entity->variants)
    EACH(own, variant->references) {
      note_replacer(&of, reference_group_number(own), variant);
      add_own(&of, variant, own->field, key_value(own));
    }
  EACH(reference, entity->references)
    if (reference->field->varies)
      add_inherited(&of, reference_group_number(reference), reference->field, key_value(reference));

  SpreadValues shared = take_common(&of);
  EACH(item, shared) *PUSH(arena, *common) = (Reference){.field = item->field, .pk = (int32_t)item->value.point.number};
  return of.values;
}

Spread entity_spread(Arena *arena, const Entity *entity) {
  Spread spread = {.common = *entity};
  if (!entity->variants.count) return spread;
  Entity *common = &spread.common;
  common->variants.count = 0;
  if (entity_prices_by_variant(entity)) common->prices.count = 0;
  common->sections.items = arena_copy(arena, entity->sections.items, entity->sections.count * sizeof(Section));
  spread.attributes =
      entity_spread_attributes(arena, entity, field_is_indexed, &common->sections.items->data[ATTRIBUTE]);
  spread.references = spread_references(arena, entity, &common->references);
  return spread;
}

// A variant's own prices in one list take their turns by id. Those of several variants can be joined if they are equal
// and have the same turn. Shared prices come after all of these.
typedef struct {
  SpreadPrice spread;
  size_t rank;
} PriceRank;

static int owner_order(const void *left, const void *right) {
  const Price *a = ((const PriceRank *)left)->spread.price, *b = ((const PriceRank *)right)->spread.price;
  int order = price_list_order(a, b);
  if (order) return order;
  return a->inner_record != b->inner_record ? COMPARE(a->inner_record, b->inner_record) : COMPARE(a->id, b->id);
}

static int rank_order(const void *left, const void *right) {
  const PriceRank *a = left, *b = right;
  const Price *x = a->spread.price, *y = b->spread.price;
  int order = price_list_order(x, y);
  if (!order) order = COMPARE(a->rank, b->rank);
  if (!order) order = COMPARE(a->spread.holders.word, b->spread.holders.word);
  if (!order) order = COMPARE(x->with_tax, y->with_tax);
  if (!order) order = COMPARE(x->without_tax, y->without_tax);
  if (!order) order = COMPARE(x->validity.from.number, y->validity.from.number);
  return order ? order : COMPARE(x->validity.to.number, y->validity.to.number);
}

SpreadPrices entity_spread_prices(Arena *arena, const Entity *entity, bool only_sellable) {
  VECTOR(PriceRank) prices = {0}, ranks = {0};
  EACH(price, entity->prices)
    if (price->sellable || !only_sellable) *PUSH(arena, prices) = (PriceRank){{price, {0, 0}}, 0};
  SORT(prices, owner_order);
  EACH(item, prices) {
    const Price *price = item->spread.price, *before = item > prices.items ? item[-1].spread.price : NULL;
    if (before && before->inner_record == price->inner_record && !price_list_order(before, price))
      item->rank = item[-1].rank + 1;
    const Variant *owner = variant_find(entity, price->inner_record);
    if (owner) *PUSH(arena, ranks) = (PriceRank){{price, bit_of(entity, owner)}, item->rank};
    for (uint32_t word = 0; !owner && word < entity_variant_words(entity); word++)
      *PUSH(arena, ranks) = (PriceRank){{price, {word, entity_variant_word(entity, word)}}, prices.count + item->rank};
  }
  SORT(ranks, rank_order);

  SpreadPrices joined = {0};
  EACH(item, ranks) {
    if (joined.count && !rank_order(item - 1, item))
      joined.items[joined.count - 1].holders.bits |= item->spread.holders.bits;
    else
      *PUSH(arena, joined) = item->spread;
  }
  return joined;
}
