#include "embedded/read/offers.h"

#define NO_OFFER INT64_MAX

typedef struct {
  const Column *column;
  bool is_plain;
} PriceColumn;

typedef struct Offers {
  VECTOR(PriceColumn) columns; // that fit the query; the best list first, and a list's plain column first
  const Column *parts;
} Offers;

static void add_column(Reader *reader, Offers *offers, ColumnId id) {
  const Column *column = reader_column(reader, id);
  if (column->count)
    *PUSH(reader->source.arena, offers->columns) = (PriceColumn){column, id.kind == COLUMN_PLAIN_PRICE};
}

static const Offers *offers_of(Reader *reader) {
  if (reader->offers) return reader->offers;
  const PriceContext *context = &reader->source.plan->prices;
  Offers *offers = NEW(reader->source.arena, Offers);
  offers->parts = reader_column(reader, (ColumnId){.kind = COLUMN_PARTS});
  uint32_t currency = currency_number(context->currency);
  if (price_context_sells(context)) {
    EACH(list, context->lists) {
      add_column(reader, offers, (ColumnId){COLUMN_PLAIN_PRICE, currency, *list});
      add_column(reader, offers, (ColumnId){COLUMN_OTHER_PRICE, currency, *list});
    }
    return reader->offers = offers;
  }
  for (ColumnKind kind = COLUMN_PLAIN_PRICE; kind <= COLUMN_OTHER_PRICE; kind++) {
    ColumnIds ids = reader_list_columns(reader, kind, currency);
    EACH(id, ids)
      if (!context->has_lists || map_find(&context->list_ranks, id->name)) add_column(reader, offers, *id);
  }
  return reader->offers = offers;
}

static uint64_t *valid_cells(Arena *scratch, const Chunk *prices, const PriceContext *context) {
  size_t words = words_for(prices->count);
  uint64_t *begun = RAW_ARRAY(scratch, uint64_t, 2 * words), *unended = begun + words;
  Interval starts = ALL_NUMBERS, ends = ALL_NUMBERS;
  if (context->has_moment) starts.high = ends.low = context->moment;
  lane_match(&prices->lanes[LANE_VALID_FROM], prices->count, starts, begun);
  lane_match(&prices->lanes[LANE_VALID_TO], prices->count, ends, unended);
  for (size_t i = 0; i < words; i++) begun[i] &= unended[i];
  return begun;
}

void offers_keep_priced(Reader *reader, Arena *scratch, uint32_t chunk, Mask *rows) {
  const PriceContext *context = &reader->source.plan->prices;
  const Offers *offers = offers_of(reader);
  Mask unpriced = *rows;
  EACH(list, offers->columns) {
    const Chunk *prices = list->is_plain || !context->has_moment ? column_chunk(list->column, chunk) : NULL;
    if (prices) mask_remove(&unpriced, &prices->present);
  }
  EACH(list, offers->columns) {
    const Chunk *prices = list->is_plain || !context->has_moment ? NULL : column_chunk(list->column, chunk);
    if (!prices) continue;
    Mask priced = unpriced;
    mask_keep(&priced, &prices->present);
    if (mask_is_empty(&priced)) continue;
    chunk_keep_rows(prices, valid_cells(scratch, prices, context), &priced);
    mask_remove(&unpriced, &priced);
  }
  mask_remove(rows, &unpriced);
}

// The offers of one chunk, while the lists are read from the best to the worst.
typedef struct {
  Mask pending; // rows whose first part has no offer yet
  int64_t *amounts;
  Mask composite;               // rows that have more parts
  uint32_t offsets[CHUNK_ROWS]; // of those rows: where `further` has the offers of those parts
  int64_t *further;
} Resolving;

static size_t further_parts(const Chunk *parts, size_t row) {
  return (size_t)lane_at(&parts->lanes[LANE_PART_COUNT], chunk_cells(parts, row).first) - 1;
}

static void make_room_for_parts(Resolving *resolving, Arena *scratch, const Chunk *parts) {
  resolving->composite = resolving->pending;
  mask_keep(&resolving->composite, &parts->present);
  size_t count = 0;
  EACH_ROW(row, &resolving->composite) {
    resolving->offsets[row] = (uint32_t)count;
    count += further_parts(parts, row);
  }
  resolving->further = RAW_ARRAY(scratch, int64_t, count);
  for (size_t i = 0; i < count; i++) resolving->further[i] = NO_OFFER;
}

INLINE void copy_amounts(const Lane *lane, const Chunk *prices, const Mask *rows, int64_t *restrict amounts) {
  if (prices->layout == CELLS_BY_ROW)
    EACH_ROW(row, rows) amounts[row] = lane_at(lane, row);
  else
    EACH_ROW(row, rows) amounts[row] = lane_at(lane, chunk_rank(prices, row));
}

static void take_plain(Resolving *resolving, const Chunk *prices, const Lane *lane) {
  Mask rows = resolving->pending;
  mask_keep(&rows, &prices->present);
  mask_remove(&resolving->pending, &rows);
  WITH_KNOWN_WIDTH(lane, copy_amounts, prices, &rows, resolving->amounts)
}

