-- Which price a customer pays. The rule has a form for a record, for a file's columns, for a cluster's ranges and for
-- its script, and one in the oracle. Each case here is asked in the ways that reach them all.
local fixture = require "spec.catalog.fixture"
local judges = require "spec.catalog.rules.judges"
local tables = require "spec.support.oracle.tables"

local q = judges.q

after_each(fixture.clean_up)

local PAST, FUTURE = { to = "2001-01-01T00:00:00+00:00" }, { from = "2199-01-01T00:00:00+00:00" }
local NOW = { from = PAST.to, to = FUTURE.from }

--- A price is a list, an amount, and whatever else it has. The customer has the lists `vip` and then `basic`, in EUR.
local CASES = {
  { "the first list that has one", 30, { { "basic", 20 }, { "vip", 30 } } },
  { "or with LOWEST the cheapest", 20, { { "basic", 20 }, { "vip", 30 } }, lowest = true },
  { "not of another list", 20, { { "basic", 20 }, { "staff", 5 } } },
  { "nor of another currency", 20, { { "basic", 20 }, { "vip", 10, currency = "USD" } } },
  { "nor one that is not sellable", 20, { { "basic", 20 }, { "vip", 10, sellable = false } } },
  { "nor one of another time", 20,
    { { "basic", 20 }, { "vip", 5, validity = PAST }, { "vip", 6, validity = FUTURE } } },
  { "one that is valid now", 25, { { "basic", 20 }, { "vip", 25, validity = NOW } } },
  { "the lowest id of a list", 40, { { "vip", 40, inner_record = 2 }, { "vip", 10, inner_record = 1 } } },
  { "zero is a price", 0, { { "basic", 20 }, { "vip", 0 } } },
  { "none without a usable price", nil, { { "staff", 5 }, { "vip", 10, validity = PAST } } },
  { "a plain product has one offer", 30, { { "basic", 10, inner_record = 1 }, { "vip", 30, inner_record = 2 } } },
  { "the cheapest part's offer", 25, handling = "FIRST_OCCURRENCE",
    { { "basic", 10, inner_record = 1 }, { "vip", 30, inner_record = 1 }, { "basic", 25, inner_record = 2 } } },
  { "a set adds the offers that it has", 55, handling = "SUM", { { "basic", 10, inner_record = 1 },
    { "vip", 30, inner_record = 1 }, { "basic", 25, inner_record = 2 }, { "staff", 1, inner_record = 3 } } },
  { "each part chooses the lowest itself", 35, handling = "SUM", lowest = true,
    { { "basic", 10, inner_record = 1 }, { "vip", 30, inner_record = 1 }, { "vip", 25, inner_record = 2 } } },
  { "the cheapest variant's offer", 25, variants = 2,
    { { "basic", 10, inner_record = 1 }, { "vip", 30, inner_record = 1 }, { "basic", 25, inner_record = 2 } } },
  { "a variant past the 64th", 7, variants = 70,
    { { "basic", 10, inner_record = 1 }, { "vip", 7, inner_record = 69 } } },
  { "not that of an unpublished variant", 25, variants = 2, unpublished = 1,
    { { "basic", 10, inner_record = 1 }, { "basic", 25, inner_record = 2 } } },
}

local function product(pk, prices, case)
  local made = { type = "product", pk = pk, prices = {},
    price_handling = case.variants and "FIRST_OCCURRENCE" or case.handling }
  for id, price in ipairs(prices) do
    made.prices[id] = { id = id, list = price[1], currency = price.currency or "EUR", with_tax = price[2],
      without_tax = price[2], tax_rate = 0, inner_record = price.inner_record, sellable = price.sellable,
      validity = price.validity }
  end
  for id = 1, case.variants or 0 do
    made.variants = made.variants or {}
    made.variants[id] = { id = id, attributes = { published = id ~= case.unpublished } }
  end
  return made
end

--- Each case stands between a product that is a little dearer and one that is a little cheaper.
local function records()
  local all = { { schema = "product", attributes = { published = { type = "boolean", varies = true } } } }
  for index, case in ipairs(CASES) do
    local amount = case[2] or 1
    tables.append(all, { product(3 * index - 1, { { "basic", amount + 0.01 } }, {}), product(3 * index, case[3], case),
      product(3 * index + 1, { { "basic", amount - 0.01 } }, {}) })
  end
  return all
end

local function selling_price(response)
  return response.records[1] and tonumber(response.records[1].selling_price.with_tax)
end

local function lowest_in_histogram(response)
  return response.price_histogram and tonumber(response.price_histogram.min)
end

describe("the selling price", function()
  it("is the same in a record, a card, a filter, an order and a histogram", function()
    local check = judges.of(records())
    for index, case in ipairs(CASES) do
      local pk, amount = 3 * index, case[2]
      local function filter(...)
        local lists = case.lowest and q.priceInPriceLists({ bare = "LOWEST" }, "vip", "basic")
        return q.filterBy(q.priceInCurrency "EUR", lists or q.priceInPriceLists("vip", "basic"), ...)
      end
      local alone, with_neighbours = filter(q.primaryKey(pk)), filter(q.primaryKey(pk - 1, pk, pk + 1))
      check(amount, selling_price, alone, q.require(q.prices()))
      check(amount, selling_price, alone, q.require(q.prices { bare = "NONE" }))
      check(amount, lowest_in_histogram, alone, q.require(q.priceHistogram(1)))
      check({ amount and pk }, fixture.keys, filter(q.primaryKey(pk), q.priceBetween(amount or 0, amount or 99)))
      check({}, fixture.keys, filter(q.primaryKey(pk), q.priceBelow(amount or 99)))
      check(amount and { pk + 1, pk, pk - 1 } or { pk + 1, pk - 1 }, fixture.keys, with_neighbours,
        q.orderBy(q.priceAscending()))
    end
  end)
end)
