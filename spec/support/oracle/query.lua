-- The oracle's answer to a query tree. It uses no index and none of the library's code, only brute force.
local Scope = require "spec.support.oracle.scope"
local content = require "spec.support.oracle.content"
local filter = require "spec.support.oracle.filter"
local having = require "spec.support.oracle.having"
local hierarchy = require "spec.support.oracle.hierarchy"
local histogram = require "spec.support.oracle.histogram"
local order = require "spec.support.oracle.order"
local summary = require "spec.support.oracle.summary"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local query = {}

local function put(response, part, name, answer)
  response[part] = tables.with(response[part] or {}, { [name] = answer })
end

--- Each adds the answer to one requirement. `found` has the `baseline`, the `result` and the `page`.
local EXTRAS = {}

function EXTRAS.facetSummary(response, scope, node, found)
  response.facets = summary.of(scope, node, found)
end

function EXTRAS.attributeHistogram(response, scope, node, found)
  for _, name in ipairs(syntax.arguments(node, "string")) do
    put(response, "attribute_histograms", name, histogram.of_attribute(scope, found.baseline, name, node[1]))
  end
end

function EXTRAS.priceHistogram(response, scope, node, found)
  response.price_histogram = histogram.of_prices(scope, found.baseline, node[1], syntax.says(node, "ALL_OFFERS"))
end

function EXTRAS.hierarchyStatistics(response, scope, node, found)
  put(response, "hierarchy", node[1], hierarchy.statistics(scope, node, found.result))
end

function EXTRAS.parentsOfType(response, scope, node, found)
  for _, reference in ipairs(syntax.arguments(node, "string")) do
    put(response, "parents", reference, hierarchy.parents(scope, node, reference, found.page))
  end
end

function EXTRAS.parents(response, scope, node, found)
  put(response, "parents", scope.type, hierarchy.parents(scope, node, nil, found.page))
end

--- Every entity that the query's filter matches.
function query.matches(catalog, tree)
  local scope = having.resolve(Scope.new(catalog, tree))
  return filter.narrowed(scope, filter.baseline(scope), scope.user)
end

--- The whole response. `random()` may give any order, so it follows `shuffle`: the keys of the page under test.
function query.response(catalog, tree, shuffle)
  local scope = having.resolve(Scope.new(catalog, tree))
  local baseline = filter.baseline(scope)
  local result = filter.narrowed(scope, baseline, scope.user)
  local kept = order.distinct(scope, order.sorted(scope, result, shuffle))
  local page, response = order.window(scope, kept)
  response.total = #kept
  response.records = tables.map(page, content.renderer(scope, scope.schema, scope.requirements))
  local found = { baseline = baseline, result = result, page = page }
  for _, node in ipairs(scope.requirements) do
    if EXTRAS[node.name] then EXTRAS[node.name](response, scope, node, found) end
  end
  return response
end

return query
