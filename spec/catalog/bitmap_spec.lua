local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local q, matching = vitrine.query, fixture.matching

describe("vitrine.bitmap", function()
  local shop
  setup(function() shop = fixture.example_shop() end)
  teardown(fixture.clean_up)

  it("holds each key once", function()
    assert.equal(3, #vitrine.bitmap { 5, 2147483647, 5, 2.0 })
  end)

  it("gives primaryKey its keys, of which unused ones are skipped", function()
    assert.same({ 2, 5 }, matching(shop, "primaryKey(?)", { vitrine.bitmap { 5, 2, 2147483647 } }))
  end)

  it("matches nothing when empty", function()
    assert.same({}, matching(shop, "primaryKey(?)", { vitrine.bitmap {} }))
  end)

  it("combines with other filters, time after time", function()
    local even = {}
    for i = 1, 100000 do
      even[i] = 2 * i
    end
    local params = { keys = vitrine.bitmap(even) }
    assert.same({ 2 }, matching(shop, "primaryKey(@keys), equals('series', 'Ridge')", params))
    assert.same({ 1, 3 }, matching(shop, "not(primaryKey(@keys)), equals('series', 'Ridge')", params))
    assert.equal(100000, #params.keys)
  end)

  it("works in the builder, and prints as its keys", function()
    local query = q.query(q.entities "product", q.filter_by(q.primary_key(vitrine.bitmap { 9, 4 })))
    assert.same({ 4, 9 }, fixture.keys(shop:query(query)))
    assert.same({ 4, 9 }, fixture.keys(shop:query(tostring(query))))
  end)

  it("is no value for an attribute", function()
    fixture.fails("invalid_query", "column",
      shop:query("query(entities('product'), filterBy(equals('code', ?)))", { vitrine.bitmap { 1 } }))
  end)

  it("gives inSet the values of an integer attribute, under `not` too", function()
    local bins = fixture.with { { schema = "product",
      attributes = { stock = { type = "integer", filterable = true } } },
      { type = "product", attributes = { stock = 0 } }, { type = "product", attributes = { stock = 7 } },
        { type = "product" } }
    assert.same({ 1 }, matching(bins, "inSet('stock', ?)", { vitrine.bitmap { 0, 8 } }))
    assert.same({ 2, 3 }, matching(bins, "not(inSet('stock', ?))", { vitrine.bitmap { 0, 8 } }))
  end)

  it("skips a million keys", function()
    local seen = vitrine.bitmap()
    for i = 1, 1000000 do seen:add(3 * i - 1) end
    assert.same({ 1, 3 }, matching(shop, "not(primaryKey(?)), equals('series', 'Ridge')", { seen }))
  end)

  it("raises for anything but keys", function()
    for _, keys in ipairs { 5, { -1 }, { 1.5 }, { 2147483648 }, { "x" }, { {} } } do
      assert.error_matches(function() vitrine.bitmap(keys) end, "bad argument")
    end
  end)
end)
