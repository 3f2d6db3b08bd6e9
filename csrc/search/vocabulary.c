#include "search/vocabulary.h"

#include "analysis/passages.h"
#include "hierarchy/tree.h"
#include "model/publishing.h"

enum { LENT_WEIGHT = 130 }; // about that of a detail

enum { MIN_FRONT_LETTERS = 4 };

static void add_shelves(Vocabulary *vocabulary, Shelves *shelves, const Schema *schema, const Field *reference) {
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
    *PUSH(source->arena, *shelves) = shelf;
    if (!with_unpublished) continue;
    shelf.locale = locale_marked(source->arena, shelf.locale);
    *PUSH(source->arena, *shelves) = shelf;
  }
}

static void add_grammar(Vocabulary *vocabulary, const Grammar *grammar) {
  EACH(known, vocabulary->grammars)
    if (*known == grammar) return;
  *PUSH(vocabulary->source->arena, vocabulary->grammars) = grammar;
}

Vocabulary *vocabulary_open(Source *source) {
  Vocabulary *vocabulary = NEW(source->arena, Vocabulary);
  *vocabulary = (Vocabulary){source, .analyser = analyser_of(source->arena)};
  add_shelves(vocabulary, &vocabulary->shelves, source->plan->schema, NULL);
  EACH(lender, source->plan->search->lenders) {
    add_shelves(vocabulary, &vocabulary->shelves, lender->target, lender->reference);
    if (lender->group) add_shelves(vocabulary, &vocabulary->group_shelves, lender->group, lender->reference);
  }
  EACH(shelf, vocabulary->shelves) add_grammar(vocabulary, shelf->language->grammar);
  return vocabulary;
}

bool vocabulary_varies(const Vocabulary *vocabulary) {
  for (int kind = 0; kind < FIELD_KINDS; kind++)
    EACH(field, vocabulary->source->plan->schema->fields[kind])
      if ((*field)->varies && ((*field)->role || (*field)->lends)) return true;
  return false;
}

bool vocabulary_is_small(const Vocabulary *vocabulary, Text token) {
  EACH(grammar, vocabulary->grammars)
    if (is_listed((*grammar)->small, token)) return true;
  return false;
}

bool search_speaks(const Plan *plan, Text language) {
  return !language.size ||
         language_covers(language, plan->language.size ? plan->language : plan->schema->search_language);
}

TermQuery *term_query_new(Arena *arena, TermQueryKind kind) {
  return arena_copy(arena, &(TermQuery){.kind = kind}, sizeof(TermQuery));
}

const Filter *filter_term_query(Source *source, TermQuery *query, bool varies) {
  Search *search = arena_copy(source->arena, &(Search){.varies = varies, .source = source}, sizeof(Search));
  *PUSH(source->arena, search->words) = query;
  return filter_search(source->arena, search, 1);
}

static Numbers positions_of(Arena *arena, const Tree *tree, const Numbers *keys, Numbers positions) {
  EACH(key, *keys)
    if (tree_find(tree, *key) != NO_POSITION) *PUSH(arena, positions) = tree_find(tree, *key);
  numbers_make_set(&positions);
  return positions;
}

// A node lends its name to all that lie below it, but for the subtrees of `exempt`.
static void add_descendants(Arena *arena, const Tree *tree, Numbers exempt, Numbers *keys) {
  Numbers tops = positions_of(arena, tree, keys, (Numbers){0});
  Numbers stops = positions_of(arena, tree, keys, positions_of(arena, tree, &exempt, (Numbers){0}));
  EACH(top, tops) {
    size_t stop = numbers_rank(&stops, *top + 1);
    for (uint32_t next = (uint32_t)*top + 1; next < tree->end[*top];) {
      if (stop < stops.count && stops.items[stop] == next) {
        next = tree->end[next];
        stop = numbers_rank(&stops, next);
      } else {
        *PUSH(arena, *keys) = tree->nodes.items[next++].pk;
      }
    }
  }
}

// Snowboard Boots are no snowboards, though a tree may have them there: a name that has the word must have it as its
// head.
static Numbers exempt_from(Arena *arena, const Shelf *shelf, Text term) {
  Numbers keys = {0};
  if (term_kind(term) == TERM_HEAD)
    glossary_find(shelf->glossary, arena, term_backwards(arena, TERM_STEM, shelf->locale, term_text(term)), false,
                  &keys);
  return keys;
}

bool vocabulary_add(Vocabulary *vocabulary, const Shelf *shelf, Wanted wanted, TermQueryKind kind, Text term) {
  Source *source = vocabulary->source;
  TermQuery leaf = {.kind = kind, .term = term, .share = wanted.share, .is_unlikely = wanted.is_unlikely};
  if (shelf->reference) {
    leaf = (TermQuery){QUERY_LENT, .term = term, .reference = shelf->reference, .share = wanted.share * LENT_WEIGHT};
    leaf.lends_start = kind == QUERY_START;
    leaf.publisher = source->plan->publisher;
    glossary_find(shelf->glossary, source->arena, term, kind == QUERY_START, &leaf.keys);
    if (!leaf.keys.count) return false;
    if (shelf->tree) add_descendants(source->arena, shelf->tree, exempt_from(source->arena, shelf, term), &leaf.keys);
    numbers_make_set(&leaf.keys);
  }
  if (wanted.if_known && !vocabulary->is_hopeful && !source->knows(source, &leaf)) return false;
  *PUSH(source->arena, wanted.any->children) = arena_copy(source->arena, &leaf, sizeof leaf);
  return true;
}

