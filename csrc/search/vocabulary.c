#include "search/vocabulary.h"

#include "analysis/passages.h"
#include "hierarchy/tree.h"
#include "model/publishing.h"

enum { LENT_WEIGHT = 130 }; // about that of a detail

static void add_shelves(Vocabulary *vocabulary, const Schema *schema, const Field *reference) {
  Source *source = vocabulary->source;
  const Plan *plan = source->plan;
  Text language = plan_language(plan, schema);
  bool with_unpublished = schema_publisher(schema) && (reference ? plan->with_unpublished : !plan->publisher);
  for (int localized = 0; localized <= (language.size > 0); localized++) {
    unsigned roles = schema_roles(schema, localized);
    if (reference ? !(roles & 1U << ROLE_NAME) : !roles) continue;
    Shelf shelf = {.locale = localized ? language : (Text){0}, .reference = reference};
    shelf.language = analyser_language(&vocabulary->analyser, schema, shelf.locale);
    shelf.has_codes = !reference && roles & 1U << ROLE_CODE;
    if (reference) shelf.glossary = source->glossary(source, schema);
    if (reference && schema->hierarchy) shelf.tree = source->tree(source, schema);
    *PUSH(source->arena, vocabulary->shelves) = shelf;
    if (!with_unpublished) continue;
    shelf.locale = locale_marked(source->arena, shelf.locale);
    *PUSH(source->arena, vocabulary->shelves) = shelf;
  }
}

Vocabulary *vocabulary_open(Source *source) {
  Vocabulary *vocabulary = NEW(source->arena, Vocabulary);
  *vocabulary = (Vocabulary){source, .analyser = analyser_of(source->arena)};
  add_shelves(vocabulary, source->plan->schema, NULL);
  EACH(lender, source->plan->search->lenders) add_shelves(vocabulary, lender->target, lender->reference);
  return vocabulary;
}

bool vocabulary_varies(const Vocabulary *vocabulary) {
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    EACH(field, vocabulary->source->plan->schema->fields[kind])
      if ((*field)->varies && ((*field)->role || (*field)->lends)) return true;
  return false;
}

bool vocabulary_is_small(const Vocabulary *vocabulary, Text token) {
  EACH(shelf, vocabulary->shelves)
    if (is_listed(shelf->language->grammar->small, token)) return true;
  return false;
}

Clue *clue_new(Arena *arena, ClueKind kind) {
  return arena_copy(arena, &(Clue){.kind = kind}, sizeof(Clue));
}

// A node lends its name to all that lie below it.
static void add_descendants(Arena *arena, const Tree *tree, Numbers *keys) {
  Numbers tops = {0};
  EACH(key, *keys)
    if (tree_find(tree, *key) != NO_POSITION) *PUSH(arena, tops) = tree_find(tree, *key);
  numbers_make_set(&tops);
  uint32_t next = 0;
  EACH(top, tops)
    for (next = MAX(next, (uint32_t)*top + 1); next < tree->end[*top]; next++)
      *PUSH(arena, *keys) = tree->nodes.items[next].pk;
}

bool vocabulary_add(Vocabulary *vocabulary, const Shelf *shelf, Wanted wanted, ClueKind kind, Text term) {
  Source *source = vocabulary->source;
  Clue leaf = {.kind = kind, .term = term, .share = wanted.share};
  if (shelf->reference) {
    leaf = (Clue){CLUE_LENT, .term = term, .reference = shelf->reference, .share = wanted.share * LENT_WEIGHT};
    leaf.publisher = source->plan->publisher;
    glossary_find(shelf->glossary, source->arena, term, kind == CLUE_START, &leaf.keys);
    if (!leaf.keys.count) return false;
    if (shelf->tree) add_descendants(source->arena, shelf->tree, &leaf.keys);
    numbers_make_set(&leaf.keys);
  }
  if (wanted.if_known && !source->knows(source, &leaf)) return false;
  *PUSH(source->arena, wanted.any->children) = arena_copy(source->arena, &leaf, sizeof leaf);
  return true;
}

void vocabulary_add_word(Vocabulary *vocabulary, Wanted wanted, Text word) {
  EACH(shelf, vocabulary->shelves)
    vocabulary_add(vocabulary, shelf, wanted, CLUE_TERM,
                   term_new(vocabulary->source->arena, TERM_STEM, shelf->locale, language_stem(shelf->language, word)));
}

void vocabulary_add_start(Vocabulary *vocabulary, Wanted wanted, Text start) {
  EACH(shelf, vocabulary->shelves)
    vocabulary_add(vocabulary, shelf, wanted, CLUE_START,
                   term_new(vocabulary->source->arena, TERM_WORD, shelf->locale, start));
}

// A name that nothing refers to is no word of the type.
static bool is_in_use(Vocabulary *vocabulary, const Shelf *shelf, Text word) {
  Arena *arena = vocabulary->source->arena;
  return !shelf->reference || vocabulary_add(vocabulary, shelf, (Wanted){clue_new(arena, CLUE_ANY), 1, true}, CLUE_TERM,
                                             term_new(arena, TERM_WORD, shelf->locale, word));
}

Texts vocabulary_nearest(Vocabulary *vocabulary, Text token) {
  Source *source = vocabulary->source;
  Typo typo = typo_of(token);
  Texts nearest = {0};
  if (!typo.allowed) return nearest;
  int fewest = typo.allowed;
  EACH(shelf, vocabulary->shelves) {
    Texts words = shelf->reference ? (Texts){0} : source->near_words(source, shelf->locale, token);
    if (shelf->reference) glossary_near(shelf->glossary, source->arena, shelf->locale, &typo, &words);
    EACH(word, words) {
      int slips = typo_slips(&typo, *word);
      if (slips > fewest || !is_in_use(vocabulary, shelf, *word)) continue;
      if (slips < fewest) nearest.count = 0;
      fewest = slips;
      if (!texts_have(&nearest, *word)) *PUSH(source->arena, nearest) = *word;
    }
  }
  SORT(nearest, text_order);
  return nearest;
}
