#include "embedded/words/occurrence_log.h"

#include "embedded/words/packed_listings.h"
#include "model/spread.h"

void log_entity(OccurrenceLog *log, Arena *scratch, const Entity *entity, uint16_t row, bool leaves) {
  Arena *arena = log->analyser.arena;
  Mentions mentions = entity_mentions(&log->analyser, scratch, entity, OF_ALL_WITH_STARTS);
  LoggedRow logged = {RAW_ARRAY(arena, LogEntry, mentions.count), 0};
  EACH(mention, mentions) {
    uint32_t term = mention->term->number;
    if (term_kind(mention->term->text) == TERM_STEM) continue;
    logged.items[logged.count++] = (LogEntry){term, {row, (uint8_t)mention->weight, leaves}};
    for (size_t word = 0; mention->variants && !leaves && word < entity_variant_words(entity); word++)
      if (mention->variants[word])
        *PUSH(arena, log->holders) = (LoggedHolders){term, {row, (uint16_t)word, mention->variants[word]}};
  }
  *PUSH(arena, log->rows) = logged;
}

// With eight of its bytes at hand.
typedef struct {
  uint64_t bytes;
  const LoggedTerm *term;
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

static LoggedTerms sorted(Arena *arena, const LoggedTerm *terms, size_t count) {
  Sortable *order = RAW_ARRAY(arena, Sortable, 2 * count);
  size_t used = 0;
  for (const LoggedTerm *term = terms; term < terms + count; term++)
    if (term->found.rows.count) order[used++].term = term;
  sort_terms(order, order + count, used, 0);
  LoggedTerms result = {RAW_ARRAY(arena, LoggedTerm, used), used, used};
  for (size_t i = 0; i < used; i++) result.items[i] = *order[i].term;
  return result;
}

LoggedTerms log_by_term(const OccurrenceLog *log) {
  Arena *arena = log->analyser.arena;
  size_t count = log->analyser.dictionary.terms.count;
  // Each term's count, then where its occurrences begin, and once they are placed, where they end.
  size_t *places = NEW_ARRAY(arena, size_t, count + 1);
  EACH(row, log->rows)
    EACH(entry, *row) places[entry->term + 1]++;
  for (size_t i = 0; i < count; i++) places[i + 1] += places[i];
  Occurrence *all = RAW_ARRAY(arena, Occurrence, places[count]);
  EACH(row, log->rows)
    EACH(entry, *row) all[places[entry->term]++] = entry->occurrence;

  LoggedTerm *terms = RAW_ARRAY(arena, LoggedTerm, count);
  for (size_t i = 0, first = 0; i < count; first = places[i++]) {
    const Term *term = log->analyser.dictionary.terms.items[i];
    Text text = term_is_packed(term->text) ? packed_term(arena, term->text) : term->text;
    terms[i] = (LoggedTerm){text, term->stem, {.rows = {all + first, places[i] - first, 0}}};
  }
  EACH(logged, log->holders) *PUSH(arena, terms[logged->term].found.holders) = logged->holders;
  return sorted(arena, terms, count);
}
