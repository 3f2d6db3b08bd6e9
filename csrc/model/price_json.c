#include "model/price_json.h"

#include "base/decimal.h"
#include "base/limits.h"

#include <inttypes.h>

#define HUNDRED_PERCENT ((Wide)100000000) // in TAX_RATE_PLACES

static const Type VALIDITY = {TYPE_DATETIME_RANGE, 0};

static int64_t read_number(const Reading *reading, Type type, const Json *json) {
  return value_read(reading, type, json).point.number;
}

static int64_t read_id(const Reading *reading, const Json *json, int64_t if_absent) {
  return json ? read_integer(reading, json, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) : if_absent;
}

static int64_t read_tax_rate(const Reading *reading, const Json *json) {
  Rounded rate = {0};
  if (json && (!decimal_parse(json->text, TAX_RATE_PLACES, &rate) || rate.inexact || rate.floor < 0 ||
               rate.floor > 1000 * HUNDRED_PERCENT))
    reject_kind(reading, json, "a percentage from 0 to 100000, with 6 decimal places at most");
  return (int64_t)rate.floor;
}

static Price read_price(const Reading *reading, Type amount_type, const Json *json, int64_t position, Wide *total) {
  enum { ID, LIST, CURRENCY, WITHOUT_TAX, TAX_RATE, WITH_TAX, INNER_RECORD, SELLABLE, VALID, KEY_COUNT };
  static const char *const keys[] = {"id",       "list",         "currency", "without_tax", "tax_rate",
                                     "with_tax", "inner_record", "sellable", "validity",    NULL};
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  const Json *currency = require_member(reading, json, found[CURRENCY], "currency");
  Price price = {
      .id = read_id(reading, found[ID], position),
      .inner_record = read_id(reading, found[INNER_RECORD], NO_INNER_RECORD),
      .list = read_name(reading, require_member(reading, json, found[LIST], "list")),
      .currency = value_read(reading, (Type){TYPE_CURRENCY, 0}, currency).text,
      .tax_rate = read_tax_rate(reading, found[TAX_RATE]),
      .sellable = read_flag(reading, found[SELLABLE], true),
      .timed = found[VALID],
      .validity = found[VALID] ? value_read(reading, VALIDITY, found[VALID]) : OPEN_RANGE,
  };

  if (!found[WITHOUT_TAX] && !found[WITH_TAX]) reject(reading, json, "'without_tax' or 'with_tax' is missing");
  Wide net = found[WITHOUT_TAX] ? read_number(reading, amount_type, found[WITHOUT_TAX]) : 0;
  Wide gross = found[WITH_TAX] ? read_number(reading, amount_type, found[WITH_TAX])
                               : divide_rounded(net * (HUNDRED_PERCENT + price.tax_rate), HUNDRED_PERCENT);
  if (!found[WITHOUT_TAX]) net = divide_rounded(gross * HUNDRED_PERCENT, HUNDRED_PERCENT + price.tax_rate);
  *total += MAX(MAX(net, -net), MAX(gross, -gross));
  if (*total >= MAX_AMOUNT_TOTAL) reject_over_limit(reading, json, "the amounts add up to 2^62 smallest units or more");
  price.without_tax = (int64_t)net;
  price.with_tax = (int64_t)gross;
  return price;
}

static int id_order(const void *a, const void *b) {
  return COMPARE(((const Price *)a)->id, ((const Price *)b)->id);
}

// Prices that compete for the same offer compare equal.
static int rivalry_order(const Price *a, const Price *b) {
  return a->inner_record != b->inner_record ? COMPARE(a->inner_record, b->inner_record) : price_list_order(a, b);
}

static int validity_order(const void *left, const void *right) {
  const Price *a = *(const Price *const *)left, *b = *(const Price *const *)right;
  int order = rivalry_order(a, b);
  return order ? order : COMPARE(a->validity.from.number, b->validity.from.number);
}

