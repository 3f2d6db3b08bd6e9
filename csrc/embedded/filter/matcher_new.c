// Chooses how each constraint is matched.
#include "embedded/filter/matcher.h"
#include "embedded/index/unique.h"
#include "embedded/price/price_columns.h"

enum {
  COST_LOOKUP = 0,
  COST_POSTINGS = 1,
  COST_MASK = 2,
  COST_SCAN = 10,
  COST_VARIANTS = 30,
  COST_TEXT_SCAN = 100,
  COST_REFERENCE = 200,
  COST_OFFER = 300
};

// Finding a key in the file takes about as long as looking at this many cells.
enum { CELLS_FOR_A_LOOKUP = 32 };

static const Test PRESENT = {.kind = TEST_PRESENT};

static Matcher *make(Reader *reader, MatcherKind kind, size_t cost) {
  Matcher *matcher = NEW(reader->source.arena, Matcher);
  matcher->kind = kind;
  matcher->cost = cost;
  return matcher;
}

static void adopt(Reader *reader, Matcher *parent, Matcher *child) {
  *PUSH(reader->source.arena, parent->children) = child;
  parent->cost += child->cost;
  parent->varies |= child->varies;
}

static Matcher *varying(Reader *reader, Matcher *of_all, Matcher *of_some) {
  Matcher *matcher = make(reader, MATCH_VARYING, COST_VARIANTS);
  adopt(reader, matcher, of_all);
  *PUSH(reader->source.arena, matcher->children) = of_some;
  matcher->varies = true;
  return matcher;
}

// Whether some rows' variants differ in that field.
static bool differs(Reader *reader, const Field *field, ColumnId column) {
  return field->varies && reader->variants->count && reader_column(reader, variant_column(column))->count;
}

static Matcher *on_column(Reader *reader, ColumnId column, const Test *test) {
  size_t cost = test->kind >= TEST_SUFFIX ? COST_TEXT_SCAN : COST_SCAN;
  Matcher *matcher = make(reader, MATCH_COLUMN, test->kind == TEST_PRESENT ? COST_MASK : cost);
  matcher->column = reader_column(reader, column);
  matcher->test = test;
  return matcher;
}

static Matcher *on_numbers(Reader *reader, ColumnId column, Numbers numbers) {
  Test *test = NEW(reader->source.arena, Test);
  *test = (Test){.kind = TEST_NUMBER_SET, .numbers = numbers};
  return on_column(reader, column, test);
}

static Matcher *on_rows(Reader *reader, const Numbers *keys) {
  Matcher *matcher = make(reader, MATCH_ROWS, COST_LOOKUP);
  matcher->rows = reader_rows_of(reader, keys);
  return matcher;
}

static bool worth_looking_up(const Reader *reader, size_t keys) {
  return keys <= 1 + reader->type->state.count / CELLS_FOR_A_LOOKUP;
}

static Matcher *on_keys(Reader *reader, Numbers keys) {
  return worth_looking_up(reader, keys.count) ? on_rows(reader, &keys)
                                              : on_numbers(reader, (ColumnId){.kind = COLUMN_KEY}, keys);
}

static Matcher *on_postings(Reader *reader, const Field *reference, Numbers keys) {
  Arena *arena = reader->source.arena;
  Matcher *matcher = make(reader, MATCH_POSTINGS, COST_POSTINGS);
  matcher->postings = NEW_ARRAY(arena, Texts, reader_segment_count(reader));
  EACH(target, keys) {
    const Postings *postings = reader_postings(reader, reference, (int32_t)*target);
    EACH(posting, *postings) *PUSH(arena, matcher->postings[posting->segment]) = posting->rows;
  }
  return matcher;
}

static Matcher *on_targets(Reader *reader, const Field *reference, Numbers keys) {
  ColumnId column = target_column(reference);
  Matcher *of_all =
      worth_looking_up(reader, keys.count) ? on_postings(reader, reference, keys) : on_numbers(reader, column, keys);
  return differs(reader, reference, column) ? varying(reader, of_all, on_numbers(reader, variant_column(column), keys))
                                            : of_all;
}

static void add_claimants(Reader *reader, const Field *attribute, Value value, Numbers *keys) {
  Key prefix;
  key_of_unique(&prefix, reader->type->id, attribute, reader->source.plan->language, &value);
  unique_add_claimants(&reader->snapshot->table, reader->source.arena, &prefix, keys);
}