static void take_other(Resolving *resolving, Arena *scratch, const Chunk *prices, const Lane *lane,
                       const PriceContext *context) {
  Mask rows = resolving->pending;
  mask_add(&rows, &resolving->composite);
  mask_keep(&rows, &prices->present);
  if (mask_is_empty(&rows)) return;
  const uint64_t *valid = valid_cells(scratch, prices, context);
  EACH_ROW(row, &rows)
    EACH_CELL(cell, prices, row) {
      if (!bit_get(valid, cell)) continue;
      int64_t part = lane_at(&prices->lanes[LANE_PART], cell);
      if (part) {
        int64_t *offer = &resolving->further[resolving->offsets[row] + part - 1];
        *offer = *offer == NO_OFFER ? lane_at(lane, cell) : *offer;
      } else if (bit_get(resolving->pending.words, row)) {
        bit_clear(resolving->pending.words, row);
        resolving->amounts[row] = lane_at(lane, cell);
      }
    }
}

static bool is_sum(const Chunk *parts, size_t row) {
  return lane_at(&parts->lanes[LANE_IS_SUM], chunk_cells(parts, row).first);
}

// Leaves a set's sum, or the lowest variant `within`, where the first part's offer was.
static void join_parts(Resolving *resolving, const Chunk *parts, Interval within) {
  EACH_ROW(row, &resolving->composite) {
    bool adds_up = is_sum(parts, row);
    const int64_t *further = resolving->further + resolving->offsets[row];
    int64_t joined = bit_get(resolving->pending.words, row) ? NO_OFFER : resolving->amounts[row];
    if (!adds_up && joined < within.low) joined = NO_OFFER;
    for (size_t i = further_parts(parts, row); i-- > 0;) {
      if (!adds_up)
        joined = further[i] >= within.low ? MIN(joined, further[i]) : joined;
      else if (further[i] != NO_OFFER)
        joined = further[i] + (joined == NO_OFFER ? 0 : joined);
    }
    resolving->amounts[row] = joined;
    if (joined == NO_OFFER)
      bit_set(resolving->pending.words, row);
    else
      bit_clear(resolving->pending.words, row);
  }
}

// Finds the offer of each part. Returns the chunk of the rows that have several parts, or NULL.
static const Chunk *read_lists(Resolving *resolving, Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows,
                               int64_t *amounts) {
  const PriceContext *context = &reader->source.plan->prices;
  const Offers *offers = offers_of(reader);
  resolving->pending = *rows;
  resolving->composite = (Mask){0};
  resolving->amounts = amounts;
  const Chunk *parts = column_chunk(offers->parts, chunk);
  if (parts) make_room_for_parts(resolving, scratch, parts);
  EACH(list, offers->columns) {
    const Chunk *prices = column_chunk(list->column, chunk);
    if (!prices) continue;
    const Lane *lane = &prices->lanes[context->without_tax ? LANE_WITHOUT_TAX : LANE_WITH_TAX];
    if (list->is_plain)
      take_plain(resolving, prices, lane);
    else
      take_other(resolving, scratch, prices, lane, context);
  }
  return parts;
}

void offers_resolve(Reader *reader, Arena *scratch, uint32_t chunk, Interval within, Mask *rows,
                    int64_t amounts[CHUNK_ROWS]) {
  Resolving resolving;
  const Chunk *parts = read_lists(&resolving, reader, scratch, chunk, rows, amounts);
  if (parts) join_parts(&resolving, parts, within);
  mask_remove(rows, &resolving.pending);
  if (interval_equal(within, ALL_NUMBERS)) return;
  Mask outside = {0};
  EACH_ROW(row, rows) outside.words[row / 64] |= (uint64_t)!interval_has(within, amounts[row]) << (row % 64);
  mask_remove(rows, &outside);
}

// Takes out the offers of all variants but the first, and leaves only the sets to be joined.
static void gather_variants(Resolving *resolving, const Chunk *parts, Interval within, Arena *arena, Numbers *all) {
  Mask variants = {0};
  EACH_ROW(row, &resolving->composite) {
    if (is_sum(parts, row)) continue;
    bit_set(variants.words, row);
    const int64_t *further = resolving->further + resolving->offsets[row];
    for (size_t i = further_parts(parts, row); i-- > 0;)
      if (further[i] != NO_OFFER && interval_has(within, further[i])) *PUSH(arena, *all) = further[i];
  }
  mask_remove(&resolving->composite, &variants);
}

void offers_gather_all(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all) {
  Arena *arena = reader->source.arena;
  Resolving resolving;
  int64_t amounts[CHUNK_ROWS];
  const Chunk *parts = read_lists(&resolving, reader, scratch, block->chunk, &block->mask, amounts);
  if (parts) {
    gather_variants(&resolving, parts, within, arena, all);
    join_parts(&resolving, parts, within);
  }
  Mask priced = block->mask;
  mask_remove(&priced, &resolving.pending);
  EACH_ROW(row, &priced)
    if (interval_has(within, amounts[row])) *PUSH(arena, *all) = amounts[row];
}
