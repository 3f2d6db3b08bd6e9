#include "model/offer.h"

#include "model/variants.h"

// Of one list, the usable price with the lowest id.
typedef struct {
  int64_t part;
  size_t rank; // of the list
  const Price *price;
} Winner;

typedef VECTOR(Winner) Winners; // by part, then rank

static int winner_order(const void *left, const void *right) {
  const Winner *a = left, *b = right;
  if (a->part != b->part) return COMPARE(a->part, b->part);
  return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->price->id, b->price->id);
}

// The prices of one record share the texts of their lists and currencies, so most are known by their address.
typedef struct {
  Text list, currency;
  size_t rank; // 0 if the list or the currency is not wanted
} KnownList;

enum { KNOWN_LISTS = 4 };

static bool is_same_text(Text a, Text b) {
  return a.data == b.data && a.size == b.size;
}

static size_t rank_of(KnownList known[KNOWN_LISTS], const Price *price, const Map *ranks, Text currency) {
  for (size_t i = 0; i < KNOWN_LISTS; i++)
    if (is_same_text(known[i].list, price->list) && is_same_text(known[i].currency, price->currency))
      return known[i].rank;
  const MapEntry *rank = text_equal(price->currency, currency) ? map_find(ranks, price->list) : NULL;
  memmove(known + 1, known, (KNOWN_LISTS - 1) * sizeof *known);
  known[0] = (KnownList){price->list, price->currency, rank ? rank->number : 0};
  return known[0].rank;
}

// Prices mostly come part by part, so each is put in its place as it comes. False if that lies far back.
static bool insert_nearby(Winners *winners, Winner winner) {
  enum { NEARBY = 8 };
  size_t at = winners->count++, stop = at - MIN(at, (size_t)NEARBY);
  for (; at > stop && winner_order(&winner, &winners->items[at - 1]) < 0; at--)
    winners->items[at] = winners->items[at - 1];
  winners->items[at] = winner;
  return at > stop || !at;
}

static bool is_for_wanted(const Entity *entity, const Price *price, const uint64_t *wanted) {
  const Variant *owner = wanted && entity_prices_by_variant(entity) ? variant_find(entity, price->inner_record) : NULL;
  return !owner || variant_is_among(entity, owner, wanted);
}

static Winners find_winners(Arena *arena, const Entity *entity, const PriceContext *context, const uint64_t *wanted,
                            bool for_reference) {
  const Map *ranks = for_reference ? &context->reference_ranks : &context->list_ranks;
  Winners winners = {RAW_ARRAY(arena, Winner, entity->prices.count), 0, 0};
  KnownList known[KNOWN_LISTS] = {0};
  bool is_sorted = true;
  EACH(price, entity->prices) {
    if (!is_for_wanted(entity, price, wanted)) continue;
    size_t rank = price->sellable || for_reference ? rank_of(known, price, ranks, context->currency) : 0;
    if (!rank || !price_is_valid(price, context)) continue;
    is_sorted &= insert_nearby(
        &winners, (Winner){entity->handling == HANDLING_NONE ? NO_INNER_RECORD : price->inner_record, rank, price});
  }
  if (!is_sorted) SORT(winners, winner_order);
  size_t kept = 0;
  EACH(winner, winners)
    if (!kept || winner->part != winners.items[kept - 1].part || winner->rank != winners.items[kept - 1].rank)
      winners.items[kept++] = *winner;
  winners.count = kept;
  return winners;
}

// Takes a part's winners from the front of `rest`, and drops those before it.
static inline Winners take_part(Winners *rest, int64_t part) {
  for (; rest->count && rest->items->part < part; rest->count--) rest->items++;
  Winners own = {rest->items, 0, 0};
  for (; rest->count && rest->items->part == part; rest->count--, own.count++) rest->items++;
  return own;
}

static int64_t amount_of(Amounts amounts, const PriceContext *context) {
  return context->without_tax ? amounts.without_tax : amounts.with_tax;
}

static Amounts amounts_of(const Price *price) {
  return (Amounts){price->without_tax, price->with_tax};
}

