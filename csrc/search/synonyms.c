#include "search/synonyms.h"

#include "base/limits.h"

typedef struct {
  Vocabulary *vocabulary;
  Arena *arena;
  Tokens tokens;
  bool if_known;
  Language *language;
  Substitutes found;
  size_t tokens_added;
} Finder;

static Tokens phrase_tokens(const Finder *finder, Text phrase) {
  return tokens_of(&finder->vocabulary->analyser.tokenizer, finder->arena, phrase);
}

// Spares most phrases their analysis.
static bool may_begin_with(Text phrase, Text token) {
  for (size_t i = 0; i < 2; i++) {
    if (i == phrase.size || i == token.size || !is_letter(phrase.data[i])) return true;
    if ((phrase.data[i] | 0x20) != token.data[i]) return false;
  }
  return true;
}

// Where the phrase ends if it stands at `first`, and otherwise `first`.
static size_t match_phrase(const Finder *finder, Text phrase, size_t first) {
  if (!may_begin_with(phrase, finder->tokens.items[first].text)) return first;
  Tokens wanted = phrase_tokens(finder, phrase);
  if (wanted.count > finder->tokens.count - first) return first;
  for (size_t i = 0; i < wanted.count; i++)
    if (!language_takes_as_one(finder->language, finder->arena, wanted.items[i].text,
                               finder->tokens.items[first + i].text))
      return first;
  return first + wanted.count;
}

static void add_phrase(Finder *finder, TermQuery *any, Text phrase) {
  if (finder->tokens_added > MAX_SYNONYM_TOKENS) return;
  Tokens tokens = phrase_tokens(finder, phrase);
  finder->tokens_added += tokens.count;
  if (finder->tokens_added > MAX_SYNONYM_TOKENS) return;
  Wanted wanted = {any, SYNONYM_SHARE, .if_known = finder->if_known};
  bool may_join = true, is_known = true;
  for (size_t i = 1; i < tokens.count; i++) may_join &= tokens_may_join(&tokens.items[i - 1]);
  if (may_join && tokens.count)
    vocabulary_add_word(finder->vocabulary, wanted, tokens_joined(finder->arena, tokens.items, tokens.count));
  if (tokens.count < 2) return;
  TermQuery *all = term_query_new(finder->arena, QUERY_ALL);
  EACH(token, tokens) {
    if (token->gap & GAP_SPACE && is_listed(finder->language->grammar->small, token->text)) continue;
    wanted.any = *PUSH(finder->arena, all->children) = term_query_new(finder->arena, QUERY_ANY);
    vocabulary_add_word(finder->vocabulary, wanted, token->text);
    is_known &= wanted.any->children.count > 0;
  }
  if (is_known && all->children.count) *PUSH(finder->arena, any->children) = all;
}

static void apply(Finder *finder, const Synonym *synonym, const Text *phrase) {
  for (size_t first = 0; first < finder->tokens.count; first++) {
    Substitute substitute = {first, match_phrase(finder, *phrase, first), NULL};
    if (substitute.end == first) continue;
    substitute.any = term_query_new(finder->arena, QUERY_ANY);
    EACH(other, synonym->words)
      if (other != phrase) add_phrase(finder, substitute.any, *other);
    *PUSH(finder->arena, finder->found) = substitute;
  }
}

Substitutes synonyms_find(Vocabulary *vocabulary, Tokens tokens, bool if_known) {
  const Plan *plan = vocabulary->source->plan;
  Finder finder = {vocabulary, vocabulary->source->arena, tokens, .if_known = if_known};
  EACH(synonym, plan->schema->synonyms) {
    if (!search_speaks(plan, synonym->language)) continue;
    if (!finder.language) finder.language = analyser_language(&vocabulary->analyser, plan->schema, plan->language);
    if (synonym->from.size)
      apply(&finder, synonym, &synonym->from);
    else
      EACH(phrase, synonym->words) apply(&finder, synonym, phrase);
  }
  return finder.found;
}
