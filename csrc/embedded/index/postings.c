// A posting is the segment's bits, or where that is much shorter a list of its rows. Where rows are laid out by their
// targets they come in runs, and it is the first and last row of each; one more byte makes its size odd to tell that.
#include "embedded/index/postings.h"

#include "embedded/index/vector.h"

static bool is_runs(Text posting) {
  return posting.size % 2;
}

static void add_run(ReferenceSegment *segment, size_t first, size_t last) {
  uint64_t bits = ~bits_below(first);
  for (size_t word = first / 64; word < last / 64; word++, bits = UINT64_MAX) segment->words[word] |= bits;
  segment->words[last / 64] |= bits & (bits_below(last) << 1 | 1);
}

void posting_add_to(Text posting, ReferenceSegment *segment) {
  const Stored16 *rows = (const Stored16 *)posting.data;
  size_t count = posting.size / sizeof *rows;
  if (posting.size == sizeof *segment) {
    for (size_t i = 0; i < REFERENCE_SEGMENT_CHUNKS; i++) {
      Mask chunk; // aligned, and known not to be the segment's
      memcpy(&chunk, posting.data + i * sizeof chunk, sizeof chunk);
      mask_add(&segment->chunks[i], &chunk);
    }
  } else if (is_runs(posting)) {
    for (size_t i = 0; i + 1 < count; i += 2)
      add_run(segment, rows[i] % REFERENCE_SEGMENT_ROWS, rows[i + 1] % REFERENCE_SEGMENT_ROWS);
  } else {
    for (size_t i = 0; i < count; i++) bit_set(segment->words, rows[i] % REFERENCE_SEGMENT_ROWS);
  }
}

uint32_t posting_count_in(Text posting, const ReferenceSegment *segment) {
  const Stored16 *rows = (const Stored16 *)posting.data;
  ReferenceSegment runs;
  uint32_t count = 0;
  if (is_runs(posting)) {
    runs = (ReferenceSegment){0};
    posting_add_to(posting, &runs);
    posting = (Text){(const char *)&runs, sizeof runs};
  }
  if (posting.size != sizeof *segment) {
    for (size_t i = 0; i < posting.size / sizeof *rows; i++)
      count += bit_get(segment->words, rows[i] % REFERENCE_SEGMENT_ROWS);
  } else if (!vector_count_shared(posting.data, (const char *)segment, sizeof *segment, &count)) {
    for (size_t i = 0; i < REFERENCE_SEGMENT_WORDS; i++)
      count += bits_in(((const Stored64 *)posting.data)[i] & segment->words[i]);
  }
  return count;
}

static void posting_write(Table *table, const Key *key, const ReferenceSegment *segment) {
  // A list takes longer to read than bits, so it must save most of the room. A run takes as long as a few rows.
  enum { MOST_ROWS = sizeof *segment / sizeof(uint16_t) / 4, ROWS_FOR_A_RUN = 4 };
  ReferenceSegment ends;
  size_t count = 0, runs = 0;
  for (size_t i = 0; i < REFERENCE_SEGMENT_WORDS; i++) {
    ends.words[i] = segment->words[i] &
                    ~(segment->words[i] >> 1 | (i + 1 < REFERENCE_SEGMENT_WORDS ? segment->words[i + 1] << 63 : 0));
    count += bits_in(segment->words[i]);
    runs += bits_in(ends.words[i]);
  }
  uint16_t rows[MOST_ROWS + 1] = {0};
  size_t listed = 0;
  if (!count) {
    table_delete(table, key);
  } else if (runs * ROWS_FOR_A_RUN <= MIN(count, (size_t)MOST_ROWS)) {
    EACH_BIT(row, segment->words, REFERENCE_SEGMENT_WORDS) {
      if (listed % 2 == 0) rows[listed++] = (uint16_t)row;
      if (bit_get(ends.words, row)) rows[listed++] = (uint16_t)row;
    }
    table_put(table, key, (Text){(const char *)rows, listed * sizeof *rows + 1});
  } else if (count <= MOST_ROWS) {
    EACH_BIT(row, segment->words, REFERENCE_SEGMENT_WORDS) rows[listed++] = (uint16_t)row;
    table_put(table, key, (Text){(const char *)rows, listed * sizeof *rows});
  } else {
    table_put(table, key, (Text){(const char *)segment, sizeof *segment});
  }
}

typedef struct {
  int64_t name; // the reference, then the target
  VECTOR(uint16_t) rows;
} FlipGroup;

static int group_order(const void *a, const void *b) {
  return COMPARE(((const FlipGroup *)a)->name, ((const FlipGroup *)b)->name);
}

void postings_apply(Table *table, Arena *scratch, uint32_t type, uint32_t segment, const PostingFlips *flips) {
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
    key_add_number(&key, segment, 4);
    ReferenceSegment stored = {0};
    posting_add_to(table_get(table, &key), &stored);
    ReferenceSegment flipped = stored;
    EACH(row, group->rows) flipped.words[*row / 64] ^= (uint64_t)1 << (*row % 64);
    if (memcmp(flipped.words, stored.words, sizeof stored.words) != 0) posting_write(table, &key, &flipped);
  }
}
