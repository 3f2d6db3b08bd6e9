#include "embedded/store/write_guard.h"

#include "base/bits.h"
#include "base/map.h"
#include "embedded/store/page_scan.h"

#include <assert.h>
#include <sys/stat.h>
#include <unistd.h>

// LMDB has a slot of this size for each reader that the lock file has room for, and leaves a rest alone.
enum { READER_SLOT_BYTES = 64, KEPT_LEAVES = 64 };
enum { LEFT, RIGHT };

typedef struct CheckedPage {
  size_t number, height, count;
  KeyRange range;
  char *branch;       // its bytes; leaves are too many to keep
  uint64_t *verified; // a bit for each entry of a leaf
  size_t unverified;  // of those
  struct CheckedPage *parent;
  struct CheckedPage *beyond[2]; // of that height, with only checked pages in between
  bool is_next_checked;
} CheckedPage;

struct WriteGuard {
  PageScan scan;
  const char *path;
  int lock_file;
  bool has_begun;
  Map checked; // by number
  CheckedPage *last_leaf;
  char *leaves[KEPT_LEAVES];
};

static noreturn void refuse(const WriteGuard *guard, const char *problem) {
  fail(STORAGE, "%s: the catalog is damaged, and is not written to: %s; restore a backup, or make one with --salvage",
       guard->path, problem);
}

static noreturn void refuse_page(const WriteGuard *guard, size_t number, const char *problem) {
  refuse(guard, text_format(guard->scan.arena, "page %zu %s", number, problem));
}

static void refuse_if_scanned_as_damaged(const WriteGuard *guard) {
  if (guard->scan.problems.count) refuse(guard, guard->scan.problems.items[0].data);
}

static Checksum seal_of(const PageScan *scan) {
  return checksum_of_part((Text){(const char *)&scan->meta, sizeof scan->meta}) + scan->free_digest;
}

// -1 if it is not known.
static off_t place_of_seal(const WriteGuard *guard) {
  struct stat status;
  return fstat(guard->lock_file, &status) ? -1 : status.st_size / READER_SLOT_BYTES * READER_SLOT_BYTES;
}

static void write_seal(const WriteGuard *guard, const PageScan *scan) {
  Checksum seal = seal_of(scan);
  (void)!pwrite(guard->lock_file, &seal, sizeof seal, place_of_seal(guard));
}

WriteGuard *guard_new(Arena *arena, const char *path, int data_file, int lock_file) {
  WriteGuard *guard = NEW(arena, WriteGuard);
  *guard = (WriteGuard){{arena, data_file, .skips_values = true}, path, .lock_file = lock_file};
  return guard;
}

// Not before the first touch, so that a restore can take the lock of a damaged file.
static void begin(WriteGuard *guard, bool scans_all) {
  PageScan *scan = &guard->scan;
  if (scan_read_meta(scan)) scan_free_pages(scan);
  refuse_if_scanned_as_damaged(guard);
  Checksum seal = 0;
  if (scans_all || pread(guard->lock_file, &seal, sizeof seal, place_of_seal(guard)) != sizeof seal ||
      seal != seal_of(scan)) {
    scan_data(scan);
    refuse_if_scanned_as_damaged(guard);
    write_seal(guard, scan);
  }
  guard->has_begun = true;
}

void guard_clear(WriteGuard *guard) {
  begin(guard, true);
  guard->scan.meta.data.root = NO_PAGE;
}

static void seal_latest(void *context) {
  const WriteGuard *guard = context;
  assert(guard->has_begun); // a commit writes the head
  PageScan scan = {guard->scan.arena, .descriptor = guard->scan.descriptor, .previous = &guard->scan,
                   .overflow = guard->scan.overflow};
  if (!scan_read_meta(&scan)) return;
  scan_free_pages(&scan);
  if (!scan.problem_count) write_seal(guard, &scan);
}

void guard_seal(WriteGuard *guard) {
  Error error;
  attempt(&error, seal_latest, guard);
}

static const char *read_checked(WriteGuard *guard, CheckedPage *page) {
  const PageScan *scan = &guard->scan;
  char **bytes = page->height > 1 ? &page->branch : &guard->leaves[page->number % KEPT_LEAVES];
  if (*bytes && page->count && ((const PageHeader *)*bytes)->number == page->number) return *bytes;
  if (!*bytes) *bytes = arena_alloc(scan->arena, scan->file.page_size);
  size_t count = page_read(&scan->file, page->number, page->height > 1 ? PAGE_BRANCH : PAGE_LEAF, *bytes);
  const char *problem = !count || (page->count && count != page->count)
                            ? "is not the part of the tree that it should be"
                        : bit_get(scan->free, page->number) ? "is used twice"
                                                            : page_problem(&scan->file, *bytes, page->range, false);
  if (problem) {
    ((PageHeader *)*bytes)->number = NO_PAGE;
    refuse_page(guard, page->number, problem);
  }
  page->count = count;
  return *bytes;
}

static CheckedPage *check_page(WriteGuard *guard, size_t number, CheckedPage *parent, KeyRange range) {
  size_t height = parent ? parent->height - 1 : guard->scan.meta.data.depth;
  Arena *arena = guard->scan.arena;
  CheckedPage *page = map_pointer(map_find_number(&guard->checked, number));
  if (page && (page->parent != parent || page->range.low.data != range.low.data))
    refuse_page(guard, number, "is used twice");
  if (page) return page;
  page = NEW(arena, CheckedPage);
  *page = (CheckedPage){number, height, .range = range, .parent = parent};
  read_checked(guard, page);
  page->unverified = page->count;
  page->verified = NEW_ARRAY(arena, uint64_t, words_for(page->count));
  return map_number_entry(arena, &guard->checked, number)->pointer = page;
}

