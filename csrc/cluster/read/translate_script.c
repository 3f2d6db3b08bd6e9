// A filter as the parameters of a script: a flat list of steps, each of which gives a set of variants. A step that
// joins or inverts sets follows those that make them.
#include "base/case.h"
#include "cluster/document/variant_table.h"
#include "cluster/read/translate.h"
#include "cluster/read/translate_search.h"

typedef struct {
  const Translator *translator;
  Buffer *out;
  bool reads_prices, reads_variants;
} Steps;

static void write_lists(Buffer *out, const char *name, const Texts *lists) {
  dsl(out, "'%s':[", name);
  EACH(list, *lists) dsl(out, "%d", list_code(*list));
  dsl(out, "]");
}

static void write_price_context(const Translator *translator, Buffer *out) {
  const PriceContext *prices = &translator->plan->prices;
  dsl(out, "'prices':{'fields':[");
  for (int64_t field = 0; field < PRICE_FIELDS; field++)
    if (!prices->currency.size || field == price_field(prices->currency)) dsl(out, "'p%d'", field);
  dsl(out, "],'currency':%d,'without_tax':%s", currency_code(prices->currency), prices->without_tax ? "true" : "false");
  if (prices->has_moment) dsl(out, "'moment':%d", prices->moment);
  if (prices->has_lists) write_lists(out, "lists", &prices->lists);
  if (prices->lowest) dsl(out, "'lowest':true");
  if (prices->reference_lists.count) {
    dsl(out, "'reference_field':'r%d'", price_field(prices->currency));
    write_lists(out, "reference_lists", &prices->reference_lists);
  }
  dsl(out, "}");
}

void write_attribute_terms(const Translator *translator, Buffer *out, const Field *reference, const Field *attribute,
                           bool to_sort) {
  Slot slot = (to_sort ? sorting_slot : attribute_slot)(out->arena, reference, attribute, translator->plan->language);
  dsl(out, "'field':'a%d','tag':%t", slot.field, slot.tag);
  if (attribute->varies) dsl(out, "'section':%d", to_sort ? sorting_section_key(attribute) : section_key(attribute));
}

static void write_bound(Buffer *out, const char *name, TextBound bound) {
  if (bound.text.data) dsl(out, "'%s':%t,'%s_excluded':%s", name, bound.text, name, bound.excluded ? "true" : "false");
}

// The node's Java may know another version of Unicode, so it is told what to fold.
static void write_foldings(Buffer *out, const Test *test) {
  Text text = test->text;
  Numbers pairs = case_foldings(out->arena, test->kind == TEST_TEXT_SET ? &test->texts : &(Texts){&text, 1, 1});
  dsl(out, "'foldings':{");
  for (size_t i = 0; i < pairs.count; i += 2) dsl(out, "'%d':%d", pairs.items[i], pairs.items[i + 1]);
  dsl(out, "}");
}

static void write_test_of_terms(Buffer *out, const Test *given) {
  static const char *const names[] = {
      [TEST_PRESENT] = "present", [TEST_RANGE] = "range", [TEST_TEXT_INTERVAL] = "interval", [TEST_TEXT_SET] = "set",
      [TEST_PREFIX] = "starts",   [TEST_SUFFIX] = "ends", [TEST_INFIX] = "contains",         [TEST_LIKE] = "like",
  };
  Arena *arena = out->arena;
  Test test = test_on_terms(arena, given);
  dsl(out, "'test':'%s'", names[test.kind]);
  write_bound(out, "low", test.low);
  write_bound(out, "high", test.high);
  if (test.kind == TEST_RANGE)
    dsl(out, "'end_low':%t,'end_high':%t", number_term(arena, test.end_interval.low),
        number_term(arena, test.end_interval.high));
  if (test.ignores_case) write_foldings(out, &test);
  if (test.kind >= TEST_PREFIX) dsl(out, "'text':%t", test.text);
  if (test.kind == TEST_TEXT_SET) {
    dsl(out, "'texts':[");
    EACH(text, test.texts) dsl(out, "%t", *text);
    dsl(out, "]");
  }
}

// The table of variants has numbers as they are, so their terms need not be read.
static void write_test_of_numbers(Buffer *out, const Test *test) {
  Interval wanted = test->kind == TEST_INTERVAL ? test->interval : ALL_NUMBERS;
  if (test->kind == TEST_NUMBER_SET)
    dsl(out, "'numbers':%n", &test->numbers);
  else
    dsl(out, "'least':%d,'most':%d", wanted.low, wanted.high);
}

static void write_attribute(Steps *steps, const Field *reference, const Filter *filter) {
  const Field *attribute = filter->attribute;
  dsl(steps->out, "{'op':'value'");
  write_attribute_terms(steps->translator, steps->out, reference, attribute, false);
  write_test_of_terms(steps->out, filter->test);
  if (attribute->varies && section_has_numbers(attribute)) write_test_of_numbers(steps->out, filter->test);
  dsl(steps->out, "}");
}

static void write_steps(Steps *steps, const Field *reference, const Filter *filter);

