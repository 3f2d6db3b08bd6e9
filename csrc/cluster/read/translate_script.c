// A filter as the parameters of the script `match`: a flat list of steps, in which each follows its children.
#include "cluster/read/translate.h"

void write_price_context(const Translator *translator, Buffer *out) {
  const PriceContext *prices = &translator->plan->prices;
  if (prices->lowest) refuse_on_cluster("LOWEST");
  dsl(out, "'prices':{'fields':[");
  for (int64_t field = 0; field < PRICE_FIELDS; field++)
    if (!prices->currency.size || field == price_field(prices->currency)) dsl(out, "'p%d'", field);
  dsl(out, "],'currency':%d,'without_tax':%s", currency_code(prices->currency), prices->without_tax ? "true" : "false");
  if (prices->has_moment) dsl(out, "'moment':%d", prices->moment);
  if (prices->has_lists) {
    dsl(out, "'lists':[");
    EACH(list, prices->lists) dsl(out, "%d", list_code(*list));
    dsl(out, "]");
  }
  dsl(out, "}");
}

static void write_bound(Buffer *out, const char *name, TextBound bound) {
  if (bound.text.data) dsl(out, "'%s':%t,'%s_excluded':%s", name, bound.text, name, bound.excluded ? "true" : "false");
}

static void write_test(Buffer *out, Slot slot, const Test *given) {
  static const char *const names[] = {
      [TEST_PRESENT] = "present", [TEST_RANGE] = "range", [TEST_TEXT_SPAN] = "span", [TEST_TEXT_SET] = "set",
      [TEST_PREFIX] = "starts",   [TEST_SUFFIX] = "ends", [TEST_INFIX] = "contains", [TEST_LIKE] = "like",
  };
  Arena *arena = out->arena;
  Test test = test_on_terms(arena, given);
  dsl(out, "{'op':'value','field':'a%d','tag':%t,'test':'%s'", slot.field, slot.tag, names[test.kind]);
  write_bound(out, "low", test.low);
  write_bound(out, "high", test.high);
  if (test.kind == TEST_RANGE)
    dsl(out, "'end_low':%t,'end_high':%t", number_term(arena, test.end_interval.low),
        number_term(arena, test.end_interval.high));
  if (test.kind >= TEST_PREFIX) dsl(out, "'text':%t", test.text);
  if (test.kind == TEST_TEXT_SET) {
    dsl(out, "'texts':[");
    EACH(text, test.texts) dsl(out, "%t", *text);
    dsl(out, "]");
  }
  dsl(out, "}");
}

// Returns whether a step reads prices.
static bool write_steps(const Translator *translator, Buffer *out, const Field *reference, const Filter *filter) {
  static const char *const names[] = {[FILTER_AND] = "and", [FILTER_OR] = "or", [FILTER_NOT] = "not"};
  bool reads_prices = filter->kind == FILTER_PRICED || filter->kind == FILTER_OFFER;
  switch (filter->kind) {
    case FILTER_AND:
    case FILTER_OR:
    case FILTER_NOT:
      EACH(child, filter->children) reads_prices |= write_steps(translator, out, reference, *child);
      dsl(out, "{'op':'%s','count':%d}", names[filter->kind], (int64_t)filter->children.count);
      break;
    case FILTER_KEYS: dsl(out, "{'op':'keys','keys':%n}", &filter->keys); break;
    case FILTER_FACET:
    case FILTER_TARGETS: {
      Numbers targets = target_numbers(out->arena, filter->reference, &filter->keys);
      dsl(out, "{'op':'targets','keys':%n}", &targets);
      break;
    }
    case FILTER_LANGUAGE: dsl(out, "{'op':'locale','text':%t}", translator->plan->language); break;
    case FILTER_ATTRIBUTE:
      write_test(out, attribute_slot(out->arena, reference, filter->attribute, translator->plan->language),
                 filter->test);
      break;
    case FILTER_REFERENCE:
      dsl(out, "{'op':'reference','id':%d,'steps':[", (int64_t)filter->reference->id);
      write_steps(translator, out, filter->reference, filter->children.items[0]);
      dsl(out, "]}");
      break;
    case FILTER_PRICED: dsl(out, "{'op':'priced'}"); break;
    case FILTER_DISCOUNT:
    case FILTER_ANY_VARIANT: refuse_on_cluster("this filter");
    case FILTER_OFFER: dsl(out, "{'op':'offer','low':%d,'high':%d}", filter->amounts.low, filter->amounts.high); break;
  }
  return reads_prices;
}

void translate_as_script(const Translator *translator, Buffer *out, const Filter *filter) {
  dsl(out, "{'script':{'script':");
  view_open_script(translator->view, out, "match");
  dsl(out, "'steps':[");
  bool reads_prices = write_steps(translator, out, NULL, filter);
  dsl(out, "]");
  if (reads_prices) write_price_context(translator, out);
  dsl(out, "}}}}");
}
