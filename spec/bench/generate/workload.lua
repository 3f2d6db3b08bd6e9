-- Writes seeded queries for the generated catalog, one file a scenario: the fifteen read tests of the evitaDB
-- evaluation, and `storefrontPage`, which asks for a whole category page at once.
local random = require "spec.bench.generate.random"
local shop = require "spec.bench.generate.shop"

local QUERIES = 300
local format = string.format

--- Joins the arguments with commas, leaving out those that are nil or false.
local function listed(...)
  local present = {}
  for i = 1, select("#", ...) do
    present[#present + 1] = select(i, ...) or nil
  end
  return table.concat(present, ", ")
end

local function keys(count, limit)
  return listed(unpack(random.keys(count, limit)))
end

local function noon()
  return os.date("!%Y-%m-%dT12:00:00+00:00", shop.year_start + random.between(0, 365) * shop.day)
end

local function language()
  return format("language('%s')", random.pick(shop.locales))
end

local function attribute_filter()
  local priority = random.between(0, 8999)
  return random.pick {
    format("greaterThan('priority', %d)", priority),
    format("between('priority', %d, %d)", priority, priority + 1000),
    format("lessThanEquals('weight', %d.50)", random.between(0, 499)),
    "isTrue('visible')",
    format("inSet('tags', '%s', '%s')", unpack(random.several(2, shop.tags))),
    format("startsWith('code', '%s')", random.pick(shop.words)),
    format("inRange('validity', %s)", noon()),
    format("inRange('sizes', %d)", random.between(0, 9) * 10),
  }
end

local function attribute_order()
  local direction = random.pick { "ascending", "descending" }
  return format("%s('%s')", direction, random.pick { "priority", "weight", "code", "created" })
end

local function category()
  local node, percent = random.between(shop.categories), random.between(100)
  local other
  repeat
    other = random.between(shop.root_categories + 1, shop.categories)
  until other ~= node
  local option = percent <= 15 and "directRelation()"
    or percent <= 35 and format("excluding(%d)", other)
    or percent <= 68 and "excludingRoot()"
  return format("withinHierarchy(%s)", listed("'category'", node, option))
end

local function parameters_of_one_group()
  local group = random.between(shop.parameter_groups)
  local members = random.keys(random.between(3), shop.parameters / shop.parameter_groups)
  for i, nth in ipairs(members) do
    members[i] = group + (nth - 1) * shop.parameter_groups
  end
  return listed(unpack(members))
end

local function user_filter(slider)
  local ticked = random.several(random.between(2), {
    format("facet('brand', %s)", keys(random.between(2), shop.brands)),
    format("facet('store', %s)", keys(random.between(2), shop.stores)),
    format("facet('parameter', %s)", parameters_of_one_group()),
  })
  return format("userFilter(%s)", listed(ticked[1], ticked[2], slider))
end

local function summary(depth)
  local relation = random.pick { false, "Conjunction", "Disjunction", "Negation" }
  return listed(format("facetSummary(%s)", depth or ""),
    relation and format("facetGroups%s('parameter', %s)", relation, keys(3, shop.parameter_groups)))
end

local function customer()
  local lists = random.several(random.between(0, #shop.special_lists), shop.special_lists)
  lists[#lists + 1] = shop.base_list
  return listed(language(), format("priceInCurrency('%s')", random.pick(shop.currencies)),
    format("priceInPriceLists('%s')", table.concat(lists, "', '")), format("priceValidIn(%s)", noon()))
end

local function price_range()
  local lowest = random.between(0, 1499)
  return format("priceBetween(%d.00, %d.00)", lowest, lowest + random.between(100, 899))
end

--- `parts` lists the filters, and may have `order`, `require` and `page` (by default one of the first six).
local function query(parts)
  local filter = listed(unpack(parts))
  return format("query(%s)", listed(
    "entities('product')",
    format(#parts > 1 and "filterBy(and(%s))" or "filterBy(%s)", filter),
    parts.order and format("orderBy(%s)", parts.order),
    format("require(%s)", listed(format("page(%d, 20)", parts.page or random.between(6)), parts.require))))
end

local function by_attribute(also, require)
  return query { language(), attribute_filter(), also, order = attribute_order(), require = require }
end

local function by_price(also, require)
  local order = random.pick { false, "priceAscending()", "priceDescending()" }
  return query { customer(), random.chance(0.4) and price_range(), also, order = order, require = require }
end

local function whole_products(count, products)
  return query {
    format("primaryKey(%s)", keys(count, products)), language(),
    page = 1, require = "attributes(), associatedData(), prices(ALL), references()",
  }
end

local SCENARIOS = {}

function SCENARIOS.attributeFiltering()
  return by_attribute()
end

function SCENARIOS.attributeAndHierarchyFiltering()
  return by_attribute(category())
end

function SCENARIOS.attributeHistogramComputation()
  return by_attribute(nil, format("attributeHistogram(%d, 'weight')", random.between(10, 30)))
end

function SCENARIOS.facetFiltering()
  return query { user_filter() }
end

function SCENARIOS.facetAndHierarchyFiltering()
  return query { category(), user_filter() }
end

function SCENARIOS.facetFilteringAndSummarizingCount()
  return query { user_filter(), require = summary() }
end

function SCENARIOS.facetAndHierarchyFilteringAndSummarizingCount()
  return query { category(), user_filter(), require = summary() }
end

function SCENARIOS.facetAndHierarchyFilteringAndSummarizingImpact()
  return query { category(), user_filter(), require = summary("IMPACT") }
end

function SCENARIOS.hierarchyStatisticsComputation()
  return query { language(), "withinRootHierarchy('category')", page = 1, require = "hierarchyStatistics('category')" }
end

function SCENARIOS.parentsComputation()
  return query { category(), page = 1, require = "parentsOfType('category')" }
end

function SCENARIOS.singleEntityRead(products)
  return whole_products(1, products)
end

function SCENARIOS.paginatedEntityRead(products)
  return whole_products(20, products)
end

function SCENARIOS.priceFiltering()
  return by_price()
end

function SCENARIOS.priceAndHierarchyFiltering()
  return by_price(category())
end

function SCENARIOS.priceHistogramComputation()
  return by_price(nil, format("priceHistogram(%d)", random.between(10, 30)))
end

function SCENARIOS.storefrontPage()
  return query {
    customer(), category(), user_filter(price_range()), order = "priceAscending()", page = 1,
    require = "attributes(), prices(), facetSummary(IMPACT), priceHistogram(20), hierarchyStatistics('category')",
  }
end

return function(folder, products)
  for name, next_query in pairs(SCENARIOS) do
    -- A seed for each scenario, as the order of `pairs` changes from run to run.
    local seed = 0
    for i = 1, #name do
      seed = seed + i * name:byte(i)
    end
    random.seed(seed)
    local file = assert(io.open(format("%s/%s.txt", folder, name), "wb"))
    for _ = 1, QUERIES do
      assert(file:write(next_query(products), "\n"))
    end
    assert(file:close())
  end
end
