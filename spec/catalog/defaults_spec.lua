-- Where a slip could charge a wrong price, allow everything or delete too much, the safe reading is the default.
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local testing = require "vitrine.testing"

local ok, fails, matching, q = fixture.ok, fixture.fails, fixture.matching, vitrine.query

local shop

local function product(pk, name, brand, more)
  local made = { type = "product", pk = pk, attributes = { name = name },
    references = { { name = "brand", pk = brand } },
    prices = { { list = "basic", currency = "EUR", with_tax = 121, tax_rate = 21 } } }
  for key, value in pairs(more or {}) do made[key] = value end
  return made
end

local function sizes(first, second)
  return { variants = { { attributes = { in_stock = first } }, { attributes = { in_stock = second } } } }
end

before_each(function()
  shop = fixture.with {
    { schema = "product", search_language = "en", synonyms = { { words = { "socks", "hose" } } },
      attributes = {
        name = { type = "string", searchable = "name", filterable = true },
        in_stock = { type = "boolean", filterable = true, varies = true },
      },
      references = { brand = { faceted = true } } },
    product(1, "Wool socks", 1, sizes(false, true)),
    product(2, "Wool blanket", 1, sizes(false, false)),
    product(3, "Garden hose", 2, { prices = {
      { list = "basic", currency = "EUR", with_tax = 40 },
      { list = "sale", currency = "EUR", with_tax = 10, validity = { to = "2030-01-31T23:59:59Z" } },
    } }),
  }
end)

after_each(fixture.clean_up)

