// The constraints that set a query's language, prices and place in a hierarchy.
#include "query/bind/binder.h"

static void bind_hierarchy_option(Arguments *arguments, Within *within) {
  static const char expected[] = "directRelation(), excludingRoot() or excluding()";
  const Node *option = next_constraint(arguments, expected);
  Arguments inner = arguments_of(arguments->binder, option);
  switch (option->keyword) {
    case KW_DIRECT_RELATION: within->direct = true; break;
    case KW_EXCLUDING_ROOT: within->excluding_root = true; break;
    case KW_EXCLUDING:
      refuse_empty_exception(inner.binder, option, 0);
      inner.binder->negations++;
      next_named_keys(&inner, within->tree->name, &within->excluded, &within->excluded_havings);
      inner.binder->negations--;
      break;
    default: reject_argument(arguments, option, expected);
  }
  arguments_end(&inner);
}

// A key may come as a string, as it does from a URL.
static bool names_reference(const Arguments *arguments, bool whole_tree) {
  if (!next_is_value(arguments)) return false;
  Arguments after = *arguments;
  after.next++;
  return whole_tree || next_is_value(&after) || next_is_constraint(&after, KW_ENTITY_HAVING) ||
         !decimal_parse(arguments->next->text, 0, &(Rounded){0});
}

static void bind_node(Arguments *arguments, Within *within) {
  if (!next_is_constraint(arguments, KW_ENTITY_HAVING)) {
    within->node = next_key(arguments);
    return;
  }
  within->node_place = arguments->next++;
  bind_having(arguments->binder, within->node_place, within->tree->name, &within->node_havings);
  if (!within->node_havings.count)
    query_reject(arguments->binder->query, within->node_place, "entityHaving lacks a filter that names the node");
}

static void bind_within(Arguments *arguments) {
  Binder *binder = arguments->binder;
  Within *within = &binder->plan->within;
  if (within->tree)
    query_reject(binder->query, arguments->constraint,
                 "%s is a second hierarchy constraint, and one may stand only once",
                 keyword_name(arguments->constraint->keyword));
  within->whole_tree = arguments->constraint->keyword == KW_WITHIN_ROOT_HIERARCHY;
  const Node *at = arguments->constraint;
  if (names_reference(arguments, within->whole_tree)) {
    at = arguments->next;
    within->reference = next_reference(arguments);
  }
  within->tree = bind_tree(binder, at, within->reference);
  if (!within->whole_tree) bind_node(arguments, within);
  while (arguments_left(arguments)) bind_hierarchy_option(arguments, within);
  numbers_make_set(&within->excluded);
}

void bind_price_lists(Arguments *arguments, Texts *lists, Map *ranks) {
  Arena *arena = arguments->binder->arena;
  while (arguments_left(arguments)) {
    Text list = next_text(arguments, (Type){TYPE_STRING, 0}, TEXT(""));
    MapEntry *rank = map_entry(arena, ranks, list);
    if (rank->number) continue;
    *PUSH(arena, *lists) = list;
    rank->number = lists->count;
  }
}

static void bind_moment(Arguments *arguments, PriceContext *prices) {
  if (!next_is_given(arguments)) return;
  arguments->binder->prices_follow_now = false;
  prices->has_moment = !next_if_word(arguments, "ANY_TIME", NULL);
  if (prices->has_moment) prices->moment = (int64_t)next_number(arguments, (Type){TYPE_DATETIME, 0}, TEXT("")).floor;
}

void bind_context(Arguments *arguments) {
  Binder *binder = arguments->binder;
  PriceContext *prices = &binder->plan->prices;
  bind_once(binder, arguments->constraint);
  switch (arguments->constraint->keyword) {
    case KW_LANGUAGE:
      binder->plan->language = next_text(arguments, (Type){TYPE_LOCALE, 0}, TEXT(""));
      binder->plan->names_language = true;
      break;
    case KW_PRICE_IN_CURRENCY: prices->currency = next_text(arguments, (Type){TYPE_CURRENCY, 0}, TEXT("")); break;
    case KW_PRICE_IN_PRICE_LISTS:
      prices->has_lists = true;
      prices->lowest = next_is(arguments, NODE_WORD) && next_if_word(arguments, "LOWEST", NULL);
      bind_price_lists(arguments, &prices->lists, &prices->list_ranks);
      break;
    case KW_PRICE_VALID_IN: bind_moment(arguments, prices); break;
    default: bind_within(arguments);
  }
}
