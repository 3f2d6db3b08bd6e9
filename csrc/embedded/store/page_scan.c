#include "embedded/store/page_scan.h"

#include "base/bits.h"

#include <sys/stat.h>

enum { DEEPEST = 32, MOST_PROBLEMS = 1000 };

// A page, as its parent names it.
typedef struct {
  size_t number, height; // 1 for a leaf
  KeyRange range;
  bool in_free_list, is_certain;
} Visit;

static void complain(PageScan *scan, size_t page, const char *problem) {
  if (scan->problem_count++ < MOST_PROBLEMS)
    *PUSH(scan->arena, scan->problems) = text_of(text_format(scan->arena, "page %zu %s", page, problem));
}

static Text copy_bound(Arena *arena, Text bound) {
  return bound.data ? text_copy(arena, bound) : bound;
}

static void note_gap(PageScan *scan, const Visit *visit) {
  if (visit->in_free_list) return;
  KeyRange gap = {copy_bound(scan->arena, visit->range.low), copy_bound(scan->arena, visit->range.high)};
  *PUSH(scan->arena, scan->gaps) = gap;
}

// False if the page is also free, or in another place. Then it is not known which of the two is wrong.
static bool claim(PageScan *scan, size_t page) {
  bool is_free = bit_get(scan->free, page), is_new = !is_free && !bit_get(scan->used, page);
  bit_set(scan->used, page);
  if (!is_new) complain(scan, page, "is used twice");
  if (is_free) scan->knows_free_pages = false;
  return is_new;
}

// Those at the end of a file may never have been written. Each commit runs this, so a word's bits are set at once.
static void mark_free_pages(PageScan *scan, Text pages) {
  for (size_t i = 0, count = pages.size / sizeof i; i < count;) {
    size_t first = word_at(pages, i), word = first / 64;
    uint64_t bits = 0, repeated = 0;
    for (size_t page; i < count && (page = word_at(pages, i)) / 64 == word; i++) {
      repeated |= bits & (uint64_t)1 << page % 64;
      bits |= (uint64_t)1 << page % 64;
    }
    size_t lowest = word * 64 + (size_t)__builtin_ctzll(bits), highest = word * 64 + 63 - (size_t)__builtin_clzll(bits);
    if (lowest < META_PAGES || highest > scan->meta.last_page)
      complain(scan, lowest < META_PAGES ? lowest : highest, "is not in the file");
    if (word >= words_for(scan->file.page_count)) continue;
    repeated |= bits & (scan->free[word] | scan->used[word]);
    if (repeated) complain(scan, word * 64 + (size_t)__builtin_ctzll(repeated), "is used twice");
    scan->free[word] |= bits;
  }
}

// Of a part of the list of free pages. Digests add up.
typedef struct {
  uint64_t digest;
  size_t entries, last_freeing;
} FreePart;

static FreePart part_so_far(const PageScan *scan) {
  return (FreePart){scan->free_digest, scan->entries, scan->last_freeing};
}

static void keep_part(PageScan *scan, size_t page, FreePart before) {
  if (scan->previous) return;
  FreePart part = {scan->free_digest - before.digest, scan->entries - before.entries, scan->last_freeing};
  map_number_entry(scan->arena, &scan->free_parts, page)->pointer = arena_copy(scan->arena, &part, sizeof part);
}

// A commit changes no page that the one before it uses, so what was found there holds.
static bool take_kept_part(PageScan *scan, size_t page) {
  const FreePart *part = scan->previous ? map_pointer(map_find_number(&scan->previous->free_parts, page)) : NULL;
  if (!part) return false;
  scan->free_digest += part->digest;
  scan->entries += part->entries;
  scan->last_freeing = part->last_freeing;
  return true;
}

// The value is a count, and then that many pages.
static void take_free_pages(PageScan *scan, size_t page, Text key, Text value) {
  size_t count = word_at(value, 0);
  scan->last_freeing = word_at(key, 0);
  if (key.size != sizeof count || count >= value.size / sizeof count) {
    complain(scan, page, "has a damaged list of free pages");
    return;
  }
  Checksum of_pages = checksum_of_part((Text){value.data, (count + 1) * sizeof count});
  scan->free_digest += scramble(of_pages + scan->last_freeing);
  if (!scan->previous) mark_free_pages(scan, (Text){value.data + sizeof count, count * sizeof count});
}

Text scan_verify(PageScan *scan, Entry entry) {
  if (!entry.unverified.data) return entry.unverified;
  return scan->verifier ? scan->verifier->sound_value(scan->verifier, entry) : entry_sound_value(entry);
}

// Whether the pages are the node's alone. Its checksum decides on the value, whatever they say.
static bool claim_overflow(PageScan *scan, PageNode node, Text value) {
  size_t first = word_at(node.rest, 0), count = overflow_page_count(&scan->file, node, value), claimed = 0;
  if (!count) complain(scan, first, "does not begin the large value that it should");
  while (claimed < count && claim(scan, first + claimed)) claimed++;
  return claimed == count;
}

static void visit_free_entry(PageScan *scan, size_t page, PageNode node) {
  if (node_overflows(node) && take_kept_part(scan, word_at(node.rest, 0))) return;
  FreePart before = part_so_far(scan);
  scan->entries++;
  Text value = node_value(&scan->file, node, &scan->overflow);
  if (node_overflows(node)) claim_overflow(scan, node, value);
  take_free_pages(scan, page, node.key, value);
  if (node_overflows(node)) keep_part(scan, word_at(node.rest, 0), before);
}

