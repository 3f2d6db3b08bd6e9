#include "query/bind/binder.h"

// Beyond every stored number, with room to add to.
#define FAR ((Wide)1 << 100)

static noreturn void reject_literal(const Arguments *arguments, const Node *node, Type type, Text what) {
  Arena *arena = arguments->binder->arena;
  const char *description = type_description(type);
  reject_argument(arguments, node,
                  what.size ? text_format(arena, "%s for " QUOTED, description, SHOW(what)) : description);
}

static const Node *next_literal(Arguments *arguments, Type type, Text what) {
  const Node *node = next_value(arguments, type_description(type));
  if (node->kind >= NODE_NULL) reject_literal(arguments, node, type, what);
  return node;
}

Text next_text(Arguments *arguments, Type type, Text what) {
  Arena *arena = arguments->binder->arena;
  const Node *node = next_literal(arguments, type, what);
  Text text = node->text;
  if ((type.kind == TYPE_LOCALE && !locale_normalize(arena, &text)) ||
      (type.kind == TYPE_CURRENCY && !currency_normalize(arena, &text)))
    reject_literal(arguments, node, type, what);
  return text;
}

Rounded next_number(Arguments *arguments, Type type, Text what) {
  const Node *node = next_literal(arguments, type, what);
  Rounded number;
  Moment moment;
  if (type.kind == TYPE_BOOLEAN) {
    bool truth = text_equal(node->text, TEXT("true"));
    if (truth || text_equal(node->text, TEXT("false"))) return (Rounded){truth, false};
  } else if (type_is_moment(type)) {
    if (moment_parse(node->text, &moment) && moment.kind == type_moment_kind(type))
      return (Rounded){moment.milliseconds, moment.inexact};
  } else if (decimal_parse(node->text, type.places, &number)) {
    return number;
  }
  reject_literal(arguments, node, type, what);
}

Arguments next_two_ends(Arguments *arguments) {
  Arguments ends = *arguments;
  if (next_value(arguments, "a lower end")->kind == NODE_RANGE) {
    ends.next = ends.next->arguments.items;
  } else {
    next_value(arguments, "an upper end; null leaves it open");
  }
  ends.end = ends.next + 2;
  return ends;
}

Bounds next_bounds(Arguments *arguments, Type type, Text what) {
  Arguments ends = next_two_ends(arguments);
  Rounded from = next_is_given(&ends) ? next_number(&ends, type, what) : (Rounded){-FAR, false};
  Rounded to = next_is_given(&ends) ? next_number(&ends, type, what) : (Rounded){FAR, false};
  bool reversed = from.floor > to.floor || (from.floor == to.floor && from.inexact > to.inexact);
  return (Bounds){from.floor + from.inexact, to.floor, reversed};
}

Interval interval_between(Wide low, Wide high) {
  if (low > high || low > INT64_MAX || high < INT64_MIN) return NO_NUMBERS;
  return (Interval){(int64_t)MAX(low, INT64_MIN), (int64_t)MIN(high, INT64_MAX)};
}

Interval interval_above(Rounded bound) {
  return interval_between(bound.floor + 1, INT64_MAX);
}

Interval interval_below(Rounded bound) {
  return interval_between(INT64_MIN, bound.floor - !bound.inexact);
}