static void write_targets(Steps *steps, const Filter *filter) {
  Buffer *out = steps->out;
  dsl(out, "{'op':'targets','id':%d", (int64_t)filter->reference->id);
  if (filter->reference->varies) dsl(out, "'section':%d", section_key(filter->reference));
  if (filter->kind == FILTER_REFERENCE) {
    dsl(out, "'steps':[");
    write_steps(steps, filter->reference, filter->children.items[0]);
    dsl(out, "]}");
  } else {
    dsl(out, "'numbers':%n}", &filter->keys);
  }
}

static void write_steps(Steps *steps, const Field *reference, const Filter *filter) {
  Buffer *out = steps->out;
  steps->reads_variants |= !filter->children.count && filter_varies(filter);
  switch (filter->kind) {
    case FILTER_AND:
    case FILTER_OR:
      if (!filter->children.count) dsl(out, "{'op':'%s'}", filter->kind == FILTER_AND ? "all" : "none");
      EACH(child, filter->children) {
        write_steps(steps, reference, *child);
        if (child > filter->children.items) dsl(out, "{'op':'%s'}", filter->kind == FILTER_AND ? "and" : "or");
      }
      break;
    case FILTER_NOT:
    case FILTER_ANY_VARIANT:
      write_steps(steps, reference, filter->children.items[0]);
      dsl(out, "{'op':'%s'}", filter->kind == FILTER_NOT ? "not" : "any");
      break;
    case FILTER_KEYS: dsl(out, "{'op':'keys','keys':%n}", &filter->keys); break;
    case FILTER_FACET:
    case FILTER_TARGETS:
    case FILTER_REFERENCE:
      steps->reads_variants |= filter->reference->varies;
      write_targets(steps, filter);
      break;
    case FILTER_LANGUAGE: dsl(out, "{'op':'locale','text':%t}", steps->translator->plan->language); break;
    case FILTER_ATTRIBUTE: write_attribute(steps, reference, filter); break;
    case FILTER_SEARCH:
      dsl(out, "{'op':'search','least':%d", (int64_t)filter->least);
      write_words_parameter(out, filter->search);
      dsl(out, "}");
      break;
    case FILTER_PRICED:
      steps->reads_prices = true;
      dsl(out, "{'op':'priced'}");
      break;
    case FILTER_DISCOUNT:
    case FILTER_OFFER:
      steps->reads_prices = true;
      dsl(out, "{'op':'%s','low':%d,'high':%d}", filter->kind == FILTER_OFFER ? "offer" : "discount",
          filter->amounts.low, filter->amounts.high);
      break;
  }
}

// Each filter is known to hold on some variant. So where prices are even, every variant has a usable one.
static void write_joint_steps(Steps *steps, const char *name, const Filters *filters) {
  dsl(steps->out, "'%s':[", name);
  EACH(filter, *filters) {
    if ((*filter)->kind == FILTER_PRICED) {
      steps->reads_prices = steps->reads_variants = true;
      dsl(steps->out, "{'op':'priced','some':true}");
    } else {
      write_steps(steps, NULL, *filter);
    }
    if (filter > filters->items) dsl(steps->out, "{'op':'and'}");
  }
  dsl(steps->out, "]");
}

static void write_what_steps_read(const Steps *steps) {
  if (steps->reads_variants && steps->translator->type->has_variants) dsl(steps->out, "'varied':true");
  if (steps->reads_prices) write_price_context(steps->translator, steps->out);
}

static Filters varying_conditions(const Translator *translator, Arena *arena, const Scope *scope) {
  Filters conditions = scope && translator->type->has_variants ? scope_conditions(arena, scope) : (Filters){0};
  return varying_filters(translator, arena, &conditions);
}

bool scope_varies(const Translator *translator, Arena *arena, const Scope *scope) {
  return varying_conditions(translator, arena, scope).count;
}

void write_script_needs(const Translator *translator, Buffer *out, ScriptNeeds needs) {
  Steps steps = {translator, out, needs.prices, needs.prices || needs.scope};
  Filters conditions = varying_conditions(translator, out->arena, needs.scope);
  if (conditions.count) write_joint_steps(&steps, "matching", &conditions);
  if (needs.filter) {
    dsl(out, "'steps':[");
    write_steps(&steps, NULL, needs.filter);
    dsl(out, "]");
  }
  write_what_steps_read(&steps);
}

// Under must_not, Lucene may try a clause on the documents of other types, whose fields the script would misread.
static void open_clause(const Translator *translator, Buffer *out) {
  dsl(out, "{'bool':{'filter':[{'term':{'type':%t}},{'script':{'script':", translator->type->id);
  view_open_script(translator->view, out, "match");
}

static void close_clause(Buffer *out) {
  dsl(out, "}}}}]}}");
}

void translate_as_script(const Translator *translator, Buffer *out, const Filter *filter) {
  open_clause(translator, out);
  write_script_needs(translator, out, (ScriptNeeds){.filter = filter});
  close_clause(out);
}

void translate_as_joint_script(const Translator *translator, Buffer *out, const Filters *filters) {
  open_clause(translator, out);
  Steps steps = {.translator = translator, .out = out};
  write_joint_steps(&steps, "steps", filters);
  write_what_steps_read(&steps);
  close_clause(out);
}
