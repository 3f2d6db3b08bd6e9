-- Variants on a cluster, where sizes or other commits could tell. Each answer must be a catalog file's.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local testing = require "vitrine.testing"

local ok = fixture.ok

local SCHEMA = {
  schema = "product",
  attributes = { sku = { type = "string", sortable = true, natural = true, filterable = true, varies = true },
    stock = { type = "integer", filterable = true, sortable = true, varies = true } },
  references = { option = { faceted = true, varies = true } },
}
local PRICED = "priceInCurrency('EUR'), priceInPriceLists(LOWEST, 'member', 'basic')"

local function product(pk, count)
  local variants, prices = {}, { { list = "basic", currency = "EUR", with_tax = 900 } }
  for id = 1, count do
    variants[id] = { id = id, attributes = { sku = ("s%d-%d"):format(id * 37 % 10007, pk), stock = id % 5 },
      references = { { name = "option", pk = id % 70 + 1, group = 1 },
        { name = "option", pk = 100 + id % 3, group = 2 } } }
    prices[#prices + 1] = { list = id % 4 == 0 and "member" or "basic", currency = "EUR", inner_record = id,
      with_tax = 1000 - id * 7 % 991, sellable = id % 9 ~= 0 }
  end
  return { type = "product", pk = pk, variants = variants, price_handling = "FIRST_OCCURRENCE", prices = prices }
end

cluster.describe("variants on a cluster", function()
  fixture.install()

  it("give a page in one round trip, with up to 10,000 of them in an entity", function()
    local records = { SCHEMA }
    for pk, count in ipairs { 1, 8, 9, 56, 57, 64, 65, 128, 129, 10000 } do records[pk + 1] = product(pk, count) end
    local shop, file = fixture.open(fixture.proxied, { shards = 2 }), testing.catalog()
    ok(shop:import(records))
    ok(file:import(records))
    for _, order in ipairs { "priceAscending()", "descending('sku')", "first(equals('stock', 2)), discountDescending()",
      "keyOrder(9, 3), ascending('stock')" } do
      local query = ([[query(entities('product'), filterBy(%s, not(equals('stock', 0)), not(endsWith('sku', '7-10')),
        userFilter(facet('option', 2, 58, 66, 101))), orderBy(%s),
        require(prices(NONE), variants(MATCHING), referencePrice('basic'), count('sale', discountAtLeast(20)),
          facetSummary(IMPACT), facetGroupsNegation('option', 2), priceHistogram(5, EQUAL_COUNTS, ALL_OFFERS),
          attributeHistogram(3, 'stock')))]]):format(PRICED, order)
      ok(shop:query(query))
      local trips, answer = fixture.round_trips(function() return vitrine.decode(ok(shop:query_json(query))) end)
      assert.equal(1, trips)
      assert.same(vitrine.decode(ok(file:query_json(query))), answer)
      assert.is_true(answer.total > 3)
    end
    ok(shop:check())
  end)

  it("do not disturb the readers of a commit that has none", function()
    local shop, reader = fixture.open(fixture.url), fixture.open(fixture.url)
    local plain = { type = "product", pk = 1, prices = { { list = "basic", currency = "EUR", with_tax = 5 } } }
    ok(shop:import { SCHEMA, plain })
    ok(shop:transaction(function(tx)
      tx:upsert(product(2, 200))
      for pk = 3, 2100 do tx:upsert { type = "product", pk = pk } end
      assert.is_true(fixture.documents() > 2)
      local query = "query(entities('product'), filterBy(" .. PRICED .. ", priceValidIn(), not(priceBetween(6, 900))))"
      assert.equal(1, ok(reader:query(query)).total)
    end))
  end)
end)
