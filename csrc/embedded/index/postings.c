// A posting is the span's bits, or a list of its rows where that is shorter.
#include "embedded/index/postings.h"

#include "embedded/index/vector.h"

void posting_add_to(Text posting, Span *span) {
  if (posting.size == sizeof *span) {
    for (size_t i = 0; i < SPAN_CHUNKS; i++) {
      Mask rows; // aligned, and known not to be the span's
      memcpy(&rows, posting.data + i * sizeof rows, sizeof rows);
      mask_add(&span->chunks[i], &rows);
    }
    return;
  }
  const Stored16 *rows = (const Stored16 *)posting.data;
  for (size_t i = 0; i < posting.size / sizeof *rows; i++) bit_set(span->words, rows[i] % SPAN_ROWS);
}

uint32_t posting_count_in(Text posting, const Span *span) {
  uint32_t count = 0;
  if (posting.size != sizeof *span) {
    const Stored16 *rows = (const Stored16 *)posting.data;
    for (size_t i = 0; i < posting.size / sizeof *rows; i++) count += bit_get(span->words, rows[i] % SPAN_ROWS);
  } else if (!vector_count_shared(posting.data, (const char *)span, sizeof *span, &count)) {
    for (size_t i = 0; i < SPAN_WORDS; i++) count += bits_in(((const Stored64 *)posting.data)[i] & span->words[i]);
  }
  return count;
}

static void posting_write(Table *table, const Key *key, const Span *span) {
  // A list takes longer to read than bits, so it must save most of the room.
  uint16_t rows[sizeof *span / sizeof(uint16_t) / 4];
  size_t count = 0;
  for (size_t i = 0; i < SPAN_CHUNKS; i++) count += mask_count(&span->chunks[i]);
  if (!count) {
    table_delete(table, key);
  } else if (count > COUNT_OF(rows)) {
    table_put(table, key, (Text){(const char *)span, sizeof *span});
  } else {
    count = 0;
    EACH_BIT(row, span->words, SPAN_WORDS) rows[count++] = (uint16_t)row;
    table_put(table, key, (Text){(const char *)rows, count * sizeof *rows});
  }
}

typedef struct {
  int64_t name; // the reference, then the target
  VECTOR(uint16_t) rows;
} FlipGroup;

static int group_order(const void *a, const void *b) {
  return COMPARE(((const FlipGroup *)a)->name, ((const FlipGroup *)b)->name);
}

void postings_apply(Table *table, Arena *scratch, uint32_t type, uint32_t span, const PostingFlips *flips) {
  VECTOR(FlipGroup) groups = {0};
  Map positions = {0};
  EACH(flip, *flips) {
    int64_t name = (int64_t)flip->reference << 32 | flip->target;
    MapEntry *position = map_number_entry(scratch, &positions, (uint64_t)name);
    if (!groups.items || !position->number) {
      *PUSH(scratch, groups) = (FlipGroup){.name = name};
      position->number = groups.count;
    }
    FlipGroup *group = groups.items + position->number - 1;
    *PUSH(scratch, group->rows) = flip->row;
  }
  SORT(groups, group_order);

  EACH(group, groups) {
    Key key;
    key_of_posting(&key, type, (uint16_t)(group->name >> 32), (int32_t)group->name);
    key_add_number(&key, span, 4);
    Span stored = {0};
    posting_add_to(table_get(table, &key), &stored);
    Span flipped = stored;
    EACH(row, group->rows) flipped.words[*row / 64] ^= (uint64_t)1 << (*row % 64);
    if (memcmp(flipped.words, stored.words, sizeof stored.words) != 0) posting_write(table, &key, &flipped);
  }
}
