#include "search/signals.h"

#include "analysis/codes.h"

enum {
  TOKEN_WORTH = 16,
  LAST_WORTH = 20, // the last of a phrase is mostly the thing itself: a laptop *bag*
  HEAD_WORTH = 2,
  PAIR_WORTH = 6, // for two tokens that stand side by side there too
  SMALL_PAIR_WORTH = 3,
  TITLE_WORTH = 8,
  WHOLE_FACET_WORTH = 4, // for a token that is all of a facet's name: Large, and not X-Large
  LACK_WORTH = 24,
  UNWANTED_WORTH = -8,
  CODE_WORTH = 2000, // more than all the rest can be
};

enum { MAX_PAIRED_MENDS = 4 };

typedef struct {
  const Understanding *understanding;
  Vocabulary *vocabulary;
  Arena *arena;
  Signals signals;
} Ranker;

static void add_signal(Ranker *ranker, TermQuery *query, int worth) {
  if (term_query_is_leaf(query) || query->children.count)
    *PUSH(ranker->arena, ranker->signals) = (Signal){query, worth};
}

static Wanted any_of(const Ranker *ranker) {
  return (Wanted){term_query_new(ranker->arena, QUERY_ANY), FULL_SHARE, .if_known = false};
}

static Texts readings_of(const Ranker *ranker, size_t position) {
  Texts readings = token_readings(ranker->understanding, position);
  readings.count = MIN(readings.count, MAX_PAIRED_MENDS);
  return readings;
}

static void add_whole_code(Ranker *ranker) {
  Tokens tokens = ranker->understanding->tokens;
  Texts spellings = code_spellings(ranker->arena, tokens.items, tokens.count);
  Wanted wanted = any_of(ranker);
  EACH(shelf, ranker->vocabulary->shelves)
    EACH(code, spellings)
      if (shelf->has_codes)
        vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM,
                       term_new(ranker->arena, TERM_CODE, shelf->locale, *code));
  add_signal(ranker, wanted.any, CODE_WORTH);
}

static void add_pair(Ranker *ranker, size_t first) {
  const Understanding *it = ranker->understanding;
  const Sense *senses = &it->senses[first];
  Token pair[] = {it->tokens.items[first], it->tokens.items[first + 1]};
  if (senses[0].demand >= UNWANTED || senses[1].demand >= UNWANTED) return;
  if (pair[1].gap == GAP_BOTH) pair[1].gap = GAP_SPACE;
  Wanted wanted = any_of(ranker);
  Texts lefts = readings_of(ranker, first), rights = readings_of(ranker, first + 1);
  EACH(left, lefts)
    EACH(right, rights) {
      pair[0].text = *left;
      pair[1].text = *right;
      EACH(shelf, ranker->vocabulary->shelves)
        vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM,
                       term_of_pair(ranker->arena, shelf->language, shelf->locale, pair));
    }
  add_signal(ranker, wanted.any,
             senses[0].demand == SMALL || senses[1].demand == SMALL ? SMALL_PAIR_WORTH : PAIR_WORTH);
}

static void add_title(Ranker *ranker) {
  Tokens tokens = plain_tokens(ranker->understanding);
  Wanted wanted = any_of(ranker);
  EACH(shelf, ranker->vocabulary->shelves)
    if (!shelf->reference)
      vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM,
                     term_of_title(ranker->arena, shelf->locale, tokens));
  add_signal(ranker, wanted.any, TITLE_WORTH);
}

static void add_whole_facet(Ranker *ranker, size_t position) {
  Wanted wanted = any_of(ranker);
  Texts words = readings_of(ranker, position);
  EACH(word, words)
    EACH(shelf, ranker->vocabulary->shelves)
      if (shelf->reference && shelf->reference->faceted)
        vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM,
                       term_of_title(ranker->arena, shelf->locale, (Tokens){&(Token){.text = *word}, 1, 1}));
  add_signal(ranker, wanted.any, WHOLE_FACET_WORTH);
}

// To name what is unwanted counts against an entity, and to say that it lacks that counts for it, by more.
static void add_wish(Ranker *ranker, size_t position) {
  Arena *arena = ranker->arena;
  Wanted wanted = any_of(ranker);
  Texts words = readings_of(ranker, position);
  EACH(word, words)
    EACH(shelf, ranker->vocabulary->shelves) {
      Text stem = text_copy(arena, language_stem(shelf->language, *word));
      vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM, term_new(arena, TERM_LACK, shelf->locale, stem));
      WordList endings = shelf->language->grammar->lacking;
      for (Text ending; list_take(&endings, &ending);) {
        Text lacking = tokens_joined(arena, (Token[]){{.text = stem}, {.text = ending}}, 2);
        vocabulary_add(ranker->vocabulary, shelf, wanted, QUERY_TERM,
                       term_new(arena, TERM_STEM, shelf->locale, language_stem(shelf->language, lacking)));
      }
    }
  add_signal(ranker, wanted.any, LACK_WORTH);
  add_signal(ranker, ranker->understanding->senses[position].query, UNWANTED_WORTH);
}

Signals signals_of(const Understanding *understanding, TermQuery *head) {
  Ranker ranker = {understanding, understanding->vocabulary, .arena = understanding_arena(understanding)};
  const Sense *senses = understanding->senses;
  size_t count = understanding->tokens.count;
  bool seen_last = false;
  if (understanding->is_code) add_whole_code(&ranker);
  for (size_t i = 0; i < count; i++) {
    bool is_last = !seen_last && senses[i].demand == NEEDED && (i + 1 == count || senses[i + 1].demand != NEEDED);
    seen_last |= is_last;
    if (senses[i].demand == UNWANTED)
      add_wish(&ranker, i);
    else if (senses[i].demand == NEEDED || i + 1 == count)
      add_signal(&ranker, senses[i].query,
                 is_last && !understanding->tokens.items[i].is_number ? LAST_WORTH : TOKEN_WORTH);
    if (senses[i].demand == NEEDED) add_whole_facet(&ranker, i);
    if (i) add_pair(&ranker, i - 1);
  }
  add_title(&ranker);
  add_signal(&ranker, head, HEAD_WORTH);
  return ranker.signals;
}
