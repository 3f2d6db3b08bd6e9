// Each block numbers its words in its own way, and adding up all their counts by text would take long. So the counts
// are first added up in a table by the words' hashes. A cell is at least the count of each word in it, so only the
// words in the highest cells have to be told apart.
#include "embedded/words/name_counts.h"

#include "embedded/index/lane_scan.h"
#include "embedded/index/vector.h"
#include "embedded/words/name_block.h"

enum { CELLS = 4096 };

typedef VECTOR(NameBlock) NameBlocks;

// The words of one block that the start begins.
typedef struct {
  const NameBlock *block;
  size_t first, end;
  const uint16_t *counts;
} CountedWords;

typedef struct {
  Arena *arena;
  VECTOR(CountedWords) counted;
  uint32_t cells[CELLS];
} Tally;

static const NameBlocks *blocks_of(Reader *reader, Text start) {
  Arena *kept = &reader->snapshot->commit_arena;
  MapEntry *entry = map_entry(kept, &reader->type->words.names, block_of_term(start));
  if (entry->pointer) return entry->pointer;
  NameBlocks *blocks = NEW(kept, NameBlocks);
  Key prefix;
  key_of_term(&prefix, reader->type->id, block_of_term(start), true);
  EACH_KEY(walk, &reader->snapshot->table, &prefix) {
    Text key = walk.entry.key;
    NameBlock block = name_block_parse(kept, take_segment(&key), walk_value(&walk));
    *PUSH(kept, *blocks) = block;
  }
  return entry->pointer = blocks;
}

// The first word that is not below the start, or with `past` the first after those that it begins.
static size_t seek(const NameBlock *block, Text start, bool past) {
  size_t low = 0;
  for (size_t high = block->count; low < high;) {
    size_t middle = (low + high) / 2;
    Text text = name_block_text(block, middle);
    if (text_compare(text, start) < 0 || (past && text_starts_with(text, start)))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The hashes that follow the uses are the slack that vector code needs.
static bool has_slack(const NameBlock *block) {
  return block->count * sizeof(Stored32) >= LANE_SLACK;
}

static void count_uses(const NameBlock *block, const uint64_t *rows, uint16_t *counts, int step) {
  for (size_t group = 0; group < SEGMENT_WORDS; group++) {
    const Stored32 *use = block->uses + block->first_use[group].value,
                   *end = block->uses + block->first_use[group + 1].value;
    if (!rows[group] ||
        (has_slack(block) && vector_count_uses((const char *)use, (size_t)(end - use), rows[group], counts, step)))
      continue;
    for (; use < end; use++) counts[use->value / 64] += step * (int)(rows[group] >> use->value % 64 & 1);
  }
}

// Only the uses that lie in `wanted`, which are picked out at the speed of a filter.
static void count_some_uses(Arena *arena, const NameBlock *block, const uint64_t *rows, Interval wanted,
                            uint16_t *counts) {
  size_t uses = block->first_use[SEGMENT_WORDS].value, group = 0;
  uint64_t *picked = RAW_ARRAY(arena, uint64_t, words_for(uses));
  lane_match(&(Lane){{0, UINT32_MAX}, (const char *)block->uses, sizeof(Stored32), UINT32_MAX}, uses, wanted, picked);
  EACH_BIT(use, picked, words_for(uses)) {
    while (block->first_use[group + 1].value <= use) group++;
    uint32_t value = block->uses[use].value;
    counts[value / 64] += rows[group] >> value % 64 & 1;
  }
}

// For each of the block's words, but only those from `first` to `end` need be right.
static const uint16_t *count_words(Arena *arena, const NameBlock *block, const RowSet *among, size_t first,
                                   size_t end) {
  uint16_t *counts = NEW_ARRAY(arena, uint16_t, block->count);
  uint64_t rows[SEGMENT_WORDS] = {0};
  EACH(chunk, *among) memcpy(rows + (size_t)(chunk->chunk % SEGMENT_CHUNKS) * CHUNK_WORDS, &chunk->mask, sizeof(Mask));
  size_t size = row_set_size(among);
  if (end - first <= block->count / 8 && has_slack(block) && size > SEGMENT_WORDS) {
    count_some_uses(arena, block, rows, (Interval){(int64_t)first * 64, (int64_t)end * 64 - 1}, counts);
  } else if (size <= SEGMENT_ROWS / 2) {
    count_uses(block, rows, counts, 1);
  } else { // it is less work to take the other rows away
    for (size_t i = 0; i < SEGMENT_WORDS; i++) rows[i] = ~rows[i];
    count_uses(block, rows, memcpy(counts, block->totals, block->count * sizeof *counts), -1);
  }
  return counts;
}

static void count_block(Tally *tally, const NameBlock *block, Text start, const RowSet *rows) {
  RowSet among = blocks_in_segment(rows, block->segment);
  if (!among.count) return;
  size_t first = seek(block, start, false), end = seek(block, start, true);
  if (first >= end) return;
  const uint16_t *counts = count_words(tally->arena, block, &among, first, end);
  for (size_t word = first; word < end; word++) tally->cells[block->hashes[word].value % CELLS] += counts[word];
  *PUSH(tally->arena, tally->counted) = (CountedWords){block, first, end, counts};
}

// The `wanted` highest of the numbers that it is given, falling.
typedef struct {
  Numbers kept;
  size_t wanted;
} Highest;

// 0 until it has so many.
static int64_t last_of(const Highest *highest) {
  return highest->kept.count && highest->kept.count == highest->wanted ? highest->kept.items[highest->wanted - 1] : 0;
}

static void consider(Arena *arena, Highest *highest, int64_t number) {
  if (number <= last_of(highest)) return;
  if (highest->kept.count < highest->wanted) *PUSH(arena, highest->kept) = 0;
  size_t at = highest->kept.count - 1;
  for (; at && highest->kept.items[at - 1] < number; at--) highest->kept.items[at] = highest->kept.items[at - 1];
  highest->kept.items[at] = number;
}

// By text, of the words whose cells have at least so much.
static Map exact_counts(const Tally *tally, int64_t least) {
  Map counts = {0};
  EACH(words, tally->counted)
    for (size_t word = words->first; word < words->end; word++)
      if ((tally->cells[words->block->hashes[word].value % CELLS] >= least) & (words->counts[word] > 0))
        map_entry(tally->arena, &counts, name_block_text(words->block, word))->number += words->counts[word];
  return counts;
}

NameCounts count_names(Reader *reader, const RowSet *rows, Texts starts, size_t wanted) {
  Arena *arena = reader->source.arena;
  Tally tally = {.arena = arena};
  EACH(start, starts)
    EACH(block, *blocks_of(reader, *start)) count_block(&tally, block, term_text(*start), rows);
  Highest cells = {.wanted = MIN(wanted, CELLS) * 3 / 2}, best = {.wanted = wanted};
  for (size_t i = 0; i < CELLS; i++) consider(arena, &cells, tally.cells[i]);
  Map counts = exact_counts(&tally, last_of(&cells)), words = {0};

  // Where several words have filled those cells, one in a lower cell may have more than they.
  EACH_ENTRY(entry, counts) map_entry(arena, &words, name_word(entry->key))->number += entry->number;
  EACH_ENTRY(entry, words) consider(arena, &best, (int64_t)entry->number);
  if (last_of(&best) < last_of(&cells)) counts = exact_counts(&tally, last_of(&best));

  NameCounts found = {0};
  EACH_ENTRY(entry, counts) *PUSH(arena, found) = (NameCount){entry->key, (int64_t)entry->number};
  return found;
}