static Wanted lessened(Wanted wanted, int share) {
  wanted.share = MAX(wanted.share * share / FULL_SHARE, 1);
  return wanted;
}

// A stemmer leaves the first letters of a word alone, so it may take more off the same word at the end of a compound.
static Text stem_in_compound(Arena *arena, Language *language, Text word) {
  Text front = TEXT("lamin"),
       stem = language_stem(language, tokens_joined(arena, (Token[]){{.text = front}, {.text = word}}, 2));
  return stem.size > front.size ? text_copy(arena, text_after(stem, front.size)) : (Text){0};
}

static void add_compounds(Vocabulary *vocabulary, const Shelf *shelf, Wanted wanted, Text word, Text stem) {
  Arena *arena = vocabulary->source->arena;
  Text tails[] = {stem, stem_in_compound(arena, shelf->language, word)};
  for (size_t i = 0; i < (text_equal(tails[0], tails[1]) ? 1 : 2); i++)
    if (text_length(tails[i]) >= MIN_COMPOUND_PART)
      vocabulary_add(vocabulary, shelf, lessened(wanted, TAIL_SHARE), QUERY_START,
                     term_backwards(arena, TERM_TAIL, shelf->locale, tails[i]));
  Text front = text_starts_with(word, stem) ? stem : word;
  if (text_length(front) >= MIN_FRONT_LETTERS)
    vocabulary_add(vocabulary, shelf, lessened(wanted, FRONT_SHARE), QUERY_START,
                   term_new(arena, TERM_WORD, shelf->locale, front));
}

void vocabulary_add_word(Vocabulary *vocabulary, Wanted wanted, Text word) {
  Source *source = vocabulary->source;
  Text stem = {0};
  EACH(shelf, vocabulary->shelves) {
    if (shelf == vocabulary->shelves.items || shelf->language != shelf[-1].language)
      stem = text_copy(source->arena, language_stem(shelf->language, word));
    vocabulary_add(vocabulary, shelf, wanted, QUERY_TERM, term_new(source->arena, TERM_STEM, shelf->locale, stem));
    if (shelf->language->grammar->compounds && !is_digit(*word.data) && !source->plan->search->is_literal)
      add_compounds(vocabulary, shelf, wanted, word, stem);
  }
}

void vocabulary_add_start(Vocabulary *vocabulary, Wanted wanted, Text start) {
  EACH(shelf, vocabulary->shelves)
    vocabulary_add(vocabulary, shelf, wanted, QUERY_START,
                   term_new(vocabulary->source->arena, TERM_WORD, shelf->locale, start));
}

// A name that nothing refers to is no word of the type.
static bool is_in_use(Vocabulary *vocabulary, const Shelf *shelf, Text word) {
  Arena *arena = vocabulary->source->arena;
  return !shelf->reference ||
         vocabulary_add(vocabulary, shelf, (Wanted){term_query_new(arena, QUERY_ANY), 1, .if_known = true}, QUERY_TERM,
                        term_new(arena, TERM_WORD, shelf->locale, word));
}

// And maybe others.
static Texts words_near(Vocabulary *vocabulary, const Shelf *shelf, const Typo *typo) {
  Source *source = vocabulary->source;
  if (!shelf->reference) return source->near_words(source, shelf->locale, typo);
  Texts words = {0};
  glossary_near(shelf->glossary, source->arena, shelf->locale, typo, &words);
  return words;
}

Texts vocabulary_nearest(Vocabulary *vocabulary, Text token) {
  Source *source = vocabulary->source;
  Typo typo = typo_of(token);
  Texts nearest = {0};
  if (!typo.allowed) return nearest;
  int fewest = typo.allowed;
  EACH(shelf, vocabulary->shelves) {
    Texts words = words_near(vocabulary, shelf, &typo);
    EACH(word, words) {
      int edits = typo_edits(&typo, *word);
      if (edits > fewest || !is_in_use(vocabulary, shelf, *word)) continue;
      if (edits < fewest) nearest.count = 0;
      fewest = edits;
      if (!texts_have(&nearest, *word)) *PUSH(source->arena, nearest) = *word;
    }
  }
  SORT(nearest, text_order);
  return nearest;
}

Texts vocabulary_near_starts(Vocabulary *vocabulary, Text token) {
  Arena *arena = vocabulary->source->arena;
  Typo typo = typo_of_start(token);
  Texts starts = {0}, shortest = {0};
  if (!typo.allowed) return starts;
  EACH(shelf, vocabulary->shelves) {
    Texts words = words_near(vocabulary, shelf, &typo);
    EACH(word, words) {
      Text start = typo_start_in(&typo, *word);
      if (start.size && !texts_have(&starts, start) && is_in_use(vocabulary, shelf, *word))
        *PUSH(arena, starts) = start;
    }
  }
  SORT(starts, text_order);
  EACH(start, starts)
    if (!shortest.count || !text_starts_with(*start, shortest.items[shortest.count - 1]))
      *PUSH(arena, shortest) = *start;
  return shortest;
}
