#include "search/expansion.h"

#include "analysis/codes.h"
#include "analysis/measures.h"
#include "search/synonyms.h"

enum { MAX_CODE_WORDS = 4 };

static TermQuery *new_any(const Understanding *it) {
  return term_query_new(understanding_arena(it), QUERY_ANY);
}

// Each of the tokens holds where one of the children of `any` does.
static void add_senses(Understanding *it, size_t first, size_t end, const TermQuery *any) {
  for (size_t i = first; i < end; i++)
    EACH(child, any->children) {
      *PUSH(understanding_arena(it), it->senses[i].query->children) = *child;
      if (end < it->tokens.count) *PUSH(understanding_arena(it), it->senses[i].alone) = *child;
    }
}

// As a stemmer does with "car ring", and all but with "headse tent".
static bool swallows_last(const Understanding *it, Text joined, Text last) {
  size_t least = joined.size - last.size + MIN(last.size, 2);
  EACH(shelf, it->vocabulary->shelves)
    if (language_stem(shelf->language, joined).size < least) return true;
  return false;
}

static Texts spellings_of(const Understanding *it, Text word) {
  Arena *arena = understanding_arena(it);
  Texts spellings = {0};
  *PUSH(arena, spellings) = word;
  EACH(grammar, it->vocabulary->grammars) {
    Text joined = (*grammar)->umlauts ? umlauts_joined(arena, word) : word;
    if (!texts_have(&spellings, joined)) *PUSH(arena, spellings) = joined;
  }
  return spellings;
}

// Takes the tokens as one word.
static void add_forms(Understanding *it, size_t first, size_t end) {
  Arena *arena = understanding_arena(it);
  Vocabulary *vocabulary = it->vocabulary;
  const Token *token = &it->tokens.items[first];
  Texts spellings = spellings_of(it, tokens_joined(arena, token, end - first));
  TermQuery *any = new_any(it);
  EACH(word, spellings) {
    if (end - first == 1 || !swallows_last(it, *word, it->tokens.items[end - 1].text))
      vocabulary_add_word(vocabulary, (Wanted){any, FULL_SHARE, .if_known = true, .is_unlikely = end - first > 1},
                          *word);
    if (is_being_typed(it, end))
      vocabulary_add_start(vocabulary, (Wanted){any, START_SHARE, .if_known = true, .is_unlikely = end - first > 1},
                           *word);
    if (end - first == 1 && !token->is_number)
      EACH(shelf, vocabulary->shelves)
        vocabulary_add(vocabulary, shelf, (Wanted){any, PARTED_SHARE, .if_known = true}, QUERY_TERM,
                       term_new(arena, TERM_PAIR, shelf->locale, language_stem(shelf->language, *word)));
  }
  add_senses(it, first, end, any);
}

static void add_words(Understanding *it) {
  const Token *tokens = it->tokens.items;
  for (size_t i = 0; i < it->tokens.count; i++) {
    if (it->senses[i].demand != SMALL || is_being_typed(it, i + 1)) add_forms(it, i, i + 1);
    if (i && tokens_may_join(&tokens[i - 1])) add_forms(it, i - 1, i + 1);
  }
  EACH(word, it->words) {
    size_t end = word->first + 1;
    while (end < word->end && tokens_may_join(&tokens[end - 1])) end++;
    if (end - word->first > 2) add_forms(it, word->first, end);
  }
}

static void add_measures(Understanding *it) {
  Arena *arena = understanding_arena(it);
  for (size_t i = 0; i < it->tokens.count; i++) {
    Text measure = measure_of(arena, &it->tokens.items[i], it->tokens.items + it->tokens.count);
    if (!measure.size) continue;
    Wanted wanted = {new_any(it), FULL_SHARE, .if_known = true};
    EACH(shelf, it->vocabulary->shelves)
      vocabulary_add(it->vocabulary, shelf, wanted, QUERY_TERM, term_new(arena, TERM_MEASURE, shelf->locale, measure));
    add_senses(it, i, i + 2, wanted.any);
  }
}

