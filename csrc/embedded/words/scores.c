// A segment at a time: each term query's weights go into an array with a place for each row in question, and are then
// added up. Where those rows are many, it is quicker to score every row of the segment, whose place then need not be
// worked out.
#include "embedded/words/scores.h"

#include "base/deadline.h"
#include "embedded/index/lane_scan.h"
#include "embedded/words/word_counts.h"
#include "query/score.h"

// Arrays are padded to a multiple of this, so that the compiler makes vector loops of theirs.
enum { STRIDE = 16, MANY_ROWS = SEGMENT_ROWS / 12 };

typedef uint16_t Weight;

typedef struct {
  const SegmentRows *rows;
  const int32_t *scores; // by position
} SegmentScores;

struct Scores {
  SegmentScores *segments;
};

typedef struct {
  Reader *reader;
  const SegmentRows *rows;
  size_t strides;
} Weighing;

INLINE void raise_weight(Weight *weight, int other) {
  *weight = (Weight)MAX(*weight, other);
}

static bool is_whole(const SegmentRows *rows) {
  return rows->count == SEGMENT_ROWS;
}

static void weigh_listed(const SegmentRows *rows, const PostingList *posting_list, int share, Weight *weights) {
  if (is_whole(rows)) {
    for (size_t i = 0; i < posting_list->count; i++)
      raise_weight(&weights[posting_list->rows[i].row], posting_list->weights[i] * share);
    return;
  }
  for (size_t i = 0; i < posting_list->count; i++)
    if (bit_get(rows->words, posting_list->rows[i].row))
      raise_weight(&weights[segment_rows_position(rows, posting_list->rows[i].row)], posting_list->weights[i] * share);
}

static void weigh_dense(const SegmentRows *rows, const PostingList *posting_list, int share, Weight *weights) {
  const uint8_t *listed = posting_list->weights;
  size_t i = 0;
  if (is_whole(rows)) {
    size_t slack = 0; // the last few are left to the loop below
    for (i = SEGMENT_WORDS; slack < LISTED_SLACK;) slack += bits_in(posting_list->words[--i].bits);
    weights_raise(weights, (const char *)posting_list->words, i, listed, (Weight)share);
    listed += posting_list->count - slack;
  }
  for (; i < SEGMENT_WORDS; i++) {
    uint64_t bits = posting_list->words[i].bits, both = bits & rows->words[i];
    EACH_BIT(bit, &both, 1)
      raise_weight(&weights[segment_rows_position(rows, i * 64 + bit)],
                   listed[bits_in(bits & bits_below(bit))] * share);
    listed += bits_in(bits);
  }
}

// `bits` are those of some of the segment's words, from `first` on.
static void weigh_bits(const SegmentRows *rows, const uint64_t *bits, size_t first, size_t words, int share,
                       Weight *weights) {
  if (is_whole(rows)) {
    weights_raise(weights + first * 64, (const char *)bits, words, NULL, (Weight)share);
    return;
  }
  for (size_t i = 0; i < words; i++) {
    uint64_t both = bits[i] & rows->words[first + i];
    EACH_BIT(bit, &both, 1) raise_weight(&weights[segment_rows_position(rows, (first + i) * 64 + bit)], share);
  }
}

static bool weigh_lent(const Weighing *of, TermQuery *leaf, Weight *weights) {
  RowSet blocks = blocks_in_segment(term_query_rows(of->reader, leaf), of->rows->segment);
  EACH(block, blocks)
    weigh_bits(of->rows, block->mask.words, (size_t)(block->chunk % SEGMENT_CHUNKS) * CHUNK_WORDS, CHUNK_WORDS,
               leaf->share, weights);
  return blocks.count;
}

// Raises each row's weight to that of the term query. False if that changes nothing for sure.
static bool weigh(const Weighing *of, TermQuery *query, Weight *weights) {
  size_t count = of->strides * STRIDE;
  bool any = false;
  if (query->kind == QUERY_LENT) return weigh_lent(of, query, weights);
  if (query->kind == QUERY_ANY) {
    EACH(child, query->children) any |= weigh(of, *child, weights);
  } else if (query->kind == QUERY_ALL) {
    Weight *lightest = memset(RAW_ARRAY(of->reader->scratch, Weight, count), 0xff, count * sizeof(Weight));
    EACH(child, query->children) {
      Weight *one = NEW_ARRAY(of->reader->scratch, Weight, count);
      if (!weigh(of, *child, one)) return false;
      for (size_t i = 0; i < count; i++) lightest[i] = MIN(lightest[i], one[i]);
    }
    for (size_t i = 0; i < count; i++) raise_weight(&weights[i], lightest[i]);
    any = true;
  } else {
    PostingListRun posting_lists =
        posting_lists_in_segment(term_query_posting_lists(of->reader, query), of->rows->segment);
    EACH(posting_list, posting_lists)
      (posting_list_is_dense(posting_list) ? weigh_dense : weigh_listed)(of->rows, posting_list, query->share, weights);
    any = posting_lists.count;
  }
  return any;
}

