-- The stored scripts. They never change with a query, whose values reach them as parameters.
-- Painless stops a function after a million turns of its loops, so long walks are split over calls.
local core = require "vitrine.core"

local terms = require "vitrine.cluster.painless.terms"
local match = terms .. require "vitrine.cluster.painless.variants" .. require "vitrine.cluster.painless.prices"
  .. require "vitrine.cluster.painless.search" .. require "vitrine.cluster.painless.match"
local order = match .. require "vitrine.cluster.painless.order"

local sources = {}

sources.match = match .. "return hasAny(run(doc, tableOf(doc, params), params.prices, params.steps, 0L));"

sources.matching = match .. [[
long[] set = matching(doc, tableOf(doc, params), params);
List words = new ArrayList();
for (long word : set == null ? new long[] {1L} : set) words.add(word);
return words;
]]

-- Of the facets that only some variants have: those that a matching one has, or `every` matching one.
sources.facets = match .. [[
void addFacets(List found, BytesRef table, int key, long[] set, int wanted) {
  int first = sectionOf(table, key);
  if (first == 0) return;
  byte[] b = table.bytes;
  int size = entrySize(table), end = sectionEnd(table, first), holders = 0;
  for (int at = first; at < end; at += size) {
    if (isOfAll(b, at)) continue;
    holders += Long.bitCount(bitsAmong(b, at, size, set));
    if (holders == 0) continue;
    long target = number(b, at);
    if (at + size < end && number(b, at + size) == target) continue;
    if (holders >= wanted) found.add((key & 0xFFFFL) << 32 | target);
    holders = 0;
  }
}

BytesRef table = tableOf(doc, params);
if (table == null) return Collections.emptyList();
long[] set = matching(doc, table, params);
if (set == null) set = allOrNone(table, true);
int matches = 0;
for (long word : set) matches += Long.bitCount(word);
List found = new ArrayList();
for (int key : params.sections) addFacets(found, table, key, set, (boolean) params.every ? matches : 1);
return found;
]]

sources.values = match .. [[
BytesRef table = tableOf(doc, params);
return valuesAmong(doc, table, matching(doc, table, params), params);
]]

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

sources["turn-map"] = terms .. [[
void consider(Map state, long from, long turn) {
  if (turn >= from && turn < (long) state.getOrDefault('turn', Long.MAX_VALUE)) state['turn'] = turn;
}

long from = params.from;
if (params.field == null) {
  for (long turn : doc['turns']) consider(state, from, turn);
} else {
  for (String range : values(doc, params.field, params.tag)) {
    int end = range.length();
    long start = numberOfTerm(range.substring(end - 32, end - 16));
    if (start != Long.MIN_VALUE) consider(state, from, start - 1);
    consider(state, from, numberOfTerm(range.substring(end - 16)));
  }
}
]]

sources["turn-combine"] = "return state.getOrDefault('turn', Long.MAX_VALUE);"

sources["turn-reduce"] = [[
long first = Long.MAX_VALUE;
for (def turn : states) {
  if (turn != null && turn < first) first = turn;
}
return first;
]]

local histogram = require "vitrine.cluster.painless.histogram"
sources["histogram-map"] = match .. histogram.map
sources["histogram-combine"], sources["histogram-reduce"] = histogram.combine, histogram.reduce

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