static void visit_entry(PageScan *scan, const Visit *visit, const char *page, PageNode node) {
  scan->entries++;
  Entry entry = {node.key, scan->skips_values ? (Text){0} : node_value(&scan->file, node, &scan->overflow)};
  bool is_certain = (!node_overflows(node) || claim_overflow(scan, node, entry.unverified)) && visit->is_certain;
  if (scan->skips_values) return;
  Text value = scan_verify(scan, entry);
  if (!value.data) complain(scan, visit->number, "has a value that does not match its checksum");
  if (!value.data || !scan->take) return;
  size_t at = node_value_place(&scan->file, node, page, visit->number * scan->file.page_size);
  scan->take(scan, &(SoundEntry){node.key, value, (off_t)at + (value.data - entry.unverified.data), is_certain});
}

static void visit_page(PageScan *scan, Visit visit) {
  if (visit.in_free_list && take_kept_part(scan, visit.number)) return;
  FreePart before = part_so_far(scan);
  const PageFile *file = &scan->file;
  char *page = scan->pages + (visit.height - 1) * file->page_size;
  size_t problems_before = scan->problem_count;
  size_t count = page_read(file, visit.number, visit.height > 1 ? PAGE_BRANCH : PAGE_LEAF, page);
  if (!count || bit_get(scan->used, visit.number)) {
    complain(scan, visit.number, count ? "is used twice" : "is not the part of the tree that it should be");
    note_gap(scan, &visit);
    return;
  }
  visit.is_certain &= claim(scan, visit.number);
  const char *problem = page_problem(file, page, visit.range, visit.in_free_list);
  if (problem) complain(scan, visit.number, problem);
  bool is_sound = scan->problem_count == problems_before;
  for (size_t i = 0; i < count; i++) {
    PageNode node = page_node(file, page, i);
    if (visit.height == 1 && node_is_whole(node) && visit.in_free_list)
      visit_free_entry(scan, visit.number, node);
    else if (visit.height == 1 && node_is_whole(node))
      visit_entry(scan, &visit, page, node);
    else if (visit.height > 1 && node.key.data)
      visit_page(scan, (Visit){node_child(node), visit.height - 1, range_of_child(file, page, i, visit.range),
                               visit.in_free_list, visit.is_certain});
  }
  if (visit.in_free_list) keep_part(scan, visit.number, before);
  if (visit.height > 1 ? is_sound : scan->problem_count == problems_before) return;
  if (visit.height == 1) bit_set(scan->spoiled, visit.number);
  note_gap(scan, &visit);
}

// Whether it is sound. A tree whose meta is lost has no count of its entries.
static bool visit_tree(PageScan *scan, const TreeHeader *tree) {
  size_t problems_before = scan->problem_count;
  Visit root = {tree->root, tree->depth, .in_free_list = tree == &scan->meta.free_list, .is_certain = true};
  bool has_root = tree->root != NO_PAGE && tree->depth && tree->depth <= DEEPEST;
  scan->entries = 0;
  if (has_root) visit_page(scan, root);
  if (scan->problem_count > problems_before) return false;
  if (tree->entries == UNKNOWN_COUNT) return true;
  if (scan->entries == tree->entries && (tree->entries || (tree->root == NO_PAGE && !tree->depth))) return true;
  complain(scan, scan->meta.page.number, "counts other entries than its tree has");
  note_gap(scan, &root);
  return false;
}

bool scan_read_meta(PageScan *scan) {
  int sound_metas = metas_read(scan->descriptor, &scan->meta);
  scan->is_latest = sound_metas == META_PAGES;
  if (!scan->is_latest) complain(scan, 0, "or 1 is damaged, so the last commit may be missing");
  return sound_metas;
}

void scan_free_pages(PageScan *scan) {
  const Meta *meta = &scan->meta;
  struct stat status;
  size_t page_size = meta->free_list.page_size, size = fstat(scan->descriptor, &status) ? 0 : (size_t)status.st_size;
  scan->file = (PageFile){scan->descriptor, page_size, MIN(meta->last_page + 1, (size + page_size - 1) / page_size)};
  size_t words = words_for(scan->file.page_count);
  scan->used = NEW_ARRAY(scan->arena, uint64_t, 3 * words);
  scan->free = scan->used + words;
  scan->spoiled = scan->free + words;
  scan->pages = arena_alloc(scan->arena, MIN(MAX(meta->free_list.depth, meta->data.depth) + 1, DEEPEST) * page_size);
  scan->overflow.arena = scan->arena;
  scan->free_digest = scan->last_freeing = 0;
  scan->free_parts = (Map){0};

  scan->knows_free_pages = visit_tree(scan, &meta->free_list) && meta->free_list.entries != UNKNOWN_COUNT;
  // Each commit but the first frees the root before it.
  if (scan->knows_free_pages && (meta->commit > 1 || scan->last_freeing) && scan->last_freeing != meta->commit) {
    complain(scan, meta->page.number, "has another number than its commit, so the last one may be missing");
    scan->is_latest = false;
  }
}

void scan_data(PageScan *scan) {
  visit_tree(scan, &scan->meta.data);
}

void scan_run(PageScan *scan) {
  if (!scan_read_meta(scan)) return;
  scan_free_pages(scan);
  scan_data(scan);
}
