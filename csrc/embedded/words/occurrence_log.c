#include "embedded/words/occurrence_log.h"

#include "embedded/words/packed_postings.h"
#include "model/spread.h"

void log_entity(OccurrenceLog *log, Arena *scratch, const Entity *entity, uint16_t row, bool leaves) {
  Arena *arena = log->analyser.arena;
  Mentions mentions = entity_mentions(&log->analyser, scratch, entity, OF_ALL_WITH_STARTS);
  LoggedRow logged = {row, leaves, .mentions.items = RAW_ARRAY(scratch, LoggedMention, mentions.count)};
  EACH(mention, mentions) {
    uint32_t term = mention->term->number;
    if (term_kind(mention->term->text) == TERM_STEM) continue;
    logged.mentions.items[logged.mentions.count++] = (LoggedMention){term, (uint8_t)mention->weight};
    for (size_t word = 0; mention->variants && !leaves && word < entity_variant_words(entity); word++)
      if (mention->variants[word])
        *PUSH(scratch, logged.holders) = (LoggedHolders){term, {row, (uint16_t)word, mention->variants[word]}};
  }
  logged.mentions.items = arena_copy(arena, logged.mentions.items, logged.mentions.count * sizeof(LoggedMention));
  logged.holders.items = arena_copy(arena, logged.holders.items, logged.holders.count * sizeof(LoggedHolders));
  *PUSH(arena, log->rows) = logged;
}

// With eight of its bytes at hand.
typedef struct {
  uint64_t bytes;
  const Term *term;
} Sortable;

static int term_order(const void *left, const void *right) {
  const Sortable *a = left, *b = right;
  return a->bytes != b->bytes ? COMPARE(a->bytes, b->bytes) : text_compare(a->term->text, b->term->text);
}

// A radix sort of terms that agree in their first `depth` bytes.
static void sort_terms(Sortable *items, Sortable *spare, size_t count, size_t depth) {
  enum { FEW = 24, MAX_DEPTH = 32 };
  for (Sortable *item = items; depth % 8 == 0 && item < items + count; item++) {
    Text rest = text_after(item->term->text, MIN(depth, item->term->text.size));
    uint64_t bytes = 0;
    memcpy(&bytes, rest.data, MIN(rest.size, sizeof bytes));
    item->bytes = __builtin_bswap64(bytes);
  }
  if (count <= FEW || depth == MAX_DEPTH) {
    qsort(items, count, sizeof *items, term_order);
    return;
  }
  size_t places[257] = {0}, shift = 56 - depth % 8 * 8;
  for (size_t i = 0; i < count; i++) places[(items[i].bytes >> shift & 0xff) + 1]++;
  for (size_t byte = 0; byte < 256; byte++) places[byte + 1] += places[byte];
  for (size_t i = 0; i < count; i++) spare[places[items[i].bytes >> shift & 0xff]++] = items[i];
  memcpy(items, spare, count * sizeof *items);
  for (size_t byte = 0, first = 0; byte < 256; first = places[byte++])
    if (places[byte] - first > 1) sort_terms(items + first, spare, places[byte] - first, depth + 1);
}

// Leaves the dictionary's list without the stems, and in order.
static void sort_dictionary(Dictionary *dictionary, InvertedLog *inverted) {
  dictionary_close(dictionary);
  Arena *brief = arena_child(dictionary->arena);
  Sortable *order = RAW_ARRAY(brief, Sortable, 2 * dictionary->terms.count);
  size_t count = 0;
  EACH(item, dictionary->terms) {
    Term *term = *item;
    if (term_is_packed(term->text)) term->text = packed_term(dictionary->arena, term->text);
    if (term_kind(term->text) != TERM_STEM) order[count++].term = term;
  }
  sort_terms(order, order + count, count, 0);
  inverted->terms.items = (const Term **)dictionary->terms.items;
  inverted->terms.count = count;
  for (size_t i = 0; i < count; i++) inverted->terms.items[i] = order[i].term;
  arena_free(brief);
}

static int row_order(const void *left, const void *right) {
  const LoggedRow *a = left, *b = right;
  return a->row != b->row ? COMPARE(a->row, b->row) : b->leaves - a->leaves;
}

// Turns each term's count into where its items begin, if they lie in the order of the terms. Gives where those of the
// term at each position begin, and then their end.
static const uint32_t *lay_out(Arena *arena, const InvertedLog *log, uint32_t *counts) {
  uint32_t *starts = RAW_ARRAY(arena, uint32_t, log->terms.count + 1);
  size_t sum = starts[0] = 0;
  for (size_t i = 0; i < log->terms.count; i++) {
    uint32_t *count = &counts[log->terms.items[i]->number];
    sum += *count;
    *count = starts[i];
    starts[i + 1] = (uint32_t)sum;
  }
  if (sum > UINT32_MAX) fail(LIMIT, "%d entities have too many words to index", SEGMENT_ROWS);
  return starts;
}

InvertedLog log_invert(OccurrenceLog *log) {
  Arena *arena = log->analyser.arena;
  size_t count = log->analyser.dictionary.terms.count;
  // Each term's count, and then where its next occurrence goes.
  uint32_t *places = NEW_ARRAY(arena, uint32_t, count), *holder_places = NEW_ARRAY(arena, uint32_t, count);
  InvertedLog inverted = {0};
  sort_dictionary(&log->analyser.dictionary, &inverted);
  SORT(log->rows, row_order);
  EACH(row, log->rows) {
    EACH(mention, row->mentions) places[mention->term]++;
    EACH(holders, row->holders) holder_places[holders->term]++;
  }
  inverted.starts = lay_out(arena, &inverted, places);
  inverted.holder_starts = lay_out(arena, &inverted, holder_places);
  inverted.occurrences = RAW_ARRAY(arena, Occurrence, inverted.starts[inverted.terms.count]);
  inverted.holders = RAW_ARRAY(arena, ListedVariants, inverted.holder_starts[inverted.terms.count]);
  EACH(row, log->rows) {
    EACH(mention, row->mentions)
      inverted.occurrences[places[mention->term]++] = (Occurrence){row->row, mention->weight, row->leaves};
    EACH(holders, row->holders) inverted.holders[holder_places[holders->term]++] = holders->variants;
  }
  return inverted;
}

Occurrences log_occurrences(const InvertedLog *log, const Term **term) {
  enum { AHEAD = 8 };
  size_t at = (size_t)(term - log->terms.items);
  if (at + AHEAD < log->terms.count) __builtin_prefetch(term[AHEAD]), __builtin_prefetch(term[AHEAD] + 1);
  const uint32_t *rows = &log->starts[at], *holders = &log->holder_starts[at];
  return (Occurrences){{log->occurrences + rows[0], rows[1] - rows[0], 0},
                       {log->holders + holders[0], holders[1] - holders[0], 0}};
}
