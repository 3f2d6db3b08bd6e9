local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"

local ok, fails = fixture.ok, fixture.fails
local import, product, prices = sheets.import, sheets.product, sheets.prices

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

describe("an export in one of several currencies #file", function()
  local RANGE = "code,name,sku,price\nhat,Hat,HAT-S,10\nhat,,HAT-L,12\npin,Pin,PIN,1\n"
  before_each(function()
    ok(import(RANGE))
    ok(import(RANGE:gsub("(%d)\n", "%100\n"), { currency = "CZK" }))
  end)

  it("takes away its own prices, and a variant only when no other market has it", function()
    local smaller = "code,name,sku,price\nhat,Hat,HAT-L,12\n"
    ok(import(smaller))
    assert.same({ "basic/1 1000.00", "basic/2 12.00", "basic/2 1200.00" }, prices("hat"))
    ok(import(smaller, { currency = "CZK" }))
    assert.same({ "HAT-L" }, sheets.of_variants("hat", "sku"))
  end)

  it("does the same to products under sync, within the limit", function()
    local smaller = sheets.without(RANGE, "pin")
    fails("limit", "lacks 1 of the 2", import(smaller, { sync = true }))
    assert.same({ 2 }, sheets.outcomes(import(smaller, { sync = true, delete_limit = 50 })).product.changed)
    assert.same({ "basic 100.00" }, prices("pin"))
    assert.same({ unchanged = { 1 } }, sheets.outcomes(import(smaller, { sync = true })).product)
    assert.same({ 2 }, sheets.outcomes(import(smaller,
      { currency = "CZK", sync = true, delete_limit = 50 })).product.deleted)
  end)

  it("changes no value of a variant that only another market has", function()
    local options = { map = { number = "kg" } }
    ok(import("code,name,sku,kg,price\nhat,Hat,HAT-S,1,10\nhat,,HAT-L,1,12\n", options))
    ok(import("code,name,sku,kg,price\nhat,Hat,HAT-L,2,12\n", options))
    assert.same({ 1, 2 }, sheets.of_variants("hat", "kg"))
  end)

  it("keeps no variant for a currency that only a column or a feed has brought", function()
    ok(import("code,name,sku,price,Abroad\ncup,Cup,C-1,1,2\ncup,,C-2,1,2\n",
      { map = { ["price.basic.USD"] = "Abroad" } }))
    ok(import("sku,price\nC-1,3\n", { currency = "GBP" }))
    assert.equal("USD", product("cup").prices[1].currency)
    ok(import("code,name,sku,price\ncup,Cup,C-2,1\n"))
    assert.same({ "basic/2 1.00", "basic/2 2.00" }, prices("cup"))
  end)
end)

describe("amounts #file", function()
  local function amounts(code)
    return { product(code).prices[1].without_tax, product(code).prices[1].with_tax }
  end

  it("are net from the time that a currency is said to be, and rounded after the tax", function()
    local imported = import("code,name,price\na,A,8.264463\n", { prices = "net", tax_rate = 21 })
    assert.same({ { "8.26", "10.00" }, "Amounts that were rounded to 2 decimal places: 1." },
      { amounts("a"), sheets.notes(imported) })
    ok(import("code,price\na,100\n"))
    assert.same({ "100.00", "121.00" }, amounts("a"))
    ok(import("code,name,price,tax rate\nb,B,0.125,0\n", { currency = "USD" }))
    assert.same({ "0.13", "0.13" }, amounts("b"))
    fails("invalid_file", "net or gross", import("code\na\n", { prices = "brutto" }))
  end)

  it("are no sale unless they are below the regular price, whichever has changed", function()
    ok(import("code,name,price,price.sale,cost\na,A,10,8,3\nb,B,10,10,0\n"))
    assert.same({ { "basic 10.00", "cost 3.00", "sale 8.00" }, { "basic 10.00" } }, { prices("a"), prices("b") })
    ok(import("code,price\na,7\n"))
    assert.same({ "basic 7.00", "cost 3.00" }, prices("a"))
  end)

  it("are missed in the report where a published product has none", function()
    local imported = ok(import("code,name,price,published\na,A,,yes\nb,B,,no\nc,C,1,\nTotal,,1,\n"))
    assert.same({ { { code = "a", reason = "no price" } }, "Total" },
      { imported:unsellable(), imported:missing()[1].name })
  end)
end)

describe("the dates of a sale #file", function()
  local SALE = "code,name,price,price.sale,sale_from,sale_to\na,A,2,1,2030/01/10,10. 7. 2030\n"

  it("are in the zone that the catalog remembers, in winter and in summer", function()
    ok(import("code,name\na,A\n", { zone = "America/New_York" }))
    ok(shop:import(scratch.write(sheets.path, SALE), { currency = "EUR" }))
    assert.same({ from = "2030-01-10T00:00:00-05:00", to = "2030-07-10T23:59:59-04:00" },
      product("a").prices[2].validity)
    fails("invalid_file", "no time zone", import(SALE, { zone = "Europe/Atlantis" }))
  end)
end)

describe("a second language", function()
  local HEADER = "code,name,category,Colour,Size,sku,price\n"
  local function name_of(entity_type, code, locale)
    return sheets.find(entity_type, code).localized[locale].attributes.name
  end

  it("is added to products, categories and options, and takes nothing away", function()
    ok(import(HEADER .. "hat,Hat,Men > Hats,Navy,S,H-1,10\nhat,,,Blue,S,H-2,10\nhat,,,Red,L,H-3,10\npin,Pin,,,,P,1\n",
      { map = { option = { "Colour", "Size" } }, language = "en" }))
    ok(import("code,name,category,Größe,Farbe,sku,price\nhat,Hut,Herren > Hüte,L,Rot,H-3,\n"
      .. "hat,,,S,Blau,H-1,\nhat,,,S,Blau,H-2,\n",
      { map = { option = { "Größe", "Farbe" } }, language = "de", sync = true }))
    assert.same({ "Hut", "Hat", "Hüte", "Herren", "Farbe", "Rot", "Blau", "Blau" }, {
      name_of("product", "hat", "de"), name_of("product", "hat", "en"), name_of("category", "hats", "de"),
      name_of("category", "men", "de"), name_of("parameter_group", "colour", "de"),
      name_of("parameter", "colour-red", "de"),
      name_of("parameter", "colour-navy", "de"), name_of("parameter", "colour-blue", "de"),
    })
    assert.same({ 2, 5, 3, "en" },
      { shop:count("product"), shop:count("parameter"), #prices("hat"), shop:schema("product").default_locale })
  end)

  it("comes from a Magento store view that is given one #file", function()
    ok(import(scratch.read("examples/csv/magento.csv"), { map = { ["store.de"] = "de" } }))
    assert.same({ "Fell fleece", "Fell-Fleece" }, { name_of("product", "FL", "en"), name_of("product", "FL", "de") })
  end)
end)
