-- What is unpublished is not there for a shopper, and what is private comes only by name.
local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local ok, fails, matching = fixture.ok, fixture.fails, fixture.matching

after_each(fixture.clean_up)

local function named(type_name, more)
  local schema = { schema = type_name, search_language = "en", attributes = {
    name = { type = "string", searchable = "name", filterable = true }, published = { type = "boolean" },
  } }
  for key, value in pairs(more or {}) do schema[key] = value end
  return schema
end

local function label(type_name, pk, name, published, parent)
  return { type = type_name, pk = pk, parent = parent, attributes = { name = name, published = published } }
end

local function eur(amount, variant, list)
  return { list = list or "basic", currency = "EUR", with_tax = amount, inner_record = variant }
end

local function to(name, pk)
  return { name = name, pk = pk }
end

local function stock()
  return fixture.with {
    named "brand", named "colour", named("category", { hierarchy = true }),
    named("product", {
      attributes = {
        name = { type = "string", searchable = "name" }, published = { type = "boolean", varies = true },
        sku = { type = "string", searchable = "code", filterable = true, varies = true },
      },
      references = {
        brand = { faceted = true, searchable = true }, colour = { faceted = true, searchable = true, varies = true },
        category = {}, accessory = { target = "product" },
      },
    }),
    label("brand", 1, "Alder"), label("brand", 2, "Unveiled", false),
    label("colour", 1, "Crimson"), label("colour", 2, "Teal"),
    label("category", 1, "Camping"), label("category", 2, "Winter", false, 1), label("category", 3, "Sledges", nil, 2),
    { type = "product", pk = 1, attributes = { name = "Trail kettle" }, prices = { eur(30) },
      references = { to("brand", 1), to("category", 1), to("accessory", 2), to("accessory", 3) } },
    { type = "product", pk = 2, attributes = { name = "Kestrel prototype", published = false }, prices = { eur(1) },
      references = { to("brand", 1), to("category", 1) } },
    { type = "product", pk = 3, attributes = { name = "Trail mitten" }, price_handling = "FIRST_OCCURRENCE",
      references = { to("brand", 2), to("category", 3) }, prices = { eur(2, 1), eur(20, 2) },
      variants = {
        { attributes = { sku = "HIDDEN-1", published = false }, references = { to("colour", 1) } },
        { attributes = { sku = "MITT-2" }, references = { to("colour", 2) } },
      } },
    { type = "product", pk = 4, attributes = { name = "Withdrawn", published = false },
      variants = { { attributes = { published = true } } } },
    { type = "product", pk = 5, attributes = { name = "Emptied", published = true },
      variants = { { attributes = { published = false } } } },
  }
end

local PRICED = "priceInCurrency('EUR'), priceInPriceLists('basic')"

