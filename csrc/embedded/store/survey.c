#include "embedded/store/survey.h"

#include "base/bits.h"
#include "base/buffer.h"
#include "embedded/store/pages.h"

#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST = 32, MOST_PROBLEMS = 1000 };

typedef struct {
  Survey *survey;
  Meta meta;
  size_t page_size, page_count; // of those that the commit may use and the file has
  uint64_t *claimed;            // a bit for each: it is in a tree, or free
  char *pages;                  // room for one at each depth
  Buffer overflow;
  bool in_free_list;
  size_t entries, last_freeing, problem_count;
} Surveyor;

// The keys that a page may have: from `low`, and before `high`. Either has no data where there is no bound.
typedef struct {
  Text low, high;
} KeySpan;

static bool complain(Surveyor *surveyor, size_t page, const char *problem) {
  Survey *survey = surveyor->survey;
  if (surveyor->problem_count++ < MOST_PROBLEMS)
    *PUSH(survey->arena, survey->problems) = text_of(text_format(survey->arena, "page %zu %s", page, problem));
  return false;
}

static bool read_at(const Surveyor *surveyor, void *bytes, size_t size, size_t at) {
  return pread(surveyor->survey->descriptor, bytes, size, (off_t)at) == (ssize_t)size;
}

static bool claim(Surveyor *surveyor, size_t page) {
  if (page < META_PAGES || page >= surveyor->page_count) return complain(surveyor, page, "is not in the file");
  if (bit_get(surveyor->claimed, page)) return complain(surveyor, page, "is used twice");
  bit_set(surveyor->claimed, page);
  return true;
}

static size_t word_at(Text text, size_t position) {
  size_t word = 0;
  if (text.size / sizeof word > position) memcpy(&word, text.data + position * sizeof word, sizeof word);
  return word;
}

static bool precedes(const Surveyor *surveyor, Text a, Text b) {
  return surveyor->in_free_list ? word_at(a, 0) < word_at(b, 0) : text_compare(a, b) < 0;
}

// The value is a count, and then that many pages. Those at the end of a file may never have been written.
static void take_free_pages(Surveyor *surveyor, size_t page, Text key, Text value) {
  size_t count = word_at(value, 0);
  surveyor->last_freeing = word_at(key, 0);
  if (key.size != sizeof count || count >= value.size / sizeof count) {
    complain(surveyor, page, "has a damaged list of free pages");
    return;
  }
  for (size_t i = 1; i <= count; i++) {
    size_t free_page = word_at(value, i);
    if (free_page < surveyor->page_count || free_page > surveyor->meta.last_page) claim(surveyor, free_page);
  }
}

static void take_data(Surveyor *surveyor, size_t page, Entry entry, size_t at) {
  Survey *survey = surveyor->survey;
  Text value = survey->verifier ? survey->verifier->sound_value(survey->verifier, entry) : entry_sound_value(entry);
  if (!value.data)
    complain(surveyor, page, "has a value that does not match its checksum");
  else if (survey->take)
    survey->take(survey, entry.key, value, (off_t)at + (value.data - entry.unverified.data));
}

static bool read_overflow(Surveyor *surveyor, size_t first, Text *value) {
  PageHeader header;
  if (first >= surveyor->page_count || !read_at(surveyor, &header, sizeof header, first * surveyor->page_size) ||
      header.number != first || header.kind != PAGE_OVERFLOW || header.overflow_pages > surveyor->page_count - first ||
      sizeof header + value->size > header.overflow_pages * surveyor->page_size)
    return complain(surveyor, first, "does not begin the large value that it should");
  for (size_t i = 0; i < header.overflow_pages && claim(surveyor, first + i);) i++;
  char *room = buffer_room(&surveyor->overflow, value->size);
  value->data = room;
  return read_at(surveyor, room, value->size, first * surveyor->page_size + sizeof header) ||
         complain(surveyor, first, "cannot be read");
}

typedef struct {
  NodeHeader header;
  Text key, rest; // of the page
} PageNode;

// `key.data` is NULL if it does not lie within the page.
static PageNode node_at(const Surveyor *surveyor, const char *page, size_t position) {
  const PageHeader *header = (const PageHeader *)page;
  size_t at = ((const uint16_t *)(header + 1))[position];
  PageNode node = {0};
  if (at < header->upper || at % 2 || at + sizeof node.header > surveyor->page_size) return node;
  memcpy(&node.header, page + at, sizeof node.header);
  Text rest = {page + at + sizeof node.header, surveyor->page_size - at - sizeof node.header};
  if (node.header.key_size > MIN(rest.size, (size_t)MAX_KEY_BYTES)) return node;
  node.key = (Text){rest.data, node.header.key_size};
  node.rest = text_after(rest, node.key.size);
  return node;
}