describe("prices", function()
  local function hose(moment, filter)
    local page = testing.at(moment, function()
      return ok(shop:query(("query(entities('product'), filterBy(primaryKey(3), priceInCurrency('EUR'),"
        .. " priceInPriceLists('sale', 'basic'), %s), require(prices(), freshness()))"):format(filter or "")))
    end)
    return { page.records[1].selling_price.with_tax, #page.records[1].prices, page.freshness.valid_until }
  end

  it("are those of now", function()
    assert.same({ "10.00", 2, "2030-01-31T23:59:59+00:00" }, hose "2030-01-31T23:59:59Z")
    assert.same({ "40.00", 1 }, hose "2030-02-01T00:00:00Z")
  end)

  it("are of any time only when that is asked", function()
    assert.same({ "10.00", 2 }, hose("2031-01-01T00:00:00Z", "priceValidIn(ANY_TIME)"))
    local all = testing.at("2031-01-01T00:00:00Z", function()
      return ok(shop:query "query(entities('product'), filterBy(primaryKey(3)), require(prices(ALL)))")
    end)
    assert.equal(2, #all.records[1].prices)
  end)

  it("keep their amounts and their tax rate in agreement through an update", function()
    fails("invalid_entity", { "product 1: prices[1].tax_rate", "nil" },
      shop:update("product", 1, function(socks) socks.prices[1].tax_rate = 10 end))
    ok(shop:update("product", 1, function(socks) socks.prices[1].tax_rate = 21.0 end))
    ok(shop:update("product", 1, function(socks) socks.prices[1].tax_rate, socks.prices[1].with_tax = 10, nil end))
    assert.equal("110.00", shop:get("product", 1).prices[1].with_tax)
  end)
end)

describe("an empty list", function()
  it("allows nothing outside the user filter, and ticks nothing within it", function()
    assert.same({}, matching(shop, "facet('brand', @allowed)", { allowed = {} }))
    assert.same({}, matching(shop, "facet('brand', @allowed)", { allowed = vitrine.bitmap() }))
    assert.same({ 3 }, matching(shop, "or(or(), primaryKey(3))"))
    assert.same({ 1, 2, 3 }, matching(shop, "not(or())"))
    assert.same({ 1, 2, 3 }, matching(shop, "userFilter(facet('brand'), not(or()), anyVariant(or(facet('brand'))))"))
  end)
end)

describe("delete_where", function()
  --- Rolls back, so that the next has the same catalog.
  local function delete(filter, parameters)
    local deleted
    local _, message, code = select(2, pcall(shop.transaction, shop, function(tx)
      deleted = tx:delete_where(("query(entities('product'), filterBy(%s))"):format(filter), parameters)
      tx:upsert { type = "none" }
    end))
    if deleted then return deleted end
    return nil, message, code
  end

  it("refuses a filter of which a part has dropped out", function()
    fails("invalid_query", "leave filterBy out", delete "")
    for _, part in ipairs { "and()", "search('?')", "userFilter()", "userFilter(facet('brand'))", "not()",
      "anyVariant()" } do
      fails("invalid_query", "would drop out", delete("contains('name', 'Wool'), " .. part))
    end
    fails("invalid_query", "would be left out", delete("search(?)", { ("wool "):rep(33) }))
  end)

  it("refuses an empty list of what to spare", function()
    for _, spared in ipairs { "facet('brand', ?)", "primaryKey(?)", "inSet('name', ?)",
      "or(primaryKey(1), primaryKey(?))" } do
      fails("invalid_query", "spare nothing", delete(("not(%s)"):format(spared), { {} }))
    end
    fails("invalid_query", "spare nothing", delete("not(primaryKey(?))", { vitrine.bitmap() }))
    assert.equal(0, delete("facet('brand', ?)", { {} }))
  end)

  it("takes a product by some of its variants only through anyVariant", function()
    fails("invalid_query", { "product 1", "anyVariant" }, delete "isFalse('in_stock')")
    assert.equal(1, delete "isFalse('in_stock'), primaryKey(2, 3)")
    assert.equal(2, delete "anyVariant(isFalse('in_stock'))")
    assert.equal(1, delete "not(anyVariant(not(isFalse('in_stock'))))")
  end)

  it("needs every word of a search as it is written", function()
    assert.same({ 1, 1, 0, 0, 0 }, { delete "search('wool socks')", delete "search('socks')",
      delete "search('blankit')", delete "search('wool unheard')", (delete "search('socks for')") })
  end)

  it("deletes all without a filterBy", function()
    assert.same({ true, 3 }, { shop:transaction(function(tx) return tx:delete_where "query(entities('product'))" end) })
  end)
end)

describe("a transaction's each", function()
  it("walks what the transaction found while it writes, and ends with it", function()
    local many = {}
    for pk = 4, 1200 do many[#many + 1] = product(pk, "Peg", 2) end
    ok(shop:import(many))
    local left_open
    ok(shop:transaction(function(tx)
      left_open = tx:each "query(entities('product'))"
      local seen = 0
      for found in tx:each "query(entities('product'), filterBy(facet('brand', 2)))" do
        seen = seen + 1
        tx:delete("product", 1200 - seen % 2)
        assert.is_true(found.pk > 2)
      end
      assert.equal(1198, seen)
    end))
    ok(shop:delete("product", 1))
    assert.error_matches(function() for _ in left_open do end end, "the transaction has ended")
  end)
end)

describe("a type's default_locale", function()
  it("is the language of a query that names none, and leaves out no entity", function()
    ok(shop:define { schema = "product", default_locale = "de",
      attributes = { title = { type = "string", localized = true, sortable = true, searchable = "name" } } })
    for pk, title in ipairs { "Zehensocken", "Decke" } do
      ok(shop:update("product", pk, function(found)
        found.localized = { de = { attributes = { title = title } }, cs = { attributes = { title = "Deka" } } }
      end))
    end
    local page = ok(shop:query "query(entities('product'), orderBy(ascending('title')), require(attributes('title')))")
    assert.same({ 2, 1, 3 }, fixture.keys(page))
    assert.same({ de = { attributes = { title = "Decke" } } }, page.records[1].localized)
    assert.same({ 1 }, matching(shop, "search('zehensocken')"))
  end)
end)

describe("the builder #file", function()
  it("skips nil and false in a list as among arguments, and leaves the list alone", function()
    local list = { false, q.is_true "a", nil, q.is_true "b", [9] = q.is_true "c" }
    assert.equal("and(isTrue('a'), isTrue('b'), isTrue('c'))", tostring(q.and_(list)))
    assert.is_false(list[1])
    assert.equal("facet('brand', 1, 3)", tostring(q.facet("brand", { 1, nil, 3 })))
    assert.equal("inSet('a', false, true)", tostring(q.in_set("a", { false, true })))
  end)

  it("takes a search for nil as an empty text", function()
    assert.equal("search('', 'PREFIX')", tostring(q.search(nil, "PREFIX")))
  end)
end)

describe("a call with more arguments than it takes #file", function()
  it("raises at the caller's line, unless they are nil", function()
    local calls = {
      function() shop:get("product", 1, "de") end,
      function() shop:each("query(entities('product'))", nil, { timeout = 1 }) end,
      function() shop:transaction(function(tx) tx:delete("product", 1, 2) end) end,
      function() vitrine.encode({}, { indent = true }) end,
      function() vitrine.decimal("1.25", 1) end,
      function() vitrine.decimal(1):round(1, "up", true) end,
      function() vitrine.bitmap({ 1 }, { 2 }) end,
      function() vitrine.bitmap():add(1, 2) end,
      function() q.parse("and()", {}) end,
      function() testing.fix_now(nil, "UTC") end,
      function() require("vitrine.resty").field.flag("a", "b") end,
    }
    for _, call in ipairs(calls) do
      assert.matches("^spec/catalog/defaults_spec.lua:%d+: bad argument #%d to '.-' %(it takes %d at most%)",
        select(2, pcall(call)))
    end
    assert.equal(1, shop:get("product", 1, nil).pk)
  end)
end)
