-- Where an option's value stands among the others of its group: clothing sizes first, then numbers by value.
-- A position depends on nothing but the name, so it stays as other values come and go.
local core = require "vitrine.core"
local names = require "vitrine.csv.names"

local positions = { PLACES = 3 }

local MEDIUM, LARGEST_NUMBER = -1000000, 1e11
local STEPS = { s = -1, sm = -1, small = -1, m = 0, md = 0, med = 0, medium = 0, l = 1, lg = 1, large = 1 }

--- In grams, millilitres, centimetres, gigabytes and watts. A bare number sorts among them as it is.
local UNITS = {
  mg = 0.001, kg = 1000, oz = 28.35, lb = 453.59, lbs = 453.59,
  cl = 10, dl = 100, l = 1000, liter = 1000, litre = 1000, liters = 1000, litres = 1000, fl = 29.57, gal = 3785,
  mm = 0.1, m = 100, km = 100000, ["in"] = 2.54, inch = 2.54, inches = 2.54, ['"'] = 2.54, ft = 30.48,
  mb = 0.001, tb = 1000, kw = 1000,
}

--- Steps from medium: XS and Extra small are -2; XXL, 2XL, 2X and XX-Large are 3.
local function size_step(word)
  local short = word:gsub("extra", "x"):gsub("[%s-]", "")
  local times, extras, size = short:match("^(%d?)(x*)(%a*)$")
  local step = STEPS[size] or size == "" and times ~= "" and 1 or nil
  if not step or (times ~= "" and extras ~= "x") or (step == 0 and extras ~= "") then
    return nil
  end
  return step * (1 + (tonumber(times) or #extras))
end

--- S/M lies between its two sizes. What follows in brackets does not count.
local function size_position(name)
  local sum, sizes = 0, names.split(name:gsub("%b()", ""), "/")
  for _, word in ipairs(sizes) do
    local step = size_step(word)
    if not step then
      return nil
    end
    sum = sum + step
  end
  return sizes[1] and MEDIUM + sum / #sizes
end

--- The first number in it: 58 cm, EU 42, -30°, 10,5, 1,000 ml, 2 kg, 3/4 or 10 1/2.
local function number_position(name)
  local before, digits = name:match("^(%D*)(%d.*)")
  if not digits or before:find("%a$") then
    return nil -- a model's name, such as X100
  end
  local whole, above, below = digits:match("^(%d*)[ -]?(%d)/(%d%d?)%f[%D]")
  local is_fraction = above and tonumber(above) < tonumber(below) and (whole == "" or digits:find("^%d+[ -]"))
  local value = is_fraction and (tonumber(whole) or 0) + above / below
    or tonumber((digits:gsub("^([1-9]%d?%d?),(%d%d%d)%f[%D]", "%1%2"):gsub(",", "."):match("^%d+%.?%d*")))
  value = value * (UNITS[digits:match('^[%d.,/ -]*%d ?([%a"]+)')] or 1)
  return value <= LARGEST_NUMBER and (before == "-" and -value or value) or nil
end

---@param name string
---@return number? position nil for a value that is neither a size nor a number
function positions.of(name)
  local folded = core.fold((name:gsub("(%d)(\194[\188-\190])", "%1 %2"))):gsub("⁄", "/"):gsub("^−", "-")
  local position = #folded <= 80 and (size_position(folded) or number_position(folded))
  return position and math.floor(position * 10 ^ positions.PLACES + 0.5) / 10 ^ positions.PLACES or nil
end

return positions
