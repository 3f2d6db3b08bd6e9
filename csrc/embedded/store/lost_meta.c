#include "embedded/store/lost_meta.h"

#include "base/bits.h"
#include "embedded/store/layout.h"

#include <sys/stat.h>

enum { PAGES_TRIED_FOR_A_SIZE = 4096, HEAD_KEY_BYTES = 5 };

// A page begins with its own number, so it is the size with which most do.
static size_t guess_page_size(int descriptor, size_t file_size) {
  size_t best = 0, most = 0;
  for (size_t size = SMALLEST_PAGE; size <= LARGEST_PAGE; size *= 2) {
    size_t fitting = 0, count = file_size / size, stride = count / PAGES_TRIED_FOR_A_SIZE + 1;
    for (size_t number = META_PAGES; number < count; number += stride) {
      PageHeader header;
      pages_read(&(PageFile){.descriptor = descriptor}, &header, sizeof header, number * size);
      fitting += header.number == number;
    }
    if (fitting > most) most = fitting, best = size;
  }
  return best;
}

// One more than the commit of the head that a leaf begins with, or 0.
static uint64_t rank_of_head(const PageFile *file, const char *page) {
  PageNode node = page_node(file, page, 0);
  if (!node_is_whole(node) || node_overflows(node) || node.key.size != HEAD_KEY_BYTES) return 0;
  Entry entry = {node.key, {node.rest.data, node_value_size(node)}};
  if (key_number(node.key, 0, HEAD_KEY_BYTES) || !text_starts_with(entry.unverified, FILE_SIGNATURE)) return 0;
  Text rest = entry_sound_value(entry);
  if (!rest.data) return 1; // it is damaged, or older than checksums
  rest = text_after(rest, FILE_SIGNATURE.size);
  take_varint(&rest); // the format
  return take_varint(&rest) + 1;
}

// The last commit that has freed pages, if the leaf lists such. Read as a number, no key of the data is so small.
static uint64_t rank_of_free_pages(const PageFile *file, const char *page) {
  size_t count = (((const PageHeader *)page)->lower - sizeof(PageHeader)) / sizeof(uint16_t);
  PageNode node = page_node(file, page, count - 1);
  bool is_list = node_is_whole(node) && node.key.size == sizeof(size_t) && word_at(node.key, 0) <= UINT32_MAX;
  return is_list && !page_problem(file, page, (KeyRange){0}, true) ? word_at(node.key, 0) : 0;
}

typedef struct {
  size_t number;
  uint64_t rank;
} RankedLeaf;

static RankedLeaf best_leaf(const PageFile *file, char *page, uint64_t (*rank_of)(const PageFile *, const char *)) {
  RankedLeaf best = {NO_PAGE, 0};
  for (size_t number = META_PAGES; number < file->page_count; number++) {
    uint64_t rank = page_read(file, number, PAGE_LEAF, page) ? rank_of(file, page) : 0;
    if (rank > best.rank) best = (RankedLeaf){number, rank};
  }
  return best;
}

size_t find_head_leaf(const PageFile *file, char *page) {
  return best_leaf(file, page, rank_of_head).number;
}

static uint64_t *pages_listed_in(Arena *arena, const PageFile *file, size_t leaf, char *page) {
  uint64_t *listed = NEW_ARRAY(arena, uint64_t, words_for(file->page_count));
  Buffer room = {.arena = arena};
  for (size_t i = 0, count = page_read(file, leaf, PAGE_LEAF, page); i < count; i++) {
    Text numbers = node_value(file, page_node(file, page, i), &room);
    for (size_t k = 1; k <= word_at(numbers, 0) && k < numbers.size / sizeof k; k++)
      if (word_at(numbers, k) < file->page_count) bit_set(listed, word_at(numbers, k));
  }
  return listed;
}

// The one branch whose first child that is, or NO_PAGE.
static size_t find_parent(const PageFile *file, const uint64_t *passed_over, size_t child, char *page) {
  size_t parent = NO_PAGE, found = 0;
  for (size_t number = META_PAGES; number < file->page_count; number++)
    if (!bit_get(passed_over, number) && page_read(file, number, PAGE_BRANCH, page) &&
        node_child(page_node(file, page, 0)) == child)
      parent = number, found++;
  return found == 1 ? parent : NO_PAGE;
}

bool meta_recover(Arena *arena, int descriptor, Meta *meta) {
  struct stat status;
  size_t size = fstat(descriptor, &status) ? 0 : (size_t)status.st_size;
  size_t page_size = guess_page_size(descriptor, size);
  if (!page_size) return meta->magic;
  PageFile file = {descriptor, page_size, (size + page_size - 1) / page_size};
  char *page = arena_alloc(arena, page_size);
  RankedLeaf freeing = best_leaf(&file, page, rank_of_free_pages);
  if (meta->magic && meta->free_list.page_size == page_size && meta->commit == MAX(freeing.rank, 1) &&
      meta->data.root != NO_PAGE)
    return true;

  *meta = (Meta){
      .free_list = {.page_size = (uint32_t)page_size, .depth = 1, .entries = UNKNOWN_COUNT, .root = freeing.number},
      .data = {.entries = UNKNOWN_COUNT, .root = NO_PAGE},
      .last_page = SIZE_MAX / LARGEST_PAGE};
  uint64_t *passed_over = pages_listed_in(arena, &file, freeing.number, page);
  for (size_t top = find_head_leaf(&file, page); top != NO_PAGE; top = find_parent(&file, passed_over, top, page)) {
    bit_set(passed_over, top);
    meta->data.root = top;
    meta->data.depth++;
  }
  return true;
}
