// Applies a matcher to one chunk after another. Each constraint looks only at the rows that are still in question, and
// a row's variants are told apart only from the first constraint on which some of them differ.
// spec/catalog/rules/filters_spec.lua holds this and the rule's other forms to one table of cases.
#include "embedded/filter/match_rows.h"
#include "embedded/price/variant_offers.h"
#include "embedded/read/variant_set.h"

typedef struct {
  Run run;
  const VariantSlots *slots; // of the chunk, if it is needed and has some
  VECTOR(uint64_t *) spare;  // room for sets of variants,
  size_t room;               // each of this many slots
} Matching;

static VariantSet take_set(Matching *matching) {
  if (matching->room < matching->slots->count) {
    matching->room = matching->slots->count + CHUNK_ROWS / 16;
    matching->spare.count = 0;
  }
  uint64_t *bits = matching->spare.count ? matching->spare.items[--matching->spare.count]
                                         : RAW_ARRAY(matching->run.reader->source.arena, uint64_t, matching->room);
  return (VariantSet){matching->slots, bits};
}

// What is still in question.
typedef struct {
  Mask rows;
  const uint64_t *variants; // as in a RowBlock
  VariantSet own; // has no bits until variants are told apart here. It is then `variants`, and keeps dropped rows' bits
} Candidates;

static void give_back(Matching *matching, VariantSet set) {
  if (set.bits) *PUSH(matching->run.reader->source.arena, matching->spare) = set.bits;
}

// See variant_set_narrow.
static void keep_variants(Matching *matching, Candidates *candidates, const Mask *tested, VariantSet other,
                          bool those_in) {
  if (!candidates->own.bits) candidates->own = take_set(matching);
  variant_set_narrow(candidates->own, &candidates->rows, candidates->variants, tested, other.bits, those_in);
  candidates->variants = candidates->own.bits;
}

static Candidates part_of(const Candidates *candidates) {
  return (Candidates){candidates->rows, candidates->variants, {0}};
}

// Takes out a part of them, which is then used up.
static void take_out(Matching *matching, Candidates *candidates, const Candidates *part) {
  if (part->own.bits)
    keep_variants(matching, candidates, &part->rows, part->own, false);
  else
    mask_remove(&candidates->rows, &part->rows);
  give_back(matching, part->own);
}

INLINE void mark_each(const Holders *holders, const uint64_t *marked, CellRange segment, uint64_t *restrict passing) {
  for (size_t word = segment.first / 64; word < words_for(segment.end); word++) {
    uint64_t cells = marked[word] & (word == segment.first / 64 ? ~bits_below(segment.first) : UINT64_MAX) &
                     (word == segment.end / 64 ? bits_below(segment.end) : UINT64_MAX);
    EACH_BIT(bit, &cells, 1) passing[holders_slot(holders, word * 64 + bit)] |= holders_bits(holders, word * 64 + bit);
  }
}

static bool has_marks(const uint64_t *marked, CellRange cells) {
  uint64_t any = 0;
  for (size_t word = cells.first / 64; word < words_for(cells.end); word++) any |= marked[word];
  return any;
}

// Adds the variants that have one of the marked cells.
static void mark_holders(const Chunk *chunk, const uint64_t *marked, const Mask *rows, VariantSet set) {
  const Holders holders = holders_of(set.slots, chunk, LANE_VALUE_SLOT);
  uint64_t *passing = set.bits;
  if (!mask_is_sparse(rows)) {
    WITH_KNOWN_HOLDERS(&holders, mark_each, marked, chunk_cell_range(chunk, rows), passing)
    return;
  }
  EACH_ROW(row, rows)
    EACH_CELL(cell, chunk, row)
      passing[holders_slot(&holders, cell)] |= holders_bits(&holders, cell) & -(uint64_t)bit_get(marked, cell);
}

