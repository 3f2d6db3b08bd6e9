#include "embedded/words/posting_list.h"

#define STATE_TERM TEXT("#")

enum { SEGMENT_BYTES = 3 };

PostingList posting_list_parse(uint32_t segment, Text value) {
  PostingList posting_list = {.segment = segment, .count = (uint32_t)take_count(&value)};
  posting_list.holder_count = (uint32_t)take_count(&value);
  bool is_dense = posting_list_is_dense(&posting_list);
  posting_list.rows =
      (const ListedRow *)take_bytes(&value, is_dense ? SEGMENT_ROWS / 8 : posting_list.count * sizeof(ListedRow)).data;
  posting_list.weights = (const uint8_t *)take_bytes(&value, posting_list.count).data;
  posting_list.holders =
      (const ListedVariants *)take_bytes(&value, posting_list.holder_count * sizeof(ListedVariants)).data;
  uint32_t rows = is_dense ? 0 : posting_list.count, all_bits = 0;
  for (size_t i = 0; is_dense && i < SEGMENT_WORDS; i++) rows += bits_in(posting_list.words[i].bits);
  for (size_t i = 0; !is_dense && i < posting_list.count; i++) all_bits |= posting_list.rows[i].row;
  for (size_t i = 0; i < posting_list.holder_count; i++) all_bits |= posting_list.holders[i].row;
  if (rows != posting_list.count || all_bits >= SEGMENT_ROWS) fail_damaged();
  return posting_list;
}

void posting_list_mark(const PostingList *posting_list, uint64_t *restrict rows) {
  const ListedWord *restrict words = posting_list->words;
  if (posting_list_is_dense(posting_list))
    for (size_t i = 0; i < SEGMENT_WORDS; i++) rows[i] |= words[i].bits;
  else
    for (size_t i = 0, count = posting_list->count; i < count; i++) bit_set(rows, posting_list->rows[i].row);
}

Occurrences posting_list_decode(Arena *arena, const PostingList *posting_list) {
  Occurrences all = {{RAW_ARRAY(arena, Occurrence, posting_list->count), posting_list->count, posting_list->count},
                     {arena_copy(arena, posting_list->holders, posting_list->holder_count * sizeof(ListedVariants)),
                      posting_list->holder_count, posting_list->holder_count}};
  size_t at = 0;
  for (size_t word = 0; posting_list_is_dense(posting_list) && word < SEGMENT_WORDS; word++)
    for (uint64_t rest = posting_list->words[word].bits; rest; rest &= rest - 1, at++)
      all.rows.items[at] =
          (Occurrence){(uint16_t)(word * 64 + (size_t)__builtin_ctzll(rest)), posting_list->weights[at], false};
  for (; at < posting_list->count; at++)
    all.rows.items[at] = (Occurrence){posting_list->rows[at].row, posting_list->weights[at], false};
  return all;
}

void posting_list_encode(Buffer *out, const Occurrences *found) {
  size_t count = found->rows.count;
  buffer_varint(out, count);
  buffer_varint(out, found->holders.count);
  if (count > MAX_SPARSE_ROWS) {
    uint64_t words[SEGMENT_WORDS] = {0};
    EACH(one, found->rows) bit_set(words, one->row);
    buffer_add(out, words, sizeof words);
  } else {
    ListedRow *row = (ListedRow *)buffer_room(out, count * sizeof *row);
    EACH(one, found->rows) *row++ = (ListedRow){one->row};
    out->size += count * sizeof *row;
  }
  char *weight = buffer_room(out, count);
  EACH(one, found->rows) {
    assert(one == found->rows.items || one[-1].row < one->row); // a weight is found by its row's rank
    *weight++ = (char)one->weight;
  }
  out->size += count;
  buffer_add(out, found->holders.items, found->holders.count * sizeof(ListedVariants));
}

Text posting_lists_unite(Arena *arena, const PostingList *posting_lists, size_t count) {
  uint64_t rows[SEGMENT_WORDS] = {0};
  uint8_t weights[SEGMENT_ROWS] = {0};
  for (const PostingList *posting_list = posting_lists; posting_list < posting_lists + count; posting_list++) {
    Occurrences found = posting_list->holder_count ? (Occurrences){0} : posting_list_decode(arena, posting_list);
    EACH(one, found.rows) {
      bit_set(rows, one->row);
      weights[one->row] = MAX(weights[one->row], one->weight);
    }
  }
  Occurrences all = {0};
  EACH_BIT(row, rows, SEGMENT_WORDS) *PUSH(arena, all.rows) = (Occurrence){(uint16_t)row, weights[row], false};
  Buffer value = {.arena = arena};
  if (all.rows.count) posting_list_encode(&value, &all);
  return buffer_view(&value);
}

void key_of_term(Key *key, uint32_t type, Text term, bool is_whole) {
  key_start(key, type, KEY_TERM);
  memcpy(key->bytes + key->size, term.data, term.size);
  key->size += term.size;
  if (is_whole) key_add_number(key, 0, 1);
}

void key_of_posting_list(Key *key, uint32_t type, Text term, uint32_t segment) {
  key_of_term(key, type, term, true);
  key_add_number(key, segment, SEGMENT_BYTES);
}

void key_of_form(Key *key, uint32_t type, Text stem, Text word) {
  key_of_term(key, type, stem, true);
  memcpy(key->bytes + key->size, word.data, word.size);
  key->size += word.size;
}

uint32_t take_segment(Text *key) {
  if (key->size <= SEGMENT_BYTES) fail_damaged();
  uint32_t segment = (uint32_t)key_number(*key, key->size - SEGMENT_BYTES, SEGMENT_BYTES);
  key->size -= SEGMENT_BYTES + 1;
  return segment;
}

WordsState words_state_read(Table *table, uint32_t type) {
  Key key;
  key_of_term(&key, type, STATE_TERM, false);
  Text value = table_get(table, &key);
  if (!value.data) return (WordsState){0};
  uint32_t analysis = (uint32_t)take_varint(&value);
  return (WordsState){analysis, take_varint(&value)};
}

void words_state_write(Table *table, Arena *scratch, uint32_t type, WordsState state) {
  Key key;
  key_of_term(&key, type, STATE_TERM, false);
  Buffer value = {.arena = scratch};
  buffer_varint(&value, state.analysis);
  buffer_varint(&value, state.stamp);
  table_put(table, &key, buffer_view(&value));
}

bool words_are_outdated(Table *table, uint32_t type) {
  uint32_t analysis = words_state_read(table, type).analysis;
  return analysis && analysis != analysis_version();
}
