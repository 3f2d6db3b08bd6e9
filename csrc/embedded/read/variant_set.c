#include "embedded/read/variant_set.h"
#include "embedded/index/vector.h"

// Of the 64 rows of a word, from how many on it is quicker to work on them all.
enum { ROWS_FOR_VECTORS = 12 };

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

static void clear_further(VariantSet set) {
  memset(set.bits + CHUNK_ROWS, 0, (set.slots->count - CHUNK_ROWS) * sizeof *set.bits);
}

void variant_set_clear(VariantSet set, const Mask *rows) {
  clear_further(set);
  if (mask_is_sparse(rows)) {
    EACH_ROW(row, rows) set.bits[row] = 0;
    return;
  }
  size_t first = mask_first(rows) / 64, last = mask_last(rows) / 64;
  memset(set.bits + first * 64, 0, (last - first + 1) * 64 * sizeof *set.bits);
}

static void fill_stretch(uint64_t *bits, const Mask *rows, const uint64_t *from) {
  for (size_t i = mask_first(rows) / 64, last = mask_last(rows) / 64; i <= last; i++) {
    uint64_t *to = bits + i * 64;
    if (bits_in(rows->words[i]) >= ROWS_FOR_VECTORS && vector_select(to, from + i * 64, rows->words[i])) continue;
    memset(to, 0, 64 * sizeof *to);
    EACH_BIT(bit, &rows->words[i], 1) to[bit] = from[i * 64 + bit];
  }
}

void variant_set_fill(VariantSet set, const Mask *rows, const uint64_t *among) {
  const uint64_t *from = among ? among : set.slots->all;
  clear_further(set);
  if (mask_is_sparse(rows))
    EACH_ROW(row, rows) set.bits[row] = from[row];
  else
    fill_stretch(set.bits, rows, from);
  for (size_t slot = CHUNK_ROWS; slot < set.slots->count; slot++)
    if (is_of_rows(set.slots, slot, rows)) set.bits[slot] = from[slot];
}

VariantSet variant_set_of(Arena *arena, const VariantSlots *slots, const RowBlock *block) {
  if (!slots) fail_damaged();
  VariantSet set = {slots, RAW_ARRAY(arena, uint64_t, slots->count)};
  variant_set_fill(set, &block->mask, block->variants);
  return set;
}

// Of 64 rows. Returns those that have variants left.
static uint64_t narrow_word(uint64_t *to, const uint64_t *from, uint64_t rows, uint64_t tested, const uint64_t *other,
                            uint64_t flip) {
  uint64_t left = 0;
  if (tested && bits_in(rows) >= ROWS_FOR_VECTORS && vector_narrow(to, from, tested, other, flip, &left)) return left;
  uint64_t untested = rows & ~tested;
  EACH_BIT(bit, &untested, 1) to[bit] = from[bit];
  EACH_BIT(bit, &tested, 1) left |= (uint64_t)((to[bit] = from[bit] & (other[bit] ^ flip)) != 0) << bit;
  return left;
}

void variant_set_narrow(VariantSet set, Mask *rows, const uint64_t *among, const Mask *tested, const uint64_t *other,
                        bool those_in) {
  const uint64_t *from = among ? among : set.slots->all;
  uint64_t flip = those_in ? 0 : UINT64_MAX;
  Mask left = {0};
  for (size_t i = 0; i < CHUNK_WORDS; i++)
    if (rows->words[i])
      left.words[i] =
          narrow_word(set.bits + i * 64, from + i * 64, rows->words[i], tested->words[i], other + i * 64, flip);
  for (size_t slot = CHUNK_ROWS; slot < set.slots->count; slot++) {
    if (!is_of_rows(set.slots, slot, rows)) continue;
    set.bits[slot] = from[slot] & (is_of_rows(set.slots, slot, tested) ? other[slot] ^ flip : UINT64_MAX);
    if (set.bits[slot]) bit_set(left.words, set.slots->rows[slot - CHUNK_ROWS]);
  }
  EACH_WORD(i) rows->words[i] &= left.words[i] | ~tested->words[i];
}
