#include "search/rules.h"

#include "base/limits.h"

typedef struct {
  const Understanding *understanding;
  Language *language;
} Matcher;

// A rule's word may be one that no entity has, such as "returns", so a typo of it has not been mended.
static bool is_word_at(const Matcher *matcher, Text word, size_t position) {
  const Understanding *it = matcher->understanding;
  Text typed = it->tokens.items[position].text;
  if (language_takes_as_one(matcher->language, understanding_arena(it), word, typed)) return true;
  if (!it->senses[position].is_unknown) return false;
  EACH(mend, it->senses[position].mends)
    if (language_takes_as_one(matcher->language, understanding_arena(it), word, *mend)) return true;
  Typo typo = typo_of(typed);
  return *word.data == *typed.data && typo_edits(&typo, word) <= typo.allowed;
}

// Spares most rules their analysis.
static bool may_begin_at(const Understanding *it, Text phrase, size_t position) {
  if (!is_letter(*phrase.data)) return true;
  char first = (char)(*phrase.data | 0x20);
  EACH(mend, it->senses[position].mends)
    if (*mend->data == first) return true;
  return *it->tokens.items[position].text.data == first;
}

static bool holds(const Matcher *matcher, const SearchRule *rule) {
  const Understanding *it = matcher->understanding;
  for (size_t first = 0; first < (rule->contains ? it->tokens.count : 1); first++) {
    if (!may_begin_at(it, rule->when, first)) continue;
    Tokens words = tokens_of(&it->vocabulary->analyser.tokenizer, understanding_arena(it), rule->when);
    size_t left = it->tokens.count - first, same = 0;
    if (rule->contains ? words.count > left : words.count != left) return false;
    while (same < words.count && is_word_at(matcher, words.items[same].text, first + same)) same++;
    if (same && same == words.count) return true;
  }
  return false;
}

Ruling rules_apply(const Understanding *understanding) {
  Arena *arena = understanding_arena(understanding);
  const Plan *plan = understanding->vocabulary->source->plan;
  Ruling ruling = {0};
  if (!plan->schema->search_rules.count) return ruling;
  Matcher matcher = {understanding,
                     analyser_language(&understanding->vocabulary->analyser, plan->schema, plan->language)};
  EACH(rule, plan->schema->search_rules) {
    if (plan->now < rule->validity.from.number || plan->now > rule->validity.to.number) continue;
    if (!search_speaks(plan, rule->language) || !holds(&matcher, rule)) continue;
    *PUSH(arena, ruling.rules) = rule;
    EACH(key, rule->hide) *PUSH(arena, ruling.hidden) = *key;
  }
  numbers_make_set(&ruling.hidden);
  Map seen = {0};
  EACH(rule, ruling.rules)
    EACH(key, (*rule)->pin)
      if (ruling.pinned.count < MAX_ORDERED_KEYS && !map_number_entry(arena, &seen, (uint64_t)*key)->number++)
        *PUSH(arena, ruling.pinned) = *key;
  return ruling;
}

void ruling_write(const Ruling *ruling, Output *out) {
  size_t redirects = 0, with_data = 0;
  EACH(rule, ruling->rules) {
    if ((*rule)->redirect.size && !redirects++) out->string(out, TEXT("redirect"), (*rule)->redirect);
    with_data += (*rule)->data.size > 0;
  }
  if (!with_data) return;
  open_array(out, TEXT("data"), with_data);
  EACH(rule, ruling->rules)
    if ((*rule)->data.size) out->json(out, NO_KEY, (*rule)->data);
  close_array(out);
}

int64_t rules_next_boundary(const Schema *schema, int64_t from) {
  int64_t boundary = INT64_MAX;
  EACH(rule, schema->search_rules) {
    if (rule->validity.from.number > from) boundary = MIN(boundary, rule->validity.from.number - 1);
    if (rule->validity.to.number >= from) boundary = MIN(boundary, rule->validity.to.number);
  }
  return boundary;
}
