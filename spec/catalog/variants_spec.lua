local fixture = require "spec.catalog.fixture"
local resty = require "vitrine.resty"
local vitrine = require "vitrine"

local fails, ok, matching = fixture.fails, fixture.ok, fixture.matching

local RED, BLUE, SMALL, LARGE, COTTON = 11, 12, 21, 22, 31
local PRICED = "priceInCurrency('EUR'), priceInPriceLists('vip', 'basic')"

local function option(pk)
  return { name = "option", pk = pk, group = math.floor(pk / 10) }
end

local function price(list, amount, variant)
  return { list = list, currency = "EUR", with_tax = amount, inner_record = variant }
end

local SCHEMA = {
  schema = "product",
  attributes = {
    name = { type = "string" },
    sku = { type = "string", unique = true, varies = true },
    in_stock = { type = "boolean", filterable = true, varies = true },
    grams = { type = "integer", filterable = true, sortable = true, varies = true },
    tags = { type = "string", array = true, filterable = true, varies = true },
  },
  associated_data = { picture = {}, story = { localized = true } },
  references = { brand = {}, option = { faceted = true, group = "option_group", varies = true } },
}

--- A red S at the shared price, a blue L that is sold out, and a red L for which only members have a price.
local TEE = {
  type = "product", pk = 1,
  attributes = { name = "Tee", in_stock = true, grams = 100, tags = { "new" } },
  references = { option(RED), option(COTTON) },
  variants = {
    { id = 7, attributes = { sku = "red-s" }, references = { option(SMALL) }, associated_data = { picture = "s.jpg" } },
    { id = 3, attributes = { sku = "blue-l", in_stock = false, grams = 300, tags = vitrine.array {} },
      references = { option(BLUE), option(LARGE) } },
    { id = 5, attributes = { sku = "red-l", grams = 300 }, references = { option(LARGE) } },
  },
  price_handling = "FIRST_OCCURRENCE",
  prices = { price("basic", 20), price("basic", 30, 3), price("vip", 25, 5) },
}

local MUG = {
  type = "product", pk = 2, attributes = { sku = "mug", in_stock = false, grams = 200 },
  references = { option(BLUE) }, prices = { price("basic", 22) },
}

