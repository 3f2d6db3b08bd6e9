// Turns each constraint on an attribute into a Test, so that a back end has few cases and no rounding to do.
#include "base/case.h"
#include "base/deadline.h"
#include "query/bind/binder.h"

static const Filter *testing(Arena *arena, const Field *attribute, Test test) {
  deadline_spend(WORK_OF_A_STEP);
  Filter *filter = filter_new(arena, FILTER_ATTRIBUTE);
  filter->attribute = attribute;
  filter->test = arena_copy(arena, &test, sizeof test);
  return filter;
}

static noreturn void reject_type(const Arguments *arguments, const Field *attribute) {
  query_reject(arguments->binder->query, arguments->constraint, "%s does not apply to " QUOTED ", whose type is %s",
               keyword_name(arguments->constraint->keyword), SHOW(attribute->name), TYPE_NAMES[attribute->type.kind]);
}

static Test text_set(Arguments *arguments, const Field *attribute) {
  Texts texts = {0};
  while (arguments_left(arguments)) {
    Text text = next_text(arguments, attribute->type, attribute->name);
    *PUSH(arguments->binder->arena, texts) = text;
  }
  SORT(texts, text_order);
  return (Test){.kind = TEST_TEXT_SET, .texts = texts};
}

static TextBound text_bound(Arguments *arguments, const Field *attribute, bool excluded) {
  return (TextBound){next_text(arguments, attribute->type, attribute->name), excluded};
}

static Test text_between(Arguments *arguments, const Field *attribute) {
  Arguments ends = next_two_ends(arguments);
  Test test = {.kind = TEST_TEXT_INTERVAL};
  if (next_is_given(&ends)) test.low = text_bound(&ends, attribute, false);
  if (next_is_given(&ends)) test.high = text_bound(&ends, attribute, false);
  return test;
}

static Test text_pattern(Arguments *arguments, const Field *attribute, TestKind kind) {
  return (Test){.kind = kind, .text = next_text(arguments, (Type){TYPE_STRING, 0}, attribute->name)};
}

static Test in_any_case(Arguments *arguments, const Field *attribute, TestKind kind) {
  Arena *arena = arguments->binder->arena;
  Test test = {.kind = kind, .ignores_case = true};
  while (arguments_left(arguments)) {
    const Node *node = arguments->next;
    Text text = next_text(arguments, (Type){TYPE_STRING, 0}, attribute->name);
    if (text_valid_size(text) < text.size) reject_argument(arguments, node, "a text in UTF-8");
    text = case_fold(arena, text);
    *(kind == TEST_TEXT_SET ? PUSH(arena, test.texts) : &test.text) = text;
  }
  SORT(test.texts, text_order);
  return test;
}

static Test text_test(Arguments *arguments, const Field *attribute) {
  Keyword keyword = arguments->constraint->keyword;
  switch (keyword) {
    case KW_EQUALS:
    case KW_IN_SET: return text_set(arguments, attribute);
    case KW_GREATER_THAN:
    case KW_GREATER_THAN_EQUALS:
      return (Test){.kind = TEST_TEXT_INTERVAL, .low = text_bound(arguments, attribute, keyword == KW_GREATER_THAN)};
    case KW_LESS_THAN:
    case KW_LESS_THAN_EQUALS:
      return (Test){.kind = TEST_TEXT_INTERVAL, .high = text_bound(arguments, attribute, keyword == KW_LESS_THAN)};
    case KW_BETWEEN: return text_between(arguments, attribute);
    case KW_STARTS_WITH: return text_pattern(arguments, attribute, TEST_PREFIX);
    case KW_ENDS_WITH: return text_pattern(arguments, attribute, TEST_SUFFIX);
    case KW_LIKE: {
      Test test = text_pattern(arguments, attribute, TEST_LIKE);
      test.text = like_tidy(arguments->binder->arena, test.text);
      return test;
    }
    case KW_EQUALS_IGNORE_CASE: return in_any_case(arguments, attribute, TEST_TEXT_SET);
    case KW_STARTS_WITH_IGNORE_CASE: return in_any_case(arguments, attribute, TEST_PREFIX);
    case KW_CONTAINS_IGNORE_CASE: return in_any_case(arguments, attribute, TEST_INFIX);
    case KW_CONTAINS: return text_pattern(arguments, attribute, TEST_INFIX);
    default: reject_type(arguments, attribute);
  }
}

static Test number_set(Arguments *arguments, const Field *attribute, bool takes_bitmaps) {
  Arena *arena = arguments->binder->arena;
  Numbers numbers = {0};
  while (arguments_left(arguments)) {
    if (takes_bitmaps && attribute->type.kind == TYPE_INTEGER && next_is(arguments, NODE_KEYS)) {
      const Numbers *keys = arguments->next++->keys;
      EACH(key, *keys) *PUSH(arena, numbers) = *key;
      continue;
    }
    Rounded number = next_number(arguments, attribute->type, attribute->name);
    if (!number.inexact && fits_64_bits(number.floor)) *PUSH(arena, numbers) = (int64_t)number.floor;
  }
  numbers_make_set(&numbers);
  return (Test){.kind = TEST_NUMBER_SET, .numbers = numbers};
}

static Test within(Wide low, Wide high) {
  return (Test){.kind = TEST_INTERVAL, .interval = interval_between(low, high)};
}

static Test number_comparison(Keyword keyword, Rounded number) {
  switch (keyword) {
    case KW_GREATER_THAN: return (Test){TEST_INTERVAL, .interval = interval_above(number)};
    case KW_GREATER_THAN_EQUALS: return within(number.floor + number.inexact, INT64_MAX);
    case KW_LESS_THAN: return (Test){TEST_INTERVAL, .interval = interval_below(number)};
    default: return within(INT64_MIN, number.floor);
  }
}

