// Facets are counted in one pass over the matching rows, or where they are few, over each one's postings.
#include "embedded/source/facet_counts.h"

#include "embedded/index/lane_scan.h"
#include "embedded/read/variant_set.h"

// About the nanoseconds that each takes.
enum { COST_OF_A_POSTING = 60, COST_OF_A_CHUNK = 60, COST_OF_A_ROW = 3, CELLS_IN_A_NANOSECOND = 2 };

// The cells of some rows, side by side. A row's are copied in whole blocks, so that their number seldom makes a branch.
static size_t pick_cells(Arena *scratch, const Chunk *chunk, const Mask *rows, Lane *lane) {
  enum { BLOCK = 32 };
  _Static_assert((int)BLOCK <= (int)LANE_SLACK, "a block may reach past the lane");
  const Lane starts = chunk->starts;
  const char *from = lane->distances;
  char *picked = arena_alloc(scratch, chunk->count * lane->width + BLOCK);
  size_t count = 0, width = lane->width;
  EACH_ROW(row, rows) {
    size_t rank = chunk_rank(chunk, row), first = lane_distance(&starts, rank), end = lane_distance(&starts, rank + 1);
    size_t copied = 0;
    do memcpy(picked + count * width + copied, from + first * width + copied, BLOCK);
    while ((copied += BLOCK) < (end - first) * width);
    count += end - first;
  }
  lane->distances = picked;
  return count;
}

// Of the cells in a range. `counts` is indexed by distance, and `step` is 1 or, to take them off, its negative.
INLINE void count_each(const Lane *lane, CellRange cells, uint32_t step, uint32_t *restrict counts) {
#pragma GCC unroll 4
  for (size_t cell = cells.first; cell < cells.end; cell++) counts[lane_distance(lane, cell)] += step;
}

static void count_rows(Arena *scratch, const Chunk *chunk, const Mask *rows, uint32_t step, uint32_t *restrict counts) {
  Lane targets = chunk->lanes[LANE_VALUE];
  if (chunk->layout == CELLS_BY_ROW) {
    EACH_ROW(row, rows) counts[lane_distance(&targets, row)] += step;
  } else if (chunk->layout == CELLS_BY_RANK) {
    EACH_ROW(row, rows) counts[lane_distance(&targets, chunk_rank(chunk, row))] += step;
  } else {
    CellRange picked = {0, pick_cells(scratch, chunk, rows, &targets)};
    WITH_KNOWN_WIDTH(&targets, count_each, picked, step, counts)
  }
}

static bool is_most_of(const Mask *part, const Mask *whole) {
  return mask_count(part) * 3 > mask_count(whole) * 2;
}

// Where the rows are most of their chunk, or of the stretch that they lie in, that is counted and the others taken off.
static void count_distances(Arena *scratch, const Chunk *chunk, const Mask *rows, uint32_t *restrict counts) {
  const Lane *targets = &chunk->lanes[LANE_VALUE];
  Mask counted = chunk->present;
  ChunkTally tally = is_most_of(rows, &counted) ? chunk_tally(chunk) : (ChunkTally){0};
  if (tally.count) {
    if (!interval_equal(tally.numbers.bounds, targets->bounds)) fail_damaged();
    for (size_t i = 0; i < tally.count; i++)
      counts[lane_distance(&tally.numbers, i)] += (uint32_t)lane_at(&tally.cells, i);
  } else {
    mask_keep_between(&counted, mask_first(rows), mask_last(rows));
    if (chunk->layout != CELLS_GROUPED || !is_most_of(rows, &counted)) {
      count_rows(scratch, chunk, rows, 1, counts);
      return;
    }
    WITH_KNOWN_WIDTH(targets, count_each, chunk_cell_range(chunk, rows), 1, counts)
  }
  mask_remove(&counted, rows);
  count_rows(scratch, chunk, &counted, UINT32_MAX, counts);
}

// Counts by the facets' slots in the index of their list, which where keys are dense are the keys.
typedef struct {
  const KeyIndex *index;
  uint32_t *counts;
} Tally;