describe("variants", function()
  local shop
  setup(function() shop = fixture.with { SCHEMA, TEE, MUG } end)
  teardown(fixture.clean_up)

  local function ask(filter, rest)
    return ok(shop:query(("query(entities('product'), filterBy(%s), %s)"):format(filter, rest)))
  end

  it("must pass all filters on one and the same", function()
    assert.same({ 1 }, matching(shop, "facet('option', 11, 22), isTrue('in_stock')"))
    assert.same({}, matching(shop, "facet('option', 12, 21)"))
    assert.same({}, matching(shop, "facet('option', 12), userFilter(isTrue('in_stock'))"))
    assert.same({}, matching(shop, PRICED .. ", isTrue('in_stock'), priceBetween(26, 40)"))
  end)

  it("inherit by attribute and by group, and an empty array is their own", function()
    assert.same({ 1 }, matching(shop, "equals('sku', 'blue-l'), facet('option', 31), isNull('tags')"))
    assert.same({}, matching(shop, "equals('sku', 'blue-l'), facet('option', 11)"))
    assert.same({ 1 }, matching(shop, "equals('sku', 'red-s'), equals('tags', 'new'), equals('grams', 100)"))
  end)

  it("make not() find one that fails, and anyVariant() speak of the product", function()
    assert.same({ 1, 2 }, matching(shop, "not(isTrue('in_stock'))"))
    assert.same({ 2 }, matching(shop, "not(anyVariant(isTrue('in_stock')))"))
    assert.same({ 1 }, matching(shop, "facet('option', 21), anyVariant(facet('option', 12))"))
    assert.same({}, matching(shop, "anyVariant(facet('option', 12), isTrue('in_stock'))"))
  end)

  it("give the selling price from those that match", function()
    local selling = ask(PRICED .. ", facet('option', 22)", "require(prices(NONE))").records[1].selling_price
    assert.same({ "25.00", "vip", 5, "30.00" },
      { selling.with_tax, selling.list, selling.inner_record, selling.highest.with_tax })
  end)

  it("fail a price constraint if neither they nor their product have a price", function()
    assert.same({ 1 }, matching(shop, "priceInPriceLists('vip'), equals('sku', 'red-l')"))
    assert.same({}, matching(shop, "priceInPriceLists('vip'), equals('sku', 'red-s')"))
  end)

  it("order their product by the matching value that comes first", function()
    assert.same({ 1, 2 }, fixture.keys(ask("", "orderBy(ascending('grams'))")))
    assert.same({ 1, 2 }, fixture.keys(ask("", "orderBy(descending('grams'))")))
    assert.same({ 2, 1 }, fixture.keys(ask("isFalse('in_stock')", "orderBy(ascending('grams'))")))
  end)

  it("count once in a facet, and on both sides of a negated one", function()
    local function counts(requirements)
      local found = {}
      for _, group in ipairs(ask("", "require(facetSummary(), " .. requirements .. ")").facets) do
        for _, facet in ipairs(group.facets) do found[facet.pk] = facet.count end
      end
      return found
    end
    assert.same({ [RED] = 1, [BLUE] = 2, [SMALL] = 1, [LARGE] = 1, [COTTON] = 1 }, counts "")
    assert.same({ [RED] = 2, [BLUE] = 1, [SMALL] = 1, [LARGE] = 1, [COTTON] = 1 },
      counts "facetGroupsNegation('option', 1)")
  end)

  it("put each different value, and the lowest or every offer, in a histogram", function()
    local response = ask(PRICED, "require(attributeHistogram(1, 'grams'), priceHistogram(1))")
    assert.same({ 3, 2 }, { response.attribute_histograms.grams.count, response.price_histogram.count })
    assert.equal(4, ask(PRICED, "require(priceHistogram(1, ALL_OFFERS))").price_histogram.count)
  end)

  it("are listed in their order, with what they end up with", function()
    local records = ask(PRICED .. ", userFilter(priceBetween(21, 26))",
      "require(variants(), attributes('name', 'grams'), associatedData(), prices(NONE))").records
    local listed = records[1].variants
    local first = listed[1]
    assert.same({ 7, false, { grams = 100 }, { picture = "s.jpg" }, "20.00" },
      { first.id, first.matches, first.attributes, first.associated_data, first.selling_price.with_tax })
    assert.same({ 3, 5, true }, { listed[2].id, listed[3].id, listed[3].matches })
    assert.equal("[]", vitrine.encode(records[2].variants))
    assert.same({ { id = 3, matches = true } },
      ask("equals('sku', 'blue-l')", "require(variants(MATCHING))").records[1].variants)
  end)

  describe("have a best one", function()
    local caps
    local function cap(pk, stocked, amounts)
      local variants, prices = {}, {}
      for id, amount in ipairs(amounts) do
        variants[id] = { attributes = { in_stock = stocked[id], color = id < 3 and "red" or "tan" } }
        prices[id] = price("basic", amount, id)
      end
      return { type = "product", pk = pk, variants = variants, price_handling = "FIRST_OCCURRENCE", prices = prices }
    end
    setup(function()
      caps = fixture.with {
        { schema = "product", attributes = { in_stock = SCHEMA.attributes.in_stock,
          color = { type = "string", searchable = "detail", varies = true } } },
        cap(1, { false, true, true }, { 10, 40, 30 }), cap(2, { false, false }, { 25, 20 }),
        cap(3, { false, true }, { 35, 35 }),
      }
    end)

    local function cards(filter, rest)
      local text = ("query(entities('product'), filterBy(%s), %s)"):format(filter, rest)
      local shown = {}
      for index, record in ipairs(ok(caps:query(text)).records) do
        assert.equal(1, #record.variants)
        local selling = record.selling_price or {}
        shown[index] = ("%d-%d %s"):format(record.pk, record.variants[1].id, selling.with_tax or "")
      end
      return shown
    end

    it("which is in stock if one that matches is, and which the price and its order are of", function()
      local by_price = "orderBy(priceAscending()), require(variants(BEST), prices(NONE))"
      assert.same({ "2-2 20.00", "1-3 30.00", "3-2 35.00" }, cards(PRICED, by_price))
      assert.same({ "1-1 10.00", "2-2 20.00" }, cards(PRICED .. ", userFilter(priceBetween(0, 26))", by_price))
      assert.same({ "2-2 20.00", "3-2 35.00", "1-2 40.00" }, cards(PRICED .. ", search('red')", by_price))
    end)

    it("which has the lowest id where there are no prices to go by", function()
      assert.same({ "1-2 ", "2-1 ", "3-2 " }, cards("", "require(variants(BEST))"))
      assert.same({ "1-3 ", "2-2 ", "3-2 " }, cards(PRICED, "require(variants(BEST))"))
    end)

    it("which is marked among all", function()
      local record = ok(caps:query("query(entities('product'), require(variants(), variants(BEST)))")).records[1]
      assert.same({ { id = 1, matches = true }, { id = 2, matches = true, best = true }, { id = 3, matches = true } },
        record.variants)
    end)
  end)

  it("are read as they were written by get, and by a query for everything else", function()
    local everything = "attributes(), associatedData(), references(), prices(ALL), dataInLanguage()"
    assert.same(TEE.variants, shop:get("product", 1).variants)
    assert.same(shop:get("product", 1), ask("equals('sku', 'red-s')", "require(" .. everything .. ")").records[1])
    assert.is_nil(shop:get("product", 2).variants)
    fails("invalid_entity", "partial", shop:upsert(ask("", "require(variants(), " .. everything .. ")").records[1]))
  end)

  it("are refused in a query where they mean nothing", function()
    for marked, phrases in pairs {
      ["require(distinct(^'grams'))"] = { "'grams'", "varies" },
      ["require(variants(^ALL))"] = { "BEST" },
      ["filterBy(^variants())"] = { "variants" },
      ["orderBy(^anyVariant(isTrue('in_stock')))"] = { "anyVariant" },
      ["filterBy(anyVariant(^priceInCurrency('EUR')))"] = { "priceInCurrency" },
      ["filterBy(referenceHavingAttribute('option', ^anyVariant(primaryKey(1))))"] = { "anyVariant" },
    } do
      fixture.refuses(shop, "query(entities('product'), " .. marked .. ")", phrases)
    end
  end)

  describe("are refused by entity, variant and field, and nothing changes, for", function()
    local function second(change)
      return function(tee) change(tee.variants[2]) end
    end
    for flaw, case in pairs {
      ["a repeated id"] = { second(function(variant) variant.id = 7 end), "variants[2]", "id 7" },
      ["an id below 1"] = { second(function(variant) variant.id = 0 end), "variants[2].id" },
      ["a price for one that is not there"] = {
        function(tee) tee.prices[2].inner_record = 4 end, "prices[2].inner_record", "variant 4" },
      ["taking away one that has a price"] = { function(tee) tee.variants[3] = nil end, "prices[3]", "variant 5" },
      ["an attribute that does not vary"] = {
        second(function(variant) variant.attributes.name = "Top" end), "variants[2].attributes.name", "varies" },
      ["a reference that does not vary"] = {
        second(function(variant) variant.references[1] = { name = "brand", pk = 1 } end), "variants[2]", "'brand'" },
      ["localized data"] = {
        second(function(variant) variant.associated_data = { story = "Once" } end), "variants[2]", "story" },
      ["prices of their own"] = { second(function(variant) variant.prices = {} end), "variants[2]", "prices" },
      ["a unique value on two of them"] = {
        second(function(variant) variant.attributes.sku = "red-s" end), "'sku'", "variant 3", "variant 7" },
      ["a unique value on one and on its product"] = {
        function(tee) tee.attributes.sku = "red-s" end, "'sku'", "variant 7" },
      ["a unique value that another product has"] = {
        second(function(variant) variant.attributes.sku = "mug" end), "variants[2].attributes.sku", "product 2" },
      ["a facet in another group"] = {
        second(function(variant) variant.references[1].group = 9 end), "option 12", "group 9" },
    } do
      it(flaw, function()
        local before = fixture.contents(shop)
        fails("invalid_entity", { "product 1", case[2], case[3], case[4] }, shop:update("product", 1, case[1]))
        assert.same(before, fixture.contents(shop))
      end)
    end
  end)
end)

describe("a schema with fields that vary", function()
  after_each(fixture.clean_up)

  it("gains them from the first variant that uses them", function()
    local shop = fixture.with { { schema = "product" }, { type = "product", attributes = { size = 1, name = "Tee" },
      variants = { { attributes = { size = 2 }, references = { { name = "colour", pk = 1 } } } } } }
    local schema = shop:schema("product")
    assert.is_true(schema.attributes.size.varies and schema.references.colour.varies)
    assert.is_falsy(schema.attributes.name.varies)
    assert.equal(1, shop:get("product", 1).variants[1].id)
  end)

  it("is refused if one is localized, has attributes, points into a tree, or is in use and loses the mark", function()
    local shop = fixture.with { SCHEMA, TEE, { schema = "category", hierarchy = true } }
    local function refuses(phrases, change)
      local schema = shop:schema("product")
      change(schema.attributes, schema.references)
      fails("invalid_schema", phrases, shop:define(schema))
    end
    refuses({ "title", "localized" }, function(attributes)
      attributes.title = { type = "string", localized = true, varies = true }
    end)
    refuses({ "store", "attributes" }, function(_, references)
      references.store = { varies = true, attributes = { stock = { type = "integer" } } }
    end)
    refuses({ "category", "hierarchy" }, function(_, references) references.category = { varies = true } end)
    refuses({ "product 1", "grams" }, function(attributes) attributes.grams.varies = false end)
  end)
end)

describe("a negated filter", function()
  after_each(fixture.clean_up)

  it("is not upset by another type whose field in the same place holds another kind of value", function()
    local records = {}
    for name, kind in pairs { product = "datetime_range", shelf = "integer", label = "string" } do
      records[#records + 1] = { schema = name, attributes = { a = { type = kind, filterable = true, varies = true } } }
    end
    for pk = 1, 30 do
      local range = { from = ("2020-01-%02dT00:00:00Z"):format(pk) }
      for name, value in pairs { product = range, shelf = -pk, label = "x" } do
        records[#records + 1] = { type = name, pk = pk, variants = { {}, { attributes = { a = value } } } }
      end
    end
    assert.same({ 29, 30 }, matching(fixture.with(records), "not(anyVariant(inRange('a', 2020-01-28T00:00:00Z)))"))
  end)
end)

describe("the two ends of a price slider", function()
  after_each(fixture.clean_up)

  it("must hold on one offer, also of a product without variants", function()
    local shop = fixture.with { { schema = "product" }, { type = "product", price_handling = "FIRST_OCCURRENCE",
      prices = { price("basic", 199, 1), price("basic", 219, 2) } } }
    local form = resty.form { min = resty.field.at_least(), max = resty.field.at_most() }
    local function between(min, max)
      return matching(shop, PRICED .. ", " .. tostring(form:filter(ok(form:read { min = min, max = max }))))
    end
    assert.same({}, between("200", "210"))
    assert.same({ 1 }, between("200", "220"))
    assert.same({}, matching(shop, PRICED .. ", priceBetween(200, null), userFilter(priceBetween(null, 210))"))
  end)
end)

describe("a field that comes to vary", function()
  after_each(fixture.clean_up)

  it("leaves a catalog that passes its check, and finds what it found", function()
    local shop = fixture.with {
      { schema = "product", references = { brand = { faceted = true } }, attributes = {
        tags = { type = "string", array = true, filterable = true },
        size = { type = "integer", filterable = true, varies = true } } },
      { type = "product", pk = 1, attributes = { tags = { "b", "a", "b" } },
        references = { { name = "brand", pk = 1 } },
        variants = { { id = 1, attributes = { size = 1 } }, { id = 2, attributes = { size = 2 } } } },
    }
    fixture.ok(shop:define { schema = "product", attributes = { tags = { varies = true } },
      references = { brand = { varies = true } } })
    assert.same({ 1 }, fixture.matching(shop, "equals('tags', 'a'), facet('brand', 1), equals('size', 2)"))
    fixture.ok(shop:check())
  end)
end)
