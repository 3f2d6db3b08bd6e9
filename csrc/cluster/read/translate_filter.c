// A filter as a clause that holds if some variant of a document passes it. A document has the terms of all its
// variants, so that is exact for one constraint and for `or`. Under `and` and `not` it matters which variant has which
// term, and a script is asked, but only about documents that are marked as differing in what is tested.
// spec/catalog/rules/filters_spec.lua holds this and the rule's other forms to one table of cases.
#include "cluster/read/translate.h"

#include "base/base64.h"
#include "base/portable_bitmap.h"
#include "cluster/read/translate_offer.h"
#include "cluster/read/translate_search.h"

enum {
  MAX_DEPTH = 8,    // a leaf adds a few levels, and Elasticsearch allows 20
  MAX_LEAVES = 120, // each is a few clauses, of 1,024
  CLAUSES_OF_A_LEAF = 5,
  MAX_DEPTH_OF_RANGES = 4, // those of an offer add ten levels,
  LEAVES_OF_RANGES = 8,    // and forty clauses
  MAX_TERMS = 65536,       // in one clause
  KEYS_FOR_A_BITMAP = 500,
  MAX_AUTOMATON_BYTES = 200 // Lucene builds one for a prefix or a range, and refuses large ones
};

typedef struct {
  const Translator *translator;
  Buffer *out;
  int leaves;
} Clauses;

// One of `numbers`, or else of `texts` after `tag`.
static void write_terms(Clauses *clauses, const char *field, const Numbers *numbers, Text tag, const Texts *texts) {
  Buffer *out = clauses->out;
  size_t count = numbers ? numbers->count : texts->count;
  if (!count) dsl(out, "{'match_none':{}}");
  if (count > MAX_TERMS) dsl(out, "{'bool':{'should':[");
  for (size_t i = 0; i < count; i++) {
    // A set of one costs a node more to prepare than a term.
    if (i % MAX_TERMS == 0) dsl(out, "{'%s':{'%s':%s", count == 1 ? "term" : "terms", field, count == 1 ? "" : "[");
    if (numbers)
      dsl(out, "%d", numbers->items[i]);
    else
      dsl(out, "%t", join_texts(out->arena, tag, texts->items[i]));
    if (count == 1)
      dsl(out, "}}");
    else if (i % MAX_TERMS == MAX_TERMS - 1 || i == count - 1)
      dsl(out, "]}}");
  }
  if (count > MAX_TERMS) dsl(out, "]}}");
  clauses->leaves += (int)(count / MAX_TERMS);
}

static void write_keys(Clauses *clauses, const Numbers *keys) {
  Arena *arena = clauses->out->arena;
  if (keys->count >= KEYS_FOR_A_BITMAP && clauses->translator->view->takes_bitmaps)
    dsl(clauses->out, "{'terms':{'pk':['%j'],'value_type':'bitmap'}}",
        base64_encode(arena, portable_write_keys(arena, keys)));
  else
    write_terms(clauses, "pk", keys, TEXT(""), NULL);
}

static void write_interval(Buffer *out, Slot slot, TextBound low, TextBound high) {
  Text beyond = join_texts(out->arena, (Text){slot.tag.data, slot.tag.size - 1}, TEXT(";"));
  dsl(out, "{'range':{'a%d':{'%s':%t,'%s':%t}}}", slot.field, low.text.data && low.excluded ? "gt" : "gte",
      join_texts(out->arena, slot.tag, low.text), !high.text.data || high.excluded ? "lt" : "lte",
      high.text.data ? join_texts(out->arena, slot.tag, high.text) : beyond);
}

static bool is_one_term(TextBound low, TextBound high) {
  return low.text.data && high.text.data && !low.excluded && !high.excluded && text_equal(low.text, high.text);
}

static void write_attribute(Clauses *clauses, const Filter *filter) {
  Buffer *out = clauses->out;
  const Plan *plan = clauses->translator->plan;
  Slot slot = attribute_slot(out->arena, NULL, filter->attribute, plan->language);
  Test test = test_on_terms(out->arena, filter->test);
  bool is_short = MAX(test.text.size, MAX(test.low.text.size, test.high.text.size)) <= MAX_AUTOMATON_BYTES;
  if (test.kind == TEST_TEXT_INTERVAL && is_one_term(test.low, test.high))
    test = (Test){TEST_TEXT_SET, .texts = {arena_copy(out->arena, &test.low.text, sizeof(Text)), 1, 1}};
  if (test.ignores_case) { // a cluster's own queries know only the cases of ASCII
    translate_as_script(clauses->translator, out, filter);
    return;
  }
  if (test.kind == TEST_TEXT_SET)
    write_terms(clauses, text_format(out->arena, "a%d", (int)slot.field), NULL, slot.tag, &test.texts);
  else if (test.kind == TEST_PRESENT && has_field_to_itself(plan->schema, filter->attribute))
    dsl(out, "{'exists':{'field':'a%d'}}", slot.field);
  else if (test.kind == TEST_PRESENT || (test.kind == TEST_PREFIX && is_short))
    dsl(out, "{'prefix':{'a%d':%t}}", slot.field, join_texts(out->arena, slot.tag, test.text));
  else if (test.kind == TEST_TEXT_INTERVAL && is_short)
    write_interval(out, slot, test.low, test.high);
  else
    translate_as_script(clauses->translator, out, filter);
}