static void add_code(Understanding *it, const Shelf *shelf, size_t first, size_t end) {
  Arena *arena = understanding_arena(it);
  Texts spellings = code_spellings(arena, &it->tokens.items[first], end - first);
  TermQuery *any = new_any(it);
  EACH(code, spellings) {
    Text term = term_new(arena, TERM_CODE, shelf->locale, *code);
    bool is_whole =
        vocabulary_add(it->vocabulary, shelf, (Wanted){any, FULL_SHARE, .if_known = true}, QUERY_TERM, term);
    it->is_code |= is_whole && !it->vocabulary->is_hopeful && end - first == it->tokens.count;
  }
  Text typed = *spellings.items;
  if (text_length(typed) >= MIN_CODE_START && !understanding_request(it)->is_literal) {
    vocabulary_add(it->vocabulary, shelf, (Wanted){any, CODE_START_SHARE, .if_known = true}, QUERY_START,
                   term_new(arena, TERM_CODE, shelf->locale, typed));
    vocabulary_add(it->vocabulary, shelf, (Wanted){any, CODE_PART_SHARE, .if_known = true}, QUERY_START,
                   term_new(arena, TERM_CODE_PART, shelf->locale, typed));
  }
  add_senses(it, first, end, any);
}

static void add_codes(Understanding *it, const Shelf *shelf) {
  for (size_t first = 0; first < it->words.count; first++)
    for (size_t last = first; last < MIN(first + MAX_CODE_WORDS, it->words.count); last++)
      add_code(it, shelf, it->words.items[first].first, it->words.items[last].end);
  if (it->words.count > MAX_CODE_WORDS) add_code(it, shelf, 0, it->tokens.count);
}

static void add_synonyms(Understanding *it) {
  Substitutes substitutes = synonyms_find(it->vocabulary, it->tokens, true);
  EACH(substitute, substitutes) add_senses(it, substitute->first, substitute->end, substitute->any);
}

static void mend(Understanding *it, size_t position) {
  Sense *sense = &it->senses[position];
  sense->is_unknown = true;
  sense->mends = vocabulary_nearest(it->vocabulary, it->tokens.items[position].text);
  EACH(word, sense->mends) {
    TermQuery *any = new_any(it);
    bool is_likely = *word->data == *it->tokens.items[position].text.data;
    vocabulary_add_word(it->vocabulary, (Wanted){any, is_likely ? FULL_SHARE : UNLIKELY_SHARE, .if_known = false},
                        *word);
    add_senses(it, position, position + 1, any);
    Substitutes substitutes = synonyms_find(it->vocabulary, (Tokens){&(Token){.text = *word}, 1, 1}, false);
    EACH(substitute, substitutes) add_senses(it, position, position + 1, substitute->any);
  }
}

// A word with a digit is a number or a code.
static void mend_typos(Understanding *it, const Word *word) {
  for (size_t i = word->first; i < word->end; i++)
    if (it->tokens.items[i].is_number) return;
  for (size_t i = word->first; i < word->end; i++)
    if (it->senses[i].demand != SMALL && !it->senses[i].query->children.count) mend(it, i);
}

static void mend_last_start(Understanding *it) {
  size_t last = it->tokens.count - 1;
  Sense *sense = &it->senses[last];
  sense->mended_starts = vocabulary_near_starts(it->vocabulary, it->tokens.items[last].text);
  Wanted wanted = {new_any(it), START_SHARE, .if_known = false};
  EACH(start, sense->mended_starts) vocabulary_add_start(it->vocabulary, wanted, *start);
  add_senses(it, last, last + 1, wanted.any);
}

void expand_tokens(Understanding *understanding) {
  for (size_t i = 0; i < understanding->tokens.count; i++) understanding->senses[i].query = new_any(understanding);
  add_words(understanding);
  EACH(shelf, understanding->vocabulary->shelves)
    if (shelf->has_codes) add_codes(understanding, shelf);
  if (understanding_request(understanding)->is_literal) return;
  add_measures(understanding);
  add_synonyms(understanding);
}

void mend_tokens(Understanding *understanding) {
  const SearchRequest *request = understanding_request(understanding);
  if (request->is_literal) return;
  EACH(word, understanding->words) mend_typos(understanding, word);
  if (request->prefix && understanding->senses[understanding->tokens.count - 1].is_unknown)
    mend_last_start(understanding);
}
