-- The price rule (csrc/model/offer.h), over the bytes of csrc/cluster/document/price_fields.h.
-- Long.MAX_VALUE stands for no amount, and -1 for no discount.
-- spec/catalog/rules/offers_spec.lua holds this and the rule's other forms to one table of cases.
return [[
int sizeOfPrice(byte[] b, int at) {
  return 28 + ((b[at] & 2) == 0 ? 0 : 16) + ((b[at] & 4) == 0 ? 0 : 9);
}

boolean isSet(BytesRef bytes) {
  return bytes.bytes[bytes.offset] == 1;
}

boolean isByVariant(BytesRef bytes) {
  return bytes.bytes[bytes.offset] == 2;
}

// A clause can be run on a document that the query's commit does not have. If that is its type's first with variants,
// the query does not read their table.
boolean isReadable(BytesRef bytes, BytesRef table) {
  return bytes != null && (table != null || !isByVariant(bytes));
}

BytesRef pricesOf(Map doc, Map prices) {
  List fields = prices['fields'];
  return bytesOf(doc, fields.get(0));
}

// The place of a usable price's list among the wanted ones, or -1 if it is not usable.
int rank(byte[] b, int at, int currency, List lists, Map prices) {
  if (currency != 0 && currency != (b[at + 1] << 16 | b[at + 2] << 8 | b[at + 3])) return -1;
  int place = lists == null ? 0 : lists.indexOf(Long.valueOf(number(b, at + 4)));
  if (place < 0 || (b[at] & 2) == 0 || !prices.containsKey('moment')) return place;
  long moment = prices['moment'];
  return number(b, at + 28) <= moment && moment <= number(b, at + 36) ? place : -1;
}

// The variants that have a usable price.
long[] priced(Map doc, BytesRef table, Map prices) {
  int currency = prices['currency'];
  List lists = prices['lists'];
  long[] set = noVariants(table);
  for (def field : prices['fields']) {
    BytesRef bytes = bytesOf(doc, field);
    if (!isReadable(bytes, table)) continue;
    byte[] b = bytes.bytes;
    for (int at = bytes.offset + 1; at < bytes.offset + bytes.length; at += sizeOfPrice(b, at)) {
      if (rank(b, at, currency, lists, prices) < 0) continue;
      if (!isByVariant(bytes)) return allOrNone(table, true);
      int end = at + sizeOfPrice(b, at);
      set[b[end - 9] & 255] |= number(b, end - 8);
    }
  }
  return set;
}

// Gives a price to the variants of a word. `places` has for each the list that it heard of last, from 1.
void give(long[] amounts, int[] places, int word, long holders, int place, long amount, boolean lowest) {
  for (long bits = holders; bits != 0; bits &= bits - 1) {
    int variant = word << 6 | Long.numberOfTrailingZeros(bits);
    int former = places[variant];
    if (former != 0 && (lowest ? former == place : former <= place)) continue;
    places[variant] = place;
    if (!lowest || amount < amounts[variant]) amounts[variant] = amount;
  }
}

// What the lists give each variant, or each part.
long[] amountsIn(BytesRef bytes, BytesRef table, Map prices, List lists, boolean lowest) {
  byte[] b = bytes.bytes;
  boolean byVariant = isByVariant(bytes);
  long[] amounts = new long[byVariant ? variantCount(table) : bytes.length / 28];
  for (int i = 0; i < amounts.length; i++) amounts[i] = Long.MAX_VALUE;
  int[] places = new int[amounts.length];
  // A variant's prices in one list stand together, and a part's do not.
  int[] lastPartOfList = lowest && !byVariant ? new int[lists.size()] : null;
  int currency = prices['currency'], amountAt = (boolean) prices['without_tax'] ? 20 : 12, parts = 0;
  for (int at = bytes.offset + 1; at < bytes.offset + bytes.length; at += sizeOfPrice(b, at)) {
    parts += b[at] & 1;
    int place = rank(b, at, currency, lists, prices);
    if (place < 0) continue;
    long amount = number(b, at + amountAt);
    if (byVariant) {
      int end = at + sizeOfPrice(b, at);
      give(amounts, places, b[end - 9] & 255, number(b, end - 8), place + 1, amount, lowest);
    } else if (!lowest || lastPartOfList[place] != parts) {
      if (lowest) lastPartOfList[place] = parts;
      give(amounts, places, (parts - 1) >> 6, 1L << ((parts - 1) & 63), place + 1, amount, lowest);
    }
  }
  return amounts;
}

long[] sellingAmounts(BytesRef bytes, BytesRef table, Map prices) {
  return amountsIn(bytes, table, prices, prices['lists'], prices.containsKey('lowest'));
}

// A set has one offer, and anything else one for each amount.
long[] offersOf(BytesRef bytes, long[] amounts) {
  if (!isSet(bytes)) return amounts;
  long sum = Long.MAX_VALUE;
  for (long amount : amounts) {
    if (amount != Long.MAX_VALUE) sum = sum == Long.MAX_VALUE ? amount : sum + amount;
  }
  return new long[] {sum};
}

// What each of those offers is compared with.
long[] referencesOf(Map doc, BytesRef bytes, BytesRef table, Map prices, long[] amounts) {
  BytesRef all = bytesOf(doc, prices['reference_field']);
  long[] found = amountsIn(all == null ? bytes : all, table, prices, prices['reference_lists'], false);
  long[] references = new long[amounts.length];
  for (int i = 0; i < amounts.length; i++) {
    references[i] = amounts[i] == Long.MAX_VALUE || found[i] == Long.MAX_VALUE ? amounts[i] : found[i];
  }
  return offersOf(bytes, references);
}

long discountOf(long amount, long reference) {
  if (reference <= amount || reference <= 0) return -1;
  long saved = reference - amount, most = 1L << 53;
  if (saved <= Long.MAX_VALUE / 10000) return Long.min(saved * 10000 / reference, most);
  BigInteger scaled = BigInteger.valueOf(saved).multiply(BigInteger.valueOf(10000));
  return scaled.divide(BigInteger.valueOf(reference)).min(BigInteger.valueOf(most)).longValue();
}

// The position of the lowest offer from `low` to `high` of the variants in the set, or -1. Each of those offers is
// added to `all`, if that is given.
int lowestOf(BytesRef bytes, long[] offers, long low, long high, long[] set, List all) {
  boolean ofEvery = set == null || !isByVariant(bytes);
  int lowest = -1;
  for (int i = 0; i < offers.length; i++) {
    long amount = offers[i];
    if (amount == Long.MAX_VALUE || amount < low || amount > high) continue;
    if (!ofEvery && (set[i >> 6] >>> (i & 63) & 1) == 0) continue;
    if (lowest < 0 || amount < offers[lowest]) lowest = i;
    if (all != null) all.add(amount);
  }
  return lowest;
}

// What `offer` gives in the commonest case, in one pass: the first list wins, and prices are not by variant.
long plainOffer(BytesRef bytes, Map prices, long low, long high, List all) {
  byte[] b = bytes.bytes;
  int end = bytes.offset + bytes.length, currency = prices['currency'], best = Integer.MAX_VALUE;
  int amountAt = (boolean) prices['without_tax'] ? 20 : 12;
  List lists = prices['lists'];
  long lowest = Long.MAX_VALUE, amount = 0;
  boolean found = false;
  long sum = 0;
  for (int at = bytes.offset + 1; at < end; ) {
    int place = rank(b, at, currency, lists, prices);
    if (place >= 0 && place < best) {
      best = place;
      amount = number(b, at + amountAt);
    }
    at += sizeOfPrice(b, at);
    if (at < end && (b[at] & 1) == 0) continue;
    // A part ends here. A set's offer is whole at its last.
    if (best != Integer.MAX_VALUE) {
      sum += amount;
      found = true;
      best = Integer.MAX_VALUE;
    }
    if (!found || (isSet(bytes) && at < end)) continue;
    if (sum >= low && sum <= high) {
      if (sum < lowest) lowest = sum;
      if (all != null) all.add(sum);
    }
    sum = 0;
    found = false;
  }
  return lowest;
}

// The lowest offer within `range` of the variants in the set.
long offer(BytesRef bytes, BytesRef table, Map prices, Map range, long[] set, List all) {
  if (bytes == null) return Long.MAX_VALUE;
  long low = range['low'], high = range['high'];
  if (!isByVariant(bytes) && !prices.containsKey('lowest')) return plainOffer(bytes, prices, low, high, all);
  long[] offers = offersOf(bytes, sellingAmounts(bytes, table, prices));
  int lowest = lowestOf(bytes, offers, low, high, set, all);
  return lowest < 0 ? Long.MAX_VALUE : offers[lowest];
}

// The discount of the lowest offer from `low` to `high` of the variants in the set.
long discount(Map doc, BytesRef bytes, BytesRef table, Map prices, long low, long high, long[] set) {
  if (bytes == null) return -1;
  long[] amounts = sellingAmounts(bytes, table, prices);
  long[] offers = offersOf(bytes, amounts);
  int lowest = lowestOf(bytes, offers, low, high, set, null);
  return lowest < 0 ? -1 : discountOf(offers[lowest], referencesOf(doc, bytes, table, prices, amounts)[lowest]);
}

// The variants whose offer, or else its discount, lies within `range`.
long[] offered(Map doc, BytesRef table, Map prices, Map range, boolean byDiscount) {
  BytesRef bytes = pricesOf(doc, prices);
  if (!isReadable(bytes, table)) return noVariants(table);
  boolean byVariant = isByVariant(bytes);
  if (!byVariant && !byDiscount) {
    return allOrNone(table, offer(bytes, table, prices, range, null, null) != Long.MAX_VALUE);
  }
  long low = range['low'], high = range['high'];
  if (!byVariant) {
    long only = discount(doc, bytes, table, prices, Long.MIN_VALUE, Long.MAX_VALUE, null);
    return allOrNone(table, only >= low && only <= high);
  }
  long[] offers = sellingAmounts(bytes, table, prices), set = noVariants(table);
  long[] references = byDiscount ? referencesOf(doc, bytes, table, prices, offers) : null;
  for (int i = 0; i < offers.length; i++) {
    if (offers[i] == Long.MAX_VALUE) continue;
    long tested = byDiscount ? discountOf(offers[i], references[i]) : offers[i];
    if (tested >= low && tested <= high) set[i >> 6] |= 1L << (i & 63);
  }
  return set;
}
]]
