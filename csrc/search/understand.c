#include "search/understand.h"

#include "search/merits.h"
#include "search/synonyms.h"

enum { MIN_CODE_START = 4, MAX_CODE_WORDS = 4 };

static Arena *arena_of(const Understanding *it) {
  return it->vocabulary->source->arena;
}

static void find_words(Understanding *it) {
  size_t kept = 0;
  for (; kept < MIN(it->tokens.count, MAX_SEARCH_TOKENS); kept++) {
    if (it->tokens.items[kept].gap & GAP_SPACE) {
      if (it->words.count == MAX_SEARCH_WORDS) break;
      *PUSH(arena_of(it), it->words) = (Word){.first = kept};
    }
    it->words.items[it->words.count - 1].end = kept + 1;
  }
  if (kept < it->tokens.count) it->text.size = it->tokens.items[kept - 1].to;
  it->tokens.count = kept;
}

// A word of one token may be small, and so may the l of "l'eau", but not the A of "A4" or "Type-A".
static bool is_small(const Understanding *it, const Word *word) {
  const Token *token = &it->tokens.items[word->first];
  Text rest = text_after(it->text, token->to);
  if (word->end - word->first > 1 && !text_starts_with(rest, TEXT("'")) && !text_starts_with(rest, TEXT("’")))
    return false;
  return vocabulary_is_small(it->vocabulary, token->text);
}

static void find_small_words(Understanding *it) {
  size_t small = 0;
  EACH(word, it->words) small += is_small(it, word);
  EACH(word, it->words)
    if (small < it->tokens.count && is_small(it, word)) it->senses[word->first].demand = SMALL;
}

static bool says_without(const Understanding *it, const Word *word) {
  Texts readings = token_readings(it, word->first);
  EACH(reading, readings)
    EACH(shelf, it->vocabulary->shelves)
      if (grammar_is_without(shelf->language->grammar, *reading)) return word->end - word->first == 1;
  return false;
}

// In "lamp without a cord for kids" the cord is unwanted: a small word ends the wish, once that has named something.
static void find_wishes(Understanding *it) {
  enum { NOTHING_NEEDED, NO_WISH, WISH_BEGUN, WISH_NAMED } state = NOTHING_NEEDED;
  EACH(word, it->words) {
    if (state != NOTHING_NEEDED && says_without(it, word)) {
      it->senses[word->first].demand = SMALL;
      state = WISH_BEGUN;
    }
    for (Sense *sense = it->senses + word->first; sense < it->senses + word->end; sense++) {
      if (sense->demand == SMALL) {
        if (state == WISH_NAMED) state = NO_WISH;
      } else if (state >= WISH_BEGUN) {
        sense->demand = UNWANTED;
        state = WISH_NAMED;
      } else if (sense->clue->children.count) {
        state = NO_WISH;
      }
    }
  }
}

// Each of the tokens holds where one of the children of `any` does.
static void add_senses(Understanding *it, size_t first, size_t end, const Clue *any) {
  for (size_t i = first; i < end; i++)
    EACH(child, any->children) {
      *PUSH(arena_of(it), it->senses[i].clue->children) = *child;
      if (end < it->tokens.count) *PUSH(arena_of(it), it->senses[i].alone) = *child;
    }
}

static bool is_being_typed(const Understanding *it, size_t end) {
  return it->vocabulary->source->plan->search->prefix && end == it->tokens.count;
}

// As a stemmer does with "car ring".
static bool swallows_last(const Understanding *it, Text joined, Text last) {
  EACH(shelf, it->vocabulary->shelves)
    if (language_stem(shelf->language, joined).size + last.size <= joined.size) return true;
  return false;
}

