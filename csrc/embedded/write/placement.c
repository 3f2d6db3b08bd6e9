#include "embedded/write/placement.h"

#include "embedded/index/column_id.h"

enum { FILLED_ROWS = CHUNK_ROWS * 7 / 8 };

// An entity that is to get a row.
typedef struct {
  uint32_t position; // of its home in the tree; NO_POSITION puts it last
  int32_t home, pk;
  uint32_t move; // its place among the moves
} Arrival;

typedef VECTOR(Arrival) Arrivals;

// What the commit has made of a chunk so far.
typedef struct {
  Mask used;
  Arrivals overflow;
} Occupancy;

typedef struct {
  const Placement *of;
  Arena *arena, *brief;
  Map chunks; // Occupancy by number
  Moves moves;
  bool *stays; // for each of the changed entities' moves
} Placing;

static bool read_chunk(const Placement *of, ColumnId column, uint32_t number, Chunk *chunk) {
  Key key;
  key_of_chunk(&key, of->type, column, number);
  Text stored = table_get(of->table, &key);
  if (stored.data) chunk_parse(stored, chunk);
  return stored.data;
}

static Occupancy *occupancy_of(Placing *placing, uint32_t number) {
  MapEntry *entry = map_number_entry(placing->arena, &placing->chunks, number);
  if (entry->pointer) return entry->pointer;
  Occupancy *occupancy = entry->pointer = NEW(placing->arena, Occupancy);
  Chunk keys;
  if (read_chunk(placing->of, (ColumnId){.kind = COLUMN_KEY}, number, &keys)) occupancy->used = keys.present;
  return occupancy;
}

static void settle(Placing *placing, const Arrival *arrival, uint32_t row) {
  TypeState *state = placing->of->state;
  placing->moves.items[arrival->move].to = row;
  state->rows = MAX(state->rows, row + 1);
}

// False if the chunk is full.
static bool take_free_row(Placing *placing, const Arrival *arrival, uint32_t chunk) {
  uint64_t *used = occupancy_of(placing, chunk)->used.words;
  for (uint32_t i = 0; i < CHUNK_WORDS; i++) {
    if (used[i] == UINT64_MAX) continue;
    uint32_t row = i * 64 + (uint32_t)__builtin_ctzll(~used[i]);
    bit_set(used, row);
    settle(placing, arrival, chunk * CHUNK_ROWS + row);
    return true;
  }
  return false;
}

static void place_in_turn(Placing *placing, const Arrivals *arrivals) {
  TypeState *state = placing->of->state;
  uint32_t chunk = 0;
  EACH(arrival, *arrivals) {
    bool has_holes = state->count++ < state->rows;
    state->keys_shuffled |= has_holes || arrival->pk < state->last_row_key;
    state->last_row_key = MAX(state->last_row_key, arrival->pk);
    if (!has_holes) settle(placing, arrival, state->rows);
    while (has_holes && !take_free_row(placing, arrival, chunk)) chunk++;
  }
}

static const Field *home_reference(const Placement *of) {
  const Fields *references = &of->schema->fields[REFERENCE];
  if (of->state->home > references->count) fail_damaged();
  return references->items[of->state->home - 1];
}

// 0 if it has none.
static int32_t home_of(Placing *placing, int32_t pk, Record record) {
  const Placement *of = placing->of;
  if (!of->tree) return 0;
  arena_reset(placing->brief);
  const Entity *entity = record_decode(placing->brief, of->schema, pk, record, PART_REFERENCES);
  if (!entity) fail_damaged();
  EACH(reference, entity->references)
    if (reference->field == home_reference(of)) return reference->pk;
  return 0;
}

static Arrival arrival_of(const Placing *placing, int32_t home, size_t move) {
  const Tree *tree = placing->of->tree;
  return (Arrival){home ? tree_find(tree, home) : NO_POSITION, home, placing->moves.items[move].pk, (uint32_t)move};
}

static int arrival_order(const void *left, const void *right) {
  const Arrival *a = left, *b = right;
  return a->position != b->position ? COMPARE(a->position, b->position) : COMPARE(a->pk, b->pk);
}

