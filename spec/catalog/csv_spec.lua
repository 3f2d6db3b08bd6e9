local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"

local ok, fails = fixture.ok, fixture.fails
local import, product, prices, labels = sheets.import, sheets.product, sheets.prices, sheets.labels
local replaced, EXPORT = sheets.replaced, sheets.SHOPIFY

local shop, path
before_each(function()
  shop = sheets.begin()
  path = sheets.path
end)
after_each(fixture.clean_up)

describe("a Shopify export", function()
  before_each(function()
    assert.same({ schemas = 7, entities = 47, ignored_columns = { "Variant Grams" } }, import(EXPORT))
  end)

  it("gives products with their variants, and compare-at prices that are not for sale", function()
    local tent = product("ridge-tent")
    assert.same({ code = "ridge-tent", name = "Ridge tent", published = true, in_stock = true, backorder = false },
      tent.attributes)
    assert.same({ "RIDGE-1", "RIDGE-2" }, sheets.of_variants("ridge-tent", "sku"))
    assert.same({
      description = "A light tent for high camps.\nIt pitches in five minutes.",
      images = { "https://example.com/ridge-tent.jpg", "https://example.com/ridge-tent-inside.jpg" },
    }, tent.associated_data)
    assert.same({ "basic/1 229.00", "basic/2 289.00", "compare_at/2 319.00" }, prices("ridge-tent"))
    assert.same({ "FIRST_OCCURRENCE", false }, { tent.price_handling, tent.prices[3].sellable })
    assert.is_false(product("tundra-parka").attributes.in_stock)
    assert.is_false(product("summit-tent").attributes.published)
  end)

  it("gives facets and a tree", function()
    assert.same({ "colour-green", "colour-red", "size-l", "size-m", "size-s" }, labels("squall-jacket", "parameter"))
    assert.same({}, labels("meadow-tent", "parameter"))
    assert.same({ "lightweight", "waterproof" }, labels("squall-jacket", "tag"))
    assert.same({ "jacket" }, labels("squall-jacket", "product_type"))
    assert.same({ 1, 3 }, fixture.matching(shop, [[
      withinHierarchy('category', entityHaving(equals('code', 'camping-hiking'))),
      priceInCurrency('EUR'), priceInPriceLists('basic'), priceBetween(200, 700),
      not(facet('brand', entityHaving(equals('name', 'Tarnwick'))))]]))
  end)

  it("updates the same products when it is newer, and keeps what it has no column for", function()
    local before = product("squall-jacket")
    ok(shop:update("product", before.pk, function(jacket)
      jacket.attributes.rating = 5
      table.insert(jacket.prices, { id = 90, list = "member", currency = "EUR", with_tax = 99, inner_record = 1 })
      table.insert(jacket.prices, { id = 91, list = "member", currency = "EUR", with_tax = 88, inner_record = 4 })
    end))
    ok(import([[
URL handle,Title,Vendor,Tags,Option1 name,Option1 value,Option2 name,Option2 value,SKU,Price,Compare-at price
new-cap,Cap,OBLAKA,,Title,Default Title,,,'007,9,0.00
squall-jacket,Squall II,Oblaka,Waterproof,Colour,Red,Size,L,NEW-SKU,119.00,
squall-jacket,,,,,Yellow,,L,,159.00,
]]))
    local after = product("squall-jacket")
    assert.same({ before.pk, "Squall II", 5 }, { after.pk, after.attributes.name, after.attributes.rating })
    assert.same({ "basic/4 119.00", "basic/5 159.00", "member/4 88.00" }, prices("squall-jacket"))
    assert.same({ "colour-red", "colour-yellow", "size-l" }, labels("squall-jacket", "parameter"))
    assert.same({ "waterproof" }, labels("squall-jacket", "tag"))
    assert.same({ "coats-jackets" }, labels("squall-jacket", "category"))
    assert.same({ "basic/1 9.00" }, prices("new-cap"))
    assert.same({ "007" }, sheets.of_variants("new-cap", "sku"))
    assert.same({ 9, 3 }, { shop:count("product"), shop:count("brand") })
  end)

  it("takes new prices from a sheet that names only some variants", function()
    ok(import("code,sku,price\nridge-tent,RIDGE-2,279\n"))
    assert.same({ "basic/1 229.00", "basic/2 279.00", "compare_at/2 319.00" }, prices("ridge-tent"))
    ok(import("code,price\nmeadow-tent,400\n"))
    assert.same({ "basic/1 400.00" }, prices("meadow-tent"))
  end)

  it("may come in parts, and replace the catalog", function()
    local header = EXPORT:match("^.-\n")
    local first = scratch.write(path, header .. EXPORT:match("\n(meadow.-\n)"))
    local second = scratch.write(path .. "2.CSV", header .. EXPORT:match("\n(squall.-\n)"))
    ok(shop:import({ first, second, first }, { currency = "EUR", replace = true }))
    assert.same({ 2, 1 }, { shop:count("product"), shop:count("brand") })
    fails("invalid_file", "empty", import(header, { replace = true }))
  end)
end)

