#include "search/suggestions.h"

#include "search/completions.h"

// "head s" finds a "Headset Stand" as "heads…", but "head stand" would not.
static Scope *without_joins(const Understanding *it, Scope *scope) {
  Arena *arena = it->vocabulary->source->arena;
  for (const Sense *sense = it->senses; sense < it->senses + it->tokens.count - 1; sense++) {
    if (sense->demand != NEEDED || sense->alone.count == sense->clue->children.count) continue;
    scope = scope_with_clue(it, scope,
                            arena_copy(arena, &(Clue){.kind = CLUE_ANY, .children = sense->alone}, sizeof(Clue)));
  }
  return scope;
}

static void write_completions(const Understanding *it, Output *out, Scope *baseline, size_t wanted) {
  enum { SMALL_WORDS_WITH_ONE_START = 12 };
  Vocabulary *vocabulary = it->vocabulary;
  Arena *arena = vocabulary->source->arena;
  const Token *first = it->tokens.items, *last = first + it->tokens.count - 1;
  if (vocabulary->source->plan->search->all_words) baseline = without_joins(it, baseline);
  Completions completions = completions_of(vocabulary, baseline, last->text, wanted + SMALL_WORDS_WITH_ONE_START);
  completions_sort_by_count(&completions);
  Buffer text = {.arena = arena};
  buffer_text(&text, text_lowered(arena, (Text){it->text.data + first->from, last->from - first->from}));
  size_t typed = text.size;
  EACH(completion, completions) {
    if (vocabulary_is_small(vocabulary, completion->word)) continue;
    if (!wanted--) return;
    text.size = typed;
    buffer_text(&text, completion->spelling);
    open_object(out, NO_KEY);
    out->string(out, TEXT("text"), buffer_view(&text));
    out->integer(out, TEXT("count"), completion->count);
    close_object(out);
  }
}

void suggestions_write(const Searching *searching, Output *out, Scope *baseline, size_t wanted) {
  open_array(out, TEXT("suggestions"), 0);
  if (searching && searching->least && wanted) write_completions(searching->understanding, out, baseline, wanted);
  close_array(out);
}
