-- The shapes of real shops. Each is compared with a twin that has only what the query touches.
local compare = require "spec.bench.growth.compare"
local report = require "spec.bench.report"
local testing = require "vitrine.testing"

local function price(list, amount)
  return { list = "list-" .. list, currency = "EUR", with_tax = amount, without_tax = amount, tax_rate = 0 }
end

--- Distinct numbers from 1 to `limit`.
local function several(count, limit)
  local first, numbers = math.random(limit), {}
  for i = 1, count do numbers[i] = (first + i * 211) % limit + 1 end
  return numbers
end

-- `product(pk, whole)` draws the same numbers for the shape and for its twin.
local SHAPES = {
  {
    name = "20,000 facets in 2,000 groups",
    schemas = function() return { { schema = "product",
      references = { tag = { faceted = true }, brand = { faceted = true } } } } end,
    product = function(_, whole)
      local references = { { name = "brand", pk = math.random(10) } }
      for _, tag in ipairs(several(10, 20000)) do
        references[#references + 1] = (whole or tag <= 20) and { name = "tag", pk = tag, group = math.ceil(tag / 10) }
          or nil
      end
      return { references = references }
    end,
    touching = "filterBy(userFilter(facet('tag', 1, 2, 3, 4, 5))), require(facetSummary(IMPACT, 'brand'))",
    whole = "filterBy(facet('brand', 1), userFilter(facet('tag', 1, 2, 3))), require(facetSummary(IMPACT))",
  },
  {
    name = "7,000 price lists, 34 prices a product",
    schemas = function() return { { schema = "product" } } end,
    product = function(_, whole)
      local prices = { price(0, math.random(99999)) }
      for _, list in ipairs(several(33, 6999)) do
        local amount = math.random(99999)
        prices[#prices + 1] = (whole or list <= 2) and price(list, amount) or nil
      end
      return { prices = prices }
    end,
    touching = [[filterBy(priceInCurrency('EUR'), priceInPriceLists('list-1', 'list-2', 'list-0')),
      orderBy(priceAscending()), require(priceHistogram(20))]],
    whole = "filterBy(priceInCurrency('EUR'))",
  },
  {
    name = "a tree of 10,000 nodes",
    schemas = function(whole)
      local records = { { schema = "category", hierarchy = true },
        { schema = "product", references = { category = {} } } }
      for pk = 1, whole and 10000 or 100 do
        records[#records + 1] = { type = "category", pk = pk,
          parent = pk % 100 ~= 1 and pk - math.random((pk - 1) % 100) or nil }
      end
      return records
    end,
    product = function(_, whole)
      local node = math.random(10000)
      return { references = (whole or node <= 100) and { { name = "category", pk = node } } or nil }
    end,
    touching = "filterBy(withinHierarchy('category', 1)), require(hierarchyStatistics('category'))",
    whole = "require(hierarchyStatistics('category'))",
  },
  {
    name = "1,000 sparse attributes",
    schemas = function(whole)
      local attributes = {}
      for i = 1, whole and 1000 or 2 do
        attributes["a" .. i] = { type = "integer", filterable = true, sortable = true }
      end
      return { { schema = "product", attributes = attributes } }
    end,
    product = function(_, whole)
      local attributes = {}
      for _, i in ipairs(several(20, 1000)) do
        local value = math.random(1000)
        attributes["a" .. i] = (whole or i <= 2) and value or nil
      end
      return { attributes = attributes }
    end,
    touching = "filterBy(or(lessThan('a1', 500), isNotNull('a2'))), orderBy(descending('a2')), "
      .. "require(attributeHistogram(10, 'a1'))",
    whole = "require(page(1, 20), attributes())",
  },
  {
    name = "sparse keys",
    schemas = function() return { { schema = "product", attributes = { size = { type = "integer", sortable = true } },
      references = { tag = { faceted = true } } } } end,
    product = function(pk, whole)
      local scale = whole and 20011 or 1
      return { pk = pk * scale, attributes = { size = math.random(1000) },
        references = { { name = "tag", pk = math.random(200) * scale } } }
    end,
    touching = "orderBy(ascending('size')), require(facetSummary())",
    differs = true,
  },
}

local function build(shape, products, whole)
  math.randomseed(1)
  local shop, pk = testing.catalog(shape.schemas(whole)), 0
  math.randomseed(2)
  assert(shop:import(function()
    pk = pk + 1
    local product = pk <= products and shape.product(pk, whole) or nil
    if product then product.type = "product" end
    return product
  end))
  return shop
end

return function(products)
  print(("Milliseconds on %d products. The last column is a query that touches all of the shape.\n"):format(products))
  local print_row = report.table({ "shape", "in its twin", "in the shape", "ratio", "all of it" }, 40)
  for _, shape in ipairs(SHAPES) do
    local twin, shop = build(shape, products, false), build(shape, products, true)
    local function query(parts) return { "query(entities('product'), " .. parts .. ")" } end
    local small, large = compare.catalogs(twin, shop, query(shape.touching), not shape.differs)
    print_row { shape.name, report.number(small), report.number(large), report.ratio(large / small),
      shape.whole and report.number((select(2, compare.catalogs(twin, shop, query(shape.whole))))) }
    twin:close()
    shop:close()
  end
  print()
end
