// Relaxing a search asks how many rows have at least so many of its words, for several numbers. A counter for each row
// would have to be read row by row. So there is a bit mask for each number, and adding a word moves the rows that have
// it up one mask, 64 rows at a time. The mask for any number is then there to be counted or filtered by.
#include "embedded/words/word_counts.h"

#include "base/deadline.h"
#include "embedded/read/variant_set.h"

typedef struct {
  uint64_t words[SEGMENT_WORDS];
} SegmentMask;

typedef struct {
  SegmentMask *at_least; // for 1 word, for 2, and so on; NULL if no row has any
  SegmentMask *uneven;   // and not yet told apart; NULL if there are none
} SegmentCounts;

typedef struct {
  Reader *reader;
  Search *search;
  SegmentCounts *segments;
  uint64_t **variants; // by chunk: those with the most words, by slot. NULL where that is all of them
} WordCounts;

#define EACH_SEGMENT_WORD(i) for (size_t i = 0; (i) < SEGMENT_WORDS; (i)++)

static uint64_t *chunk_words(SegmentMask *mask, uint32_t chunk) {
  return mask->words + (size_t)(chunk % SEGMENT_CHUNKS) * CHUNK_WORDS;
}

static SegmentMask *uneven_rows(WordCounts *counts, uint32_t segment) {
  if (!counts->segments[segment].uneven)
    counts->segments[segment].uneven = NEW(counts->reader->source.arena, SegmentMask);
  return counts->segments[segment].uneven;
}

static bool mark_lent(WordCounts *counts, TermQuery *leaf, uint32_t segment, SegmentMask *rows) {
  RowSet blocks = blocks_in_segment(term_query_rows(counts->reader, leaf), segment);
  EACH(block, blocks) {
    EACH_WORD(i) chunk_words(rows, block->chunk)[i] |= block->mask.words[i];
    if (!block->variants) continue;
    const uint64_t *with_variants = variant_slots(counts->reader, block->chunk)->words->present.words;
    uint64_t *uneven = chunk_words(uneven_rows(counts, segment), block->chunk);
    EACH_WORD(i) uneven[i] |= block->mask.words[i] & with_variants[i];
  }
  return blocks.count;
}

// Adds the rows in which the term query may hold. False if it has none.
static bool mark(WordCounts *counts, TermQuery *query, uint32_t segment, SegmentMask *restrict rows) {
  bool any = false;
  if (query->kind == QUERY_LENT) return mark_lent(counts, query, segment, rows);
  if (query->kind == QUERY_ANY) {
    EACH(child, query->children) any |= mark(counts, *child, segment, rows);
  } else if (query->kind == QUERY_ALL) {
    SegmentMask all;
    memset(&all, 0xff, sizeof all);
    EACH(child, query->children) {
      SegmentMask one = {0};
      if (!mark(counts, *child, segment, &one)) return false;
      EACH_SEGMENT_WORD(i) all.words[i] &= one.words[i];
    }
    EACH_SEGMENT_WORD(i) rows->words[i] |= all.words[i];
    any = true;
  } else {
    PostingListRun posting_lists = posting_lists_in_segment(term_query_posting_lists(counts->reader, query), segment);
    EACH(posting_list, posting_lists) {
      posting_list_mark(posting_list, rows->words);
      for (size_t i = 0; i < posting_list->holder_count; i++)
        bit_set(uneven_rows(counts, segment)->words, posting_list->holders[i].row);
    }
    any = posting_lists.count;
  }
  return any;
}

static void carry(uint64_t *restrict more, const uint64_t *restrict fewer, const uint64_t *restrict rows) {
  EACH_SEGMENT_WORD(i) more[i] |= fewer[i] & rows[i];
}

static void count_segment(WordCounts *counts, uint32_t segment) {
  const TermQueries *words = &counts->search->words;
  SegmentMask *at_least = NULL;
  size_t marked = 0;
  EACH(word, *words) {
    deadline_spend(WORK_OF_A_CHUNK);
    SegmentMask rows = {0};
    if (!mark(counts, *word, segment, &rows)) continue;
    if (!at_least) at_least = NEW_ARRAY(counts->reader->source.arena, SegmentMask, words->count);
    for (size_t i = marked++; i > 0; i--) carry(at_least[i].words, at_least[i - 1].words, rows.words);
    carry(at_least->words, rows.words, rows.words);
  }
  counts->segments[segment].at_least = at_least;
}

static WordCounts *counts_of(Search *search) {
  if (search->memo) return search->memo;
  Reader *reader = (Reader *)search->source;
  Arena *arena = reader->source.arena;
  size_t segments = posting_list_segment_count(reader);
  WordCounts *counts = search->memo = NEW(arena, WordCounts);
  *counts = (WordCounts){reader, search, NEW_ARRAY(arena, SegmentCounts, segments),
                         NEW_ARRAY(arena, uint64_t *, reader->chunk_count)};
  for (uint32_t segment = 0; segment < segments; segment++) count_segment(counts, segment);
  return counts;
}

