local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local ok, fails, matching = fixture.ok, fixture.fails, fixture.matching

local shop
before_each(function() shop = fixture.example_shop() end)
after_each(fixture.clean_up)

local function set_parent(pk, parent)
  return shop:update("category", pk, function(category) category.parent = parent end)
end

describe("get", function()
  it("gives nil and no error for a key that is not in use", function()
    local entity, message = shop:get("product", 999)
    assert.is_nil(entity)
    assert.is_nil(message)
  end)

  it("gives a copy", function()
    shop:get("brand", 1).attributes.name = "changed"
    assert.equal("Brackenfell", shop:get("brand", 1).attributes.name)
  end)

  it("names the nearest type for an unknown one", function()
    fails("not_found", { "'prodcut'", "'product'" }, shop:get("prodcut", 1))
    fails("not_found", { "'prodcut'", "'product'" }, shop:count("prodcut"))
  end)
end)

describe("upsert", function()
  it("gives out the next key of each type", function()
    assert.equal(61, shop:upsert { type = "product" })
    assert.equal(7, shop:upsert { type = "brand" })
    assert.equal(500, shop:upsert { type = "brand", pk = 500 })
    assert.equal(501, shop:upsert { type = "brand" })
  end)

  it("does not give out the key of a deleted entity", function()
    ok(shop:delete("brand", 6))
    assert.equal(7, shop:upsert { type = "brand" })
  end)

  it("leaves the caller's table alone", function()
    local entity = { type = "brand", attributes = { code = "new" } }
    ok(shop:upsert(entity))
    assert.same({ type = "brand", attributes = { code = "new" } }, entity)
  end)

  it("replaces the whole entity, in every index", function()
    local filters = { "equals('code', 'ridge-2')", "equals('tags', 'bestseller')", "language('en-US')",
      "facet('brand', 1)", "withinHierarchy('category', 3)", "priceInCurrency('EUR')" }
    for _, filter in ipairs(filters) do
      assert.same({ 2 }, matching(shop, "primaryKey(2), " .. filter))
    end
    ok(shop:upsert { type = "product", pk = 2, attributes = { code = "bare" } })
    assert.same({ code = "bare" }, shop:get("product", 2).attributes)
    for _, filter in ipairs(filters) do
      assert.same({}, matching(shop, "primaryKey(2), " .. filter))
    end
  end)

  it("takes back any entity that was read, and changes only its version", function()
    for pk = 1, shop:count("product") do
      local product = shop:get("product", pk)
      ok(shop:upsert(product))
      product.version = 2
      assert.same(product, shop:get("product", pk))
    end
  end)

  it("takes back a record that was fetched whole", function()
    local record = ok(shop:query [[query(entities('product'),
      filterBy(priceInCurrency('EUR'), priceInPriceLists('basic')),
      require(attributes(), associatedData(), references(), prices(ALL), dataInLanguage()))]]).records[1]
    assert.is_nil(record.partial)
    assert.equal(1, ok(shop:upsert(record)))
  end)

  it("refuses a partial record", function()
    local record = ok(shop:query("query(entities('product'), require(attributes()))")).records[1]
    assert.is_true(record.partial)
    fails("invalid_entity", "partial", shop:upsert(record))
  end)

  it("refuses a version that is no longer the stored one", function()
    local mine, theirs = shop:get("brand", 1), shop:get("brand", 1)
    theirs.attributes.name, mine.attributes.name = "theirs", "mine"
    ok(shop:upsert(theirs))
    fails("conflict", { "brand 1", "version" }, shop:upsert(mine))
    assert.equal("theirs", shop:get("brand", 1).attributes.name)
    mine.version = nil
    ok(shop:upsert(mine))
    assert.equal(3, shop:get("brand", 1).version)
  end)

  it("does not bring back an entity that was deleted after it was read", function()
    local brand = shop:get("brand", 1)
    ok(shop:delete("brand", 1))
    fails("conflict", "brand 1", shop:upsert(brand))
  end)
end)

describe("update", function()
  it("changes what the function changes, and keeps the rest", function()
    local expected = shop:get("product", 2)
    expected.attributes.weight, expected.version = "77.00", 2
    assert.is_true(shop:update("product", 2, function(product) product.attributes.weight = 77 end))
    assert.same(expected, shop:get("product", 2))
    assert.same({ 2 }, matching(shop, "greaterThan('weight', 50)"))
  end)

  it("fails for a key that is not in use", function()
    fails("not_found", "999", shop:update("product", 999, error))
  end)
end)

