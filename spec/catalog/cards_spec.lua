local fixture = require "spec.catalog.fixture"
local vitrine = require "vitrine"

local ok = fixture.ok

describe("the entities that a page names", function()
  local shop
  local function brand(pk, name, published)
    return { type = "brand", pk = pk, attributes = { name = name, code = "b" .. pk, published = published },
      localized = { de = { attributes = { motto = name .. "!" } } } }
  end
  local function product(pk, brand_pk)
    return { type = "product", pk = pk, references = { { name = "brand", pk = brand_pk } } }
  end
  before_each(function()
    shop = fixture.with {
      { schema = "brand", attributes = { published = { type = "boolean" } } },
      { schema = "product", references = { brand = { faceted = true } } },
      brand(1, "Ash"), brand(2, "Elm"), product(1, 1), product(2, 2), product(3, 1000000),
    }
  end)
  after_each(fixture.clean_up)

  --- Asks twice, as tables and as JSON, since the first answer leaves what it has written to the second.
  local function entities(content, more)
    local text = ("query(entities('product'), require(facetSummary(%s)%s))"):format(content, more or "")
    local first, found = ok(shop:query(text)), {}
    for _ = 1, 2 do
      assert.same(first, ok(shop:query(text)))
      assert.same(first, vitrine.decode(ok(shop:query_json(text))))
    end
    for index, facet in ipairs(first.facets[1].facets) do found[index] = facet.entity or false end
    return found
  end

  local function names(more)
    local found = entities("attributes('name')", more)
    for index, entity in ipairs(found) do found[index] = entity and entity.attributes.name end
    return found
  end

  it("follow each change to their own type", function()
    assert.same({ "Ash", "Elm", false }, names())
    ok(shop:upsert(brand(1, "Oak")))
    assert.same({ "Oak", "Elm", false }, names())
    ok(shop:upsert(brand(1000000, "Yew")))
    assert.same({ "Oak", "Elm", "Yew" }, names())
    ok(shop:delete("brand", 2))
    assert.same({ "Oak", false, "Yew" }, names())
    ok(shop:upsert(brand(1, "Oak", false)))
    assert.same({ false, false, "Yew" }, names())
    assert.same({ "Oak", false, "Yew" }, names(", withUnpublished()"))
    assert.same({ false, false, "Yew" }, names())
  end)

  it("have what each query asks for", function()
    assert.same({ name = "Ash" }, entities("attributes('name')")[1].attributes)
    assert.same({ code = "b1" }, entities("attributes('code')")[1].attributes)
    assert.same({ code = "b1", name = "Ash" }, entities("attributes()")[1].attributes)
    assert.equal("Ash!", entities("attributes(), dataInLanguage('de')")[1].localized.de.attributes.motto)
    assert.same({}, entities("attributes(), dataInLanguage('fr')")[1].localized)
  end)

  it("lose an attribute that has been made private", function()
    assert.equal("b1", entities("attributes()")[1].attributes.code)
    local schema = ok(shop:schema "brand")
    schema.attributes.code.private = true
    ok(shop:define(schema))
    assert.same({ name = "Ash" }, entities("attributes()")[1].attributes)
  end)
end)
