-- The price rule, over the bytes that csrc/cluster/document/document.c writes.
return [[
long number(byte[] b, int at) {
  return (b[at] & 255L) << 56 | (b[at + 1] & 255L) << 48 | (b[at + 2] & 255L) << 40 | (b[at + 3] & 255L) << 32
    | (b[at + 4] & 255L) << 24 | (b[at + 5] & 255L) << 16 | (b[at + 6] & 255L) << 8 | (b[at + 7] & 255L);
}

int sizeOfPrice(byte[] b, int at) {
  return (b[at] & 2) == 0 ? 28 : 44;
}

// The place of a usable price's list among the wanted ones, or -1 if it is not usable.
int rank(byte[] b, int at, int currency, List lists, Map prices) {
  if (currency != 0 && currency != (b[at + 1] << 16 | b[at + 2] << 8 | b[at + 3])) return -1;
  int place = lists == null ? 0 : lists.indexOf(Long.valueOf(number(b, at + 4)));
  if (place < 0 || (b[at] & 2) == 0 || !prices.containsKey('moment')) return place;
  long moment = prices['moment'];
  return number(b, at + 28) <= moment && moment <= number(b, at + 36) ? place : -1;
}

boolean priced(Map doc, Map prices) {
  int currency = prices['currency'];
  List lists = prices['lists'];
  for (def field : prices['fields']) {
    List stored = doc[field];
    if (stored.isEmpty()) continue;
    BytesRef bytes = stored.get(0);
    for (int at = bytes.offset + 1; at < bytes.offset + bytes.length; at += sizeOfPrice(bytes.bytes, at)) {
      if (rank(bytes.bytes, at, currency, lists, prices) >= 0) return true;
    }
  }
  return false;
}

// The lowest offer within `range`, or Long.MAX_VALUE. Each one within it is added to `all`, if that is given.
long offer(Map doc, Map prices, Map range, List all) {
  List fields = prices['fields'];
  List stored = doc[fields.get(0)];
  if (stored.isEmpty()) return Long.MAX_VALUE;
  BytesRef bytes = stored.get(0);
  byte[] b = bytes.bytes;
  int end = bytes.offset + bytes.length, currency = prices['currency'], best = Integer.MAX_VALUE;
  int amountAt = (boolean) prices['without_tax'] ? 20 : 12;
  List lists = prices['lists'];
  long low = range['low'], high = range['high'], lowest = Long.MAX_VALUE, amount = 0;
  boolean isSet = b[bytes.offset] == 1, found = false;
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
    if (!found || (isSet && at < end)) continue;
    if (sum >= low && sum <= high) {
      if (sum < lowest) lowest = sum;
      if (all != null) all.add(sum);
    }
    sum = 0;
    found = false;
  }
  return lowest;
}
]]
