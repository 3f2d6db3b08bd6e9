-- Prices on a cluster the usual way: nested documents to find the candidates, a runtime field (OpenSearch calls it
-- derived) that works out the selling price from _source, and a post filter on it. Amounts are in cents.
local cjson = require "cjson"
local cluster = require "spec.support.cluster"

local usual = {}

local SELLING_PRICE = [[
Map offers = new HashMap(), ranks = new HashMap();
for (def price : params._source.prices) {
  int rank = params.lists.indexOf(price.list);
  if (rank < 0 || !price.sellable || price.currency != params.currency) continue;
  if (price.from > params.moment || price.to < params.moment) continue;
  def part = params._source.price_handling == 'NONE' ? 0 : price.inner_record;
  if (ranks.getOrDefault(part, 1000) <= rank) continue;
  ranks[part] = rank;
  offers[part] = price.with_tax;
}
long selling = Long.MAX_VALUE, sum = 0;
for (long amount : offers.values()) {
  sum += amount;
  if (amount >= params.low && amount <= params.high && amount < selling) selling = amount;
}
if (params._source.price_handling == 'SUM') selling = offers.isEmpty() ? Long.MAX_VALUE : sum;
]]

local NEVER = 99999999999999

--- "2024-04-11T12:00:00+00:00" as 20240411120000. The benchmark's moments are all in UTC.
local function moment_of(text, default)
  return type(text) == "string" and tonumber((text:sub(1, 19):gsub("%D", ""))) or default
end

local function document_of(product)
  product.price_handling, product.prices = product.price_handling or "NONE", product.prices or {}
  for i, price in ipairs(product.prices) do
    local validity = price.validity or {}
    product.prices[i] = {
      list = price.list, currency = price.currency, sellable = price.sellable ~= false,
      inner_record = price.inner_record or 0,
      with_tax = math.floor(price.with_tax * 100 + 0.5), without_tax = math.floor(price.without_tax * 100 + 0.5),
      from = moment_of(validity.from, 0), to = moment_of(validity.to, NEVER),
    }
  end
  return (cjson.encode(product):gsub('"prices":{}', '"prices":[]'))
end

local function send(method, path, body)
  local reply, status = cluster.request(method, path, body)
  assert(status == 200 and not reply.errors, cjson.encode(reply):sub(1, 1000))
  return reply
end

function usual.import(index, catalog_file)
  local keyword, long = { type = "keyword" }, { type = "long" }
  send("PUT", index, {
    settings = { number_of_shards = 1, number_of_replicas = 0, refresh_interval = "-1" },
    mappings = { dynamic = false, properties = { pk = { type = "integer" }, prices = { type = "nested", properties = {
      list = keyword, currency = keyword, sellable = { type = "boolean" }, from = long, to = long, with_tax = long,
    } } } },
  })
  local lines = {}
  for line in io.lines(catalog_file) do
    local record = cjson.decode(line)
    lines[#lines + 1] = record.type == "product" and '{"index":{}}\n' .. document_of(record) .. "\n" or nil
    if #lines == 2000 then
      send("POST", index .. "/_bulk?filter_path=errors", table.concat(lines))
      lines = {}
    end
  end
  if #lines > 0 then send("POST", index .. "/_bulk?filter_path=errors", table.concat(lines)) end
  send("POST", index .. "/_refresh")
end

--- `case` has a `currency`, `lists`, a `moment`, and may have `low` and `high`.
local function search_of(case)
  local moment = moment_of(case.moment)
  local params = { currency = case.currency, lists = case.lists, moment = moment, low = case.low or 0,
    high = case.high or NEVER }
  local script = { source = SELLING_PRICE .. "if (selling != Long.MAX_VALUE) emit(selling);", params = params }
  return {
    _source = false, track_total_hits = true, sort = { "pk" }, size = 20,
    derived = { selling = { type = "long", script = script } },
    query = { nested = { path = "prices", score_mode = "none", query = { bool = { filter = {
      { term = { ["prices.currency"] = case.currency } }, { terms = { ["prices.list"] = case.lists } },
      { term = { ["prices.sellable"] = true } },
      { range = { ["prices.from"] = { lte = moment } } }, { range = { ["prices.to"] = { gte = moment } } },
    } } } } },
  }, { source = SELLING_PRICE .. "return selling;", params = params }
end

local function page_of(reply)
  local page = { total = reply.hits.total.value }
  for i, hit in ipairs(reply.hits.hits) do page[i] = hit.sort[#hit.sort] end
  return page
end

function usual.filter(index, case)
  local search = search_of(case)
  search.post_filter = { range = { selling = { gte = case.low, lte = case.high } } }
  return page_of(send("POST", index .. "/_search", search))
end

--- OpenSearch cannot sort by a derived field, so its script does that.
function usual.order(index, case)
  local search, script = search_of(case)
  search.sort = { { _script = { type = "number", script = script } }, "pk" }
  return page_of(send("POST", index .. "/_search", search))
end

--- One request for the extremes, and one for the buckets between them.
function usual.histogram(index, case)
  local search = search_of(case)
  search.size, search.aggs = 0, { prices = { stats = { field = "selling" } } }
  local extremes = send("POST", index .. "/_search", search).aggregations.prices
  local width = math.floor((extremes.max - extremes.min) / case.buckets) + 1
  search.aggs = { prices = { histogram = { field = "selling", interval = width, offset = extremes.min % width } } }
  local reply = send("POST", index .. "/_search", search)
  local counts = { total = reply.hits.total.value }
  for i, bucket in ipairs(reply.aggregations.prices.buckets) do counts[i] = bucket.doc_count end
  return counts
end

return usual