static void write_price_marks(Clauses *clauses, bool untimed, bool timed) {
  const PriceContext *prices = &clauses->translator->plan->prices;
  Arena *arena = clauses->out->arena;
  Texts marks = {0}, lists = prices->has_lists ? prices->lists : (Texts){&(Text){0}, 1, 1};
  EACH(list, lists)
    for (int is_timed = !untimed; is_timed <= timed && (list->size || !prices->has_lists); is_timed++) {
      Text mark = price_mark(arena, is_timed, prices->currency, *list);
      *PUSH(arena, marks) = mark;
    }
  write_terms(clauses, "marks", NULL, TEXT(""), &marks);
}

// The script runs only for entities whose fitting prices are all timed.
static void write_priced(Clauses *clauses, const Filter *filter) {
  bool has_timed = !has_regular_lists(clauses->translator);
  if (!has_timed || !clauses->translator->plan->prices.has_moment) {
    write_price_marks(clauses, true, has_timed);
    return;
  }
  dsl(clauses->out, "{'bool':{'should':[");
  write_price_marks(clauses, true, false);
  dsl(clauses->out, "{'bool':{'filter':[");
  write_price_marks(clauses, false, true);
  translate_as_script(clauses->translator, clauses->out, filter);
  dsl(clauses->out, "]}}]}}");
}

static void write_offer(Clauses *clauses, const Filter *filter, int depth) {
  Buffer *out = clauses->out;
  const PriceContext *prices = &clauses->translator->plan->prices;
  if (depth > MAX_DEPTH_OF_RANGES) {
    translate_as_script(clauses->translator, out, filter);
    return;
  }
  clauses->leaves += LEAVES_OF_RANGES;
  dsl(out, "{'bool':{'filter':[");
  write_possible_offer(out, prices, filter->amounts);
  dsl(out, "{'bool':{'should':[");
  write_certain_offer(out, prices, filter->amounts);
  translate_as_script(clauses->translator, out, filter);
  dsl(out, "]}}]}}");
}

static void write_reference(Clauses *clauses, const Filter *filter) {
  dsl(clauses->out, "{'bool':{'filter':[{'range':{'targets':{'gte':%d,'lte':%d}}}", target_number(filter->reference, 1),
      target_number(filter->reference, INT32_MAX));
  if (!filter_is_everything(filter->children.items[0])) translate_as_script(clauses->translator, clauses->out, filter);
  dsl(clauses->out, "]}}");
}

static void write_filter(Clauses *clauses, const Filter *filter, int depth);

static void write_children(Clauses *clauses, const Filter *filter, int depth) {
  Filters rest = filter->children;
  for (; rest.count && depth < MAX_DEPTH && clauses->leaves < MAX_LEAVES; rest.items++, rest.count--)
    write_filter(clauses, rest.items[0], depth + 1);
  if (rest.count)
    translate_as_script(clauses->translator, clauses->out,
                        &(Filter){.kind = filter->kind == FILTER_AND ? FILTER_AND : FILTER_OR, .children = rest});
}

static void write_differing(Clauses *clauses, const Filters *filters, const Filter *except) {
  Arena *arena = clauses->out->arena;
  Filter any = {.kind = FILTER_OR};
  EACH(filter, *filters)
    if (*filter == except)
      except = NULL;
    else
      *PUSH(arena, any.children) = *filter;
  Texts texts = difference_marks(clauses->translator, arena, &any);
  write_terms(clauses, "marks", NULL, TEXT(""), &texts);
}

// Variants seldom differ in whether they have a price, or are published.
static const Filter *likeliest_to_differ(const Filters *filters) {
  EACH(filter, *filters)
    if ((*filter)->kind != FILTER_PRICED && !filter_is_published(*filter)) return *filter;
  return filters->items[0];
}

// Each holds on some variant. That is one and the same if the variants agree on all of them but one.
static void write_conjunction(Clauses *clauses, const Filter *filter, int depth) {
  write_children(clauses, filter, depth);
  Filters varying = varying_filters(clauses->translator, clauses->out->arena, &filter->children);
  if (varying.count < 2) return;
  clauses->leaves += 2;
  dsl(clauses->out, "{'bool':{'should':[{'bool':{'must_not':");
  write_differing(clauses, &varying, likeliest_to_differ(&varying));
  dsl(clauses->out, "}}");
  translate_as_joint_script(clauses->translator, clauses->out, &varying);
  dsl(clauses->out, "]}}");
}

