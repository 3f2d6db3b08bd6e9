// A span at a time: each clue's weights go into an array with a place for each row in question, and are then added up.
#include "embedded/words/scores.h"

#include "base/deadline.h"
#include "embedded/words/word_counts.h"

// Arrays are padded to a multiple of this, so that the compiler makes vector loops of theirs.
enum { STRIDE = 16 };

typedef uint16_t Weight;

typedef struct {
  const SpanRows *rows;
  const int32_t *scores; // by position
} SpanScores;

struct Scores {
  SpanScores *spans;
};

typedef struct {
  Reader *reader;
  const SpanRows *rows;
  size_t strides;
} Weighing;

INLINE void raise_weight(Weight *weight, int other) {
  *weight = (Weight)MAX(*weight, other);
}

static void weigh_listed(const SpanRows *rows, const Listing *listing, int share, Weight *weights) {
  for (size_t i = 0; i < listing->count; i++)
    if (bit_get(rows->words, listing->rows[i].row))
      raise_weight(&weights[span_rows_position(rows, listing->rows[i].row)], listing->weights[i] * share);
}

static void weigh_run(const uint8_t *restrict listed, size_t count, Weight share, Weight *restrict weights) {
  size_t i = 0;
  for (; i + STRIDE <= count; i += STRIDE)
    for (size_t j = 0; j < STRIDE; j++) weights[i + j] = MAX(weights[i + j], (Weight)(listed[i + j] * share));
  for (; i < count; i++) raise_weight(&weights[i], listed[i] * share);
}

static void weigh_dense(const SpanRows *rows, const Listing *listing, int share, Weight *weights) {
  const uint8_t *listed = listing->weights;
  for (size_t i = 0; i < LISTING_WORDS;) {
    // Where the rows are the listing's own, as for a search of one word, so are their positions.
    size_t same = 0, first = i;
    for (; i < LISTING_WORDS && listing->words[i].bits == rows->words[i]; i++) same += bits_in(rows->words[i]);
    if (same) weigh_run(listed, same, (Weight)share, weights + rows->before[first]);
    listed += same;
    if (i == LISTING_WORDS) break;
    uint64_t bits = listing->words[i].bits, both = bits & rows->words[i];
    EACH_BIT(bit, &both, 1)
      raise_weight(&weights[span_rows_position(rows, i * 64 + bit)], listed[bits_in(bits & bits_below(bit))] * share);
    listed += bits_in(bits);
    i++;
  }
}

static bool weigh_lent(const Weighing *of, Clue *leaf, Weight *weights) {
  RowSet blocks = blocks_in_span(clue_rows(of->reader, leaf), of->rows->span);
  EACH(block, blocks)
    for (size_t i = 0, word = (size_t)(block->chunk % LISTING_CHUNKS) * CHUNK_WORDS; i < CHUNK_WORDS; i++, word++) {
      uint64_t both = block->mask.words[i] & of->rows->words[word];
      EACH_BIT(bit, &both, 1) raise_weight(&weights[span_rows_position(of->rows, word * 64 + bit)], leaf->share);
    }
  return blocks.count;
}

// Raises each row's weight to that of the clue. False if that changes nothing for sure.
static bool weigh(const Weighing *of, Clue *clue, Weight *weights) {
  size_t count = of->strides * STRIDE;
  bool any = false;
  if (clue->kind == CLUE_LENT) return weigh_lent(of, clue, weights);
  if (clue->kind == CLUE_ANY) {
    EACH(child, clue->children) any |= weigh(of, *child, weights);
  } else if (clue->kind == CLUE_ALL) {
    Weight *lightest = memset(RAW_ARRAY(of->reader->scratch, Weight, count), 0xff, count * sizeof(Weight));
    EACH(child, clue->children) {
      Weight *one = NEW_ARRAY(of->reader->scratch, Weight, count);
      if (!weigh(of, *child, one)) return false;
      for (size_t i = 0; i < count; i++) lightest[i] = MIN(lightest[i], one[i]);
    }
    for (size_t i = 0; i < count; i++) raise_weight(&weights[i], lightest[i]);
    any = true;
  } else {
    ListingRun listings = listings_in_span(clue_listings(of->reader, clue), of->rows->span);
    EACH(listing, listings)
      (listing_is_dense(listing) ? weigh_dense : weigh_listed)(of->rows, listing, clue->share, weights);
    any = listings.count;
  }
  return any;
}

