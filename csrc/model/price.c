#include "model/price.h"

const char *const HANDLING_NAMES[] = {"NONE", "FIRST_OCCURRENCE", "SUM", NULL};

bool price_fits(const Price *price, const PriceContext *context) {
  return (!context->currency.size || text_equal(price->currency, context->currency)) &&
         (!context->has_lists || map_find(&context->list_ranks, price->list)) &&
         (!context->has_moment ||
          (price->validity.from.number <= context->moment && context->moment <= price->validity.to.number));
}

typedef struct {
  int64_t inner_record;
  size_t list_rank;
  const Price *price;
} Candidate;

// Puts each inner record's offer first among its prices.
static int candidate_order(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->inner_record != b->inner_record) return COMPARE(a->inner_record, b->inner_record);
  return a->list_rank != b->list_rank ? COMPARE(a->list_rank, b->list_rank) : COMPARE(a->price->id, b->price->id);
}

static int64_t amount_of(Offer offer, const PriceContext *context) {
  return context->without_tax ? offer.without_tax : offer.with_tax;
}

bool selling_price(Arena *arena, const Prices *prices, PriceHandling handling, const PriceContext *context,
                   Interval within, SellingPrice *selling) {
  VECTOR(Candidate) usable = {0};
  EACH(price, *prices)
    if (price->sellable && price_fits(price, context))
      *PUSH(arena, usable) = (Candidate){handling == HANDLING_NONE ? 0 : price->inner_record,
                                         map_find(&context->list_ranks, price->list)->number, price};
  SORT(usable, candidate_order);

  bool found = false;
  *selling = (SellingPrice){0};
  EACH(candidate, usable) {
    if (candidate > usable.items && candidate[-1].inner_record == candidate->inner_record) continue;
    Offer offer = {candidate->price->without_tax, candidate->price->with_tax};
    int64_t amount = amount_of(offer, context);
    if (handling == HANDLING_SUM) {
      selling->lowest.without_tax += offer.without_tax;
      selling->lowest.with_tax += offer.with_tax;
      selling->highest = selling->lowest;
      found = interval_has(within, amount_of(selling->lowest, context));
    } else if (interval_has(within, amount)) {
      if (!found || amount > amount_of(selling->highest, context)) selling->highest = offer;
      if (!found || amount < amount_of(selling->lowest, context))
        *selling = (SellingPrice){offer, selling->highest, candidate->price};
      found = true;
    }
  }
  return found;
}
