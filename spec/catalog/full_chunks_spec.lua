-- Chunks that are mostly full are read straight through, by other code than a few rows are.
local Dice = require "spec.support.random.dice"
local fixture = require "spec.catalog.fixture"
local histogram = require "spec.support.oracle.histogram"
local tables = require "spec.support.oracle.tables"

local ok = fixture.ok

local PRODUCTS = 2350

describe("among thousands of products", function()
  after_each(fixture.clean_up)

  it("a histogram is exact on both sides of each threshold, however wide the values lie", function()
    local dice, cases = Dice.new(1), {}
    local records = { { schema = "product", attributes = { shown = { type = "boolean", filterable = true } } } }
    for _, spread in ipairs { 1, 255, 65535, 2 ^ 24 + 3, 2 ^ 31 - 1, 2 ^ 31, 2 ^ 40 } do
      for _, buckets in ipairs { 1, 7, 100, 300 } do
        local name = "a" .. #cases
        cases[#cases + 1] = { name = name, spread = spread, buckets = buckets, shown = {} }
        records[1].attributes[name] = { type = "integer", filterable = true }
      end
    end
    for pk = 1, PRODUCTS do
      local attributes = { shown = pk <= 2 or dice:chance(0.95) }
      for _, case in ipairs(cases) do
        local edge = dice:between(0, case.buckets) * (math.floor(case.spread / case.buckets) + 1) - dice:between(0, 1)
        local distance = pk <= 2 and (pk - 1) * case.spread or math.max(0, math.min(edge, case.spread))
        attributes[case.name] = (pk <= 2 or dice:chance(0.95)) and distance - 1000 or nil
        case.shown[#case.shown + 1] = attributes.shown and attributes[case.name] or nil
      end
      records[#records + 1] = { type = "product", pk = pk, attributes = attributes }
    end
    local shop = fixture.with(records)
    for _, case in ipairs(cases) do
      local response = ok(shop:query([[query(entities('product'), filterBy(isTrue('shown')),
        require(attributeHistogram(@buckets, @name)))]], { buckets = case.buckets, name = case.name }))
      assert.same(histogram.of_values(case.shown, nil, case.buckets), response.attribute_histograms[case.name],
        case.name)
    end
  end)

  it("facets are counted exactly, whether their keys lie close or far apart", function()
    local dice, expected = Dice.new(3), { near = {}, far = {} }
    local records = { { schema = "product", attributes = { shown = { type = "boolean", filterable = true } },
      references = { near = { faceted = true }, far = { faceted = true } } } }
    for pk = 1, PRODUCTS do
      local shown, references = dice:chance(pk <= 2048 and 0.95 or 0.3), {}
      for _, name in ipairs { "near", "far" } do
        local scale = name == "far" and 1000003 or 1
        for _, facet in ipairs { dice:between(1, 100) * scale, dice:between(101, 200) * scale } do
          references[#references + 1] = { name = name, pk = facet }
          if shown then expected[name][facet] = (expected[name][facet] or 0) + 1 end
        end
      end
      records[pk + 1] = { type = "product", pk = pk, attributes = { shown = shown }, references = references }
    end
    local counted, shop = { near = {}, far = {} }, fixture.with(records)
    local response = ok(shop:query "query(entities('product'), filterBy(isTrue('shown')), require(facetSummary()))")
    for _, group in ipairs(response.facets) do
      for _, facet in ipairs(group.facets) do counted[group.reference][facet.pk] = facet.count end
    end
    assert.same(expected, counted)
  end)

  it("a set costs the sum of its parts, and variants the lowest price that is asked for", function()
    local dice, records, amounts_of = Dice.new(2), { { schema = "product", price_places = 0 } }, {}
    for pk = 1, PRODUCTS do
      local prices, amounts, is_set = {}, {}, dice:chance(0.2)
      for part = 1, dice:between(1, 4) do
        local amount, list = dice:between(0, 999), dice:chance(0.8) and "basic" or "other"
        prices[part] = { list = list, currency = "EUR", with_tax = amount, inner_record = part }
        if list == "basic" then
          amounts[is_set and 1 or #amounts + 1] = amount + (is_set and amounts[1] or 0)
        end
      end
      table.sort(amounts)
      amounts_of[pk] = amounts
      records[pk + 1] = { type = "product", pk = pk, prices = prices,
        price_handling = is_set and "SUM" or "FIRST_OCCURRENCE" }
    end
    local shop = fixture.with(records)
    for _, low in ipairs { 0, 500, 1200 } do
      local selling = {}
      for _, amounts in ipairs(amounts_of) do
        local at = 1
        while amounts[at] and amounts[at] < low do at = at + 1 end
        selling[#selling + 1] = amounts[at]
      end
      local response = ok(shop:query([[query(entities('product'), filterBy(priceInCurrency('EUR'),
        priceInPriceLists('basic'), priceBetween(@low, 9999)), require(priceHistogram(40)))]], { low = low }))
      assert.equal(#selling, response.total)
      assert.same(histogram.of_values(tables.map(selling, tostring), 0, 40), response.price_histogram)
    end
  end)
end)
