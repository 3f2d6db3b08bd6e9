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

void completions_sort_by_count(Completions *completions) {
  SORT(*completions, by_count);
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
