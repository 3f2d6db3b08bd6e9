#include "search/snippets.h"

#include "base/buffer.h"
#include "base/deadline.h"
#include "model/publishing.h"
#include "search/highlights.h"

#define ELLIPSIS TEXT("\xe2\x80\xa6")

typedef struct {
  Text text; // `data` is NULL if there is none
  Tokens tokens;
  Numbers ranges;
} Snippet;

// Keeps the first of the texts that have the most matches.
typedef struct {
  const Plan *plan;
  const Understanding *understanding;
  Arena *arena;
  Tokenizer *tokenizer;
  Snippet best;
} Chooser;

// As a browser shows it.
static Text on_one_line(Arena *arena, Text text) {
  char *line = arena_alloc(arena, text.size + 1);
  size_t size = 0;
  for (size_t i = 0; i < text.size; i++) {
    bool is_space = (unsigned char)text.data[i] <= ' ';
    if (!is_space || (size && line[size - 1] != ' ')) line[size++] = (char)(is_space ? ' ' : text.data[i]);
  }
  return (Text){line, size - (size && line[size - 1] == ' ')};
}

static void consider_passage(Chooser *chooser, const Schema *schema, const Passage *passage) {
  Texts texts = passage_texts(chooser->arena, passage);
  EACH(text, texts) {
    if (chooser->best.text.data && !chooser->understanding) return;
    deadline_spend(WORK_OF_A_STEP + text->size);
    Snippet snippet = {.text = passage->field->role == ROLE_HTML ? on_one_line(chooser->arena, *text) : *text};
    if (!snippet.text.size) continue;
    snippet.tokens = tokens_of(chooser->tokenizer, chooser->arena, snippet.text);
    if (chooser->understanding)
      snippet.ranges = highlights_in(chooser->understanding, chooser->arena, schema, passage, snippet.tokens);
    if (!chooser->best.text.data || snippet.ranges.count > chooser->best.ranges.count) chooser->best = snippet;
  }
}

// Without a field, its names.
static void consider_entity(Chooser *chooser, const Entity *entity, const Field *field) {
  const Plan *plan = chooser->plan;
  bool shows_unpublished = field ? !plan->publisher : plan->with_unpublished;
  Passages passages = entity_passages(chooser->arena, entity);
  EACH(passage, passages) {
    if (field ? passage->field != field : passage->field->role != ROLE_NAME || passage->field->is_private) continue;
    Text locale = shows_unpublished ? locale_unmarked(passage->locale) : passage->locale;
    if (text_equal(locale, passage->field->localized ? plan_language(plan, entity->schema) : TEXT("")))
      consider_passage(chooser, entity->schema, passage);
  }
}

// The first token of the stretch of `length` that has the most matches, with those in its middle.
static size_t best_start(const Snippet *snippet, Arena *arena, size_t length) {
  Numbers matched = {0}; // the token with which each match begins
  for (size_t token = 0, range = 0; range < snippet->ranges.count; range += 2) {
    while (snippet->tokens.items[token].to < snippet->ranges.items[range]) token++;
    *PUSH(arena, matched) = (int64_t)token;
  }
  size_t most = 0, start = 0;
  for (size_t first = 0, end = 0; first < matched.count; first++) {
    while (end < matched.count && (size_t)(matched.items[end] - matched.items[first]) < length) end++;
    if (end - first <= most) continue;
    most = end - first;
    size_t spare = length - 1 - (size_t)(matched.items[end - 1] - matched.items[first]);
    start = (size_t)matched.items[first] - MIN((size_t)matched.items[first], spare / 2);
  }
  return MIN(start, snippet->tokens.count - length);
}

static Snippet shortened(const Snippet *whole, Arena *arena, size_t length) {
  size_t first = best_start(whole, arena, length), end = first + length;
  bool reaches_end = end == whole->tokens.count;
  int64_t from = first ? whole->tokens.items[first].from : 0;
  int64_t to = reaches_end ? (int64_t)whole->text.size : whole->tokens.items[end - 1].to;
  Buffer text = {.arena = arena};
  if (first) buffer_text(&text, ELLIPSIS);
  int64_t shift = (int64_t)text.size - from;
  buffer_text(&text, (Text){whole->text.data + from, (size_t)(to - from)});
  if (!reaches_end) buffer_text(&text, ELLIPSIS);
  Snippet piece = {.text = buffer_view(&text)};
  for (const int64_t *range = whole->ranges.items; range && range < whole->ranges.items + whole->ranges.count;
       range += 2) {
    if (range[1] <= from || range[0] > to) continue;
    *PUSH(arena, piece.ranges) = MAX(range[0], from + 1) + shift;
    *PUSH(arena, piece.ranges) = MIN(range[1], to) + shift;
  }
  return piece;
}

void snippets_write(const Plan *plan, const Understanding *understanding, const Referents *referents, Arena *arena,
                    Output *out, const Entity *entity) {
  Tokenizer *tokenizer = arena_copy(arena, &(Tokenizer){.arena = arena}, sizeof(Tokenizer));
  open_object(out, TEXT("snippets"));
  EACH(request, plan->snippets) {
    Chooser chooser = {plan, understanding, arena, .tokenizer = tokenizer};
    if (!request->field->lends) consider_entity(&chooser, entity, request->field);
    EACH(reference, entity->references) {
      if (reference->field != request->field || !request->target) continue;
      const Entity *target = referents->find(referents, request->target, reference->pk);
      if (target) consider_entity(&chooser, target, NULL);
    }
    Snippet snippet = chooser.best;
    if (!snippet.text.data) continue;
    if (snippet.tokens.count > (size_t)request->length) snippet = shortened(&snippet, arena, (size_t)request->length);
    open_object(out, request->field->name);
    out->string(out, TEXT("text"), snippet.text);
    highlights_write_ranges(out, TEXT("highlights"), &snippet.ranges);
    close_object(out);
  }
  close_object(out);
}
