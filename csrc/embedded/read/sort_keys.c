#include "embedded/read/sort_keys.h"

#include "embedded/read/offers.h"

// Making the key of one row takes about as long as matching this many cells.
enum { CELLS_FOR_A_ROW = 64, ROWS_WORTH_PRUNING = 32 };

KeyMaker key_maker_new(Reader *reader, const Ordering *ordering, const Numbers *nodes) {
  const Plan *plan = reader->source.plan;
  KeyMaker maker = {.reader = reader, .ordering = ordering, .column = reader->keys};
  if (ordering->kind != ORDER_BY_ATTRIBUTE) return maker;
  bool is_collated = field_is_collated(ordering->attribute);
  maker.collates = is_collated && reader->snapshot->head.collation != collation_version();
  ColumnKind kind = is_collated && !maker.collates ? COLUMN_COLLATION : COLUMN_ATTRIBUTE;
  maker.column =
      reader_column(reader, attribute_column(kind, ordering->reference, ordering->attribute, plan->language));
  if (ordering->reference && ordering->reference == plan->within.reference) {
    maker.nodes = nodes;
    maker.targets = reader_column(reader, target_column(ordering->reference));
  }
  return maker;
}

// Turns the order of numbers around, and back.
INLINE int64_t directed(const KeyMaker *maker, int64_t number) {
  return maker->ordering->descending ? ~number : number;
}

static int64_t text_head(Text text) {
  uint64_t head = 0;
  memcpy(&head, text.data, MIN(text.size, sizeof head));
  return (int64_t)__builtin_bswap64(head) ^ INT64_MIN;
}

INLINE SortKey cell_key(const KeyMaker *maker, const Chunk *chunk, size_t cell) {
  int64_t value = lane_at(&chunk->lanes[LANE_VALUE], cell);
  if (!chunk->text_count)
    return (SortKey){directed(maker, value), NULL, lane_at(&chunk->lanes[LANE_RANGE_END], cell), 0};
  Text text = chunk_text(chunk, (size_t)value);
  Reader *reader = maker->reader;
  if (maker->collates)
    text = collation_key(&reader->snapshot->collators, reader->source.arena, reader->source.plan->language, text);
  return (SortKey){directed(maker, text_head(text)), text.data, (int64_t)text.size, 0};
}

static bool is_in_lane_order(const KeyMaker *maker) {
  return !maker->collates && (maker->ordering->kind == ORDER_BY_KEY || maker->ordering->kind == ORDER_BY_ATTRIBUTE);
}

int64_t key_maker_bound(const KeyMaker *maker, uint32_t chunk) {
  const Chunk *values = is_in_lane_order(maker) ? column_chunk(maker->column, chunk) : NULL;
  if (!values) return INT64_MIN;
  Interval bounds = values->lanes[LANE_VALUE].bounds;
  int64_t best = maker->ordering->descending ? bounds.high : bounds.low;
  return directed(maker, values->text_count ? text_head(chunk_text(values, (size_t)best)) : best);
}

// Drops the rows whose values all come after `worst`, at the speed of a filter.
static void prune(const KeyMaker *maker, const Chunk *values, const SortKey *worst, Mask *rows) {
  bool descending = maker->ordering->descending;
  int64_t last = directed(maker, worst->number);
  if (values->text_count)
    last = chunk_text_rank(values, (Text){worst->text, (size_t)worst->rest}, !descending) - !descending;
  Interval wanted = descending ? (Interval){last, INT64_MAX} : (Interval){INT64_MIN, last};
  const Lane *lane = &values->lanes[LANE_VALUE];
  if (wanted.low > lane->bounds.high || wanted.high < lane->bounds.low) {
    *rows = (Mask){0};
  } else if (mask_count(rows) * CELLS_FOR_A_ROW > values->count) {
    uint64_t *marked = RAW_ARRAY(maker->reader->scratch, uint64_t, words_for(values->count));
    lane_match(lane, values->count, wanted, marked);
    chunk_keep_rows(values, marked, rows);
  }
}

static bool counts(const KeyMaker *maker, const Chunk *targets, const Chunk *values, size_t row, size_t cell) {
  size_t reference = chunk_cells(targets, row).first + (size_t)lane_at(&values->lanes[LANE_REFERENCE], cell);
  return numbers_have(maker->nodes, lane_at(&targets->lanes[LANE_VALUE], reference));
}

static size_t fill_from_column(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  const Chunk *values = column_chunk(maker->column, chunk);
  if (!values) return 0;
  const Chunk *targets = maker->nodes ? column_chunk(maker->targets, chunk) : NULL;
  Mask having = *rows;
  mask_keep(&having, &values->present);
  if (worst && !maker->collates) prune(maker, values, worst, &having);
  size_t count = 0;
  EACH_ROW(row, &having) {
    bool found = false;
    EACH_CELL(cell, values, row) {
      if (targets && !counts(maker, targets, values, row, cell)) continue;
      SortKey key = cell_key(maker, values, cell);
      if (!found || sort_key_compare(&key, &keys[count], maker->ordering->descending) < 0) keys[count] = key;
      found = true;
    }
    if (!found) continue;
    bit_clear(rows->words, row);
    keys[count++].row = chunk * CHUNK_ROWS + (uint32_t)row;
  }
  return count;
}

// Only the rows that can still reach the page have their prices worked out.
static const int64_t *selling_prices(const KeyMaker *maker, uint32_t chunk, const SortKey *worst, Mask *rows) {
  Reader *reader = maker->reader;
  Interval wanted = reader->source.plan->amounts;
  if (worst) {
    int64_t last = directed(maker, worst->number);
    Interval better = maker->ordering->descending ? (Interval){last, INT64_MAX} : (Interval){INT64_MIN, last};
    if (mask_count(rows) > ROWS_WORTH_PRUNING)
      offers_keep_near(reader, reader->scratch, chunk, interval_overlap(wanted, better), rows);
    if (!maker->ordering->descending) wanted.high = MIN(wanted.high, last);
  }
  return mask_is_empty(rows) ? NULL : offers_resolve(reader, reader->scratch, chunk, wanted, rows);
}

static const int64_t *random_ranks(const KeyMaker *maker, uint32_t chunk, const Mask *rows) {
  int64_t *ranks = RAW_ARRAY(maker->reader->scratch, int64_t, CHUNK_ROWS);
  EACH_ROW(row, rows)
    ranks[row] = random_rank(maker->ordering->seed, reader_key(maker->reader, chunk * CHUNK_ROWS + (uint32_t)row));
  return ranks;
}

static size_t fill_from_numbers(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst,
                                SortKey *keys) {
  Mask having = *rows;
  const int64_t *numbers = maker->ordering->kind == ORDER_BY_PRICE ? selling_prices(maker, chunk, worst, &having)
                                                                   : random_ranks(maker, chunk, rows);
  if (!numbers) return 0;
  mask_remove(rows, &having);
  size_t count = 0;
  int64_t highest = worst ? worst->number : INT64_MAX, flip = directed(maker, 0);
  EACH_ROW(row, &having)
    if ((numbers[row] ^ flip) <= highest)
      keys[count++] = (SortKey){.number = numbers[row] ^ flip, .row = chunk * CHUNK_ROWS + (uint32_t)row};
  return count;
}

size_t key_maker_fill(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  OrderKind kind = maker->ordering->kind;
  arena_reset(maker->reader->scratch);
  if (kind == ORDER_BY_KEY || kind == ORDER_BY_ATTRIBUTE) return fill_from_column(maker, chunk, rows, worst, keys);
  return fill_from_numbers(maker, chunk, rows, worst, keys);
}
