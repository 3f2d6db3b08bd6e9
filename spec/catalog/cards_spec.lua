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

describe("a card", function()
  teardown(fixture.clean_up)

  it("names its best variant among more than a word of them, whether or not their ids have gaps", function()
    local function product(pk, step)
      local variants, prices = {}, {}
      for i = 1, 150 do
        variants[i] = { id = 5 + i * step, attributes = { in_stock = i > 130 }, associated_data = { image = "p" .. i } }
        prices[i] = { list = "basic", currency = "EUR", with_tax = i == 140 and 1 or i, inner_record = 5 + i * step }
      end
      return { type = "product", pk = pk, variants = variants, price_handling = "FIRST_OCCURRENCE", prices = prices }
    end
    local shop = fixture.with {
      { schema = "product", attributes = { in_stock = { type = "boolean", filterable = true, varies = true } } },
      product(1, 1), product(2, 3),
    }
    local function ask(filter, content)
      return ok(shop:query(("query(entities('product'), filterBy(%s), require(%s))"):format(filter, content))).records
    end
    local PRICED = "priceInCurrency('EUR'), priceInPriceLists('basic')"

    local lowest = ask(PRICED, "prices(NONE)")
    assert.same({ 6, 8 }, { lowest[1].selling_price.inner_record, lowest[2].selling_price.inner_record })
    local best = ask(PRICED, "prices(NONE), variants(BEST), associatedData()")
    for index, id in ipairs { 145, 425 } do
      local selling, variant = best[index].selling_price, best[index].variants[1]
      assert.same({ id, id, "p140" }, { selling.inner_record, variant.id, variant.associated_data.image })
      assert.same({ "1.00", "150.00" }, { selling.with_tax, selling.highest.with_tax })
    end
    local unpriced = ask("", "variants(BEST)")
    assert.same({ 136, 398 }, { unpriced[1].variants[1].id, unpriced[2].variants[1].id })
  end)
end)
