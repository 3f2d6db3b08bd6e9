#include "embedded/filter/value_test.h"

#include "base/deadline.h"
#include "embedded/index/column_id.h"
#include "embedded/index/lane_scan.h"

enum {
  FEW_VALUES = 8,         // that are each worth a pass over the lane
  MAX_TABLE_BITS = 65536, // of a table that says which distances are wanted
};

// Texts are sorted, so most tests on them are an interval of positions.
static Interval text_interval(Arena *arena, const Test *test, const Chunk *chunk) {
  if (test->kind == TEST_PREFIX) {
    Buffer beyond = {.arena = arena};
    buffer_text(&beyond, test->text);
    buffer_byte(&beyond, '\xff'); // which is above every byte of UTF-8
    return (Interval){chunk_text_rank(chunk, test->text, false),
                      chunk_text_rank(chunk, buffer_view(&beyond), false) - 1};
  }
  Interval positions = ALL_NUMBERS;
  if (test->low.text.data) positions.low = chunk_text_rank(chunk, test->low.text, test->low.excluded);
  if (test->high.text.data) positions.high = chunk_text_rank(chunk, test->high.text, !test->high.excluded) - 1;
  return positions;
}

// The first text from `position` on in which `part` may begin. They lie end to end, so one search covers them all.
static size_t next_having(const Chunk *chunk, size_t position, Text part) {
  if (!part.size || position >= chunk->text_count) return position;
  Text rest = text_after(chunk->texts, (size_t)(chunk_text(chunk, position).data - chunk->texts.data));
  const char *found = memmem(rest.data, rest.size, part.data, part.size);
  if (!found) return chunk->text_count;
  while (position < chunk->text_count && lane_at(&chunk->text_starts, position + 1) <= found - chunk->texts.data)
    position++;
  return position;
}

// Taken to be the one that the chunk's texts have latest.
static Text rarest_literal(const Chunk *chunk, Text pattern) {
  Text rarest = like_take_literal(&pattern), other;
  for (int tried = 1; tried < FEW_VALUES && (other = like_take_literal(&pattern)).size; tried++) {
    size_t first = next_having(chunk, 0, rarest);
    if (first == chunk->text_count) break;
    if (next_having(chunk, 0, other) > first) rarest = other;
  }
  return rarest;
}

static Numbers text_positions(Arena *arena, const Test *test, const Chunk *chunk) {
  Numbers positions = {0};
  if (test->kind == TEST_TEXT_SET && !test->ignores_case && test->texts.count <= chunk->text_count) {
    EACH(text, test->texts) {
      int64_t position = chunk_text_rank(chunk, *text, false);
      if (position < chunk->text_count && text_equal(chunk_text(chunk, (size_t)position), *text))
        *PUSH(arena, positions) = position;
    }
    return positions;
  }
  Text part = test->ignores_case ? TEXT("") : test->kind == TEST_LIKE ? rarest_literal(chunk, test->text) : test->text;
  deadline_spend(chunk->texts.size + test->text.size);
  for (size_t position = 0; (position = next_having(chunk, position, part)) < chunk->text_count; position++)
    if (test_passes(test, &(Value){.text = chunk_text(chunk, position)})) *PUSH(arena, positions) = (int64_t)position;
  return positions;
}

INLINE void look_up(const Lane *lane, size_t count, const uint64_t *table, uint64_t *bits) {
  for (size_t first = 0; first < count; first += 64) {
    uint64_t word = 0;
#pragma GCC unroll 4
    for (size_t i = MIN(count, first + 64); i-- > first;) word = word << 1 | bit_get(table, lane_distance(lane, i));
    bits[first / 64] = word;
  }
}

static void match_set(Arena *arena, const Lane *lane, size_t count, const Numbers *set, uint64_t *bits) {
  size_t first = numbers_rank(set, lane->bounds.low), words = words_for(count);
  size_t end = numbers_rank(set, lane->bounds.high) + numbers_have(set, lane->bounds.high);
  Numbers wanted = {set->count ? set->items + first : NULL, end - first, 0};
  uint64_t spread = (uint64_t)lane->bounds.high - (uint64_t)lane->bounds.low;
  memset(bits, 0, words * sizeof *bits);
  if (wanted.count <= FEW_VALUES) {
    uint64_t *equal = RAW_ARRAY(arena, uint64_t, words);
    EACH(number, wanted) {
      lane_match(lane, count, (Interval){*number, *number}, equal);
      for (size_t i = 0; i < words; i++) bits[i] |= equal[i];
    }
  } else if (spread < MAX_TABLE_BITS) {
    uint64_t *table = NEW_ARRAY(arena, uint64_t, words_for((size_t)1 << (8 * lane->width)));
    uint64_t word = 0, at = 0; // they ascend, so a word is never read back, which would stall
    EACH(number, wanted) {
      uint64_t distance = (uint64_t)*number - (uint64_t)lane->bounds.low;
      word = (word & -(uint64_t)(distance / 64 == at)) | (uint64_t)1 << distance % 64;
      table[at = distance / 64] = word;
    }
    WITH_KNOWN_WIDTH(lane, look_up, count, table, bits)
  } else {
    for (size_t i = 0; i < count; i++)
      if (numbers_have(&wanted, lane_at(lane, i))) bit_set(bits, i);
  }
}

uint64_t *test_cells(Arena *arena, const Test *test, const Chunk *chunk, CellRange cells) {
  size_t skipped = cells.first / 64 * 64, count = cells.end - skipped, words = words_for(count);
  const Lane from_first = lane_from(&chunk->lanes[LANE_VALUE], skipped), *values = &from_first;
  uint64_t *all = RAW_ARRAY(arena, uint64_t, words_for(chunk->count)), *bits = all + skipped / 64;
  // In any case, the texts that begin alike are no interval.
  switch (test->ignores_case ? TEST_INFIX : test->kind) {
    case TEST_PRESENT: lane_match(values, count, ALL_NUMBERS, bits); break;
    case TEST_INTERVAL: lane_match(values, count, test->interval, bits); break;
    case TEST_NUMBER_SET: match_set(arena, values, count, &test->numbers, bits); break;
    case TEST_TEXT_INTERVAL:
    case TEST_PREFIX: lane_match(values, count, text_interval(arena, test, chunk), bits); break;
    case TEST_TEXT_SET:
    case TEST_SUFFIX:
    case TEST_LIKE:
    case TEST_INFIX: {
      Numbers positions = text_positions(arena, test, chunk);
      match_set(arena, values, count, &positions, bits);
      break;
    }
    case TEST_RANGE: {
      uint64_t *ends = RAW_ARRAY(arena, uint64_t, words);
      lane_match(values, count, test->interval, bits);
      const Lane range_ends = lane_from(&chunk->lanes[LANE_RANGE_END], skipped);
      lane_match(&range_ends, count, test->end_interval, ends);
      for (size_t i = 0; i < words; i++) bits[i] &= ends[i];
    }
  }
  return all;
}