static Matcher *on_attribute(Reader *reader, const Field *reference, const Filter *filter) {
  const Field *attribute = filter->attribute;
  const Test *test = filter->test;
  ColumnId column = attribute_column(COLUMN_ATTRIBUTE, reference, attribute, reader->source.plan->language);
  Matcher *scan = on_column(reader, column, test);
  if (differs(reader, attribute, column)) scan = varying(reader, scan, on_column(reader, variant_column(column), test));
  bool lists_values = test->kind == TEST_NUMBER_SET || test->kind == TEST_TEXT_SET;
  if (!attribute->unique || !lists_values || !worth_looking_up(reader, test->numbers.count + test->texts.count))
    return scan;

  Numbers suspects = {0};
  EACH(text, test->texts) add_claimants(reader, attribute, (Value){.text = *text}, &suspects);
  EACH(number, test->numbers) add_claimants(reader, attribute, (Value){.point = {.number = *number}}, &suspects);
  Matcher *both = make(reader, MATCH_AND, 0);
  adopt(reader, both, on_rows(reader, &suspects));
  adopt(reader, both, scan);
  both->cost = COST_LOOKUP;
  return both;
}

static Matcher *on_prices(Reader *reader, MatcherKind kind, size_t cost, Interval amounts) {
  Matcher *matcher = make(reader, kind, cost);
  matcher->amounts = amounts;
  return price_columns(reader)->of_variants.count ? varying(reader, matcher, matcher) : matcher;
}

// The reference whose keys and attributes a filter is on, and the column of its targets.
typedef struct {
  const Field *field;
  ColumnId targets;
} OnReference;

static Matcher *ready(Reader *reader, OnReference reference, const Filter *filter);

static Matcher *on_reference(Reader *reader, OnReference reference, const Filter *child) {
  if (filter_is_everything(child)) return on_column(reader, reference.targets, &PRESENT);
  Matcher *matcher = make(reader, MATCH_REFERENCE, COST_REFERENCE);
  matcher->column = reader_column(reader, reference.targets);
  adopt(reader, matcher, ready(reader, reference, child));
  return matcher;
}

static Matcher *on_any_reference(Reader *reader, const Field *field, const Filter *child) {
  ColumnId column = target_column(field);
  Matcher *of_all = on_reference(reader, (OnReference){field, column}, child);
  if (!differs(reader, field, column)) return of_all;
  return varying(reader, of_all, on_reference(reader, (OnReference){field, variant_column(column)}, child));
}

static int cost_order(const void *a, const void *b) {
  return COMPARE((*(Matcher *const *)a)->cost, (*(Matcher *const *)b)->cost);
}

static Matcher *ready(Reader *reader, OnReference reference, const Filter *filter) {
  Matcher *matcher = NULL;
  switch (filter->kind) {
    case FILTER_SEARCH: // which search_narrow has applied
    case FILTER_AND: matcher = make(reader, MATCH_AND, 0); break;
    case FILTER_OR: matcher = make(reader, MATCH_OR, 0); break;
    case FILTER_NOT: matcher = make(reader, MATCH_NOT, COST_MASK); break;
    case FILTER_ANY_VARIANT: matcher = make(reader, MATCH_ANY_VARIANT, 0); break;
    case FILTER_KEYS:
      if (!reference.field) return on_keys(reader, filter->keys);
      matcher = on_numbers(reader, reference.targets, filter->keys);
      matcher->on_targets = true;
      return matcher;
    case FILTER_FACET:
    case FILTER_TARGETS: return on_targets(reader, filter->reference, filter->keys);
    case FILTER_LANGUAGE:
      return on_column(reader, (ColumnId){.kind = COLUMN_LOCALE, .name = reader->source.plan->language}, &PRESENT);
    case FILTER_ATTRIBUTE: return on_attribute(reader, reference.field, filter);
    case FILTER_REFERENCE: return on_any_reference(reader, filter->reference, filter->children.items[0]);
    case FILTER_PRICED: return on_prices(reader, MATCH_PRICED, COST_SCAN, ALL_NUMBERS);
    case FILTER_OFFER: return on_prices(reader, MATCH_OFFER, COST_OFFER, filter->amounts);
    case FILTER_DISCOUNT: return on_prices(reader, MATCH_DISCOUNT, COST_OFFER, filter->amounts);
  }
  EACH(child, filter->children) adopt(reader, matcher, ready(reader, reference, *child));
  SORT(matcher->children, cost_order);
  return matcher;
}

Matcher *matcher_new(Reader *reader, const Filter *filter) {
  return ready(reader, (OnReference){0}, filter);
}
