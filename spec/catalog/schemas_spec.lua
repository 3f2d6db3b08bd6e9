local fixture = require "spec.catalog.fixture"

local ok, fails, matching = fixture.ok, fixture.fails, fixture.matching

local function schema_with(attributes)
  return { schema = "product", attributes = attributes }
end

local function product(pk, attributes)
  return { type = "product", pk = pk, attributes = attributes }
end

local PRICE = { list = "basic", currency = "EUR", with_tax = "1.00" }

after_each(fixture.clean_up)

describe("define", function()
  it("adds types, which are listed by name", function()
    local shop = fixture.open()
    assert.same({}, shop:types())
    assert.is_true(shop:define { schema = "product" })
    assert.is_true(shop:define { schema = "brand" })
    assert.same({ "brand", "product" }, shop:types())
    assert.equal(0, shop:count("product"))
  end)

  it("fills in the defaults", function()
    local schema = fixture.with {
      { schema = "product", references = { brand = {}, related = { target = "product" } },
        attributes = { code = { type = "string", unique = true }, weight = { type = "decimal" } } },
    }:schema("product")
    assert.equal(2, schema.price_places)
    assert.equal(2, schema.attributes.weight.places)
    assert.is_true(schema.attributes.code.filterable)
    assert.is_falsy(schema.attributes.weight.filterable)
    assert.equal("brand", schema.references.brand.target)
    assert.equal("product", schema.references.related.target)
  end)

  it("takes back what schema gave, and changes nothing", function()
    local shop = fixture.example_shop()
    local before = fixture.contents(shop)
    for _, name in ipairs(shop:types()) do
      ok(shop:define(shop:schema(name)))
    end
    assert.same(before, fixture.contents(shop))
  end)

  for problem, case in pairs {
    ["no name"] = { { attributes = {} }, "'schema' is missing" },
    ["a misspelt key"] = { { schema = "product", atributes = {} }, "atributes", "'attributes'" },
    ["an attribute without a type"] = { schema_with { code = {} }, "attributes.code", "type" },
    ["a misspelt type"] = { schema_with { code = { type = "strnig" } }, "attributes.code.type", "'string'" },
    ["a misspelt flag"] = { schema_with { code = { type = "string", uniqe = true } }, "uniqe", "'unique'" },
    ["a flag that is no boolean"] = { schema_with { code = { type = "string", unique = "yes" } }, "code.unique" },
    ["places on a string"] = { schema_with { code = { type = "string", places = 2 } }, "code.places" },
    ["a misspelt evolution"] = { { schema = "product", evolve = { "price" } }, "evolve[1]", "'prices'" },
  } do
    it("refuses a schema with " .. problem, function()
      local shop = fixture.open()
      fails("invalid_schema", { case[2], case[3] }, shop:define(case[1]))
      assert.same({}, shop:types())
    end)
  end
end)