describe("what is unpublished", function()
  local shop
  local function ask(filter, requirements, type_name)
    return ok(shop:query(("query(entities('%s'), filterBy(%s), require(%s))")
      :format(type_name or "product", filter, requirements or "")))
  end

  before_each(function() shop = stock() end)

  it("is in no result, count or walk until a filter outside the user's asks for it", function()
    assert.same({ 1, 3 }, matching(shop, ""))
    assert.same({ 1, 2, 3, 4, 5 }, fixture.keys(ask("", "withUnpublished()")))
    for _, asking in ipairs { "isFalse('published')", "equals('published', false)",
      "not(not(isFalse('published')))" } do
      assert.same({ 2, 3, 4, 5 }, matching(shop, asking), asking)
    end
    for _, not_asking in ipairs { "userFilter(isFalse('published'))", "isNotNull('published')",
      "isTrue('published')" } do
      assert.same({}, matching(shop, not_asking), not_asking)
    end
    assert.same({ 1, 3 }, matching(shop, "or(not(isFalse('published')), primaryKey(2))"))
    assert.same({ drafts = 0 }, ask("", "count('drafts', isFalse('published'))").counts)
    assert.same({ pk = 1, count = 1, requested = false }, ask("", "facetSummary('brand')").facets[1].facets[1])
    local walked = {}
    for product in ok(shop:each "query(entities('product'))") do walked[#walked + 1] = product.pk end
    assert.same({ 1, 3 }, walked)
  end)

  it("is not tested, priced or listed as a variant", function()
    assert.same({}, matching(shop, "equals('sku', 'HIDDEN-1')"))
    assert.same({}, matching(shop, "anyVariant(facet('colour', 1))"))
    assert.same({}, matching(shop, PRICED .. ", priceBetween(0, 5)"))
    local mitten = ask(PRICED .. ", primaryKey(3)", "variants(), prices()").records[1]
    assert.same({ "20.00", 1, 1, 2 }, { mitten.selling_price.with_tax, #mitten.prices, #mitten.variants,
      mitten.variants[1].id })
    local nested = ask(PRICED .. ", primaryKey(1)", "references('accessory', prices(NONE))").records[1].references[2]
    assert.equal("20.00", nested.entity.selling_price.with_tax)
  end)

  it("makes a record partial, so that writing it back cannot lose the variant", function()
    local everything = "attributes(), associatedData(), references(), prices(ALL)"
    assert.is_nil(ask("primaryKey(1)", everything).records[1].partial)
    fails("invalid_entity", "partial", shop:upsert(ask("primaryKey(3)", everything).records[1]))
    local whole = ask("primaryKey(3)", everything .. ", withUnpublished()").records[1]
    assert.same({ variants = shop:get("product", 3).variants }, { variants = whole.variants, partial = whole.partial })
  end)

  it("is no content and no match of entityHaving, even in a list of drafts", function()
    local references = ask("primaryKey(1)", "references('accessory', attributes('name'))").records[1].references
    assert.same({ 2, nil, "Trail mitten" },
      { references[1].pk, references[1].entity, references[2].entity.attributes.name })
    assert.is_nil(ask("isFalse('published')", "facetSummary('brand', attributes())").facets[1].facets[2].entity)
    local of_brand = "facet('brand', entityHaving(isFalse('published')))"
    assert.same({}, matching(shop, of_brand))
    assert.same({ 3 }, fixture.keys(ask(of_brand, "withUnpublished()")))
  end)

  it("hides a node and its subtree from menus, and leaves its products", function()
    local page = ask("withinHierarchy('category', 1)", "hierarchyStatistics('category')")
    assert.same({ { pk = 1, count = 2, children = {} } }, page.hierarchy.category)
    page = ask("withinHierarchy('category', 3)", "hierarchyStatistics('category'), currentNode(attributes('name'))")
    assert.same({ 1, {} }, { page.total, page.hierarchy.category })
    assert.same({ pk = 2 }, page.current_node.path[2])
    assert.is_nil(ask("withinHierarchy('category', 2)", "currentNode()").current_node)
    ok(shop:update("category", 2, function(node) node.attributes.published = true end))
    assert.equal(2, ask("", "hierarchyStatistics('category')").hierarchy.category[1].children[1].pk)
  end)

  it("lends a search no word, correction or suggestion", function()
    for _, word in ipairs { "kestrel", "kestrell", "hidden-1", "crimson", "unveiled" } do
      local found = ask(("search('%s')"):format(word))
      assert.same({ 0, { complete = 0, ignored = { word } } }, { found.total, found.search })
      assert.equal(1, ask(("search('%s')"):format(word), "withUnpublished()").total, word)
    end
    assert.same({ { text = "kettle", count = 1 } }, ask("search('ke', PREFIX)", "suggestions(5)").suggestions)
    local draft = ask("search('kestrel'), isFalse('published')", "highlights()").records[1]
    assert.same({ name = { { from = 1, to = 7 } } }, draft.highlights)
  end)

  it("is searched from the commit that publishes it", function()
    ok(shop:update("product", 2, function(product) product.attributes.published = nil end))
    assert.same({ 2 }, matching(shop, "search('kestrel')"))
    ok(shop:check())
  end)

  it("is all there for a transaction, a get, a count and an export", function()
    ok(shop:transaction(function(tx)
      assert.equal(5, tx:query("query(entities('product'))").total)
      for product in tx:each("query(entities('product'), filterBy(lessThan('sku', ?)))", { "I" }) do
        tx:delete("product", product.pk)
      end
      assert.equal(1, tx:delete_where "query(entities('product'), filterBy(search('kestrel')))")
    end))
    assert.same({ 3, "Withdrawn" }, { shop:count "product", shop:get("product", 4).attributes.name })
    assert.matches("Emptied", table.concat(fixture.contents(shop)))
  end)

  it("is counted by explain", function()
    assert.matches("\nunpublished: 3 left out", ok(shop:explain "query(entities('product'))"))
    assert.not_matches("unpublished:", ok(shop:explain "query(entities('product'), filterBy(primaryKey(1)))"))
  end)
end)

describe("the attribute that publishes", function()
  it("is a boolean called published, also one that a write adds, unless it is told not to", function()
    local shop = fixture.with { { schema = "product" }, { type = "product", attributes = { published = false } } }
    assert.same({}, matching(shop, ""))
    ok(shop:define { schema = "product", attributes = { published = { publishes = false } } })
    assert.same({ 1 }, matching(shop, ""))
    ok(shop:define { schema = "product", attributes = { published = { publishes = vitrine.null } } })
    assert.same({}, matching(shop, ""))
    ok(shop:rename_field("product", "published", "live"))
    assert.same({}, matching(shop, ""))
  end)

  it("holds for a node whose write adds to the schema", function()
    local shop = fixture.with { named("category", { hierarchy = true }), label("category", 1, "Tents", true) }
    ok(shop:upsert { type = "category", pk = 2, attributes = { name = "Soon", published = false, new_field = 1 } })
    local roots = ok(shop:query("query(entities('category'), require(hierarchyStatistics('category')))")).hierarchy
    assert.same({ { pk = 1, count = 1, children = {} } }, roots.category)
  end)

  it("is one plain boolean", function()
    local shop, live = fixture.open(), { type = "boolean", publishes = true }
    local function define(attributes) return shop:define { schema = "product", attributes = attributes } end
    fails("invalid_schema", "only one attribute", define { published = { type = "boolean" }, live = live })
    fails("invalid_schema", "only a boolean", define { live = { type = "string", publishes = true } })
    fails("invalid_schema", "only a boolean", define { live = { type = "boolean", array = true, publishes = true } })
  end)
end)

describe("what is private", function()
  local shop
  local function lamp(requirements, filter)
    return ok(shop:query(("query(entities('product'), filterBy(%s), require(%s))"):format(filter or "", requirements)))
  end
  local function lists(record)
    local names = {}
    for i, price in ipairs(record.prices) do names[i] = price.list end
    return names
  end

  before_each(function()
    shop = fixture.with {
      { schema = "product", private_lists = { "trade" },
        attributes = {
          margin = { type = "integer", filterable = true, private = true, varies = true },
          remark = { type = "string", localized = true, private = true },
        },
        associated_data = { contract = { private = true } },
        references = { supplier = { faceted = true, private = true }, twin = { target = "product" } } },
      { type = "product", pk = 1, attributes = { code = "lamp", margin = 4 }, associated_data = { contract = 7 },
        localized = { de = { attributes = { remark = "teuer" } } }, variants = { { attributes = { margin = 5 } } },
        references = { to("supplier", 9), to("twin", 1) },
        prices = { eur(50), eur(30, nil, "trade"), eur(20, nil, "cost") } },
    }
  end)

  it("is in no requirement that names nothing, at any depth", function()
    for _, requirements in ipairs {
      "attributes(), associatedData(), references(), prices(ALL), dataInLanguage(), facetSummary()",
      "attributes(), variants(), prices()", "dataInLanguage()", "references(attributes(), references(), prices(ALL))",
    } do
      local page = lamp(requirements)
      for _, secret in ipairs { "margin", "remark", "contract", "supplier", "trade", "cost" } do
        assert.not_matches(secret, vitrine.encode(page))
      end
      assert.is_true(page.records[1].partial)
    end
  end)

  it("comes by name, beside all that is not private", function()
    local page = lamp "attributes(), attributes('margin'), references('supplier'), facetSummary('supplier')"
    assert.same({ code = "lamp", margin = 4 }, page.records[1].attributes)
    assert.same({ 9, "supplier" }, { page.records[1].references[1].pk, page.facets[1].reference })
    assert.same({ "trade" }, lists(lamp("prices()", "priceInPriceLists('trade')").records[1]))
    assert.same({ "basic", "trade", "cost" }, lists(shop:get("product", 1)))
    assert.same({ 1 }, matching(shop, "equals('margin', 5)"))
  end)

  it("cannot be searchable", function()
    fails("invalid_schema", "private",
      shop:define { schema = "product", attributes = { remark = { searchable = "text" } } })
    fails("invalid_schema", "private",
      shop:define { schema = "product", references = { supplier = { searchable = true } } })
  end)
end)
