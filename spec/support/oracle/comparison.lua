-- The constraints on one attribute. Each entry takes the constraint and the attribute's type, and gives a function
-- that judges the list of values that an entity or a reference has for it.
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"
local value = require "spec.support.oracle.value"

local comparison = {}

local function any_value(test)
  return function(items) return tables.any(items, test) end
end

--- Matches when `holds` for the keys of some value and some literal.
local function relation(holds)
  return function(node, type_name)
    local literals = tables.map(tables.slice(node, 2), function(literal) return syntax.key(type_name, literal) end)
    return any_value(function(item)
      return tables.any(literals, function(literal) return holds(value.key(type_name, item), literal) end)
    end)
  end
end

comparison.equals = relation(function(a, b) return a == b end)
comparison.inSet = comparison.equals
comparison.greaterThan = relation(function(a, b) return a > b end)
comparison.greaterThanEquals = relation(function(a, b) return a >= b end)
comparison.lessThan = relation(function(a, b) return a < b end)
comparison.lessThanEquals = relation(function(a, b) return a <= b end)
comparison.contains = relation(function(text, part) return text:find(part, 1, true) end)
comparison.like = relation(function(text, pattern)
  local WILD = { ["%"] = ".*", _ = "[^\128-\191][\128-\191]*" }
  return text:find("^" .. pattern:gsub("(\\?)(.?)", function(backslash, byte)
    return backslash == "" and WILD[byte] or (byte == "" and backslash or byte):gsub("%p", "%%%0")
  end) .. "$")
end)
comparison.startsWith = relation(function(text, part) return text:sub(1, #part) == part end)
comparison.endsWith = relation(function(text, part) return text:reverse():sub(1, #part) == part:reverse() end)

--- Of the letters that random texts have.
local function folded(text)
  return (text:lower():gsub("\195.", { ["Ä"] = "ä", ["Ö"] = "ö", ["É"] = "é" }))
end

comparison.equalsIgnoreCase = relation(function(a, b) return folded(a) == folded(b) end)
comparison.startsWithIgnoreCase = relation(function(text, part) return folded(text):sub(1, #part) == folded(part) end)
comparison.containsIgnoreCase = relation(function(text, part) return folded(text):find(folded(part), 1, true) end)

function comparison.between(node, type_name)
  local end_type = value.end_type(type_name) or type_name
  local low, high = syntax.bound(end_type, node[2]), syntax.bound(end_type, node[3])
  return any_value(function(item)
    return value.overlaps(end_type, type(item) == "table" and item or { from = item, to = item }, low, high)
  end)
end

function comparison.inRange(node, type_name)
  local end_type = syntax.need(value.end_type(type_name), "not a range")
  local point = node[2] and syntax.key(end_type, node[2]) or time.now()
  return any_value(function(range) return value.overlaps(end_type, range, point, point) end)
end

function comparison.isTrue(node, type_name)
  return comparison.equals({ node[1], true }, type_name)
end

function comparison.isFalse(node, type_name)
  return comparison.equals({ node[1], false }, type_name)
end

function comparison.isNull()
  return function(items) return #items == 0 end
end

function comparison.isNotNull()
  return function(items) return #items > 0 end
end

return comparison
