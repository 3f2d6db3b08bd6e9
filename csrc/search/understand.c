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

static Understanding expand(Vocabulary *vocabulary, Conditions *conditions) {
  Source *source = vocabulary->source;
  const SearchRequest *request = source->plan->search;
  Understanding expanded = {vocabulary, .text = request->text};
  expanded.search = (Search){.varies = vocabulary_varies(vocabulary), .source = source};
  expanded.tokens = tokens_of(&vocabulary->analyser.tokenizer, source->arena, expanded.text);
  find_words(&expanded);
  expanded.senses = NEW_ARRAY(source->arena, Sense, expanded.tokens.count);
  if (!request->is_literal) find_small_words(&expanded);
  if (!request->as_words && !request->is_literal) *conditions = conditions_propose(&expanded);
  expand_tokens(&expanded);
  return expanded;
}

static Understanding *conclude(Understanding *it, Understanding *as_words) {
  it->as_words = as_words;
  Head head = head_find(it);
  it->kind = understanding_request(it)->as_words ? NULL : head.kind;
  if (!it->vocabulary->is_hopeful) it->signals = signals_of(it, head.own);
  return it;
}

// A back end that must wait takes every term for unknown at first, so all are asked about at once. Near words are too
// dear to be looked for before it has answered.
Understanding *understand(Source *source) {
  Conditions conditions = {0};
  Understanding expanded = expand(vocabulary_open(source), &conditions);
  source_wait(source);
  mend_tokens(&expanded);
  source_wait(source);
  if (!source->plan->search->is_literal) expanded.ruling = rules_apply(&expanded);
  Understanding *as_words = read_around(&expanded, (Conditions){0});
  conditions = conditions_confirm(as_words, conditions);
  return conclude(conditions.count ? read_around(&expanded, conditions) : as_words, as_words);
}

Understanding *understand_hopefully(Source *source) {
  Vocabulary *vocabulary = vocabulary_open(source);
  vocabulary->is_hopeful = true;
  Conditions conditions = {0};
  Understanding expanded = expand(vocabulary, &conditions);
  if (!source->plan->search->is_literal) expanded.ruling = rules_apply(&expanded);
  Understanding *as_words = read_around(&expanded, (Conditions){0});
  return conclude(conditions.count ? read_around(&expanded, conditions) : as_words, as_words);
}

static size_t count_starts(const TermQuery *kind) {
  size_t count = 0;
  EACH(leaf, kind->children) count += term_query_is_leaf(*leaf) && (*leaf)->kind != QUERY_TERM;
  return count;
}

// An unknown stem is no head either. But the end of a compound, or a lent name, may be one where the word is unknown.
static bool has_same_kind(const Understanding *hoped, const Understanding *it) {
  return !it->kind || (hoped->kind && count_starts(hoped->kind) == count_starts(it->kind));
}

static bool has_same_words(const Understanding *hoped, const Understanding *it) {
  for (size_t i = 0; i < it->tokens.count; i++)
    if (it->senses[i].is_unknown || it->senses[i].demand != hoped->senses[i].demand) return false;
  return it->search.words.count == hoped->search.words.count;
}

bool is_as_hoped(const Understanding *hoped, const Understanding *it) {
  return has_same_words(hoped, it) && has_same_words(hoped->as_words, it->as_words) && has_same_kind(hoped, it);
}
