#include "search/suggestions.h"

#include "search/completions.h"
#include "search/corrections.h"

enum { MAX_MENDED_STARTS = 4 };

// "head s" finds a "Headset Stand" as "heads…", but "head stand" would not.
static Scope *without_joins(const Understanding *it, Scope *scope) {
  Source *source = it->vocabulary->source;
  for (const Sense *sense = it->senses; sense < it->senses + it->tokens.count - 1; sense++) {
    if (sense->demand != NEEDED || sense->alone.count == sense->query->children.count) continue;
    TermQuery *alone =
        arena_copy(source->arena, &(TermQuery){.kind = QUERY_ANY, .children = sense->alone}, sizeof(TermQuery));
    scope = scope_narrow(source->arena, scope, filter_term_query(source, alone, it->search.varies));
  }
  return scope;
}

static size_t count_small_words(const Vocabulary *vocabulary, Text start) {
  size_t count = 0;
  EACH(grammar, vocabulary->grammars) {
    WordList small = (*grammar)->small;
    for (Text word; list_take(&small, &word);) count += text_starts_with(word, start);
  }
  return count;
}

// None of the starts begins another, so no word comes twice.
static Completions complete_last(const Understanding *it, Scope *scope, size_t wanted) {
  size_t last = it->tokens.count - 1;
  Texts starts = it->senses[last].mended_starts;
  if (!starts.count) starts = (Texts){&it->tokens.items[last].text, 1, 1};
  starts.count = MIN(starts.count, MAX_MENDED_STARTS);
  Completions all = {0};
  EACH(start, starts) {
    Completions some =
        completions_of(it->vocabulary, scope, *start, wanted + count_small_words(it->vocabulary, *start));
    completions_keep_most(&some, it->vocabulary, wanted);
    completions_add_lent(&some, it->vocabulary, scope, *start);
    EACH(completion, some) *PUSH(understanding_arena(it), all) = *completion;
  }
  completions_keep_most(&all, it->vocabulary, wanted);
  return all;
}

static Text text_before_last(const Understanding *it, Scope *scope) {
  const Token *first = it->tokens.items, *last = first + it->tokens.count - 1;
  Arena *arena = understanding_arena(it);
  Text text = corrected_text(it, scope, it->tokens.count - 1);
  if (!text.size) text = text_lowered(arena, (Text){it->text.data, last->from});
  return text_after(text, text_lowered(arena, (Text){it->text.data, first->from}).size);
}

static void write_completions(const Understanding *it, Output *out, Scope *baseline, size_t wanted) {
  if (it->senses[it->tokens.count - 1].demand == CONDITION) return;
  if (understanding_request(it)->all_words) baseline = without_joins(it, baseline);
  Completions completions = complete_last(it, baseline, wanted);
  Buffer text = {.arena = understanding_arena(it)};
  buffer_text(&text, text_before_last(it, baseline));
  size_t typed = text.size;
  EACH(completion, completions) {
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
