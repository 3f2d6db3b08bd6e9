local fixture = require "spec.catalog.fixture"

local ok = fixture.ok

describe("the id of a variant that has gone", function()
  local shop
  local function cap(...)
    local variants = {}
    for i, id in ipairs { ... } do variants[i] = { id = id } end
    return { type = "product", pk = 1, variants = variants }
  end
  local function add_variant(catalog)
    ok(catalog:update("product", 1, function(product)
      product.variants = product.variants or {}
      table.insert(product.variants, {})
    end))
    local product = catalog:get("product", 1)
    return product.variants[#product.variants].id, product.last_variant_id
  end

  before_each(function()
    shop = fixture.open()
    ok(shop:import { { schema = "product" }, cap(1, 2, 7) })
  end)
  after_each(fixture.clean_up)

  it("is not given again after an update, an upsert or an import has taken it away", function()
    ok(shop:update("product", 1, function(product) table.remove(product.variants) end))
    assert.same({ 8 }, { add_variant(shop) })
    ok(shop:upsert(cap(1)))
    assert.same({ 9 }, { add_variant(shop) })
    ok(shop:import { cap() })
    assert.equal(1, #ok(shop:import { cap() }):unchanged("product"))
    assert.same({ 10 }, { add_variant(shop) })
  end)

  it("is remembered through a new schema and an export", function()
    ok(shop:upsert(cap(1)))
    ok(shop:define { schema = "product", price_places = 3 })
    local copy = fixture.open()
    ok(copy:import(fixture.file("all.jsonl", fixture.contents(shop))))
    assert.same({ 8, 8 }, { add_variant(shop), (add_variant(copy)) })
  end)
end)
