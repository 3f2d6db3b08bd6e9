#include "embedded/words/word_reader.h"

#include "analysis/glossary.h"
#include "embedded/filter/matcher.h"
#include "embedded/read/variant_set.h"
#include "embedded/words/packed_postings.h"
#include "embedded/words/spellings.h"

typedef VECTOR(PostingList) PostingListVector;

static void add_posting_lists(Reader *reader, Text term, bool is_whole, PostingListVector *list) {
  Text packed = term_is_packed(term) ? packed_term(reader->source.arena, term) : (Text){0};
  Key prefix;
  key_of_term(&prefix, reader->type->id, packed.size ? block_of_term(packed) : term, is_whole);
  EACH_KEY(walk, &reader->snapshot->table, &prefix) {
    Text key = walk.entry.key, value = walk_value(&walk);
    if (packed.size) value = packed_find(value, term_text(packed));
    if (!value.data) continue;
    PostingList posting_list = posting_list_parse(take_segment(&key), value);
    if (posting_list.segment >= posting_list_segment_count(reader)) fail_damaged();
    *PUSH(reader->source.arena, *list) = posting_list;
  }
}

// A number is its own stem, and its only form.
static Texts forms_of(Reader *reader, Text stem) {
  Texts forms = {0};
  if (is_digit(*term_text(stem).data)) {
    *PUSH(reader->source.arena, forms) = term_text(stem);
    return forms;
  }
  Key prefix;
  key_of_term(&prefix, reader->type->id, stem, true);
  EACH_KEY(walk, &reader->snapshot->table, &prefix) {
    walk_value(&walk);
    *PUSH(reader->source.arena, forms) = walk.suffix;
  }
  return forms;
}

static const PostingLists *by_segment(Arena *arena, const PostingListVector *list, size_t segments) {
  static const PostingLists NONE = {0};
  if (!list->count) return &NONE;
  uint32_t *first = NEW_ARRAY(arena, uint32_t, segments + 2);
  PostingList *items = RAW_ARRAY(arena, PostingList, list->count);
  EACH(posting_list, *list) first[posting_list->segment + 2]++;
  for (size_t segment = 0; segment < segments; segment++) first[segment + 2] += first[segment + 1];
  EACH(posting_list, *list) items[first[posting_list->segment + 1]++] = *posting_list;
  return arena_copy(arena, &(PostingLists){items, list->count, first}, sizeof(PostingLists));
}

// A start may stand for hundreds of words, which every search for it would go through. So in each segment that has
// many, they are kept as one posting list, but for those that tell variants apart.
static PostingListVector merge_many(Reader *reader, const PostingListVector *list) {
  enum { MANY = 16 };
  Arena *arena = reader->source.arena;
  const PostingLists *all = by_segment(arena, list, posting_list_segment_count(reader));
  PostingListVector merged = {0};
  for (uint32_t segment = 0; segment < posting_list_segment_count(reader); segment++) {
    PostingListRun run = posting_lists_in_segment(all, segment);
    EACH(posting_list, run)
      if (run.count < MANY || posting_list->holder_count) *PUSH(arena, merged) = *posting_list;
    if (run.count < MANY) continue;
    Text value = posting_lists_unite(arena, run.items, run.count);
    if (value.size)
      *PUSH(arena, merged) = posting_list_parse(segment, text_copy(&reader->snapshot->posting_list_arena, value));
  }
  return merged;
}

static const PostingLists *read_posting_lists(Reader *reader, const TermQuery *leaf) {
  Arena *arena = reader->source.arena;
  Text text = term_text(leaf->term);
  PostingListVector list = {0};
  if (term_kind(leaf->term) == TERM_STEM) {
    Texts forms = forms_of(reader, leaf->term);
    EACH(form, forms) add_posting_lists(reader, term_like(arena, leaf->term, TERM_WORD, *form), true, &list);
  } else if (leaf->kind == QUERY_START && term_kind(leaf->term) == TERM_WORD && text_length(text) <= START_LETTERS) {
    add_posting_lists(reader, term_like(arena, leaf->term, TERM_START, text), true, &list);
  } else {
    add_posting_lists(reader, leaf->term, leaf->kind == QUERY_TERM, &list);
  }
  if (leaf->kind == QUERY_START) list = merge_many(reader, &list);
  return by_segment(&reader->snapshot->posting_list_arena, &list, posting_list_segment_count(reader));
}

const PostingLists *term_query_posting_lists(Reader *reader, TermQuery *leaf) {
  if (leaf->memo) return leaf->memo;
  Map *kept = leaf->kind == QUERY_TERM ? &reader->type->words.terms : &reader->type->words.starts;
  MapEntry *entry = map_entry(&reader->snapshot->posting_list_arena, kept, leaf->term);
  if (!entry->pointer) entry->pointer = (void *)read_posting_lists(reader, leaf);
  return leaf->memo = entry->pointer;
}

