#include "embedded/words/word_indexer.h"

#include "embedded/store/sorted_writes.h"
#include "embedded/words/name_block.h"
#include "embedded/words/occurrence_log.h"
#include "embedded/words/packed_postings.h"
#include "embedded/words/spellings.h"

// An entity that leaves a row, or comes to it.
typedef struct {
  uint32_t row;
  int32_t pk;
  bool leaves;
} RowChange;

typedef VECTOR(RowChange) RowChanges;

// A word of which a posting list has come or gone.
typedef struct {
  Text term, stem;
  bool has_come;
} NotedWord;

typedef VECTOR(const NotedWord *) NotedWords;

typedef struct {
  const Indexer *indexer;
  Arena *arena, *brief;
  SortedWrites *writes;
  bool is_first; // so nothing is stored
  Map words;     // NotedWord by term
  uint32_t segment;
  InvertedLog log; // of that segment
} IndexEdit;

static const Entity *read_entity(const Indexer *indexer, Arena *arena, int32_t pk, bool as_before) {
  Record record = stored_record_read(as_before ? indexer->before : indexer->table, indexer->type, pk);
  if (!record.bytes.data) fail_damaged();
  return record_decode(arena, indexer->schema, pk, record, SEARCHED_PARTS);
}

// Records lie in the order of their keys, and are read fastest in it. The last segment comes first: its few rows may
// leave all records mapped (store/mapped_pages.h), and then nothing else takes memory yet.
static int segment_order(const void *left, const void *right) {
  const RowChange *a = left, *b = right;
  uint32_t first = a->row / SEGMENT_ROWS, second = b->row / SEGMENT_ROWS;
  return first != second ? COMPARE(second, first) : COMPARE(a->pk, b->pk);
}

static RowChanges changes_by_segment(const Indexer *indexer, Arena *arena, const Moves *moves) {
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
  SORT(changes, segment_order);
  return changes;
}

