-- The stored scripts. They never change with a query, whose values reach them as parameters.
-- Painless stops a function after a million turns of its loops, so long walks are split over calls.
local core = require "vitrine.core"

local prices = require "vitrine.cluster.painless.prices"
local terms = require "vitrine.cluster.painless.terms"
local match = prices .. terms .. require "vitrine.cluster.painless.match"
local order = prices .. terms .. require "vitrine.cluster.painless.order"

local sources = {}

sources.match = match .. "return run(doc, params.prices, params.steps, 0L);"

-- What is missing comes last in either direction.
sources["sort-number"] = order .. [[
def key = sortKey(doc, params);
if (key == null) return (boolean) params.descending ? -1e300 : 1e300;
return (double) ((long) key >> (int) params.shift & (long) params.mask);
]]

sources["sort-text"] = order .. [[
def key = sortKey(doc, params);
return key != null ? '1' + key : (boolean) params.descending ? '0' : '2';
]]

sources.targets = [[
StringJoiner keys = new StringJoiner(' ');
for (long target : doc['targets']) {
  if (target >> 32 == params.id) keys.add(Long.toString(target & 0xFFFFFFFFL));
}
return keys.toString();
]]

sources["distinct-map"] = order .. [[
StringBuilder combination = new StringBuilder();
for (Map attribute : params.distinct) {
  for (String value : values(doc, attribute['field'], attribute['tag'])) {
    combination.append(value.length() + ':' + value);
  }
  combination.append(';');
}
List row = new ArrayList();
for (Map ordering : params.order) row.add(sortKey(doc, ordering));
keepFirst(state, combination.toString(), row, params.order);
]]

sources["distinct-combine"] = "return state;"

sources["distinct-reduce"] = order .. [[
Map firsts = new HashMap();
List order = params.order;
for (Map shard : states) {
  if (shard != null) shard.forEach((combination, row) -> keepFirst(firsts, combination, row, order));
}
List rows = new ArrayList(firsts.values());
rows.sort((a, b) -> compareRows(a, b, order));
int first = (int) Math.min((long) params.offset, rows.size());
int end = (int) Math.min((long) first + params.limit, rows.size());
List keys = new ArrayList();
rows.subList(first, end).forEach(row -> keys.add(row[row.size() - 1]));
return ['total': rows.size(), 'keys': keys];
]]

-- The buckets depend on the extremes of all shards, so the values travel: in arrays whose first item counts the rest.
sources["histogram-map"] = prices .. terms .. [[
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

if (params.field != null) {
  for (String value : values(doc, params.field, params.tag)) {
    add(state, Long.parseUnsignedLong(value, 16) ^ Long.MIN_VALUE);
  }
} else if (params.all_offers != null) {
  List all = new ArrayList();
  offer(doc, params.prices, params, all);
  for (long amount : all) add(state, amount);
} else {
  long amount = offer(doc, params.prices, params, null);
  if (amount != Long.MAX_VALUE) add(state, amount);
}
]]

sources["histogram-combine"] = "return state.getOrDefault('chunks', []);"

sources["histogram-reduce"] = [[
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

List chunks = new ArrayList();
for (List shard : states) {
  if (shard != null) chunks.addAll(shard);
}
if (chunks.isEmpty()) return [:];
long[] extremes = new long[] {Long.MAX_VALUE, Long.MIN_VALUE};
for (long[] chunk : chunks) widen(extremes, chunk);
long width = Long.divideUnsigned(extremes[1] - extremes[0], (long) params.buckets) + 1;
long[] counts = new long[bucket(extremes[1] - extremes[0], width) + 1];
for (long[] chunk : chunks) count(counts, chunk, extremes[0], width);
return ['low': extremes[0], 'high': extremes[1], 'counts': counts];
]]

local texts = {}
for name, source in pairs(sources) do
  texts[#texts + 1] = name .. source
end
table.sort(texts)

return {
  ---@type table<string, string>
  sources = sources,
  --- Named after the sources, so that clients of two releases can share a cluster.
  prefix = "vitrine-" .. core.digest(table.concat(texts)):sub(1, 8) .. "-",
}
