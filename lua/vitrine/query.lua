-- The query builder: a function for each constraint, which gives a tree that prints as evitaQL.
local core = require "vitrine.core"
local expect = require "vitrine.expect"

---@class vitrine.Constraint
---@field name string as in evitaQL
---@field n integer how many arguments it has
---@field [integer] any
local Constraint = core.constraint_metatable

function Constraint:__tostring()
  return assert(core.print_query(self))
end

--- Its functions are listed in meta/query.lua.
---@class vitrine.Builder
local query = {}

--- Reads evitaQL text: a whole query, or any one constraint.
---@param text string
---@return vitrine.Constraint? tree
---@return string? message
---@return vitrine.Code? code
function query.parse(text)
  expect.argument("parse", 1, text, "string")
  return core.parse_query(text)
end

expect.no_more_arguments(query)

local LUA_KEYWORDS = { ["and"] = true, ["or"] = true, ["not"] = true }

--- In these, each argument has its place: false is a value, and nil an open end.
local TAKES_VALUES = {
  equals = true, eq = true, inSet = true, between = true, inRange = true, priceBetween = true, page = true,
  strip = true, greaterThan = true, greaterThanEquals = true, greaterThanEq = true, lessThan = true,
  lessThanEquals = true, lessThanEq = true,
}

local function with_values(name)
  return function(...)
    return setmetatable({ name = name, n = select("#", ...), ... }, Constraint)
  end
end

--- The list without its nils and falses, in a copy if it has any. What is no list comes back as it is.
local function compacted(list)
  local positions, is_whole = {}, true
  for position, item in pairs(list) do
    if type(position) ~= "number" then
      return list
    end
    positions[#positions + 1] = item and position or nil
    is_whole = is_whole and item and (position == 1 or list[position - 1] ~= nil)
  end
  if is_whole then
    return list
  end
  table.sort(positions)
  for i, position in ipairs(positions) do
    positions[i] = list[position]
  end
  return positions
end

local function with_children(name)
  return function(...)
    local constraint, kept = { name = name, n = 0, ... }, 0
    for i = 1, select("#", ...) do
      local child = constraint[i]
      constraint[i] = nil
      if child then
        kept = kept + 1
        constraint[kept] = type(child) == "table" and not child.name and compacted(child) or child
      end
    end
    constraint.n = kept
    return setmetatable(constraint, Constraint)
  end
end

for _, name in ipairs(core.constraint_names) do
  local snake_case = name:gsub("%u", "_%0"):lower() .. (LUA_KEYWORDS[name] and "_" or "")
  query[snake_case] = TAKES_VALUES[name] and with_values(name) or with_children(name)
end

local search = query.search

--- A search box that was never sent is an empty one, and not a reason to search for the first option.
function query.search(text, ...)
  return search(text or "", ...)
end

return query
