#include "cluster/document/price_fields.h"

#include "base/base64.h"
#include "cluster/document/price_ranges.h"
#include "cluster/document/terms.h"
#include "cluster/dsl.h"
#include "model/spread.h"
#include "model/variants.h"

enum { BEGINS_PART = 1, IS_TIMED = 2, HAS_HOLDERS = 4 };
enum { KIND_SET = 1, KIND_BY_VARIANT = 2 };

static int part_order(const void *left, const void *right) {
  const Price *a = left, *b = right;
  return a->inner_record != b->inner_record ? COMPARE(a->inner_record, b->inner_record) : COMPARE(a->id, b->id);
}

// In the order in which they are stored. A part stands as the variant of its position.
static SpreadPrices stored_prices(Arena *arena, const Entity *entity, bool only_sellable) {
  if (entity_prices_by_variant(entity)) return entity_spread_prices(arena, entity, only_sellable);
  Prices prices = {0};
  EACH(price, entity->prices) {
    if (only_sellable && !price->sellable) continue;
    Price *copy = PUSH(arena, prices);
    *copy = *price;
    if (entity->handling == HANDLING_NONE) copy->inner_record = 0;
  }
  SORT(prices, part_order);
  SpreadPrices stored = {0};
  uint32_t part = 0;
  EACH(price, prices) {
    part += price > prices.items && price[-1].inner_record != price->inner_record;
    *PUSH(arena, stored) = (SpreadPrice){price, {part / 64, (uint64_t)1 << part % 64}};
  }
  return stored;
}

static void add_price(Buffer *bytes, const SpreadPrice *stored, int flags) {
  const Price *price = stored->price;
  buffer_byte(bytes, (char)(flags | (price_is_timed(price) ? IS_TIMED : 0)));
  add_big_endian(bytes, currency_code(price->currency), 3);
  int64_t numbers[] = {list_code(price->list), price->with_tax, price->without_tax, price->validity.from.number,
                       price->validity.to.number};
  for (size_t i = 0; i < (price_is_timed(price) ? 5U : 3U); i++) add_big_endian(bytes, numbers[i], 8);
  if (!(flags & HAS_HOLDERS)) return;
  add_big_endian(bytes, stored->holders.word, 1);
  add_big_endian(bytes, (int64_t)stored->holders.bits, 8);
}

// Parts are known by their position, so both fields have the same ones: the `parts` that have a sellable price there.
static void write_field(Buffer *out, const char *name, int64_t field, const Entity *entity, const SpreadPrices *prices,
                        const Numbers *parts) {
  bool by_variant = entity_prices_by_variant(entity);
  Buffer bytes = {.arena = out->arena};
  buffer_byte(&bytes, (char)(by_variant ? KIND_BY_VARIANT : entity->handling == HANDLING_SUM ? KIND_SET : 0));
  const Price *previous = NULL;
  EACH(stored, *prices) {
    const Price *price = stored->price;
    if (price_field(price->currency) != field || !(by_variant || numbers_have(parts, price->inner_record))) continue;
    bool begins_part = !previous || previous->inner_record != price->inner_record;
    add_price(&bytes, stored, by_variant ? HAS_HOLDERS : begins_part ? BEGINS_PART : 0);
    previous = price;
  }
  dsl(out, "'%s%d':'%j'", name, field, base64_encode(out->arena, buffer_view(&bytes)));
}

// An even list has only shared prices, or an untimed one for every variant.
static int64_t uneven_lists(Arena *arena, const Entity *entity, const SpreadPrices *prices) {
  size_t words = entity_variant_words(entity);
  uint64_t *covered = NEW_ARRAY(arena, uint64_t, words);
  bool has_own = false;
  int64_t uneven = 0;
  EACH(stored, *prices) {
    const Price *price = stored->price;
    has_own |= price->inner_record != NO_INNER_RECORD;
    if (!price_is_timed(price)) covered[stored->holders.word] |= stored->holders.bits;
    if (stored + 1 < prices->items + prices->count && !price_list_order(price, stored[1].price)) continue;
    for (size_t word = 0; word < words; word++) {
      if (has_own && covered[word] != entity_variant_word(entity, word))
        uneven |= list_bit(price->currency, price->list);
      covered[word] = 0;
    }
    has_own = false;
  }
  return uneven;
}

int64_t irregular_lists(Arena *arena, const Entity *entity) {
  SpreadPrices by_variant = entity_prices_by_variant(entity) ? stored_prices(arena, entity, true) : (SpreadPrices){0};
  int64_t lists = uneven_lists(arena, entity, &by_variant);
  EACH(price, entity->prices)
    if (price->sellable && price_is_timed(price)) lists |= list_bit(price->currency, price->list);
  return lists;
}

bool write_price_fields(Buffer *out, const Entity *entity, Texts *marks) {
  Arena *arena = out->arena;
  SpreadPrices sellable = stored_prices(arena, entity, true), all = {0};
  Numbers parts[PRICE_FIELDS] = {0};
  bool has_others[PRICE_FIELDS] = {0};
  EACH(stored, sellable) *PUSH(arena, parts[price_field(stored->price->currency)]) = stored->price->inner_record;
  EACH(price, entity->prices) has_others[price_field(price->currency)] |= !price->sellable;
  for (int64_t field = 0; field < PRICE_FIELDS; field++) {
    if (!parts[field].count) continue;
    numbers_make_set(&parts[field]);
    write_field(out, "p", field, entity, &sellable, &parts[field]);
    if (!has_others[field]) continue;
    if (!all.count) all = stored_prices(arena, entity, false);
    write_field(out, "r", field, entity, &all, &parts[field]);
  }
  write_price_ranges(out, &sellable, entity->handling == HANDLING_SUM, marks);
  Numbers boundaries = prices_boundaries(arena, &entity->prices);
  if (boundaries.count) dsl(out, "'turns':%n", &boundaries);
  return !entity_prices_by_variant(entity) || !uneven_lists(arena, entity, &sellable);
}
