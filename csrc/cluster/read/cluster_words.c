// What a search asks of the vocabulary. Each question is about the documents that are visible at the commit, as the
// index also has the terms of those that have ended.
#include "analysis/glossary.h"
#include "cluster/document/word_fields.h"
#include "cluster/read/cluster_reader.h"
#include "cluster/read/translate_search.h"

enum { MAX_AGGREGATED_TERMS = 30000, RARE_TERMS_IN_A_SEARCH = 200 };

static Buffer open_query(const ClusterReader *reader) {
  const Translator *translator = &reader->translator;
  Buffer query = {.arena = reader->source.arena};
  dsl(&query, "{'bool':{'filter':[");
  view_write_visible(translator->view, &query, translator->type, translator->view->commit);
  return query;
}

// Most of a text's leaves are codes, pairs and joined words that few documents have, or none. One search counts all
// those. Any other gets a search of its own, which stops at the first document.
static bool is_rare(const TermQuery *leaf) {
  return leaf->kind != QUERY_LENT &&
         (leaf->is_unlikely || term_is_code(leaf->term) || term_kind(leaf->term) == TERM_PAIR);
}

static bool knows_rare(ClusterReader *reader, TermQuery *leaf) {
  Arena *arena = reader->source.arena;
  Exchange *exchange = &reader->translator.view->exchange;
  Buffer clause = {.arena = arena};
  write_term_query_clause(&clause, leaf);
  const char *name = text_format(arena, "%.*s %d %.*s", SHOW(reader->translator.type->id), leaf->kind,
                                 (int)leaf->term.size, leaf->term.data);
  const Text *search = map_pointer(map_find(&exchange->shared, text_of(name)));
  if (!search) {
    map_entry(arena, &reader->rare_terms, text_of(name))->pointer = arena_copy(arena, &clause, sizeof clause);
    return false;
  }
  const Json *reply = exchange_search(exchange, *search);
  if (!reply) return false;
  const Json *buckets = reply_member(reply_member(reply_member(reply, "aggregations"), "terms"), "buckets");
  return member_integer(reply_member(buckets, name), "doc_count");
}

static void ask_about_some(ClusterReader *reader, const MapEntry **terms, size_t count) {
  Exchange *exchange = &reader->translator.view->exchange;
  Buffer query = open_query(reader), search = {.arena = exchange->arena};
  dsl(&query, "{'bool':{'should':[");
  for (size_t i = 0; i < count; i++) dsl(&query, "%j", buffer_view(terms[i]->pointer));
  dsl(&search, "{'size':0,'track_total_hits':false,'query':%j]}}]}},'aggs':{'terms':{'filters':{'filters':{",
      buffer_view(&query));
  for (size_t i = 0; i < count; i++) dsl(&search, "%t:%j", terms[i]->key, buffer_view(terms[i]->pointer));
  dsl(&search, "}}}}}");
  Text text = buffer_view(&search), *kept = arena_copy(exchange->arena, &text, sizeof text);
  for (size_t i = 0; i < count; i++) map_entry(exchange->arena, &exchange->shared, terms[i]->key)->pointer = kept;
  exchange_search(exchange, text);
}

void ask_about_rare_terms(ClusterReader *reader) {
  VECTOR(const MapEntry *) terms = {0};
  EACH_ENTRY(term, reader->rare_terms) *PUSH(reader->source.arena, terms) = term;
  for (size_t first = 0; first < terms.count; first += RARE_TERMS_IN_A_SEARCH)
    ask_about_some(reader, terms.items + first, MIN(terms.count - first, RARE_TERMS_IN_A_SEARCH));
  reader->rare_terms = (Map){0};
}

bool cluster_knows(Source *source, TermQuery *leaf) {
  ClusterReader *reader = (ClusterReader *)source;
  if (is_rare(leaf)) return knows_rare(reader, leaf);
  Buffer query = open_query(reader);
  if (leaf->kind == QUERY_LENT)
    dsl(&query, "%j", query_of_scope(reader, scope_narrow(source->arena, NULL, filter_lent(source->arena, leaf))));
  else
    write_term_query_clause(&query, leaf);
  dsl(&query, "]}}");
  return lookup_count_up_to(reader->translator.view, source->arena, buffer_view(&query), 1);
}

// By their texts, of the terms that match a regular expression. Those that it is made of have only letters, digits and
// points.
static NameCounts count_terms(ClusterReader *reader, Text query, const char *field, Text pattern, bool few_documents) {
  Arena *arena = reader->source.arena;
  Buffer search = {.arena = arena};
  dsl(&search, "{'size':0,'track_total_hits':false,'query':%j,'aggs':{'terms':{'terms':{'field':'%s'", query, field);
  // Otherwise the node tries the pattern on every term of the field, and not on those of each document.
  if (few_documents) dsl(&search, "'execution_hint':'map'");
  dsl(&search, "'include':%t,'size':%d,'shard_size':%d}}}}", pattern, (int64_t)MAX_AGGREGATED_TERMS,
      (int64_t)MAX_AGGREGATED_TERMS);
  const Json *reply = exchange_search(&reader->translator.view->exchange, buffer_view(&search));
  const Json *buckets =
      reply ? reply_member(reply_member(reply_member(reply, "aggregations"), "terms"), "buckets") : NULL;
  NameCounts counts = {0};
  EACH_CHILD(bucket, buckets) {
    NameCount count = {term_text(member_text(bucket, "key")), member_integer(bucket, "doc_count")};
    *PUSH(arena, counts) = count;
  }
  return counts;
}

