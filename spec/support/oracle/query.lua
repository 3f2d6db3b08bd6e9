-- The oracle's answer to a query tree. It uses no index and none of the library's code, only brute force.
local Scope = require "spec.support.oracle.scope"
local content = require "spec.support.oracle.content"
local deletion = require "spec.support.oracle.deletion"
local filter = require "spec.support.oracle.filter"
local freshness = require "spec.support.oracle.freshness"
local having = require "spec.support.oracle.having"
local histogram = require "spec.support.oracle.histogram"
local navigation = require "spec.support.oracle.navigation"
local order = require "spec.support.oracle.order"
local prices = require "spec.support.oracle.prices"
local summary = require "spec.support.oracle.summary"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local query = {}

local function put(response, part, name, answer)
  response[part] = tables.with(response[part] or {}, { [name] = answer })
end

local function result_of(scope)
  return variants.matches(filter.narrowed(scope, filter.baseline(scope), scope.user))
end

--- With variants(BEST), an order by price or discount looks at the variants in stock, as the selling price does.
local function sorted(scope, result, shuffle)
  local by_offer = tables.any(scope.orderings, function(node)
    return tables.index_of({ "priceAscending", "priceDescending", "discountDescending" }, node.name)
  end)
  local stock = scope.schema.attributes.in_stock or {}
  if not (by_offer and stock.filterable and content.wants_best(scope.requirements)) then
    return order.sorted(scope, result, shuffle)
  end
  local sold = tables.map(result, function(match)
    return tables.with(variants.prefer_stock(scope.schema, match), { whole = match })
  end)
  return tables.map(order.sorted(scope, sold, shuffle), function(match) return match.whole end)
end

--- Each adds the answer to one requirement. `found` has the variants of the `baseline` and those that `passed` the
--- whole filter, and the matches of the `result` and of the `page`.
local EXTRAS = {}

function EXTRAS.facetSummary(response, scope, _, found)
  response.facets = response.facets or summary.of(scope, found)
end

function EXTRAS.count(response, scope, node, found)
  syntax.need(type(node[1]) == "string" and not (response.counts or {})[node[1]], "a count needs a name of its own")
  local passed = tables.filter(found.passed, filter.all_of(scope, having.filters(scope, node), scope.schema))
  put(response, "counts", node[1], #variants.matches(passed))
end

function EXTRAS.attributeHistogram(response, scope, node, found)
  for _, name in ipairs(syntax.arguments(node, "string")) do
    put(response, "attribute_histograms", name, histogram.of_attribute(scope, found.baseline, node, name))
  end
end

function EXTRAS.attributeCounts(response, scope, node, found)
  for _, name in ipairs(syntax.arguments(node, "string")) do
    put(response, "attribute_counts", name, histogram.value_counts(scope, found.baseline, node, name))
  end
end

function EXTRAS.priceHistogram(response, scope, node, found)
  response.price_histogram = histogram.of_prices(scope, found.baseline, node)
end

function EXTRAS.hierarchyStatistics(response, scope, node, found)
  local result = found.result
  if syntax.says(node, "WHOLE_TREE") then
    scope = setmetatable(tables.with(scope, { hierarchy = false }), Scope)
    result = result_of(scope)
  end
  put(response, "hierarchy", node[1], navigation.statistics(scope, node, result))
end

function EXTRAS.currentNode(response, scope, node)
  response.current_node = navigation.current_node(scope, node)
end

function EXTRAS.referencePrice(_, scope)
  prices.need_context(scope)
end

function EXTRAS.parentsOfType(response, scope, node, found)
  for _, reference in ipairs(syntax.arguments(node, "string")) do
    put(response, "parents", reference, navigation.parents(scope, node, reference, found.page))
  end
end

function EXTRAS.parents(response, scope, node, found)
  put(response, "parents", scope.type, navigation.parents(scope, node, nil, found.page))
end

--- Every entity that `delete_where` takes.
function query.to_delete(catalog, tree)
  local scope = having.resolve(Scope.new(catalog, tree, true))
  deletion.check_filter(syntax.find(tree, "filterBy"))
  scope.any_price_will_do = deletion.has_any_priced_variant(tree)
  return tables.map(result_of(scope), function(match)
    syntax.need(#match.variants == #match.variants[1].siblings, "a product matches by only some of its variants")
    return match.product
  end)
end

--- The whole response. `random()` may give any order, so it follows `shuffle`: the keys of the page under test.
--- Its `freshness` has no `tag`, which may be any text.
function query.response(catalog, tree, shuffle, sees_all)
  local scope = having.resolve(Scope.new(catalog, tree, sees_all))
  local baseline = filter.baseline(scope)
  local passed = filter.narrowed(scope, baseline, scope.user)
  local result = variants.matches(passed)
  local kept = order.distinct(scope, sorted(scope, result, shuffle))
  local page, response = order.window(scope, kept)
  response.total = #kept
  response.records = tables.map(page, content.renderer(scope))
  local found = { baseline = baseline, passed = passed, result = result, page = page }
  for _, node in ipairs(scope.requirements) do
    if EXTRAS[node.name] then EXTRAS[node.name](response, scope, node, found) end
  end
  response.freshness = scope:requirement("freshness") and { valid_until = freshness.valid_until(scope) }
  return response
end

return query
