-- Numbers as a sheet spells them: 1299.5, "1,299.50", "1 299,50 €". What 1,234 means is told by the sheet's others.
local core = require "vitrine.core"

local notation = {}

---@class vitrine.csv.Notation
---@field units string[] that may stand before or after a number
---@field mark string? the decimal mark, if the user has named it
---@field is_decimal table<string, boolean> the marks that were seen before decimals
---@field is_grouping table<string, boolean> and between thousands
local Notation = {}
Notation.__index = Notation

local OTHER, LONGEST = { ["."] = ",", [","] = "." }, 80
local USUAL_DECIMAL = "^%d+%.%d%d?$" -- most cells are this or whole, and need no closer look
local SPACES = { "\194\160", "\226\128\175", "\226\128\137" }

local function bare(self, cell)
  if not cell:find("[^%d.,]") then
    return cell
  end
  local text = cell:gsub("\226\128\153", "'"):gsub("^\226\136\146", "-")
  for _, space in ipairs(SPACES) do
    text = text:gsub(space, " ")
  end
  for _, unit in ipairs(self.units) do
    text = text:gsub("^(%-?)" .. unit .. " ?", "%1"):gsub(" ?" .. unit .. "$", "")
  end
  return (text:gsub("(%d[.,])%-%-?$", "%10")) -- 12,- is a whole amount
end

--- Threes, or in India twos before the last three.
local function is_grouped(whole, separator)
  local shape = whole:gsub("%d", "d"):gsub("%" .. separator, "_")
  local groups = not whole:find("^0") and shape:match("^dd?d?(_.*)$")
  return groups and (groups:gsub("_ddd", "") == "" or groups:gsub("_ddd$", "!"):gsub("_dd", "") == "!")
end

--- The number as the engine takes it, if `mark` is the decimal mark.
local function under(mark, text)
  local mantissa, exponent = text:match("^(.-%d)([eE][+-]?%d%d?)$")
  local sign, whole, point, fraction = (mantissa or text):match("^([+-]?)([^" .. mark .. "]*)(%" .. mark .. "?)(%d*)$")
  local separator = whole and whole:match("%D")
  if not whole or whole .. fraction == "" then
    return nil
  elseif separator and not (separator:find("[ '.,]") and is_grouped(whole, separator)) then
    return nil
  end
  local number = sign .. whole:gsub("%D", "") .. (point ~= "" and "." or "") .. fraction
  return exponent and core.calculate("+", number .. exponent, "0") or not exponent and number or nil
end

---@param cell string
function Notation:learn(cell)
  local text = #cell <= LONGEST and cell:find("[.,]") and bare(self, cell) or ""
  for mark, other in pairs(OTHER) do
    if under(mark, text) and not under(other, text) then
      self.is_decimal[mark] = self.is_decimal[mark] or text:find(mark, 1, true) ~= nil
      self.is_grouping[other] = self.is_grouping[other] or text:find(other, 1, true) ~= nil
    end
  end
end

---@param cell string
---@return string? number
---@return string? cause
---@return string? either_reading of one that is ambiguous
function Notation:read(cell)
  if #cell <= LONGEST and (cell:find("^%d+$") or self.mark ~= "," and cell:find(USUAL_DECIMAL)) then
    return cell
  end
  local text = #cell <= LONGEST and bare(self, cell) or ""
  local with_point = self.mark ~= "," and under(".", text) or nil
  local with_comma = self.mark ~= "." and under(",", text) or nil
  if not (with_point and with_comma) or with_point == with_comma then
    return with_point or with_comma, "is no number" .. (self.mark and " with the decimal mark " .. self.mark or "")
  end
  local mark = text:match("[.,]")
  local small, large = under(mark, text), under(OTHER[mark], text)
  if self.is_decimal[mark] and not self.is_grouping[mark] then
    return small
  elseif self.is_grouping[mark] and not self.is_decimal[mark] then
    return large
  end
  return nil, ("can mean %s or %s; name the decimal mark with --decimal . or --decimal ,"):format(small, large), small
end

---@param units string[]
---@param mark string?
---@return vitrine.csv.Notation
function notation.new(units, mark)
  local patterns = {}
  for i, unit in ipairs(units) do
    patterns[i] = unit:gsub("%p", "%%%0")
  end
  return setmetatable({ units = patterns, mark = mark, is_decimal = {}, is_grouping = {} }, Notation)
end

--- The decimal places that a number needs.
---@param number string
function notation.places(number)
  return #(number:match("%.(%d*[1-9])") or "")
end

return notation
