#include "change/merge_prices.h"

#include "base/arithmetic.h"
#include "base/decimal.h"
#include "base/limits.h"

#include <ctype.h>

// In seconds, with both ends.
typedef struct {
  int64_t from, to;
} Period;

static const Period ALWAYS = {INT64_MIN, INT64_MAX};

static int64_t seconds_at(const Json *validity, Text key, int64_t if_open) {
  Moment moment;
  return moment_parse(json_text_at(validity, key), &moment) ? moment.milliseconds / 1000 : if_open;
}

static Period period_of(const Json *price) {
  const Json *validity = json_member(price, TEXT("validity"));
  if (!validity) return ALWAYS;
  return (Period){seconds_at(validity, TEXT("from"), ALWAYS.from), seconds_at(validity, TEXT("to"), ALWAYS.to)};
}

static void remove_price(Json *price) {
  if (!price) return;
  price->kind = JSON_NULL;
  json_clear(price);
}

static Json *add_price(Draft *draft, int64_t id) {
  Json *price = *PUSH(draft->arena, draft->prices) = json_add(draft->arena, NULL, NO_KEY, JSON_OBJECT, TEXT(""));
  json_add_integer(draft->arena, price, TEXT("id"), id);
  draft->last_price_id = MAX(draft->last_price_id, id);
  return price;
}

static int64_t integer_at(const Draft *draft, const Json *price, Text key) {
  const Json *json = json_given(json_member(price, key));
  return json ? read_integer(&draft->reading, json, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) : NO_ID;
}

static Text identity_of(const Draft *draft, const Json *price) {
  Buffer key = {.arena = draft->arena};
  Text currency = json_text_at(price, TEXT("currency"));
  Period period = period_of(price);
  buffer_signed(&key, integer_at(draft, price, TEXT("inner_record")));
  buffer_signed(&key, period.from);
  buffer_signed(&key, period.to);
  buffer_sized(&key, json_text_at(price, TEXT("list")));
  for (size_t i = 0; i < currency.size; i++) buffer_byte(&key, (char)toupper((uint8_t)currency.data[i]));
  return buffer_view(&key);
}

static Text number_or_zero(const Json *number) {
  return json_given(number) ? number->text : TEXT("0");
}

// The amount that is not named is worked out anew.
static void merge_price_record(Draft *draft, Json *price, const Json *record) {
  static const char *const NUMBERS[] = {"with_tax", "without_tax", "tax_rate"};
  for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
    const Json *given = json_member(record, text_of(NUMBERS[i]));
    if (given && !is_same_number(number_or_zero(given), number_or_zero(json_get(price, NUMBERS[i])), MAX_PLACES))
      json_take(price, json_get(record, "without_tax") ? TEXT("with_tax") : TEXT("without_tax"));
  }
  EACH_CHILD(member, record)
    if (!text_equal(member->key, TEXT("id"))) json_put(draft->arena, price, member->key, member);
}

typedef struct {
  Map by_id, by_identity;
} PriceIndex;

static void index_price(const Draft *draft, PriceIndex *index, Json *price) {
  map_number_entry(draft->arena, &index->by_id, (uint64_t)integer_at(draft, price, TEXT("id")))->pointer = price;
  map_entry(draft->arena, &index->by_identity, identity_of(draft, price))->pointer = price;
}

void merge_price_records(Draft *draft, const Json *records) {
  PriceIndex index = {0};
  EACH(price, draft->prices) index_price(draft, &index, *price);
  EACH_CHILD(record, records) {
    int64_t id = integer_at(draft, expect_members(draft, record), TEXT("id"));
    Json *price = map_pointer(id != NO_ID ? map_find_number(&index.by_id, (uint64_t)id)
                                          : map_find(&index.by_identity, identity_of(draft, record)));
    bool names_amount = json_member(record, TEXT("with_tax")) || json_member(record, TEXT("without_tax"));
    if (names_amount && !json_get(record, "with_tax") && !json_get(record, "without_tax")) {
      remove_price(price);
      continue;
    }
    if (!json_given(price)) price = add_price(draft, id != NO_ID ? id : draft->last_price_id + 1);
    merge_price_record(draft, price, record);
    index_price(draft, &index, price);
  }
}

