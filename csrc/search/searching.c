#include "search/searching.h"

#include "search/completions.h"
#include "search/highlights.h"

enum { ENOUGH_RESULTS = 10 };

static const Filter *filter_search(Arena *arena, Search *search, size_t least) {
  Filter *filter = filter_new(arena, FILTER_SEARCH);
  filter->search = search;
  filter->least = least;
  return filter;
}

Scope *scope_with_clue(const Understanding *understanding, Scope *scope, Clue *clue) {
  Source *source = understanding->search.source;
  Arena *arena = source->arena;
  Search *search =
      arena_copy(arena, &(Search){.varies = understanding->search.varies, .source = source}, sizeof(Search));
  *PUSH(arena, search->words) = clue;
  return scope_narrow(arena, scope, filter_search(arena, search, 1));
}

static bool finds_enough(Source *source, Search *search, size_t least, const Filter *others) {
  const Filter *both = filter_pair(source->arena, FILTER_AND, filter_search(source->arena, search, least), others);
  return source->count(source, scope_narrow(source->arena, NULL, both)) >= ENOUGH_RESULTS;
}

const Searching *searching_resolve(Source *source, const Filter *others) {
  Arena *arena = source->arena;
  Understanding *understanding = understand(source);
  Search *search = &understanding->search;
  source->plan->search->highlighter = highlighter_of(understanding);
  size_t least = search->words.count;
  if (source->plan->search->all_words) {
    if (least < understanding->needed) least = 0;
  } else if (!understanding->is_code) {
    while (least > 1 && !finds_enough(source, search, least, others)) least--;
    source_wait(source);
  }
  Searching searching = {understanding, least,
                         least ? filter_search(arena, search, least) : filter_new(arena, FILTER_OR)};
  return arena_copy(arena, &searching, sizeof searching);
}

static int64_t count_complete(const Searching *searching, Scope *result, int64_t total) {
  Understanding *it = searching->understanding;
  Source *source = it->vocabulary->source;
  if (it->search.words.count < it->needed) return 0;
  if (searching->least == it->needed) return total;
  int64_t count =
      source->count(source, scope_narrow(source->arena, result, filter_search(source->arena, &it->search, it->needed)));
  return MIN(count, total);
}

// The word that most results have, as their names spell it. Empty if they have none of them.
static Text likeliest_mend(const Understanding *it, const Sense *sense, Scope *result) {
  Vocabulary *vocabulary = it->vocabulary;
  Source *source = vocabulary->source;
  Text likeliest = {0};
  int64_t most = 0;
  EACH(word, sense->mends) {
    Clue *any = clue_new(source->arena, CLUE_ANY);
    vocabulary_add_word(vocabulary, (Wanted){any, 1, false}, *word);
    int64_t count = source->count(source, scope_with_clue(it, result, any));
    // A rehearsal does not know yet which it will be.
    Text spelling = count > most || source->rehearsing ? usual_spelling(vocabulary, result, *word) : *word;
    if (count > most) likeliest = spelling;
    most = MAX(most, count);
  }
  return likeliest;
}

static void write_corrected(const Understanding *it, Output *out, Scope *result) {
  Arena *arena = it->vocabulary->source->arena;
  Buffer text = {.arena = arena};
  size_t copied = 0;
  for (size_t i = 0; i < it->tokens.count; i++) {
    const Token *token = &it->tokens.items[i];
    Text mend = likeliest_mend(it, &it->senses[i], result);
    if (!mend.size) continue;
    buffer_text(&text, (Text){it->text.data + copied, token->from - copied});
    buffer_text(&text, mend);
    copied = token->to;
  }
  if (!copied) return;
  buffer_text(&text, text_after(it->text, copied));
  out->string(out, TEXT("corrected"), text_lowered(arena, buffer_view(&text)));
}

void searching_write(const Searching *searching, Output *out, Scope *result, int64_t total) {
  const Understanding *it = searching->understanding;
  Source *source = it->vocabulary->source;
  open_object(out, TEXT("search"));
  out->integer(out, TEXT("complete"), count_complete(searching, result, total));
  write_corrected(it, out, result);
  if (it->search.words.count < it->needed) {
    open_array(out, TEXT("ignored"), it->needed - it->search.words.count);
    EACH(word, it->words)
      if (word->is_ignored) out->string(out, NO_KEY, text_lowered(source->arena, word_text(it, word)));
    close_array(out);
  }
  if (source->analysis(source) != analysis_version()) out->boolean(out, TEXT("outdated"), true);
  close_object(out);
}
