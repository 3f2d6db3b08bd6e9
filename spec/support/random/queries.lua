-- Random queries, as the trees that the oracle reads.
local Draft = require "spec.support.random.draft"
local filters = require "spec.support.random.filters"
local requirements = require "spec.support.random.requirements"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local queries = {}

local node = syntax.node

local function some_attribute(draft)
  return draft.dice:pick(tables.keys(draft.schema.attributes)) or "unknown"
end

--- Each gives a part of a query and a child for it that is wrong, always or in some contexts.
local MISTAKES = {
  function() return "filterBy", node("isNull", { "unknown" }) end,
  function(draft) return "filterBy", node("isNotNull", { some_attribute(draft) }) end,
  function() return "filterBy", node("equals", { "integer", "five" }) end,
  function() return "filterBy", node("facet", { "stock", 1 }) end,
  function() return "filterBy", node("priceBetween", { 1, 20 }) end,
  function() return "filterBy", node("not", { node("language", { "de" }) }) end,
  function() return "filterBy", node("language", { "de" }) end,
  function() return "filterBy", node("or", { node("priceInCurrency", { "EUR" }), node("primaryKey", { 1 }) }) end,
  function() return "filterBy", node("withinRootHierarchy", { "unknown" }) end,
  function() return "filterBy", node("entityHaving", { node("primaryKey", { 1 }) }) end,
  function() return "filterBy", node("facet", { "parameter", node("entityHaving", { node("primaryKey", { 1 }) }) }) end,
  function() return "filterBy", node("anyVariant", { node("language", { "de" }) }) end,
  function()
    return "filterBy", node("referenceHavingAttribute", { "brand", node("anyVariant", { node("primaryKey", { 1 }) }) })
  end,
  function() return "require", node("references", { "brand", node("attributes", { "unknown" }) }) end,
  function() return "require", node("facetSummary", { "brand", node("ascending", { "unknown" }) }) end,
  function(draft) return "orderBy", node("ascending", { some_attribute(draft) }) end,
  function() return "orderBy", node("priceAscending") end,
  function() return "require", node("attributeHistogram", { 3, "boolean" }) end,
  function() return "require", node("parentsOfType", { "unknown" }) end,
  function() return "filterBy", node("discountAtLeast", { 5 }) end,
  function() return "orderBy", node("discountDescending") end,
  function() return "orderBy", node("first", { node("language", { "de" }) }) end,
  function() return "require", node("referencePrice", { "basic" }) end,
  function() return "require", node("count", { node("primaryKey", { 1 }) }) end,
  function() return "require", node("references", { node("top", { 1 }) }) end,
  function() return "require", node("hierarchyStatistics", { "category", node("depth", { 0 }) }) end,
}

function queries.of(type_name, constraints)
  return node("query", { node("entities", { type_name }), node("filterBy", constraints) })
end

function queries.filter_only(shop, catalog, type_name)
  local draft = Draft.new(shop, catalog, type_name)
  draft.discounted = false
  return queries.of(type_name, filters.new(draft))
end

--- For products in a fixed order, with their variants and prices.
function queries.to_walk(shop, catalog)
  local draft = Draft.new(shop, catalog, "product")
  local tree = queries.of("product", filters.new(draft))
  local orderings = tables.filter(requirements.orderings(draft), function(found) return found.name ~= "random" end)
  local required = { node("variants"), node("prices"), draft.discounted and node("referencePrice", { "basic" }) or nil }
  return tables.append(tree, { node("orderBy", orderings), node("require", required) })
end

function queries.new(shop, catalog)
  local dice = shop.dice
  local draft = Draft.new(shop, catalog, dice:weighted(shop.size.asked or { product = 16, category = 3, brand = 1 }))
  local parts = {
    node("filterBy", filters.new(draft)),
    node("orderBy", requirements.orderings(draft)),
    node("require", requirements.new(draft)),
  }
  if dice:chance(0.04) then
    local part, mistake = dice:pick(MISTAKES)(draft)
    local children = syntax.find(parts, part)
    if part ~= "require" or not syntax.find(children, mistake.name) then table.insert(children, mistake) end
  end
  parts = tables.filter(parts, function(part) return #part > 0 or dice:chance(0.2) end)
  return node("query", dice:shuffled(tables.append(parts, { node("entities", { draft.type }) })))
end

return queries
