#include "search/searching.h"

#include "search/conditions.h"
#include "search/kinds.h"

enum { ENOUGH_RESULTS = 10 };

static const Filter *both(Source *source, const Filter *a, const Filter *b) {
  return filter_pair(source->arena, FILTER_AND, a, b);
}

// It may stop at ENOUGH_RESULTS. Without `words` it guesses that there are as many.
static int64_t count_with(Source *source, Search *words, size_t least, const Filter *others) {
  if (!words) return ENOUGH_RESULTS;
  Scope *scope = scope_narrow(source->arena, NULL, both(source, filter_search(source->arena, words, least), others));
  return source->count_up_to ? source->count_up_to(source, scope, ENOUGH_RESULTS) : source->count(source, scope);
}

// How many of the words an entity needs.
static size_t relax(Source *source, const Understanding *it, Search *counted, const Filter *others) {
  size_t least = it->search.words.count;
  if (source->plan->search->all_words) return least < it->needed ? 0 : least;
  while (!it->is_code && least > 1 && count_with(source, counted, least, others) < ENOUGH_RESULTS) least--;
  return least;
}

static const Filter *filter_kind(Source *source, TermQuery *kind) {
  const Filter *filter = filter_term_query(source, kind, kinds_vary(source->plan->search));
  filter->search->is_kind = true;
  return filter;
}

static Search *words_of(Understanding *counted) {
  return counted ? &counted->search : NULL;
}

// If some entities of the kind have all the words, they are the result, however few. If only others have, the head was
// not meant so. A condition does not decide that: "snowboards under 50" are not wax.
static void keep_to_kind(Source *source, Searching *searching, Understanding *counted, const Filter *conditions,
                         const Filter *others) {
  const Understanding *it = searching->understanding;
  Search *words = words_of(counted);
  size_t all = it->search.words.count;
  const Filter *kind = filter_kind(source, (counted ? counted : it)->kind);
  const Filter *wanted = both(source, conditions, others);
  searching->keeps_to_kind = true;
  if (count_with(source, words, all, both(source, kind, wanted))) {
    searching->least = source->plan->search->all_words && all < it->needed ? 0 : all;
    return;
  }
  bool is_ruled_out = it->conditions.count && count_with(source, words, all, both(source, kind, others));
  searching->keeps_to_kind = is_ruled_out || !count_with(source, words, all, wanted);
  if (searching->keeps_to_kind) searching->least = relax(source, it, words, both(source, kind, wanted));
}

static Numbers pinned_set(Arena *arena, const Ruling *ruling) {
  Numbers keys = {0};
  EACH(key, ruling->pinned) *PUSH(arena, keys) = *key;
  numbers_make_set(&keys);
  return keys;
}

static TermQuery *or_pinned(Arena *arena, TermQuery *query, const Ruling *ruling) {
  if (!ruling->pinned.count) return query;
  TermQuery *any = term_query_new(arena, QUERY_ANY), *pinned = term_query_new(arena, QUERY_LENT);
  pinned->keys = pinned_set(arena, ruling);
  pinned->share = 1;
  *PUSH(arena, any->children) = query;
  *PUSH(arena, any->children) = pinned;
  return any;
}

static Search *words_or_pinned(Understanding *it) {
  if (!it->ruling.pinned.count) return &it->search;
  Arena *arena = understanding_arena(it);
  Search *search =
      arena_copy(arena, &(Search){.varies = it->search.varies, .source = it->search.source}, sizeof(Search));
  EACH(word, it->search.words) {
    TermQuery *either = or_pinned(arena, *word, &it->ruling);
    *PUSH(arena, search->words) = either;
  }
  return search;
}

// A text of conditions alone needs no words.
static const Filter *filter_words(const Understanding *it, Search *words, size_t least) {
  Arena *arena = understanding_arena(it);
  if (least) return filter_search(arena, words, least);
  return it->needed || !it->conditions.count ? filter_keys(arena, NULL, pinned_set(arena, &it->ruling))
                                             : filter_new(arena, FILTER_AND);
}

// Counts with the term queries of `counted`, which mean the same as those of `it`. A back end that must wait answers 0
// at first, which takes this through nearly all the counts that it may need. Without `counted` it asks nothing, and
// guesses that enough entities have all the words.
static Searching decide(Source *source, Understanding *it, Understanding *counted, const Filter *others) {
  Arena *arena = source->arena;
  const Filter *conditions = conditions_filter(source, &it->conditions);
  const Filter *shown = filter_not(arena, filter_keys(arena, NULL, it->ruling.hidden));
  others = both(source, shown, others);

  Searching searching = {it, .words = words_or_pinned(it)};
  if (it->kind) keep_to_kind(source, &searching, counted, conditions, others);
  if (!searching.keeps_to_kind)
    searching.least = relax(source, it, words_of(counted), both(source, conditions, others));
  if (searching.keeps_to_kind || it->conditions.count) {
    Search *words = it->as_words == it ? searching.words : words_or_pinned(it->as_words);
    size_t least = relax(source, it->as_words, words_of(counted ? counted->as_words : NULL), others);
    searching.as_words = both(source, filter_words(it->as_words, words, least), shown);
  }
  searching.filter = both(source, filter_words(it, searching.words, searching.least), both(source, conditions, shown));
  if (searching.keeps_to_kind)
    searching.filter = both(source, filter_kind(source, or_pinned(arena, it->kind, &it->ruling)), searching.filter);
  return searching;
}

// Most texts have only known words. So a back end that must wait is asked for their counts along with the vocabulary.
// Those of other texts go out with the page for a guess, which is cheap where it is wrong, as it then finds next to
// nothing.
const Searching *searching_resolve(Source *source, const Filter *others) {
  if (source->searching) return source->searching;
  Understanding *hoped = source->wait ? understand_hopefully(source) : NULL;
  if (hoped) decide(source, hoped, hoped, others);
  Understanding *it = understand(source);
  Searching *searching = NEW(source->arena, Searching);
  *searching = decide(source, it, hoped && is_as_hoped(hoped, it) ? hoped : it, others);
  if (source->wait && source->is_waiting(source))
    *searching = decide(source, it, NULL, others);
  else
    source->searching = searching;
  return searching;
}

// Pins come before relevance. Where that is not asked for, the entities with more of the words still come first.
Orderings searching_order(const Searching *searching, const Orderings *order) {
  const Understanding *it = searching->understanding;
  Arena *arena = understanding_arena(it);
  bool has_relevance = false;
  EACH(ordering, *order) has_relevance |= ordering->kind == ORDER_BY_RELEVANCE;
  Orderings full = {0};
  if (!has_relevance && searching->least && searching->least < searching->words->words.count)
    *PUSH(arena, full) = (Ordering){ORDER_BY_RELEVANCE, .descending = true, .search = searching->words};
  EACH(given, *order) {
    Ordering ordering = *given;
    if (ordering.kind == ORDER_BY_RELEVANCE) {
      if (it->ruling.pinned.count) *PUSH(arena, full) = (Ordering){ORDER_BY_PLACE, .keys = it->ruling.pinned};
      ordering.search = searching->words;
      ordering.signals = it->signals;
    }
    *PUSH(arena, full) = ordering;
  }
  return full;
}