static Texts words_of(Arena *arena, NameCounts counts) {
  Texts words = {0};
  EACH(count, counts) *PUSH(arena, words) = count->text;
  return words;
}

// The words with the typo's first letter whose start has one other letter at most.
static Texts near_starts(ClusterReader *reader, Text locale, const Typo *typo) {
  Arena *arena = reader->source.arena;
  Text token = typo->token;
  size_t first_letter = 0;
  text_next_character(token, &first_letter);
  Text start = term_new(arena, TERM_WORD, locale, (Text){token.data, first_letter});
  int size = (int)token.size;
  Buffer query = open_query(reader), pattern = {.arena = arena};
  buffer_format(&pattern, "\"%.*s\"(([%.*s]*(.[%.*s]*)?)&(.{%d})).*", (int)start.size, start.data, size, token.data,
                size, token.data, typo->letters.count - 2);
  dsl(&query, "{'regexp':{'%s':%t}}]}}", field_of_term(start), buffer_view(&pattern));
  return words_of(arena, count_terms(reader, buffer_view(&query), field_of_term(start), buffer_view(&pattern), true));
}

// It is taken for known until the next round trip, whatever that is for, has told.
static bool is_word_in_use(ClusterReader *reader, Text term) {
  Buffer query = open_query(reader), search = {.arena = reader->source.arena};
  dsl(&search, "{'size':0,'track_total_hits':1,'query':%j,{'term':{'%s':%t}}]}}}", buffer_view(&query),
      field_of_term(term), term);
  const Json *reply = exchange_search_later(&reader->translator.view->exchange, buffer_view(&search));
  return !reply || member_integer(reply_member(reply_member(reply, "hits"), "total"), "value");
}

// The suggester reads only the dictionary, which also has the words of other types and of documents that have ended. So
// the nearest are checked. It would pass over a token that many such documents have, but for `max_term_freq`.
Texts cluster_near_words(Source *source, Text locale, const Typo *typo) {
  ClusterReader *reader = (ClusterReader *)source;
  if (typo->is_start) return near_starts(reader, locale, typo);
  Text term = term_new(source->arena, TERM_WORD, locale, typo->token);
  Buffer search = {.arena = source->arena};
  dsl(&search, "{'size':0,'suggest':{'near':{'text':%t,'term':{'field':'%s','max_edits':%d,'prefix_length':%d", term,
      field_of_term(term), (int64_t)typo->allowed, (int64_t)(term.size - typo->token.size));
  dsl(&search, "'suggest_mode':'always','max_term_freq':2000000000,'size':%d}}}}", (int64_t)MAX_AGGREGATED_TERMS);
  const Json *reply = exchange_search(&reader->translator.view->exchange, buffer_view(&search));
  const Json *options =
      reply ? reply_member(reply_member(reply_member(reply, "suggest"), "near")->first, "options") : NULL;
  Texts words = {0};
  for (int edits = 1; edits <= typo->allowed && !words.count; edits++)
    EACH_CHILD(option, options) {
      Text near = member_text(option, "text");
      if (typo_edits(typo, term_text(near)) == edits && is_word_in_use(reader, near))
        *PUSH(source->arena, words) = term_text(near);
    }
  return words;
}

NameCounts cluster_count_names(Source *source, Scope *scope, Texts starts, size_t wanted) {
  (void)wanted;
  ClusterReader *reader = (ClusterReader *)source;
  Buffer pattern = {.arena = source->arena};
  EACH(start, starts) buffer_format(&pattern, "%s\"%.*s\".*", pattern.size ? "|" : "", (int)start->size, start->data);
  if (!starts.count) return (NameCounts){0};
  return count_terms(reader, query_of_scope(reader, scope), field_of_term(*starts.items), buffer_view(&pattern), false);
}

typedef struct {
  Lookup lookup;
  const Schema *schema;
} GlossaryOrder;

static const void *make_glossary(Arena *arena, void *context) {
  const GlossaryOrder *order = context;
  Hits hits = order->lookup.type->count ? lookup_all(order->lookup) : (Hits){0};
  Glossary *glossary = glossary_new(arena, order->lookup.arena, order->schema);
  EACH(hit, hits) glossary_add(glossary, hit->pk, hit->record);
  return glossary_finish(glossary);
}

const Glossary *cluster_glossary(Source *source, const Schema *schema) {
  View *view = ((ClusterReader *)source)->translator.view;
  GlossaryOrder order = {{view, source->arena, view_type(view, schema), view->commit}, schema};
  return cache_get(view->cache, source->arena, join_texts(source->arena, TEXT("glossary "), schema->name),
                   order.lookup.type->entity_stamp, make_glossary, &order);
}

uint32_t cluster_analysis(Source *source) {
  int64_t analysis = ((ClusterReader *)source)->translator.type->analysis;
  return analysis ? (uint32_t)analysis : analysis_version();
}
