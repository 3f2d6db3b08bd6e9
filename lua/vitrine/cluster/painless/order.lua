-- What an entity is sorted by (csrc/cluster/read/translate_order.c): a number, a String, or null if it has none.
return [[
long chance(long x) {
  x = (x ^ x >>> 32) * -7046029254386353131L;
  x = (x ^ x >>> 29) * -4658895280553007687L;
  return (x ^ x >>> 32) >>> 11;
}

// As csrc/query/score.h. `key` is what the boost's ordering gives: 0 for a filter that passes, or an attribute's term.
long boosted(long points, Map boost, def key) {
  if (key == null) return points;
  long portion = 10000L;
  if (key instanceof String) {
    long value = Long.min(Long.max(numberOfTerm(key), 0L), 1L << 48);
    portion = 10000L * value / (value + (long) boost['half']);
  }
  long moved = points + (points < 0 ? -points : points) * ((long) boost['percent'] * portion) / 1000000L;
  return Long.min(Long.max(moved, -(1L << 39)), 1L << 39);
}

def sortKey(Map doc, Map ordering) {
  String by = ordering['by'];
  if (by == 'key') return doc['pk'].value;
  if (by == 'chance') return chance((long) ordering['seed'] ^ (long) doc['pk'].value);
  if (by == 'place') {
    int position = positionIn(ordering['keys'], doc['pk'].value);
    return position < 0 ? null : ordering['places'][position];
  }
  BytesRef table = tableOf(doc, ordering);
  if (by == 'relevance') {
    BytesRef terms = bytesOf(doc, 'weights');
    long points = pointsOf(doc, table, terms, ordering['signals']);
    for (Map boost : ordering['boosts']) points = boosted(points, boost, sortKey(doc, boost));
    return (countWords(doc, table, terms, ordering['words']).size() - 1L << 41) + points;
  }
  long[] set = matching(doc, table, ordering);
  Map prices = ordering['prices'];
  if (by == 'price') {
    long amount = offer(pricesOf(doc, prices), table, prices, ordering, set, null);
    return amount == Long.MAX_VALUE ? null : Long.valueOf(amount);
  }
  if (by == 'discount') {
    long saved = discount(doc, pricesOf(doc, prices), table, prices, ordering['low'], ordering['high'], set);
    return saved < 0 ? null : Long.valueOf(saved);
  }
  if (by == 'filter') {
    long[] passed = run(doc, table, prices, ordering['steps'], 0L);
    return hasAny(set == null ? passed : join(passed, set, true)) ? Long.valueOf(0) : null;
  }
  int better = (boolean) ordering['descending'] ? 1 : -1;
  String best = null;
  for (String term : valuesAmong(doc, table, set, ordering)) {
    String value = term;
    if (by == 'reference') {
      int colon = value.indexOf(':');
      if (ordering['keys'] != null && !among(ordering['keys'], Long.parseLong(value.substring(0, colon)))) continue;
      value = value.substring(colon + 1);
    }
    if (best == null || better * compare(value, best) > 0) best = value;
  }
  return best;
}

// A row has one key for each ordering.
int compareRows(List a, List b, List order) {
  for (int i = 0; i < order.size(); i++) {
    def x = a[i], y = b[i];
    if (x == y) continue;
    if (x == null || y == null) return x == null ? 1 : -1;
    int rising = x instanceof String ? compare(x, y) : Long.compare((long) x, (long) y);
    return (boolean) order[i]['descending'] ? -rising : rising;
  }
  return 0;
}

def keepFirst(Map rows, String combination, List row, List order) {
  List kept = rows[combination];
  if (kept == null || compareRows(row, kept, order) < 0) rows[combination] = row;
  return null; // a lambda must give something
}
]]