static int move_order(const void *a, const void *b) {
  return COMPARE(((const Move *)a)->pk, ((const Move *)b)->pk);
}

// The fences, in the order that the tree now has.
typedef struct {
  Fence fence;
  uint32_t position, place;
} Stretch;

typedef VECTOR(Stretch) Stretches;

static int stretch_order(const void *left, const void *right) {
  const Stretch *a = left, *b = right;
  return a->position != b->position ? COMPARE(a->position, b->position) : COMPARE(a->place, b->place);
}

static Stretches read_stretches(const Placing *placing) {
  Fences fences = fences_read(placing->of->table, placing->arena, placing->of->type);
  if (!fences.count) *PUSH(placing->arena, fences) = (Fence){0, 0};
  Stretches stretches = {NEW_ARRAY(placing->arena, Stretch, fences.count), 0, fences.count};
  EACH(fence, fences)
    stretches.items[stretches.count++] =
        (Stretch){*fence, fence->node ? tree_find(placing->of->tree, fence->node) : NO_POSITION,
                  (uint32_t)(fence - fences.items)};
  SORT(stretches, stretch_order);
  return stretches;
}

// A large node fills several chunks, and any of those will do. What finds no room overflows the last.
static void seek_room(Placing *placing, const Stretches *stretches, const Arrivals *arrivals) {
  size_t last = 0, open = 0; // the stretches from `open` on, up to the last, are full
  EACH(arrival, *arrivals) {
    if (arrival == arrivals->items || arrival->position != arrival[-1].position) {
      while (last + 1 < stretches->count && stretches->items[last + 1].position <= arrival->position) last++;
      open = last + 1;
    }
    while (open && !take_free_row(placing, arrival, stretches->items[open - 1].fence.chunk))
      open = stretches->items[open - 1].position == arrival->position ? open - 1 : 0;
    if (!open) *PUSH(placing->arena, occupancy_of(placing, stretches->items[last].fence.chunk)->overflow) = *arrival;
  }
}

// Those that were in the chunk before the commit, and still are.
static void add_residents(Placing *placing, size_t changed, uint32_t number, Arrivals *members) {
  const Placement *of = placing->of;
  Chunk keys, homes;
  if (!read_chunk(of, (ColumnId){.kind = COLUMN_KEY}, number, &keys)) return;
  bool has_homes = read_chunk(of, target_column(home_reference(of)), number, &homes);
  EACH_ROW(row, &keys.present) {
    uint32_t from = number * CHUNK_ROWS + (uint32_t)row;
    Move stay = {(int32_t)lane_at(&keys.lanes[LANE_VALUE], chunk_cells(&keys, row).first), from, from};
    const Move *move = bsearch(&stay, placing->moves.items, changed, sizeof stay, move_order);
    if (move && !placing->stays[move - placing->moves.items]) continue;
    size_t place = move ? (size_t)(move - placing->moves.items) : placing->moves.count;
    if (!move) *PUSH(placing->arena, placing->moves) = stay;
    bool has_home = has_homes && bit_get(homes.present.words, row);
    int32_t home = has_home ? (int32_t)lane_at(&homes.lanes[LANE_VALUE], chunk_cells(&homes, row).first) : 0;
    *PUSH(placing->arena, *members) = arrival_of(placing, home, place);
  }
}

// Hands out the lowest numbers that no chunk has.
typedef struct {
  Numbers taken;
  uint32_t next;
} ChunkNumbers;

static uint32_t take_chunk_number(ChunkNumbers *numbers) {
  while (numbers_have(&numbers->taken, numbers->next)) numbers->next++;
  return numbers->next++;
}

