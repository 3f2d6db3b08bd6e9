-- Exact numbers as text, because LuaJIT's doubles cannot hold 64-bit integers.
local tables = require "spec.support.oracle.tables"

local number = {}

--- The sign and the significant digits on both sides of the point, or nil if `value` is no number.
local function split(value)
  if type(value) == "number" then value = (value % 1 == 0 and "%.0f" or "%.14g"):format(value) end
  if type(value) ~= "string" then return nil end
  local sign, whole, fraction = value:match("^(-?)(%d+)%.?(%d*)$")
  if not sign then return nil end
  whole, fraction = whole:gsub("^0+", ""), fraction:gsub("0+$", "")
  return whole .. fraction == "" and "" or sign, whole == "" and "0" or whole, fraction
end

--- `value` with exactly `places` digits after the point (by default as few as it needs), or nil if that loses any.
function number.fixed(value, places)
  local sign, whole, fraction = split(value)
  if not sign or #fraction > (places or #fraction) then return nil end
  fraction = fraction .. ("0"):rep((places or 0) - #fraction)
  return sign .. whole .. (fraction == "" and "" or ".") .. fraction
end

--- A string that compares with others as the numbers do, or nil if `value` is no number.
number.key = tables.memoize(function(value)
  local sign, whole, fraction = split(value)
  if not sign then return nil end
  local digits = ("0"):rep(20 - #whole) .. whole .. fraction .. ("0"):rep(12 - #fraction)
  if sign == "" then return "1" .. digits end
  return "0" .. digits:gsub("%d", function(digit) return ("%d"):format(9 - tonumber(digit)) end)
end)

local function within(text, low, high)
  return number.key(low) <= number.key(text) and number.key(text) <= number.key(high)
end

--- A 64-bit integer as a read gives it (a number up to 2^53, text beyond), or nil if `value` is none.
function number.integer(value)
  local text = number.fixed(value, 0)
  if not text or not within(text, "-9223372036854775808", "9223372036854775807") then return nil end
  return within(text, "-9007199254740992", "9007199254740992") and tonumber(text) or text
end

--- How many of its smallest unit a `fixed` text is: 1250 for "12.50". Only for amounts that fit a double.
number.units = tables.memoize(function(text)
  return tonumber((text:gsub("%.", "")))
end)

--- The reverse of `units`; takes a number or digits.
function number.from_units(units, places)
  local sign, digits = split(units)
  digits = ("0"):rep(places + 1) .. digits
  return number.fixed(sign .. digits:sub(1, #digits - places) .. "." .. digits:sub(#digits - places + 1), places)
end

--- The nearest integer to a quotient; a half goes away from zero.
function number.divide_half_up(dividend, divisor)
  if dividend < 0 then return 0 - number.divide_half_up(0 - dividend, divisor) end
  return math.floor((2 * dividend + divisor) / (2 * divisor))
end

-- A histogram spans up to 2^64 units, so its sums are done in two parts: high * BASE + low.
local BASE = 1000000000

local function wide(high, low)
  return { high = high + math.floor(low / BASE), low = low % BASE }
end

local function to_wide(text)
  local sign, digits = text:gsub("%.", ""):match("^(-?)(%d+)$")
  local factor = sign == "-" and -1 or 1
  return wide(factor * tonumber("0" .. digits:sub(1, -10)), factor * tonumber(digits:sub(-9)))
end

local function wide_digits(value)
  if value.high < 0 then return "-" .. wide_digits(wide(0 - value.high, 0 - value.low)) end
  return ("%.0f%09.0f"):format(math.abs(value.high), math.abs(value.low))
end

--- `min + index * ((max - min) // parts + 1)` in smallest units, for `fixed` texts with `places` places.
function number.threshold(min, max, places, parts, index)
  min, max = to_wide(min), to_wide(max)
  local span = wide(max.high - min.high, max.low - min.low)
  local step = wide(math.floor(span.high / parts), math.floor((span.high % parts * BASE + span.low) / parts) + 1)
  return number.from_units(wide_digits(wide(min.high + index * step.high, min.low + index * step.low)), places)
end

return number
