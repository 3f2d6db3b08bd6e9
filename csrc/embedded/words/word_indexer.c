#include "embedded/words/word_indexer.h"

#include "embedded/words/name_block.h"
#include "embedded/words/occurrence_log.h"
#include "embedded/words/packed_listings.h"
#include "embedded/words/spellings.h"

// An entity that leaves a row, or comes to it.
typedef struct {
  uint32_t row;
  int32_t pk;
  bool leaves;
} RowChange;

typedef VECTOR(RowChange) RowChanges;

typedef struct {
  const Indexer *indexer;
  Arena *arena, *brief;
  uint32_t span;
  WordChanges words;
} SpanEdit;

static const Entity *read_entity(const Indexer *indexer, Arena *arena, int32_t pk, bool as_before) {
  Record record = stored_record_read(as_before ? indexer->before : indexer->table, indexer->type, pk);
  if (!record.bytes.data) fail_damaged();
  return record_decode(arena, indexer->schema, pk, record, SEARCHED_PARTS);
}

static int row_order(const void *left, const void *right) {
  const RowChange *a = left, *b = right;
  return a->row != b->row ? COMPARE(a->row, b->row) : b->leaves - a->leaves;
}

static RowChanges changes_by_row(const Indexer *indexer, Arena *arena, const Moves *moves) {
  RowChanges changes = {0};
  Arena *brief = arena_child(arena);
  EACH(move, *moves) {
    arena_reset(brief);
    if (move->from == move->to &&
        (move->from == NO_ROW || entities_read_alike(brief, read_entity(indexer, brief, move->pk, true),
                                                     read_entity(indexer, brief, move->pk, false))))
      continue;
    if (move->from != NO_ROW) *PUSH(arena, changes) = (RowChange){move->from, move->pk, true};
    if (move->to != NO_ROW) *PUSH(arena, changes) = (RowChange){move->to, move->pk, false};
  }
  SORT(changes, row_order);
  return changes;
}

static Occurrences merge(Arena *arena, const Occurrences *stored, const Occurrences *edits) {
  Occurrences merged = {0};
  uint64_t edited[LISTING_WORDS] = {0};
  size_t next = 0;
  EACH(one, edits->rows) {
    bit_set(edited, one->row);
    for (; next < stored->rows.count && stored->rows.items[next].row <= one->row; next++)
      if (stored->rows.items[next].row != one->row) *PUSH(arena, merged.rows) = stored->rows.items[next];
    if (!one->is_removed) *PUSH(arena, merged.rows) = *one;
  }
  while (next < stored->rows.count) *PUSH(arena, merged.rows) = stored->rows.items[next++];
  next = 0;
  EACH(kept, stored->holders) {
    while (next < edits->holders.count && edits->holders.items[next].row < kept->row)
      *PUSH(arena, merged.holders) = edits->holders.items[next++];
    if (!bit_get(edited, kept->row)) *PUSH(arena, merged.holders) = *kept;
  }
  while (next < edits->holders.count) *PUSH(arena, merged.holders) = edits->holders.items[next++];
  return merged;
}

// After one of its listings has come or gone.
static void note_word(SpanEdit *edit, const LoggedTerm *word, bool is_listed_here) {
  Table *table = edit->indexer->table;
  Text text = term_text(word->text);
  if (is_digit(*text.data)) return;
  Key key;
  key_of_term(&key, edit->indexer->type, word->text, true);
  if (!is_listed_here && walk_from(table, &key, key.size).suffix.data) return;
  key_of_form(&key, edit->indexer->type, word->stem->text, text);
  if (is_listed_here && table_find(table, &key).key.data) return;
  if (is_listed_here)
    table_put(table, &key, TEXT(""));
  else
    table_delete(table, &key);
  *PUSH(edit->arena, edit->words) = (WordChange){word->text, !is_listed_here};
}

static void replace(Table *table, const Key *key, Text stored, Text value) {
  if (!value.size)
    table_delete(table, key);
  else if (!stored.data || !text_equal(value, stored))
    table_put(table, key, value);
}

