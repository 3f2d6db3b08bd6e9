// What an entity's prices put into the columns of their lists.
#include "embedded/index/cells.h"
#include "model/spread.h"
#include "model/variants.h"

// A price, and the part or the variants that it is for.
typedef struct {
  const Price *price;
  int64_t plane;
  uint64_t holders;
} PlacedPrice;

typedef VECTOR(PlacedPrice) PlacedPrices; // by currency and list

static ColumnId column_of(ColumnKind kind, const Price *price) {
  return (ColumnId){kind, currency_number(price->currency), price->list};
}

static void price_cell(CellSink *sink, ColumnKind kind, const PlacedPrice *item) {
  const Price *price = item->price;
  int64_t *lanes = cell_with_slot(sink, column_of(kind, price), item->plane);
  lanes[LANE_WITH_TAX] = price->with_tax;
  lanes[LANE_WITHOUT_TAX] = price->without_tax;
  if (kind == COLUMN_PLAIN_PRICE) return;
  lanes[LANE_VALID_FROM] = price->validity.from.number;
  lanes[LANE_VALID_TO] = price->validity.to.number;
  lanes[LANE_HOLDERS] = (int64_t)item->holders;
}

// Takes the prices of one list from the front of `rest`.
static PlacedPrices take_list(PlacedPrices *rest) {
  PlacedPrices list = {rest->items, 1, 0};
  while (list.count < rest->count && !price_list_order(list.items->price, list.items[list.count].price)) list.count++;
  *rest = (PlacedPrices){rest->items + list.count, rest->count - list.count, 0};
  return list;
}

static int list_order(const void *a, const void *b) {
  return price_list_order(*(const Price *const *)a, *(const Price *const *)b);
}

// Only for the lists with a price that is not sellable. In the others, the sellable columns serve as references too.
static void reference_price_cells(CellSink *sink, Arena *scratch, ColumnKind kind, const Entity *entity,
                                  PlacedPrices rest) {
  VECTOR(const Price *) unsellable = {0};
  EACH(price, entity->prices)
    if (!price->sellable) *PUSH(scratch, unsellable) = price;
  SORT(unsellable, list_order);
  while (rest.count && unsellable.count) {
    PlacedPrices list = take_list(&rest);
    if (bsearch(&list.items->price, unsellable.items, unsellable.count, sizeof *unsellable.items, list_order))
      EACH(item, list) price_cell(sink, kind, item);
  }
}

static bool has_unsellable(const Entity *entity) {
  EACH(price, entity->prices)
    if (!price->sellable) return true;
  return false;
}

static int part_price_order(const void *left, const void *right) {
  const PlacedPrice *a = left, *b = right;
  int order = price_list_order(a->price, b->price);
  if (order) return order;
  return a->plane != b->plane ? COMPARE(a->plane, b->plane) : COMPARE(a->price->id, b->price->id);
}

// Those of inner records that can have no offer are left out.
static PlacedPrices by_part(Arena *scratch, const Entity *entity, const Numbers *parts, bool only_sellable) {
  PlacedPrices prices = {0};
  EACH(price, entity->prices)
    if (price->sellable ||
        (!only_sellable && (entity->handling == HANDLING_NONE || numbers_have(parts, price->inner_record))))
      *PUSH(scratch, prices) = (PlacedPrice){price, (int64_t)numbers_rank(parts, price->inner_record), 0};
  SORT(prices, part_price_order);
  return prices;
}

static void part_price_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  Numbers parts = {0};
  if (entity->handling != HANDLING_NONE)
    EACH(price, entity->prices)
      if (price->sellable) *PUSH(scratch, parts) = price->inner_record;
  numbers_make_set(&parts);
  for (size_t part = 1; part < parts.count; part++)
    cell_with_slot(sink, (ColumnId){.kind = COLUMN_PARTS}, (int64_t)part)[LANE_IS_SUM] =
        entity->handling == HANDLING_SUM;

  PlacedPrices prices = by_part(scratch, entity, &parts, true);
  EACH(item, prices) {
    bool leads = item == prices.items || price_list_order(item[-1].price, item->price) || item[-1].plane != item->plane;
    // One that is always valid hides those of its part with higher ids, wherever they are kept.
    price_cell(sink, leads && !price_is_timed(item->price) ? COLUMN_PLAIN_PRICE : COLUMN_OTHER_PRICE, item);
  }
  if (has_unsellable(entity))
    reference_price_cells(sink, scratch, COLUMN_REFERENCE_PRICE, entity, by_part(scratch, entity, &parts, false));
}

static PlacedPrices by_variant(Arena *scratch, const Entity *entity, bool only_sellable) {
  SpreadPrices spread = entity_spread_prices(scratch, entity, only_sellable);
  PlacedPrices prices = {0};
  EACH(item, spread) *PUSH(scratch, prices) = (PlacedPrice){item->price, item->holders.word, item->holders.bits};
  return prices;
}

static bool prices_all_variants(Arena *scratch, const Entity *entity, const PlacedPrices *list) {
  uint64_t *priced = NEW_ARRAY(scratch, uint64_t, entity_variant_words(entity));
  EACH(item, *list)
    if (!price_is_timed(item->price)) priced[item->plane] |= item->holders;
  for (size_t word = 0; word < entity_variant_words(entity); word++)
    if (priced[word] != entity_variant_word(entity, word)) return false;
  return true;
}

static void variant_price_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  for (PlacedPrices rest = by_variant(scratch, entity, true); rest.count;) {
    PlacedPrices list = take_list(&rest);
    EACH(item, list) price_cell(sink, COLUMN_VARIANT_PRICE, item);
    if (prices_all_variants(scratch, entity, &list))
      sink->add(sink, column_of(COLUMN_VARIANTS_PRICED, list.items->price));
  }
  if (has_unsellable(entity))
    reference_price_cells(sink, scratch, COLUMN_VARIANT_REFERENCE_PRICE, entity, by_variant(scratch, entity, false));
}

void price_cells(CellSink *sink, Arena *scratch, const Entity *entity) {
  (entity_prices_by_variant(entity) ? variant_price_cells : part_price_cells)(sink, scratch, entity);
  Numbers boundaries = prices_boundaries(scratch, &entity->prices);
  EACH(boundary, boundaries) sink->add(sink, (ColumnId){.kind = COLUMN_BOUNDARIES})->lanes[LANE_VALUE] = *boundary;
}
