local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local q, ok, fails, matching = vitrine.query, fixture.ok, fixture.fails, fixture.matching

local CATEGORY_PAGE = scratch.read("examples/shop/category-page.evitaql")

local shop
setup(function() shop = fixture.example_shop() end)
teardown(fixture.clean_up)

local function found(...)
  return fixture.keys(ok(shop:query(q.query(q.entities "product", q.filter_by(...)))))
end

describe("the query builder", function()
  it("asks what the text asks", function()
    local built = q.query(
      q.entities "product",
      q.filter_by(
        q.language "en-US", q.within_hierarchy("category", 1),
        q.price_in_currency "EUR", q.price_in_price_lists("sale", "member", "basic"),
        q.price_valid_in "2025-11-28T12:00:00+01:00",
        q.user_filter(q.facet("brand", 1, 2, 3), q.facet("parameter", 22), q.price_between(30, "300.00"))),
      q.order_by(q.price_ascending()),
      q.require(
        q.page(1, 12), q.attributes("name", "weight"), q.references "brand", q.prices "NONE",
        q.parents_of_type "category", q.hierarchy_statistics "category", q.facet_summary "IMPACT",
        q.price_histogram(6)))
    local expected = ok(shop:query(CATEGORY_PAGE))
    assert.same(expected, ok(shop:query(built)))
    assert.same(expected, ok(shop:query(tostring(built))))
    assert.same(expected, ok(shop:query(q.parse(CATEGORY_PAGE))))
    assert.same(expected, vitrine.decode(ok(shop:query_json(built))))
    assert.equal(ok(shop:explain(CATEGORY_PAGE)), shop:explain(built))
  end)

  it("has a function for every constraint", function()
    for name in ([[
      query entities filterBy orderBy require equals inSet greaterThan greaterThanEquals lessThan lessThanEquals
      between inRange contains startsWith endsWith like esQuery
      isTrue isFalse isNull isNotNull primaryKey language userFilter
      referenceHavingAttribute facet withinHierarchy withinRootHierarchy directRelation excludingRoot excluding
      priceInCurrency priceInPriceLists priceValidIn priceBetween useOfPrice ascending descending priceAscending
      priceDescending random referenceAttribute page strip distinct entityBody attributes associatedData references
      prices dataInLanguage parents parentsOfType hierarchyStatistics facetSummary facetGroupsConjunction
      facetGroupsNegation facetGroupsDisjunction attributeHistogram priceHistogram]]):gmatch("%a+") do
      assert.equal(name, q[name:gsub("%u", "_%0"):lower()]().name)
    end
  end)

  it("spells Lua's keywords with an underscore", function()
    local other_ridges = q.and_(q.equals("series", "Ridge"), q.not_(q.primary_key(2)))
    assert.same({ 1, 3, 5 }, found(q.or_(other_ridges, q.primary_key(5))))
  end)

  it("skips children that are nil or false", function()
    assert.same({ 2 }, found(nil, q.equals("series", "Ridge"), false, q.and_(nil, false), q.primary_key(2), nil))
  end)

  it("keeps false as a value, and nil as an open end", function()
    assert.same({ 4, 18, 36, 45, 46, 48, 52, 53, 57 }, found(q.equals("in_stock", false)))
    assert.same({ 7, 8 }, found(q.between("weight", 9, nil)))
    assert.same({ 54 }, found(q.between("weight", nil, 0.05)))
  end)

  it("spreads a list", function()
    assert.same({ 2, 5 }, found(q.in_set("code", { "wisp", "ridge-2" })))
    assert.same({}, found(q.primary_key {}))
  end)

  it("prints any string so that it reads back as one", function()
    local value = [['), or(isNull("x")) \' // ž]] .. "\n"
    local tree = q.query(q.entities "product", q.filter_by(q.equals("code", value)))
    assert.equal(value, q.parse(tostring(tree))[2][1][2])
  end)

  it("prints what it parsed, literal for literal", function()
    local text = "query(entities('a'), filterBy(inSet('b', -5, 12.50, true, 9223372036854775807, [1,], 10:00:00, "
      .. "2021-01-01T00:00:00+01:00), between('c', null, @to)), require(prices(ALL)))"
    assert.equal((text:gsub("%s", "")), (tostring(q.parse(text)):gsub("%s", "")))
  end)

  it("reads short names as the full ones", function()
    assert.same(q.parse("query(entities('a'), filterBy(equals('b', 1)), orderBy(descending('b')))"),
      q.parse("query(entities('a'), filterBy(eq('b', 1),), orderBy(desc('b'))) // short"))
  end)

  it("reports text that does not parse", function()
    fails("invalid_query", "line 1, column 7", q.parse("query(#)"))
  end)

  it("has its mistakes reported like those in text", function()
    fails("invalid_query", { "'wieght'", "'weight'" },
      shop:query(q.query(q.entities "product", q.order_by(q.ascending "wieght"))))
  end)
end)

describe("a parameter", function()
  it("is taken by position or by name", function()
    assert.same({ 2 }, matching(shop, "equals('series', ?), between('weight', ?, @most)", { "Ridge", 1.5, most = "2" }))
  end)

  it("may be named more than once", function()
    assert.same({ 5 }, matching(shop, "startsWith('code', @text), endsWith('code', @text)", { text = "wisp" }))
  end)

  it("may be false, null or a moment", function()
    assert.same({ 4, 18, 36, 45, 46, 48, 52, 53, 57 }, matching(shop, "equals('in_stock', ?)", { false }))
    assert.same({ 7, 8 }, matching(shop, "between('weight', 9, ?)", { vitrine.null }))
    assert.same({ 30, 40, 52, 58 },
      matching(shop, "priceInPriceLists('sale'), priceValidIn(?)", { "2025-11-23T23:59:59+01:00" }))
  end)

  it("fills a list of arguments", function()
    assert.same({ 1, 3, 9 }, matching(shop, "primaryKey(9, @keys)", { keys = { 3, 1 } }))
    assert.same({ 9 }, matching(shop, "primaryKey(9), userFilter(facet('brand', @ticked))", { ticked = {} }))
  end)

  it("is never read as query text", function()
    assert.same({}, matching(shop, "equals('code', ?)", { "x'), isNotNull('code" }))
    assert.same({}, matching(shop, "equals('code', ?)", { "@other", other = "wisp" }))
  end)

  it("cannot smuggle in a constraint", function()
    fails("invalid_query", "column", shop:query("query(entities('product'), filterBy(?))", { q.primary_key(1) }))
  end)

  it("is plain text inside a string", function()
    assert.same({}, matching(shop, "inSet('code', '?', '@code')", { "wisp", code = "wisp" }))
  end)

  it("must be given", function()
    local query = "query(entities('product'), filterBy(equals('code', @code)))"
    fails("invalid_query", { "line 1, column 52", "code" }, shop:query(query))
    fails("invalid_query", { "line 1, column 52", "code" }, shop:query(query, { kode = "wisp" }))
  end)
end)
