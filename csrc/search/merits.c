#include "search/merits.h"

enum {
  TOKEN_WORTH = 16,
  LAST_WORTH = 20, // the last of a phrase is mostly the thing itself: a laptop *bag*
  PAIR_WORTH = 6,  // for two tokens that stand side by side there too
  SMALL_PAIR_WORTH = 3,
  TITLE_WORTH = 8,
  LACK_WORTH = 24,
  UNWANTED_WORTH = -8,
  CODE_WORTH = 2000, // more than all the rest can be
};

enum { MAX_PAIRED_MENDS = 4 };

static Arena *arena_of(const Understanding *it) {
  return it->vocabulary->source->arena;
}

static void add_merit(Understanding *it, Clue *clue, int worth) {
  if (clue_is_leaf(clue) || clue->children.count) *PUSH(arena_of(it), it->search.merits) = (Merit){clue, worth};
}

void merits_add_code(Understanding *understanding, Clue *code) {
  add_merit(understanding, code, CODE_WORTH);
}

static Texts readings_of(const Understanding *it, size_t position) {
  Texts readings = token_readings(it, position);
  readings.count = MIN(readings.count, MAX_PAIRED_MENDS);
  return readings;
}

static void add_pair(Understanding *it, size_t first) {
  Arena *arena = arena_of(it);
  const Sense *senses = &it->senses[first];
  Token pair[] = {it->tokens.items[first], it->tokens.items[first + 1]};
  if (senses[0].demand == UNWANTED || senses[1].demand == UNWANTED) return;
  if (pair[1].gap == GAP_BOTH) pair[1].gap = GAP_SPACE;
  Wanted wanted = {clue_new(arena, CLUE_ANY), FULL_SHARE, false};
  Texts lefts = readings_of(it, first), rights = readings_of(it, first + 1);
  EACH(left, lefts)
    EACH(right, rights) {
      pair[0].text = *left;
      pair[1].text = *right;
      EACH(shelf, it->vocabulary->shelves)
        vocabulary_add(it->vocabulary, shelf, wanted, CLUE_TERM,
                       term_of_pair(arena, shelf->language, shelf->locale, pair));
    }
  add_merit(it, wanted.any, senses[0].demand == SMALL || senses[1].demand == SMALL ? SMALL_PAIR_WORTH : PAIR_WORTH);
}

static void add_title(Understanding *it) {
  Wanted wanted = {clue_new(arena_of(it), CLUE_ANY), FULL_SHARE, false};
  EACH(shelf, it->vocabulary->shelves)
    vocabulary_add(it->vocabulary, shelf, wanted, CLUE_TERM, term_of_title(arena_of(it), shelf->locale, it->tokens));
  add_merit(it, wanted.any, TITLE_WORTH);
}

// To name what is unwanted counts against an entity, and to say that it lacks that counts for it, by more.
static void add_wish(Understanding *it, size_t position) {
  Arena *arena = arena_of(it);
  Wanted wanted = {clue_new(arena, CLUE_ANY), FULL_SHARE, false};
  Texts words = readings_of(it, position);
  EACH(word, words)
    EACH(shelf, it->vocabulary->shelves) {
      Text stem = text_copy(arena, language_stem(shelf->language, *word));
      vocabulary_add(it->vocabulary, shelf, wanted, CLUE_TERM, term_new(arena, TERM_LACK, shelf->locale, stem));
      for (const char *const *ending = shelf->language->grammar->lacking; *ending; ending++) {
        Text lacking = tokens_joined(arena, (Token[]){{.text = stem}, {.text = text_of(*ending)}}, 2);
        vocabulary_add(it->vocabulary, shelf, wanted, CLUE_TERM,
                       term_new(arena, TERM_STEM, shelf->locale, language_stem(shelf->language, lacking)));
      }
    }
  add_merit(it, wanted.any, LACK_WORTH);
  add_merit(it, it->senses[position].clue, UNWANTED_WORTH);
}

void merits_add(Understanding *understanding) {
  const Sense *senses = understanding->senses;
  size_t count = understanding->tokens.count;
  bool seen_last = false;
  for (size_t i = 0; i < count; i++) {
    bool is_last = !seen_last && senses[i].demand == NEEDED && (i + 1 == count || senses[i + 1].demand != NEEDED);
    seen_last |= is_last;
    if (senses[i].demand == UNWANTED)
      add_wish(understanding, i);
    else if (senses[i].demand == NEEDED || i + 1 == count)
      add_merit(understanding, senses[i].clue,
                is_last && !understanding->tokens.items[i].is_number ? LAST_WORTH : TOKEN_WORTH);
    if (i) add_pair(understanding, i - 1);
  }
  add_title(understanding);
}