static RowSet *find_borrowers(Reader *reader, Arena *arena, const TermQuery *leaf) {
  RowSet rows = matcher_run(reader, matcher_new(reader, filter_lent(reader->source.arena, leaf)), NULL);
  rows.items = arena_copy(arena, rows.items, rows.count * sizeof *rows.items);
  EACH(block, rows)
    if (block->variants)
      block->variants =
          arena_copy(arena, block->variants, variant_slots(reader, block->chunk)->count * sizeof(uint64_t));
  return arena_copy(arena, &rows, sizeof rows);
}

// They are a lent term's posting lists, and are kept as those are.
const RowSet *term_query_rows(Reader *reader, TermQuery *leaf) {
  if (leaf->memo) return leaf->memo;
  if (!leaf->reference) return leaf->memo = find_borrowers(reader, reader->source.arena, leaf);
  Buffer name = {.arena = reader->source.arena};
  buffer_varint(&name, 2 * (uint64_t)leaf->reference->id + (leaf->publisher != NULL));
  EACH(key, leaf->keys) buffer_varint(&name, (uint64_t)*key);
  Arena *kept = &reader->snapshot->posting_list_arena;
  MapEntry *entry = map_entry(kept, &reader->type->words.borrowers, buffer_view(&name));
  if (!entry->pointer) entry->pointer = find_borrowers(reader, kept, leaf);
  return leaf->memo = entry->pointer;
}

void segment_rows_number(SegmentRows *rows) {
  uint32_t count = 0;
  for (size_t i = 0; i < SEGMENT_WORDS; i++) {
    rows->before[i] = count;
    count += bits_in(rows->words[i]);
  }
  rows->count = count;
}

RowSet blocks_in_segment(const RowSet *set, uint32_t segment) {
  RowBlock *first = (RowBlock *)row_set_from(set, segment * SEGMENT_CHUNKS), *end = first;
  while (end && end < set->items + set->count && end->chunk / SEGMENT_CHUNKS == segment) end++;
  return (RowSet){first, first ? (size_t)(end - first) : 0, 0};
}

bool words_know(Source *source, TermQuery *leaf) {
  Reader *reader = (Reader *)source;
  return leaf->kind == QUERY_LENT ? term_query_rows(reader, leaf)->count
                                  : term_query_posting_lists(reader, leaf)->count;
}

Texts words_near(Source *source, Text locale, const Typo *typo) {
  Reader *reader = (Reader *)source;
  Arena *kept = &reader->snapshot->commit_arena;
  Texts words = {0};
  int longest = typo->is_start ? MAX_TOKEN_BYTES : typo->letters.count + typo->allowed;
  for (int letters = typo->letters.count - typo->allowed; letters <= longest; letters++) {
    Text name = term_new(source->arena, TERM_WORD, locale, (Text){&(char){(char)letters}, 1});
    MapEntry *entry = map_entry(kept, &reader->type->words.spellings, name);
    if (!entry->pointer) {
      SpellingsList list = spellings_read(&reader->snapshot->table, kept, reader->type->id, locale, letters);
      entry->pointer = arena_copy(kept, &list, sizeof list);
    }
    EACH(spellings, *(const SpellingsList *)entry->pointer) spellings_near(spellings, source->arena, typo, &words);
  }
  return words;
}

static const WordsState *state_of(Snapshot *snapshot, StoredType *type) {
  if (!type->words.state) {
    WordsState state = words_state_read(&snapshot->table, type->id);
    type->words.state = arena_copy(&snapshot->commit_arena, &state, sizeof state);
  }
  return type->words.state;
}

const Glossary *words_glossary(Source *source, const Schema *schema) {
  Snapshot *snapshot = ((Reader *)source)->snapshot;
  StoredType *type = snapshot_type(snapshot, schema);
  uint64_t stamp = state_of(snapshot, type)->stamp;
  if (type->glossary && type->glossary_stamp == stamp) return type->glossary;
  type->glossary = NULL;
  arena_free(type->glossary_arena);
  Arena *scratch = arena_child(source->arena);
  Glossary *glossary = glossary_new(type->glossary_arena, scratch, schema);
  Key prefix;
  key_start(&prefix, type->id, KEY_RECORD);
  EACH_KEY(walk, &snapshot->table, &prefix)
    glossary_add(glossary, (int32_t)key_number(walk.suffix, 0, 4), stored_record_of(walk_value(&walk)));
  type->glossary = glossary_finish(glossary);
  type->glossary_stamp = stamp;
  arena_free(scratch);
  return type->glossary;
}

uint32_t words_analysis(Source *source) {
  Reader *reader = (Reader *)source;
  uint32_t analysis = state_of(reader->snapshot, reader->type)->analysis;
  return analysis ? analysis : analysis_version();
}
