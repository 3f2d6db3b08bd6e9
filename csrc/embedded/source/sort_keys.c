#include "embedded/source/sort_keys.h"

#include "embedded/filter/matcher.h"
#include "embedded/index/lane_scan.h"
#include "embedded/price/offers.h"
#include "embedded/read/variant_set.h"
#include "embedded/words/scores.h"
#include "query/score.h"

// Making the key of one row takes about as long as matching this many cells.
enum { CELLS_FOR_A_ROW = 64, ROWS_WORTH_PRUNING = 32 };

static void find_columns(KeyMaker *maker) {
  Reader *reader = maker->reader;
  const Ordering *ordering = maker->ordering;
  bool is_collated = field_is_collated(ordering->attribute);
  maker->collates = is_collated && reader->snapshot->head.collation != collation_version();
  ColumnKind kind = is_collated && !maker->collates ? COLUMN_COLLATION : COLUMN_ATTRIBUTE;
  ColumnId id = attribute_column(kind, ordering->reference, ordering->attribute, reader->source.plan->language);
  maker->column = reader_column(reader, id);
  if (ordering->attribute->varies) maker->of_variants = reader_column(reader, variant_column(id));
  if (ordering->targets) maker->targets = reader_column(reader, target_column(ordering->reference));
}

static void find_places(KeyMaker *maker) {
  const Numbers *keys = &maker->ordering->keys;
  int64_t highest = 0;
  EACH(key, *keys) highest = MAX(highest, *key);
  maker->chosen = reader_rows_of(maker->reader, keys);
  maker->places = key_index_new(maker->reader->source.arena, keys->count, (int32_t)highest);
  EACH(key, *keys) key_index_set(&maker->places, (int32_t)*key, (uint32_t)(key - keys->items));
}

KeyMaker key_maker_new(Reader *reader, const Ordering *ordering, const RowSet *scope) {
  KeyMaker maker = {.reader = reader, .ordering = ordering, .scope = scope, .column = reader->keys};
  if (ordering->kind == ORDER_BY_ATTRIBUTE) find_columns(&maker);
  if (ordering->kind == ORDER_BY_PLACE) find_places(&maker);
  if (ordering->kind == ORDER_BY_RELEVANCE) maker.scores = scores_new(reader, ordering, scope);
  if (ordering->boosts.count) maker.boosters = RAW_ARRAY(reader->source.arena, KeyMaker, ordering->boosts.count);
  for (size_t i = 0; i < ordering->boosts.count; i++)
    maker.boosters[i] = key_maker_new(reader, &ordering->boosts.items[i].by, scope);
  if (ordering->kind == ORDER_BY_FILTER)
    maker.chosen = matcher_run(reader, matcher_new(reader, ordering->filter), scope);
  return maker;
}

static RowBlock block_in_scope(const KeyMaker *maker, uint32_t chunk, const Mask *rows) {
  return (RowBlock){*rows, chunk, maker->reader->variants->count ? row_set_block(maker->scope, chunk)->variants : NULL};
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
    text = field_sort_key(&reader->snapshot->collators, reader->source.arena, maker->ordering->attribute,
                          reader->source.plan->language, text);
  return (SortKey){directed(maker, text_head(text)), text.data, (int64_t)text.size, 0};
}

static bool is_in_lane_order(const KeyMaker *maker) {
  return !maker->collates && !maker->of_variants &&
         (maker->ordering->kind == ORDER_BY_KEY || maker->ordering->kind == ORDER_BY_ATTRIBUTE);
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
  return numbers_have(maker->ordering->targets, lane_at(&targets->lanes[LANE_VALUE], reference));
}

// The rows that have values in the chunk which may come before `worst`.
static Mask rows_with_values(const KeyMaker *maker, const Chunk *values, const Mask *rows, const SortKey *worst) {
  if (!values) return (Mask){0};
  Mask having = *rows;
  mask_keep(&having, &values->present);
  if (worst && !maker->collates) prune(maker, values, worst, &having);
  return having;
}

INLINE void keep_first(const KeyMaker *maker, SortKey key, SortKey *first, bool *found) {
  if (!*found || sort_key_compare(&key, first, maker->ordering->descending) < 0) *first = key;
  *found = true;
}

static size_t fill_from_column(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  const Chunk *of_all = column_chunk(maker->column, chunk),
              *targets = maker->targets ? column_chunk(maker->targets, chunk) : NULL;
  const Chunk *of_some = maker->of_variants ? column_chunk(maker->of_variants, chunk) : NULL;
  Mask common = rows_with_values(maker, of_all, rows, worst), differing = rows_with_values(maker, of_some, rows, worst),
       having = common;
  mask_add(&having, &differing);
  const Holders holders =
      of_some ? holders_of(variant_slots(maker->reader, chunk), of_some, LANE_VALUE_SLOT) : (Holders){0};
  const uint64_t *variants = of_some ? block_in_scope(maker, chunk, rows).variants : NULL;
  size_t count = 0;
  EACH_ROW(row, &having) {
    bool found = false;
    if (of_all && bit_get(common.words, row))
      EACH_CELL(cell, of_all, row)
        if (!targets || counts(maker, targets, of_all, row, cell))
          keep_first(maker, cell_key(maker, of_all, cell), &keys[count], &found);
    if (of_some && bit_get(differing.words, row))
      EACH_CELL(cell, of_some, row)
        if (holders_among(&holders, cell, variants))
          keep_first(maker, cell_key(maker, of_some, cell), &keys[count], &found);
    if (!found) continue;
    bit_clear(rows->words, row);
    keys[count++].row = chunk * CHUNK_ROWS + (uint32_t)row;
  }
  return count;
}

