// Applies a matcher to one chunk after another. Each constraint looks only at the rows that are still in question.
#include "embedded/read/matcher.h"
#include "embedded/read/offers.h"
#include "embedded/read/value_test.h"

typedef struct {
  Reader *reader;
  Arena *scratch;
  uint32_t chunk;
} Run;

// The block at or after the run's chunk, or NULL.
static const RowBlock *next_block(Matcher *matcher, uint32_t chunk) {
  const RowSet *rows = &matcher->rows;
  while (matcher->next_block < rows->count && rows->items[matcher->next_block].chunk < chunk) matcher->next_block++;
  return matcher->next_block < rows->count ? &rows->items[matcher->next_block] : NULL;
}

static const Mask *posted_rows(const Run *run, Matcher *matcher) {
  uint32_t span = run->chunk / SPAN_CHUNKS;
  if (matcher->spanned != span + 1) {
    if (!matcher->span) matcher->span = RAW_ARRAY(run->reader->source.arena, Span, 1);
    *matcher->span = (Span){0};
    EACH(posting, matcher->postings[span]) posting_add_to(*posting, matcher->span);
    matcher->spanned = span + 1;
  }
  return &matcher->span->chunks[run->chunk % SPAN_CHUNKS];
}

static void mark_by_attribute(const Run *run, const Matcher *matcher, const Chunk *targets, const Mask *rows,
                              uint64_t *marked) {
  const Chunk *values = column_chunk(matcher->column, run->chunk);
  if (!values) return;
  const uint64_t *passing = test_cells(run->scratch, matcher->test, values);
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
    memcpy(marked, test_cells(run->scratch, matcher->test, targets), words * sizeof *marked);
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

static void narrow_by_column(const Run *run, const Matcher *matcher, Mask *rows) {
  const Chunk *chunk = column_chunk(matcher->column, run->chunk);
  if (!chunk) {
    *rows = (Mask){0};
  } else if (matcher->kind == MATCH_COLUMN) {
    test_rows(run->scratch, matcher->test, chunk, rows);
  } else {
    uint64_t *marked = RAW_ARRAY(run->scratch, uint64_t, words_for(chunk->count));
    mark_references(run, matcher->children.items[0], chunk, rows, marked);
    chunk_keep_rows(chunk, marked, rows);
  }
}

static void narrow(const Run *run, Matcher *matcher, Mask *rows);

// The rows that none of the children match.
static Mask rejected(const Run *run, const Matcher *matcher, const Mask *rows) {
  Mask rest = *rows;
  EACH(child, matcher->children) {
    Mask matching = rest;
    narrow(run, *child, &matching);
    mask_remove(&rest, &matching);
    if (mask_is_empty(&rest)) break;
  }
  return rest;
}

static void narrow(const Run *run, Matcher *matcher, Mask *rows) {
  switch (matcher->kind) {
    case MATCH_AND:
      EACH(child, matcher->children) {
        narrow(run, *child, rows);
        if (mask_is_empty(rows)) return;
      }
      return;
    case MATCH_OR: {
      Mask rest = rejected(run, matcher, rows);
      mask_remove(rows, &rest);
      return;
    }
    case MATCH_NOT: *rows = rejected(run, matcher, rows); return;
    case MATCH_ROWS: {
      const RowBlock *block = next_block(matcher, run->chunk);
      mask_keep(rows, block && block->chunk == run->chunk ? &block->mask : &(Mask){0});
      return;
    }
    case MATCH_POSTINGS: mask_keep(rows, posted_rows(run, matcher)); return;
    case MATCH_COLUMN:
    case MATCH_REFERENCE: narrow_by_column(run, matcher, rows); break;
    case MATCH_PRICED: offers_keep_priced(run->reader, run->scratch, run->chunk, rows); break;
    case MATCH_OFFER: offers_resolve(run->reader, run->scratch, run->chunk, matcher->amounts, rows); break;
  }
  arena_reset(run->scratch);
}

static uint32_t first_posted(Run *run, Matcher *matcher, uint32_t chunk) {
  for (run->chunk = chunk; run->chunk < run->reader->chunk_count; run->chunk++) {
    if (!matcher->postings[run->chunk / SPAN_CHUNKS].count)
      run->chunk += SPAN_CHUNKS - 1 - run->chunk % SPAN_CHUNKS;
    else if (!mask_is_empty(posted_rows(run, matcher)))
      break;
  }
  return run->chunk;
}

// No row before this chunk matches, from `chunk` on.
static uint32_t first_possible(Run *run, Matcher *matcher, uint32_t chunk) {
  if (matcher->kind == MATCH_AND && matcher->children.count)
    return first_possible(run, matcher->children.items[0], chunk);
  if (matcher->kind == MATCH_POSTINGS) return first_posted(run, matcher, chunk);
  if (matcher->kind != MATCH_ROWS) return chunk;
  const RowBlock *block = next_block(matcher, chunk);
  return block ? block->chunk : UINT32_MAX;
}

static void add_matches(Run *run, Matcher *matcher, RowSet *matches, uint32_t chunk, const Mask *candidates) {
  RowBlock *block = PUSH(run->reader->source.arena, *matches);
  *block = (RowBlock){*candidates, chunk};
  run->chunk = chunk;
  narrow(run, matcher, &block->mask);
  matches->count -= mask_is_empty(&block->mask);
}

RowSet matcher_run(Reader *reader, Matcher *matcher, const RowSet *among) {
  Run run = {.reader = reader, .scratch = reader->scratch};
  size_t most = among ? among->count : reader->chunk_count;
  RowSet matches = {RAW_ARRAY(reader->source.arena, RowBlock, most), 0, most};
  if (among) {
    EACH(block, *among) add_matches(&run, matcher, &matches, block->chunk, &block->mask);
    return matches;
  }
  for (uint32_t chunk = first_possible(&run, matcher, 0); chunk < most;
       chunk = first_possible(&run, matcher, chunk + 1)) {
    const Chunk *keys = column_chunk(reader->keys, chunk);
    if (keys) add_matches(&run, matcher, &matches, chunk, &keys->present);
  }
  return matches;
}
