#include "embedded/price/price_columns.h"

#include "embedded/index/lane_scan.h"

static void add_column(Reader *reader, ListColumns *columns, ColumnId id, size_t list) {
  const Column *column = reader_column(reader, id);
  if (column->count)
    *PUSH(reader->source.arena, *columns) = (PriceColumn){column, id.kind == COLUMN_PLAIN_PRICE, list, id.name};
}

// Of each list, the columns of those kinds, of which the earlier win. `kinds` ends with COLUMN_KINDS.
static ListColumns columns_of(Reader *reader, const Texts *lists, const ColumnKind *kinds) {
  const PriceContext *context = &reader->source.plan->prices;
  uint32_t currency = currency_number(context->currency);
  ListColumns columns = {0};
  if (price_context_sells(context)) {
    for (size_t list = 0; list < lists->count; list++)
      for (const ColumnKind *kind = kinds; *kind != COLUMN_KINDS; kind++)
        add_column(reader, &columns, (ColumnId){*kind, currency, lists->items[list]}, list);
    return columns;
  }
  // Then they only tell whether an entity has a price, so their order does not matter.
  for (; *kinds != COLUMN_KINDS; kinds++) {
    ColumnIds ids = reader_list_columns(reader, *kinds, currency);
    EACH(id, ids)
      if (!context->has_lists || map_find(&context->list_ranks, id->name)) add_column(reader, &columns, *id, 0);
  }
  return columns;
}

#define KINDS(...) ((const ColumnKind[]){__VA_ARGS__, COLUMN_KINDS})

PriceColumns *price_columns(Reader *reader) {
  if (reader->prices) return reader->prices;
  const Texts *lists = &reader->source.plan->prices.lists, *references = &reader->source.plan->prices.reference_lists;
  PriceColumns *columns = NEW(reader->source.arena, PriceColumns);
  columns->parts = reader_column(reader, (ColumnId){.kind = COLUMN_PARTS});
  columns->of_parts = columns_of(reader, lists, KINDS(COLUMN_PLAIN_PRICE, COLUMN_OTHER_PRICE));
  if (references->count)
    columns->references_of_parts =
        columns_of(reader, references, KINDS(COLUMN_REFERENCE_PRICE, COLUMN_PLAIN_PRICE, COLUMN_OTHER_PRICE));
  if (!reader->variants->count) return reader->prices = columns;
  columns->of_variants = columns_of(reader, lists, KINDS(COLUMN_VARIANT_PRICE));
  columns->all_variants_priced = columns_of(reader, lists, KINDS(COLUMN_VARIANTS_PRICED));
  if (references->count)
    columns->references_of_variants =
        columns_of(reader, references, KINDS(COLUMN_VARIANT_REFERENCE_PRICE, COLUMN_VARIANT_PRICE));
  return reader->prices = columns;
}

uint64_t *price_valid_cells(Arena *scratch, const Chunk *prices, const PriceContext *context) {
  size_t words = words_for(prices->count);
  uint64_t *begun = RAW_ARRAY(scratch, uint64_t, 2 * words), *unended = begun + words;
  Interval starts = ALL_NUMBERS, ends = ALL_NUMBERS;
  if (context->has_moment) starts.high = ends.low = context->moment;
  lane_match(&prices->lanes[LANE_VALID_FROM], prices->count, starts, begun);
  lane_match(&prices->lanes[LANE_VALID_TO], prices->count, ends, unended);
  for (size_t i = 0; i < words; i++) begun[i] &= unended[i];
  return begun;
}

Price price_of_cell(const PriceColumn *list, const Chunk *prices, size_t cell, const PriceContext *context) {
  const Lane *lanes = prices->lanes;
  Price price = {.inner_record = NO_INNER_RECORD,
                 .list = list->name,
                 .currency = context->currency,
                 .without_tax = lane_at(&lanes[LANE_WITHOUT_TAX], cell),
                 .with_tax = lane_at(&lanes[LANE_WITH_TAX], cell),
                 .sellable = true,
                 .validity = OPEN_RANGE};
  if (list->is_plain) return price;
  price.validity.from.number = lane_at(&lanes[LANE_VALID_FROM], cell);
  price.validity.to.number = lane_at(&lanes[LANE_VALID_TO], cell);
  return price;
}

void price_keep_listed(const ListColumns *columns, uint32_t chunk, Mask *rows) {
  Mask listed = {0};
  EACH(list, *columns) {
    const Chunk *prices = column_chunk(list->column, chunk);
    if (prices) mask_add(&listed, &prices->present);
  }
  mask_keep(rows, &listed);
}
