// Chooses how each constraint is matched.
#include "embedded/index/unique.h"
#include "embedded/read/matcher.h"

enum {
  COST_LOOKUP = 0,
  COST_POSTINGS = 1,
  COST_MASK = 2,
  COST_SCAN = 10,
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

static Matcher *on_rows(Reader *reader, Rows rows) {
  Matcher *matcher = make(reader, MATCH_ROWS, COST_LOOKUP);
  matcher->rows = row_set_of(reader->source.arena, rows);
  return matcher;
}

static bool worth_looking_up(const Reader *reader, size_t keys) {
  return keys <= 1 + reader->type->state.count / CELLS_FOR_A_LOOKUP;
}

static Matcher *on_keys(Reader *reader, Numbers keys) {
  if (!worth_looking_up(reader, keys.count)) return on_numbers(reader, (ColumnId){.kind = COLUMN_KEY}, keys);
  Rows rows = {0};
  EACH(key, keys) {
    StoredRecord stored = stored_record_read(&reader->snapshot->table, reader->type->id, (int32_t)*key);
    if (stored.record.bytes.data) *PUSH(reader->source.arena, rows) = stored.row;
  }
  return on_rows(reader, rows);
}

static Matcher *on_targets(Reader *reader, const Field *reference, Numbers keys) {
  Arena *arena = reader->source.arena;
  size_t spans = (reader->chunk_count + SPAN_CHUNKS - 1) / SPAN_CHUNKS;
  if (!worth_looking_up(reader, keys.count)) return on_numbers(reader, target_column(reference), keys);
  Matcher *matcher = make(reader, MATCH_POSTINGS, COST_POSTINGS);
  matcher->postings = NEW_ARRAY(arena, Texts, spans);
  EACH(target, keys) {
    Key prefix;
    key_of_posting(&prefix, reader->type->id, reference->id, (int32_t)*target);
    EACH_KEY(walk, &reader->snapshot->table, &prefix) {
      size_t span = key_number(walk.suffix, 0, 4);
      if (span >= spans) fail_damaged();
      *PUSH(arena, matcher->postings[span]) = walk.value;
    }
  }
  return matcher;
}

static void add_claimants(Reader *reader, const Field *attribute, Value value, Rows *rows) {
  Key prefix;
  key_of_unique(&prefix, reader->type->id, attribute, reader->source.plan->language, &value);
  EACH_KEY(walk, &reader->snapshot->table, &prefix)
    *PUSH(reader->source.arena, *rows) = (uint32_t)take_varint(&walk.value);
}

static Matcher *on_attribute(Reader *reader, const Field *reference, const Filter *filter) {
  const Field *attribute = filter->attribute;
  const Test *test = filter->test;
  ColumnId column = attribute_column(COLUMN_ATTRIBUTE, reference, attribute, reader->source.plan->language);
  Matcher *scan = on_column(reader, column, test);
  bool lists_values = test->kind == TEST_NUMBER_SET || test->kind == TEST_TEXT_SET;
  if (!attribute->unique || !lists_values || !worth_looking_up(reader, test->numbers.count + test->texts.count))
    return scan;
  Rows suspects = {0};
  EACH(text, test->texts) add_claimants(reader, attribute, (Value){.text = *text}, &suspects);
  EACH(number, test->numbers) add_claimants(reader, attribute, (Value){.point = {.number = *number}}, &suspects);
  Matcher *both = make(reader, MATCH_AND, 0);
  adopt(reader, both, on_rows(reader, suspects));
  adopt(reader, both, scan);
  both->cost = COST_LOOKUP;
  return both;
}

static int cost_order(const void *a, const void *b) {
  return COMPARE((*(Matcher *const *)a)->cost, (*(Matcher *const *)b)->cost);
}

// Under a `reference`, keys and attributes are that reference's.
static Matcher *ready(Reader *reader, const Field *reference, const Filter *filter) {
  Matcher *matcher = NULL;
  switch (filter->kind) {
    case FILTER_AND: matcher = make(reader, MATCH_AND, 0); break;
    case FILTER_OR: matcher = make(reader, MATCH_OR, 0); break;
    case FILTER_NOT: matcher = make(reader, MATCH_NOT, COST_MASK); break;
    case FILTER_KEYS:
      if (!reference) return on_keys(reader, filter->keys);
      matcher = on_numbers(reader, target_column(reference), filter->keys);
      matcher->on_targets = true;
      return matcher;
    case FILTER_FACET:
    case FILTER_TARGETS: return on_targets(reader, filter->reference, filter->keys);
    case FILTER_LANGUAGE:
      return on_column(reader, (ColumnId){.kind = COLUMN_LOCALE, .name = reader->source.plan->language}, &PRESENT);
    case FILTER_ATTRIBUTE: return on_attribute(reader, reference, filter);
    case FILTER_REFERENCE:
      reference = filter->reference;
      if (filter_is_everything(filter->children.items[0])) return on_column(reader, target_column(reference), &PRESENT);
      matcher = make(reader, MATCH_REFERENCE, COST_REFERENCE);
      matcher->column = reader_column(reader, target_column(reference));
      break;
    case FILTER_PRICED: return make(reader, MATCH_PRICED, COST_SCAN);
    case FILTER_OFFER:
      matcher = make(reader, MATCH_OFFER, COST_OFFER);
      matcher->amounts = filter->amounts;
      return matcher;
  }
  EACH(child, filter->children) adopt(reader, matcher, ready(reader, reference, *child));
  SORT(matcher->children, cost_order);
  return matcher;
}

Matcher *matcher_new(Reader *reader, const Filter *filter) {
  return ready(reader, NULL, filter);
}