describe("delete", function()
  it("says whether there was something to delete", function()
    assert.is_true(shop:delete("product", 2))
    assert.is_false(shop:delete("product", 2))
    assert.equal(59, shop:count("product"))
    assert.same({ 1, 3 }, matching(shop, "equals('series', 'Ridge')"))
  end)

  it("frees a unique value", function()
    ok(shop:delete("product", 2))
    assert.same({ ok(shop:upsert { type = "product", attributes = { code = "ridge-2" } }) },
      matching(shop, "equals('code', 'ridge-2')"))
  end)
end)

describe("a unique attribute", function()
  it("refuses a value that another entity has", function()
    fails("invalid_entity", { "code", "ridge-2" }, shop:upsert { type = "product", attributes = { code = "ridge-2" } })
    assert.equal(60, shop:count("product"))
  end)

  it("is unique within its type only", function()
    assert.equal(7, ok(shop:upsert { type = "brand", attributes = { code = "ridge-2" } }))
  end)

  it("tells long values apart by their last character", function()
    local function add(ending)
      return shop:upsert { type = "brand", attributes = { code = ("x"):rep(2000) .. ending } }
    end
    ok(add "a")
    ok(add "b")
    fails("invalid_entity", "code", add "a")
  end)

  it("is unique within a locale if it is localized", function()
    ok(shop:define { schema = "page", attributes = { url = { type = "string", localized = true, unique = true } } })
    local function add(locale)
      return shop:upsert { type = "page", localized = { [locale] = { attributes = { url = "/info" } } } }
    end
    ok(add "en-US")
    ok(add "cs-CZ")
    fails("invalid_entity", "/info", add "en-US")
  end)
end)

describe("a hierarchy", function()
  local TENTS = { 1, 2, 3, 4, 5, 6, 7, 8 }
  local function tents_under(category)
    return matching(shop, "withinHierarchy('category', ?), primaryKey(?)", { category, TENTS })
  end

  it("moves a subtree in one update, without writing a product", function()
    ok(set_parent(2, 11))
    assert.same({}, tents_under(1))
    assert.same(TENTS, tents_under(11))
    assert.equal(1, shop:get("product", 1).version)
  end)

  it("hides the children of a deleted node until it is back", function()
    local tents = shop:get("category", 2)
    ok(shop:delete("category", 2))
    assert.same({}, tents_under(1))
    assert.same({}, tents_under(3))
    assert.equal(2, shop:get("category", 3).parent)
    tents.version = nil
    ok(shop:upsert(tents))
    assert.same(TENTS, tents_under(1))
  end)

  it("refuses a cycle", function()
    fails("invalid_entity", "category", set_parent(1, 3))
    fails("invalid_entity", "category", set_parent(1, 1))
    assert.same(TENTS, tents_under(1))
  end)

  it("refuses a cycle among orphans", function()
    ok(shop:upsert { type = "category", pk = 100, parent = 101 })
    fails("invalid_entity", "category", shop:upsert { type = "category", pk = 101, parent = 100 })
  end)
end)

describe("a facet", function()
  local function add(group)
    return shop:upsert { type = "product", references = { { name = "parameter", pk = 99, group = group } } }
  end

  it("cannot be in two groups", function()
    ok(add(1))
    fails("invalid_entity", { "parameter", "99" }, add(2))
  end)

  it("may join another group once nothing has it", function()
    ok(shop:delete("product", ok(add(1))))
    assert.same({ ok(add(2)) }, matching(shop, "facet('parameter', 99)"))
  end)
end)

describe("an update of a price", function()
  local function after(change)
    shop = fixture.with { { schema = "product", prices = true },
      { type = "product", pk = 1, prices = { { list = "basic", currency = "EUR", with_tax = 229, tax_rate = 10 } } } }
    ok(shop:update("product", 1, function(product) change(product.prices[1], product.prices) end))
    local price = shop:get("product", 1).prices[1]
    return price.with_tax .. " " .. price.without_tax
  end

  it("lets the amount that was left alone follow the edited one", function()
    assert.equal("55.00 50.00", after(function(price) price.with_tax = 55 end))
    assert.equal("110.00 100.00", after(function(price)
      price.with_tax, price.without_tax = 229, vitrine.decimal "100"
    end))
  end)

  it("keeps both if both are edited, or neither", function()
    assert.equal("55.00 49.00", after(function(price) price.with_tax, price.without_tax = "55", "49" end))
    assert.equal("229.00 208.18", after(function(price) price.sellable = false end))
  end)

  it("takes a price that replaces another as it is given", function()
    assert.equal("229.00 200.00", after(function(_, prices)
      prices[1] = { id = 1, list = "basic", currency = "EUR", with_tax = 229, without_tax = 200 }
    end))
  end)
end)
