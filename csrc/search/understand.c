#include "search/understand.h"

#include "search/conditions.h"
#include "search/expansion.h"
#include "search/kinds.h"
#include "search/rules.h"
#include "search/signals.h"

static void find_words(Understanding *it) {
  size_t kept = 0;
  for (; kept < MIN(it->tokens.count, MAX_SEARCH_TOKENS); kept++) {
    if (!it->words.items || it->tokens.items[kept].gap & GAP_SPACE) {
      if (it->words.count == MAX_SEARCH_WORDS) break;
      *PUSH(understanding_arena(it), it->words) = (Word){.first = kept};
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
    if (it->senses[word->first].demand == CONDITION) continue;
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
      } else if (sense->query->children.count) {
        state = NO_WISH;
      }
    }
  }
}

static void require_word(Understanding *it, Word *word) {
  Arena *arena = understanding_arena(it);
  TermQuery *all = term_query_new(arena, QUERY_ALL);
  for (const Sense *sense = it->senses + word->first; sense < it->senses + word->end; sense++) {
    if (sense->demand != NEEDED) continue;
    word->is_ignored |= !sense->query->children.count;
    *PUSH(arena, all->children) = sense->query;
  }
  if (!all->children.count) return;
  it->needed++;
  if (!word->is_ignored)
    *PUSH(arena, it->search.words) = word->query = all->children.count > 1 ? all : *all->children.items;
}

// A copy of the expanded text, in which all but the conditions is taken as words.
static Understanding *read_around(const Understanding *expanded, Conditions conditions) {
  Arena *arena = understanding_arena(expanded);
  Understanding *it = arena_copy(arena, expanded, sizeof *it);
  it->senses = arena_copy(arena, it->senses, it->tokens.count * sizeof *it->senses);
  it->words.items = arena_copy(arena, it->words.items, it->words.count * sizeof *it->words.items);
  it->conditions = conditions;
  EACH(condition, conditions)
    for (size_t i = condition->first; i < condition->end; i++)
      it->senses[i] = (Sense){CONDITION, .query = term_query_new(arena, QUERY_ANY)};
  if (!understanding_request(it)->all_words) find_wishes(it);
  EACH(word, it->words) require_word(it, word);
  return it;
}

// A back end that must wait takes every term for unknown at first, so all that could be asked is asked at once.
Understanding *understand(Source *source) {
  Arena *arena = source->arena;
  const SearchRequest *request = source->plan->search;
  Understanding expanded = {vocabulary_open(source), .text = request->text};
  expanded.search = (Search){.varies = vocabulary_varies(expanded.vocabulary), .source = source};
  expanded.tokens = tokens_of(&expanded.vocabulary->analyser.tokenizer, arena, expanded.text);
  find_words(&expanded);
  expanded.senses = NEW_ARRAY(arena, Sense, expanded.tokens.count);
  if (!request->is_literal) find_small_words(&expanded);
  Conditions conditions = request->as_words || request->is_literal ? (Conditions){0} : conditions_propose(&expanded);
  expand_tokens(&expanded);
  if (!request->is_literal) expanded.ruling = rules_apply(&expanded);

  Understanding *as_words = read_around(&expanded, (Conditions){0});
  conditions = conditions_confirm(as_words, conditions);
  Understanding *it = conditions.count ? read_around(&expanded, conditions) : as_words;
  it->as_words = as_words;
  Head head = head_find(it);
  it->kind = request->as_words ? NULL : head.kind;
  it->signals = signals_of(it, head.own);
  return it;
}
