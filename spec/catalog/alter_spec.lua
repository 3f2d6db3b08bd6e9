local fixture = require "spec.catalog.fixture"

local ok, fails = fixture.ok, fixture.fails

local shop
before_each(function()
  shop = fixture.with {
    { schema = "product", evolve = {},
      attributes = {
        doors = { type = "integer", filterable = true }, name = { type = "string", localized = true },
        ean = { type = "string", unique = true, varies = true }, brand = { type = "string" },
      },
      associated_data = { photo = {} },
      references = {
        brand = { faceted = true, attributes = { rank = { type = "integer" } } },
        size = { faceted = true, varies = true },
      } },
    { type = "product", pk = 1, attributes = { doors = 2 }, associated_data = { photo = { width = 3 } },
      localized = { de = { attributes = { name = "Zelt" } } },
      references = { { name = "brand", pk = 4, attributes = { rank = 1 } }, { name = "brand", pk = 5 } },
      variants = { { attributes = { ean = "11" }, references = { { name = "size", pk = 7 } } } } },
    { type = "product", pk = 2 },
  }
end)
after_each(fixture.clean_up)

describe("a field of a type that has entities", function()
  it("is renamed, wherever its values are", function()
    for old, new in pairs {
      doors = "gates", name = "title", ean = "gtin", photo = "image", size = "fit", rank = "priority",
    } do
      ok(shop:rename_field("product", old, new))
    end
    ok(shop:rename_field("product", "references.brand", "maker"))
    local tent = shop:get("product", 1)
    assert.same({ { gates = 2 }, { image = { width = 3 } }, { title = "Zelt" } },
      { tent.attributes, tent.associated_data, tent.localized.de.attributes })
    assert.same({ name = "maker", pk = 4, attributes = { priority = 1 } }, tent.references[1])
    assert.same({ 1 },
      fixture.matching(shop, "equals('gates', 2), equals('gtin', '11'), facet('fit', 7), facet('maker', 5)"))
    assert.equal("brand", shop:schema("product").references.maker.target)
    ok(shop:check())
  end)

  it("is dropped with its values", function()
    ok(shop:transaction(function(tx)
      for _, name in ipairs { "doors", "name", "ean", "photo", "size", "references.brand.attributes.rank" } do
        tx:drop_field("product", name)
      end
      assert.same({ name = "brand", pk = 4 }, tx:get("product", 1).references[1])
      tx:drop_field("product", "references.brand")
    end))
    local tent = shop:get("product", 1)
    assert.same({ {}, {}, {}, {} }, { tent.attributes, tent.associated_data, tent.references, tent.localized })
    assert.same({ brand = { type = "string" } }, shop:schema("product").attributes)
    ok(shop:check())
  end)

  it("is widened to a decimal, to more places and to an array", function()
    ok(shop:widen_field("product", "doors", { type = "decimal", places = 1 }))
    ok(shop:widen_field("product", "doors", { places = 3, array = true }))
    ok(shop:widen_field("product", "ean", { array = true }))
    local tent = shop:get("product", 1)
    assert.same({ { "2.000" }, { "11" } }, { tent.attributes.doors, tent.variants[1].attributes.ean })
    assert.same({ {}, { 1 } }, { shop:get("product", 2).attributes, fixture.matching(shop, "equals('doors', 2)") })
  end)

  it("is not dropped by a definition that leaves it out #file", function()
    local schema = shop:schema("product")
    schema.attributes.doors = nil
    fails("invalid_schema", "doors", shop:define(schema, { replace = true }))
    schema.evolve = nil
    ok(shop:define(schema, { replace = true }))
    assert.same({ type = "integer", filterable = true }, shop:schema("product").attributes.doors)
  end)

  it("stays as it is where that is unclear or would lose something #file", function()
    local before = fixture.contents(shop)
    fails("not_found", "did you mean 'doors'?", shop:drop_field("product", "dors"))
    fails("not_found", "did you mean 'product'?", shop:drop_field("products", "doors"))
    fails("invalid_schema", "attributes.brand or references.brand", shop:drop_field("product", "brand"))
    fails("invalid_schema", "is taken", shop:rename_field("product", "doors", "name"))
    fails("invalid_schema", "", shop:rename_field("product", "doors", ""))
    fails("invalid_schema", "cannot be widened", shop:widen_field("product", "name", { type = "decimal" }))
    fails("invalid_schema", "cannot be widened", shop:widen_field("product", "doors", { type = "string" }))
    fails("invalid_schema", "no attribute", shop:widen_field("product", "photo", { array = true }))
    assert.same(before, fixture.contents(shop))
    ok(shop:widen_field("product", "doors", { places = 2 }))
    fails("invalid_schema", "fewer", shop:widen_field("product", "doors", { places = 1 }))
  end)
end)