// Shares the members of a chunk out evenly, in the order of the tree, over it and as many new ones as they need.
static void split(Placing *placing, uint32_t number, Arrivals members, ChunkNumbers *numbers, Fences *fences) {
  SORT(members, arrival_order);
  size_t pieces = (members.count + FILLED_ROWS - 1) / FILLED_ROWS;
  for (size_t piece = 0; piece < pieces; piece++) {
    size_t first = members.count * piece / pieces, end = members.count * (piece + 1) / pieces;
    uint32_t chunk = piece ? take_chunk_number(numbers) : number;
    *PUSH(placing->arena, *fences) = (Fence){chunk, members.items[first].home};
    for (size_t i = first; i < end; i++) settle(placing, &members.items[i], chunk * CHUNK_ROWS + (uint32_t)(i - first));
  }
}

static void place_by_tree(Placing *placing, Arrivals arrivals) {
  const Placement *of = placing->of;
  size_t changed = placing->moves.count;
  of->state->count += (uint32_t)arrivals.count;
  of->state->keys_shuffled = true;
  SORT(arrivals, arrival_order);
  Stretches stretches = read_stretches(placing);
  seek_room(placing, &stretches, &arrivals);

  ChunkNumbers numbers = {0};
  EACH(stretch, stretches) *PUSH(placing->arena, numbers.taken) = stretch->fence.chunk;
  numbers_make_set(&numbers.taken);
  // Those that found room in a chunk which then overflowed take part in its split.
  EACH(arrival, arrivals) {
    uint32_t row = placing->moves.items[arrival->move].to;
    Arrivals *overflow = row == NO_ROW ? NULL : &occupancy_of(placing, row / CHUNK_ROWS)->overflow;
    if (overflow && overflow->count) *PUSH(placing->arena, *overflow) = *arrival;
  }
  Fences fences = {0};
  EACH(stretch, stretches) {
    Occupancy *occupancy = map_pointer(map_find_number(&placing->chunks, stretch->fence.chunk));
    if (occupancy && occupancy->overflow.count) {
      add_residents(placing, changed, stretch->fence.chunk, &occupancy->overflow);
      split(placing, stretch->fence.chunk, occupancy->overflow, &numbers, &fences);
    } else if (!occupancy || !mask_is_empty(&occupancy->used)) {
      *PUSH(placing->arena, fences) = stretch->fence;
    }
  }
  fences_write(of->table, placing->arena, of->type, &fences);
  if (placing->moves.count > changed) SORT(placing->moves, move_order);
}

// Frees the rows of those that are deleted or have another home, and returns those that need one.
static Arrivals leave_rows(Placing *placing, const Numbers *keys) {
  const Placement *of = placing->of;
  RowDirectory directory = {of->table, placing->arena, &(KnownChunks){.arena = placing->arena}, of->type, {0}};
  Arrivals arrivals = {0};
  EACH(key, *keys) {
    int32_t pk = (int32_t)*key;
    uint32_t from = row_directory_find(&directory, pk);
    Record after = stored_record_read(of->table, of->type, pk);
    int32_t home = after.bytes.data ? home_of(placing, pk, after) : 0;
    bool stays = from != NO_ROW && after.bytes.data &&
                 (!of->tree || home == home_of(placing, pk, stored_record_read(of->before, of->type, pk)));
    size_t move = placing->moves.count++;
    placing->moves.items[move] = (Move){pk, from, stays ? from : NO_ROW};
    placing->stays[move] = stays;
    if (stays) continue;
    if (from != NO_ROW) {
      bit_clear(occupancy_of(placing, from / CHUNK_ROWS)->used.words, from % CHUNK_ROWS);
      of->state->count--;
    }
    if (after.bytes.data) *PUSH(placing->arena, arrivals) = arrival_of(placing, home, move);
  }
  return arrivals;
}

Moves place_rows(const Placement *placement, Arena *arena, const Numbers *keys) {
  Placing placing = {placement, arena, arena_child(arena),
                     .moves = {RAW_ARRAY(arena, Move, keys->count), 0, keys->count},
                     .stays = RAW_ARRAY(arena, bool, keys->count)};
  Arrivals arrivals = leave_rows(&placing, keys);
  if (!placement->tree)
    place_in_turn(&placing, &arrivals);
  else if (arrivals.count || placing.chunks.count)
    place_by_tree(&placing, arrivals);
  return placing.moves;
}
