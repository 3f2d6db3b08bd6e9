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

local function with_children(name)
  return function(...)
    local constraint, kept = { name = name, n = 0, ... }, 0
    for i = 1, select("#", ...) do
      local child = constraint[i]
      constraint[i] = nil
      if child then
        kept = kept + 1
        constraint[kept] = child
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

return query