static Test number_test(Arguments *arguments, const Field *attribute) {
  Keyword keyword = arguments->constraint->keyword;
  if (keyword == KW_EQUALS || keyword == KW_IN_SET) return number_set(arguments, attribute, keyword == KW_IN_SET);
  if (keyword == KW_GREATER_THAN || keyword == KW_GREATER_THAN_EQUALS || keyword == KW_LESS_THAN ||
      keyword == KW_LESS_THAN_EQUALS)
    return number_comparison(keyword, next_number(arguments, attribute->type, attribute->name));
  if (keyword == KW_BETWEEN) {
    Bounds bounds = next_bounds(arguments, attribute->type, attribute->name);
    return within(bounds.low, bounds.high);
  }
  if (attribute->type.kind != TYPE_BOOLEAN || (keyword != KW_IS_TRUE && keyword != KW_IS_FALSE))
    reject_type(arguments, attribute);
  return within(keyword == KW_IS_TRUE, keyword == KW_IS_TRUE);
}

// An open end is stored as the last number there is, and reaches whatever lies beyond that.
static Test overlapping(Bounds bounds) {
  return (Test){.kind = TEST_RANGE,
                .interval = bounds.reversed ? NO_NUMBERS : interval_between(INT64_MIN, MAX(bounds.high, INT64_MIN)),
                .end_interval = interval_between(MIN(bounds.low, INT64_MAX), INT64_MAX)};
}

static Interval exact_end(Arguments *ends, const Field *attribute, int64_t if_open) {
  if (!next_is_given(ends)) return (Interval){if_open, if_open};
  Rounded end = next_number(ends, type_of_ends(attribute->type), attribute->name);
  return interval_between(end.floor + end.inexact, end.floor);
}

static const Filter *equal_range(Arguments *arguments, const Field *attribute) {
  if (!next_is(arguments, NODE_RANGE)) {
    const char *expected = text_format(arguments->binder->arena, "a range for " QUOTED, SHOW(attribute->name));
    reject_argument(arguments, next_value(arguments, expected), expected);
  }
  Arguments ends = next_two_ends(arguments);
  Test test = {.kind = TEST_RANGE, .interval = exact_end(&ends, attribute, INT64_MIN)};
  test.end_interval = exact_end(&ends, attribute, INT64_MAX);
  return testing(arguments->binder->arena, attribute, test);
}

static const Filter *range_filter(Arguments *arguments, const Field *reference, const Field *attribute) {
  Binder *binder = arguments->binder;
  Type ends = type_of_ends(attribute->type);
  switch (arguments->constraint->keyword) {
    case KW_EQUALS: return equal_range(arguments, attribute);
    case KW_BETWEEN:
      return testing(binder->arena, attribute, overlapping(next_bounds(arguments, ends, attribute->name)));
    case KW_IN_SET: {
      Filters ranges = {0};
      while (arguments_left(arguments)) {
        const Filter *range = equal_range(arguments, attribute);
        *PUSH(binder->arena, ranges) = range;
      }
      return filter_join(binder->arena, FILTER_OR, &ranges);
    }
    case KW_IN_RANGE: {
      bool means_now = ends.kind == TYPE_DATETIME && !next_is_given(arguments);
      if (means_now) add_clock(binder, (Clock){binder->filtered, reference, attribute});
      Rounded at = means_now ? (Rounded){binder->whole->now, false} : next_number(arguments, ends, attribute->name);
      return testing(binder->arena, attribute, overlapping((Bounds){at.floor + at.inexact, at.floor, false}));
    }
    default: reject_type(arguments, attribute);
  }
}

static Filter *about(Arena *arena, const Field *attribute, const Filter *filter) {
  Filter *copy = arena_copy(arena, filter, sizeof *filter);
  copy->attribute = attribute;
  return copy;
}

// Takes as many values as the constraint has, whatever the attribute's type, and gives those.
static Arguments next_values(Arguments *arguments, const char *expected) {
  Arguments values = *arguments;
  switch (arguments->constraint->keyword) {
    case KW_IS_TRUE:
    case KW_IS_FALSE:
    case KW_IS_NULL:
    case KW_IS_NOT_NULL: break;
    case KW_BETWEEN: next_two_ends(arguments); break;
    case KW_IN_SET:
    case KW_EQUALS_IGNORE_CASE:
      while (arguments_left(arguments)) next_value(arguments, expected);
      break;
    case KW_IN_RANGE:
      if (arguments_left(arguments)) next_value(arguments, expected);
      break;
    default: next_value(arguments, expected);
  }
  values.end = arguments->next;
  return values;
}

const Filter *bind_attribute_filter(Arguments *arguments, const Field *reference) {
  Arena *arena = arguments->binder->arena;
  Keyword keyword = arguments->constraint->keyword;
  const Field *attribute = next_attribute(arguments, reference, TO_FILTER);
  if (arguments->binder->foreign) {
    Arguments values = next_values(arguments, "a value");
    return foreign_test(keyword == KW_BETWEEN ? next_two_ends(&values) : values, mention_of(attribute)->name);
  }
  Arguments values = next_values(arguments, type_description(attribute->type));
  if (keyword == KW_IS_NULL || keyword == KW_IS_NOT_NULL) {
    const Filter *present = testing(arena, attribute, (Test){.kind = TEST_PRESENT});
    return keyword == KW_IS_NULL ? about(arena, attribute, filter_not(arena, present)) : present;
  }
  if (type_is_range(attribute->type)) return about(arena, attribute, range_filter(&values, reference, attribute));
  return testing(arena, attribute, (type_is_text(attribute->type) ? text_test : number_test)(&values, attribute));
}
