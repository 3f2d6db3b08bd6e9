#include "embedded/words/listing.h"

#define STATE_TERM TEXT("#")

enum { SPAN_BYTES = 3 };

Listing listing_parse(uint32_t span, Text value) {
  Listing listing = {.span = span, .count = (uint32_t)take_count(&value)};
  listing.holder_count = (uint32_t)take_count(&value);
  bool is_dense = listing_is_dense(&listing);
  listing.rows =
      (const ListedRow *)take_bytes(&value, is_dense ? LISTING_ROWS / 8 : listing.count * sizeof(ListedRow)).data;
  listing.weights = (const uint8_t *)take_bytes(&value, listing.count).data;
  listing.holders = (const ListedVariants *)take_bytes(&value, listing.holder_count * sizeof(ListedVariants)).data;
  uint32_t rows = is_dense ? 0 : listing.count, all_bits = 0;
  for (size_t i = 0; is_dense && i < LISTING_WORDS; i++) rows += bits_in(listing.words[i].bits);
  for (size_t i = 0; !is_dense && i < listing.count; i++) all_bits |= listing.rows[i].row;
  for (size_t i = 0; i < listing.holder_count; i++) all_bits |= listing.holders[i].row;
  if (rows != listing.count || all_bits >= LISTING_ROWS) fail_damaged();
  return listing;
}

void listing_mark(const Listing *listing, uint64_t *restrict rows) {
  const ListedWord *restrict words = listing->words;
  if (listing_is_dense(listing))
    for (size_t i = 0; i < LISTING_WORDS; i++) rows[i] |= words[i].bits;
  else
    for (size_t i = 0, count = listing->count; i < count; i++) bit_set(rows, listing->rows[i].row);
}

Occurrences listing_decode(Arena *arena, const Listing *listing) {
  Occurrences all = {{RAW_ARRAY(arena, Occurrence, listing->count), listing->count, listing->count},
                     {arena_copy(arena, listing->holders, listing->holder_count * sizeof(ListedVariants)),
                      listing->holder_count, listing->holder_count}};
  size_t at = 0;
  for (size_t word = 0; listing_is_dense(listing) && word < LISTING_WORDS; word++)
    for (uint64_t rest = listing->words[word].bits; rest; rest &= rest - 1, at++)
      all.rows.items[at] =
          (Occurrence){(uint16_t)(word * 64 + (size_t)__builtin_ctzll(rest)), listing->weights[at], false};
  for (; at < listing->count; at++)
    all.rows.items[at] = (Occurrence){listing->rows[at].row, listing->weights[at], false};
  return all;
}

void listing_encode(Buffer *out, const Occurrences *found) {
  size_t count = found->rows.count;
  buffer_varint(out, count);
  buffer_varint(out, found->holders.count);
  if (count > MAX_SPARSE_ROWS) {
    uint64_t words[LISTING_WORDS] = {0};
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

Text listings_unite(Arena *arena, const Listing *listings, size_t count) {
  uint64_t rows[LISTING_WORDS] = {0};
  uint8_t weights[LISTING_ROWS] = {0};
  for (const Listing *listing = listings; listing < listings + count; listing++) {
    Occurrences found = listing->holder_count ? (Occurrences){0} : listing_decode(arena, listing);
    EACH(one, found.rows) {
      bit_set(rows, one->row);
      weights[one->row] = MAX(weights[one->row], one->weight);
    }
  }
  Occurrences all = {0};
  EACH_BIT(row, rows, LISTING_WORDS) *PUSH(arena, all.rows) = (Occurrence){(uint16_t)row, weights[row], false};
  Buffer value = {.arena = arena};
  if (all.rows.count) listing_encode(&value, &all);
  return buffer_view(&value);
}

void key_of_term(Key *key, uint32_t type, Text term, bool is_whole) {
  key_start(key, type, KEY_TERM);
  memcpy(key->bytes + key->size, term.data, term.size);
  key->size += term.size;
  if (is_whole) key_add_number(key, 0, 1);
}

void key_of_listing(Key *key, uint32_t type, Text term, uint32_t span) {
  key_of_term(key, type, term, true);
  key_add_number(key, span, SPAN_BYTES);
}

void key_of_form(Key *key, uint32_t type, Text stem, Text word) {
  key_of_term(key, type, stem, true);
  memcpy(key->bytes + key->size, word.data, word.size);
  key->size += word.size;
}

uint32_t take_span(Text *key) {
  if (key->size <= SPAN_BYTES) fail_damaged();
  uint32_t span = (uint32_t)key_number(*key, key->size - SPAN_BYTES, SPAN_BYTES);
  key->size -= SPAN_BYTES + 1;
  return span;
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
