-- Histograms of attributes and of selling prices.
local comparison = require "spec.support.oracle.comparison"
local filter = require "spec.support.oracle.filter"
local number = require "spec.support.oracle.number"
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local histogram = {}

--- `places` is nil for integers.
function histogram.of_values(values, places, parts)
  if #values == 0 then return nil end
  values = tables.sorted(values, function(item) return { number.key(item) } end)
  local min, max = values[1], values[#values]
  local function threshold(index)
    return number.threshold(number.fixed(min, places or 0), number.fixed(max, places or 0), places or 0, parts, index)
  end
  local buckets = tables.list()
  while number.key(threshold(#buckets)) <= number.key(max) do
    local start = threshold(#buckets)
    local low, high = number.key(start), number.key(threshold(#buckets + 1))
    local inside = tables.filter(values, function(item) return low <= number.key(item) and number.key(item) < high end)
    buckets[#buckets + 1] = { threshold = places and start or number.integer(start), count = #inside }
  end
  return { min = min, max = max, count = #values, buckets = buckets }
end

--- The result as it would be without the user filter's constraints that `is_slider` picks.
local function result_without(scope, baseline, is_slider)
  return filter.narrowed(scope, baseline, tables.filter(scope.user, function(node) return not is_slider(node) end))
end

function histogram.of_attribute(scope, baseline, name, parts)
  local definition = scope:single_valued(name)
  syntax.need(definition.type == "integer" or definition.type == "decimal", "not a number")
  local covered = result_without(scope, baseline, function(node) return comparison[node.name] and node[1] == name end)
  local values = tables.map(covered, function(stored)
    return value.items(stored, name, definition, scope.language)[1]
  end)
  return histogram.of_values(values, definition.places, parts)
end

function histogram.of_prices(scope, baseline, parts, all_offers)
  local offers_of, amounts = prices.offers_within(scope, scope.fixed), {}
  for _, stored in ipairs(result_without(scope, baseline, function(node) return node.name == "priceBetween" end)) do
    for _, offer in ipairs(tables.slice(offers_of(stored), 1, not all_offers and 1 or nil)) do
      amounts[#amounts + 1] = offer[scope.amount]
    end
  end
  return histogram.of_values(amounts, scope.schema.price_places, parts)
end

return histogram
