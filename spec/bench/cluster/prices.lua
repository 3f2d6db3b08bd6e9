-- Price filter, order and histogram over the whole catalog, against the usual script.
local scripted = require "spec.bench.cluster.scripted"

local CASES, REHEARSALS = 15, 20
local LISTS = { { "member", "basic" }, { "sale", "member", "basic" }, { "basic" } }

local QUERY = [[query(entities('product'), filterBy(priceInCurrency(@currency), priceInPriceLists(@lists),
  priceValidIn(%s)%s), %s)]]

--- A filter's limits are in cents, and let about half of the products pass.
local function cases_of(kind, first, count)
  local cases = {}
  for i = first, first + count - 1 do
    cases[#cases + 1] = { currency = "EUR", lists = LISTS[i % #LISTS + 1], buckets = 20,
      moment = ("2024-%02d-15T12:00:00+00:00"):format(i % 12 + 1),
      low = kind == "filter" and 2000 + 100 * i or nil, high = kind == "filter" and 10000 + 500 * i or nil }
  end
  return cases
end

local function query_of(kind, case)
  local between = case.low and (", priceBetween(%.2f, %.2f)"):format(case.low / 100, case.high / 100) or ""
  return QUERY:format(case.moment, between, kind == "order" and "orderBy(priceAscending())"
    or kind == "filter" and "require(page(1, 20))" or "require(page(1, 0), priceHistogram(@buckets))")
end

local function gist_of(response)
  local gist = { total = response.total }
  for i, record in ipairs(response.records) do gist[i] = record.pk end
  for i, bucket in ipairs((response.price_histogram or {}).buckets or {}) do gist[i] = bucket.count end
  assert(gist[1], "the answer is empty")
  return gist
end

local prices = { load = scripted.load }

function prices.races(_, catalog, peer)
  local races = {}
  for i, kind in ipairs { "filter", "order", "histogram" } do
    races[i] = {
      title = "price " .. kind, cases = cases_of(kind, 1, CASES), rehearsals = cases_of(kind, CASES + 1, REHEARSALS),
      ours = { run = function(case) return catalog:query(query_of(kind, case), case) end, gist = gist_of },
      theirs = { run = function(case) return scripted[kind](peer, case) end, gist = function(gist) return gist end },
    }
  end
  return races
end

return prices
