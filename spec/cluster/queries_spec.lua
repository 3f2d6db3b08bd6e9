-- Queries past the cluster's own limits. Each must give what a catalog file gives.
local vitrine = require "vitrine"
local backend = require "spec.support.backend"
local cluster = require "spec.support.cluster"
local front = require "spec.support.front.init"
local scratch = require "spec.support.scratch"

local PRODUCTS = 12000
local PRICED = "priceInCurrency('EUR'), priceInPriceLists('basic')"

--- Most have one price. Some have a second list, and some two parts, of a set or not.
local function prices_of(pk)
  local prices = {}
  for part = 1, pk % 10 < 2 and 2 or 1 do
    for factor, list in ipairs { "basic", (pk + part) % 3 == 0 and "member" or nil } do
      local amount = pk * 7919 * factor * part % 5003
      prices[#prices + 1] = { list = list, currency = "EUR", with_tax = amount, without_tax = amount, tax_rate = 0,
        inner_record = pk % 10 < 2 and part or nil }
    end
  end
  return prices
end

local function records()
  local list = {
    { schema = "category", hierarchy = true, attributes = { code = { type = "string", unique = true } } },
    { schema = "product", references = { category = { target = "category" }, tag = { target = "tag", faceted = true } },
      attributes = { name = { type = "string", filterable = true, sortable = true },
        shelf = { type = "integer", filterable = true, sortable = true } } },
    { type = "category", pk = 1, attributes = { code = "all" } },
    { type = "category", pk = 2, parent = 1, attributes = { code = "some" } },
  }
  for pk = 1, PRODUCTS do
    list[#list + 1] = {
      type = "product", pk = pk, attributes = { name = "n*?\\\"'" .. pk * 31 % 11003, shelf = pk % 7 },
      references = { { name = "category", pk = pk % 2 + 1 }, { name = "tag", pk = pk, group = pk % 2000 + 1 },
        { name = "tag", pk = PRODUCTS + pk % 8000 + 1 } },
      prices = prices_of(pk), price_handling = ({ [0] = "SUM", "FIRST_OCCURRENCE" })[pk % 10],
    }
  end
  return list
end

cluster.describe("a cluster answers as a file does", function()
  local folder, proxy, file, shop

  lazy_setup(function()
    folder, proxy = scratch.folder(), front.new(cluster.URL)
    file = assert(vitrine.open(folder .. "/shop.vitrine"))
    shop = assert(vitrine.open(proxy.url .. "/" .. cluster.name(), { shards = 3 }))
    assert(file:import(records()))
    assert(shop:import(records()))
  end)

  lazy_teardown(function()
    file:close()
    shop:close()
    proxy:remove()
    scratch.remove(folder)
    backend.clean()
  end)

  local function agree(parts, parameters)
    local query = "query(entities('product'), " .. parts .. ")"
    local expected = assert(file:query_json(query, parameters))
    assert.is_true(expected == assert(shop:query_json(query, parameters)), "the answers differ")
    return vitrine.decode(expected)
  end

  it("past the window of 10,000 hits", function()
    assert.equal(20, #agree("orderBy(descending('name')), require(page(560, 20), attributes())").records)
    assert.equal(15, #agree(("filterBy(%s), orderBy(priceAscending()), require(strip(9990, 15))")
      :format(PRICED)).records)
    assert.equal(PRODUCTS, #agree("require(page(1, 20000), attributes())").records)
  end)

  it("sorted by the prices of more matches than its sample has", function()
    for _, order in ipairs { "priceAscending()", "priceDescending()" } do
      for _, filter in ipairs { PRICED, PRICED:gsub("'basic'", "'member', %0") .. ", priceBetween(7, 9000)" } do
        local parts = ("filterBy(%s), orderBy(%s), require(page(3, 20), prices())"):format(filter, order)
        assert.equal(20, #agree(parts).records)
        assert.matches("Round trip 2", shop:explain("query(entities('product'), " .. parts .. ")"))
      end
    end
  end)

  it("with more than 10,000 distinct combinations", function()
    assert.equal(11003, agree("orderBy(ascending('shelf')), require(distinct('name'), strip(10990, 20))").total)
  end)

  it("with more keys than a terms query takes", function()
    local keys = {}
    for i = 1, 70000 do keys[i] = 2 * i end
    assert.equal(PRODUCTS / 2, agree("filterBy(not(primaryKey(?)))", { vitrine.bitmap(keys) }).total)
  end)

  it("with a filter deeper and wider than a bool query may be", function()
    local deep, wide = "equals('shelf', 3)", {}
    for i = 1, 150 do deep = ("or(primaryKey(%d), not(%s))"):format(i, deep) end
    for i = 1, 1500 do wide[i] = ("and(primaryKey(%d), equals('shelf', 1))"):format(i) end
    assert.is_true(agree("filterBy(" .. deep .. ")").total > 0)
    assert.equal(215, agree("filterBy(primaryKey(?), or(" .. table.concat(wide, ", ") .. "))", { (function()
      local keys = {}
      for i = 1, 2000 do keys[i] = i end
      return keys
    end)() }).total)
  end)

  it("with text that means something in JSON, a wildcard or a script", function()
    assert.equal(PRODUCTS, agree("filterBy(startsWith('name', ?), contains('name', ?))", { "n*?\\", "\"'" }).total)
    assert.equal(0, agree("filterBy(or(startsWith('name', ?), endsWith('name', ?)))",
      { "*", "'); return true; //" }).total)
  end)

  it("with 20,000 facets, in three round trips", function()
    local page = ([[filterBy(%s, withinHierarchy('category', 1),
      userFilter(facet('tag', 5, 2005, 12007), priceBetween(1, 4000))),
      orderBy(priceAscending()),
      require(attributes(), prices(), facetSummary(IMPACT), priceHistogram(20),
        hierarchyStatistics('category', attributes()))]])
      :format(PRICED)
    agree(page)
    proxy:rules { request = "_msearch", edit = { '"took":%d+', '"took":1' } } -- or a slow one takes a look at the head
    local facets = 0
    for _, group in ipairs(agree(page).facets) do facets = facets + #group.facets end
    assert.equal(20000, facets)
    assert.is_true(#proxy:requests() <= 3)
  end)

  it("and explains itself with requests that curl can send", function()
    local plan = assert(shop:explain("query(entities('product'), filterBy(endsWith('name', ?)))", { "'7" }))
    local reply = vitrine.decode((scratch.run(plan:match("\ncurl .*"):gsub("curl", "env -u LD_PRELOAD curl -s", 1))))
    assert.equal(agree("filterBy(endsWith('name', ?))", { "'7" }).total, reply.hits.total.value)
    assert.is_true(reply.hits.total.value > 0)
  end)
end)
