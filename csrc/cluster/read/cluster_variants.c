// Which variants of an entity are in a scope. A script works that out for each hit, so it comes with the page.
#include "cluster/read/cluster_reader.h"
#include "model/spread.h"

bool needs_matches(ClusterReader *reader, Scope *scope) {
  const Content *content = &reader->source.plan->content;
  Entity any = {.handling = HANDLING_FIRST_OCCURRENCE, .variants.count = 1};
  return content->body && content_needs_matches(content, &any) &&
         scope_varies(&reader->translator, reader->source.arena, scope);
}

void write_matches_field(ClusterReader *reader, Buffer *search, Scope *scope) {
  dsl(search, "'script_fields':{'matching':{'script':");
  view_open_script(reader->translator.view, search, "matching");
  write_script_needs(&reader->translator, search, (ScriptNeeds){.scope = scope});
  dsl(search, "}}}}");
}

static Matches *matches_in(ClusterReader *reader, Scope *scope) {
  Arena *arena = reader->source.arena;
  ScopeMemo *memo = memo_of_scope(reader, scope);
  if (memo->matches) return memo->matches;
  MapEntry *entry = map_entry(arena, &reader->matches, memo->query);
  if (!entry->pointer) {
    Matches matches = {.scope = scope, .varies = scope_varies(&reader->translator, arena, scope)};
    entry->pointer = arena_copy(arena, &matches, sizeof matches);
  }
  return memo->matches = entry->pointer;
}

void keep_matches(ClusterReader *reader, Scope *scope, int32_t pk, const Json *hit) {
  map_number_entry(reader->source.arena, &matches_in(reader, scope)->words, (uint64_t)pk)->pointer =
      (void *)reply_member(reply_member(hit, "fields"), "matching");
}

const Json *want_matches(ClusterReader *reader, Scope *scope, int32_t pk) {
  Matches *matches = matches_in(reader, scope);
  const MapEntry *known = map_find_number(&matches->words, (uint64_t)pk);
  if (!known) *PUSH(reader->source.arena, matches->missing) = pk;
  return map_pointer(known);
}

const uint64_t *cluster_variants(Source *source, Scope *scope, const Entity *entity) {
  ClusterReader *reader = (ClusterReader *)source;
  if (!matches_in(reader, scope)->varies) return NULL;
  const Json *words = want_matches(reader, scope, entity->pk);
  if (!words && source->rehearsing) return NULL;
  if (!words || words->count != entity_variant_words(entity))
    fail(UNAVAILABLE, "the reply does not tell which variants match");
  uint64_t *set = RAW_ARRAY(source->arena, uint64_t, words->count), *next = set;
  EACH_CHILD(word, words) *next++ = (uint64_t)reply_integer(word);
  return set;
}

static void fetch_some(ClusterReader *reader, Matches *matches, const Numbers *keys) {
  View *view = reader->translator.view;
  Buffer search = {.arena = reader->source.arena};
  dsl(&search, "{'size':%d,'track_total_hits':false," NO_STORED_FIELDS ",'sort':['pk'],'query':{'bool':{'filter':[",
      (int64_t)keys->count);
  view_write_visible(view, &search, reader->translator.type, view->commit);
  dsl(&search, "{'terms':{'pk':%n}}]}}", keys);
  write_matches_field(reader, &search, matches->scope);
  dsl(&search, "}");
  const Json *hits = reply_hits(exchange_search(&view->exchange, buffer_view(&search)));
  EACH(pk, *keys) map_number_entry(reader->source.arena, &matches->words, (uint64_t)*pk);
  EACH_CHILD(hit, hits)
    keep_matches(reader, matches->scope, (int32_t)reply_integer(reply_member(hit, "sort")->first), hit);
}

bool fetch_missing_matches(ClusterReader *reader) {
  bool were_missing = false;
  EACH_ENTRY(entry, reader->matches) {
    Matches *matches = entry->pointer;
    Numbers *keys = &matches->missing;
    were_missing |= keys->count > 0;
    numbers_make_set(keys);
    for (size_t first = 0; first < keys->count; first += MAX_HITS)
      fetch_some(reader, matches, &(Numbers){keys->items + first, MIN(keys->count - first, MAX_HITS), 0});
    keys->count = 0;
  }
  return were_missing;
}
