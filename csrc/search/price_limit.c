#include "search/price_limit.h"

#include "analysis/measures.h"
#include "base/buffer.h"
#include "base/decimal.h"

#include <unicode/uchar.h>

enum { GROUP_DIGITS = 3 };

typedef struct {
  const Understanding *understanding;
  const Grammar *grammar;
  const Token *next, *end;
  const Token *amount; // the last that was read
  bool has_currency;
  size_t from, to; // the bytes of what was read
} Cursor;

// What stands between a token and the one before it. Past the last token, the rest of the text.
static Text gap_before(const Cursor *at, const Token *token) {
  Text text = at->understanding->text;
  size_t from = token == at->understanding->tokens.items ? 0 : token[-1].to;
  size_t to = token == at->end ? text.size : token->from;
  return (Text){text.data + from, to > from ? to - from : 0};
}

static void take(Cursor *at, size_t count) {
  at->next += count;
  at->to = MAX(at->to, at->next[-1].to);
}

static bool take_phrase(Cursor *at, WordList list) {
  size_t count = listed_phrase(list, at->next, at->end);
  if (count) take(at, count);
  return count;
}

// No amount is converted, so any sign stands for the query's currency.
static void take_currency_sign(Cursor *at) {
  Text gap = gap_before(at, at->next);
  size_t offset = (size_t)(gap.data - at->understanding->text.data);
  for (size_t from = 0, to = 0; from < gap.size; from = to) {
    int32_t code = text_next_character(gap, &to);
    if (code < 0 || u_charType(code) != U_CURRENCY_SYMBOL) continue;
    at->has_currency = true;
    at->from = MIN(at->from, offset + from);
    at->to = MAX(at->to, offset + to);
  }
}

static void take_currency(Cursor *at) {
  take_currency_sign(at);
  if (at->next == at->end) return;
  Text code = text_lowered(understanding_arena(at->understanding),
                           at->understanding->vocabulary->source->plan->prices.currency);
  if (!text_equal(at->next->text, code) && !is_listed(at->grammar->money, at->next->text)) return;
  at->has_currency = true;
  take(at, 1);
}

// As the 299 and the 90 of 1,299.90, or the 299 of 1 299.
static bool goes_on(const Cursor *at) {
  Text gap = gap_before(at, at->next);
  if (at->next == at->end || !at->next->is_number || gap.size != 1) return false;
  Text digits = at->next->text;
  bool is_group = digits.size == GROUP_DIGITS || (digits.size > GROUP_DIGITS && digits.data[GROUP_DIGITS] == '.');
  return *gap.data == ' ' ? is_group && at->next[-1].text.size <= GROUP_DIGITS : strchr(".,'", *gap.data) != NULL;
}

// Each separator parts thousands, but for a last one that is not followed by three digits.
static Text plain_number(Arena *arena, Text number) {
  Buffer plain = {.arena = arena};
  for (size_t i = 0; i < number.size; i++) {
    Text rest = text_after(number, i + 1);
    if (number.data[i] != '.' || (rest.size != GROUP_DIGITS && !text_contains(rest, TEXT("."))))
      buffer_byte(&plain, number.data[i]);
  }
  return buffer_view(&plain);
}

static bool take_amount(Cursor *at, Rounded *amount) {
  Arena *arena = understanding_arena(at->understanding);
  take_currency(at);
  if (at->next == at->end || !at->next->is_number) return false;
  at->amount = at->next;
  Buffer number = {.arena = arena};
  do {
    if (number.size) buffer_byte(&number, '.');
    buffer_text(&number, at->next->text);
    take(at, 1);
  } while (goes_on(at));
  take_currency(at);
  int places = at->understanding->vocabulary->source->plan->schema->price_places;
  return decimal_parse(plain_number(arena, buffer_view(&number)), places, amount) && fits_64_bits(amount->floor + 1);
}

static bool is_at_dash(const Cursor *at) {
  Text gap = gap_before(at, at->next);
  return text_contains(gap, TEXT("-")) || text_contains(gap, TEXT("–"));
}

// As in "under 2 kg", "up to 15"" and "over 50%".
static bool measures_something(const Cursor *at) {
  static const char *const SIGNS[] = {"\"", "”", "″", "'", "%", "°"};
  Text gap = gap_before(at, at->next);
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    if (text_contains(gap, text_of(SIGNS[i]))) return true;
  return at->next < at->end && (is_unit(at->next->text) || is_listed(at->grammar->measures, at->next->text));
}

// "From" and a dash have many uses, so alone they need a currency.
static bool take_range(Cursor *at, Interval *amounts) {
  bool says_from = take_phrase(at, at->grammar->from);
  Rounded low, high;
  if (!take_amount(at, &low)) return false;
  amounts->low = (int64_t)low.floor + low.inexact;
  Cursor open_ended = *at;
  bool says_to = take_phrase(at, at->grammar->to);
  if ((says_to || is_at_dash(at)) && take_amount(at, &high)) {
    amounts->high = (int64_t)high.floor;
    return low.floor <= high.floor && (at->has_currency || (says_from && says_to));
  }
  *at = open_ended;
  return says_from && at->has_currency;
}

static bool take_limit(Cursor *at, Interval *amounts) {
  Rounded limit;
  bool is_upper = take_phrase(at, at->grammar->at_most);
  if (!is_upper && !take_phrase(at, at->grammar->at_least)) return take_range(at, amounts);
  if (!take_amount(at, &limit)) return false;
  *(is_upper ? &amounts->high : &amounts->low) = (int64_t)limit.floor + (!is_upper && limit.inexact);
  return true;
}

bool price_limit_read(const Understanding *understanding, const Grammar *grammar, Condition *condition) {
  const Token *tokens = understanding->tokens.items, *first = tokens + condition->first;
  Cursor at = {understanding, grammar, first, tokens + understanding->tokens.count, .from = first->from};
  Interval amounts = ALL_NUMBERS;
  if (!take_limit(&at, &amounts) || (at.next < at.end && !(at.next->gap & GAP_SPACE))) return false;
  if (!at.has_currency && measures_something(&at)) return false;
  *condition = (Condition){PRICE_LIMIT,
                           condition->first,
                           (size_t)(at.amount - tokens),
                           (size_t)(at.next - tokens),
                           (Text){understanding->text.data + at.from, at.to - at.from},
                           .amounts = amounts};
  return true;
}
