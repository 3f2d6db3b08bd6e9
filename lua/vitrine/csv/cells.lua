-- The values in a sheet's cells. An empty cell is nil; a wrong one raises a failure with its line and column.
local core = require "vitrine.core"
local dates = require "vitrine.csv.dates"
local names = require "vitrine.csv.names"
local notation = require "vitrine.csv.notation"

local byte, find = string.byte, string.find

local cells = {}

---@class vitrine.csv.Cells
---@field sheet vitrine.csv.Sheet
---@field columns vitrine.csv.Columns
---@field format vitrine.csv.Format
---@field notation vitrine.csv.Notation
---@field dates vitrine.csv.Dates
---@field currency string?
---@field price_places integer
---@field package is_amount table<string, true> the cells that have been found to be one as they stand
local Cells = {}
Cells.__index = Cells

local APOSTROPHE = byte "'"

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

--- Digits that no apostrophe has guarded end up as 5.9E+12. Shops guard even what only begins with a digit.
function Cells:identifier(row, column)
  local text = column and row[column.index]
  if not text or text == "" then
    return nil
  elseif self.format.name and byte(text) == APOSTROPHE then
    return text:match("^'(%d.*)") or text
  elseif find(text, "+", 3, true) and find(text, "^%d[.,]?%d*[Ee]%+%d+$") then
    self:reject(row, column, "has lost digits to a spreadsheet; format the column as text, and enter it again")
  end
  return text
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
  if not text or self.is_amount[text] then
    return text
  end
  local number, cause = self.notation:read(text)
  if not number then
    return self:reject(row, column, cause == "is no number" and "is no amount in " .. self.currency or cause)
  elseif tonumber(number) < 0 then
    self:reject(row, column, "is below zero")
  elseif notation.places(number) > self.price_places then
    local advice = "has more than the %d decimal places that the schema holds; round it, or define more price_places"
    self:reject(row, column, advice:format(self.price_places))
  end
  self.is_amount[text] = number == text or nil
  return number
end

--- One of a few that a column allows: in lower case, and without the ".0" that a script may have given a digit.
---@return string?
function Cells:word(row, column)
  local text = self:text(row, column)
  return text and (text:lower():gsub("^(%-?%d)[.,]0+$", "%1"))
end

function Cells:flag(row, column)
  local text = column and row[column.index]
  if not text or text == "" or FLAGS[text] ~= nil then
    return FLAGS[text]
  end
  local word = self:word(row, column)
  local flag = self.format.words[word] or FLAGS[word]
  if flag == nil and self.format.words[word] == nil then
    self:reject(row, column, "is neither true nor false; yes and no, or 1 and 0, will do too")
  end
  return flag or false
end

function Cells:date(row, column)
  local text = self:text(row, column)
  if text and not text:find("^%d%d%d%d%-%d%d%-%d%d") then
    self:reject(row, column, "does not tell which is the day and which the month; write dates as 2025-04-03")
  end
  return text and (text:gsub("^(..........)[ T]00:00:00$", "%1"))
end

local function moment(self, row, column, text, is_end)
  if text then
    local datetime, cause = self.dates:read(text, is_end)
    return datetime or self:reject(row, column, cause)
  end
end

--- When a row's sale price holds: from two columns, or from one with a slash between them. Nil for always.
---@return { from: string?, to: string? }?
function Cells:sale_period(row)
  local one = self.columns.one
  local from, to = self:text(row, one.sale_from), self:text(row, one.sale_to)
  if self:text(row, one.sale_period) then
    from, to = self:text(row, one.sale_period):match("^([^/%s]+)%s*/%s*([^/]+)$")
    from = from or self:reject(row, one.sale_period, "is not two dates with a slash between them")
  end
  return (from or to) and {
    from = moment(self, row, one.sale_period or one.sale_from, from, false),
    to = moment(self, row, one.sale_period or one.sale_to, to, true),
  }
end

--- The one value that the rows of a product give.
---@param rows vitrine.csv.Row[]
---@param read string the method that reads a cell
function Cells:single(rows, column, read)
  local value, first
  for i = 1, column and #rows or 0 do
    local row, other = rows[i], nil
    if row[column.index] ~= "" then
      other = self[read](self, row, column)
    end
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
---@param column vitrine.csv.Column?
---@param items string[]? to add them to
---@return string[]
function Cells:items(rows, column, items)
  items = items or {}
  if not column then
    return items
  end
  local seen = {}
  for _, item in ipairs(items) do
    seen[item] = true
  end
  for i = 1, #rows do
    local text = rows[i][column.index]
    if text and text ~= "" then
      text = column.role:find("image") and text or names.unescaped(text)
      for _, item in ipairs(self.format.items(text, column.role)) do
        items[#items + 1], seen[item] = not seen[item] and item or nil, true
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
  local numbers, format = notation.new(units, options.decimal), columns.format
  numbers.is_decimal["."] = format.has_decimal_points == true and sheet.delimiter == ","
  return setmetatable({
    sheet = sheet, columns = columns, format = format, notation = numbers, dates = dates.new(format.zone),
    currency = currency, price_places = math.max(places, 2), is_amount = {},
  }, Cells)
end

return cells
