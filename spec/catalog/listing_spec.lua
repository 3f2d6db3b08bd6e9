-- Pins, sales, counts, menus, related entities and freshness.
local fixture = require "spec.catalog.fixture"
local testing = require "vitrine.testing"

local fails, ok = fixture.fails, fixture.ok

local function priced(lists)
  return ("priceInCurrency('EUR'), priceInPriceLists(%s)"):format(lists)
end

local function products(parts)
  return "query(entities('product'), " .. parts .. ")"
end

local function column(items, key)
  local values = {}
  for i, item in ipairs(items) do values[i] = item[key] end
  return values
end

local function price(list, amount, more)
  more = more or {}
  more.list, more.currency, more.with_tax = list, "EUR", amount
  return more
end

describe("a listing of the example shop", function()
  local shop
  setup(function() shop = fixture.example_shop() end)
  teardown(fixture.clean_up)

  local function ask(parts, parameters)
    return ok(shop:query(products(parts), parameters))
  end

  it("puts first what passes a filter on a matching variant", function()
    local rain_jackets = "filterBy(primaryKey(46, 47, 48), facet('parameter', %d)), orderBy(first(isFalse('in_stock')))"
    assert.same({ 48, 46, 47 }, fixture.keys(ask(rain_jackets:format(41))))
    assert.same({ 46, 47, 48 }, fixture.keys(ask(rain_jackets:format(42))))
  end)

  it("pins keys by their first place, and selects nothing by them", function()
    assert.same({ 4, 2, 1, 3 }, fixture.keys(ask "filterBy(primaryKey(1, 2, 3, 4)), orderBy(keyOrder(4, 9, 2, 4))"))
  end)

  it("counts on the same variant, and whatever distinct keeps", function()
    local response = ask [[filterBy(primaryKey(46, 47), userFilter(facet('parameter', 42))), require(distinct('series'),
      count('all'), count('blue', facet('parameter', 12)), count('now', facet('parameter', 12), isTrue('in_stock')))]]
    assert.same({ 1, { all = 2, blue = 1, now = 0 } }, { response.total, response.counts })
  end)

  it("shapes each facet summary by itself, in one list", function()
    local facets = ask("require(facetSummary('parameter', top(1)), facetSummary('brand', top(2), IMPACT))").facets
    assert.same({ "brand", "parameter", "parameter", "parameter", "parameter" }, column(facets, "reference"))
    assert.same({ 2, 1 }, { #facets[1].facets, #facets[2].facets })
    assert.is_table(facets[1].facets[1].impact)
    assert.is_nil(facets[2].facets[1].impact)
  end)

  it("cuts a menu at a depth, and can leave the page's category out of it", function()
    local function menu(options)
      local page = "filterBy(withinHierarchy('category', 2)), require(hierarchyStatistics('category', %s))"
      return ask(page:format(options)).hierarchy.category
    end
    assert.same({ { pk = 2, count = 8, children = {} } }, menu "depth(1)")
    assert.same({ 29, 17, 15 }, column(menu "WHOLE_TREE, depth(1)", "count"))
  end)

  it("tells an empty category from one that is not there", function()
    local page = [[filterBy(withinHierarchy('category', entityHaving(equals('code', ?))), primaryKey()),
      require(currentNode())]]
    assert.same({ path = { { pk = 1 }, { pk = 5 }, { pk = 7 } } }, ask(page, { "mats" }).current_node)
    assert.is_nil(ask(page, { "kayaks" }).current_node)
  end)

  it("has explain point out a list or currency that nothing has", function()
    local function notes(filter)
      local explained = ok(shop:explain(products("filterBy(" .. filter .. ")")))
      return explained:match("note: [^\n]*")
    end
    assert.is_nil(notes(priced "'sale', 'basic'"))
    assert.matches("'bsaic'", notes(priced "'sale', 'bsaic'"))
    assert.matches("USD", notes "priceInCurrency('USD')")
  end)

  it("names a misplaced or incomplete constraint, its place and what it needs", function()
    for marked, phrases in pairs {
      ["filterBy(^first(isTrue('in_stock')))"] = { "first", "a filter" },
      ["orderBy(first(^language('en-US')))"] = { "language", "filterBy" },
      ["orderBy(first(^priceBetween(1, 2)))"] = { "priceBetween", "priceInCurrency" },
      ["orderBy(keyOrder(1, ^'two'))"] = { "'two'" },
      ["filterBy(" .. priced "'basic'" .. "), orderBy(^discountDescending())"] = { "referencePrice" },
      ["filterBy(" .. priced "'basic'" .. ", ^discountAtLeast(5))"] = { "discountAtLeast", "referencePrice" },
      ["filterBy(" .. priced "'basic'" .. ", ^discountAtLeast()), require(referencePrice('basic'))"] = { "lacks" },
      ["filterBy(" .. priced "'basic', ^LOWEST" .. ")"] = { "LOWEST" },
      ["require(^referencePrice('basic'))"] = { "referencePrice", "priceInCurrency" },
      ["require(count(^isTrue('in_stock')))"] = { "count", "name" },
      ["require(count('a'), count(^'a'))"] = { "count", "'a'" },
      ["require(count('a', ^userFilter(isTrue('in_stock'))))"] = { "userFilter", "filterBy" },
      ["require(facetSummary('brand'), ^facetSummary())"] = { "facetSummary", "its own references" },
      ["require(facetSummary('brand'), ^facetSummary('parameter', 'brand'))"] = { "'brand'", "already" },
      ["filterBy(" .. priced "'basic'" .. "), require(priceHistogram(5, ^EQUAL_COUNT))"] = { "EQUAL_COUNTS" },
      ["require(^depth(2))"] = { "depth" },
      ["require(hierarchyStatistics('category', depth(^0)))"] = { "depth", "at least 1" },
      ["require(parentsOfType('category', ^depth(1)))"] = { "depth" },
      ["require(^currentNode())"] = { "currentNode", "withinHierarchy" },
      ["require(references('brand', 'category', ^top(1)))"] = { "top", "one" },
      ["require(references('category', orderBy(ascending(^'code'))))"] = { "'code'" },
      ["require(references('category', filterBy(^facet('brand', 1))))"] = { "facet", "reference's attributes" },
      ["require(freshness(^1))"] = { "freshness" },
    } do
      fixture.refuses(shop, products(marked), phrases)
    end
  end)

  it("takes 10,000 pinned keys and 100 counts, and no more", function()
    local keys, counts = {}, {}
    for i = 1, 10000 do keys[i] = 10001 - i end
    for i = 1, 100 do counts[i] = ("count('%d', primaryKey(%d))"):format(i, i) end
    assert.equal(60, ask("orderBy(keyOrder(?))", { keys }).records[1].pk)
    fails("limit", { "keyOrder", "10000" }, shop:query(products "orderBy(keyOrder(?, 10001))", { keys }))
    assert.equal(1, ask("require(" .. table.concat(counts, ", ") .. ")").counts["60"])
    fails("limit", "100 counts", shop:query(products("require(count('a'), " .. table.concat(counts, ", ") .. ")")))
  end)
end)

describe("a listing", function()
  after_each(fixture.clean_up)

  --- A catalog with a product for each of `values`, in the attribute `a`.
  local function with_values(definition, values)
    local records = { { schema = "product", attributes = { a = definition } } }
    for pk, value in ipairs(values) do records[pk + 1] = { type = "product", pk = pk, attributes = { a = value } } end
    return fixture.with(records)
  end

  it("sorts a natural attribute as people do", function()
    local shop = with_values({ type = "string", sortable = true, natural = true },
      { "Zinnia", "10", "Élan", "9", "birch", "8", "Alder" })
    assert.same({ 6, 4, 2, 7, 5, 3, 1 }, fixture.keys(ok(shop:query(products "orderBy(ascending('a'))"))))
    fails("invalid_schema", "natural",
      shop:define { schema = "shoe", attributes = { size = { type = "integer", sortable = true, natural = true } } })
  end)

  it("spreads crowded values over buckets of equal counts, each threshold once", function()
    local shop = with_values({ type = "integer", sortable = true }, { 1, 1, 1, 1, 2, 3, 4, 1000 })
    local response = ok(shop:query(products "require(attributeHistogram(4, EQUAL_COUNTS, 'a'))"))
    assert.same({ { threshold = 1, count = 4 }, { threshold = 2, count = 2 }, { threshold = 4, count = 2 } },
      response.attribute_histograms.a.buckets)
  end)

  local function selling_price(prices, lists, handling)
    local product = { type = "product", prices = prices, price_handling = handling }
    local shop = fixture.with { { schema = "product" }, product }
    return ok(shop:query(products("filterBy(" .. priced(lists) .. "), require(referencePrice('rrp'), prices(NONE))")))
      .records[1].selling_price
  end

  it("never charges a member more than the public under LOWEST, and names the earlier list on a tie", function()
    local prices = { price("member", 90), price("sale", 80), price("basic", 80) }
    assert.equal("90.00", selling_price(prices, "'member', 'sale', 'basic'").with_tax)
    local lowest = selling_price(prices, "LOWEST, 'member', 'basic', 'sale'")
    assert.same({ "80.00", "basic" }, { lowest.with_tax, lowest.list })
  end)

  it("rounds a discount down, and gives none unless the reference is higher", function()
    local selling = selling_price({ price("basic", 10), price("rrp", 30, { sellable = false }) }, "'basic'")
    assert.same({ "66.66", { with_tax = "30.00", without_tax = "30.00" } }, { selling.discount, selling.reference })
    selling = selling_price({ price("basic", 10), price("rrp", 10) }, "'basic'")
    assert.is_nil(selling.discount or selling.reference)
  end)

  it("compares a set with the parts that it sells, each at its reference price or else its offer", function()
    local selling = selling_price({
      price("basic", 10, { inner_record = 1 }), price("rrp", 20, { inner_record = 1 }),
      price("basic", 20, { inner_record = 2 }), price("rrp", 500, { inner_record = 3 }),
    }, "'basic'", "SUM")
    assert.same({ "30.00", "40.00", "25.00" }, { selling.with_tax, selling.reference.with_tax, selling.discount })
  end)

  it("filters, orders and cuts related entities, and such a record cannot be written back", function()
    local function accessory(pk, rank) return { name = "accessory", pk = pk, attributes = { rank = rank } } end
    local shop = fixture.with {
      { schema = "product", attributes = { in_stock = { type = "boolean", filterable = true } }, references = {
        accessory = { target = "product", attributes = { rank = { type = "integer", sortable = true } } } } },
      { type = "product", pk = 1, references = { accessory(2), accessory(3, 1), accessory(4, 2), accessory(5, 2) } },
      { type = "product", pk = 3, attributes = { in_stock = false } },
    }
    local function related(choice)
      return ok(shop:query(products("require(attributes(), associatedData(), prices(ALL), references(), "
        .. "references('accessory', " .. choice .. "))"))).records[1]
    end
    assert.same({ 4, 5, 3, 2 }, column(related("orderBy(descending('rank'))").references, "pk"))
    local record = related "filterBy(not(entityHaving(isFalse('in_stock')))), orderBy(ascending('rank')), top(2)"
    assert.same({ 4, 5 }, column(record.references, "pk"))
    fails("invalid_entity", "partial", shop:upsert(record))
  end)

  describe("tells its freshness:", function()
    local shop
    before_each(function()
      shop = fixture.with {
        { schema = "product", attributes = { shown = { type = "datetime_range", filterable = true } } },
        { type = "product", pk = 1, attributes = { shown = { to = "2030-03-01T00:00:00Z" } }, prices = {
          price("sale", 5, { validity = { from = "2030-01-10T00:00:00Z", to = "2030-01-20T23:59:59Z" } }) } },
      }
    end)

    local function freshness(now, filter)
      return testing.at(now, function()
        return ok(shop:query(products("filterBy(" .. filter .. "), require(freshness())"))).freshness
      end)
    end

    it("the last second before a price or a tested range begins or ends", function()
      assert.equal("2030-01-09T23:59:59+00:00", freshness("2030-01-09T23:59:59Z", "priceValidIn()").valid_until)
      assert.equal("2030-01-20T23:59:59+00:00", freshness("2030-01-10T00:00:00Z", "priceValidIn()").valid_until)
      assert.is_nil(freshness("2030-01-21T00:00:00Z", "priceValidIn()").valid_until)
      assert.equal("2030-03-01T00:00:00+00:00", freshness("2030-01-01T00:00:00Z", "inRange('shown')").valid_until)
      assert.is_nil(freshness("2030-01-01T00:00:00Z", "priceValidIn(2030-01-01T00:00:00Z)").valid_until)
    end)

    it("a tag that is new after that second, after a commit, and after older content is put back", function()
      local function tag(now) return freshness(now or "2030-01-01T00:00:00Z", "priceValidIn()").tag end
      local seen, exported = { [tag()] = true }, fixture.file("old.jsonl", fixture.contents(shop))
      local function assert_new(found)
        assert.is_nil(seen[found])
        seen[found] = true
      end
      assert.equal(tag(), tag "2030-01-09T23:59:59Z")
      assert_new(tag "2030-01-10T00:00:00Z")
      assert_new(tag "2030-01-21T00:00:00Z")
      ok(shop:upsert { type = "product", pk = 2 })
      assert_new(tag())
      ok(shop:import(exported, { replace = true }))
      ok(shop:upsert { type = "product", pk = 3 })
      assert_new(tag())
    end)
  end)
end)
