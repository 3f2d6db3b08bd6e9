-- A shop's own busted spec: the storefront's logic on a throwaway catalog, with no server.
--
--   busted examples/shop
local resty = require "vitrine.resty"
local site = require "vitrine.shop.site"
local testing = require "vitrine.testing"

local function price(list, amount, validity)
  return { list = list, currency = "EUR", with_tax = amount, tax_rate = "21", validity = validity }
end

local function product(code, brand, prices)
  return { type = "product", attributes = { code = code, name = code }, references = { { name = "brand", pk = brand } },
    prices = prices }
end

local RECORDS = {
  { schema = "brand", attributes = { code = { type = "string", unique = true }, name = { type = "string" } } },
  { schema = "product", references = { brand = { faceted = true } },
    attributes = { code = { type = "string", unique = true }, name = { type = "string" } } },
  { type = "brand", pk = 1, attributes = { code = "tarnwick", name = "Tarnwick" } },
  { type = "brand", pk = 2, attributes = { code = "oblaka", name = "Oblaka" } },
  product("kettle", 1, { price("basic", "30.00", { from = "2030-01-01T00:00:00Z" }),
    price("basic", "45.00", { to = "2029-12-31T23:59:59Z" }) }),
  product("mug", 2, { price("basic", "40.00") }),
}

describe("the shop's front page", function()
  local shop
  before_each(function() shop = testing.catalog(RECORDS) end)

  local function page_at(path, arguments)
    return site.new(resty.profile()):page(shop, { path = path, arguments = arguments })
  end

  local function names(arguments)
    local shown = {}
    for i, card in ipairs(assert(page_at("/", arguments)).products) do
      shown[i] = card.name
    end
    return shown
  end

  it("shows only the brand that is ticked", function()
    assert.same({ "mug" }, names { brand = "oblaka" })
  end)

  it("sorts by the prices of the day", function()
    assert.same({ "mug", "kettle" },
      testing.at("2029-12-31T23:59:59Z", function() return names { sort = "cheapest" } end))
    assert.same({ "kettle", "mug" },
      testing.at("2030-01-01T00:00:00Z", function() return names { sort = "cheapest" } end))
  end)

  it("hides a sheet's drafts, and shows what a product cost before", function()
    shop = testing.catalog()
    assert(shop:import("examples/csv/shopify.csv", { currency = "EUR" }))
    local page = assert(page_at("/c/camping-hiking", { sort = "cheapest" }))
    assert.equal(4, page.total)
    assert.same({ amount = "39.90", usual = "49.90" }, page.products[1].price)
    assert.equal("no_page", select(3, page_at("/p/summit-tent", {})))
  end)

  it("names a bad argument", function()
    local _, message, code = page_at("/", { page = "first" })
    assert.same({ "bad_argument", true }, { code, message:find("'page'") ~= nil })
  end)
end)
