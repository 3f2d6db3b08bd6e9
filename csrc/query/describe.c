#include "query/describe.h"

#include "model/offer.h"

enum { SHOWN_ITEMS = 12 };

static void add_value(Buffer *out, const char *before, Type type, Value value) {
  buffer_text(out, text_of(before));
  buffer_text(out, value_show(out->arena, type, &value));
}

static Value number_value(int64_t number) {
  return (Value){.point = {.number = number}};
}

static void describe_set(Buffer *out, Type type, const Numbers *numbers, const Texts *texts) {
  size_t count = texts ? texts->count : numbers->count;
  buffer_text(out, !count ? TEXT(" is in an empty set") : count == 1 ? TEXT(" is ") : TEXT(" is one of "));
  for (size_t i = 0; i < MIN(count, SHOWN_ITEMS); i++)
    add_value(out, i ? ", " : "", type, texts ? (Value){.text = texts->items[i]} : number_value(numbers->items[i]));
  if (count > SHOWN_ITEMS) buffer_format(out, " and %zu more", count - SHOWN_ITEMS);
}

static void describe_interval(Buffer *out, Type type, Interval interval) {
  if (interval.low > interval.high) {
    buffer_text(out, TEXT(" is in an empty interval"));
    return;
  }
  bool has_low = interval.low != INT64_MIN, has_high = interval.high != INT64_MAX;
  if (has_low) add_value(out, " >= ", type, number_value(interval.low));
  if (has_high) add_value(out, has_low ? " and <= " : " <= ", type, number_value(interval.high));
  if (!has_low && !has_high) buffer_text(out, TEXT(" is anything"));
}

static void describe_test(Buffer *out, Type type, const Test *test) {
  Value text = {.text = test->text};
  switch (test->kind) {
    case TEST_PRESENT: buffer_text(out, TEXT(" has a value")); break;
    case TEST_INTERVAL: describe_interval(out, type, test->interval); break;
    case TEST_NUMBER_SET: describe_set(out, type, &test->numbers, NULL); break;
    case TEST_TEXT_SET: describe_set(out, type, NULL, &test->texts); break;
    case TEST_PREFIX: add_value(out, " starts with ", type, text); break;
    case TEST_SUFFIX: add_value(out, " ends with ", type, text); break;
    case TEST_LIKE: add_value(out, " is like ", type, text); break;
    case TEST_INFIX: add_value(out, " contains ", type, text); break;
    case TEST_RANGE:
      buffer_text(out, TEXT(": its start"));
      describe_interval(out, type_of_ends(type), test->interval);
      buffer_text(out, TEXT(", its end"));
      describe_interval(out, type_of_ends(type), test->end_interval);
      break;
    case TEST_TEXT_INTERVAL:
      if (test->low.text.data)
        add_value(out, test->low.excluded ? " > " : " >= ", type, (Value){.text = test->low.text});
      if (test->low.text.data && test->high.text.data) buffer_text(out, TEXT(" and"));
      if (test->high.text.data)
        add_value(out, test->high.excluded ? " < " : " <= ", type, (Value){.text = test->high.text});
  }
  if (test->ignores_case) buffer_text(out, TEXT(", in any case"));
}

void describe_filter(Buffer *out, const Plan *plan, const Filter *filter, int depth) {
  buffer_format(out, "%*s", 2 * depth, "");
  if (filter_is_published(filter)) {
    buffer_text(out, TEXT("is published\n"));
    return;
  }
  switch (filter->kind) {
    case FILTER_AND: buffer_text(out, filter->children.count ? TEXT("all of") : TEXT("anything")); break;
    case FILTER_OR: buffer_text(out, filter->children.count ? TEXT("any of") : TEXT("nothing")); break;
    case FILTER_NOT: buffer_text(out, TEXT("not")); break;
    case FILTER_KEYS:
    case FILTER_TARGETS:
    case FILTER_FACET:
      buffer_text(out, filter->reference ? filter->reference->name : TEXT("key"));
      describe_set(out, (Type){TYPE_INTEGER, 0}, &filter->keys, NULL);
      break;
    case FILTER_LANGUAGE: buffer_format(out, "has data in %.*s", SHOW(plan->language)); break;
    case FILTER_ATTRIBUTE:
      buffer_text(out, filter->attribute->name);
      describe_test(out, filter->attribute->type, filter->test);
      break;
    case FILTER_REFERENCE: buffer_format(out, "has a %.*s reference with", SHOW(filter->reference->name)); break;
    case FILTER_PRICED: buffer_text(out, TEXT("has a usable price")); break;
    case FILTER_SEARCH:
      if (filter->search->is_kind)
        buffer_text(out, TEXT("is of the kind that the text names"));
      else
        buffer_format(out, "has at least %zu of the words", filter->least);
      break;
    case FILTER_ANY_VARIANT: buffer_text(out, TEXT("has a variant with")); break;
    case FILTER_DISCOUNT:
      buffer_text(out, TEXT("discount in percent"));
      describe_interval(out, PERCENT, filter->amounts);
      break;
    case FILTER_OFFER:
      buffer_text(out, TEXT("price"));
      describe_interval(out, schema_price_type(plan->schema), filter->amounts);
  }
  buffer_byte(out, '\n');
  EACH(child, filter->children) describe_filter(out, plan, *child, depth + 1);
}
