#include "embedded/store/scavenge.h"

#include "base/bits.h"
#include "embedded/store/lost_meta.h"

#include <xxhash.h>

static int gap_order(const void *a, const void *b) {
  Text first = ((const KeyRange *)a)->low, second = ((const KeyRange *)b)->low;
  return first.data && second.data ? text_compare(first, second) : COMPARE(first.data != NULL, second.data != NULL);
}

static bool ends_after(KeyRange gap, Text key) {
  return !gap.high.data || (key.data && text_compare(key, gap.high) < 0);
}

// Leaves them in order and apart. One whose bounds damage has crossed may lie anywhere.
static void unite_gaps(PageScan *scan) {
  EACH(gap, scan->gaps)
    if (gap->low.data && !ends_after(*gap, gap->low)) *gap = (KeyRange){0};
  SORT(scan->gaps, gap_order);
  size_t kept = 0;
  EACH(gap, scan->gaps) {
    KeyRange *last = kept ? &scan->gaps.items[kept - 1] : NULL;
    if (!last || (gap->low.data && !ends_after(*last, gap->low)))
      scan->gaps.items[kept++] = *gap;
    else if (!ends_after(*last, gap->high))
      last->high = gap->high;
  }
  scan->gaps.count = kept;
}

bool gaps_touch(const PageScan *scan, Text first, Text last) {
  size_t low = 0, high = scan->gaps.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (ends_after(scan->gaps.items[middle], first))
      high = middle;
    else
      low = middle + 1;
  }
  if (low == scan->gaps.count) return false;
  Text start = scan->gaps.items[low].low;
  return !start.data || text_compare(start, last) <= 0;
}

// A tree that was found from its first leaf may be only the first part of the true one.
static void note_gap_after_tree(PageScan *scan) {
  const TreeHeader *tree = &scan->meta.data;
  PageNode last = {0};
  for (size_t height = tree->depth, number = tree->root; height > 0; height--, number = node_child(last)) {
    size_t count = page_read(&scan->file, number, height > 1 ? PAGE_BRANCH : PAGE_LEAF, scan->pages);
    last = count ? page_node(&scan->file, scan->pages, count - 1) : (PageNode){0};
  }
  KeyRange gap = {.low = last.key.data ? text_copy(scan->arena, last.key) : last.key};
  *PUSH(scan->arena, scan->gaps) = gap;
}

static bool offer(PageScan *scan, Entry entry, size_t at, bool is_certain) {
  Text value = scan_verify(scan, entry);
  if (!value.data) return false;
  scan->take(scan, &(SoundEntry){entry.key, value, (off_t)at + (value.data - entry.unverified.data), is_certain});
  return true;
}

// The node is in the page that was read last. One that is only guessed at must have a checksum, whatever the format.
static bool offer_node(PageScan *scan, size_t number, PageNode node, bool is_guess) {
  const PageFile *file = &scan->file;
  if (!node_is_whole(node) || !node.key.size || !gaps_touch(scan, node.key, node.key)) return false;
  if (is_guess && node_overflows(node) && !overflow_page_count(file, node, (Text){0})) return false;
  Entry entry = {node.key, node_value(file, node, &scan->overflow)};
  if (is_guess && !entry_sound_value(entry).data) return false;
  size_t at = node_value_place(file, node, scan->pages, number * file->page_size);
  if (!offer(scan, entry, at, !is_guess && scan->knows_free_pages)) return false;
  for (size_t i = 0, count = node_overflows(node) ? overflow_page_count(file, node, entry.unverified) : 0; i < count;
       i++)
    bit_set(scan->used, word_at(node.rest, 0) + i);
  return true;
}

// The free room of a page can have old entries too.
static void search_damaged_page(PageScan *scan, size_t number) {
  const PageFile *file = &scan->file;
  pages_read(file, scan->pages, file->page_size, number * file->page_size);
  for (size_t offset = sizeof(PageHeader); offset < file->page_size; offset += 2)
    offer_node(scan, number, page_node_at(file, scan->pages, offset), true);
}

static void take_if_leaf(PageScan *scan, size_t number) {
  size_t count = page_read(&scan->file, number, PAGE_LEAF, scan->pages);
  if (!count) return;
  bit_set(scan->used, number);
  if (page_problem(&scan->file, scan->pages, (KeyRange){0}, false)) bit_set(scan->spoiled, number);
  for (size_t i = 0; i < count; i++) offer_node(scan, number, page_node(&scan->file, scan->pages, i), false);
}

static void free_hash_state(void *state) {
  XXH3_freeState(state);
}

// It ends within its last page, where each size is tried.
static void take_if_large_value(PageScan *scan, size_t number, XXH3_state_t *state, KeyGuesser guess_key) {
  const PageFile *file = &scan->file;
  PageHeader header;
  pages_read(file, &header, sizeof header, number * file->page_size);
  if (header.number != number || header.kind != PAGE_OVERFLOW || !header.overflow_pages ||
      header.overflow_pages > file->page_count - number)
    return;
  size_t at = number * file->page_size + sizeof header, room = header.overflow_pages * file->page_size - sizeof header;
  char *bytes = buffer_room(&scan->overflow, room);
  pages_read(file, bytes, room, at);
  size_t size = room - MIN(room, file->page_size + sizeof(Checksum));
  XXH3_64bits_reset(state);
  XXH3_64bits_update(state, bytes, size);
  for (; size + sizeof(Checksum) <= room; XXH3_64bits_update(state, bytes + size++, 1)) {
    Checksum stored;
    memcpy(&stored, bytes + size, sizeof stored);
    Text key = stored ? guess_key(scan, stored - XXH3_64bits_digest(state)) : (Text){0};
    if (!key.data) continue;
    if (gaps_touch(scan, key, key))
      offer(scan, (Entry){key, {bytes, size + sizeof stored}}, at, scan->knows_free_pages);
    return;
  }
}

static bool is_stray(const PageScan *scan, size_t number) {
  return !bit_get(scan->used, number) && !bit_get(scan->free, number);
}

static void search_gaps(PageScan *scan, KeyGuesser guess_key) {
  const PageFile *file = &scan->file;
  size_t head_leaf = gaps_touch(scan, TEXT("\0"), TEXT("\0\0\0\0\0")) ? find_head_leaf(file, scan->pages) : NO_PAGE;
  if (head_leaf != NO_PAGE && is_stray(scan, head_leaf)) take_if_leaf(scan, head_leaf);
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (is_stray(scan, number)) take_if_leaf(scan, number);
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (bit_get(scan->spoiled, number) || is_stray(scan, number)) search_damaged_page(scan, number);
  void **owned = arena_defer(scan->arena, free_hash_state);
  XXH3_state_t *state = *owned = XXH3_createState();
  if (!state) fail(LIMIT, "out of memory");
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (is_stray(scan, number)) take_if_large_value(scan, number, state, guess_key);
}

void scavenge(PageScan *scan, KeyGuesser guess_key) {
  if (!scan_read_meta(scan)) scan->meta = (Meta){0};
  if (scan->is_latest) scan_free_pages(scan);
  if (!scan->is_latest) {
    if (!meta_recover(scan->arena, scan->descriptor, &scan->meta)) return;
    scan_free_pages(scan);
  }
  scan_data(scan);
  if (scan->meta.data.entries == UNKNOWN_COUNT) note_gap_after_tree(scan);
  unite_gaps(scan);
  if (scan->gaps.count) search_gaps(scan, guess_key);
}
