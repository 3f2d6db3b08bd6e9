#include "embedded/words/name_block.h"

static void check_offsets(const Stored32 *offsets, size_t count, size_t end) {
  bool rise = offsets[count].value == end;
  for (size_t i = 0; i < count; i++) rise &= offsets[i].value <= offsets[i + 1].value;
  if (!rise) fail_damaged();
}

NameBlock name_block_parse(Arena *arena, uint32_t segment, Text value) {
  const Stored32 *counts = take_numbers(&value, 2);
  uint32_t uses = counts[1].value, highest = 0;
  NameBlock block = {.segment = segment, .count = counts[0].value};
  block.first_use = take_numbers(&value, SEGMENT_WORDS + 1);
  block.uses = take_numbers(&value, uses);
  block.hashes = take_numbers(&value, block.count);
  block.first_byte = take_numbers(&value, (size_t)block.count + 1);
  block.texts = value.data;
  check_offsets(block.first_use, SEGMENT_WORDS, uses);
  check_offsets(block.first_byte, block.count, value.size);
  for (size_t i = 0; i < uses; i++) highest = MAX(highest, block.uses[i].value);
  if (highest / 64 >= block.count) fail_damaged();
  uint16_t *totals = NEW_ARRAY(arena, uint16_t, block.count);
  for (size_t i = 0; i < uses; i++) totals[block.uses[i].value / 64]++;
  block.totals = totals;
  return block;
}

ListedTerms name_block_decode(Arena *arena, uint32_t segment, Text value) {
  NameBlock parsed = name_block_parse(arena, segment, value), *block = &parsed;
  ListedTerms words = {NEW_ARRAY(arena, ListedTerm, block->count), block->count, block->count};
  for (size_t word = 0; word < block->count; word++) words.items[word].text = name_block_text(block, word);
  for (size_t group = 0; group < SEGMENT_WORDS; group++)
    for (size_t i = block->first_use[group].value; i < block->first_use[group + 1].value; i++) {
      uint32_t use = block->uses[i].value;
      *PUSH(arena, words.items[use / 64].found.rows) =
          (Occurrence){(uint16_t)(group * 64 + use % 64), MAX_WEIGHT, false};
    }
  return words;
}

Text name_block_encode(Arena *arena, const ListedTerms *words) {
  uint32_t first_use[SEGMENT_WORDS + 2] = {0};
  EACH(word, *words)
    EACH(one, word->found.rows) first_use[one->row / 64 + 2]++;
  for (size_t group = 0; group < SEGMENT_WORDS; group++) first_use[group + 2] += first_use[group + 1];
  size_t use_count = first_use[SEGMENT_WORDS + 1], bytes = 0;
  uint32_t *uses = RAW_ARRAY(arena, uint32_t, use_count);
  EACH(word, *words)
    EACH(one, word->found.rows)
      uses[first_use[one->row / 64 + 1]++] = (uint32_t)(word - words->items) * 64 + one->row % 64;

  Buffer out = {.arena = arena};
  add_number(&out, words->count);
  add_number(&out, use_count);
  buffer_add(&out, first_use, (SEGMENT_WORDS + 1) * sizeof *first_use);
  buffer_add(&out, uses, use_count * sizeof *uses);
  EACH(word, *words) add_number(&out, text_hash(name_word(word->text)));
  add_number(&out, 0);
  EACH(word, *words) add_number(&out, bytes += word->text.size);
  EACH(word, *words) buffer_text(&out, word->text);
  return buffer_view(&out);
}
