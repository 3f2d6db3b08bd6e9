#include "embedded/store/scavenge.h"

#include "base/bits.h"
#include "embedded/store/lost_meta.h"

#include <xxhash.h>

static int gap_order(const void *a, const void *b) {
  Text first = ((const KeySpan *)a)->low, second = ((const KeySpan *)b)->low;
  return first.data && second.data ? text_compare(first, second) : COMPARE(first.data != NULL, second.data != NULL);
}

static bool ends_after(KeySpan gap, Text key) {
  return !gap.high.data || (key.data && text_compare(key, gap.high) < 0);
}

// Leaves them in order and apart. One whose bounds damage has crossed may lie anywhere.
static void unite_gaps(Survey *survey) {
  EACH(gap, survey->gaps)
    if (gap->low.data && !ends_after(*gap, gap->low)) *gap = (KeySpan){0};
  SORT(survey->gaps, gap_order);
  size_t kept = 0;
  EACH(gap, survey->gaps) {
    KeySpan *last = kept ? &survey->gaps.items[kept - 1] : NULL;
    if (!last || (gap->low.data && !ends_after(*last, gap->low)))
      survey->gaps.items[kept++] = *gap;
    else if (!ends_after(*last, gap->high))
      last->high = gap->high;
  }
  survey->gaps.count = kept;
}

bool gaps_touch(const Survey *survey, Text first, Text last) {
  size_t low = 0, high = survey->gaps.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (ends_after(survey->gaps.items[middle], first))
      high = middle;
    else
      low = middle + 1;
  }
  if (low == survey->gaps.count) return false;
  Text start = survey->gaps.items[low].low;
  return !start.data || text_compare(start, last) <= 0;
}

// A tree that was found from its first leaf may be only the first part of the true one.
static void note_gap_after_tree(Survey *survey) {
  const TreeHeader *tree = &survey->meta.data;
  PageNode last = {0};
  for (size_t height = tree->depth, number = tree->root; height > 0; height--, number = node_child(last)) {
    size_t count = page_read(&survey->file, number, height > 1 ? PAGE_BRANCH : PAGE_LEAF, survey->pages);
    last = count ? page_node(&survey->file, survey->pages, count - 1) : (PageNode){0};
  }
  KeySpan gap = {.low = last.key.data ? text_copy(survey->arena, last.key) : last.key};
  *PUSH(survey->arena, survey->gaps) = gap;
}

static bool offer(Survey *survey, Entry entry, size_t at, bool is_certain) {
  Text value = survey_verify(survey, entry);
  if (!value.data) return false;
  survey->take(survey, &(SoundEntry){entry.key, value, (off_t)at + (value.data - entry.unverified.data), is_certain});
  return true;
}

// The node is in the page that was read last. One that is only guessed at must have a checksum, whatever the format.
static bool offer_node(Survey *survey, size_t number, PageNode node, bool is_guess) {
  const PageFile *file = &survey->file;
  if (!node_is_whole(node) || !node.key.size || !gaps_touch(survey, node.key, node.key)) return false;
  if (is_guess && node_overflows(node) && !overflow_page_count(file, node, (Text){0})) return false;
  Entry entry = {node.key, node_value(file, node, &survey->overflow)};
  if (is_guess && !entry_sound_value(entry).data) return false;
  size_t at = node_value_place(file, node, survey->pages, number * file->page_size);
  if (!offer(survey, entry, at, !is_guess && survey->knows_free_pages)) return false;
  for (size_t i = 0, count = node_overflows(node) ? overflow_page_count(file, node, entry.unverified) : 0; i < count;
       i++)
    bit_set(survey->used, word_at(node.rest, 0) + i);
  return true;
}

// The free room of a page can have old entries too.
static void search_damaged_page(Survey *survey, size_t number) {
  const PageFile *file = &survey->file;
  pages_read(file, survey->pages, file->page_size, number * file->page_size);
  for (size_t offset = sizeof(PageHeader); offset < file->page_size; offset += 2)
    offer_node(survey, number, page_node_at(file, survey->pages, offset), true);
}

static void take_if_leaf(Survey *survey, size_t number) {
  size_t count = page_read(&survey->file, number, PAGE_LEAF, survey->pages);
  if (!count) return;
  bit_set(survey->used, number);
  if (page_problem(&survey->file, survey->pages, (KeySpan){0}, false)) bit_set(survey->spoiled, number);
  for (size_t i = 0; i < count; i++) offer_node(survey, number, page_node(&survey->file, survey->pages, i), false);
}

static void free_hash_state(void *state) {
  XXH3_freeState(state);
}

// It ends within its last page, where each size is tried.
static void take_if_large_value(Survey *survey, size_t number, XXH3_state_t *state, KeyGuesser guess_key) {
  const PageFile *file = &survey->file;
  PageHeader header;
  pages_read(file, &header, sizeof header, number * file->page_size);
  if (header.number != number || header.kind != PAGE_OVERFLOW || !header.overflow_pages ||
      header.overflow_pages > file->page_count - number)
    return;
  size_t at = number * file->page_size + sizeof header, room = header.overflow_pages * file->page_size - sizeof header;
  char *bytes = buffer_room(&survey->overflow, room);
  pages_read(file, bytes, room, at);
  size_t size = room - MIN(room, file->page_size + sizeof(Checksum));
  XXH3_64bits_reset(state);
  XXH3_64bits_update(state, bytes, size);
  for (; size + sizeof(Checksum) <= room; XXH3_64bits_update(state, bytes + size++, 1)) {
    Checksum stored;
    memcpy(&stored, bytes + size, sizeof stored);
    Text key = stored ? guess_key(survey, stored - XXH3_64bits_digest(state)) : (Text){0};
    if (!key.data) continue;
    if (gaps_touch(survey, key, key))
      offer(survey, (Entry){key, {bytes, size + sizeof stored}}, at, survey->knows_free_pages);
    return;
  }
}

static bool is_stray(const Survey *survey, size_t number) {
  return !bit_get(survey->used, number) && !bit_get(survey->free, number);
}

static void search_gaps(Survey *survey, KeyGuesser guess_key) {
  const PageFile *file = &survey->file;
  size_t head_leaf = gaps_touch(survey, TEXT("\0"), TEXT("\0\0\0\0\0")) ? find_head_leaf(file, survey->pages) : NO_PAGE;
  if (head_leaf != NO_PAGE && is_stray(survey, head_leaf)) take_if_leaf(survey, head_leaf);
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (is_stray(survey, number)) take_if_leaf(survey, number);
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (bit_get(survey->spoiled, number) || is_stray(survey, number)) search_damaged_page(survey, number);
  void **owned = arena_defer(survey->arena, free_hash_state);
  XXH3_state_t *state = *owned = XXH3_createState();
  if (!state) fail(LIMIT, "out of memory");
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (is_stray(survey, number)) take_if_large_value(survey, number, state, guess_key);
}

void scavenge(Survey *survey, KeyGuesser guess_key) {
  if (!survey_read_meta(survey)) survey->meta = (Meta){0};
  if (survey->is_latest) survey_free_pages(survey);
  if (!survey->is_latest) {
    if (!meta_recover(survey->arena, survey->descriptor, &survey->meta)) return;
    survey_free_pages(survey);
  }
  survey_data(survey);
  if (survey->meta.data.entries == UNKNOWN_COUNT) note_gap_after_tree(survey);
  unite_gaps(survey);
  if (survey->gaps.count) search_gaps(survey, guess_key);
}