// The first list's price, or the `lowest`. Within a list, a part's own comes before a shared one.
static inline const Price *choose(Winners own, Winners shared, const PriceContext *context, bool lowest) {
  const Price *best = NULL;
  for (size_t i = 0, j = 0; (i < own.count || j < shared.count) && (lowest || !best);) {
    bool is_own = j == shared.count || (i < own.count && own.items[i].rank <= shared.items[j].rank);
    const Winner *next = is_own ? &own.items[i++] : &shared.items[j];
    j += j < shared.count && shared.items[j].rank == next->rank;
    if (!best || amount_of(amounts_of(next->price), context) < amount_of(amounts_of(best), context)) best = next->price;
  }
  return best;
}

// The winners of the parts that are yet to come.
typedef struct {
  Winners rest, shared;
} Choices;

static Choices choices_of(Arena *arena, const Entity *entity, const PriceContext *context, const uint64_t *wanted,
                          bool for_reference) {
  if (for_reference && !context->reference_lists.count) return (Choices){0};
  Choices choices = {.rest = find_winners(arena, entity, context, wanted, for_reference)};
  if (entity_prices_by_variant(entity)) choices.shared = take_part(&choices.rest, NO_INNER_RECORD);
  return choices;
}

static inline void add_offer(Arena *arena, Offers *offers, const PriceContext *context, Choices sides[2],
                             int64_t part) {
  const Price *price = choose(take_part(&sides[0].rest, part), sides[0].shared, context, context->lowest);
  if (!price) return;
  const Price *reference = choose(take_part(&sides[1].rest, part), sides[1].shared, context, false);
  *PUSH(arena, *offers) =
      (Offer){part, amounts_of(price), amounts_of(reference ? reference : price), .list = price->list};
}

static void add_amounts(Amounts *sum, Amounts more) {
  sum->without_tax += more.without_tax;
  sum->with_tax += more.with_tax;
}

Offers entity_offers(Arena *arena, const Entity *entity, const PriceContext *context, const uint64_t *wanted) {
  Choices sides[] = {choices_of(arena, entity, context, wanted, false),
                     choices_of(arena, entity, context, wanted, true)};
  size_t room = entity->variants.count + 1;
  Offers offers = {RAW_ARRAY(arena, Offer, room), 0, room};
  if (entity_prices_by_variant(entity)) {
    EACH(variant, entity->variants)
      if (variant_is_among(entity, variant, wanted)) add_offer(arena, &offers, context, sides, variant->id);
  } else {
    while (sides[0].rest.count) add_offer(arena, &offers, context, sides, sides[0].rest.items->part);
  }
  if (entity->handling == HANDLING_SUM && offers.count) {
    Offer sum = {.part = NO_INNER_RECORD};
    EACH(offer, offers) {
      add_amounts(&sum.amounts, offer->amounts);
      add_amounts(&sum.reference, offer->reference);
    }
    offers.items[0] = sum;
    offers.count = 1;
  }
  EACH(offer, offers)
    offer->discount = discount_of(amount_of(offer->amounts, context), amount_of(offer->reference, context));
  return offers;
}

static int part_order(const void *a, const void *b) {
  return COMPARE(((const Offer *)a)->part, ((const Offer *)b)->part);
}

const Offer *variant_offer(const Entity *entity, const Offers *offers, const Variant *variant) {
  if (!offers->count) return NULL;
  if (!entity_prices_by_variant(entity)) return offers->items;
  return bsearch(&(Offer){.part = variant->id}, offers->items, offers->count, sizeof(Offer), part_order);
}

Offers offers_of_variants(Arena *arena, const Entity *entity, const Offers *offers, const uint64_t *variants) {
  if (!variants || !entity_prices_by_variant(entity)) return *offers;
  Offers kept = {0};
  EACH(offer, *offers)
    if (variant_is_among(entity, variant_find(entity, offer->part), variants)) *PUSH(arena, kept) = *offer;
  return kept;
}

// `sign` is 1 for the lowest and -1 for the highest.
static inline const Offer *further(const Offer *known, const Offer *offer, const PriceContext *context, int sign) {
  int order = known ? sign * COMPARE(amount_of(offer->amounts, context), amount_of(known->amounts, context)) : -1;
  return order < 0 || (order == 0 && offer->part < known->part) ? offer : known;
}

SellingPrice offers_selling_price(const Offers *offers, const PriceContext *context, Interval within) {
  SellingPrice selling = {0};
  EACH(offer, *offers)
    if (interval_has(within, amount_of(offer->amounts, context)))
      selling =
          (SellingPrice){further(selling.lowest, offer, context, 1), further(selling.highest, offer, context, -1)};
  return selling;
}
