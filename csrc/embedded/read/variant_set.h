// Some variants of the rows of one chunk: for each row a word, with a bit for each of its variants (model/spread.h).
//
// A word lies at its slot. That of a row's first 64 variants is the row itself. The few rows that have more are wide,
// and their further words follow those of all the rows. A row without variants is its own one.
#pragma once

#include "embedded/read/reader.h"

// What slots a chunk has.
typedef struct VariantSlots {
  const Chunk *words; // of COLUMN_VARIANTS
  size_t count;
  uint64_t *all;  // the bits of every variant
  uint16_t *rows; // of the slots from CHUNK_ROWS on
  Mask wide;
} VariantSlots;

// NULL if no row of the chunk has variants.
const VariantSlots *variant_slots(Reader *reader, uint32_t chunk);

// That of a row's `word`.
size_t variant_further_slot(const VariantSlots *slots, size_t row, size_t word);

// From the slot that a cell has stored.
INLINE size_t variant_slot(const VariantSlots *slots, size_t stored) {
  return __builtin_expect(stored < CHUNK_ROWS, true)
             ? stored
             : variant_further_slot(slots, stored % CHUNK_ROWS, stored / CHUNK_ROWS);
}

// The further slots of a row: none unless it is wide.
CellRange variant_further_slots(const VariantSlots *slots, size_t row);

typedef struct {
  const VariantSlots *slots;
  uint64_t *bits;
} VariantSet;

// These write the rows' own slots. Unless the rows are sparse, they clear those of the others between them, so that a
// loop may run over their cells too (`chunk_runs`). `among` is as in a RowBlock.
void variant_set_clear(VariantSet set, const Mask *rows);
void variant_set_fill(VariantSet set, const Mask *rows, const uint64_t *among);

// The variants of a block whose chunk has those slots.
VariantSet variant_set_of(Arena *arena, const VariantSlots *slots, const RowBlock *block);

// Gives each of `rows` its variants `among`. The `tested` rows keep only those that are in `other`, or else those that
// are not, and are dropped if none is left.
void variant_set_narrow(VariantSet set, Mask *rows, const uint64_t *among, const Mask *tested, const uint64_t *other,
                        bool those_in);

// The lanes that say which variants a cell is for.
typedef struct {
  const VariantSlots *slots;
  Lane places, bits;
} Holders;

static inline Holders holders_of(const VariantSlots *slots, const Chunk *chunk, size_t slot_lane) {
  if (!slots) fail_damaged();
  return (Holders){slots, chunk->lanes[slot_lane], chunk->lanes[LANE_HOLDERS]};
}

// Calls an INLINE function with a copy whose widths the compiler knows. Slots take two bytes in all but odd chunks.
#define WITH_KNOWN_HOLDERS(holders, function, ...)                                                                     \
  switch ((holders)->places.width == 2 ? (holders)->bits.width : 0) {                                                  \
    case 1: function(&HOLDERS_OF_WIDTH(holders, 1), __VA_ARGS__); break;                                               \
    case 2: function(&HOLDERS_OF_WIDTH(holders, 2), __VA_ARGS__); break;                                               \
    case 4: function(&HOLDERS_OF_WIDTH(holders, 4), __VA_ARGS__); break;                                               \
    case 8: function(&HOLDERS_OF_WIDTH(holders, 8), __VA_ARGS__); break;                                               \
    default: function(holders, __VA_ARGS__);                                                                           \
  }
#define HOLDERS_OF_WIDTH(holders, bytes)                                                                               \
  ((Holders){(holders)->slots, LANE_OF_WIDTH(&(holders)->places, 2), LANE_OF_WIDTH(&(holders)->bits, bytes)})

INLINE size_t holders_slot(const Holders *holders, size_t cell) {
  return variant_slot(holders->slots, (size_t)lane_at(&holders->places, cell));
}

INLINE uint64_t holders_bits(const Holders *holders, size_t cell) {
  return (uint64_t)lane_at(&holders->bits, cell);
}

// Those of a cell that are among `variants`, which are as in a RowBlock.
INLINE uint64_t holders_among(const Holders *holders, size_t cell, const uint64_t *variants) {
  return holders_bits(holders, cell) & (variants ? variants[holders_slot(holders, cell)] : UINT64_MAX);
}