// Either no variant passes the child, or they differ and one fails it.
static void write_negation(Clauses *clauses, const Filter *filter, int depth) {
  Buffer *out = clauses->out;
  bool varies = varying_filters(clauses->translator, out->arena, &filter->children).count;
  if (varies) dsl(out, "{'bool':{'should':[");
  dsl(out, "{'bool':{'must_not':[");
  write_children(clauses, filter, depth + varies);
  dsl(out, "]}}");
  if (!varies) return;
  clauses->leaves += 2;
  dsl(out, "{'bool':{'filter':[");
  write_differing(clauses, &filter->children, NULL);
  translate_as_script(clauses->translator, out, filter);
  dsl(out, "]}}]}}");
}

static void write_search(Clauses *clauses, const Filter *filter) {
  Buffer *out = clauses->out;
  dsl(out, "{'bool':{'filter':[");
  size_t room = (size_t)MAX(MAX_LEAVES - clauses->leaves, 0) * CLAUSES_OF_A_LEAF;
  WordsClause words = write_words_clause(out, filter->search, filter->least, room);
  clauses->leaves += (int)(words.clauses / CLAUSES_OF_A_LEAF);
  if (words.is_loose) {
    translate_as_script(clauses->translator, out, filter);
  } else if (words_may_be_scattered(filter->search, filter->least) &&
             varying_filters(clauses->translator, out->arena, &(Filters){&filter, 1, 1}).count) {
    dsl(out, "{'bool':{'should':[{'bool':{'must_not':");
    write_differing(clauses, &(Filters){&filter, 1, 1}, NULL);
    dsl(out, "}}");
    translate_as_script(clauses->translator, out, filter);
    dsl(out, "]}}");
  }
  dsl(out, "]}}");
}

static void write_filter(Clauses *clauses, const Filter *filter, int depth) {
  Buffer *out = clauses->out;
  clauses->leaves++;
  switch (filter->kind) {
    case FILTER_AND:
      dsl(out, "{'bool':{'filter':[");
      write_conjunction(clauses, filter, depth);
      dsl(out, "]}}");
      break;
    case FILTER_OR:
      dsl(out, "{'bool':{'should':[");
      if (filter_is_nothing(filter)) dsl(out, "{'match_none':{}}"); // an empty list would match everything
      write_children(clauses, filter, depth);
      dsl(out, "]}}");
      break;
    case FILTER_NOT: write_negation(clauses, filter, depth); break;
    case FILTER_ANY_VARIANT: write_filter(clauses, filter->children.items[0], depth); break;
    case FILTER_KEYS: write_keys(clauses, &filter->keys); break;
    case FILTER_FACET:
    case FILTER_TARGETS: {
      Numbers targets = target_numbers(out->arena, filter->reference, &filter->keys);
      write_terms(clauses, "targets", &targets, TEXT(""), NULL);
      break;
    }
    case FILTER_LANGUAGE: dsl(out, "{'term':{'locales':%t}}", clauses->translator->plan->language); break;
    case FILTER_ATTRIBUTE: write_attribute(clauses, filter); break;
    case FILTER_REFERENCE: write_reference(clauses, filter); break;
    case FILTER_SEARCH: write_search(clauses, filter); break;
    case FILTER_PRICED: write_priced(clauses, filter); break;
    case FILTER_OFFER: write_offer(clauses, filter, depth); break;
    case FILTER_DISCOUNT: translate_as_script(clauses->translator, out, filter); break;
  }
}

Text translate_scope(const Translator *translator, Arena *arena, const Scope *scope) {
  Buffer out = {.arena = arena};
  dsl(&out, "{'bool':{'filter':[");
  view_write_visible(translator->view, &out, translator->type, translator->view->commit);
  Filter all = {.kind = FILTER_AND, .children = scope_conditions(arena, scope)};
  write_conjunction(&(Clauses){translator, &out, 0}, &all, 0);
  dsl(&out, "]}}");
  return buffer_view(&out);
}

bool scope_seldom_varies(const Translator *translator, Arena *arena, const Scope *scope) {
  Filters conditions = scope_conditions(arena, scope), varying = varying_filters(translator, arena, &conditions);
  EACH(filter, varying)
    if ((*filter)->kind != FILTER_PRICED && (*filter)->kind != FILTER_SEARCH && !filter_is_published(*filter))
      return false;
  return true;
}

Text translate_scope_with_gaps(const Translator *translator, Arena *arena, const Scope *scope) {
  Buffer out = {.arena = arena};
  Filters conditions = scope_conditions(arena, scope), varying = varying_filters(translator, arena, &conditions);
  if (!varying.count && !(translator->type->differences & difference_bit(HIDDEN_FACET_MARK))) return TEXT("");
  dsl(&out, "{'bool':{'filter':[%j,{'bool':{'should':[{'term':{'marks':%t}}", translate_scope(translator, arena, scope),
      HIDDEN_FACET_MARK);
  write_differing(&(Clauses){translator, &out, 0}, &varying, NULL);
  dsl(&out, "]}}]}}");
  return buffer_view(&out);
}
