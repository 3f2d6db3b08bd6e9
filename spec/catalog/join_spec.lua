local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local ok, fails, q = fixture.ok, fixture.fails, vitrine.query

describe("a join to a catalog", function()
  local shop
  setup(function() shop = fixture.example_shop() end)
  teardown(fixture.clean_up)

  local function joined(values, options)
    local stream, found = {}, {}
    for i, value in ipairs(values) do stream[i] = { id = "r" .. i, attributes = { key = value or nil } } end
    options.type, options.from = "product", "key"
    for record, match in ok(vitrine.join(fixture.each(stream), shop, options)) do
      found[#found + 1] = record.id .. ":" .. (match and match.pk or "-")
    end
    return table.concat(found, " ")
  end

  it("matches keys, in the stream's order, across batches", function()
    assert.equal("r1:3 r3:2 r5:3 r6:1 r6:2",
      joined({ 3, 999, "2", "two", 3.0, { 1, 2, 1 }, 1.5, false }, { batch = 2 }))
  end)

  it("keeps the records with no match if it is a left one", function()
    assert.equal("r1:- r2:3 r3:-", joined({ 999, 3, false }, { left = true }))
    assert.equal("", joined({}, { left = true }))
  end)

  it("matches an attribute by its type, and gives every match that passes the filter", function()
    assert.equal("r1:1 r1:2 r1:3", joined({ "Ridge", "ridge" }, { to = "series" }))
    assert.equal("r1:1", joined({ "1.050", "heavy" }, { to = "weight", filter = q.equals("series", "Ridge") }))
  end)

  it("takes another query's records, and gives the content that is required", function()
    local brands = ok(shop:each "query(entities('brand'), filterBy(primaryKey(2)))")
    local _, product = ok(vitrine.join(brands, shop,
      { type = "product", from = "pk", require = q.attributes "code" }))()
    assert.same({ code = "ridge-2" }, product.attributes)
  end)

  it("fails before the loop if it cannot match", function()
    fails("invalid_query", "did you mean 'series'",
      vitrine.join({}, shop, { type = "product", from = "a", to = "seires" }))
    fails("invalid_query", "localized", vitrine.join({}, shop, { type = "product", from = "a", to = "name" }))
    assert.error_matches(function() vitrine.join({}, shop, { type = "product" }) end, "'from'")
  end)
end)
