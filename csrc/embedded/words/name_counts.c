#include "embedded/words/name_counts.h"

typedef struct {
  Text term, word;
  Listing listing;
} NameListing;

typedef struct {
  const NameListing *items; // by term
  size_t count;
  int64_t total;
} NameWord;

typedef VECTOR(NameWord) NameWords; // the commonest first

static int by_word(const void *left, const void *right) {
  const NameListing *a = left, *b = right;
  int order = text_compare(a->word, b->word);
  return order ? order : text_compare(a->term, b->term);
}

static int by_total(const void *a, const void *b) {
  return COMPARE(((const NameWord *)b)->total, ((const NameWord *)a)->total);
}

static NameWords *read_words(Reader *reader, Texts starts) {
  Arena *arena = reader->source.arena, *kept = &reader->snapshot->commit_arena;
  VECTOR(NameListing) listings = {0};
  EACH(start, starts) {
    Key prefix;
    key_of_term(&prefix, reader->type->id, *start, false);
    EACH_KEY(walk, &reader->snapshot->table, &prefix) {
      Text term = text_after(walk.entry.key, prefix.size - start->size);
      Listing listing = listing_parse(take_span(&term), walk_value(&walk));
      if (listing.span >= listing_span_count(reader)) fail_damaged();
      *PUSH(arena, listings) = (NameListing){term, name_term_word(term), listing};
    }
  }
  if (starts.count > 1) SORT(listings, by_word);
  listings.items = arena_copy(kept, listings.items, listings.count * sizeof *listings.items);
  NameWords *words = NEW(kept, NameWords);
  EACH(item, listings) {
    if (item == listings.items || !text_equal(item[-1].word, item->word))
      *PUSH(kept, *words) = (NameWord){.items = item};
    words->items[words->count - 1].count++;
    words->items[words->count - 1].total += item->listing.count;
  }
  SORT(*words, by_total);
  return words;
}

static const NameWords *words_of(Reader *reader, Texts starts) {
  Buffer name = {.arena = reader->source.arena};
  EACH(start, starts) buffer_sized(&name, *start);
  MapEntry *entry = map_entry(&reader->snapshot->commit_arena, &reader->type->words.names, buffer_view(&name));
  if (!entry->pointer) entry->pointer = read_words(reader, starts);
  return entry->pointer;
}

static int64_t count_among(const Listing *listing, const uint64_t *rows) {
  int64_t count = 0;
  if (listing_is_dense(listing))
    for (size_t i = 0; i < LISTING_WORDS; i++) count += bits_in(listing->words[i].bits & rows[i]);
  else
    for (size_t i = 0; i < listing->count; i++) count += bit_get(rows, listing->rows[i].row);
  return count;
}

// Keeps the `wanted` highest, falling.
static void keep_highest(Arena *arena, Numbers *highest, int64_t count, size_t wanted) {
  if (highest->count < wanted) *PUSH(arena, *highest) = 0;
  size_t at = highest->count - 1;
  if (count <= highest->items[at]) return;
  for (; at && highest->items[at - 1] < count; at--) highest->items[at] = highest->items[at - 1];
  highest->items[at] = count;
}

TermCounts count_names(Reader *reader, const RowSet *rows, Texts starts, size_t wanted) {
  Arena *arena = reader->source.arena;
  TermCounts counts = {0};
  if (!rows->count || !wanted) return counts;
  uint64_t **spans = NEW_ARRAY(arena, uint64_t *, listing_span_count(reader));
  EACH(block, *rows) {
    uint64_t **span = &spans[block->chunk / LISTING_CHUNKS];
    if (!*span) *span = NEW_ARRAY(arena, uint64_t, LISTING_WORDS);
    memcpy(*span + (size_t)(block->chunk % LISTING_CHUNKS) * CHUNK_WORDS, &block->mask, sizeof(Mask));
  }
  const NameWords *words = words_of(reader, starts);
  Numbers highest = {0};
  EACH(word, *words) {
    if (highest.count == wanted && word->total < highest.items[wanted - 1]) break;
    int64_t total = 0;
    EACH(item, *word) {
      int64_t count = spans[item->listing.span] ? count_among(&item->listing, spans[item->listing.span]) : 0;
      if (!count) continue;
      if (!counts.count || !text_equal(counts.items[counts.count - 1].term, item->term))
        *PUSH(arena, counts) = (TermCount){item->term, 0};
      counts.items[counts.count - 1].count += count;
      total += count;
    }
    if (total) keep_highest(arena, &highest, total, wanted);
  }
  return counts;
}
