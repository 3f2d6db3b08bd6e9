-- Random constraints on one attribute.
local number = require "spec.support.oracle.number"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"
local values = require "spec.support.random.values"

local comparisons = {}

comparisons.NULL = { bare = "null" }

local QUOTED = { string = true, locale = true, currency = true }
local NUMERIC = { integer = true, decimal = true }

--- A value as a query writes it.
local function literal(type_name, item)
  local end_type = value.end_type(type_name)
  if end_type then return { from = literal(end_type, item.from), to = literal(end_type, item.to) } end
  if type(item) ~= "string" or QUOTED[type_name] then return item end
  return { bare = item }
end

--- A number may also come quoted, or with more places than any attribute holds.
local function varied_literal(dice, type_name, item)
  if not NUMERIC[type_name] or dice:chance(0.75) then return literal(type_name, item) end
  local digits = number.fixed(item)
  if #digits > 10 or dice:chance(0.3) then return digits end
  return { bare = number.fixed(item, 4) .. dice:pick { "0", "1", "9" } }
end

comparisons.number = varied_literal

--- The two ends for `between` or `priceBetween`: now and then open, or the wrong way round.
function comparisons.ends(dice, type_name, from, to)
  if (value.key(type_name, from) > value.key(type_name, to)) == dice:chance(0.95) then from, to = to, from end
  local ends = { varied_literal(dice, type_name, from), varied_literal(dice, type_name, to) }
  if dice:chance(0.3) then ends[dice:between(1, 2)] = comparisons.NULL end
  return ends
end

local function operators(type_name)
  if value.end_type(type_name) then return { equals = 1, inSet = 1, between = 3, inRange = 4, isNotNull = 1 } end
  if type_name == "boolean" then return { equals = 2, inSet = 1, isTrue = 2, isFalse = 2, isNull = 1 } end
  local text_weight = type_name == "string" and 2 or nil
  return {
    equals = 3, inSet = 3, between = 3, greaterThan = 2, greaterThanEquals = 2, lessThan = 2, lessThanEquals = 2,
    isNull = 1, isNotNull = 1, contains = text_weight, startsWith = text_weight, endsWith = text_weight,
    like = text_weight, equalsIgnoreCase = text_weight, startsWithIgnoreCase = text_weight,
    containsIgnoreCase = text_weight,
  }
end

--- `stored_item()` gives a value that some entity has, or nil. Taking those makes exact hits likely.
function comparisons.new(dice, name, definition, stored_item)
  local type_name = definition.type
  local point_type = value.end_type(type_name) or type_name
  local function item()
    local found = dice:maybe(0.6, stored_item())
    if found ~= nil then return found end
    return values.item(dice, tables.with(definition, { extreme = dice:chance(0.3) }))
  end
  local function point()
    local found = item()
    return type(found) == "table" and (dice:chance(0.5) and found.from or found.to or found.from) or found
  end
  local function operand() return varied_literal(dice, type_name, item()) end

  local operator = dice:weighted(operators(type_name))
  local operands
  if operator == "inSet" then
    operands = dice:list(0, 5, operand)
  elseif operator == "between" then
    operands = comparisons.ends(dice, point_type, point(), point())
  elseif operator == "inRange" then
    operands = point_type == "datetime" and dice:chance(0.2) and {} or { varied_literal(dice, point_type, point()) }
  elseif operator:find("IgnoreCase$") then
    local is_whole = operator == "equalsIgnoreCase"
    operands = dice:list(is_whole and 0 or 1, is_whole and 3 or 1, function()
      local text = not is_whole and dice:maybe(0.7, values.fragment(dice)) or item()
      return dice:chance(0.5) and text or (text:upper():gsub("é", "É"):gsub("ä", "Ä"))
    end)
  elseif operator == "like" then
    operands = { values.pattern(dice) }
  elseif operator == "contains" or operator:find("With$") then
    operands = { dice:chance(0.7) and values.fragment(dice) or item() }
  else
    operands = operator:find("^is") and {} or { operand() }
  end
  return syntax.node(operator, tables.append({ name }, operands))
end

return comparisons