static Occurrences merge(Arena *arena, const Occurrences *stored, const Occurrences *edits) {
  Occurrences merged = {0};
  uint64_t edited[SEGMENT_WORDS] = {0};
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

static Text read_stored(const IndexEdit *edit, const Key *key) {
  return edit->is_first ? (Text){0} : table_get(edit->indexer->table, key);
}

static void replace(IndexEdit *edit, const Key *key, Text stored, Text value) {
  if (stored.data ? !text_equal(value, stored) : value.size)
    sorted_writes_add(edit->writes, key, value.size ? value : (Text){0});
}

static void note_word(IndexEdit *edit, const Term *word, bool has_come) {
  if (is_digit(*term_text(word->text).data)) return;
  MapEntry *entry = map_entry(edit->arena, &edit->words, word->text);
  NotedWord *noted = entry->pointer;
  if (!noted) {
    noted = entry->pointer = NEW(edit->arena, NotedWord);
    *noted = (NotedWord){entry->key, text_copy(edit->arena, word->stem->text), false};
  }
  noted->has_come |= has_come;
}

static void write_posting_list(IndexEdit *edit, const Term **item) {
  const Term *term = *item;
  Key key;
  key_of_posting_list(&key, edit->indexer->type, term->text, edit->segment);
  Text stored = read_stored(edit, &key);
  Occurrences found = log_occurrences(&edit->log, item);
  if (!found.rows.count) return;
  if (stored.data) {
    PostingList posting_list = posting_list_parse(edit->segment, stored);
    Occurrences former = posting_list_decode(edit->brief, &posting_list);
    found = merge(edit->brief, &former, &found);
  }
  Buffer value = {.arena = edit->brief};
  if (found.rows.count) posting_list_encode(&value, &found);
  replace(edit, &key, stored, buffer_view(&value));
  if (term->stem && (!stored.data || !found.rows.count)) note_word(edit, term, !stored.data);
}

static ListedTerms merge_block(const IndexEdit *edit, const ListedTerms *stored, const Term **edited,
                               const Term **end) {
  Arena *arena = edit->brief;
  ListedTerms words = {0};
  size_t next = 0;
  for (; edited < end; edited++) {
    ListedTerm word = {term_text((*edited)->text), log_occurrences(&edit->log, edited)};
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
static const Term **write_block(IndexEdit *edit, const Term **first, const Term **last) {
  Text start = block_of_term((*first)->text);
  bool has_names = term_kind(start) == TERM_NAME;
  const Term **end = first;
  while (end < last && text_starts_with((*end)->text, start)) end++;
  Key key;
  key_of_posting_list(&key, edit->indexer->type, start, edit->segment);
  Text stored = read_stored(edit, &key);
  ListedTerms terms = {0};
  if (stored.data) terms = (has_names ? name_block_decode : packed_decode)(edit->brief, edit->segment, stored);
  terms = merge_block(edit, &terms, first, end);
  replace(edit, &key, stored,
          terms.count ? (has_names ? name_block_encode : packed_encode)(edit->brief, &terms) : (Text){0});
  return end;
}

static void write_segment(IndexEdit *edit) {
  const Term **end = edit->log.terms.items + edit->log.terms.count;
  for (const Term **next = edit->log.terms.items; next < end; arena_reset(edit->brief))
    if (term_kind((*next)->text) == TERM_NAME || (*next)->text.data[0] == PACKED_KIND)
      next = write_block(edit, next, end);
    else
      write_posting_list(edit, next++);
  sorted_writes_end_run(edit->writes);
}

static int form_order(const void *left, const void *right) {
  const NotedWord *a = *(const NotedWord *const *)left, *b = *(const NotedWord *const *)right;
  int order = text_compare(a->stem, b->stem);
  return order ? order : text_compare(a->term, b->term);
}

static int change_order(const void *a, const void *b) {
  return text_compare(((const WordChange *)a)->term, ((const WordChange *)b)->term);
}

// A word is a form of its stem, and has a spelling, for as long as it has a posting list.
static void write_with_vocabulary(IndexEdit *edit) {
  Table *table = edit->indexer->table;
  uint32_t type = edit->indexer->type;
  size_t count = edit->words.count;
  NotedWords words = {RAW_ARRAY(edit->arena, const NotedWord *, count), 0, count};
  EACH_ENTRY(word, edit->words) words.items[words.count++] = word->pointer;
  SORT(words, form_order);
  WordChanges changes = {RAW_ARRAY(edit->arena, WordChange, count), 0, count};
  Key key;
  EACH(word, words) {
    key_of_form(&key, type, (*word)->stem, term_text((*word)->term));
    if (!(*word)->has_come || read_stored(edit, &key).data) continue;
    sorted_writes_add(edit->writes, &key, TEXT(""));
    changes.items[changes.count++] = (WordChange){(*word)->term, false};
  }
  sorted_writes_end_run(edit->writes);
  sorted_writes_apply(edit->writes);
  EACH(word, words) {
    key_of_term(&key, type, (*word)->term, true);
    if ((*word)->has_come || walk_from(table, &key, key.size).suffix.data) continue;
    key_of_form(&key, type, (*word)->stem, term_text((*word)->term));
    table_delete(table, &key);
    changes.items[changes.count++] = (WordChange){(*word)->term, true};
  }
  SORT(changes, change_order);
  spellings_apply(table, edit->arena, type, &changes);
}

void words_apply(const Indexer *indexer, Arena *scratch, const Moves *moves, uint64_t commit) {
  RowChanges changes = changes_by_segment(indexer, scratch, moves);
  if (!changes.count) return;
  Arena *arena = arena_child(scratch), *brief = arena_child(scratch);
  IndexEdit edit = {indexer, scratch, brief, sorted_writes_new(scratch, indexer->table),
                    .is_first = !words_state_read(indexer->table, indexer->type).analysis};
  for (size_t at = 0; at < changes.count; arena_reset(arena)) {
    edit.segment = changes.items[at].row / SEGMENT_ROWS;
    OccurrenceLog log = {.analyser = analyser_of(arena)};
    for (; at < changes.count && changes.items[at].row / SEGMENT_ROWS == edit.segment; at++, arena_reset(brief)) {
      const RowChange *change = &changes.items[at];
      log_entity(&log, brief, read_entity(indexer, brief, change->pk, change->leaves), change->row % SEGMENT_ROWS,
                 change->leaves);
    }
    edit.log = log_invert(&log);
    write_segment(&edit);
  }
  arena_free(arena);
  words_state_write(indexer->table, scratch, indexer->type, (WordsState){analysis_version(), commit});
  write_with_vocabulary(&edit);
}