static void refuse_overlaps(const Reading *reading, const Json *list, const Prices *prices) {
  VECTOR(const Price *) sellable = {0};
  EACH(price, *prices)
    if (price->sellable) *PUSH(reading->arena, sellable) = price;
  SORT(sellable, validity_order);
  for (size_t i = 1, inner_records = 1; i < sellable.count; i++) {
    const Price *a = sellable.items[i - 1], *b = sellable.items[i];
    inner_records += a->inner_record != b->inner_record;
    if (inner_records > MAX_INNER_RECORDS)
      reject_over_limit(reading, list, "an entity may have %d inner records at most", MAX_INNER_RECORDS);
    if (rivalry_order(a, b) == 0 && b->validity.from.number <= a->validity.to.number)
      reject(reading, list,
             "the sellable prices %" PRId64 " and %" PRId64 " share the list " QUOTED
             ", the currency %.*s and the inner record, and their validities overlap",
             a->id, b->id, SHOW(a->list), SHOW(a->currency));
  }
}

Prices prices_read(const Reading *reading, Type amount_type, const Json *list) {
  if (!expect_list(reading, list)) return (Prices){0};
  Prices prices = {RAW_ARRAY(reading->arena, Price, list->count), 0, list->count};
  Wide total = 0;
  bool ascending = true;
  EACH_CHILD(json, list) {
    Price price = read_price(reading, amount_type, json, (int64_t)prices.count + 1, &total);
    ascending &= !prices.count || prices.items[prices.count - 1].id < price.id;
    prices.items[prices.count++] = price;
  }
  if (!ascending) SORT(prices, id_order);
  for (size_t i = 1; i < prices.count; i++)
    if (prices.items[i - 1].id == prices.items[i].id)
      reject(reading, list, "the id %" PRId64 " is given twice", prices.items[i].id);
  refuse_overlaps(reading, list, &prices);
  return prices;
}

static void write_amount(Output *out, Text key, Type type, int64_t amount) {
  char room[DECIMAL_BYTES];
  out->string(out, key, decimal_format(amount, type.places, room));
}

void price_write(Output *out, Type amount_type, const Price *price) {
  char room[DECIMAL_BYTES];
  out->open(out, NO_KEY, JSON_OBJECT, 8);
  out->integer(out, TEXT("id"), price->id);
  out->string(out, TEXT("list"), price->list);
  out->string(out, TEXT("currency"), price->currency);
  write_amount(out, TEXT("without_tax"), amount_type, price->without_tax);
  out->string(out, TEXT("tax_rate"), decimal_trim(decimal_format(price->tax_rate, TAX_RATE_PLACES, room)));
  write_amount(out, TEXT("with_tax"), amount_type, price->with_tax);
  if (price->inner_record != NO_INNER_RECORD) out->integer(out, TEXT("inner_record"), price->inner_record);
  out->boolean(out, TEXT("sellable"), price->sellable);
  if (price->timed) value_write(out, TEXT("validity"), VALIDITY, &price->validity);
  close_object(out);
}

static void write_amounts(Output *out, Type amount_type, Amounts amounts) {
  write_amount(out, TEXT("with_tax"), amount_type, amounts.with_tax);
  write_amount(out, TEXT("without_tax"), amount_type, amounts.without_tax);
}

static void write_amounts_under(Output *out, Text key, Type amount_type, Amounts amounts) {
  out->open(out, key, JSON_OBJECT, 2);
  write_amounts(out, amount_type, amounts);
  close_object(out);
}

void selling_price_write(Output *out, Type amount_type, Text currency, const Offer *offer, const Offer *highest) {
  out->open(out, TEXT("selling_price"), JSON_OBJECT, highest || offer->discount != NO_DISCOUNT ? 8 : 4);
  out->string(out, TEXT("currency"), currency);
  write_amounts(out, amount_type, offer->amounts);
  if (offer->list.size) out->string(out, TEXT("list"), offer->list);
  if (highest && offer->part != NO_INNER_RECORD) out->integer(out, TEXT("inner_record"), offer->part);
  if (highest) write_amounts_under(out, TEXT("highest"), amount_type, highest->amounts);
  if (offer->discount != NO_DISCOUNT) {
    write_amounts_under(out, TEXT("reference"), amount_type, offer->reference);
    write_amount(out, TEXT("discount"), PERCENT, offer->discount);
  }
  close_object(out);
}
