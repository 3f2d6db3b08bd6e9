-- Filters on attributes, as sets.
local sets = require "spec.bench.engines.sqlite.sets"
local sql = require "spec.bench.engines.sqlite.sql"

local attributes = {}

local ON_VALUES = {
  greaterThan = "$low > $a",
  greaterThanEquals = "$low >= $a",
  lessThan = "$low < $a",
  lessThanEquals = "$low <= $a",
  between = "$low between $a and $b",
  startsWith = "$low >= $a and $low < $a || x'ff'", -- no byte of UTF-8 is that high
}

local ON_RANGES = {
  inRange = "$low <= $a and $high >= $a",
  between = "$low <= $b and $high >= $a",
}

local BOOLEANS = { isTrue = { true }, isFalse = { false } }

function attributes.find(plan, name)
  return plan.shape.attributes[name] or error("the benchmark has no SQL for the attribute " .. name, 0)
end

function attributes.is_filtered(plan, attribute)
  for _, filter in ipairs(plan.request.attribute_filters) do
    if filter.attribute == attribute.name then
      return true
    end
  end
end

function attributes.set(plan, filter)
  local attribute = attributes.find(plan, filter.attribute)
  local literals = {}
  for i, value in ipairs(BOOLEANS[filter.operator] or filter.values) do
    literals[i] = sql.literal(sql.stored(value, attribute.type, attribute.places))
  end

  local function rows_where(condition, one_value)
    return sets.of_rows(plan.db, {
      table = attribute.array_table or "product",
      index = attribute.index,
      where = sql.all(condition, plan.in_locale),
      ordered = one_value,
      repeats = attribute.array_table and not one_value,
    })
  end

  local comparison = (attribute.range and ON_RANGES or ON_VALUES)[filter.operator]
  if comparison then
    return rows_where(sql.fill(comparison,
      { low = attribute.columns[1], high = attribute.columns[2], a = literals[1], b = literals[2] }))
  end
  local alternatives = {}
  for i, literal in ipairs(literals) do
    alternatives[i] = rows_where(attribute.columns[1] .. " = " .. literal, true)
  end
  return sets.union(alternatives)
end

return attributes
