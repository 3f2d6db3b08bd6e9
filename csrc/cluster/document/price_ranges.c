#include "cluster/document/price_ranges.h"

#include "cluster/document/terms.h"
#include "cluster/dsl.h"

#define AMOUNT_LIMIT (((int64_t)1 << (AMOUNT_BITS - 1)) - 1)

int64_t amount_tag(AmountKind kind, Text currency, Text list, bool without_tax) {
  uint64_t hash = scramble(text_hash(list) ^ (uint64_t)(currency_code(currency) << 3 | (int)kind << 1 | without_tax));
  return (int64_t)(hash >> (AMOUNT_BITS + 1) << AMOUNT_BITS);
}

int64_t tagged_amount(int64_t tag, int64_t amount) {
  return tag + AMOUNT_LIMIT + MAX(MIN(amount, AMOUNT_LIMIT), -AMOUNT_LIMIT);
}

Text steady_mark(Arena *arena, Text currency, Text list) {
  return join_texts(arena, join_texts(arena, TEXT("steady "), currency), list);
}

Text covering_mark(Arena *arena, Text currency, Text list) {
  return join_texts(arena, join_texts(arena, TEXT("covers "), currency), list);
}

typedef struct {
  const Price *first;
  uint64_t *holders; // of a currency, those with any price; of a list, those with one that is not timed
  bool has_timed;
} Group;

typedef struct {
  Arena *arena;
  size_t words;
  Map currencies, lists; // a Group for each
  Map owners;            // the Group of each tag
  Numbers amounts;
  bool is_blurred; // an amount was cut, or two lists have one tag
} Ranges;

static Group *group_of(Ranges *ranges, Map *groups, Text key, const Price *price) {
  MapEntry *entry = map_entry(ranges->arena, groups, key);
  if (!entry->pointer) {
    Group group = {price, NEW_ARRAY(ranges->arena, uint64_t, ranges->words), false};
    entry->pointer = arena_copy(ranges->arena, &group, sizeof group);
  }
  return entry->pointer;
}

static int64_t amount_of(const Price *price, bool without_tax) {
  return without_tax ? price->without_tax : price->with_tax;
}

static void add_price(Ranges *ranges, Group *list, const Price *price, bool without_tax) {
  int64_t tag = amount_tag(AMOUNT_OF_PRICE, price->currency, price->list, without_tax);
  int64_t amount = amount_of(price, without_tax);
  MapEntry *owner = map_number_entry(ranges->arena, &ranges->owners, (uint64_t)tag);
  void *own = (char *)list + without_tax;
  ranges->is_blurred |= (owner->pointer && owner->pointer != own) || llabs(amount) >= AMOUNT_LIMIT;
  owner->pointer = own;
  *PUSH(ranges->arena, ranges->amounts) = tagged_amount(tag, amount);
}

// The least holds where every part has a price. A part's prices stand together.
static void add_sums(Ranges *ranges, const SpreadPrices *prices, Text currency, bool without_tax) {
  int64_t least = 0, most = 0;
  Interval part = NO_NUMBERS;
  EACH(stored, *prices) {
    int64_t amount = amount_of(stored->price, without_tax);
    if (text_equal(stored->price->currency, currency)) part = (Interval){MIN(part.low, amount), MAX(part.high, amount)};
    if (stored + 1 < prices->items + prices->count && stored[1].price->inner_record == stored->price->inner_record)
      continue;
    if (part.low <= part.high) least += part.low;
    most += MAX(part.high, 0);
    part = NO_NUMBERS;
  }
  *PUSH(ranges->arena, ranges->amounts) = tagged_amount(amount_tag(LEAST_SUM, currency, TEXT(""), without_tax), least);
  *PUSH(ranges->arena, ranges->amounts) = tagged_amount(amount_tag(MOST_SUM, currency, TEXT(""), without_tax), most);
}

void write_price_ranges(Buffer *out, const SpreadPrices *prices, bool is_set, Texts *marks) {
  Arena *arena = out->arena;
  Ranges ranges = {.arena = arena};
  EACH(stored, *prices) ranges.words = MAX(ranges.words, stored->holders.word + (size_t)1);
  EACH(stored, *prices) {
    const Price *price = stored->price;
    VariantBits holders = stored->holders;
    group_of(&ranges, &ranges.currencies, price->currency, price)->holders[holders.word] |= holders.bits;
    Group *list = group_of(&ranges, &ranges.lists, join_texts(arena, price->currency, price->list), price);
    if (!(holders.bits & ~list->holders[holders.word])) continue;
    if (price_is_timed(price))
      list->has_timed = true;
    else
      list->holders[holders.word] |= holders.bits;
    for (int without_tax = 0; !is_set && without_tax <= 1; without_tax++) add_price(&ranges, list, price, without_tax);
  }
  EACH_ENTRY(currency, ranges.currencies)
    for (int without_tax = 0; is_set && without_tax <= 1; without_tax++)
      add_sums(&ranges, prices, currency->key, without_tax);
  EACH_ENTRY(entry, ranges.lists) {
    const Group *list = entry->pointer, *all = map_pointer(map_find(&ranges.currencies, list->first->currency));
    Text steady = steady_mark(arena, list->first->currency, list->first->list);
    Text covering = covering_mark(arena, list->first->currency, list->first->list);
    if (!is_set && !ranges.is_blurred && !list->has_timed) *PUSH(arena, *marks) = steady;
    if (!memcmp(list->holders, all->holders, ranges.words * sizeof *all->holders)) *PUSH(arena, *marks) = covering;
  }
  numbers_make_set(&ranges.amounts);
  if (ranges.amounts.count) dsl(out, "'amounts':%n", &ranges.amounts);
}
