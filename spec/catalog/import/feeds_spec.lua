local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"
local testing = require "vitrine.testing"

local ok, fails = fixture.ok, fixture.fails
local import, product, prices, labels = sheets.import, sheets.product, sheets.prices, sheets.labels

local EXPORT = [[
Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Barcode,Variant Inventory Tracker,Variant Inventory Qty,]]
  .. [[Variant Inventory Policy,Variant Price,Variant Compare At Price
tee,Tee,Size,S,TEE-S,'0101,shopify,4,deny,10,15
tee,,,M,TEE-M,'0102,shopify,1,continue,11,
tee,,,L,TEE-L,'0103,,,deny,12,
cap,Cap,Colour,Red,SHARED,,shopify,1,deny,5,
cap,,,Blue,SHARED,,shopify,1,deny,5,
mug,Mug,Title,Default Title,SHARED,,shopify,1,deny,7,
]]

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

local function in_stock(code)
  return sheets.of_variants(code, "in_stock")
end

describe("a feed", function()
  before_each(function() ok(import(EXPORT)) end)

  it("finds a variant by its SKU or barcode, and all that share it", function()
    local imported = import("sku,price,stock\nTEE-S,9,0\nSHARED,6,2\nSHARED,6,2\n")
    assert.same({ product = { changed = { 1, 2, 3 } } }, sheets.outcomes(imported))
    assert.same({ "basic/1 9.00", "basic/2 11.00", "basic/3 12.00", "compare_at/1 15.00" }, prices("tee"))
    assert.same({ { "basic/1 6.00", "basic/2 6.00" }, { "basic/1 6.00" } }, { prices("cap"), prices("mug") })
    assert.same({ false, true, true }, in_stock("tee"))
    ok(import("EAN;Qty;Price\n0101;3;8\n"))
    ok(import("sku,barcode,price\n,0102,20\n"))
    ok(import("code,barcode,price\ntee,0103,30\n"))
    ok(import("code,sku,price\ncap,SHARED,4\n"))
    assert.same({ "basic/1 8.00", "basic/2 20.00", "basic/3 30.00", "compare_at/1 15.00" }, prices("tee"))
    assert.same({ { "basic/1 4.00", "basic/2 4.00" }, { "basic/1 6.00" } }, { prices("cap"), prices("mug") })
    assert.same({ 3, { true, true, true } }, { shop:count("product"), in_stock("tee") })
    fails("invalid_entity", { "feed.csv:3: ", "also on line 2" }, import("sku,price\nTEE-S,1\nTEE-S,2\n"))
  end)

  it("changes nothing with blank cells, or with what is stored already", function()
    local commit = shop:info().commit
    for _, text in ipairs {
      "sku,price,stock\nTEE-S,,\nTEE-M,11.00,1\n",
      "code,sku,price,stock\ntee,TEE-S,,\nmug,,,\n",
      EXPORT:match("^.-\n") .. "tee,Tee,,,,,,,,,\n",
      EXPORT:match("^.-\n") .. "tee,,Size,M,TEE-M,,,,,,\n",
      EXPORT,
    } do
      assert.is_nil(sheets.outcomes(import(text)).product.changed, text)
    end
    assert.equal(commit, shop:info().commit)
    assert.is_nil(sheets.outcomes(import("sku,compare_at\nTEE-S,\n")).product.changed)
    ok(import("sku,compare_at\nTEE-S,0\n"))
    assert.same({ "basic/1 10.00", "basic/2 11.00", "basic/3 12.00" }, prices("tee"))
  end)

  it("leaves for sale what may be backordered, or is not counted", function()
    ok(import("sku,stock\nTEE-S,'-2\nTEE-M,0\nTEE-L,0\n"))
    assert.same({ false, true, true }, in_stock("tee"))
    ok(import("sku,stock,later\nTEE-M,0,no\nTEE-L,out of stock,\n", { map = { backorder = "later" } }))
    assert.same({ { false, false, false }, false }, { in_stock("tee"), product("tee").attributes.in_stock })
  end)

  it("adds nothing without a name, and names the rows that it did not find", function()
    local imported = ok(import("sku,price\nNEW,1\nTEE-S,2\n"))
    assert.same({ { source = sheets.path, line = 2, name = "NEW" } }, imported:missing())
    imported = ok(import("code,sku,price\ntee,TEE-XL,1\nhat,HAT,2\n"))
    assert.same({ "TEE-XL", "hat" }, { imported:missing()[1].name, imported:missing()[2].name })
    assert.equal("999", ok(import("barcode,price\n999,1\n")):missing()[1].name)
    assert.same({ 3, 4 }, { shop:count("product"), #prices("tee") })
    assert.equal("NEW", ok(import("sku,name,price\nNEW,New,1\nTEE-S,Tee,2\n",
      { update_only = true })):missing()[1].name)
    assert.same({ 4 }, sheets.outcomes(import("sku,name,price\nNEW,New,1\nTEE-S,Tee,2\n")).product.added)
  end)

  it("means by a product's code all its variants that have no row of their own", function()
    ok(import("sku,price\ntee,20\nTEE-M,21\n"))
    assert.same({ "basic/1 20.00", "basic/2 21.00", "basic/3 20.00", "compare_at/1 15.00" }, prices("tee"))
    ok(import("code,stock\ncap,0\n"))
    assert.same({ false, false }, in_stock("cap"))
  end)

  it("gives variants its own columns, also one that was the product's until then", function()
    ok(import("code,name,shelf\ntee,Tee,1\n", { map = { number = "shelf" } }))
    ok(import("sku,shelf,published\nTEE-M,2,no\n", { map = { number = "shelf" } }))
    assert.same({ 1, 2, 1 }, sheets.of_variants("tee", "shelf"))
    assert.same({ [2] = false }, sheets.of_variants("tee", "published"))
  end)

  it("deletes nothing under sync", function()
    assert.matches("deleted nothing", sheets.notes(import("sku,price\nTEE-S,1\n", { sync = true, delete_limit = 100 })))
    assert.equal(3, shop:count("product"))
  end)

  it("does not rename a product after one of its variants", function()
    assert.matches("rows of variants: name", sheets.notes(import("sku,name,price\nTEE-S,Tee S,1\n")))
    assert.same({ "Tee", 4 }, { product("tee").attributes.name, #prices("tee") })
  end)

  it("takes the facet of a variant that is removed", function()
    ok(import("code,name,sku,price\ntee,Tee,TEE-S,10\ntee,,TEE-L,12\n"))
    assert.same({ "size-l", "size-s" }, labels("tee", "parameter"))
    assert.same({}, sheets.codes("product", sheets.having("size-m")))
  end)

  it("adds up Shopify's inventory over its locations", function()
    local imported = ok(import([[
Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Location,Available (not editable),On hand (current)
tee,Old title,Size,S,TEE-S,,,Shop,-1,0
tee,Old title,Size,S,TEE-S,,,Depot,1,1
cap,Cap,Colour,Blue,SHARED,,,Shop,not stocked,not stocked
cap,Cap,Colour,Red,SHARED,,,Shop,not stocked,not stocked
cap,Cap,Colour,Red,SHARED,,,Depot,2,2
hat,Hat,Title,Default Title,,,,Shop,1,1
]]))
    assert.same({ { false, true, true }, { true, false } }, { in_stock("tee"), in_stock("cap") })
    assert.same({ "Tee", 4, "hat" }, { product("tee").attributes.name, #prices("tee"), imported:missing()[1].name })
    ok(import("Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Shop,Depot\ntee,Tee,Size,S,TEE-S,,,0,3\n"))
    assert.same({ true, true, true }, in_stock("tee"))
  end)
end)

describe("a price in a sheet #file", function()
  local function periods(code)
    local shown = {}
    for i, price in ipairs(product(code).prices) do
      local validity = price.validity or {}
      shown[i] = ("%s %s..%s"):format(price.with_tax, validity.from or "", validity.to or "")
    end
    return shown
  end

  it("is today's, and leaves those of other times", function()
    testing.fix_now("2030-01-15T12:00:00Z")
    finally(testing.fix_now)
    ok(import("code,price\na,1\nb,1\n"))
    local later = { list = "basic", currency = "EUR", with_tax = 9, validity = { from = "2030-02-01T00:00:00Z" } }
    local earlier = { list = "basic", currency = "EUR", with_tax = 2, validity = { to = "2030-01-31T23:59:59Z" } }
    ok(shop:update("product", 1, function(a) a.prices = { later, earlier } end))
    ok(shop:update("product", 2, function(b) b.prices = { later } end))
    ok(import("code,price\na,5\nb,6\n"))
    assert.same({ "9.00 2030-02-01T00:00:00+00:00..", "5.00 ..2030-01-31T23:59:59+00:00" }, periods("a"))
    assert.same({ "9.00 2030-02-01T00:00:00+00:00..", "6.00 ..2030-01-31T23:59:59+00:00" }, periods("b"))
  end)

  it("is in the list that its column is named for, and never below zero", function()
    ok(import("code,price,price.member,Price.B2B,PRICE.COST\na,10,9,8,7\n"))
    assert.same({ "B2B 8.00", "basic 10.00", "cost 7.00", "member 9.00" }, prices("a"))
    for _, column in ipairs { "price", "compare_at", "price.member" } do
      fails("invalid_entity", { "feed.csv:2: " .. column, "below zero" }, import("code," .. column .. "\na,-5\n"))
    end
  end)

  it("is reported if the catalog has only other currencies", function()
    assert.equal("", sheets.notes(import("code,price\na,1\n", { currency = "USD" })))
    assert.matches("prices in USD and none in EUR", sheets.notes(import("code,price\nb,1\n")))
    assert.equal("", sheets.notes(import("code,price\na,1\n")))
  end)
end)

describe("a sheet's cells #file", function()
  it("lose the apostrophe that guards them from a spreadsheet", function()
    ok(import("code,name,range,low,sku\na,'=Pan,'-30°,'-1.5,'007\nb,'70s lamp,'+5°,'2,\n",
      { map = { option = "range", number = "low" } }))
    assert.same({ code = "a", name = "=Pan", low = "-1.5", sku = "007" }, product("a").attributes)
    assert.same({ "'70s lamp", "-30°" }, { product("b").attributes.name, shop:get("parameter", 1).attributes.name })
  end)

  it("are refused as identifiers once a spreadsheet has rounded them", function()
    for _, row in ipairs { "a,x,5E+12", "a,5e+12,1", '"5,9E+12",x,1' } do
      fails("invalid_entity", "lost digits", import("code,sku,barcode\n" .. row .. "\n"))
    end
  end)

  it("are barcodes and IDs still, once a spreadsheet has given them decimals or thousands", function()
    ok(import('id,availability,gtin\na,in stock,"4,006,381,333,931"\nb,in stock,40063813.0\n'))
    assert.same({ "4006381333931", "40063813" }, { product("a").attributes.barcode, product("b").attributes.barcode })
    ok(import("ID,Type,Name,Regular price,Parent\n7.0,variable,Hat,,\n8.0,variation,Hat,5,id:7\n"))
    assert.same({ "basic/1 5.00" }, prices("id:7"))
  end)

  it("may have HTML's entities in names", function()
    ok(import("code,brand,tags,finish\na,M&amp;M,Black &amp; White,Black &amp; White; R&D;Matt\n"
      .. "b,M&#38;M,Caf&eacute;,Red&Blue;Green\n", { map = { facet = "finish" } }))
    assert.same({ { "café" }, { "finish-green", "finish-red-blue" } }, { labels("b", "tag"), labels("b", "parameter") })
    assert.same({ "finish-black-white", "finish-matt", "finish-r-d" }, labels("a", "parameter"))
    assert.same({ "Black & White", 1 }, { shop:get("tag", 1).attributes.name, shop:count("brand") })
  end)

  it("give slugs without signs, but leave those that there are", function()
    ok(import("code,brand\na,Norda\n"))
    ok(shop:update("brand", 1, function(brand) brand.attributes = { name = "Old®", code = "old®" } end))
    ok(import("code,brand\na,Old®\nb,Norda®\nc,Fjäll™ – 1½″\n"))
    assert.same({ "old®", "norda", "fjäll-11-2" }, sheets.codes("brand"))
  end)

  it("give names that sort as people expect", function()
    ok(import("code,name,brand\na,Pan 10,Zinnia\nb,pan 9,Élan\nc,Mug,birch\n"))
    assert.same({ "c", "b", "a" }, sheets.codes("product", nil, "ascending('name')"))
    assert.same({ "birch", "élan", "zinnia" }, sheets.codes("brand", nil, "ascending('name')"))
  end)

  it("widen a number that was whole", function()
    local options = { map = { number = "weight" } }
    ok(import("code,weight\na,2\n", options))
    ok(import("code,weight\nb,1.5\n", options))
    ok(import("code,weight\nc,0.125\n", options))
    assert.same({ "2.000", "1.500" }, { product("a").attributes.weight, product("b").attributes.weight })
    assert.same({ "c", "b", "a" }, sheets.codes("product", nil, "ascending('weight')"))
  end)

  it("give options a position: sizes first, and then numbers by value", function()
    local sizes = { "XXS", "Extra small", "S", "S/M", "Medium", "L (44)", "X-Large", "2XL", "XXXL",
      "-30°", "3/4", "8", "9,5", "10", "10½", "EU 42", "58 cm", "0.75 l", "1,000 ml", "1.5kg" }
    local rows = { "code;size", "other;One size" }
    for i, size in ipairs(sizes) do
      table.insert(rows, 2, i .. ";" .. size)
    end
    ok(import(table.concat(rows, "\n"), { map = { option = "size" } }))
    local sorted = {}
    for record in shop:each("query(entities('parameter'), orderBy(ascending('position')), require(attributes()))") do
      sorted[#sorted + 1] = record.attributes.position and record.attributes.name
    end
    assert.same(sizes, sorted)
  end)

  it("fill a language for each column that names one", function()
    local sheet = "code,name,name.de,description.pt_br\na,Mug,Becher,Caneca\n"
    assert.matches("Left out: .*name.de.*%-%-language", sheets.notes(import(sheet)))
    ok(import("code,name\nb,Pan\n"))
    ok(import(sheet, { language = "en" }))
    assert.same({ "Mug", "Becher", "Caneca", "Pan" }, {
      product("a").localized.en.attributes.name, product("a").localized.de.attributes.name,
      product("a").localized["pt-BR"].associated_data.description, product("b").localized.en.attributes.name,
    })
    ok(import("code,Titel\nb,Pfanne\n", { map = { ["name.de"] = "Titel" } }))
    assert.equal("Pfanne", product("b").localized.de.attributes.name)
  end)
end)

describe("a Shopify export #file", function()
  it("has no facet for the option Title", function()
    ok(import("Handle,Title,Option1 Name,Option1 Value,Variant Price\nbook,Book,Title,Paper,9\nbook,,,Cloth,19\n"))
    assert.same({ { "basic/1 9.00", "basic/2 19.00" }, 0 }, { prices("book"), shop:count("parameter") })
    assert.same({ title = "Cloth" }, product("book").variants[2].associated_data)
  end)

  it("says so if it has no quantities, and keeps the policy for a feed", function()
    local imported = import("Handle,Title,Variant SKU,Variant Inventory Policy,Variant Price\na,A,A-1,continue,1\n")
    assert.matches("no quantities", sheets.notes(imported))
    assert.is_nil(product("a").attributes.in_stock)
    ok(import("sku,stock\nA-1,0\n"))
    assert.is_true(product("a").attributes.in_stock)
  end)
end)

describe("a sheet's texts #file", function()
  local function roles(entity_type)
    local schema, found = shop:schema(entity_type), {}
    for _, part in ipairs { "attributes", "associated_data", "references" } do
      for name, definition in pairs(schema[part]) do
        found[name] = definition.searchable
      end
    end
    return { schema.search_language, found }
  end

  it("are searchable, in English unless another language is named", function()
    ok(import(sheets.SHOPIFY))
    assert.same({ "en", { name = "name", description = "html", sku = "code", barcode = "code", brand = true,
      category = "kind", product_type = "kind", tag = true, parameter = true } }, roles("product"))
    ok(import(sheets.SHOPIFY, { language = "de" }))
    ok(import(sheets.SHOPIFY))
    assert.same({ "de", { name = "name" } }, roles("brand"))
    assert.same({ "de", "code" }, { roles("product")[1], roles("product")[2].sku })
    fails("invalid_schema", "locale", import(sheets.SHOPIFY, { language = "in German" }))
  end)

  it("become so in a catalog that has been without search", function()
    ok(shop:define { schema = "product" })
    ok(import("code,name,brand\nA-1,Pan,Oblaka\n"))
    assert.same({ "en", { code = "code", name = "name", brand = true } }, roles("product"))
    ok(import("code,name,brand\nA-1,Pan,Oblaka\n", { language = "cs" }))
    assert.same({ { "cs", { code = "code", name = "name", brand = true } }, { "cs", { name = "name" } } },
      { roles("product"), roles("brand") })
  end)
end)

describe("a catalog file, given as a source #file", function()
  it("is told for what it is", function()
    local path = fixture.folder() .. "/copy.vitrine"
    ok(import("code\na\n"))
    ok(shop:backup(path))
    fails("invalid_file", { "this is a catalog", "vitrine export" }, shop:import(path))
    fails("invalid_file", "this is a catalog", import(scratch.read(path)))
  end)
end)