// Uneven rows, with a cell for each word of their variants.
typedef struct {
  Reader *reader;
  Arena *arena;
  SegmentRows rows;
  uint32_t *first;        // cell of each row, and one more
  VECTOR(uint32_t) slots; // of each cell, in its chunk
} UnevenRows;

static uint32_t chunk_of(const SegmentRows *rows, size_t row) {
  return rows->segment * SEGMENT_CHUNKS + (uint32_t)(row / CHUNK_ROWS);
}

static void find_cells(UnevenRows *cells) {
  uint32_t *next = cells->first = RAW_ARRAY(cells->arena, uint32_t, cells->rows.count + 1);
  EACH_BIT(row, cells->rows.words, SEGMENT_WORDS) {
    const VariantSlots *slots = variant_slots(cells->reader, chunk_of(&cells->rows, row));
    if (!slots) fail_damaged();
    *next++ = (uint32_t)cells->slots.count;
    *PUSH(cells->arena, cells->slots) = row % CHUNK_ROWS;
    for (CellRange further = variant_further_slots(slots, row % CHUNK_ROWS); further.first < further.end;
         further.first++)
      *PUSH(cells->arena, cells->slots) = (uint32_t)further.first;
  }
  *next = (uint32_t)cells->slots.count;
}

static CellRange cells_of(const UnevenRows *cells, size_t row) {
  uint32_t position = segment_rows_position(&cells->rows, row);
  return (CellRange){cells->first[position], cells->first[position + 1]};
}

static void add_listed(const UnevenRows *cells, const PostingList *posting_list, uint64_t *bits) {
  for (const ListedVariants *held = posting_list->holders; held < posting_list->holders + posting_list->holder_count;
       held++) {
    if (!bit_get(cells->rows.words, held->row)) continue;
    CellRange range = cells_of(cells, held->row);
    if (range.first + held->word >= range.end) fail_damaged();
    bits[range.first + held->word] |= held->variants;
  }
  if (posting_list->count == 1 && posting_list->holder_count) return;
  SegmentMask whole = {0};
  posting_list_mark(posting_list, whole.words);
  for (size_t i = 0; i < posting_list->holder_count; i++) bit_clear(whole.words, posting_list->holders[i].row);
  EACH_SEGMENT_WORD(i) whole.words[i] &= cells->rows.words[i];
  EACH_BIT(row, whole.words, SEGMENT_WORDS)
    for (CellRange range = cells_of(cells, row); range.first < range.end; range.first++) bits[range.first] = UINT64_MAX;
}

static void add_lent(const UnevenRows *cells, const RowBlock *block, uint64_t *bits) {
  size_t first = (size_t)(block->chunk % SEGMENT_CHUNKS) * CHUNK_ROWS;
  Mask rows = block->mask;
  EACH_WORD(i) rows.words[i] &= cells->rows.words[first / 64 + i];
  EACH_ROW(row, &rows)
    for (CellRange range = cells_of(cells, first + row); range.first < range.end; range.first++)
      bits[range.first] |= block->variants ? block->variants[cells->slots.items[range.first]] : UINT64_MAX;
}

// Adds to each cell the variants for which the term query holds.
static void add_variants(const UnevenRows *cells, TermQuery *query, uint64_t *bits) {
  size_t count = cells->slots.count;
  if (query->kind == QUERY_ANY) {
    EACH(child, query->children) add_variants(cells, *child, bits);
  } else if (query->kind == QUERY_ALL) {
    uint64_t *all = memset(RAW_ARRAY(cells->arena, uint64_t, count), 0xff, count * sizeof *all);
    EACH(child, query->children) {
      uint64_t *one = NEW_ARRAY(cells->arena, uint64_t, count);
      add_variants(cells, *child, one);
      for (size_t i = 0; i < count; i++) all[i] &= one[i];
    }
    for (size_t i = 0; i < count; i++) bits[i] |= all[i];
  } else if (query->kind == QUERY_LENT) {
    RowSet blocks = blocks_in_segment(term_query_rows(cells->reader, query), cells->rows.segment);
    EACH(block, blocks) add_lent(cells, block, bits);
  } else {
    PostingListRun posting_lists =
        posting_lists_in_segment(term_query_posting_lists(cells->reader, query), cells->rows.segment);
    EACH(posting_list, posting_lists) add_listed(cells, posting_list, bits);
  }
}

