-- Prices on a cluster the usual way: nested documents to find the candidates, and a script that works out the selling
-- price. The script reads doc values, which are far cheaper than _source: a field for each currency, with a number for
-- each sellable price and more for a timed one. Amounts are in cents.
local ffi = require "ffi"
local index = require "spec.bench.cluster.index"

local scripted = {}

--- Doc values come sorted, so a number begins with the price's position and its own place in the price.
local SELLING_PRICE = [[
List numbers = doc[params.field];
List lists = params.lists;
long moment = params.moment, low = params.low, high = params.high;
long selling = Long.MAX_VALUE, sum = 0, amount = 0;
int best = Integer.MAX_VALUE;
boolean isSet = false, found = false;
for (int i = 0; i < numbers.size(); ) {
  long price = numbers.get(i++);
  boolean isUsable = true;
  if ((price >> 42 & 1) != 0) {
    long from = numbers.get(i++), to = numbers.get(i++);
    isUsable = (from & 0xFFFFFFFFFFL) <= moment && moment <= (to & 0xFFFFFFFFFFL);
  }
  int rank = lists.indexOf(Integer.valueOf((int) (price >> 32 & 255)));
  if (isUsable && rank >= 0 && rank < best) {
    best = rank;
    amount = price & 0xFFFFFFFFL;
  }
  isSet = (price >> 41 & 1) != 0;
  if ((price >> 40 & 1) == 0 || best == Integer.MAX_VALUE) continue;
  found = true;
  sum += amount;
  if (amount >= low && amount <= high && amount < selling) selling = amount;
  best = Integer.MAX_VALUE;
}
if (isSet) selling = found && sum >= low && sum <= high ? sum : Long.MAX_VALUE;
]]

local ENDS_PART, OF_SET, TIMED, PLACE, POSITION = 2 ^ 40, 2 ^ 41, 2 ^ 42, 2 ^ 43, 2 ^ 45
local NEVER = 991231235959

local list_codes, lists_seen = {}, 0

local function code_of(list)
  if not list_codes[list] then
    lists_seen = lists_seen + 1
    list_codes[list] = lists_seen
  end
  return list_codes[list]
end

--- "2024-04-11T12:00:00+00:00" as 240411120000. The benchmark's moments are all in UTC, and of this century.
local function moment_of(text, default)
  return type(text) == "string" and tonumber((text:sub(3, 19):gsub("%D", ""))) or default
end

--- As texts, since cjson would round them.
local function numbers_of(prices, handling)
  table.sort(prices, function(a, b) return a.part < b.part or a.part == b.part and a.id < b.id end)
  local numbers = {}
  for i, price in ipairs(prices) do
    local is_timed, ends_part = price.from > 0 or price.to < NEVER, i == #prices or prices[i + 1].part ~= price.part
    local first = (is_timed and TIMED or 0) + (handling == "SUM" and OF_SET or 0) + (ends_part and ENDS_PART or 0)
      + code_of(price.list) * 2 ^ 32 + price.with_tax
    for place, number in ipairs { first, is_timed and price.from or nil, is_timed and price.to or nil } do
      numbers[#numbers + 1] = tostring(ffi.new("int64_t", i - 1) * POSITION + (place - 1) * PLACE + number):sub(1, -3)
    end
  end
  return numbers
end

local function document_of(product)
  local handling, prices, by_currency = product.price_handling or "NONE", {}, {}
  for i, price in ipairs(product.prices or {}) do
    local validity = price.validity or {}
    if price.sellable ~= false then
      prices[#prices + 1] = {
        id = price.id or i, list = price.list, currency = price.currency,
        part = handling ~= "NONE" and price.inner_record or 0, with_tax = math.floor(price.with_tax * 100 + 0.5),
        from = moment_of(validity.from, 0), to = moment_of(validity.to, NEVER),
      }
      by_currency[price.currency] = by_currency[price.currency] or {}
      table.insert(by_currency[price.currency], prices[#prices])
    end
  end
  local document = { pk = product.pk, prices = prices, offers = {} }
  for currency, its_prices in pairs(by_currency) do
    document.offers[currency] = numbers_of(its_prices, handling)
  end
  return document
end

function scripted.load(shop)
  local keyword, long = { type = "keyword" }, { type = "long" }
  return index.of(shop, {
    pk = { type = "integer" }, offers = { properties = { EUR = { type = "long", index = false } } },
    prices = { type = "nested", properties = { list = keyword, currency = keyword, from = long, to = long } },
  }, document_of)
end

--- `case` has a `currency`, `lists`, a `moment`, and may have `low` and `high`. Gives the search for the products that
--- have a price, and a function that gives the script with an ending.
local function search_of(case)
  local moment, lists = moment_of(case.moment), {}
  for i, list in ipairs(case.lists) do lists[i] = code_of(list) end
  local params = { field = "offers." .. case.currency, lists = lists, moment = moment, low = case.low or 0,
    high = case.high or NEVER }
  return {
    stored_fields = "_none_", track_total_hits = true, sort = { "pk" }, size = 20,
    query = { nested = { path = "prices", score_mode = "none", query = { bool = { filter = {
      { term = { ["prices.currency"] = case.currency } }, { terms = { ["prices.list"] = case.lists } },
      { range = { ["prices.from"] = { lte = moment } } }, { range = { ["prices.to"] = { gte = moment } } },
    } } } } },
  }, function(ending) return { source = SELLING_PRICE .. ending, params = params } end
end

local function page_of(reply)
  local page = { total = reply.hits.total.value }
  for i, hit in ipairs(reply.hits.hits) do page[i] = hit.sort[#hit.sort] end
  return page
end

--- The script rejects what has no price, so it needs no candidates.
function scripted.filter(name, case)
  local search, script = search_of(case)
  search.query = { script = { script = script "return selling != Long.MAX_VALUE;" } }
  return page_of(index.send("POST", name .. "/_search", search))
end

function scripted.order(name, case)
  local search, script = search_of(case)
  search.sort = { { _script = { type = "number", script = script "return selling;" } }, "pk" }
  return page_of(index.send("POST", name .. "/_search", search))
end

--- One request for the extremes, and one for the buckets between them.
function scripted.histogram(name, case)
  local search, script = search_of(case)
  local selling = script "return selling == Long.MAX_VALUE ? null : Long.valueOf(selling);"
  search.query, search.size, search.aggs = nil, 0, { prices = { stats = { script = selling } } }
  local extremes = index.send("POST", name .. "/_search", search).aggregations.prices
  local width = math.floor((extremes.max - extremes.min) / case.buckets) + 1
  search.aggs = { prices = { histogram = { script = selling, interval = width, offset = extremes.min % width } } }
  local counts = { total = extremes.count }
  for i, bucket in ipairs(index.send("POST", name .. "/_search", search).aggregations.prices.buckets) do
    counts[i] = bucket.doc_count
  end
  return counts
end

return scripted
