-- The stages of a histogram (csrc/facets/histogram.h). The buckets depend on all shards, so the values travel: in
-- arrays whose first item counts the rest.
local histogram = {}

histogram.map = [[
void add(Map state, long value) {
  long[] chunk = state['chunk'];
  if (chunk == null || chunk[0] == chunk.length - 1) {
    chunk = new long[chunk == null ? 256 : 4096];
    state['chunk'] = chunk;
    state.computeIfAbsent('chunks', key -> new ArrayList()).add(chunk);
  }
  chunk[0]++;
  chunk[(int) chunk[0] ] = value;
}

BytesRef table = tableOf(doc, params);
long[] set = matching(doc, table, params);
if (params.field != null) {
  for (String value : valuesAmong(doc, table, set, params)) add(state, numberOfTerm(value));
} else if (params.all_offers != null) {
  List all = new ArrayList();
  offer(pricesOf(doc, params.prices), table, params.prices, params, set, all);
  for (long amount : all) add(state, amount);
} else {
  long amount = offer(pricesOf(doc, params.prices), table, params.prices, params, set, null);
  if (amount != Long.MAX_VALUE) add(state, amount);
}
]]

histogram.combine = "return state.getOrDefault('chunks', []);"

histogram.reduce = [[
void widen(long[] extremes, long[] chunk) {
  for (int i = 1; i <= chunk[0]; i++) {
    if (chunk[i] < extremes[0]) extremes[0] = chunk[i];
    if (chunk[i] > extremes[1]) extremes[1] = chunk[i];
  }
}

// A width of 0 is one that has overflowed, and holds everything.
int bucket(long distance, long width) {
  return width == 0 ? 0 : (int) Long.divideUnsigned(distance, width);
}

void count(long[] counts, long[] chunk, long low, long width) {
  for (int i = 1; i <= chunk[0]; i++) counts[bucket(chunk[i] - low, width)]++;
}

Map ofEqualWidths(List chunks, long buckets) {
  long[] extremes = new long[] {Long.MAX_VALUE, Long.MIN_VALUE};
  for (long[] chunk : chunks) widen(extremes, chunk);
  long width = Long.divideUnsigned(extremes[1] - extremes[0], buckets) + 1;
  long[] counts = new long[bucket(extremes[1] - extremes[0], width) + 1];
  for (long[] chunk : chunks) count(counts, chunk, extremes[0], width);
  return ['low': extremes[0], 'high': extremes[1], 'counts': counts];
}

void addValues(List values, long[] chunk) {
  for (int i = 1; i <= chunk[0]; i++) values.add(chunk[i]);
}

int countUpTo(List sorted, long value) {
  int low = 0, high = sorted.size();
  while (low < high) {
    int middle = (low + high) >>> 1;
    if ((long) sorted.get(middle) <= value) low = middle + 1; else high = middle;
  }
  return low;
}

Map ofEqualCounts(List chunks, long buckets) {
  List values = new ArrayList(), thresholds = new ArrayList(), counts = new ArrayList();
  for (long[] chunk : chunks) addValues(values, chunk);
  Collections.sort(values);
  int start = 0;
  thresholds.add(values[0]);
  for (long i = 1; i < buckets; i++) {
    long threshold = values[(int) (i * values.size() / buckets)];
    if (threshold == thresholds[-1]) continue;
    int end = countUpTo(values, threshold - 1);
    thresholds.add(threshold);
    counts.add(end - start);
    start = end;
  }
  counts.add(values.size() - start);
  return ['low': values[0], 'high': values[-1], 'counts': counts, 'thresholds': thresholds];
}

List chunks = new ArrayList();
for (List shard : states) {
  if (shard != null) chunks.addAll(shard);
}
if (chunks.isEmpty()) return [:];
return params.equal_counts == null ? ofEqualWidths(chunks, params.buckets) : ofEqualCounts(chunks, params.buckets);
]]

return histogram
