-- Price filter, order and histogram over the whole catalog: vitrine against the usual way, on the same node.
local cluster = require "spec.support.cluster"
local difference = require "spec.bench.difference"
local report = require "spec.bench.report"
local timing = require "spec.bench.timing"
local usual = require "spec.bench.cluster.usual"

local CASES, REHEARSALS = 15, 20
local LISTS = { { "vip", "basic" }, { "sellout", "b2b", "basic" }, { "basic" } }

local function case_of(i)
  return { currency = "EUR", lists = LISTS[i % #LISTS + 1], moment = ("2024-%02d-15T12:00:00+00:00"):format(i % 12 + 1),
    buckets = 20 }
end

local function ask(shop, case, filter, rest)
  return assert(shop:query(([[query(entities('product'), filterBy(priceInCurrency(@currency), priceInPriceLists(@lists),
    priceValidIn(%s)%s), %s)]]):format(case.moment, filter, rest), case))
end

local function page_of(response)
  local page = { total = response.total }
  for i, record in ipairs(response.records) do page[i] = record.pk end
  return page
end

local ours = {}

function ours.filter(shop, case)
  local between = (", priceBetween(%.2f, %.2f)"):format(case.low / 100, case.high / 100)
  return page_of(ask(shop, case, between, "require(page(1, 20))"))
end

function ours.order(shop, case)
  return page_of(ask(shop, case, "", "orderBy(priceAscending())"))
end

function ours.histogram(shop, case)
  local response = ask(shop, case, "", "require(page(1, 0), priceHistogram(@buckets))")
  local counts = { total = response.total }
  for i, bucket in ipairs(response.price_histogram.buckets) do counts[i] = bucket.count end
  return counts
end

local function timed(way, subject, kind, i)
  local case = case_of(i)
  if kind == "filter" then case.low, case.high = 10000 + 3000 * i, 90000 + 7000 * i end
  cluster.request("POST", "/_cache/clear?query=true&request=true")
  return timing.of(way[kind], subject, case)
end

return function(shop, index)
  print "Milliseconds, the median of the same queries with equal answers. The node's caches are cleared before each.\n"
  local print_row = report.table({ "over the whole catalog", "vitrine", "the usual way", "ratio" }, 24)
  for _, kind in ipairs { "filter", "order", "histogram" } do
    for i = 1, REHEARSALS do
      timed(ours, shop, kind, CASES + i)
      timed(usual, index, kind, CASES + i)
    end
    local our_times, usual_times = {}, {}
    for i = 1, CASES do
      local our_answer, usual_answer
      our_times[i], our_answer = timed(ours, shop, kind, i)
      usual_times[i], usual_answer = timed(usual, index, kind, i)
      local found = difference(our_answer, usual_answer)
      assert(not found and our_answer.total > 0, ("the price %s differs at %s"):format(kind, found))
    end
    local our, their = timing.percentile(our_times, 50), timing.percentile(usual_times, 50)
    print_row { "price " .. kind, report.number(our * 1e3), report.number(their * 1e3), report.ratio(their / our) }
  end
  print()
end