static void visit_entry(Surveyor *surveyor, const char *page, PageNode node) {
  size_t number = ((const PageHeader *)page)->number;
  Text value = {node.rest.data, node.header.size_low | (size_t)node.header.size_high << 16};
  size_t at = number * surveyor->page_size + (size_t)(value.data - page);
  bool overflows = node.header.flags == NODE_OVERFLOWS;
  if ((node.header.flags && !overflows) || node.rest.size < (overflows ? sizeof(size_t) : value.size)) {
    complain(surveyor, number, "has a damaged entry");
  } else if (!overflows || read_overflow(surveyor, word_at(node.rest, 0), &value)) {
    if (overflows) at = word_at(node.rest, 0) * surveyor->page_size + sizeof(PageHeader);
    if (surveyor->in_free_list)
      take_free_pages(surveyor, number, node.key, value);
    else
      take_data(surveyor, number, (Entry){node.key, value}, at);
  }
  surveyor->entries++;
}

// How many nodes it has; 0 unless it is a sound page of that kind.
static size_t read_page(const Surveyor *surveyor, size_t number, uint16_t kind, char *page) {
  const PageHeader *header = (const PageHeader *)page;
  if (!read_at(surveyor, page, surveyor->page_size, number * surveyor->page_size) || header->number != number ||
      header->kind != kind || header->lower < sizeof *header || header->lower % 2 || header->lower > header->upper)
    return 0;
  return header->upper <= surveyor->page_size ? (header->lower - sizeof *header) / sizeof(uint16_t) : 0;
}

static size_t child_of(PageNode node) {
  return (size_t)(node.header.size_low | (uint64_t)node.header.size_high << 16 | (uint64_t)node.header.flags << 32);
}

// `height` is 1 for a leaf.
static void visit(Surveyor *surveyor, size_t number, size_t height, KeySpan span) {
  char *page = surveyor->pages + (height - 1) * surveyor->page_size;
  size_t count =
      number < surveyor->page_count ? read_page(surveyor, number, height > 1 ? PAGE_BRANCH : PAGE_LEAF, page) : 0;
  if (!count) complain(surveyor, number, "is not the part of the tree that it should be");
  if (!count || !claim(surveyor, number)) return;
  Text previous = {0};
  for (size_t i = 0; i < count; i++) {
    PageNode node = node_at(surveyor, page, i);
    if (!node.key.data) {
      complain(surveyor, number, "has an entry outside it");
      continue;
    }
    bool has_key = height == 1 || i > 0; // a branch's first child begins where the branch does
    if (has_key && ((previous.data && !precedes(surveyor, previous, node.key)) ||
                    (span.low.data && precedes(surveyor, node.key, span.low)) ||
                    (span.high.data && !precedes(surveyor, node.key, span.high))))
      complain(surveyor, number, "has a key out of order");
    if (has_key) previous = node.key;
    if (height == 1)
      visit_entry(surveyor, page, node);
    else
      visit(surveyor, child_of(node), height - 1,
            (KeySpan){has_key ? node.key : span.low, i + 1 < count ? node_at(surveyor, page, i + 1).key : span.high});
  }
}

// Whether it is sound.
static bool visit_tree(Surveyor *surveyor, const TreeHeader *tree) {
  size_t problems_before = surveyor->problem_count;
  surveyor->in_free_list = tree == &surveyor->meta.free_list;
  surveyor->entries = 0;
  if (tree->root != NO_PAGE && tree->depth && tree->depth <= DEEPEST)
    visit(surveyor, tree->root, tree->depth, (KeySpan){0});
  bool is_sound = surveyor->problem_count == problems_before;
  if (is_sound && (surveyor->entries != tree->entries || (!tree->entries && (tree->root != NO_PAGE || tree->depth))))
    return complain(surveyor, surveyor->meta.page.number, "counts other entries than its tree has");
  return is_sound;
}

// What is neither free nor in a tree has been cut off.
static void visit_stray_leaves(Surveyor *surveyor) {
  for (size_t number = META_PAGES; number < surveyor->page_count; number++)
    if (!bit_get(surveyor->claimed, number) && read_page(surveyor, number, PAGE_LEAF, surveyor->pages))
      visit(surveyor, number, 1, (KeySpan){0});
}

void survey_run(Survey *survey) {
  Surveyor surveyor = {survey, .overflow = {.arena = survey->arena}};
  const Meta *meta = &surveyor.meta;
  struct stat file;
  int sound_metas = metas_read(survey->descriptor, &surveyor.meta);
  if (sound_metas < META_PAGES) complain(&surveyor, 0, "or 1 is damaged, so the last commit may be missing");
  if (!sound_metas || fstat(survey->descriptor, &file)) return;
  surveyor.page_size = meta->free_list.page_size;
  surveyor.page_count = MIN(meta->last_page + 1, (size_t)file.st_size / surveyor.page_size);
  surveyor.claimed = NEW_ARRAY(survey->arena, uint64_t, words_for(surveyor.page_count));
  surveyor.pages = arena_alloc(survey->arena, DEEPEST * surveyor.page_size);

  bool knows_free_pages = visit_tree(&surveyor, &meta->free_list);
  // Each commit but the first frees the root before it.
  if (knows_free_pages && meta->commit > 1 && surveyor.last_freeing != meta->commit)
    complain(&surveyor, meta->page.number, "has another number than its commit, so the last one may be missing");
  if (!visit_tree(&surveyor, &meta->data) && knows_free_pages && survey->take) visit_stray_leaves(&surveyor);
}