// The first position from `low` on whose key is above `key`, or with `or_equal` not below it.
static size_t position_after(const PageFile *file, const char *bytes, size_t low, size_t high, Text key,
                             bool or_equal) {
  while (low < high) {
    size_t middle = (low + high) / 2;
    int order = text_compare(page_node(file, bytes, middle).key, key);
    if (order > 0 || (or_equal && !order))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static bool range_has(KeyRange range, Text key, bool just_before) {
  int from_low = range.low.data ? text_compare(key, range.low) : 1,
      from_high = range.high.data ? text_compare(key, range.high) : -1;
  return just_before ? from_low > 0 && from_high <= 0 : from_low >= 0 && from_high < 0;
}

// The page of that height in which the key lies, or what comes just before the key, from a page near it or NULL.
static CheckedPage *find_page(WriteGuard *guard, CheckedPage *page, Text key, size_t height, bool just_before) {
  const PageFile *file = &guard->scan.file;
  while (page && !range_has(page->range, key, just_before)) page = page->parent;
  if (!page) page = check_page(guard, guard->scan.meta.data.root, NULL, (KeyRange){0});
  assert(height >= 1 && height <= page->height);
  while (page->height > height) {
    size_t position = position_after(file, page->branch, 1, page->count, key, just_before) - 1;
    page = check_page(guard, node_child(page_node(file, page->branch, position)), page,
                      range_of_child(file, page->branch, position, page->range));
  }
  return page;
}

// NULL at the end of the tree.
static CheckedPage *check_neighbour(WriteGuard *guard, CheckedPage *page, int side) {
  Text bound = side == LEFT ? page->range.low : page->range.high;
  return bound.data ? find_page(guard, page, bound, page->height, side == LEFT) : NULL;
}

// Each delete can join one more page to those that are changed, so the checked pages around them grow by one too.
static void check_one_further(WriteGuard *guard, CheckedPage *page, int side) {
  CheckedPage *edge = page;
  for (size_t before = guard->checked.count; guard->checked.count == before;) {
    CheckedPage *next = edge->beyond[side] ? edge->beyond[side] : check_neighbour(guard, edge, side);
    if (!next) break;
    edge->beyond[side] = next;
    edge = next;
  }
  for (CheckedPage *passed = page; passed && passed != edge;) {
    CheckedPage *next = passed->beyond[side];
    passed->beyond[side] = edge;
    passed = next;
  }
}

// LMDB frees as many pages as the first of a large value says. It may have more than it needs, but never another's.
static bool has_own_pages(const PageScan *scan, PageNode node, Text value) {
  const PageFile *file = &scan->file;
  size_t first = word_at(node.rest, 0), count = overflow_page_count(file, node, value);
  for (size_t i = 0; i < count; i++) {
    PageHeader header = {0};
    if (i * file->page_size >= sizeof header + node_value_size(node))
      pages_read(file, &header, sizeof header, (first + i) * file->page_size);
    if (header.number == first + i || bit_get(scan->free, first + i)) return false;
  }
  return count;
}

static void verify_entry(WriteGuard *guard, CheckedPage *leaf, const char *bytes, size_t position) {
  PageScan *scan = &guard->scan;
  if (bit_get(leaf->verified, position)) return;
  PageNode node = page_node(&scan->file, bytes, position);
  Text value = node_value(&scan->file, node, &scan->overflow);
  if (node_overflows(node) && !has_own_pages(scan, node, value))
    refuse_page(guard, word_at(node.rest, 0), "does not begin the large value that it should");
  if (!entry_sound_value((Entry){node.key, value}).data)
    refuse_page(guard, leaf->number, "has a value that does not match its checksum");
  bit_set(leaf->verified, position);
  leaf->unverified--;
}

// A key that damage has changed, and that is still in order, lies beside where it belongs. Small values are
// verified all at once, which spares most later searches.
static void verify_around(WriteGuard *guard, CheckedPage *leaf, Text key) {
  const PageFile *file = &guard->scan.file;
  const char *bytes = read_checked(guard, leaf);
  for (size_t i = 0, is_first = leaf->unverified == leaf->count; is_first && i < leaf->count; i++)
    if (!node_overflows(page_node(file, bytes, i))) verify_entry(guard, leaf, bytes, i);
  size_t position = position_after(file, bytes, 0, leaf->count, key, true);
  bool is_found = position < leaf->count && text_equal(page_node(file, bytes, position).key, key);
  if (position < leaf->count) verify_entry(guard, leaf, bytes, position);
  if (position && !is_found) verify_entry(guard, leaf, bytes, position - 1);
}

void guard_touch(WriteGuard *guard, Text key, Touch touch) {
  if (!guard->has_begun) begin(guard, false);
  if (guard->scan.meta.data.root == NO_PAGE) return;
  CheckedPage *leaf = guard->last_leaf = find_page(guard, guard->last_leaf, key, 1, false);
  if (leaf->unverified) verify_around(guard, leaf, key);
  if (touch == TOUCH_ONWARD && !leaf->is_next_checked) {
    check_neighbour(guard, leaf, RIGHT);
    leaf->is_next_checked = true;
  }
  for (CheckedPage *page = leaf; touch == TOUCH_DELETE && page->parent; page = page->parent) {
    check_one_further(guard, page, LEFT);
    check_one_further(guard, page, RIGHT);
  }
}