// Only the rows that can still reach the page have their prices worked out.
static const int64_t *selling_prices(const KeyMaker *maker, RowBlock *block, const SortKey *worst) {
  Reader *reader = maker->reader;
  Interval wanted = reader->source.plan->amounts;
  if (worst) {
    int64_t last = directed(maker, worst->number);
    Interval better = maker->ordering->descending ? (Interval){last, INT64_MAX} : (Interval){INT64_MIN, last};
    if (mask_count(&block->mask) > ROWS_WORTH_PRUNING)
      offers_keep_near(reader, reader->scratch, block->chunk, interval_overlap(wanted, better), &block->mask);
    if (!maker->ordering->descending) wanted.high = MIN(wanted.high, last);
  }
  return mask_is_empty(&block->mask) ? NULL : offers_resolve(reader, reader->scratch, block, wanted);
}

// At random, or in the ordering's keys.
static const int64_t *ranks_by_key(const KeyMaker *maker, RowBlock *block) {
  bool is_listed = maker->ordering->kind == ORDER_BY_PLACE;
  if (is_listed) mask_keep(&block->mask, &row_set_block(&maker->chosen, block->chunk)->mask);
  int64_t *ranks = RAW_ARRAY(maker->reader->scratch, int64_t, CHUNK_ROWS);
  EACH_ROW(row, &block->mask) {
    int32_t pk = reader_key(maker->reader, block->chunk * CHUNK_ROWS + (uint32_t)row);
    ranks[row] = is_listed ? key_index_find(&maker->places, pk) : random_rank(maker->ordering->seed, pk);
  }
  return ranks;
}

// By row. It keeps the rows that have one, and may give NULL if none has.
static const int64_t *numbers_of(const KeyMaker *maker, RowBlock *block, const SortKey *worst) {
  Reader *reader = maker->reader;
  switch (maker->ordering->kind) {
    case ORDER_BY_PRICE: return selling_prices(maker, block, worst);
    case ORDER_BY_DISCOUNT: return offers_discounts(reader, reader->scratch, block, reader->source.plan->amounts);
    default: return ranks_by_key(maker, block);
  }
}

static size_t fill_from_numbers(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst,
                                SortKey *keys) {
  RowBlock having = block_in_scope(maker, chunk, rows);
  const int64_t *numbers = numbers_of(maker, &having, worst);
  if (!numbers) return 0;
  mask_remove(rows, &having.mask);
  size_t count = 0;
  int64_t highest = worst ? worst->number : INT64_MAX, flip = directed(maker, 0);
  EACH_ROW(row, &having.mask)
    if ((numbers[row] ^ flip) <= highest)
      keys[count++] = (SortKey){.number = numbers[row] ^ flip, .row = chunk * CHUNK_ROWS + (uint32_t)row};
  return count;
}

// By row.
static const int64_t *boost_portions(const KeyMaker *booster, const Boost *boost, uint32_t chunk, Mask rows) {
  int64_t *portions = NEW_ARRAY(booster->reader->scratch, int64_t, CHUNK_ROWS);
  if (boost->by.kind == ORDER_BY_FILTER) {
    EACH_ROW(row, &row_set_block(&booster->chosen, chunk)->mask) portions[row] = WHOLE_BOOST;
    return portions;
  }
  SortKey *values = RAW_ARRAY(booster->reader->scratch, SortKey, CHUNK_ROWS);
  for (size_t i = fill_from_column(booster, chunk, &rows, NULL, values); i-- > 0;)
    portions[values[i].row % CHUNK_ROWS] = boost_portion(directed(booster, values[i].number), boost->half);
  return portions;
}

static size_t fill_boosted(const KeyMaker *maker, uint32_t chunk, Mask *rows, SortKey *keys) {
  Mask all = *rows;
  size_t count = scores_fill(maker->scores, chunk, rows, NULL, keys);
  int64_t *points = RAW_ARRAY(maker->reader->scratch, int64_t, count);
  for (size_t i = 0; i < count; i++) {
    int64_t score = ~keys[i].number;
    keys[i].number = (score + WORD_SCORE / 2) / WORD_SCORE;
    points[i] = score - keys[i].number * WORD_SCORE;
  }
  EACH(boost, maker->ordering->boosts) {
    const int64_t *portions =
        boost_portions(&maker->boosters[boost - maker->ordering->boosts.items], boost, chunk, all);
    for (size_t i = 0; i < count; i++)
      points[i] = points_boosted(points[i], boost->percent, portions[keys[i].row % CHUNK_ROWS]);
  }
  for (size_t i = 0; i < count; i++) keys[i].number = ~((keys[i].number << BOOSTED_WORD_BITS) + points[i]);
  return count;
}

size_t key_maker_fill(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  OrderKind kind = maker->ordering->kind;
  arena_reset(maker->reader->scratch);
  if (kind == ORDER_BY_KEY || kind == ORDER_BY_ATTRIBUTE) return fill_from_column(maker, chunk, rows, worst, keys);
  if (maker->boosters) return fill_boosted(maker, chunk, rows, keys);
  if (maker->scores) return scores_fill(maker->scores, chunk, rows, worst, keys);
  return fill_from_numbers(maker, chunk, rows, worst, keys);
}