describe("define on a type with entities", function()
  local shop
  local function definition(changes)
    local attributes = { colour = { type = "string" }, weight = { type = "decimal", places = 2 } }
    for name, attribute in pairs(changes) do
      attributes[name] = attribute
    end
    return schema_with(attributes)
  end

  before_each(function()
    shop = fixture.with {
      definition {},
      product(1, { colour = "red", weight = "2.25" }),
      product(2, { colour = "blue", weight = "1.50" }),
      product(3, { colour = "red" }),
    }
  end)

  it("indexes what becomes filterable", function()
    ok(shop:define(definition { colour = { type = "string", filterable = true } }))
    assert.same({ 1, 3 }, matching(shop, "equals('colour', 'red')"))
  end)

  it("indexes what becomes sortable", function()
    ok(shop:define(definition { weight = { type = "decimal", sortable = true } }))
    assert.same({ 2, 1, 3 }, fixture.keys(ok(shop:query("query(entities('product'), orderBy(ascending('weight')))"))))
  end)

  it("stops filtering by what is no longer filterable", function()
    ok(shop:define(definition { colour = { type = "string", filterable = true } }))
    ok(shop:define(schema_with { colour = { filterable = false } }))
    fails("invalid_query", "filterable", shop:query("query(entities('product'), filterBy(equals('colour', 'red')))"))
  end)

  it("keeps values and versions when a decimal gains places", function()
    ok(shop:define(definition { weight = { type = "decimal", places = 4, filterable = true } }))
    assert.equal("2.2500", shop:get("product", 1).attributes.weight)
    assert.equal(1, shop:get("product", 1).version)
    assert.same({ 2 }, matching(shop, "equals('weight', 1.5)"))
  end)

  for change, attributes in pairs {
    ["a type that the values do not have"] = { colour = { type = "integer" } },
    ["fewer places than a value has"] = { weight = { type = "decimal", places = 1 } },
    ["uniqueness of a value that repeats"] = { colour = { type = "string", unique = true } },
  } do
    it("refuses " .. change, function()
      local before = fixture.contents(shop)
      fails("invalid_schema", (next(attributes)), shop:define(definition(attributes)))
      assert.same(before, fixture.contents(shop))
    end)
  end

  it("refuses to seal a schema that leaves out an attribute in use", function()
    fails("invalid_schema", "weight",
      shop:define({ schema = "product", evolve = {}, attributes = { colour = { type = "string" } } },
        { replace = true }))
    assert.equal("2.25", shop:get("product", 1).attributes.weight)
  end)
end)

describe("define on a stored type", function()
  local STORED = {
    schema = "product", price_places = 3, search_language = "en", locales = { "de" }, private_lists = { "purchase" },
    synonyms = { { words = { "tent", "tipi" } } },
    attributes = {
      code = { type = "string", unique = true, sortable = true, searchable = "code" },
      weight = { type = "decimal", places = 3, filterable = true },
    },
    associated_data = { notes = { private = true } },
    references = { depot = { faceted = true, group = "region", attributes = { aisle = { type = "integer" } } } },
  }
  local shop, expected

  before_each(function()
    shop = fixture.with { STORED, product(1, { code = "A" }) }
    expected = shop:schema("product")
  end)

  it("changes only the options that it names, and a list as a whole", function()
    ok(shop:define {
      schema = "product", synonyms = { { words = { "pan", "skillet" } } },
      attributes = { weight = { sortable = true }, colour = { type = "string" } },
      references = { depot = { attributes = { aisle = { filterable = true } } } },
    })
    expected.synonyms = { { words = { "pan", "skillet" } } }
    expected.attributes.weight.sortable, expected.attributes.colour = true, { type = "string" }
    expected.references.depot.attributes.aisle.filterable = true
    assert.same(expected, shop:schema("product"))
  end)

  it("does the same as a line of an import", function()
    ok(shop:import(fixture.file("more.jsonl", { '{"schema": "product", "attributes": {"weight": {"places": null}}}' })))
    expected.attributes.weight.places = 2
    assert.same(expected, shop:schema("product"))
  end)

  it("switches any option off with false, and returns it to its default with null", function()
    local null = require("vitrine").null
    ok(shop:define {
      schema = "product", synonyms = false, locales = false, private_lists = null, price_places = null,
      attributes = { code = { searchable = false, sortable = null } }, references = { depot = { group = false } },
    })
    expected.synonyms, expected.locales, expected.private_lists, expected.price_places = nil, nil, nil, 2
    expected.attributes.code.searchable, expected.attributes.code.sortable = nil, nil
    expected.references.depot.group = nil
    assert.same(expected, shop:schema("product"))
  end)

  it("drops a decimal's places with its type", function()
    ok(shop:define { schema = "product", attributes = { weight = { type = "integer" } } })
    assert.same({ type = "integer", filterable = true }, shop:schema("product").attributes.weight)
  end)

  it("names the place of a slip", function()
    fails("invalid_schema", { "schema 'product': attributes.code.uniqe", "'unique'" },
      shop:define { schema = "product", attributes = { code = { uniqe = false } } })
    fails("invalid_schema", "given twice", shop:import(fixture.file("twice.jsonl",
      { '{"schema": "product", "attributes": {"code": {"unique": true, "unique": false}}}' })))
  end)

  it("replaces the schema when it is told to, and keeps the fields that have values", function()
    ok(shop:define({ schema = "product" }, { replace = true }))
    local schema = shop:schema("product")
    assert.same({ { code = expected.attributes.code }, {} }, { schema.attributes, schema.references })
    assert.is_nil(schema.synonyms)
    assert.equal("A", shop:get("product", 1).attributes.code)
  end)

  it("takes an option away on every back end", function()
    ok(shop:define { schema = "product", attributes = { weight = { filterable = false } } })
    fails("invalid_query", "filterable", shop:query("query(entities('product'), filterBy(isNull('weight')))"))
  end)
end)