// Leaves the weights 0.
static void add_weights(int32_t *restrict scores, Weight *restrict weights, size_t strides, int32_t worth) {
  for (size_t i = 0; i < strides * STRIDE; i++) {
    scores[i] += weights[i] * worth;
    weights[i] = 0;
  }
}

static SpanScores score_span(Reader *reader, const Ordering *relevance, uint32_t span, const RowSet *blocks) {
  SpanRows *rows = NEW(reader->source.arena, SpanRows);
  rows->span = span;
  EACH(block, *blocks)
    memcpy(rows->words + (size_t)(block->chunk % LISTING_CHUNKS) * CHUNK_WORDS, &block->mask, sizeof(Mask));
  span_rows_number(rows);
  Weighing of = {reader, rows, (rows->count + STRIDE - 1) / STRIDE};
  int32_t *scores = NEW_ARRAY(reader->source.arena, int32_t, (of.strides + 1) * STRIDE);
  search_add_words(relevance->search, rows, scores);
  Weight *weights = NEW_ARRAY(reader->source.arena, Weight, of.strides * STRIDE);
  EACH(signal, relevance->signals) {
    deadline_spend(WORK_OF_A_STEP + rows->count);
    if (weigh(&of, signal->clue, weights)) add_weights(scores, weights, of.strides, signal->worth);
    arena_reset(reader->scratch);
  }
  return (SpanScores){rows, scores};
}

// Beforehand, as it needs the scratch memory too. In a walk, the reader is an earlier step's.
static void find_lent(Reader *reader, Clue *clue) {
  if (clue->kind == CLUE_LENT) clue_rows(reader, clue);
  EACH(child, clue->children) find_lent(reader, *child);
}

const Scores *scores_new(Reader *reader, const Ordering *relevance, const RowSet *scope) {
  Scores *scores = NEW(reader->source.arena, Scores);
  scores->spans = NEW_ARRAY(reader->source.arena, SpanScores, listing_span_count(reader));
  if (!scope->count) return scores;
  EACH(signal, relevance->signals) find_lent((Reader *)relevance->search->source, signal->clue);
  for (uint32_t span = 0; span < listing_span_count(reader); span++) {
    RowSet blocks = blocks_in_span(scope, span);
    if (blocks.count) scores->spans[span] = score_span(reader, relevance, span, &blocks);
  }
  return scores;
}

// It may look at a stride more.
static bool reaches(const int32_t *scores, size_t count, int32_t lowest) {
  int32_t any = 0;
  for (size_t i = 0; i < (count + STRIDE - 1) / STRIDE * STRIDE; i++) any |= scores[i] >= lowest;
  return any;
}

size_t scores_fill(const Scores *scores, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys) {
  SpanScores span = scores->spans[chunk / LISTING_CHUNKS];
  int32_t lowest = worst ? (int32_t)~worst->number : INT32_MIN;
  size_t count = 0;
  for (size_t i = 0, word = (size_t)(chunk % LISTING_CHUNKS) * CHUNK_WORDS; i < CHUNK_WORDS; i++, word++) {
    if (!rows->words[i]) continue;
    uint64_t scored = span.rows->words[word];
    const int32_t *here = span.scores + span.rows->before[word];
    if (bits_in(scored) > STRIDE / 2 && !reaches(here, bits_in(scored), lowest)) continue;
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
