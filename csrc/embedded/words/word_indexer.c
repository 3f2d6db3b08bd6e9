#include "embedded/words/word_indexer.h"

#include "embedded/words/name_block.h"
#include "embedded/words/spellings.h"
#include "model/spread.h"

// An entity that leaves a row, or comes to it.
typedef struct {
  uint32_t row;
  int32_t pk;
  bool leaves;
} RowChange;

typedef VECTOR(RowChange) RowChanges;

// A term of the span, with the bytes that it is mostly sorted by at hand.
typedef struct {
  uint64_t head;
  Term *term; // its note is its Occurrences: those that go, and those that come
} EditedTerm;

typedef struct {
  const Indexer *indexer;
  Arena *arena, *brief;
  Analyser analyser;
  uint32_t span;
  VECTOR(EditedTerm) terms;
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

static Occurrences *edits_of(SpanEdit *edit, Term *term) {
  if (term->note) return term->note;
  uint64_t head = 0;
  memcpy(&head, term->text.data, MIN(term->text.size, sizeof head));
  *PUSH(edit->arena, edit->terms) = (EditedTerm){__builtin_bswap64(head), term};
  return term->note = NEW(edit->arena, Occurrences);
}

static void collect(SpanEdit *edit, const RowChange *change) {
  const Entity *entity = read_entity(edit->indexer, edit->brief, change->pk, change->leaves);
  Mentions mentions = entity_mentions(&edit->analyser, edit->brief, entity, OF_ALL_WITH_STARTS);
  uint16_t row = change->row % LISTING_ROWS;
  EACH(mention, mentions) {
    if (term_kind(mention->term->text) == TERM_STEM) continue;
    Occurrences *edits = edits_of(edit, mention->term);
    *PUSH(edit->arena, edits->rows) = (Occurrence){row, (uint8_t)mention->weight, change->leaves};
    for (size_t word = 0; mention->variants && !change->leaves && word < entity_variant_words(entity); word++)
      if (mention->variants[word])
        *PUSH(edit->arena, edits->holders) = (ListedVariants){row, (uint16_t)word, mention->variants[word]};
  }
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
static void note_word(SpanEdit *edit, const Term *word, bool is_listed_here) {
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
  if (!value.data)
    table_delete(table, key);
  else if (!text_equal(value, stored))
    table_put(table, key, value);
}

static void write_listing(SpanEdit *edit, const Term *term) {
  Table *table = edit->indexer->table;
  Key key;
  key_of_listing(&key, edit->indexer->type, term->text, edit->span);
  Text stored = table_get(table, &key);
  Occurrences found = *(const Occurrences *)term->note;
  if (stored.data) {
    Listing listing = listing_parse(edit->span, stored);
    Occurrences former = listing_decode(edit->brief, &listing);
    found = merge(edit->brief, &former, &found);
  }
  replace(table, &key, stored, found.rows.count ? listing_encode(edit->brief, &found) : (Text){0});
  if (term->stem && (!stored.data || !found.rows.count)) note_word(edit, term, found.rows.count);
}

static NameWords merge_names(Arena *arena, const NameWords *stored, const EditedTerm *edited, const EditedTerm *end) {
  NameWords words = {0};
  size_t next = 0;
  for (; edited < end; edited++) {
    NameWord word = {term_text(edited->term->text), *(const Occurrences *)edited->term->note};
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
static const EditedTerm *write_name_block(SpanEdit *edit, const EditedTerm *first) {
  Table *table = edit->indexer->table;
  Text start = name_block_term(first->term->text);
  const EditedTerm *end = first;
  while (end < edit->terms.items + edit->terms.count && text_starts_with(end->term->text, start)) end++;
  Key key;
  key_of_listing(&key, edit->indexer->type, start, edit->span);
  Text stored = table_get(table, &key);
  NameBlock block = stored.data ? name_block_parse(edit->span, stored) : (NameBlock){0};
  NameWords words = stored.data ? name_block_decode(edit->brief, &block) : (NameWords){0};
  words = merge_names(edit->brief, &words, first, end);
  replace(table, &key, stored, words.count ? name_block_encode(edit->brief, &words) : (Text){0});
  return end;
}

static int term_order(const void *left, const void *right) {
  const EditedTerm *a = left, *b = right;
  return a->head != b->head ? COMPARE(a->head, b->head) : text_compare(a->term->text, b->term->text);
}

void words_apply(const Indexer *indexer, Arena *scratch, const Moves *moves, uint64_t commit) {
  RowChanges changes = changes_by_row(indexer, scratch, moves);
  if (!changes.count) return;
  Arena *arena = arena_child(scratch), *brief = arena_child(scratch);
  for (size_t at = 0; at < changes.count; arena_reset(arena)) {
    SpanEdit edit = {indexer, arena, brief, analyser_of(arena), .span = changes.items[at].row / LISTING_ROWS};
    for (; at < changes.count && changes.items[at].row / LISTING_ROWS == edit.span; at++) {
      collect(&edit, &changes.items[at]);
      arena_reset(brief);
    }
    SORT(edit.terms, term_order);
    for (const EditedTerm *next = edit.terms.items; next && next < edit.terms.items + edit.terms.count;
         arena_reset(brief))
      if (term_kind(next->term->text) == TERM_NAME)
        next = write_name_block(&edit, next);
      else
        write_listing(&edit, (next++)->term);
    spellings_apply(indexer->table, arena, indexer->type, &edit.words);
  }
  words_state_write(indexer->table, scratch, indexer->type, (WordsState){analysis_version(), commit});
}