// Takes the tokens as one word.
static void add_forms(Understanding *it, size_t first, size_t end) {
  Arena *arena = arena_of(it);
  Vocabulary *vocabulary = it->vocabulary;
  const Token *token = &it->tokens.items[first];
  Text word = tokens_joined(arena, token, end - first);
  Clue *any = clue_new(arena, CLUE_ANY);
  if (end - first == 1 || !swallows_last(it, word, it->tokens.items[end - 1].text))
    vocabulary_add_word(vocabulary, (Wanted){any, FULL_SHARE, true}, word);
  if (is_being_typed(it, end)) vocabulary_add_start(vocabulary, (Wanted){any, START_SHARE, true}, word);
  if (end - first == 1 && !token->is_number)
    EACH(shelf, vocabulary->shelves)
      vocabulary_add(vocabulary, shelf, (Wanted){any, PARTED_SHARE, true}, CLUE_TERM,
                     term_new(arena, TERM_PAIR, shelf->locale, language_stem(shelf->language, word)));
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

static bool is_literal(const Understanding *it) {
  return it->vocabulary->source->plan->search->is_literal;
}

static void add_code(Understanding *it, const Shelf *shelf, size_t first, size_t end) {
  Arena *arena = arena_of(it);
  Text code = tokens_as_code(arena, &it->tokens.items[first], end - first);
  Text term = term_new(arena, TERM_CODE, shelf->locale, code);
  Clue *any = clue_new(arena, CLUE_ANY);
  bool is_whole = vocabulary_add(it->vocabulary, shelf, (Wanted){any, FULL_SHARE, true}, CLUE_TERM, term);
  if (is_whole && end - first == it->tokens.count) {
    it->is_code = true;
    merits_add_code(it, any->children.items[0]);
  }
  if (text_length(code) >= MIN_CODE_START && !is_literal(it))
    vocabulary_add(it->vocabulary, shelf, (Wanted){any, CODE_START_SHARE, true}, CLUE_START, term);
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
  sense->mends = vocabulary_nearest(it->vocabulary, it->tokens.items[position].text);
  EACH(word, sense->mends) {
    Clue *any = clue_new(arena_of(it), CLUE_ANY);
    bool is_likely = *word->data == *it->tokens.items[position].text.data;
    vocabulary_add_word(it->vocabulary, (Wanted){any, is_likely ? FULL_SHARE : UNLIKELY_SHARE, false}, *word);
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
    if (it->senses[i].demand != SMALL && !it->senses[i].clue->children.count) mend(it, i);
}

static void require_word(Understanding *it, Word *word) {
  Clue *all = clue_new(arena_of(it), CLUE_ALL);
  for (const Sense *sense = it->senses + word->first; sense < it->senses + word->end; sense++) {
    if (sense->demand != NEEDED) continue;
    word->is_ignored |= !sense->clue->children.count;
    *PUSH(arena_of(it), all->children) = sense->clue;
  }
  if (!all->children.count) return;
  it->needed++;
  if (!word->is_ignored) *PUSH(arena_of(it), it->search.words) = all->children.count > 1 ? all : all->children.items[0];
}

// A back end that must wait takes every term for unknown at first, so all that could be asked is asked at once.
Understanding *understand(Source *source) {
  Arena *arena = source->arena;
  const SearchRequest *request = source->plan->search;
  Understanding *it = NEW(arena, Understanding);
  it->vocabulary = vocabulary_open(source);
  it->search = (Search){.varies = vocabulary_varies(it->vocabulary), .source = source};
  it->text = request->text;
  it->tokens = tokens_of(&it->vocabulary->analyser.tokenizer, arena, it->text);
  find_words(it);
  it->senses = NEW_ARRAY(arena, Sense, it->tokens.count);
  for (size_t i = 0; i < it->tokens.count; i++) it->senses[i].clue = clue_new(arena, CLUE_ANY);
  if (!is_literal(it)) find_small_words(it);

  add_words(it);
  EACH(shelf, it->vocabulary->shelves)
    if (shelf->has_codes) add_codes(it, shelf);
  if (!is_literal(it)) {
    add_synonyms(it);
    EACH(word, it->words) mend_typos(it, word);
  }
  source_wait(source);

  if (!request->all_words) find_wishes(it);
  EACH(word, it->words) require_word(it, word);
  merits_add(it);
  return it;
}
