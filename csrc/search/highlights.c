#include "search/highlights.h"

#include "analysis/measures.h"
#include "model/publishing.h"
#include "model/variants.h"

typedef struct {
  const Understanding *understanding;
  Arena *arena;
  Text locale;
  Language *language;
} Marker;

static bool term_query_names(const TermQuery *query, Text term) {
  if (query->kind == QUERY_START || query->lends_start) return text_starts_with(term, query->term);
  EACH(child, query->children)
    if (term_query_names(*child, term)) return true;
  return term_query_is_leaf(query) && text_equal(term, query->term);
}

static bool is_sought(const Marker *marker, Text term) {
  const Understanding *it = marker->understanding;
  for (const Sense *sense = it->senses; sense < it->senses + it->tokens.count; sense++)
    if (sense->demand != UNWANTED && term_query_names(sense->query, term)) return true;
  return false;
}

// Whether those tokens, as one word, are sought.
static bool is_sought_word(const Marker *marker, const Token *first, size_t count) {
  Text word = tokens_joined(marker->arena, first, count), stem = language_stem(marker->language, word);
  Text tail = marker->language->grammar->compounds ? term_of_tail(marker->arena, marker->locale, stem) : (Text){0};
  if (is_sought(marker, term_new(marker->arena, TERM_STEM, marker->locale, stem)) ||
      (tail.size && is_sought(marker, tail)))
    return true;
  // What a shorter word begins is marked there.
  return is_sought(marker, term_new(marker->arena, TERM_WORD, marker->locale, word)) &&
         (count == 1 || !is_sought_word(marker, first, count - 1));
}

// From a token on: how many are a match together.
static size_t matched_tokens(const Marker *marker, const Token *first, const Token *end) {
  Text measure = measure_of(marker->arena, first, end);
  if (measure.size && is_sought(marker, term_new(marker->arena, TERM_MEASURE, marker->locale, measure))) return 2;
  size_t run = 1;
  while (first + run < end && first[run].gap == GAP_PUNCTUATION && tokens_may_join(first + run - 1)) run++;
  if (run > 2 && is_sought_word(marker, first, run)) return run;
  if (run > 1 && is_sought_word(marker, first, 2)) return 2;
  if (first + 1 < end && tokens_may_join(first) &&
      is_sought(marker, term_of_pair(marker->arena, marker->language, marker->locale, first)))
    return 2;
  return is_sought_word(marker, first, 1);
}

static bool is_sought_code(const Marker *marker, Tokens tokens) {
  Texts terms = terms_of_code(marker->arena, marker->locale, tokens);
  EACH(term, terms)
    if (is_sought(marker, *term)) return true;
  return false;
}

static Numbers matched_ranges(const Marker *marker, const Field *field, Tokens tokens) {
  Numbers ranges = {0};
  if (!tokens.count) return ranges;
  const Token *end = tokens.items + tokens.count, *marked = tokens.items;
  bool is_code = field->role == ROLE_CODE && is_sought_code(marker, tokens);
  EACH(token, tokens) {
    const Token *until =
        field->role == ROLE_CODE ? (is_code ? end : token) : token + matched_tokens(marker, token, end);
    marked = MAX(marked, until);
    if (token >= marked) continue;
    // A code is one match, and so are the numbers of ½.
    if (ranges.count && (is_code || ranges.items[ranges.count - 1] > token->from)) {
      ranges.items[ranges.count - 1] = token->to;
      continue;
    }
    *PUSH(marker->arena, ranges) = token->from + 1;
    *PUSH(marker->arena, ranges) = token->to;
  }
  return ranges;
}

Numbers highlights_in(const Understanding *understanding, Arena *arena, const Schema *schema, const Passage *passage,
                      Tokens tokens) {
  Analyser *analyser = &understanding->vocabulary->analyser;
  Marker marker = {understanding, arena, passage->locale,
                   analyser_language(analyser, schema, locale_unmarked(passage->locale))};
  return matched_ranges(&marker, passage->field, tokens);
}

void highlights_write_ranges(Output *out, Text key, const Numbers *ranges) {
  open_array(out, key, ranges->count / 2);
  for (size_t i = 0; i < ranges->count; i += 2) {
    open_object(out, NO_KEY);
    out->integer(out, TEXT("from"), ranges->items[i]);
    out->integer(out, TEXT("to"), ranges->items[i + 1]);
    close_object(out);
  }
  close_array(out);
}

static const Datum *find_datum(const Entity *entity, const Field *field, Text locale) {
  EACH(section, entity->sections)
    if (text_equal(section->locale, locale)) return data_find(&section->data[ATTRIBUTE], field);
  return NULL;
}

void highlights_write(const Understanding *understanding, Arena *arena, Output *out, const Entity *entity) {
  Vocabulary *vocabulary = understanding->vocabulary;
  const Plan *plan = vocabulary->source->plan;
  open_object(out, TEXT("highlights"));
  EACH(field, plan->search->highlighted) {
    Passage passage = {*field, .locale = (*field)->localized ? plan->language : (Text){0}};
    const Datum *datum = find_datum(entity, *field, passage.locale);
    if (!datum || !datum->count) continue;
    if (!entity_is_published(entity)) passage.locale = locale_marked(arena, passage.locale);
    Tokens tokens = tokens_of(&vocabulary->analyser.tokenizer, arena, datum->items->text);
    Numbers ranges = highlights_in(understanding, arena, plan->schema, &passage, tokens);
    if (ranges.count) highlights_write_ranges(out, (*field)->name, &ranges);
  }
  close_object(out);
}
