#include "embedded/store/page_reader.h"

#include "base/bits.h"
#include "embedded/store/entry.h"

#include <unistd.h>

size_t pages_read(const PageFile *file, void *bytes, size_t size, size_t at) {
  ssize_t outcome = pread(file->descriptor, bytes, size, (off_t)at);
  size_t found = outcome < 0 ? 0 : (size_t)outcome;
  memset((char *)bytes + found, 0, size - found);
  return found;
}

static size_t node_count(const char *page) {
  return (((const PageHeader *)page)->lower - sizeof(PageHeader)) / sizeof(uint16_t);
}

static size_t node_offset(const char *page, size_t position) {
  return ((const uint16_t *)(page + sizeof(PageHeader)))[position];
}

size_t page_read(const PageFile *file, size_t number, uint16_t kind, char *page) {
  const PageHeader *header = (const PageHeader *)page;
  if (number < META_PAGES || number >= file->page_count ||
      pages_read(file, page, file->page_size, number * file->page_size) < file->page_size)
    return 0;
  bool is_sound = header->number == number && header->kind == kind && header->lower >= sizeof *header &&
                  header->lower % 2 == 0 && header->lower <= header->upper && header->upper <= file->page_size;
  return is_sound ? node_count(page) : 0;
}

PageNode page_node_at(const PageFile *file, const char *page, size_t offset) {
  PageNode node = {0};
  if (offset % 2 || offset + sizeof node.header > file->page_size) return node;
  memcpy(&node.header, page + offset, sizeof node.header);
  Text rest = {page + offset + sizeof node.header, file->page_size - offset - sizeof node.header};
  if (node.header.key_size > MIN(rest.size, (size_t)MAX_KEY_BYTES)) return node;
  node.key = (Text){rest.data, node.header.key_size};
  node.rest = text_after(rest, node.key.size);
  return node;
}

PageNode page_node(const PageFile *file, const char *page, size_t position) {
  size_t offset = node_offset(page, position);
  return offset < ((const PageHeader *)page)->upper ? (PageNode){0} : page_node_at(file, page, offset);
}

static size_t size_in_leaf(PageNode node) {
  return node_overflows(node) ? sizeof(size_t) : node_value_size(node);
}

bool node_is_whole(PageNode node) {
  return node.key.data && (!node.header.flags || node_overflows(node)) && size_in_leaf(node) <= node.rest.size;
}

static bool precedes(Text a, Text b, bool are_numbers) {
  return are_numbers ? word_at(a, 0) < word_at(b, 0) : text_compare(a, b) < 0;
}

// LMDB keeps the nodes side by side, from the free room to the end of the page, and moves them by their sizes.
static bool nodes_fill_their_room(const PageFile *file, const char *page) {
  const PageHeader *header = (const PageHeader *)page;
  uint64_t starts[LARGEST_PAGE / 2 / 64] = {0};
  size_t left = node_count(page), offset = header->upper;
  for (size_t i = 0; i < left; i++) bit_set(starts, node_offset(page, i) / 2);
  for (; left && offset < file->page_size && bit_get(starts, offset / 2); left--) {
    PageNode node = page_node_at(file, page, offset);
    offset += sizeof node.header + node.key.size + (header->kind == PAGE_LEAF ? size_in_leaf(node) : 0);
    offset += offset % 2;
  }
  return !left && offset == file->page_size;
}

const char *page_problem(const PageFile *file, const char *page, KeyRange range, bool has_number_keys) {
  bool is_leaf = ((const PageHeader *)page)->kind == PAGE_LEAF;
  Text previous = {0};
  for (size_t i = 0; i < node_count(page); i++) {
    PageNode node = page_node(file, page, i);
    if (!node.key.data) return "has an entry outside it";
    if (is_leaf && !node_is_whole(node)) return "has a damaged entry";
    if (!is_leaf && !i) continue; // a branch's first child begins where the branch does
    if ((previous.data && !precedes(previous, node.key, has_number_keys)) ||
        (range.low.data && precedes(node.key, range.low, has_number_keys)) ||
        (range.high.data && !precedes(node.key, range.high, has_number_keys)))
      return "has a key out of order";
    previous = node.key;
  }
  return nodes_fill_their_room(file, page) ? NULL : "has entries that do not fit together";
}

size_t node_child(PageNode node) {
  return (size_t)(node.header.size_low | (uint64_t)node.header.size_high << 16 | (uint64_t)node.header.flags << 32);
}

KeyRange range_of_child(const PageFile *file, const char *page, size_t position, KeyRange range) {
  return (KeyRange){position ? page_node(file, page, position).key : range.low,
                    position + 1 < node_count(page) ? page_node(file, page, position + 1).key : range.high};
}

static size_t overflow_place(const PageFile *file, PageNode node) {
  return word_at(node.rest, 0) * file->page_size + sizeof(PageHeader);
}

size_t node_value_place(const PageFile *file, PageNode node, const char *page, size_t page_at) {
  return node_overflows(node) ? overflow_place(file, node) : page_at + (size_t)(node.rest.data - page);
}

Text node_value(const PageFile *file, PageNode node, Buffer *room) {
  size_t size = node_value_size(node), first = word_at(node.rest, 0);
  if (!node_overflows(node)) return (Text){node.rest.data, size};
  if (first >= file->page_count || size / file->page_size >= file->page_count - first) return (Text){0};
  size_t whole = sizeof(PageHeader) + size;
  char *bytes = buffer_room(room, whole);
  bool is_there = pages_read(file, bytes, whole, first * file->page_size) == whole;
  return is_there ? (Text){bytes + sizeof(PageHeader), size} : (Text){0};
}

size_t overflow_page_count(const PageFile *file, PageNode node, Text value) {
  PageHeader header;
  size_t first = word_at(node.rest, 0);
  if (first < META_PAGES || first >= file->page_count) return 0;
  if (value.data)
    memcpy(&header, value.data - sizeof header, sizeof header);
  else
    pages_read(file, &header, sizeof header, first * file->page_size);
  bool is_sound = header.number == first && header.kind == PAGE_OVERFLOW &&
                  header.overflow_pages <= file->page_count - first &&
                  sizeof header + node_value_size(node) <= header.overflow_pages * file->page_size;
  return is_sound ? header.overflow_pages : 0;
}