// For each number of words from 1, the cells with the variants that have at least so many.
static const uint64_t *count_variants(const UnevenRows *cells, const TermQueries *words) {
  size_t count = cells->slots.count;
  uint64_t *at_least = NEW_ARRAY(cells->arena, uint64_t, count * words->count);
  for (size_t word = 0; word < words->count; word++) {
    uint64_t *bits = NEW_ARRAY(cells->arena, uint64_t, count);
    deadline_spend(count * words->count);
    add_variants(cells, words->items[word], bits);
    for (size_t more = word; more > 0; more--)
      for (size_t i = 0; i < count; i++) at_least[more * count + i] |= at_least[(more - 1) * count + i] & bits[i];
    for (size_t i = 0; i < count; i++) at_least[i] |= bits[i];
  }
  return at_least;
}

static void keep_best_variants(WordCounts *counts, const UnevenRows *cells, const uint64_t *at_least, size_t row) {
  uint32_t chunk = chunk_of(&cells->rows, row);
  const VariantSlots *slots = variant_slots(counts->reader, chunk);
  if (!counts->variants[chunk])
    counts->variants[chunk] = arena_copy(counts->reader->source.arena, slots->all, slots->count * sizeof *slots->all);
  CellRange range = cells_of(cells, row);
  for (size_t words = counts->search->words.count; words-- > 0;) {
    uint64_t any = 0;
    for (size_t cell = range.first; cell < range.end; cell++) {
      uint32_t slot = cells->slots.items[cell];
      any |= counts->variants[chunk][slot] = at_least[words * cells->slots.count + cell] & slots->all[slot];
    }
    if (any) return;
    bit_clear(counts->segments[cells->rows.segment].at_least[words].words, row);
  }
}

static void tell_apart(WordCounts *counts, uint32_t segment, const uint64_t *wanted) {
  SegmentMask *uneven = counts->segments[segment].uneven;
  if (!uneven) return;
  UnevenRows cells = {counts->reader, .rows = {.segment = segment}};
  EACH_SEGMENT_WORD(i) {
    cells.rows.words[i] = uneven->words[i] & wanted[i];
    uneven->words[i] &= ~wanted[i];
  }
  segment_rows_number(&cells.rows);
  if (!cells.rows.count) return;
  cells.arena = arena_child(counts->reader->source.arena);
  find_cells(&cells);
  const uint64_t *at_least = count_variants(&cells, &counts->search->words);
  EACH_BIT(row, cells.rows.words, SEGMENT_WORDS) keep_best_variants(counts, &cells, at_least, row);
  arena_free(cells.arena);
}

static RowSet search_rows(Arena *arena, Search *search, size_t least) {
  WordCounts *counts = counts_of(search);
  const Reader *reader = counts->reader;
  RowSet rows = {RAW_ARRAY(arena, RowBlock, reader->chunk_count), 0, reader->chunk_count};
  for (uint32_t chunk = 0; chunk < reader->chunk_count; chunk++) {
    SegmentMask *at_least = counts->segments[chunk / SEGMENT_CHUNKS].at_least;
    if (!at_least) continue;
    if (chunk % SEGMENT_CHUNKS == 0) tell_apart(counts, chunk / SEGMENT_CHUNKS, at_least[least - 1].words);
    const Mask *mask = (const Mask *)chunk_words(&at_least[least - 1], chunk);
    if (!mask_is_empty(mask)) rows.items[rows.count++] = (RowBlock){*mask, chunk, counts->variants[chunk]};
  }
  return rows;
}

static void keep_among(Arena *arena, Reader *reader, RowSet *rows, const RowSet *among) {
  size_t kept = 0;
  EACH(block, *rows) {
    const RowBlock *other = row_set_block(among, block->chunk);
    mask_keep(&block->mask, &other->mask);
    if (mask_is_empty(&block->mask)) continue;
    if (block->variants && other->variants) {
      const VariantSlots *slots = variant_slots(reader, block->chunk);
      VariantSet both = {slots, RAW_ARRAY(arena, uint64_t, slots->count)};
      Mask tested = block->mask;
      variant_set_narrow(both, &block->mask, block->variants, &tested, other->variants, true);
      block->variants = both.bits;
    } else if (other->variants) {
      block->variants = other->variants;
    }
    if (!mask_is_empty(&block->mask)) rows->items[kept++] = *block;
  }
  rows->count = kept;
}

const RowSet *search_narrow(Arena *arena, const Filter *filter, const RowSet *among) {
  if (filter->kind == FILTER_AND)
    EACH(child, filter->children) among = search_narrow(arena, *child, among);
  if (filter->kind != FILTER_SEARCH) return among;
  RowSet rows = search_rows(arena, filter->search, filter->least);
  if (among) keep_among(arena, (Reader *)filter->search->source, &rows, among);
  return arena_copy(arena, &rows, sizeof rows);
}

const uint64_t *search_word_masks(Search *search, uint32_t segment, const uint64_t *wanted) {
  WordCounts *counts = counts_of(search);
  if (!counts->segments[segment].at_least) return NULL;
  tell_apart(counts, segment, wanted);
  return (const uint64_t *)counts->segments[segment].at_least;
}
