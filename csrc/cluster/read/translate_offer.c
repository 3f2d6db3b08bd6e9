#include "cluster/read/translate_offer.h"

#include "cluster/document/price_ranges.h"

enum { MAX_LISTS = 4 }; // each nests two levels deeper; the script decides on the others

static void write_range(Buffer *out, const PriceContext *prices, AmountKind kind, Text list, Interval amounts) {
  int64_t tag = amount_tag(kind, prices->currency, list, prices->without_tax);
  dsl(out, "{'range':{'amounts':{'gte':%d,'lte':%d}}}", tagged_amount(tag, amounts.low),
      tagged_amount(tag, amounts.high));
}

// A list has such a price, or it leaves some part to the worse lists and one of those has.
static void write_possible_in_lists(Buffer *out, const PriceContext *prices, Interval amounts, size_t rank) {
  Text list = prices->lists.items[rank];
  write_range(out, prices, AMOUNT_OF_PRICE, list, amounts);
  if (rank + 1 == prices->lists.count) return;
  dsl(out, "{'bool':{");
  if (!prices->lowest) dsl(out, "'must_not':{'term':{'marks':%t}}", covering_mark(out->arena, prices->currency, list));
  if (rank + 1 < MAX_LISTS) {
    dsl(out, "'minimum_should_match':1,'should':[");
    write_possible_in_lists(out, prices, amounts, rank + 1);
    dsl(out, "]");
  }
  dsl(out, "}}");
}

static void write_possible_sum(Buffer *out, const PriceContext *prices, Interval amounts) {
  dsl(out, "{'bool':{'filter':");
  write_range(out, prices, MOST_SUM, TEXT(""), (Interval){amounts.low, INT64_MAX});
  dsl(out, "'minimum_should_match':1,'should':[");
  write_range(out, prices, LEAST_SUM, TEXT(""), (Interval){INT64_MIN, amounts.high});
  dsl(out, "{'bool':{'must_not':[");
  for (size_t rank = 0; rank < MIN(prices->lists.count, MAX_LISTS); rank++)
    dsl(out, "{'term':{'marks':%t}}", covering_mark(out->arena, prices->currency, prices->lists.items[rank]));
  dsl(out, "]}}]}}");
}

void write_possible_offer(Buffer *out, const PriceContext *prices, Interval amounts) {
  dsl(out, "{'bool':{'should':[");
  if (prices->lists.count) write_possible_in_lists(out, prices, amounts, 0);
  write_possible_sum(out, prices, amounts);
  dsl(out, "]}}");
}

// A list always has such a price for some part, and the better lists have no others.
static void write_certain_in_lists(Buffer *out, const PriceContext *prices, Interval amounts, size_t rank) {
  Text list = prices->lists.items[rank];
  dsl(out, "{'bool':{'filter':[{'term':{'marks':%t}}", steady_mark(out->arena, prices->currency, list));
  write_range(out, prices, AMOUNT_OF_PRICE, list, amounts);
  dsl(out, "]}}");
  if (rank + 1 == MIN(prices->lists.count, MAX_LISTS)) return;
  dsl(out, "{'bool':{'must_not':[");
  if (amounts.low > INT64_MIN) write_range(out, prices, AMOUNT_OF_PRICE, list, (Interval){INT64_MIN, amounts.low - 1});
  if (amounts.high < INT64_MAX)
    write_range(out, prices, AMOUNT_OF_PRICE, list, (Interval){amounts.high + 1, INT64_MAX});
  dsl(out, "],'minimum_should_match':1,'should':[");
  write_certain_in_lists(out, prices, amounts, rank + 1);
  dsl(out, "]}}");
}

// Where the lowest of all lists counts, a worse one may undercut it.
void write_certain_offer(Buffer *out, const PriceContext *prices, Interval amounts) {
  if (!prices->lists.count || (prices->lowest && prices->lists.count > 1)) {
    dsl(out, "{'match_none':{}}");
    return;
  }
  dsl(out, "{'bool':{'should':[");
  write_certain_in_lists(out, prices, amounts, 0);
  dsl(out, "]}}");
}
