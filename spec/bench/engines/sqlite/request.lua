-- Reads an evitaQL query into a flat description. It knows what the scenarios use, and refuses the rest.
local vitrine = require "vitrine"

local ATTRIBUTE_FILTERS = {
  "equals", "inSet", "isTrue", "isFalse", "greaterThan", "greaterThanEquals", "lessThan", "lessThanEquals",
  "between", "inRange", "startsWith",
}

local function refuse(what)
  error("the benchmark has no SQL for " .. what, 0)
end

local function arguments(node)
  local values = {}
  for i, value in ipairs(node) do
    if value == vitrine.null then
      refuse("null in " .. node.name)
    end
    values[i] = type(value) == "table" and value.literal and value.text or value
  end
  return values
end

local function read_each(request, nodes, readers)
  for _, node in ipairs(nodes) do
    local read = readers[node.name] or refuse(node.name .. " in that place")
    read(request, arguments(node), node.name)
  end
end

local function children(readers)
  return function(request, nodes)
    read_each(request, nodes, readers)
  end
end

local function first_as(field)
  return function(request, args, name)
    request[field] = args[1] or refuse(name .. "()")
  end
end

local function all_as(field)
  return function(request, args)
    request[field] = args
  end
end

local USER_FILTER = { priceBetween = all_as "price_slider" }

function USER_FILTER.facet(request, args)
  for i = 2, #args do
    table.insert(request.facets, { reference = args[1], key = args[i] })
  end
end

local FILTER = {
  language = first_as "locale",
  primaryKey = all_as "keys",
  priceInCurrency = first_as "currency",
  priceInPriceLists = all_as "lists",
  priceValidIn = first_as "moment",
  priceBetween = all_as "price_range",
  userFilter = children(USER_FILTER),
}
FILTER["and"] = children(FILTER)

for _, name in ipairs(ATTRIBUTE_FILTERS) do
  FILTER[name] = function(request, args)
    table.insert(request.attribute_filters, { operator = name, attribute = args[1], values = { unpack(args, 2) } })
  end
end

local function read_hierarchy(request, reference, node, options)
  if type(reference) ~= "string" then
    refuse "a hierarchy of products"
  end
  request.hierarchy = { reference = reference, node = node }
  for _, option in ipairs(options) do
    request.hierarchy[option.name] = arguments(option)
  end
end

function FILTER.withinHierarchy(request, args)
  read_hierarchy(request, args[1], args[2], { unpack(args, 3) })
end

function FILTER.withinRootHierarchy(request, args)
  read_hierarchy(request, args[1], 0, { unpack(args, 2) })
end

local function read_order(request, args, name)
  if request.order then
    refuse "a second ordering"
  end
  request.order = { attribute = args[1], direction = name:lower():find "descending" and "desc" or "asc" }
end

local ORDER = {
  ascending = read_order, descending = read_order, priceAscending = read_order, priceDescending = read_order,
}

local REQUIRE = {
  priceHistogram = first_as "price_buckets",
  hierarchyStatistics = first_as "statistics",
  parentsOfType = first_as "parents",
}

function REQUIRE.page(request, args)
  request.page = { number = args[1], size = args[2] }
end

function REQUIRE.attributeHistogram(request, args)
  request.histograms = { buckets = args[1], unpack(args, 2) }
end

function REQUIRE.facetSummary(request, args)
  request.summary = { impact = args[1] == "IMPACT" }
end

function REQUIRE.prices(request, args)
  request.content.prices = args[1] or "RESPECTING_FILTER"
end

for name, part in pairs { attributes = "attributes", associatedData = "associated_data", references = "references" } do
  REQUIRE[name] = function(request, args)
    request.content[part] = args[1] == nil or refuse("a choice of " .. name)
  end
end

for _, relation in ipairs { "Conjunction", "Disjunction", "Negation" } do
  REQUIRE["facetGroups" .. relation] = function(request, args)
    for i = 2, math.max(#args, 2) do
      table.insert(request.relations, { kind = relation:lower(), reference = args[1], group = args[i] or 0 })
    end
  end
end

local QUERY = {
  entities = first_as "type", filterBy = children(FILTER), orderBy = children(ORDER), require = children(REQUIRE),
}

return function(text)
  local request = {
    attribute_filters = {}, facets = {}, relations = {}, content = {}, page = { number = 1, size = 20 },
  }
  read_each(request, assert(vitrine.query.parse(text)), QUERY)
  if request.type ~= "product" then
    refuse("entities other than products")
  elseif (request.currency or request.lists or request.moment) and not (request.currency and request.lists) then
    refuse "prices without both a currency and price lists"
  end
  return request
end
