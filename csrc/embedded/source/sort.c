// Each ordering is asked only about the rows that those before it left tied, and only where the tie touches the page.
#include "embedded/source/sort.h"

#include "base/deadline.h"
#include "embedded/source/sort_keys.h"

typedef struct {
  Reader *reader;
  Arena *arena;
  KeyMaker *makers; // one for each ordering
  Rows page;
  uint64_t pivots;
} Sorter;

// Positions, counted from the first of the rows in question.
typedef struct {
  size_t first, end;
} Window;

static Window window_after(Window window, size_t passed) {
  return (Window){window.first - MIN(window.first, passed), window.end - MIN(window.end, passed)};
}

// Moves the keys that equal one picked at random to the window that it returns, with the lower ones before it.
static Window partition(Sorter *sorter, SortKey *keys, size_t count, bool descending) {
  deadline_spend(count);
  SortKey pivot = keys[(scramble(++sorter->pivots) >> 32) * count >> 32];
  Window equal = {0, count};
  for (size_t i = 0; i < equal.end;) {
    SortKey key = keys[i];
    int order = sort_key_compare(&key, &pivot, descending);
    size_t other = order > 0 ? --equal.end : order < 0 ? equal.first++ : i;
    keys[i] = keys[other];
    keys[other] = key;
    i += order <= 0;
  }
  return equal;
}

// The window of the keys that equal the one which belongs at `position`.
static Window select_key(Sorter *sorter, SortKey *keys, size_t count, size_t position, bool descending) {
  for (size_t first = 0;;) {
    Window equal = partition(sorter, keys + first, count - first, descending);
    equal = (Window){first + equal.first, first + equal.end};
    if (position < equal.first)
      count = equal.first;
    else if (position >= equal.end)
      first = equal.end;
    else
      return equal;
  }
}

static void sort_level(Sorter *sorter, const KeyMaker *maker, const RowSet *rows, Window window);

static RowSet rows_of(Sorter *sorter, const SortKey *keys, size_t count) {
  Rows rows = {RAW_ARRAY(sorter->arena, uint32_t, count), count, count};
  for (size_t i = 0; i < count; i++) rows.items[i] = keys[i].row;
  return row_set_of(sorter->arena, rows);
}

static void sort_keys(Sorter *sorter, const KeyMaker *maker, SortKey *keys, size_t count, Window window) {
  while (window.first < MIN(window.end, count)) {
    Window equal = partition(sorter, keys, count, maker->ordering->descending);
    sort_keys(sorter, maker, keys, equal.first, window);
    Window of_equal = window_after(window, equal.first);
    size_t tied = equal.end - equal.first;
    bool is_on_page = of_equal.first < MIN(of_equal.end, tied);
    if (is_on_page && tied == 1) *PUSH(sorter->reader->source.arena, sorter->page) = keys[equal.first].row;
    if (is_on_page && tied > 1) {
      RowSet ties = rows_of(sorter, keys + equal.first, tied);
      sort_level(sorter, maker + 1, &ties, of_equal);
    }
    keys += equal.end;
    count -= equal.end;
    window = window_after(window, equal.end);
  }
}

// The best rows so far. Once they are enough to fill the window, no row after the `worst` of them matters.
typedef struct {
  VECTOR(SortKey) better; // than the worst
  bool is_full;
  SortKey worst;
  RowSet ties;    // with the worst
  RowSet keyless; // complete only if it is not full
} Best;

static void tighten(Sorter *sorter, Best *best, size_t wanted, bool descending) {
  Window equal = select_key(sorter, best->better.items, best->better.count, wanted - 1, descending);
  best->is_full = true;
  best->worst = best->better.items[equal.first];
  best->better.count = equal.first;
  best->ties.count = 0;
  // Partitioning has scattered them, and a set takes rows best in order.
  RowSet ties = rows_of(sorter, best->better.items + equal.first, equal.end - equal.first);
  EACH(block, ties) *PUSH(sorter->arena, best->ties) = *block;
}

