#include "embedded/read/variant_set.h"

static VariantSlots *read_slots(Arena *arena, const Chunk *words) {
  size_t further = words->count - mask_count(&words->present), next = CHUNK_ROWS;
  if (further > words->count) fail_damaged();
  VariantSlots *slots = NEW(arena, VariantSlots);
  *slots = (VariantSlots){words,
                          CHUNK_ROWS + further,
                          RAW_ARRAY(arena, uint64_t, CHUNK_ROWS + further),
                          RAW_ARRAY(arena, uint16_t, further),
                          {{0}}};
  for (size_t row = 0; row < CHUNK_ROWS; row++) slots->all[row] = 1;
  const Lane bits = words->lanes[LANE_HOLDERS];
  EACH_ROW(row, &words->present) {
    CellRange cells = chunk_cells(words, row);
    slots->all[row] = (uint64_t)lane_at(&bits, cells.first);
    for (size_t cell = cells.first + 1; cell < cells.end; cell++, next++) {
      if (next == slots->count) fail_damaged();
      slots->all[next] = (uint64_t)lane_at(&bits, cell);
      slots->rows[next - CHUNK_ROWS] = (uint16_t)row;
      bit_set(slots->wide.words, row);
    }
  }
  if (next != slots->count) fail_damaged();
  return slots;
}

const VariantSlots *variant_slots(Reader *reader, uint32_t chunk) {
  const Chunk *words = column_chunk(reader->variants, chunk);
  if (!words) return NULL;
  Arena *arena = &reader->snapshot->commit_arena;
  StoredType *type = reader->type;
  if (!type->variant_slots) type->variant_slots = NEW_ARRAY(arena, const VariantSlots *, reader->chunk_count);
  if (!type->variant_slots[chunk]) type->variant_slots[chunk] = read_slots(arena, words);
  return type->variant_slots[chunk];
}

CellRange variant_further_slots(const VariantSlots *slots, size_t row) {
  if (!bit_get(slots->wide.words, row)) return (CellRange){0, 0};
  // Each row before it has one cell that is not a further word.
  CellRange cells = chunk_cells(slots->words, row);
  size_t first = CHUNK_ROWS + cells.first - chunk_rank(slots->words, row);
  return (CellRange){first, first + cells.end - cells.first - 1};
}

size_t variant_further_slot(const VariantSlots *slots, size_t row, size_t word) {
  CellRange further = variant_further_slots(slots, row);
  if (word > further.end - further.first) fail_damaged();
  return further.first + word - 1;
}

static bool is_of_rows(const VariantSlots *slots, size_t further_slot, const Mask *rows) {
  return bit_get(rows->words, slots->rows[further_slot - CHUNK_ROWS]);
}

void variant_set_clear(VariantSet set) {
  memset(set.bits, 0, set.slots->count * sizeof *set.bits);
}

void variant_set_fill(VariantSet set, const Mask *rows, const uint64_t *among) {
  const uint64_t *from = among ? among : set.slots->all;
  variant_set_clear(set);
  EACH_ROW(row, rows) set.bits[row] = from[row];
  for (size_t slot = CHUNK_ROWS; slot < set.slots->count; slot++)
    if (is_of_rows(set.slots, slot, rows)) set.bits[slot] = from[slot];
}

VariantSet variant_set_of(Arena *arena, const VariantSlots *slots, const RowBlock *block) {
  if (!slots) fail_damaged();
  VariantSet set = {slots, RAW_ARRAY(arena, uint64_t, slots->count)};
  variant_set_fill(set, &block->mask, block->variants);
  return set;
}

void variant_set_keep(VariantSet set, Mask *rows, const uint64_t *other, bool those_in) {
  uint64_t flip = those_in ? 0 : UINT64_MAX;
  Mask left = {0};
  for (size_t i = 0; i < CHUNK_WORDS; i++) {
    uint64_t word = 0;
    EACH_BIT(bit, &rows->words[i], 1)
      word |= (uint64_t)((set.bits[i * 64 + bit] &= other[i * 64 + bit] ^ flip) != 0) << bit;
    left.words[i] = word;
  }
  for (size_t slot = CHUNK_ROWS; slot < set.slots->count; slot++)
    if (is_of_rows(set.slots, slot, rows) && (set.bits[slot] &= other[slot] ^ flip))
      bit_set(left.words, set.slots->rows[slot - CHUNK_ROWS]);
  *rows = left;
}
