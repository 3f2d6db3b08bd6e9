local resty = require "vitrine.resty"
local scratch = require "spec.support.scratch"
local testing = require "vitrine.testing"

local function names_of(facets)
  local names = {}
  for index, facet in ipairs(facets) do names[index] = facet.name end
  return names
end

describe("a profile", function()
  local demo

  setup(function() demo = testing.catalog("examples/shop/catalog.jsonl") end)
  teardown(function() demo:close() end)

  it("is worked out from the catalog if none is written", function()
    local settings = assert(resty.profile():resolve(demo))
    assert.same({ { "en-US", "cs-CZ" }, { "EUR", "CZK" }, { "sale", "basic" }, "category" },
      { settings.languages, settings.currencies, settings.lists, settings.tree })
    assert.same({ "categories", "price", "brand", "options.color", "options.size", "options.season",
      "options.features", "in_stock", "series", "tags", "weight" }, names_of(settings.facets))
    assert.same({ { "brand", "parameter" }, { brand = true, parameter = true } },
      { settings.references, settings.all_groups })
    assert.same({ { "name", "released", "weight" }, { "description" } },
      { { settings.sorts[1], settings.sorts[2], settings.sorts[4] }, settings.snippets })
  end)

  it("is not swayed by a stray price, nor by the prices of a list that is not public", function()
    local records = { { schema = "product" } }
    for pk = 1, 200 do
      records[pk + 1] = { type = "product", pk = pk, prices = {
        { list = "basic", currency = pk % 5 == 0 and "EUR" or "USD", with_tax = 10 },
        { list = "dealer", currency = "GBP", with_tax = 5 },
      } }
    end
    local catalog = testing.catalog(records)
    finally(function() catalog:close() end)
    assert.same({ "USD" }, resty.profile():resolve(catalog).currencies)
    assert.same({ "GBP" }, resty.profile { lists = { "dealer" } }:resolve(catalog).currencies)
  end)

  it("offers what it lists, in that order, and tells what the catalog lacks", function()
    local profile = resty.profile { currencies = { "CZK" }, facets = { "options.size", "brnad", "brand" } }
    local settings = profile:resolve(demo)
    assert.same({ { "CZK" }, { "options.size", "brand" }, { brand = true } },
      { settings.currencies, names_of(settings.facets), settings.all_groups })
    assert.matches("'facets' has 'brnad', .*did you mean 'brand'", settings.unknown[1])
    assert.same({ "options.size", "options.color", "options.season", "options.features" },
      names_of(resty.profile { facets = { "options.size", "options.*" } }:resolve(demo).facets))
  end)

  it("cannot offer what is private, nor the attribute that publishes", function()
    local catalog = testing.catalog { { schema = "product", attributes = {
      margin = { type = "integer", filterable = true, sortable = true, private = true },
      published = { type = "boolean", filterable = true },
    }, references = { supplier = { faceted = true, private = true } } } }
    finally(function() catalog:close() end)
    local settings = resty.profile {
      facets = { "margin", "published", "supplier" }, sorts = { "margin" }, hit = { "margin", "supplier" },
    }:resolve(catalog)
    assert.same({ {}, {}, {}, 6 }, { settings.facets, settings.sorts, settings.hit, #settings.unknown })
  end)

  it("gives the same table until a commit changes what is on offer", function()
    local catalog, profile, time = testing.catalog { { schema = "brand" } }, resty.profile(), stub(os, "time", 1)
    finally(function() time:revert() catalog:close() end)
    local before = profile:resolve(catalog)
    assert(catalog:upsert { type = "brand" })
    time.returns(2)
    assert.equal(before, profile:resolve(catalog))
    assert(catalog:define { schema = "product" })
    assert(catalog:upsert { type = "product", prices = { { list = "basic", currency = "USD", with_tax = 1 } } })
    time.returns(3)
    assert.same({ {}, { "USD" } }, { before.currencies, profile:resolve(catalog).currencies })
  end)

  it("puts a customer's lists before the public ones, and keeps to the currencies on offer", function()
    local profile = resty.profile { customer = function(request) return request.arguments.customer end }
    local settings = profile:resolve(demo)
    local function customer(found) return profile:customer(settings, { arguments = { customer = found } }) end
    assert.equal(settings.everyone, customer(nil))
    assert.same({ lists = { "member", "basic", "sale" }, language = "cs-CZ", currency = "EUR", is_personal = true },
      customer { lists = { "member", "basic" }, language = "cs-CZ", currency = "XXX" })
    assert.error_matches(function() customer { "member" } end, "'customer': unknown key '1'")
  end)

  it("is read from a file, and a mistake is named with its place", function()
    local folder = scratch.folder()
    finally(function() scratch.remove(folder) end)
    local function read(text)
      scratch.write(folder .. "/profile.lua", text)
      return resty.profile(folder .. "/profile.lua")
    end
    assert.same({ "cs-CZ" }, read('return { languages = { "cs-CZ" } }'):resolve(demo).languages)
    for text, message in pairs {
      ["return {"] = "profile.lua:1: ",
      ["local profile = {}"] = "profile.lua: a table expected, got nil",
      ['return { curencies = { "EUR" } }'] = "profile.lua: unknown key 'curencies'; did you mean 'currencies'?",
      ['return { currencies = "EUR" }'] = "'currencies' must be a list of currencies",
      ['return { languages = { "English" } }'] = "'languages' must be a list of languages",
      ['return { facets = { "brand", "brand" } }'] = "has 'brand' only once",
      ["return { lists = {} }"] = "'lists' must name a price list",
    } do
      assert.error_matches(function() read(text) end, message, 1, true)
    end
  end)
end)