INLINE uint32_t *counter_of(Tally tally, int64_t pk) {
  if (tally.index->keys) return &tally.counts[key_index_slot(tally.index, pk)];
  if ((uint64_t)pk >= tally.index->size) fail_damaged();
  return &tally.counts[pk];
}

// For loops that index by the distances of a lane. NULL where keys are not dense.
static uint32_t *counters_by_distance(Tally tally, const Lane *targets) {
  if (tally.index->keys) return NULL;
  if (targets->bounds.low < 1 || targets->bounds.high >= tally.index->size) fail_damaged();
  return tally.counts + targets->bounds.low;
}

// As count_distances, where keys are not dense.
static void count_keys(const Chunk *chunk, Mask rows, Tally tally) {
  ChunkTally stored = is_most_of(&rows, &chunk->present) ? chunk_tally(chunk) : (ChunkTally){0};
  for (size_t i = 0; i < stored.count; i++)
    *counter_of(tally, lane_at(&stored.numbers, i)) += (uint32_t)lane_at(&stored.cells, i);
  Mask others = chunk->present;
  mask_remove(&others, &rows);
  const Mask *counted = stored.count ? &others : &rows;
  uint32_t step = stored.count ? UINT32_MAX : 1;
  EACH_ROW(row, counted)
    EACH_CELL(cell, chunk, row) *counter_of(tally, lane_at(&chunk->lanes[LANE_VALUE], cell)) += step;
}

static void count_by_rows(Reader *reader, const RowSet *rows, const Column *column, Tally tally) {
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(column, block, &having);
    if (!chunk || mask_is_empty(&having)) continue;
    uint32_t *counts = counters_by_distance(tally, &chunk->lanes[LANE_VALUE]);
    arena_reset(reader->scratch);
    if (counts)
      count_distances(reader->scratch, chunk, &having, counts);
    else
      count_keys(chunk, having, tally);
  }
}

static void count_by_postings(Reader *reader, const RowSet *rows, const Field *reference, Tally tally) {
  arena_reset(reader->scratch);
  ReferenceSegment *segments = NEW_ARRAY(reader->scratch, ReferenceSegment, reader_segment_count(reader));
  EACH(block, *rows)
    segments[block->chunk / REFERENCE_SEGMENT_CHUNKS].chunks[block->chunk % REFERENCE_SEGMENT_CHUNKS] = block->mask;
  const Postings *postings = reader_postings(reader, reference, 0);
  EACH(posting, *postings)
    *counter_of(tally, posting->target) += posting_count_in(posting->rows, &segments[posting->segment]);
}

// Any row's: the cells of one facet stand together, one for each word of its holders.
static void count_holders_of_row(const Chunk *chunk, size_t row, VariantSet set, FacetHolders wanted, Tally tally) {
  const Holders holders = holders_of(set.slots, chunk, LANE_VALUE_SLOT);
  uint32_t in_scope = bits_in(set.bits[row]), having = 0;
  CellRange further = variant_further_slots(set.slots, row), cells = chunk_cells(chunk, row);
  for (size_t slot = further.first; slot < further.end; slot++) in_scope += bits_in(set.bits[slot]);
  for (size_t cell = cells.first; cell < cells.end; cell++) {
    int64_t pk = lane_at(&chunk->lanes[LANE_VALUE], cell);
    having += bits_in(holders_among(&holders, cell, set.bits));
    if (cell + 1 < cells.end && lane_at(&chunk->lanes[LANE_VALUE], cell + 1) == pk) continue;
    *counter_of(tally, pk) += wanted == ON_ANY_VARIANT ? having > 0 : having == in_scope;
    having = 0;
  }
}

INLINE void count_held(const Holders *holders, const Lane *targets, CellRuns runs, const uint64_t *in_scope,
                       uint32_t *restrict counts) {
  EACH(run, runs) {
#pragma GCC unroll 4
    for (size_t cell = run->first; cell < run->end; cell++)
      counts[lane_distance(targets, cell)] +=
          (holders_bits(holders, cell) & in_scope[(size_t)lane_at(&holders->places, cell) % CHUNK_ROWS]) != 0;
  }
}

