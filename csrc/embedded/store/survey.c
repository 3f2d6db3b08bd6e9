#include "embedded/store/survey.h"

#include "base/bits.h"

#include <sys/stat.h>

enum { DEEPEST = 32, MOST_PROBLEMS = 1000 };

// A page, as its parent names it.
typedef struct {
  size_t number, height; // 1 for a leaf
  KeySpan span;
  bool in_free_list, is_certain;
} Visit;

static void complain(Survey *survey, size_t page, const char *problem) {
  if (survey->problem_count++ < MOST_PROBLEMS)
    *PUSH(survey->arena, survey->problems) = text_of(text_format(survey->arena, "page %zu %s", page, problem));
}

static Text copy_bound(Arena *arena, Text bound) {
  return bound.data ? text_copy(arena, bound) : bound;
}

static void note_gap(Survey *survey, const Visit *visit) {
  if (visit->in_free_list) return;
  KeySpan gap = {copy_bound(survey->arena, visit->span.low), copy_bound(survey->arena, visit->span.high)};
  *PUSH(survey->arena, survey->gaps) = gap;
}

// False if the page is also free, or in another place. Then it is not known which of the two is wrong.
static bool claim(Survey *survey, size_t page) {
  bool is_free = bit_get(survey->free, page), is_new = !is_free && !bit_get(survey->used, page);
  bit_set(survey->used, page);
  if (!is_new) complain(survey, page, "is used twice");
  if (is_free) survey->knows_free_pages = false;
  return is_new;
}

// Those at the end of a file may never have been written. Each commit runs this, so a word's bits are set at once.
static void mark_free_pages(Survey *survey, Text pages) {
  for (size_t i = 0, count = pages.size / sizeof i; i < count;) {
    size_t first = word_at(pages, i), word = first / 64;
    uint64_t bits = 0, repeated = 0;
    for (size_t page; i < count && (page = word_at(pages, i)) / 64 == word; i++) {
      repeated |= bits & (uint64_t)1 << page % 64;
      bits |= (uint64_t)1 << page % 64;
    }
    size_t lowest = word * 64 + (size_t)__builtin_ctzll(bits), highest = word * 64 + 63 - (size_t)__builtin_clzll(bits);
    if (lowest < META_PAGES || highest > survey->meta.last_page)
      complain(survey, lowest < META_PAGES ? lowest : highest, "is not in the file");
    if (word >= words_for(survey->file.page_count)) continue;
    repeated |= bits & (survey->free[word] | survey->used[word]);
    if (repeated) complain(survey, word * 64 + (size_t)__builtin_ctzll(repeated), "is used twice");
    survey->free[word] |= bits;
  }
}

// Of a part of the list of free pages. Digests add up.
typedef struct {
  uint64_t digest;
  size_t entries, last_freeing;
} FreePart;

static FreePart part_so_far(const Survey *survey) {
  return (FreePart){survey->free_digest, survey->entries, survey->last_freeing};
}

static void keep_part(Survey *survey, size_t page, FreePart before) {
  if (survey->previous) return;
  FreePart part = {survey->free_digest - before.digest, survey->entries - before.entries, survey->last_freeing};
  map_number_entry(survey->arena, &survey->free_parts, page)->pointer = arena_copy(survey->arena, &part, sizeof part);
}

// A commit changes no page that the one before it uses, so what was found there holds.
static bool take_kept_part(Survey *survey, size_t page) {
  const FreePart *part = survey->previous ? map_pointer(map_find_number(&survey->previous->free_parts, page)) : NULL;
  if (!part) return false;
  survey->free_digest += part->digest;
  survey->entries += part->entries;
  survey->last_freeing = part->last_freeing;
  return true;
}

// The value is a count, and then that many pages.
static void take_free_pages(Survey *survey, size_t page, Text key, Text value) {
  size_t count = word_at(value, 0);
  survey->last_freeing = word_at(key, 0);
  if (key.size != sizeof count || count >= value.size / sizeof count) {
    complain(survey, page, "has a damaged list of free pages");
    return;
  }
  Checksum of_pages = checksum_of_part((Text){value.data, (count + 1) * sizeof count});
  survey->free_digest += scramble(of_pages + survey->last_freeing);
  if (!survey->previous) mark_free_pages(survey, (Text){value.data + sizeof count, count * sizeof count});
}

Text survey_verify(Survey *survey, Entry entry) {
  if (!entry.unverified.data) return entry.unverified;
  return survey->verifier ? survey->verifier->sound_value(survey->verifier, entry) : entry_sound_value(entry);
}

// Whether the pages are the node's alone. Its checksum decides on the value, whatever they say.
static bool claim_overflow(Survey *survey, PageNode node, Text value) {
  size_t first = word_at(node.rest, 0), count = overflow_page_count(&survey->file, node, value), claimed = 0;
  if (!count) complain(survey, first, "does not begin the large value that it should");
  while (claimed < count && claim(survey, first + claimed)) claimed++;
  return claimed == count;
}

static void visit_free_entry(Survey *survey, size_t page, PageNode node) {
  if (node_overflows(node) && take_kept_part(survey, word_at(node.rest, 0))) return;
  FreePart before = part_so_far(survey);
  survey->entries++;
  Text value = node_value(&survey->file, node, &survey->overflow);
  if (node_overflows(node)) claim_overflow(survey, node, value);
  take_free_pages(survey, page, node.key, value);
  if (node_overflows(node)) keep_part(survey, word_at(node.rest, 0), before);
}