void prices_deal_out(Draft *draft, const Holders *stored) {
  Text handling = json_text_at(draft->entity.json, TEXT("price_handling"));
  Map by_id = {0};
  EACH(variant, *stored)
    if (text_equal(handling, TEXT("FIRST_OCCURRENCE")) ||
        ((*variant)->id == NO_ID && !text_equal(handling, TEXT("SUM"))))
      map_number_entry(draft->arena, &by_id, (uint64_t)(*variant)->id)->pointer = *variant;
  EACH(price, draft->prices) {
    Holder *owner = map_pointer(map_find_number(&by_id, (uint64_t)integer_at(draft, *price, TEXT("inner_record"))));
    if (!owner) owner = &draft->entity;
    *PUSH(draft->arena, owner->prices) = *price;
  }
}

void prices_collect(Draft *draft) {
  bool is_priced_apart = false;
  EACH(variant, draft->variants)
    EACH(price, (*variant)->prices) {
      if ((*variant)->id == NO_ID || !json_given(*price)) continue;
      is_priced_apart = true;
      if (!json_member(*price, TEXT("inner_record")))
        json_add_integer(draft->arena, *price, TEXT("inner_record"), (*variant)->id);
    }
  if (is_priced_apart)
    json_put(draft->arena, draft->entity.json, TEXT("price_handling"),
             &(Json){JSON_STRING, .text = TEXT("FIRST_OCCURRENCE")});
}

static bool is_in(const Json *price, Text list, Text currency) {
  return text_equal(json_text_at(price, TEXT("list")), list) &&
         text_equal(json_text_at(price, TEXT("currency")), currency);
}

// The price that holds now. If there is none, `gap` is narrowed to the time that is free around now.
static Json *todays_price(const Draft *draft, const Holder *holder, Text list, Text currency, Period *gap) {
  EACH(price, holder->prices) {
    if (!is_in(*price, list, currency)) continue;
    Period period = period_of(*price);
    if (period.from <= draft->now && draft->now <= period.to) return *price;
    if (gap && period.to < draft->now) gap->from = MAX(gap->from, period.to + 1);
    if (gap && period.from > draft->now) gap->to = MIN(gap->to, period.from - 1);
  }
  return NULL;
}

static void add_end(Arena *arena, Json *validity, Text key, int64_t seconds) {
  if (seconds == ALWAYS.from || seconds == ALWAYS.to) return;
  Moment moment = {MOMENT_DATETIME, .milliseconds = seconds * 1000};
  json_add(arena, validity, key, JSON_STRING, moment_format(moment, arena_alloc(arena, MOMENT_BYTES)));
}

// A sheet with the dates of a sale has the only price of that list. One of the old ones lends it its id.
static Json *only_price(const Holder *variant, const PricePatch *change) {
  Json *kept = NULL;
  EACH(price, variant->prices) {
    if (!is_in(*price, change->list, change->currency)) continue;
    remove_price(kept);
    kept = *price;
  }
  return kept;
}

// Each is empty where it is left to be worked out.
typedef struct {
  Text with_tax, without_tax, tax_rate;
} PriceNumbers;

// An amount that needs rounding gives the other one first.
static PriceNumbers numbers_of(Draft *draft, const PricePatch *change, const Json *former) {
  const Json *taxes = json_member(draft->scope->taxes, change->currency);
  const Json *rate = json_given(change->tax_rate) ? change->tax_rate : json_member(taxes, TEXT("tax_rate"));
  Text tax_rate = rate ? rate->text : change->tax_rate ? TEXT("0") : json_text_at(former, TEXT("tax_rate"));
  bool is_net = !change->is_gross && text_equal(json_text_at(taxes, TEXT("prices")), TEXT("net"));
  Text amount = change->amount->text, other = TEXT(""), hundred = TEXT("100");
  int places = draft->schema->price_places;
  if (decimal_places(amount) > places) {
    Text percent = arithmetic(draft->arena, ADD, tax_rate.size ? tax_rate : TEXT("0"), hundred, 0, ROUND_HALF_UP);
    other = arithmetic(draft->arena, MULTIPLY, amount, is_net ? percent : hundred, 0, ROUND_HALF_UP);
    other = arithmetic(draft->arena, DIVIDE, other, is_net ? hundred : percent, places, ROUND_HALF_UP);
    amount = arithmetic(draft->arena, DIVIDE, amount, TEXT("1"), places, ROUND_HALF_UP);
    draft->rounded++;
  }
  return (PriceNumbers){is_net ? other : amount, is_net ? amount : other, tax_rate};
}

static bool agrees(const Json *price, Text key, Text number, int places) {
  return !number.size || is_same_number(number_or_zero(json_member(price, key)), number, places);
}

