local fixture = require "spec.catalog.fixture"
local sheets = require "spec.catalog.import.sheets"

local ok = fixture.ok
local import, product, prices, labels = sheets.import, sheets.product, sheets.prices, sheets.labels
local having, EXPORT = sheets.having, sheets.SHOPIFY

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

local function for_sale(colour, size)
  return sheets.codes("product", ("isTrue('in_stock'), %s, %s"):format(having(colour), having(size)))
end

describe("an import with variants", function()
  it("matches colour, size and stock on one variant", function()
    assert.equal("", sheets.notes(import(EXPORT)))
    assert.same({ "squall-jacket" }, for_sale("colour-red", "size-m"))
    assert.same({ {}, {} }, { for_sale("colour-red", "size-l"), for_sale("colour-red", "size-s") })
  end)

  it("writes on a variant its options, and what else differs from its product #file", function()
    ok(import(EXPORT))
    local jacket = product("squall-jacket")
    assert.same({ sku = "SQUALL-G-S", quantity = 3 }, jacket.variants[1].attributes)
    assert.same({ sku = "SQUALL-R-L", quantity = 0, in_stock = false }, jacket.variants[4].attributes)
    assert.same({ "colour-red", "size-l" }, labels("squall-jacket", "parameter", 4))
    assert.same({ "colour-blue", "size-l", "size-m" }, labels("tundra-parka", "parameter"))
  end)

  it("takes a product off sale when that is set on the product, until a feed restocks a variant #file", function()
    ok(import(EXPORT, { variants = true }))
    ok(shop:update("product", product("squall-jacket").pk, function(jacket) jacket.attributes.in_stock = false end))
    ok(import("sku,price\nSQUALL-R-M,99\n"))
    assert.same({}, for_sale("colour-red", "size-m"))
    ok(import("sku,stock\nSQUALL-R-M,2\n"))
    assert.same({ { "squall-jacket" }, {} }, { for_sale("colour-red", "size-m"), for_sale("colour-green", "size-m") })
  end)

  it("marks fields as varying when the first variants come, or when it is told to", function()
    ok(import("code,name,sku,stock\na,Pan,A-1,1\n"))
    assert.is_nil(shop:schema("product").attributes.in_stock.varies)
    ok(import("code,name,sku,stock\na,Pan,A-1,1\na,,A-2,0\n"))
    assert.same({ "a" }, sheets.codes("product", "equals('sku', 'A-2'), isFalse('in_stock')"))
    ok(import("code,name,sku,stock\na,Pan,A-1,1\n", { replace = true, variants = true }))
    assert.is_true(shop:schema("product").attributes.in_stock.varies)
  end)

  it("keeps what a script has given a variant, and gives it its image and title #file", function()
    local sheet = "Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Image\n"
    ok(import(sheet .. "book,Book,Title,Paper,9,paper.jpg\nbook,,,Cloth,19,cloth.jpg\n", { variants = true }))
    ok(shop:update("product", 1, function(book) book.variants[2].attributes = { pages = 300 } end))
    ok(import(sheet .. "book,Book,Title,Leather,49,\nbook,,,Cloth,19,new.jpg\n"))
    local variants = product("book").variants
    assert.same({ 3, 2, 300 }, { variants[1].id, variants[2].id, variants[2].attributes.pages })
    assert.same({ image = "new.jpg", title = "Cloth" }, variants[2].associated_data)
  end)

  it("leaves a product that is its own only variant without any #file", function()
    ok(import("code,name,sku,stock,price\na,Pan,A-1,2.5,5\n", { variants = true }))
    assert.same({ code = "a", name = "Pan", sku = "A-1", in_stock = true, quantity = "2.5" },
      product("a").attributes)
    assert.same({ nil, { "basic 5.00" } }, { product("a").variants, prices("a") })
    ok(import("code,name,sku,stock,price\na,,A-2,0,6\n"))
    assert.same({ "a" }, sheets.codes("product", "equals('sku', 'A-1'), greaterThan('quantity', 2)"))
    assert.same({ "basic/1 5.00", "basic/2 6.00" }, prices("a"))
  end)

  it("leaves alone a shop's own attributes that have the names of an import's #file", function()
    ok(import("code,name,Quantity,Visibility,Size,sku\na,A,6,hidden,S,A-S\na,,,,M,A-M\n",
      { map = { number = "Quantity", text = "Visibility", option = "Size" } }))
    ok(import("sku,stock\nA-M,3\n"))
    assert.same({ code = "a", name = "A", quantity = 6, visibility = "hidden", in_stock = true },
      product("a").attributes)
    assert.same({ 6, 6 }, sheets.of_variants("a", "quantity"))
  end)

  it("feeds variants that no sheet has made, and changes no more of them than it must", function()
    ok(shop:import {
      { schema = "product", attributes = {
        sku = { type = "string", unique = true, varies = true },
        in_stock = { type = "boolean", filterable = true, varies = true },
      } },
      { type = "product", attributes = { in_stock = true },
        variants = { { attributes = { sku = "S" } }, { attributes = { sku = "M" } } },
        prices = { { list = "basic", currency = "EUR", with_tax = 121, tax_rate = 21 } } },
    })
    assert.same({ product = { unchanged = { 1 } } }, sheets.outcomes(import("sku,price,stock\nM,121,yes\n")))
    ok(import("sku,price,stock\nM,242,no\n"))
    local tee = shop:get("product", 1)
    assert.same({ {}, { in_stock = true }, "FIRST_OCCURRENCE" },
      { tee.associated_data, tee.attributes, tee.price_handling })
    assert.same({ sku = "M", in_stock = false }, tee.variants[2].attributes)
    assert.same({ "121.00", "200.00", 2 },
      { tee.prices[1].with_tax, tee.prices[2].without_tax, tee.prices[2].inner_record })
  end)
end)
