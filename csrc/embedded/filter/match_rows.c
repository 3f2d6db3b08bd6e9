#include "embedded/filter/match_rows.h"

#include "base/deadline.h"
#include "embedded/filter/value_test.h"
#include "embedded/price/offers.h"

static const Mask *posted_rows(const Run *run, Matcher *matcher) {
  uint32_t segment = run->chunk / REFERENCE_SEGMENT_CHUNKS;
  if (matcher->next_segment != segment + 1) {
    if (!matcher->segment) matcher->segment = RAW_ARRAY(run->reader->source.arena, ReferenceSegment, 1);
    *matcher->segment = (ReferenceSegment){0};
    EACH(posting, matcher->postings[segment]) posting_add_to(*posting, matcher->segment);
    matcher->next_segment = segment + 1;
  }
  return &matcher->segment->chunks[run->chunk % REFERENCE_SEGMENT_CHUNKS];
}

static void mark_by_attribute(const Run *run, const Matcher *matcher, const Chunk *targets, const Mask *rows,
                              uint64_t *marked) {
  const Chunk *values = column_chunk(matcher->column, run->chunk);
  if (!values) return;
  const uint64_t *passing = test_cells(run->scratch, matcher->test, values, (CellRange){0, values->count});
  Mask having = *rows;
  mask_keep(&having, &values->present);
  EACH_ROW(row, &having) {
    size_t first = chunk_cells(targets, row).first;
    EACH_CELL(cell, values, row) {
      size_t reference = first + (size_t)lane_at(&values->lanes[LANE_REFERENCE], cell);
      marked[reference / 64] |= (uint64_t)bit_get(passing, cell) << (reference % 64);
    }
  }
}

// A bit for each cell of `targets`: whether that reference matches. Those of other rows than `rows` mean nothing.
static void mark_references(const Run *run, const Matcher *matcher, const Chunk *targets, const Mask *rows,
                            uint64_t *marked) {
  size_t words = words_for(targets->count);
  memset(marked, matcher->kind == MATCH_AND ? 0xff : 0, words * sizeof *marked);
  if (matcher->on_targets) {
    memcpy(marked, test_cells(run->scratch, matcher->test, targets, (CellRange){0, targets->count}),
           words * sizeof *marked);
  } else if (matcher->kind == MATCH_COLUMN) {
    mark_by_attribute(run, matcher, targets, rows, marked);
  }
  uint64_t *of_child = matcher->children.count ? RAW_ARRAY(run->scratch, uint64_t, words) : NULL;
  EACH(child, matcher->children) {
    mark_references(run, *child, targets, rows, of_child);
    for (size_t i = 0; i < words; i++) {
      if (matcher->kind == MATCH_AND)
        marked[i] &= of_child[i];
      else
        marked[i] |= matcher->kind == MATCH_NOT ? ~of_child[i] : of_child[i];
    }
  }
}

const uint64_t *match_cells(const Run *run, const Matcher *matcher, const Chunk *chunk, const Mask *rows) {
  if (matcher->kind == MATCH_COLUMN)
    return test_cells(run->scratch, matcher->test, chunk, chunk_cell_range(chunk, rows));
  uint64_t *marked = RAW_ARRAY(run->scratch, uint64_t, words_for(chunk->count));
  mark_references(run, matcher->children.items[0], chunk, rows, marked);
  return marked;
}

static void match_column(const Run *run, const Matcher *matcher, Mask *rows) {
  const Chunk *chunk = column_chunk(matcher->column, run->chunk);
  mask_keep(rows, chunk ? &chunk->present : &(Mask){0});
  if (!chunk || mask_is_empty(rows) || (matcher->test && matcher->test->kind == TEST_PRESENT)) return;
  chunk_keep_rows(chunk, match_cells(run, matcher, chunk, rows), rows);
}

void match_rows(const Run *run, Matcher *matcher, Mask *rows) {
  deadline_spend(WORK_OF_A_CHUNK);
  switch (matcher->kind) {
    case MATCH_ROWS: mask_keep(rows, &row_set_block(&matcher->rows, run->chunk)->mask); return;
    case MATCH_POSTINGS: mask_keep(rows, posted_rows(run, matcher)); return;
    case MATCH_PRICED: offers_keep_priced(run->reader, run->scratch, run->chunk, rows); break;
    case MATCH_OFFER: offers_keep_within(run->reader, run->scratch, run->chunk, matcher->amounts, rows); break;
    case MATCH_DISCOUNT: offers_keep_discounted(run->reader, run->scratch, run->chunk, matcher->amounts, rows); break;
    default: match_column(run, matcher, rows);
  }
  arena_reset(run->scratch);
}

static uint32_t first_posted(Reader *reader, Matcher *matcher, uint32_t chunk) {
  for (; chunk < reader->chunk_count; chunk++) {
    if (!matcher->postings[chunk / REFERENCE_SEGMENT_CHUNKS].count)
      chunk += REFERENCE_SEGMENT_CHUNKS - 1 - chunk % REFERENCE_SEGMENT_CHUNKS;
    else if (!mask_is_empty(posted_rows(&(Run){reader, NULL, chunk}, matcher)))
      break;
  }
  return chunk;
}

uint32_t match_first_chunk(Reader *reader, Matcher *matcher, uint32_t chunk) {
  if (matcher->kind == MATCH_AND && matcher->children.count)
    return match_first_chunk(reader, matcher->children.items[0], chunk);
  if (matcher->kind == MATCH_POSTINGS) return first_posted(reader, matcher, chunk);
  if (matcher->kind != MATCH_ROWS) return chunk;
  const RowBlock *block = row_set_from(&matcher->rows, chunk);
  return block ? block->chunk : UINT32_MAX;
}