// The facets that only some of a row's variants have. A row that is not wide has one cell for each.
static void count_of_variants(Reader *reader, const RowBlock *block, const Column *column, FacetHolders wanted,
                              Tally tally) {
  Mask having;
  const Chunk *chunk = block_cells(column, block, &having);
  if (!chunk || mask_is_empty(&having)) return;
  arena_reset(reader->scratch);
  VariantSet set = variant_set_of(reader->scratch, variant_slots(reader, block->chunk),
                                  &(RowBlock){having, block->chunk, block->variants});
  const Lane targets = chunk->lanes[LANE_VALUE];
  uint32_t *restrict counts = wanted == ON_ANY_VARIANT ? counters_by_distance(tally, &targets) : NULL;
  Mask one_by_one = having;
  if (counts) mask_keep(&one_by_one, &set.slots->wide);
  EACH_ROW(row, &one_by_one) {
    count_holders_of_row(chunk, row, set, wanted, tally);
    set.bits[row] = 0;
  }
  if (!counts) return;

  const Holders holders = holders_of(set.slots, chunk, LANE_VALUE_SLOT);
  CellRuns runs = chunk_runs(reader->scratch, chunk, &having);
  if (targets.width == 1)
    WITH_KNOWN_HOLDERS(&holders, count_held, &LANE_OF_WIDTH(&targets, 1), runs, set.bits, counts)
  else
    WITH_KNOWN_HOLDERS(&holders, count_held, &targets, runs, set.bits, counts)
}

// One chunk tells how many facets a row has. The tally of a chunk counts the rows that are not left out of it.
static size_t cost_by_rows(const RowSet *rows, const Column *column) {
  const Chunk *sample = column_chunk(column, rows->items[0].chunk);
  if (!sample) return 0;
  size_t size = row_set_size(rows), tallied = sample->tally_count;
  if (tallied) size = MIN(size, rows->count * (CHUNK_ROWS + tallied / 2) - size);
  return rows->count * COST_OF_A_CHUNK + size * COST_OF_A_ROW +
         size * sample->count / CHUNK_ROWS / CELLS_IN_A_NANOSECOND;
}

// A comparison of many counters at once finds those in use, and from here on only they cost anything.
static FacetCounts harvest(Arena *arena, const FacetList *list, Tally tally) {
  size_t size = list->index.size;
  uint64_t *counted = RAW_ARRAY(arena, uint64_t, words_for(size));
  lane_match(&(Lane){{0, UINT32_MAX}, (const char *)tally.counts, sizeof(uint32_t), UINT32_MAX}, size,
             (Interval){1, UINT32_MAX}, counted);
  uint64_t *marked = NEW_ARRAY(arena, uint64_t, words_for(list->facets.count));
  uint32_t *counts = RAW_ARRAY(arena, uint32_t, list->facets.count);
  const uint32_t *positions = list->index.positions;
  EACH_BIT(slot, counted, words_for(size)) {
    uint32_t position = positions[slot];
    if (position == NO_POSITION) fail_damaged();
    bit_set(marked, position);
    counts[position] = tally.counts[slot];
  }
  return (FacetCounts){marked, counts};
}

FacetCounts count_facets(Reader *reader, const RowSet *rows, const Field *reference, FacetHolders holders) {
  const FacetList *list = snapshot_facets(reader->snapshot, reader->type, reference);
  const Column *column = reader_column(reader, target_column(reference));
  Tally tally = {&list->index,
                 NEW_ARRAY(reader->source.arena, uint32_t, list->index.size + LANE_SLACK / sizeof(uint32_t))};
  if (rows->count && list->facets.count * reader_segment_count(reader) * COST_OF_A_POSTING < cost_by_rows(rows, column))
    count_by_postings(reader, rows, reference, tally);
  else
    count_by_rows(reader, rows, column, tally);
  if (reference->varies && reader->variants->count) {
    const Column *of_some = reader_column(reader, variant_column(target_column(reference)));
    EACH(block, *rows) count_of_variants(reader, block, of_some, holders, tally);
  }
  return harvest(reader->source.arena, list, tally);
}