static SegmentScores score_segment(Reader *reader, const Ordering *relevance, uint32_t segment, const RowSet *blocks,
                                   Weight *weights) {
  SegmentRows *rows = NEW(reader->source.arena, SegmentRows);
  rows->segment = segment;
  EACH(block, *blocks)
    memcpy(rows->words + (size_t)(block->chunk % SEGMENT_CHUNKS) * CHUNK_WORDS, &block->mask, sizeof(Mask));
  const uint64_t *at_least = search_word_masks(relevance->search, segment, rows->words);
  if (row_set_size(blocks) >= MANY_ROWS) memset(rows->words, 0xff, sizeof rows->words);
  segment_rows_number(rows);
  Weighing of = {reader, rows, (rows->count + STRIDE - 1) / STRIDE};
  int32_t *scores = NEW_ARRAY(reader->source.arena, int32_t, (of.strides + 1) * STRIDE);
  // Every row in question has one word.
  size_t words = at_least ? relevance->search->words.count : 0;
  for (size_t more = 1; more < words; more++)
    weigh_bits(rows, at_least + more * SEGMENT_WORDS, 0, SEGMENT_WORDS, (int)more, weights);
  if (words > 1) weights_add(scores, weights, of.strides * STRIDE, WORD_SCORE);
  EACH(signal, relevance->signals) {
    deadline_spend(WORK_OF_A_STEP + rows->count);
    if (weigh(&of, signal->query, weights)) weights_add(scores, weights, of.strides * STRIDE, signal->worth);
    arena_reset(reader->scratch);
  }
  return (SegmentScores){rows, scores};
}

// Beforehand, as it needs the scratch memory too. In a walk, the reader is an earlier step's.
static void find_lent(Reader *reader, TermQuery *query) {
  if (query->kind == QUERY_LENT) term_query_rows(reader, query);
  EACH(child, query->children) find_lent(reader, *child);
}

const Scores *scores_new(Reader *reader, const Ordering *relevance, const RowSet *scope) {
  Scores *scores = NEW(reader->source.arena, Scores);
  scores->segments = NEW_ARRAY(reader->source.arena, SegmentScores, posting_list_segment_count(reader));
  if (!scope->count) return scores;
  EACH(signal, relevance->signals) find_lent((Reader *)relevance->search->source, signal->query);
  size_t most = row_set_size(scope) >= MANY_ROWS ? SEGMENT_ROWS : row_set_size(scope) + STRIDE;
  Weight *weights = NEW_ARRAY(reader->source.arena, Weight, most);
  for (uint32_t segment = 0; segment < posting_list_segment_count(reader); segment++) {
    RowSet blocks = blocks_in_segment(scope, segment);
    if (blocks.count) scores->segments[segment] = score_segment(reader, relevance, segment, &blocks, weights);
  }
  return scores;
}

size_t scores_fill(const Scores *scores, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  SegmentScores segment = scores->segments[chunk / SEGMENT_CHUNKS];
  int32_t lowest = worst ? (int32_t)~worst->number : INT32_MIN;
  size_t count = 0;
  if (lowest > 0 && is_whole(segment.rows)) {
    Lane lane = {
        {0, UINT32_MAX}, (const char *)(segment.scores + (size_t)(chunk % SEGMENT_CHUNKS) * CHUNK_ROWS), 4, UINT32_MAX};
    Mask reaching;
    lane_match(&lane, CHUNK_ROWS, (Interval){lowest, INT32_MAX}, reaching.words);
    mask_keep(rows, &reaching);
  }
  for (size_t i = 0, word = (size_t)(chunk % SEGMENT_CHUNKS) * CHUNK_WORDS; i < CHUNK_WORDS; i++, word++) {
    if (!rows->words[i]) continue;
    uint64_t scored = segment.rows->words[word];
    const int32_t *here = segment.scores + segment.rows->before[word];
    EACH_BIT(bit, &rows->words[i], 1) {
      int32_t score = here[bits_in(scored & bits_below(bit))];
      if (score >= lowest)
        keys[count++] =
            (SortKey){.number = ~(int64_t)score, .row = (uint32_t)((size_t)chunk * CHUNK_ROWS + i * 64 + bit)};
    }
  }
  *rows = (Mask){0};
  return count;
}