describe("a plain sheet #file", function()
  it("has its columns named by a map", function()
    ok(shop:import("examples/csv/sheet.csv", { currency = "czk", map = {
      code = "item no", name = "Article", brand = "Maker", category = "Group", facet = { "Colour" },
      number = "Weight (kg)", ["price.member"] = "Club price",
    } }))
    assert.same({ code = "A-101", name = 'Pan, 10"', weight_kg = "0.48" }, product("A-101").attributes)
    assert.equal("7.25", product("B-200").attributes.weight_kg)
    assert.same({ "basic 1299.00", "member 1199.00" }, prices("B-200"))
    assert.same({ "NONE", "CZK" }, { product("B-200").price_handling, product("B-200").prices[1].currency })
    assert.same({ "colour-red" }, labels("B-200", "parameter"))
  end)

  it("gives the clean file's catalog however it was saved", function()
    local clean = 'Code,Name,Brand,Price\na,"Pan, 10""\nwide",Café,1299.5\nb,Mug,Café,3\n'
    ok(import(clean))
    local expected = fixture.data(shop)
    for _, saved in ipairs {
      { "\239\187\191" .. clean:gsub("\n", "\r\n") },
      { (clean:gsub("\n", "\r")) },
      { 'sep=;\nOur "best" prices, spring\n;;;\n CODE ;name;BRAND;price\n\na;"Pan, 10""\nwide";Café;1.299,50 €\n;;;\n'
        .. "b;Mug;caFE\204\129;3,-" },
      { 'code\tname\tbrand\tprice\t\na\t"Pan, 10""\nwide"\tCafé\t1\194\160299.50\t\nb\tMug\tCafé\tEUR 3\t\n' },
      { replaced(clean, "b,", "Code,Name,Brand,Price\nb,") },
      { (clean:gsub("é", "\233")), { encoding = "windows-1252" } },
      { "\255\254" .. clean:gsub("é", "\233"):gsub(".", "%0\0"), { encoding = "utf-16" } },
    } do
      ok(import(saved[1], { replace = true, encoding = (saved[2] or {}).encoding }))
      assert.same(expected, fixture.data(shop), saved[1])
    end
  end)

  it("has variants in rows with one code, wherever they stand", function()
    ok(import('code,name,size,price,stock\na,12" pan,S,1,0\nb,Cap,,5,no\na,,M,2,"1,200"\n',
      { map = { option = "size" } }))
    assert.same({ "basic/1 1.00", "basic/2 2.00" }, prices("a"))
    assert.same({ code = "a", name = '12" pan', in_stock = true }, product("a").attributes)
    assert.same({ { "basic 5.00" }, false }, { prices("b"), product("b").attributes.in_stock })
  end)

  it("tells 1,234 by its other numbers, or by the mark that is named", function()
    local function read(cell, other, options)
      ok(import(("code;price\na;%s\nb;%s\n"):format(cell, other), options))
      return prices("a")[1]
    end
    assert.equal("basic 1234.00", read("1,234", "2,000.50"))
    assert.equal("basic 1.23", read("1,230", "2,5"))
    assert.equal("basic 1234.00", read("1.234", "5", { decimal = "," }))
    assert.equal("basic 123456.00", read("1,23,456.00", "5"))
    assert.equal("basic 229.00", read("2.29E+02", "5"))
    fails("invalid_entity", { "feed.csv:2: price: '1,234'", "1.234 or 1234", "--decimal" },
      import("code;price\na;1,234\nb;2.5\n"))
  end)

  it("holds the decimal places of its currency", function()
    ok(import("code,price\na,0.125\n", { currency = "KWD" }))
    assert.same({ "basic 0.125" }, prices("a"))
  end)

  it("keeps apart names that differ in more than letter case", function()
    ok(import("code,tags,category\na,\"C, c, C++, C#\",Men > Shoes|Women > Shoes\n"))
    assert.same({ "c", "c-2", "c-3" }, labels("a", "tag"))
    assert.same({ "men-shoes", "women-shoes" }, labels("a", "category"))
  end)

  it("is refused with the line, the cause and the remedy, and nothing is kept", function()
    for _, case in ipairs {
      { "Item,Cost\na,1\n", "invalid_file", "feed.csv:1: ", "--map code=", "'Item', 'Cost'" },
      { "code,price,Price\na,1,2\n", "invalid_file", "two columns" },
      { "code,name\na,Caf\233\n", "invalid_file", "feed.csv:2: ", "--encoding" },
      { "\255\254c\0o\0", "invalid_file", "feed.csv:1: ", "--encoding" },
      { "PK\3\4 xl/workbook.xml", "invalid_file", "is a workbook", "save it as CSV" },
      { 'code,name\na,"Pan\nb,"Mug"\n', "invalid_file", "feed.csv:2: ", "not closed" },
      { 'code,name\na,"two\nlines"\nb,"Mug', "invalid_file", "feed.csv:4: ", "not closed" },
      { "code,price,name\na,1,Pan\nb,12,50,\n", "invalid_file", "feed.csv:3: ", "needs quotes" },
      { "code,name,price\na,Pan,1\nb,Mu", "invalid_file", "feed.csv:3: ", "cut off" },
      { "code,name\n,Pan\n", "invalid_entity", "feed.csv:2: ", "no code" },
      { " \n", "invalid_file", "feed.csv: ", "empty" },
      { "<SHOP><ITEM/></SHOP>", "invalid_file", "feed.csv: ", "XML", "<SHOP>" },
      { "<rss>\n<channel><item>\n</channel></rss>", "invalid_file", "feed.csv:3: ", "not well-formed" },
      { '<!DOCTYPE rss [<!ENTITY a "b">]><rss>&a;</rss>', "invalid_file", "feed.csv:1: ", "entities" },
      { "code,name\na,Pan\na,Mug\n", "invalid_entity", "feed.csv:3: ", "differs from line 2" },
      { "code,price\na,1\na,2\n", "invalid_entity", "feed.csv:3: ", "line 2", "--map option=" },
      { "code,price\na,$5\n", "invalid_entity", "'$5' is no amount in EUR" },
      { "code,price\n5.90123E+12,1\n", "invalid_entity", "lost digits" },
      { "code,published\na,perhaps\n", "invalid_entity", "neither true nor false" },
      { "code,price,tax rate\na,1,-5%\n", "invalid_entity", "feed.csv:2: ", "percentage" },
      { "code,since\na,03/04/2025\n", "invalid_entity", "feed.csv:2: since: ", "2025-04-03", map = { date = "since" } },
      { "code,Colour\n", "invalid_file", "did you mean 'Colour'?", map = { facet = "Color" } },
      { "code,name\n", "invalid_file", "Magento", map = { ["store.de"] = "de" } },
      { "code,Cost\n", "invalid_file", "did you mean 'price'?", map = { prise = "Cost" } },
    } do
      local code = table.remove(case, 2)
      fails(code, case, import(table.remove(case, 1), { map = case.map }))
    end
    fails("invalid_file", "--currency", shop:import(scratch.write(path, "code,price\na,1\n")))
    assert.same({}, shop:types())
  end)

  it("does not take products for new ones when their codes cannot be looked up", function()
    ok(shop:define { schema = "product", attributes = { code = { type = "string" } } })
    fails("invalid_schema", "unique string", import("code,price\na,1\n"))
  end)

  it("may be larger than is read at once, with rows and characters across the seams #file", function()
    local rows, long = { "code,name,description,size,price" }, ("é"):rep(200001)
    for i = 1, 8 do
      rows[i + 1] = ('p%d,Pan,"%s\r\n%s",%d,%d'):format(i % 4, long, long:sub(1, 2 * (i % 4)), i, i)
    end
    local text = table.concat(rows, "\r\n")
    ok(import(text, { map = { option = "size" } }))
    assert.same({ "basic/1 3.00", "basic/2 7.00" }, prices("p3"))
    assert.is_true(product("p3").associated_data.description == long .. "\nééé")
    fails("invalid_file", { "feed.csv:18: ", "--encoding" }, import(text .. "\r\np9,Caf\233,,,"))
  end)

  it("finds its products again, batch after batch", function()
    local rows = { "code,price" }
    for i = 1, 2200 do
      rows[i + 1] = ("p%d,%d"):format(i, i)
    end
    ok(import(table.concat(rows, "\n")))
    ok(import(table.concat(rows, ".5\n"):gsub("price.5", "price") .. ".5"))
    assert.same({ 2200, { "basic 1111.50" } }, { shop:count("product"), prices("p1111") })
  end)
end)
