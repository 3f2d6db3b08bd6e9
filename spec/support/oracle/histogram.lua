-- Histograms of attributes and of selling prices, and counts of an attribute's values.
local comparison = require "spec.support.oracle.comparison"
local filter = require "spec.support.oracle.filter"
local number = require "spec.support.oracle.number"
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"
local variants = require "spec.support.oracle.variants"

local histogram = {}

--- These take the sorted values and give where each bucket starts, with `places` places.
local function equal_widths(values, places, parts)
  local min, max, starts = number.fixed(values[1], places), number.fixed(values[#values], places), {}
  repeat
    starts[#starts + 1] = number.threshold(min, max, places, parts, #starts)
  until number.key(number.threshold(min, max, places, parts, #starts)) > number.key(max)
  return starts
end

local function equal_counts(values, places, parts)
  local starts = {}
  for index = 0, parts - 1 do
    local start = number.fixed(values[math.floor(index * #values / parts) + 1], places)
    if start ~= starts[#starts] then starts[#starts + 1] = start end
  end
  return starts
end

--- `places` is nil for integers.
function histogram.of_values(values, places, parts, has_equal_counts)
  if #values == 0 then return nil end
  values = tables.sorted(values, function(item) return { number.key(item) } end)
  local starts = (has_equal_counts and equal_counts or equal_widths)(values, places or 0, parts)
  local buckets = tables.list()
  for index, start in ipairs(starts) do
    local low, high = number.key(start), starts[index + 1] and number.key(starts[index + 1])
    local inside = tables.filter(values, function(item)
      return low <= number.key(item) and (not high or number.key(item) < high)
    end)
    buckets[index] = { threshold = places and start or number.integer(start), count = #inside }
  end
  return { min = values[1], max = values[#values], count = #values, buckets = buckets }
end

--- The result as it would be without the user filter's constraints that `is_slider` picks.
local function result_without(scope, baseline, is_slider)
  local others = tables.filter(scope.user, function(node) return not is_slider(node) end)
  return variants.matches(filter.narrowed(scope, baseline, others))
end

function histogram.of_attribute(scope, baseline, request, name)
  local definition, values = scope:single_valued(name), {}
  syntax.need(definition.type == "integer" or definition.type == "decimal", "not a number")
  local function is_slider(node) return comparison[node.name] and node[1] == name end
  for _, match in ipairs(result_without(scope, baseline, is_slider)) do
    local different = {}
    for _, variant in ipairs(match.variants) do
      local item = value.items(variant, name, definition, scope.language)[1]
      if item then different[number.key(item)] = item end
    end
    tables.append(values, tables.values(different))
  end
  return histogram.of_values(values, definition.places, request[1], syntax.says(request, "EQUAL_COUNTS"))
end

function histogram.value_counts(scope, baseline, request, name)
  local definition, counts = scope:attribute(scope.schema, name, "filterable", "publishes"), {}
  syntax.need(not (definition.type:find "date" or definition.type:find "time" or value.end_type(definition.type)),
    "neither a text, a number nor a boolean")
  local function is_own(node) return comparison[node.name] and node[1] == name end
  for _, match in ipairs(result_without(scope, baseline, is_own)) do
    local different = {}
    for _, variant in ipairs(match.variants) do
      for _, item in ipairs(value.items(variant, name, definition, scope.language)) do
        different[value.key(definition.type, item)] = { value = item, count = 0 }
      end
    end
    for key, fresh in pairs(different) do
      counts[key] = counts[key] or fresh
      counts[key].count = counts[key].count + 1
    end
  end
  local sorted = tables.sorted(tables.values(counts), function(each)
    return { -each.count, value.key(definition.type, each.value) }
  end)
  return tables.slice(sorted, 1, (syntax.find(request, "top") or {})[1])
end

function histogram.of_prices(scope, baseline, request)
  local offers_of, amounts = prices.offers_within(scope, scope.fixed), {}
  local counted = not syntax.says(request, "ALL_OFFERS") and 1 or nil
  for _, match in ipairs(result_without(scope, baseline, syntax.is_price_range)) do
    for _, offer in ipairs(tables.slice(offers_of(match.variants), 1, counted)) do
      amounts[#amounts + 1] = offer[scope.amount]
    end
  end
  return histogram.of_values(amounts, scope.schema.price_places, request[1], syntax.says(request, "EQUAL_COUNTS"))
end

return histogram
