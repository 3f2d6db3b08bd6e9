#include "search/suggestions.h"

typedef struct {
  Text word, spelling;
  int64_t count, spelled; // how many have the word, and how many that spelling
} Completion;

typedef VECTOR(Completion) Completions;

static int by_word(const void *left, const void *right) {
  const Completion *a = left, *b = right;
  int order = text_compare(a->word, b->word);
  return order ? order : text_compare(a->spelling, b->spelling);
}

static int by_count(const void *left, const void *right) {
  const Completion *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : by_word(a, b);
}

// By word. An entity has one term for a word, in whatever locales and spellings, so the counts add up.
static Completions completions_of(Vocabulary *vocabulary, Scope *scope, Text start, size_t wanted) {
  Source *source = vocabulary->source;
  Texts starts = {0};
  EACH(shelf, vocabulary->shelves)
    if (!shelf->reference) *PUSH(source->arena, starts) = term_new(source->arena, TERM_NAME, shelf->locale, start);
  NameCounts counts = source->count_names(source, scope, starts, wanted);
  Completions terms = {0}, words = {0};
  EACH(item, counts)
    *PUSH(source->arena, terms) =
        (Completion){name_word(item->text), name_spelling(item->text), item->count, item->count};
  SORT(terms, by_word);
  EACH(term, terms) {
    if (term == terms.items || !text_equal(term[-1].word, term->word)) {
      *PUSH(source->arena, words) = *term;
      continue;
    }
    Completion *word = &words.items[words.count - 1];
    word->count += term->count;
    if (term->spelled > word->spelled) *word = (Completion){term->word, term->spelling, word->count, term->spelled};
  }
  return words;
}

Text usual_spelling(Vocabulary *vocabulary, Scope *scope, Text word) {
  Completions completions = completions_of(vocabulary, scope, word, SIZE_MAX);
  return completions.count && text_equal(completions.items->word, word) ? completions.items->spelling : word;
}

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
  SORT(completions, by_count);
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
