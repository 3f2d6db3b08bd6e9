-- The values in a sheet's cells. An empty cell is nil; a wrong one raises a failure with its line and column.
local core = require "vitrine.core"
local notation = require "vitrine.csv.notation"

local cells = {}

---@class vitrine.csv.Cells
---@field sheet vitrine.csv.Sheet
---@field columns vitrine.csv.Columns
---@field notation vitrine.csv.Notation
---@field currency string?
---@field price_places integer
local Cells = {}
Cells.__index = Cells

local FLAGS = {
  ["true"] = true, yes = true, y = true, ["1"] = true, x = true, continue = true, ["in stock"] = true,
  ["false"] = false, no = false, n = false, ["0"] = false, deny = false, ["out of stock"] = false,
}

---@return any never
function Cells:reject(row, column, cause)
  local cell = row[column.index] or ""
  local shown = #cell > 60 and cell:sub(1, 60):gsub("[\192-\255][\128-\191]*$", "") .. "…" or cell
  self.sheet:reject(row.line, ("%s: '%s' %s"):format(column.header, shown, cause), "invalid_entity")
end

---@param row vitrine.csv.Row
---@param column vitrine.csv.Column?
---@return string?
function Cells.text(_, row, column)
  local cell = column and row[column.index]
  return cell ~= "" and cell or nil
end

--- Shopify puts an apostrophe before digits, so that a spreadsheet leaves them alone. Others end up as 5.9E+12.
function Cells:identifier(row, column)
  local text = self:text(row, column)
  if text and text:find("^%d[.,]%d+E%+%d+$") then
    self:reject(row, column, "has lost digits to a spreadsheet; format the column as text, and enter it again")
  end
  return text and self.columns.is_shopify and text:match("^'(%d.*)") or text
end

function Cells:number(row, column)
  local text = self:text(row, column)
  if text then
    local number, cause = self.notation:read(text)
    return number or self:reject(row, column, cause)
  end
end

function Cells:amount(row, column)
  local text = self:text(row, column)
  local number, cause = self.notation:read(text or "0")
  if not number then
    self:reject(row, column, cause == "is no number" and "is no amount in " .. self.currency or cause)
  elseif notation.places(number) > self.price_places then
    local advice = "has more than the %d decimal places that the schema holds; round it, or define more price_places"
    self:reject(row, column, advice:format(self.price_places))
  end
  return text and number
end

function Cells:flag(row, column)
  local text = self:text(row, column)
  if text and FLAGS[text:lower()] == nil then
    self:reject(row, column, "is neither true nor false; yes and no, or 1 and 0, will do too")
  end
  return FLAGS[text and text:lower()]
end

function Cells:date(row, column)
  local text = self:text(row, column)
  if text and not text:find("^%d%d%d%d%-%d%d%-%d%d") then
    self:reject(row, column, "does not tell which is the day and which the month; write dates as 2025-04-03")
  end
  return text and (text:gsub("^(..........)[ T]00:00:00$", "%1"))
end

--- Whether a variant can be bought: from a quantity, or yes or no. Shopify also sells what it does not count.
function Cells:in_stock(row)
  local one = self.columns.one
  local text = self:text(row, one.stock) or "0"
  if one.tracker and not self:text(row, one.tracker) or self:flag(row, one.policy) then
    return true
  end
  local number, _, either = self.notation:read(text)
  number = number or either
  return number and tonumber(number) > 0 or not number and self:flag(row, one.stock)
end

--- The one value that the rows of a product give.
---@param rows vitrine.csv.Row[]
---@param read string the method that reads a cell
function Cells:single(rows, column, read)
  local value, first
  for _, row in ipairs(rows) do
    local other = self[read](self, row, column)
    if value == nil then
      value, first = other, row
    elseif other ~= nil and other ~= value then
      self:reject(row, column, ("differs from line %d; rows with the same %s are variants of one product")
        :format(first.line, self.columns.one.code.header))
    end
  end
  return value
end

--- The items in the cells of a product's rows, each once.
---@param rows vitrine.csv.Row[]
---@param item_pattern string
---@return string[]
function Cells:items(rows, column, item_pattern)
  local items, seen = {}, {}
  for _, row in ipairs(rows) do
    for item in (self:text(row, column) or ""):gmatch(item_pattern) do
      local trimmed = item:sub(item:find("%S") or #item + 1):match("^.*%S")
      if trimmed and not seen[trimmed] then
        items[#items + 1], seen[trimmed] = trimmed, true
      end
    end
  end
  return items
end

---@param sheet vitrine.csv.Sheet
---@param columns vitrine.csv.Columns
---@param options vitrine.ImportOptions
---@return vitrine.csv.Cells
function cells.new(sheet, columns, options)
  local currency, units, places = options.currency and options.currency:upper(), { "%" }, 0
  if columns.prices[1] and not (currency or ""):find("^%u%u%u$") then
    local cause = currency and ("'%s' is no currency;"):format(options.currency) or "the file names no currency;"
    sheet:reject(sheet.header.line, cause .. " give that of its prices with --currency, such as --currency EUR")
  elseif currency then
    units[2], places = core.currency(currency)
    units[3], units[4] = currency, currency:lower()
  end
  if options.decimal and not options.decimal:find("^[.,]$") then
    sheet:reject(sheet.header.line, ("the decimal mark is . or , and not '%s'"):format(options.decimal))
  end
  local numbers = notation.new(units, options.decimal)
  numbers.is_decimal["."] = columns.is_shopify and sheet.delimiter == "," -- as Shopify itself writes it
  return setmetatable({
    sheet = sheet, columns = columns, notation = numbers, currency = currency, price_places = math.max(places, 2),
  }, Cells)
end

return cells