static void consider(Sorter *sorter, const KeyMaker *maker, Best *best, RowBlock block, size_t wanted) {
  deadline_spend(WORK_OF_A_CHUNK);
  bool descending = maker->ordering->descending;
  SortKey *keys = best->better.items + best->better.count;
  size_t count = key_maker_fill(maker, block.chunk, &block.mask, best->is_full ? &best->worst : NULL, keys);
  if (!best->is_full && !mask_is_empty(&block.mask)) *PUSH(sorter->arena, best->keyless) = block;
  for (size_t i = 0; i < count; i++) {
    int order = best->is_full ? sort_key_compare(&keys[i], &best->worst, descending) : -1;
    if (order < 0) best->better.items[best->better.count++] = keys[i];
    if (order == 0) row_set_add(sorter->arena, &best->ties, keys[i].row);
  }
  if (best->better.count >= 2 * wanted) tighten(sorter, best, wanted, descending);
}

static void take_in_row_order(Sorter *sorter, const RowSet *rows, Window window) {
  EACH(block, *rows)
    for (uint32_t i = 0; i < CHUNK_WORDS && window.end; i++) {
      uint32_t count = bits_in(block->mask.words[i]);
      size_t position = 0;
      if (window.first < count)
        EACH_BIT(bit, &block->mask.words[i], 1) {
          if (position >= window.first && position < window.end)
            *PUSH(sorter->reader->source.arena, sorter->page) = block->chunk * CHUNK_ROWS + i * 64 + (uint32_t)bit;
          position++;
        }
      window = window_after(window, count);
    }
}

// Those that pass the ordering's filter, and then the others.
static void sort_by_filter(Sorter *sorter, const KeyMaker *maker, const RowSet *rows, Window window) {
  RowSet sides[2] = {{0}};
  EACH(block, *rows) {
    RowBlock passing = *block, others = *block;
    mask_keep(&passing.mask, &row_set_block(&maker->chosen, block->chunk)->mask);
    mask_remove(&others.mask, &passing.mask);
    if (!mask_is_empty(&passing.mask)) *PUSH(sorter->arena, sides[0]) = passing;
    if (!mask_is_empty(&others.mask)) *PUSH(sorter->arena, sides[1]) = others;
  }
  sort_level(sorter, maker + 1, &sides[0], window);
  sort_level(sorter, maker + 1, &sides[1], window_after(window, row_set_size(&sides[0])));
}

static void sort_level(Sorter *sorter, const KeyMaker *maker, const RowSet *rows, Window window) {
  if (!rows->count || window.first >= window.end) return;
  if (maker->ordering->kind == ORDER_BY_FILTER) {
    sort_by_filter(sorter, maker, rows, window);
    return;
  }
  if (maker->ordering->kind == ORDER_BY_KEY && !sorter->reader->type->state.keys_shuffled) {
    take_in_row_order(sorter, rows, window);
    return;
  }
  size_t size = row_set_size(rows);
  if (window.first >= size) return;
  Best best = {.better = {RAW_ARRAY(sorter->arena, SortKey, MIN(size, 2 * window.end + CHUNK_ROWS)), 0, 0}};
  // Values often grow with the rows, as dates do. Starting at the better end lets most chunks be passed over.
  size_t last = rows->count - 1;
  bool backwards = key_maker_bound(maker, rows->items[last].chunk) < key_maker_bound(maker, rows->items[0].chunk);
  for (size_t i = 0; i <= last; i++) consider(sorter, maker, &best, rows->items[backwards ? last - i : i], window.end);

  sort_keys(sorter, maker, best.better.items, best.better.count, window);
  RowSet *rest = best.is_full ? &best.ties : &best.keyless;
  row_set_tidy(rest);
  window = window_after(window, best.better.count);
  if (maker->ordering->kind == ORDER_BY_KEY)
    take_in_row_order(sorter, rest, window); // the worst row itself, as keys never tie
  else
    sort_level(sorter, maker + 1, rest, window);
}

Rows sort_rows(Reader *reader, const RowSet *rows, const Orderings *order, size_t first, size_t end) {
  Sorter sorter = {.reader = reader, .arena = reader->source.arena};
  if (first >= end) return sorter.page;
  sorter.makers = RAW_ARRAY(sorter.arena, KeyMaker, order->count);
  for (size_t i = 0; i < order->count; i++) sorter.makers[i] = key_maker_new(reader, &order->items[i], rows);
  sort_level(&sorter, sorter.makers, rows, (Window){first, end});
  return sorter.page;
}
