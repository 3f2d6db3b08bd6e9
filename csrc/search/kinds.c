#include "search/kinds.h"

#include "analysis/heads.h"

// NULL if it has none.
static const Sense *sense_of_head(const Understanding *it) {
  Vocabulary *vocabulary = it->vocabulary;
  const Plan *plan = vocabulary->source->plan;
  const Grammar *grammar = analyser_language(&vocabulary->analyser, plan->schema, plan->language)->grammar;
  const Token *head = head_of(grammar, it->text, plain_tokens(it));
  for (size_t i = 0; head && i < it->tokens.count; i++)
    if (it->tokens.items[i].from == head->from)
      return it->senses[i].demand == NEEDED && !is_being_typed(it, i + 1) ? &it->senses[i] : NULL;
  return NULL;
}

// Whichever way a shelf has the word, in that way it may be a head: in another form, joined, as a synonym or in a
// compound.
static void add_as_head(Vocabulary *vocabulary, const Shelf *shelf, const TermQuery *leaf, TermQuery *any) {
  Arena *arena = vocabulary->source->arena;
  Wanted wanted = {any, FULL_SHARE, .if_known = false};
  Text text = term_text(leaf->term);
  if (term_kind(leaf->term) == TERM_TAIL) {
    vocabulary_add(vocabulary, shelf, wanted, QUERY_START, term_new(arena, TERM_HEAD, shelf->locale, text));
  } else if (term_kind(leaf->term) == TERM_STEM || term_kind(leaf->term) == TERM_PAIR) {
    vocabulary_add(vocabulary, shelf, wanted, QUERY_TERM, term_backwards(arena, TERM_HEAD, shelf->locale, text));
  }
}

Head head_find(const Understanding *understanding) {
  Arena *arena = understanding_arena(understanding);
  TermQuery *own = term_query_new(arena, QUERY_ANY), *kind = term_query_new(arena, QUERY_ANY);
  const Sense *sense = understanding->is_code ? NULL : sense_of_head(understanding);
  if (!sense) return (Head){own, NULL};
  EACH(shelf, understanding->vocabulary->shelves)
    EACH(child, sense->query->children) {
      const TermQuery *leaf = *child;
      if (term_query_is_leaf(leaf) && leaf->reference == shelf->reference &&
          text_equal(term_locale(leaf->term), shelf->locale) && (!shelf->reference || shelf->reference->is_kind))
        add_as_head(understanding->vocabulary, shelf, leaf, shelf->reference ? kind : own);
    }
  if (!kind->children.count) return (Head){own, NULL};
  EACH(leaf, own->children) *PUSH(arena, kind->children) = *leaf;
  return (Head){own, kind};
}

bool kinds_vary(const SearchRequest *request) {
  EACH(lender, request->lenders)
    if (lender->reference->is_kind && lender->reference->varies) return true;
  return false;
}
