#include "search/completions.h"

static int by_word(const void *left, const void *right) {
  const Completion *a = left, *b = right;
  int order = text_compare(a->word, b->word);
  return order ? order : text_compare(a->spelling, b->spelling);
}

static int by_count(const void *left, const void *right) {
  const Completion *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : by_word(a, b);
}

void completions_keep_most(Completions *completions, const Vocabulary *vocabulary, size_t wanted) {
  SORT(*completions, by_count);
  size_t kept = 0;
  EACH(completion, *completions)
    if (kept < wanted && !vocabulary_is_small(vocabulary, completion->word)) completions->items[kept++] = *completion;
  completions->count = kept;
}

static bool is_suggested(const Field *reference) {
  return reference && (reference->is_kind || text_equal(reference->name, TEXT("brand")) ||
                       text_equal(reference->target, TEXT("brand")));
}

static void add_lent_word(Completions *completions, Vocabulary *vocabulary, Scope *scope, const Shelf *shelf,
                          Text name) {
  Source *source = vocabulary->source;
  Wanted wanted = {term_query_new(source->arena, QUERY_ANY), 1, .if_known = false};
  vocabulary_add(vocabulary, shelf, wanted, QUERY_TERM, name);
  const Filter *lent = filter_lent(source->arena, *wanted.any->children.items);
  int64_t count = source->count(source, scope_narrow(source->arena, scope, lent));
  Text word = name_word(term_text(name));
  EACH(other, *completions) {
    if (!language_takes_as_one(shelf->language, source->arena, other->word, word)) continue;
    other->count = MAX(other->count, count);
    return;
  }
  if (count) *PUSH(source->arena, *completions) = (Completion){word, name_spelling(term_text(name)), count, count};
}

void completions_add_lent(Completions *completions, Vocabulary *vocabulary, Scope *scope, Text start) {
  enum { FEW = 8 };
  Arena *arena = vocabulary->source->arena;
  EACH(shelf, vocabulary->shelves) {
    if (!is_suggested(shelf->reference)) continue;
    Texts names = glossary_terms(shelf->glossary, arena, term_new(arena, TERM_NAME, shelf->locale, start), FEW + 1);
    if (names.count <= FEW)
      EACH(name, names) add_lent_word(completions, vocabulary, scope, shelf, *name);
  }
}

// An entity has one term for a word, in whatever locales and spellings, so the counts add up.
Completions completions_of(Vocabulary *vocabulary, Scope *scope, Text start, size_t wanted) {
  Source *source = vocabulary->source;
  Texts starts = {0};
  EACH(shelf, vocabulary->shelves)
    if (!shelf->reference) *PUSH(source->arena, starts) = term_new(source->arena, TERM_NAME, shelf->locale, start);
  NameCounts counts = source->count_names(source, scope, starts, wanted);
  Completions terms = {0}, words = {0};
  EACH(item, counts)
    *PUSH(source->arena, terms) =
        (Completion){name_word(item->text), name_spelling(item->text), item->count, item->count};
  SORT(terms, by_word);
  EACH(term, terms) {
    if (term == terms.items || !text_equal(term[-1].word, term->word)) {
      *PUSH(source->arena, words) = *term;
      continue;
    }
    Completion *word = &words.items[words.count - 1];
    word->count += term->count;
    if (term->spelled > word->spelled) *word = (Completion){term->word, term->spelling, word->count, term->spelled};
  }
  return words;
}

Text usual_spelling(Vocabulary *vocabulary, Scope *scope, Text word) {
  Completions completions = completions_of(vocabulary, scope, word, SIZE_MAX);
  return completions.count && text_equal(completions.items->word, word) ? completions.items->spelling : word;
}
