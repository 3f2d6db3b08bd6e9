#include "search/conditions.h"

#include "model/offer.h"
#include "search/facet_words.h"
#include "search/price_limit.h"

static bool read_condition(const Understanding *it, Condition *condition) {
  bool has_prices = price_context_sells(&it->vocabulary->source->plan->prices);
  EACH(grammar, it->vocabulary->grammars)
    if ((has_prices && price_limit_read(it, *grammar, condition)) || facet_words_read(it, *grammar, condition))
      return true;
  return false;
}

// A lent name may be a brand that sounds like a limit. But one such as "Size 8" is a tag, and means the facet.
static TermQuery *phrase_of(const Understanding *it, const Condition *condition) {
  Arena *arena = understanding_arena(it);
  Wanted wanted = {term_query_new(arena, QUERY_ANY), FULL_SHARE, .if_known = true};
  EACH(shelf, it->vocabulary->shelves)
    if (!shelf->reference || condition->kind == PRICE_LIMIT)
      vocabulary_add(it->vocabulary, shelf, wanted, QUERY_TERM,
                     term_of_pair(arena, shelf->language, shelf->locale, &it->tokens.items[condition->value - 1]));
  return wanted.any;
}

Conditions conditions_propose(const Understanding *understanding) {
  Conditions conditions = {0};
  size_t next = 0;
  EACH(word, understanding->words) {
    Condition condition = {.first = word->first};
    if (word->first < next || !read_condition(understanding, &condition)) continue;
    condition.phrase = phrase_of(understanding, &condition);
    *PUSH(understanding_arena(understanding), conditions) = condition;
    next = condition.end;
  }
  return conditions;
}

static const Filter *filter_of(Source *source, const Condition *condition) {
  const Filter *has = filter_keys(source->arena, condition->reference, condition->keys);
  return condition->kind == HAS_FACET ? has : filter_not(source->arena, has);
}

// Whether some entity passes the filter and has all the text's words that stand in no condition.
static bool is_met_with_the_rest(const Understanding *it, const Conditions *conditions, const Filter *filter) {
  Source *source = it->vocabulary->source;
  Arena *arena = source->arena;
  Search *rest = arena_copy(arena, &(Search){.varies = it->search.varies, .source = source}, sizeof(Search));
  EACH(word, it->words) {
    bool is_plain = true;
    EACH(condition, *conditions) is_plain &= word->first < condition->first || word->first >= condition->end;
    if (is_plain && word->query) *PUSH(arena, rest->words) = word->query;
  }
  if (rest->words.count) filter = filter_pair(arena, FILTER_AND, filter_search(arena, rest, rest->words.count), filter);
  filter = filter_pair(arena, FILTER_AND, filter, filter_published(arena, source->plan->publisher));
  return source->count(source, scope_narrow(arena, NULL, filter)) > 0;
}

// A size or a colour gives way to a name only where it would find nothing: "football size 5" in a shop with shoes.
static bool is_part_of_a_name(const Understanding *it, const Conditions *all, const Condition *condition) {
  Source *source = it->vocabulary->source;
  if (!condition->phrase->children.count) return false;
  bool is_named = is_met_with_the_rest(it, all, filter_term_query(source, condition->phrase, it->search.varies));
  return !(condition->is_usual && is_met_with_the_rest(it, all, filter_of(source, condition))) && is_named;
}

Conditions conditions_confirm(Understanding *as_words, Conditions proposed) {
  Conditions confirmed = {0};
  EACH(condition, proposed)
    if (!as_words->is_code && !is_part_of_a_name(as_words, &proposed, condition))
      *PUSH(understanding_arena(as_words), confirmed) = *condition;
  source_wait(as_words->vocabulary->source);
  return confirmed;
}

Interval conditions_amounts(const Conditions *conditions) {
  Interval amounts = ALL_NUMBERS;
  EACH(condition, *conditions)
    if (condition->kind == PRICE_LIMIT) amounts = interval_overlap(amounts, condition->amounts);
  return amounts;
}

const Filter *conditions_filter(Source *source, const Conditions *conditions) {
  Filters filters = {0};
  EACH(condition, *conditions) {
    if (condition->kind == PRICE_LIMIT) continue;
    const Filter *filter = filter_of(source, condition);
    *PUSH(source->arena, filters) = filter;
  }
  Interval amounts = conditions_amounts(conditions);
  if (!interval_equal(amounts, ALL_NUMBERS)) {
    const Filter *offer = filter_offer(source->arena, interval_overlap(amounts, source->plan->fixed_amounts));
    *PUSH(source->arena, filters) = offer;
  }
  return filter_join(source->arena, FILTER_AND, &filters);
}

static void write_condition(const Source *source, Output *out, const Condition *condition) {
  static const char *const KINDS[] = {[PRICE_LIMIT] = "price", [HAS_FACET] = "facet", [LACKS_FACET] = "not_facet"};
  open_object(out, NO_KEY);
  out->string(out, TEXT("kind"), text_of(KINDS[condition->kind]));
  out->string(out, TEXT("text"), text_lowered(source->arena, condition->text));
  if (condition->kind == PRICE_LIMIT) {
    Type type = schema_price_type(source->plan->schema);
    Interval amounts = condition->amounts;
    if (amounts.low != INT64_MIN) value_write(out, TEXT("from"), type, &(Value){.point = {.number = amounts.low}});
    if (amounts.high != INT64_MAX) value_write(out, TEXT("to"), type, &(Value){.point = {.number = amounts.high}});
  } else {
    out->string(out, TEXT("reference"), condition->reference->name);
    open_array(out, TEXT("pks"), condition->keys.count);
    EACH(key, condition->keys) out->integer(out, NO_KEY, *key);
    close_array(out);
  }
  close_object(out);
}

void conditions_write(const Understanding *understanding, Output *out) {
  if (!understanding->conditions.count) return;
  open_array(out, TEXT("conditions"), understanding->conditions.count);
  EACH(condition, understanding->conditions) write_condition(understanding->vocabulary->source, out, condition);
  close_array(out);
}
