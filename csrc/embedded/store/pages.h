// LMDB's file, as its version 0.9 lays it out, for reading it without trusting it.
//
// Pages 0 and 1 each hold a *meta*, and commits overwrite them in turns. A meta names the roots of two B+ trees: the
// data, and the list of free pages, whose keys are the commits that freed them. A branch or leaf page has a header,
// the offsets of its nodes in the order of their keys, free room, and the nodes. A large value lies on overflow pages.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAGE_BRANCH = 1, PAGE_LEAF = 2, PAGE_OVERFLOW = 4, PAGE_META = 8, META_PAGES = 2 };
enum { SMALLEST_PAGE = 512, LARGEST_PAGE = 1 << 15 };

typedef struct {
  size_t number;
  uint16_t unused, kind;
  union {
    struct {
      uint16_t lower, upper; // the ends of the free room
    };
    uint32_t overflow_pages;
  };
} PageHeader;

enum { NODE_OVERFLOWS = 1 }; // its value is the number of a page

// The key follows, and in a leaf the value. In a branch, the three numbers together are the child's page.
typedef struct {
  uint16_t size_low, size_high, flags, key_size;
} NodeHeader;

#define NO_PAGE SIZE_MAX
#define UNKNOWN_COUNT SIZE_MAX // of the entries of a tree whose meta is lost

typedef struct {
  uint32_t page_size; // in the first tree
  uint16_t flags, depth;
  size_t branch_pages, leaf_pages, overflow_pages, entries, root;
} TreeHeader;

typedef struct {
  PageHeader page;
  uint32_t magic, version;
  size_t address, map_size;
  TreeHeader free_list, data;
  size_t last_page, commit;
} Meta;

#define LMDB_MAGIC 0xBEEFC0DEU

// Gives the latest meta that looks sound, and how many of the two do. They count as one if they do not fit together.
int metas_read(int descriptor, Meta *latest);
