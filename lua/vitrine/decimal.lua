-- Exact decimals, for money. One can go wherever a number can: into an entity, a query's parameters or JSON.
local core = require "vitrine.core"
local expect = require "vitrine.expect"

--- Its metatable is that of the JSON numbers which no Lua number holds, so those can calculate too.
---@class vitrine.Decimal
---@field [1] string
local Decimal = core.number_metatable
Decimal.__index = Decimal

---@alias vitrine.Amount vitrine.Decimal|string|number
---@alias vitrine.Rounding "half_up"|"half_even"|"down"|"up"|"floor"|"ceiling"

local CALLER = 3

local function text_of(value)
  if getmetatable(value) == Decimal then
    return value[1]
  end
  return type(value) == "number" and core.number_text(value) or type(value) == "string" and value or tostring(value)
end

local function calculate(operation, a, b, places, rounding)
  local text, message = core.calculate(operation, text_of(a), text_of(b), places, rounding)
  if not text then
    error(message, CALLER)
  end
  return setmetatable({ text }, Decimal)
end

function Decimal.__add(a, b) return (calculate("+", a, b)) end
function Decimal.__sub(a, b) return (calculate("-", a, b)) end
function Decimal.__mul(a, b) return (calculate("*", a, b)) end
function Decimal.__unm(a) return (calculate("-", 0, a)) end
function Decimal.__div() error("a quotient must be rounded: use decimal:divide(divisor, places)", 2) end
function Decimal.__eq(a, b) return getmetatable(a) == getmetatable(b) and calculate("compare", a, b)[1] == "0" end
function Decimal.__lt(a, b) return calculate("compare", a, b)[1] == "-1" end
function Decimal.__le(a, b) return calculate("compare", a, b)[1] ~= "1" end
function Decimal.__concat(a, b) return tostring(a) .. tostring(b) end
function Decimal.__tostring(a) return a[1] end

local function check_places(places)
  return type(places) == "number" and places % 1 == 0 and places or error("a whole number of places expected", CALLER)
end

---@param divisor vitrine.Amount
---@param places integer
---@param rounding vitrine.Rounding? by default a half goes away from zero
---@return vitrine.Decimal
function Decimal:divide(divisor, places, rounding)
  return (calculate("/", self, divisor, check_places(places), rounding))
end

---@param places integer
---@param rounding vitrine.Rounding?
---@return vitrine.Decimal
function Decimal:round(places, rounding)
  return (calculate("/", self, 1, check_places(places), rounding))
end

---@return integer
function Decimal:places()
  return #(calculate("+", self, 0)[1]:match("%.(%d+)") or "")
end

expect.no_more_arguments(Decimal)

--- A Lua number counts as the shortest text that reads back as it, so 0.1 is exactly a tenth.
---@param value vitrine.Amount
---@return vitrine.Decimal
return function(value)
  return (calculate("+", value, 0))
end
