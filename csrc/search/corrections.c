#include "search/corrections.h"

#include "search/completions.h"

typedef struct {
  Text spelling;
  int64_t count;
} Likeliest;

static void consider(const Understanding *it, Scope *scope, Text mend, bool is_start, Likeliest *likeliest) {
  Vocabulary *vocabulary = it->vocabulary;
  Source *source = vocabulary->source;
  Wanted wanted = {term_query_new(source->arena, QUERY_ANY), 1, .if_known = false};
  (is_start ? vocabulary_add_start : vocabulary_add_word)(vocabulary, wanted, mend);
  int64_t count = source->count(
      source, scope_narrow(source->arena, scope, filter_term_query(source, wanted.any, it->search.varies)));
  // A rehearsal does not know yet which it will be.
  if (count <= likeliest->count && !source->rehearsing) return;
  Text spelling = is_start ? mend : usual_spelling(vocabulary, scope, mend);
  if (count > likeliest->count) *likeliest = (Likeliest){spelling, count};
}

// A whole word goes before a start. Empty if the scope has none of them.
static Text likeliest_mend(const Understanding *it, const Sense *sense, Scope *scope) {
  Likeliest word = {0}, start = {0};
  EACH(mend, sense->mends) consider(it, scope, *mend, false, &word);
  if (word.count) return word.spelling;
  EACH(mend, sense->mended_starts) consider(it, scope, *mend, true, &start);
  return start.spelling;
}

Text corrected_text(const Understanding *understanding, Scope *scope, size_t end) {
  Text typed = understanding->text;
  Buffer text = {.arena = understanding_arena(understanding)};
  size_t copied = 0;
  for (size_t i = 0; i < end; i++) {
    const Token *token = &understanding->tokens.items[i];
    Text mend = likeliest_mend(understanding, &understanding->senses[i], scope);
    if (!mend.size) continue;
    buffer_text(&text, (Text){typed.data + copied, token->from - copied});
    buffer_text(&text, mend);
    copied = token->to;
  }
  if (!copied) return (Text){0};
  if (end < understanding->tokens.count) typed.size = understanding->tokens.items[end].from;
  buffer_text(&text, text_after(typed, copied));
  return text_lowered(text.arena, buffer_view(&text));
}