describe("schema evolution", function()
  local NOVELTIES = {
    attributes = { attributes = { colour = "red" } },
    associated_data = { associated_data = { photos = { "a.jpg" } } },
    references = { references = { { name = "brand", pk = 1 } } },
    prices = { prices = { PRICE } },
    locales = { localized = { ["de-DE"] = { attributes = { name = "Zelt" } } } },
    hierarchy = { parent = 2 },
  }

  local function shop_that_evolves(evolve)
    return fixture.with {
      { schema = "product", evolve = evolve, prices = false, locales = { "en-US" },
        attributes = { name = { type = "string", localized = true } } },
    }
  end

  for kind, entity in pairs(NOVELTIES) do
    entity.type, entity.pk = "product", 1

    it("adds " .. kind .. " by default", function()
      local shop = shop_that_evolves(nil)
      local before = shop:schema("product")
      assert.equal(1, ok(shop:upsert(entity)))
      assert.not_same(before[kind], shop:schema("product")[kind])
    end)

    it("adds only " .. kind .. " if that is all it allows", function()
      local shop = shop_that_evolves { kind }
      for other_kind, other in pairs(NOVELTIES) do
        if other_kind ~= kind then
          fails("invalid_entity", other_kind, shop:upsert(other))
        end
      end
      assert.equal(1, ok(shop:upsert(entity)))
    end)

    it("adds no " .. kind .. " to a sealed schema", function()
      local shop = shop_that_evolves {}
      fails("invalid_entity", kind, shop:upsert(entity))
      assert.equal(0, shop:count("product"))
    end)
  end

  it("leaves prices and locales free in a sealed schema that does not mention them", function()
    local shop = fixture.with {
      { schema = "product", evolve = {}, attributes = { name = { type = "string", localized = true } } },
    }
    assert.equal(1, ok(shop:upsert(NOVELTIES.prices)))
    assert.equal(1, ok(shop:upsert(NOVELTIES.locales)))
  end)

  it("takes an attribute's type from its first value, and holds later ones to it", function()
    local shop = fixture.with {
      { schema = "product" },
      product(1, { code = "a", doors = 2, weight = 1.125, new = true, tags = { "x" }, ages = { from = 3, to = 9 } }),
    }
    assert.same({
      code = { type = "string" }, doors = { type = "integer" }, weight = { type = "decimal", places = 3 },
      new = { type = "boolean" }, tags = { type = "string", array = true }, ages = { type = "integer_range" },
    }, shop:schema("product").attributes)
    fails("invalid_entity", "doors", shop:upsert(product(2, { doors = "many" })))
  end)

  it("forgets what a refused write would have added", function()
    local shop = fixture.with { { schema = "product" } }
    fails("invalid_entity", "prices[1]",
      shop:upsert { type = "product", attributes = { colour = "red" }, prices = { { list = "basic" } } })
    assert.same({}, shop:schema("product").attributes)
  end)
end)
