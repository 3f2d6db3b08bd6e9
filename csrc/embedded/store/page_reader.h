// Reads single pages of a file (pages.h) into memory, and checks every offset in them before it is used.
#pragma once

#include "base/buffer.h"
#include "embedded/store/pages.h"

typedef struct {
  int descriptor;
  size_t page_size, page_count; // of those that may be used
} PageFile;

// The keys that a page may have: from `low`, and before `high`. Either has no data where there is no bound.
typedef struct {
  Text low, high;
} KeyRange;

typedef struct {
  NodeHeader header;
  Text key;  // has no data if the node does not lie within the page
  Text rest; // of the page
} PageNode;

// How many of the bytes the file has. The others are zeroed.
size_t pages_read(const PageFile *file, void *bytes, size_t size, size_t at);

// How many nodes it has; 0 unless its header is that of a page of that number and kind.
size_t page_read(const PageFile *file, size_t number, uint16_t kind, char *page);

// By its position among the keys, and by its offset in the page.
PageNode page_node(const PageFile *file, const char *page, size_t position);
PageNode page_node_at(const PageFile *file, const char *page, size_t offset);

// What is wrong with the nodes of a page that `page_read` has counted, or NULL if LMDB can safely change it.
const char *page_problem(const PageFile *file, const char *page, KeyRange range, bool has_number_keys);

// In a branch.
size_t node_child(PageNode node);
KeyRange range_of_child(const PageFile *file, const char *page, size_t position, KeyRange range);

// In a leaf.
static inline size_t node_value_size(PageNode node) {
  return node.header.size_low | (size_t)node.header.size_high << 16;
}

static inline bool node_overflows(PageNode node) {
  return node.header.flags == NODE_OVERFLOWS;
}

// Whether the leaf has room for what the node says that it has.
bool node_is_whole(PageNode node);

// Where the value of a whole node lies in the file, if the node is in the page that was read from `page_at`.
size_t node_value_place(const PageFile *file, PageNode node, const char *page, size_t page_at);

// That value, in the page or in `room`. It has no data if it is not all in the file.
Text node_value(const PageFile *file, PageNode node, Buffer *room);

// How many pages a large value has taken; 0 unless the first says what it should. `value` is what `node_value` gave,
// which spares a read, or has no data.
size_t overflow_page_count(const PageFile *file, PageNode node, Text value);

// The number at that position of an array of them, or 0.
static inline size_t word_at(Text text, size_t position) {
  size_t word = 0;
  if (text.size / sizeof word > position) memcpy(&word, text.data + position * sizeof word, sizeof word);
  return word;
}