// Gives a set with the variants of `rows` that pass, and perhaps others'. It has no bits if it is sure that none does.
// It drops some of the rows that have none.
static VariantSet passing_variants(Matching *matching, const Matcher *matcher, const Candidates *of, Mask *rows) {
  const Run *run = &matching->run;
  const Chunk *chunk = matcher->column ? column_chunk(matcher->column, run->chunk) : NULL;
  if (matcher->column) mask_keep(rows, chunk ? &chunk->present : &(Mask){0});
  if (mask_is_empty(rows)) return (VariantSet){0};
  const uint64_t *marked = chunk ? match_cells(run, matcher, chunk, rows) : NULL;
  if (marked && !has_marks(marked, chunk_cell_range(chunk, rows))) return (VariantSet){0};

  VariantSet passing = take_set(matching);
  variant_set_clear(passing, rows);
  RowBlock block = {*rows, run->chunk, of->variants};
  if (marked) mark_holders(chunk, marked, rows, passing);
  if (matcher->kind == MATCH_PRICED) variants_mark_priced(run->reader, run->scratch, &block, passing.bits);
  if (matcher->kind == MATCH_OFFER)
    variants_mark_within(run->reader, run->scratch, &block, matcher->amounts, passing.bits);
  if (matcher->kind == MATCH_DISCOUNT)
    variants_mark_discounted(run->reader, run->scratch, &block, matcher->amounts, passing.bits);
  return passing;
}

static void narrow_varying(Matching *matching, const Matcher *matcher, Candidates *candidates) {
  Mask undecided = candidates->rows, passed = candidates->rows;
  match_rows(&matching->run, matcher->children.items[0], &passed);
  candidates->rows = passed;
  if (!matching->slots) return;
  mask_remove(&undecided, &passed);
  mask_keep(&undecided, &matching->slots->words->present);
  VariantSet passing = passing_variants(matching, matcher->children.items[1], candidates, &undecided);
  arena_reset(matching->run.scratch);
  if (!passing.bits) return;
  mask_add(&candidates->rows, &undecided);
  keep_variants(matching, candidates, &undecided, passing, true);
  give_back(matching, passing);
}

static void narrow(Matching *matching, Matcher *matcher, Candidates *candidates);

// Leaves those that none of the children match.
static void reject_matches(Matching *matching, const Matcher *matcher, Candidates *rest) {
  EACH(child, matcher->children) {
    Candidates matched = part_of(rest);
    narrow(matching, *child, &matched);
    take_out(matching, rest, &matched);
    if (mask_is_empty(&rest->rows)) break;
  }
}

static void narrow(Matching *matching, Matcher *matcher, Candidates *candidates) {
  switch (matcher->kind) {
    case MATCH_AND:
      EACH(child, matcher->children) {
        narrow(matching, *child, candidates);
        if (mask_is_empty(&candidates->rows)) return;
      }
      return;
    case MATCH_OR: {
      Candidates rest = part_of(candidates);
      reject_matches(matching, matcher, &rest);
      take_out(matching, candidates, &rest);
      return;
    }
    case MATCH_NOT: reject_matches(matching, matcher, candidates); return;
    case MATCH_ANY_VARIANT: {
      Candidates all = {candidates->rows, NULL, {0}};
      narrow(matching, matcher->children.items[0], &all);
      candidates->rows = all.rows;
      give_back(matching, all.own);
      return;
    }
    case MATCH_VARYING: narrow_varying(matching, matcher, candidates); return;
    default: match_rows(&matching->run, matcher, &candidates->rows);
  }
}

static void add_matches(Matching *matching, Matcher *matcher, RowSet *matches, const RowBlock *block) {
  Reader *reader = matching->run.reader;
  matching->run.chunk = block->chunk;
  matching->slots = matcher->varies ? variant_slots(reader, block->chunk) : NULL;
  Candidates candidates = {block->mask, block->variants, {0}};
  narrow(matching, matcher, &candidates);
  if (mask_is_empty(&candidates.rows))
    give_back(matching, candidates.own);
  else
    *PUSH(reader->source.arena, *matches) = (RowBlock){candidates.rows, block->chunk, candidates.variants};
}

RowSet matcher_run(Reader *reader, Matcher *matcher, const RowSet *among) {
  Matching matching = {.run = {.reader = reader, .scratch = reader->scratch}};
  size_t most = among ? among->count : reader->chunk_count;
  RowSet matches = {RAW_ARRAY(reader->source.arena, RowBlock, most), 0, most};
  if (among) {
    EACH(block, *among) add_matches(&matching, matcher, &matches, block);
    return matches;
  }
  for (uint32_t chunk = match_first_chunk(reader, matcher, 0); chunk < most;
       chunk = match_first_chunk(reader, matcher, chunk + 1)) {
    const Chunk *keys = column_chunk(reader->keys, chunk);
    if (keys) add_matches(&matching, matcher, &matches, &(RowBlock){keys->present, chunk, NULL});
  }
  return matches;
}