static bool has_amounts(const Draft *draft, const Json *price, PriceNumbers numbers) {
  return agrees(price, TEXT("with_tax"), numbers.with_tax, draft->schema->price_places) &&
         agrees(price, TEXT("without_tax"), numbers.without_tax, draft->schema->price_places);
}

static void put_number(Draft *draft, Json *price, Text key, Text number) {
  json_put(draft->arena, price, key, number.size ? &(Json){JSON_STRING, .text = number} : NULL);
}

// A feed that leaves out the dates of a sale does not bring it forward, or back.
static bool is_of_another_time(const Draft *draft, const Holder *variant, const PricePatch *change,
                               PriceNumbers numbers) {
  EACH(other, variant->prices)
    if (is_in(*other, change->list, change->currency) && has_amounts(draft, *other, numbers)) return true;
  return false;
}

static Json *add_variant_price(Draft *draft, Holder *variant, const PricePatch *change, Period gap) {
  Json *price = *PUSH(draft->arena, variant->prices) = add_price(draft, draft->last_price_id + 1);
  json_add(draft->arena, price, TEXT("list"), JSON_STRING, change->list);
  json_add(draft->arena, price, TEXT("currency"), JSON_STRING, change->currency);
  if (gap.from == ALWAYS.from && gap.to == ALWAYS.to) return price;
  Json *validity = json_add(draft->arena, price, TEXT("validity"), JSON_OBJECT, TEXT(""));
  add_end(draft->arena, validity, TEXT("from"), gap.from);
  add_end(draft->arena, validity, TEXT("to"), gap.to);
  return price;
}

static void merge_price(Draft *draft, Holder *variant, const PricePatch *change) {
  Period gap = ALWAYS;
  Json *price = change->is_dated ? only_price(variant, change)
                                 : todays_price(draft, variant, change->list, change->currency, &gap);
  if (!json_given(change->amount)) {
    remove_price(price);
    return;
  }
  const Json *former = price ? price : todays_price(draft, &draft->entity, change->list, change->currency, NULL);
  PriceNumbers numbers = numbers_of(draft, change, former);
  bool is_same = former && has_amounts(draft, former, numbers) &&
                 agrees(former, TEXT("tax_rate"), numbers.tax_rate, TAX_RATE_PLACES);
  if (!price) {
    if (!change->is_dated &&
        (is_same || (!draft->scope->clears && is_of_another_time(draft, variant, change, numbers))))
      return;
    price = add_variant_price(draft, variant, change, gap);
    is_same = false;
  }
  if (!is_same) {
    put_number(draft, price, TEXT("with_tax"), numbers.with_tax);
    put_number(draft, price, TEXT("without_tax"), numbers.without_tax);
    put_number(draft, price, TEXT("tax_rate"), numbers.tax_rate);
  }
  if (json_is(json_member(price, TEXT("sellable")), JSON_FALSE) == change->sellable)
    json_put(draft->arena, price, TEXT("sellable"), json_boolean(change->sellable));
  if (change->is_dated) json_put(draft->arena, price, TEXT("validity"), change->validity);
}

static bool is_no_sale(const Draft *draft, const Holder *variant, const Json *sale) {
  Text currency = json_text_at(sale, TEXT("currency"));
  const Json *regular = todays_price(draft, variant, TEXT("basic"), currency, NULL);
  if (!regular) regular = todays_price(draft, &draft->entity, TEXT("basic"), currency, NULL);
  Text key = json_get(sale, "with_tax") && json_get(regular, "with_tax") ? TEXT("with_tax") : TEXT("without_tax");
  Rounded lower, higher;
  return !json_get(regular, "validity") &&
         decimal_parse(json_text_at(sale, key), draft->schema->price_places, &lower) &&
         decimal_parse(json_text_at(regular, key), draft->schema->price_places, &higher) && lower.floor >= higher.floor;
}

void merge_variant_prices(Draft *draft, Holder *variant, const PricePatches *changes) {
  if (!changes->count) return;
  EACH(change, *changes) merge_price(draft, variant, change);
  EACH(price, variant->prices)
    if (text_equal(json_text_at(*price, TEXT("list")), TEXT("sale")) && is_no_sale(draft, variant, *price))
      remove_price(*price);
}

bool prices_withdraw(const Draft *draft, Holder *variant) {
  bool stays = false;
  EACH(price, variant->prices)
    stays = stays || json_member(draft->scope->other_currencies, json_text_at(*price, TEXT("currency")));
  EACH(price, variant->prices)
    if (!stays || json_member(draft->scope->currencies, json_text_at(*price, TEXT("currency")))) remove_price(*price);
  return stays;
}
