#include "cluster/read/translate.h"
#include "cluster/read/translate_search.h"

// A script sorts by doubles, so a wide price is sorted by its high bits, and then by these.
enum { LOW_BITS = 20 };

static void write_places(Buffer *out, const Numbers *keys) {
  Numbers sorted = {arena_copy(out->arena, keys->items, keys->count * sizeof *keys->items), keys->count, 0};
  numbers_make_set(&sorted);
  Numbers places = {NEW_ARRAY(out->arena, int64_t, sorted.count), sorted.count, 0};
  EACH(key, *keys) places.items[numbers_rank(&sorted, *key)] = key - keys->items;
  dsl(out, "'keys':%n,'places':%n", &sorted, &places);
}

// Then the script need not count them.
static bool all_have_every_word(Arena *arena, const Scope *scope, const Search *search) {
  Filters conditions = scope_conditions(arena, scope);
  EACH(condition, conditions)
    if ((*condition)->search == search && (*condition)->least == search->words.count) return true;
  return false;
}

static void write_ordering(const Translator *translator, Buffer *out, const Scope *scope, const Ordering *ordering) {
  const Plan *plan = translator->plan;
  dsl(out, "'descending':%s", ordering->descending ? "true" : "false");
  switch (ordering->kind) {
    case ORDER_BY_KEY: dsl(out, "'by':'key'"); break;
    case ORDER_AT_RANDOM: dsl(out, "'by':'chance','seed':%d", (int64_t)ordering->seed); break;
    case ORDER_BY_RELEVANCE:
      dsl(out, "'by':'relevance'");
      write_words_parameter(out,
                            all_have_every_word(out->arena, scope, ordering->search) ? &(Search){0} : ordering->search);
      write_signals_parameter(out, &ordering->signals);
      dsl(out, "'boosts':[");
      EACH(boost, ordering->boosts) {
        dsl(out, "{'percent':%d,'half':%d", boost->percent, boost->half);
        write_ordering(translator, out, scope, &boost->by);
        dsl(out, "}");
      }
      dsl(out, "]");
      if (ordering->search->varies && translator->type->has_variants) dsl(out, "'varied':true");
      break;
    case ORDER_BY_PLACE:
      dsl(out, "'by':'place'");
      write_places(out, &ordering->keys);
      break;
    case ORDER_BY_FILTER:
      dsl(out, "'by':'filter'");
      write_script_needs(translator, out,
                         (ScriptNeeds){filter_varies(ordering->filter) ? scope : NULL, .filter = ordering->filter});
      break;
    case ORDER_BY_DISCOUNT:
    case ORDER_BY_PRICE:
      dsl(out, "'by':'%s','low':%d,'high':%d", ordering->kind == ORDER_BY_PRICE ? "price" : "discount",
          plan->amounts.low, plan->amounts.high);
      write_script_needs(translator, out, (ScriptNeeds){scope, .prices = true});
      break;
    case ORDER_BY_ATTRIBUTE:
      dsl(out, "'by':'%s'", ordering->reference ? "reference" : "value");
      write_attribute_terms(translator, out, ordering->reference, ordering->attribute, true);
      if (ordering->attribute->varies) write_script_needs(translator, out, (ScriptNeeds){.scope = scope});
      if (ordering->targets) dsl(out, "'keys':%n", ordering->targets);
  }
}

static void write_script_sort(const Translator *translator, Buffer *out, const Scope *scope, const Ordering *ordering,
                              int64_t shift, int64_t mask) {
  bool by_text = ordering->kind == ORDER_BY_ATTRIBUTE;
  dsl(out, "{'_script':{'type':'%s','order':'%s','script':", by_text ? "string" : "number",
      ordering->descending ? "desc" : "asc");
  view_open_script(translator->view, out, by_text ? "sort-text" : "sort-number");
  write_ordering(translator, out, scope, ordering);
  if (!by_text) dsl(out, "'shift':%d,'mask':%d", shift, mask);
  dsl(out, "}}}}");
}

// Whether every term of the field counts, and no other.
static bool sorts_unaided(const Translator *translator, Arena *arena, const Scope *scope, const Ordering *ordering) {
  const Field *attribute = ordering->attribute;
  return attribute && !ordering->reference && !field_is_collated(attribute) &&
         has_field_to_itself(translator->plan->schema, attribute) &&
         !(attribute->varies && scope_varies(translator, arena, scope));
}

size_t position_of_key(const Translator *translator, const Orderings *order) {
  size_t values = 0;
  EACH(ordering, *order) values += ordering->kind == ORDER_BY_PRICE && translator->type->wide_prices ? 2 : 1;
  return values - 1;
}

void translate_order(const Translator *translator, Buffer *out, const Scope *scope, const Orderings *order) {
  dsl(out, "'sort':[");
  EACH(ordering, *order) {
    if (ordering->kind == ORDER_BY_KEY) {
      dsl(out, "'pk'");
    } else if (sorts_unaided(translator, out->arena, scope, ordering)) {
      dsl(out, "{'a%d':{%s,'missing':'_last'}}", attribute_slot(out->arena, NULL, ordering->attribute, TEXT("")).field,
          ordering->descending ? "\"order\":\"desc\",\"mode\":\"max\"" : "\"order\":\"asc\",\"mode\":\"min\"");
    } else if (ordering->kind == ORDER_BY_PRICE && translator->type->wide_prices) {
      write_script_sort(translator, out, scope, ordering, LOW_BITS, -1);
      write_script_sort(translator, out, scope, ordering, 0, (1 << LOW_BITS) - 1);
    } else {
      write_script_sort(translator, out, scope, ordering, 0, -1);
    }
  }
  dsl(out, "]");
}

void write_distinct(const Translator *translator, Buffer *out, const Scope *scope, const Orderings *order) {
  const Plan *plan = translator->plan;
  dsl(out, "'order':[");
  EACH(ordering, *order) {
    dsl(out, "{");
    write_ordering(translator, out, scope, ordering);
    dsl(out, "}");
  }
  dsl(out, "],'distinct':[");
  EACH(attribute, plan->distinct) {
    dsl(out, "{");
    write_attribute_terms(translator, out, NULL, *attribute, false);
    dsl(out, "}");
  }
  dsl(out, "]");
}
