local core = require "vitrine.core"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"

local ok, fails = fixture.ok, fixture.fails
local import, product, prices, labels = sheets.import, sheets.product, sheets.prices, sheets.labels
local codes, having, replaced = sheets.codes, sheets.having, sheets.replaced

local WOOCOMMERCE, MAGENTO = scratch.read("examples/csv/woocommerce.csv"), scratch.read("examples/csv/magento.csv")
local GOOGLE = scratch.read("examples/csv/google.tsv")

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

local function sale_period(code)
  for _, price in ipairs(product(code).prices) do
    if price.list == "sale" then
      return { price.validity.from:sub(1, 19), price.validity.to:sub(1, 19) }
    end
  end
end

local function skus_where(filter)
  local query = "query(entities('product'), filterBy(%s), require(attributes('sku'), variants(MATCHING)))"
  local skus = {}
  for _, record in ipairs(ok(shop:query(query:format(filter))).records) do
    for _, holder in ipairs(record.variants[1] and record.variants or { record }) do
      skus[#skus + 1] = holder.attributes.sku
    end
  end
  return skus
end

describe("a WooCommerce export #file", function()
  before_each(function() assert.is_nil(ok(import(WOOCOMMERCE)).ignored_columns) end)

  it("gives parents their variations, wherever those stand", function()
    assert.same({ "fleece", "mug", "id:12", "kettle" }, codes("product"))
    assert.same({ "basic/1 59.00", "basic/2 64.00", "basic/3 64.00", "sale/2 49.00" }, prices("fleece"))
    assert.same({ "colour-green", "colour-red", "material-wool-recycled", "size-large", "size-small" },
      labels("fleece", "parameter"))
    assert.same({ "fleece-green", "fleece-red-s" }, skus_where(having("size-small")))
    assert.same({ "fleece-green", "fleece-red-l", "mug" }, skus_where("isTrue('in_stock')"))
    assert.equal("https://example.com/fleece-green.jpg", product("fleece").variants[1].associated_data.image)
  end)

  it("gives texts, categories, images, visibility and the dates of a sale", function()
    local data = product("fleece").associated_data
    assert.same({ "Two pockets.\nA high collar.", "Warm.", 2 },
      { data.description, data.short_description, #data.images })
    assert.same({ { "fleeces", "outlet" }, { "mugs-cups" } },
      { labels("fleece", "category"), labels("mug", "category") })
    assert.same({ { "fleece", "mug" }, { "id:12" } },
      { codes("product", "isTrue('published')"), codes("product", "equals('visibility', 'hidden')") })
    assert.same({ "2030-06-01T00:00:00", "2030-06-30T23:59:59" }, sale_period("mug"))
    assert.same({ -2, true }, { product("kettle").attributes.quantity, product("kettle").attributes.backorder })
  end)

  it("moves and ends a sale, and drops an attribute", function()
    ok(import(replaced(WOOCOMMERCE, "2030-06-01 0:00:00,2030-06-30 23:59:59", "2030-06-20,2030-07-04")))
    assert.same({ "2030-06-20T00:00:00", "2030-07-04T23:59:59" }, sale_period("mug"))
    ok(import(replaced(replaced(WOOCOMMERCE, "9.90", ""), "Tarnwick,Colour,Green", "Tarnwick,,")))
    assert.same({ { "basic 12.50" }, {} }, { prices("mug"), labels("mug", "parameter") })
  end)

  it("may have only variations, of products that are there", function()
    local variations = sheets.without(WOOCOMMERCE, "10", "11", "12", "13", "21", "22")
    ok(import(replaced(variations, ",59,", ",55,")))
    assert.same({ "basic/1 55.00", "basic/2 64.00", "basic/3 64.00", "sale/2 49.00" }, prices("fleece"))
    assert.equal(5, #labels("fleece", "parameter"))
    local imported = ok(import(replaced(variations, ",fleece,", ",parka,")))
    assert.same({ { source = sheets.path, line = 2, name = "fleece-green" } }, imported:missing())
  end)
end)

describe("a Magento export #file", function()
  local HEADER = "sku,product_type,name,price,product_online,attribute_set_code,configurable_variations\n"
  local function lists(sku, member)
    return ('%s,configurable,Coat,,1,Default,"sku=%s,color=%s"\n'):format(sku, member, member)
  end
  local function simple(sku, price)
    return ("%s,simple,Coat,%d,1,Default,\n"):format(sku, price)
  end

  it("is refused where a row would be lost among the variations", function()
    for rows, cause in pairs {
      [simple("C", 5) .. lists("A", "A")] = ":3: 'A' has variations, and is itself one of 'A'",
      [lists("A", "B") .. lists("B", "A")] = ":3: 'A' has variations, and is itself one of 'B'",
      [lists("B", "C") .. lists("A", "B")] = ":3: 'B' has variations, and is itself one of 'A'",
      [lists("A", "B") .. lists("B", "C") .. simple("C", 5)] = ":3: 'B' has variations, and is itself one of 'A'",
      [lists("A", "B") .. simple("B", 5) .. simple("B", 6)] = ":4: sku: 'B' is also on line 3",
      [lists("A", "B") .. lists("A", "C") .. simple("B", 5) .. simple("C", 6)] = ":3: configurable_variations",
    } do
      fails("invalid_entity", cause, import(HEADER .. rows))
      assert.same({}, ok(sheets.shop:types()))
    end
  end)

  it("may repeat a row, and list the variations in any row of their product", function()
    ok(import(HEADER .. "A,configurable,Coat,,1,Default,\n" .. lists("A", "B") .. simple("B", 5) .. simple("B", 5)))
    assert.same({ { "A" }, { "basic/1 5.00" } }, { codes("product"), prices("A") })
  end)

  it("gives configurable products their variants", function()
    assert.matches("store views", sheets.notes(import(MAGENTO)))
    assert.same({ "FL", "MUG" }, codes("product"))
    assert.same({ "basic/1 59.00", "basic/2 64.00", "basic/3 64.00", "sale/2 49.00" }, prices("FL"))
    assert.same({ "FL-S-GREEN", "FL-L-GREEN" }, skus_where("isTrue('in_stock')"))
    assert.same({ "FL-S-GREEN", "FL-L-GREEN", "MUG" }, skus_where(having("color-green")))
    ok(import(MAGENTO, { map = { facet = "care_advice" } }))
    assert.is_nil(ok(import(MAGENTO)).ignored_columns[3])
    assert.same({ "care-advice-wash-cold-dry-flat", "color-green", "color-red", "material-nylon", "material-wool",
      "size-l", "size-s" }, labels("FL", "parameter"))
    assert.same({ "clothing", "fleeces", "sale-outlet", "kitchen" }, codes("category"))
    assert.same({ "/f/l/main.jpg", "/f/l/back.jpg", "/f/l/side.jpg" }, product("FL").associated_data.images)
    assert.same({ "Fell fleece", "search" }, { product("FL").attributes.name, product("MUG").attributes.visibility })
  end)

  it("has dates as its locale writes them, which its other dates tell", function()
    ok(import(MAGENTO))
    assert.same({ "2030-06-01T00:00:00", "2030-06-07T23:59:59" }, sale_period("FL"))
    ok(import((MAGENTO:gsub("1/23/25", "23/1/25"))))
    assert.same({ "2030-01-06T00:00:00", "2030-07-06T23:59:59" }, sale_period("FL"))
    ok(import(replaced(MAGENTO, "6/1/30,6/7/30", "02.06.30,07.06.2030")))
    assert.same({ "2030-06-02T00:00:00", "2030-06-07T23:59:59" }, sale_period("FL"))
    fails("invalid_entity", { "feed.csv:3: special_price_from_date", "which is the day" },
      import((MAGENTO:gsub("1/23/25", "1/2/25"))))
    fails("invalid_entity", "is no date", import(replaced(MAGENTO, "6/7/30", "2030-02-30")))
    fails("invalid_entity", "is no date", import(replaced(MAGENTO, "6/7/30", "6/7/203")))
  end)

  it("may have only some columns, and then finds variants", function()
    ok(import(MAGENTO))
    ok(import("sku,qty,is_in_stock\nFL-S-GREEN,0,0\nMUG,4,1\n"))
    assert.same({ "FL-L-GREEN", "MUG" }, skus_where("isTrue('in_stock')"))
  end)

  it("may have variants without their parent, or set one free", function()
    ok(import(MAGENTO))
    ok(import(replaced(sheets.without(MAGENTO, "FL", "MUG"), ",2,Not", ",1.0,Not")))
    assert.same({ "FL-S-GREEN", "FL-L-GREEN", "FL-L-RED" }, skus_where("isTrue('in_stock')"))
    assert.same({ "FL", "MUG" }, codes("product"))
    ok(import(replaced(MAGENTO, "|sku=FL-L-RED,size=L,color=Red", "")))
    assert.same({ { "FL", "MUG", "FL-L-RED" }, 2 }, { codes("product"), #product("FL").variants })
  end)
end)

describe("a Google Merchant feed #file", function()
  before_each(function() assert.same({ "link" }, ok(import(GOOGLE)).ignored_columns) end)

  it("makes a product of each item group", function()
    local fleece = product("FL")
    assert.same({ "FL", "MUG" }, codes("product"))
    assert.same({ "Fell fleece", { "4006381333931", "4006381333948" } },
      { fleece.attributes.name, sheets.of_variants("FL", "barcode") })
    assert.same({ "https://example.com/green.jpg", "https://example.com/red.jpg", "https://example.com/back.jpg",
      "https://example.com/w_800,h_600/side.jpg" }, fleece.associated_data.images)
    assert.same({ from = "2030-06-01T08:00:00+02:00", to = "2030-06-07T20:30:00+02:00" }, fleece.prices[3].validity)
    assert.same({ "FL-S", "MUG" }, skus_where("isTrue('in_stock'), " .. having("color-green")))
    assert.same({ "clothing", "fleeces", "kitchen", "mugs" }, codes("category"))
    fails("invalid_entity", "'59.00 EUR' is no amount in USD", import(GOOGLE, { currency = "USD" }))
  end)

  it("may have several product types in a cell, in quotes where they have commas", function()
    ok(import('id\ttitle\tavailability\tproduct_type\nPAN\tPan\tin stock\t"""Pots,pans > 12 cm"",Sale,""A, B"""\n'))
    assert.same({ "12-cm", "a-b", "sale" }, sheets.labels("PAN", "category"))
  end)

  it("is followed by supplemental ones", function()
    ok(import("id\tavailability\tprice\nFL-L\tin stock\t60.00 EUR\n"))
    assert.same({ "FL-S", "FL-L", "MUG" }, skus_where("isTrue('in_stock')"))
    assert.same({ "basic/1 59.00", "basic/2 60.00", "sale/2 49.00" }, prices("FL"))
  end)
end)

describe("an export of any shop #file", function()
  local function saved_with(text, delimiter, line_end)
    local lines = {}
    for number, row in ipairs(core.sheet("export", text):top_rows(text:find("\t") and "\t" or ",", #text)) do
      for i, cell in ipairs(row) do
        row[i] = '"' .. cell:gsub('"', '""') .. '"'
      end
      lines[number] = table.concat(row, delimiter)
    end
    return table.concat(lines, line_end)
  end

  for name, text in pairs { Shopify = sheets.SHOPIFY, WooCommerce = WOOCOMMERCE, Magento = MAGENTO, Google = GOOGLE } do
    it("changes nothing when it is imported again, however it was saved: " .. name, function()
      ok(import(text))
      local commit, in_utf16 = shop:info().commit, text:gsub("−", "\1"):gsub("é", "\233"):gsub("°", "\176")
        :gsub(".", "%0\0"):gsub("\1%z", "\18\34")
      for _, saved in ipairs {
        { text }, { "\239\187\191" .. saved_with(text, ";", "\r\n") }, { saved_with(text, "\t", "\r") },
        { saved_with(text, ",", "\n\n") }, { "\255\254" .. in_utf16, "utf-16" },
      } do
        local imported = ok(import(saved[1], { sync = true, encoding = saved[2] }))
        assert.equal(shop:count("product"), #imported:unchanged("product"))
      end
      assert.equal(commit, shop:info().commit)
    end)
  end

  it("is read as any other sheet if its code is mapped", function()
    ok(import(GOOGLE, { map = { code = "id" }, currency = "EUR" }))
    assert.same({ "FL-S", "MUG", "FL-L" }, codes("product"))
  end)
end)