static void visit_entry(Survey *survey, const Visit *visit, const char *page, PageNode node) {
  survey->entries++;
  Entry entry = {node.key, survey->skips_values ? (Text){0} : node_value(&survey->file, node, &survey->overflow)};
  bool is_certain = (!node_overflows(node) || claim_overflow(survey, node, entry.unverified)) && visit->is_certain;
  if (survey->skips_values) return;
  Text value = survey_verify(survey, entry);
  if (!value.data) complain(survey, visit->number, "has a value that does not match its checksum");
  if (!value.data || !survey->take) return;
  size_t at = node_value_place(&survey->file, node, page, visit->number * survey->file.page_size);
  survey->take(survey, &(SoundEntry){node.key, value, (off_t)at + (value.data - entry.unverified.data), is_certain});
}

static void visit_page(Survey *survey, Visit visit) {
  if (visit.in_free_list && take_kept_part(survey, visit.number)) return;
  FreePart before = part_so_far(survey);
  const PageFile *file = &survey->file;
  char *page = survey->pages + (visit.height - 1) * file->page_size;
  size_t problems_before = survey->problem_count;
  size_t count = page_read(file, visit.number, visit.height > 1 ? PAGE_BRANCH : PAGE_LEAF, page);
  if (!count || bit_get(survey->used, visit.number)) {
    complain(survey, visit.number, count ? "is used twice" : "is not the part of the tree that it should be");
    note_gap(survey, &visit);
    return;
  }
  visit.is_certain &= claim(survey, visit.number);
  const char *problem = page_problem(file, page, visit.span, visit.in_free_list);
  if (problem) complain(survey, visit.number, problem);
  bool is_sound = survey->problem_count == problems_before;
  for (size_t i = 0; i < count; i++) {
    PageNode node = page_node(file, page, i);
    if (visit.height == 1 && node_is_whole(node) && visit.in_free_list)
      visit_free_entry(survey, visit.number, node);
    else if (visit.height == 1 && node_is_whole(node))
      visit_entry(survey, &visit, page, node);
    else if (visit.height > 1 && node.key.data)
      visit_page(survey, (Visit){node_child(node), visit.height - 1, span_of_child(file, page, i, visit.span),
                                 visit.in_free_list, visit.is_certain});
  }
  if (visit.in_free_list) keep_part(survey, visit.number, before);
  if (visit.height > 1 ? is_sound : survey->problem_count == problems_before) return;
  if (visit.height == 1) bit_set(survey->spoiled, visit.number);
  note_gap(survey, &visit);
}

// Whether it is sound. A tree whose meta is lost has no count of its entries.
static bool visit_tree(Survey *survey, const TreeHeader *tree) {
  size_t problems_before = survey->problem_count;
  Visit root = {tree->root, tree->depth, .in_free_list = tree == &survey->meta.free_list, .is_certain = true};
  bool has_root = tree->root != NO_PAGE && tree->depth && tree->depth <= DEEPEST;
  survey->entries = 0;
  if (has_root) visit_page(survey, root);
  if (survey->problem_count > problems_before) return false;
  if (tree->entries == UNKNOWN_COUNT) return true;
  if (survey->entries == tree->entries && (tree->entries || (tree->root == NO_PAGE && !tree->depth))) return true;
  complain(survey, survey->meta.page.number, "counts other entries than its tree has");
  note_gap(survey, &root);
  return false;
}

bool survey_read_meta(Survey *survey) {
  int sound_metas = metas_read(survey->descriptor, &survey->meta);
  survey->is_latest = sound_metas == META_PAGES;
  if (!survey->is_latest) complain(survey, 0, "or 1 is damaged, so the last commit may be missing");
  return sound_metas;
}

void survey_free_pages(Survey *survey) {
  const Meta *meta = &survey->meta;
  struct stat status;
  size_t page_size = meta->free_list.page_size, size = fstat(survey->descriptor, &status) ? 0 : (size_t)status.st_size;
  survey->file =
      (PageFile){survey->descriptor, page_size, MIN(meta->last_page + 1, (size + page_size - 1) / page_size)};
  size_t words = words_for(survey->file.page_count);
  survey->used = NEW_ARRAY(survey->arena, uint64_t, 3 * words);
  survey->free = survey->used + words;
  survey->spoiled = survey->free + words;
  survey->pages =
      arena_alloc(survey->arena, MIN(MAX(meta->free_list.depth, meta->data.depth) + 1, DEEPEST) * page_size);
  survey->overflow.arena = survey->arena;
  survey->free_digest = survey->last_freeing = 0;
  survey->free_parts = (Map){0};

  survey->knows_free_pages = visit_tree(survey, &meta->free_list) && meta->free_list.entries != UNKNOWN_COUNT;
  // Each commit but the first frees the root before it.
  if (survey->knows_free_pages && (meta->commit > 1 || survey->last_freeing) && survey->last_freeing != meta->commit) {
    complain(survey, meta->page.number, "has another number than its commit, so the last one may be missing");
    survey->is_latest = false;
  }
}

void survey_data(Survey *survey) {
  visit_tree(survey, &survey->meta.data);
}

void survey_run(Survey *survey) {
  if (!survey_read_meta(survey)) return;
  survey_free_pages(survey);
  survey_data(survey);
}