static void write_listing(SpanEdit *edit, const LoggedTerm *logged) {
  Table *table = edit->indexer->table;
  Key key;
  key_of_listing(&key, edit->indexer->type, logged->text, edit->span);
  Text stored = table_get(table, &key);
  Occurrences found = logged->found;
  if (stored.data) {
    Listing listing = listing_parse(edit->span, stored);
    Occurrences former = listing_decode(edit->brief, &listing);
    found = merge(edit->brief, &former, &found);
  }
  Buffer value = {.arena = edit->brief};
  if (found.rows.count) listing_encode(&value, &found);
  replace(table, &key, stored, buffer_view(&value));
  if (logged->stem && (!stored.data || !found.rows.count)) note_word(edit, logged, found.rows.count);
}

static ListedTerms merge_block(Arena *arena, const ListedTerms *stored, const LoggedTerm *edited,
                               const LoggedTerm *end) {
  ListedTerms words = {0};
  size_t next = 0;
  for (; edited < end; edited++) {
    ListedTerm word = {term_text(edited->text), edited->found};
    while (next < stored->count && text_compare(stored->items[next].text, word.text) < 0)
      *PUSH(arena, words) = stored->items[next++];
    if (next < stored->count && text_equal(stored->items[next].text, word.text))
      word.found = merge(arena, &stored->items[next++].found, &word.found);
    if (word.found.rows.count) *PUSH(arena, words) = word;
  }
  while (next < stored->count) *PUSH(arena, words) = stored->items[next++];
  return words;
}

// Returns the first of the terms that is not in its block.
static const LoggedTerm *write_block(SpanEdit *edit, const LoggedTerm *first, const LoggedTerm *last) {
  Table *table = edit->indexer->table;
  Text start = block_of_term(first->text);
  bool has_names = term_kind(start) == TERM_NAME;
  const LoggedTerm *end = first;
  while (end < last && text_starts_with(end->text, start)) end++;
  Key key;
  key_of_listing(&key, edit->indexer->type, start, edit->span);
  Text stored = table_get(table, &key);
  ListedTerms terms = {0};
  if (stored.data) terms = (has_names ? name_block_decode : packed_decode)(edit->brief, edit->span, stored);
  terms = merge_block(edit->brief, &terms, first, end);
  replace(table, &key, stored,
          terms.count ? (has_names ? name_block_encode : packed_encode)(edit->brief, &terms) : (Text){0});
  return end;
}

static void write_span(SpanEdit *edit, LoggedTerms terms) {
  const LoggedTerm *end = terms.items + terms.count;
  for (const LoggedTerm *next = terms.items; next < end; arena_reset(edit->brief))
    if (term_kind(next->text) == TERM_NAME || next->text.data[0] == PACKED_KIND)
      next = write_block(edit, next, end);
    else
      write_listing(edit, next++);
  spellings_apply(edit->indexer->table, edit->arena, edit->indexer->type, &edit->words);
}

void words_apply(const Indexer *indexer, Arena *scratch, const Moves *moves, uint64_t commit) {
  RowChanges changes = changes_by_row(indexer, scratch, moves);
  if (!changes.count) return;
  Arena *arena = arena_child(scratch), *brief = arena_child(scratch);
  for (size_t at = 0; at < changes.count; arena_reset(arena)) {
    SpanEdit edit = {indexer, arena, brief, .span = changes.items[at].row / LISTING_ROWS};
    OccurrenceLog log = {.analyser = analyser_of(arena)};
    for (; at < changes.count && changes.items[at].row / LISTING_ROWS == edit.span; at++, arena_reset(brief)) {
      const RowChange *change = &changes.items[at];
      log_entity(&log, brief, read_entity(indexer, brief, change->pk, change->leaves), change->row % LISTING_ROWS,
                 change->leaves);
    }
    write_span(&edit, log_by_term(&log));
  }
  words_state_write(indexer->table, scratch, indexer->type, (WordsState){analysis_version(), commit});
}
