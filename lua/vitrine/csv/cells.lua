-- The values in a sheet's cells. An empty cell is nil; a wrong one raises a failure with its line and column.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local mentions = require "vitrine.csv.mentions"
local names = require "vitrine.csv.names"
local BLANK = require("vitrine.import.patch").BLANK

local byte, find = string.byte, string.find

local cells = {}

---@class vitrine.csv.Cells
---@field sheet vitrine.csv.Sheet
---@field columns vitrine.csv.Columns
---@field format vitrine.csv.Format
---@field notation vitrine.core.Notation
---@field currency string?
---@field price_places integer
---@field mentions vitrine.csv.Mentions
---@field is_whole_range boolean?
---@field quantities table<string, any> by cell, of some that have been read
---@field shown table<string, boolean> the attributes that have become facets, in their plain form
---@field hidden table<string, boolean> and those that have not
---@field remarks table<string, table<string, boolean>> sentences for the report, each with the names that go into it
local Cells = {}
Cells.__index = Cells

local APOSTROPHE, NINE, MOST_PRICES_REMEMBERED = byte "'", byte "9", 10000

local IMAGES = { image = true, more_images = true, variant_image = true }

local FLAGS = {
  ["true"] = true, yes = true, y = true, ["1"] = true, x = true, continue = true, ["in stock"] = true,
  backorder = true,
  ["false"] = false, no = false, n = false, ["0"] = false, deny = false, ["out of stock"] = false,
}

--- Those that the first pass has filed under a code.
---@param code string
---@param takes boolean? to make its patch
---@return vitrine.csv.Row[]
function Cells:rows(code, takes)
  return (failure.check(self.sheet.core:rows(code, takes)))
end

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
  elseif byte(text) > NINE then
    return text
  elseif self.format.name and byte(text) == APOSTROPHE then
    return text:match("^'(%d.*)") or text
  elseif find(text, "^%d[.,]?%d*[Ee]%+%d+$") then
    self:reject(row, column, "has lost digits to a spreadsheet; format the column as text, and enter it again")
  end
  return text
end

--- Digits that are no number, though a spreadsheet may have given them decimals or groups of thousands.
---@return string?
function Cells:digits(row, column)
  local text = self:identifier(row, column)
  if not text or not find(text, "%D") then
    return text
  end
  local whole = text:gsub("\194\160", " "):gsub("[.,]00?$", "")
  return whole:gsub("^%d+", ""):gsub("[ .,]%d%d%d%f[%D]", "") == "" and whole:gsub("%D", "") or text
end

--- The first, and where a cell may have several, the others. Each is blank if there is none.
---@return string
---@return (string[]|string)?
function Cells:barcodes(row, column)
  local text = row[column.index] ~= "" and self:digits(row, column) or BLANK
  local all = self.format.has_barcode_lists and names.split(text, ",\n")
  return all and table.remove(all, 1) or text, all and (all[1] and all or BLANK) or nil
end

function Cells:number(row, column)
  local text = self:text(row, column)
  if text then
    local number, cause = self.notation:number(text)
    return number or self:reject(row, column, cause)
  end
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
  text = text and text:gsub("^(%d%d%d%d)/(%d%d)/(%d%d)", "%1-%2-%3")
  if text and not text:find("^%d%d%d%d%-%d%d%-%d%d") then
    self:reject(row, column, "does not tell which is the day and which the month; write dates as 2025-04-03")
  end
  return text and (text:gsub("^(..........)[ T]00:00:00$", "%1"))
end

local function moment(self, row, column, text, is_end)
  if text then
    local datetime, cause = self.notation:moment(text, is_end)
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

--- What a row says of one price. Platforms write 0.00 where there is no price to compare with, or no cost.
--- Most cells recur, so patches share the prices that depend on nothing else.
---@param row vitrine.csv.Row
---@param column vitrine.csv.Column
---@param text string
---@return vitrine.PricePatch
function Cells:price(row, column, text)
  local one, amount, cause = self.columns.one, self.notation:number(text == BLANK and "0" or text)
  if not amount then
    self:reject(row, column, cause == "is no number" and "is no amount in " .. column.currency or cause)
  elseif tonumber(amount) < 0 then
    self:reject(row, column, "is below zero")
  end
  local is_dated = column.list == "sale" and (one.sale_from or one.sale_to or one.sale_period) ~= nil
  local price = {
    list = column.list, currency = column.currency, sellable = column.sellable, is_dated = is_dated,
    amount = text == BLANK and BLANK or not column.sellable and tonumber(amount) == 0 and core.null or amount,
    validity = text ~= BLANK and is_dated and self:sale_period(row) or nil,
    tax_rate = one.tax_rate and (self:number(row, one.tax_rate) or BLANK),
  }
  if column.known_prices and not one.tax_rate and not is_dated and column.known_count < MOST_PRICES_REMEMBERED then
    column.known_prices[text], column.known_count = price, column.known_count + 1
  end
  return price
end

--- Whether an attribute that a platform's rows name becomes a facet.
---@param name string
---@param is_shown_by_platform any
---@return boolean
function Cells:shows(name, is_shown_by_platform)
  local plain = names.plain(name)
  self.shown[plain] = is_shown_by_platform and true or self.shown[plain] or self.columns.is_shown[plain]
  self.hidden[name] = not (is_shown_by_platform or self.columns.is_shown[plain]) or self.hidden[name]
  return (is_shown_by_platform or self.columns.is_shown[plain]) and true or false
end

---@param sentence string with a %s for all the names
---@param name string
function Cells:remark(sentence, name)
  self.remarks[sentence] = self.remarks[sentence] or {}
  self.remarks[sentence][name] = true
end

--- The one value that the rows of a product give.
---@param rows vitrine.csv.Row[]
---@param read string? the method that reads a cell, if it is no text
function Cells:single(rows, column, read)
  local index = column and column.index
  local value, first
  for i = 1, index and #rows or 0 do
    local row = rows[i]
    if row[index] ~= "" then
      local other = not read and row[index] or self[read](self, row, column)
      if first and other ~= value then
        self:reject(row, column, ("differs from line %d; rows with the same %s are variants of one product")
          :format(first.line, self.columns.one.code.header))
      end
      value, first = other, first or row
    end
  end
  return value
end

--- The items in the cells of a product's rows.
---@param rows vitrine.csv.Row[]
---@param column vitrine.csv.Column?
---@param items string[]? to add them to
---@return string[]
function Cells:items(rows, column, items)
  for i = 1, column and #rows or 0 do
    ---@cast column -nil
    local text = rows[i][column.index]
    if text ~= "" then
      text = IMAGES[column.role] and text or names.unescaped(text)
      local parts = column.separator and names.split(text, column.separator) or self.format.items(text, column.role)
      for j = 1, items and #parts or 0 do
        items[#items + 1] = parts[j]
      end
      items = items or parts
    end
  end
  return items or {}
end

--- The code in the first amount, as in "12.00 EUR".
local function currency_in(sheet, column)
  local amount = ""
  failure.check(sheet.core:first_pass { [column and column.index or 0] = function(cell)
    amount = cell
    return true
  end })
  return amount:match("%f[%a]%u%u%u%f[%A]")
end

--- Gives each column of prices its currency. Without one, a cost that nobody has asked for is left out.
local function units_of(sheet, columns, currency)
  local units, places = { "%" }, 2
  for i = #columns.prices, 1, -1 do
    local column = columns.prices[i]
    column.currency, column.known_prices, column.known_count = column.currency or currency, {}, 0
    if column.currency then
      local sign, digits = core.currency(column.currency)
      units[#units + 1], units[#units + 2], units[#units + 3] = sign, column.currency, column.currency:lower()
      places = math.max(places, digits)
    elseif column.role == "cost" then
      columns.unused[table.remove(columns.prices, i).index] = column.header
    else
      sheet:reject(sheet.header.line,
        "the file names no currency; give that of its prices with --currency, such as --currency EUR")
    end
  end
  return units, places
end

---@param sheet vitrine.csv.Sheet
---@param columns vitrine.csv.Columns
---@param options vitrine.ImportOptions
---@param settings vitrine.import.Settings
---@return vitrine.csv.Cells
function cells.new(sheet, columns, options, settings)
  local currency = options.currency and options.currency:upper()
    or currency_in(sheet, columns.one.price or columns.prices[1])
  local units, places = units_of(sheet, columns, currency)
  local format = columns.format
  local notation = core.notation { units = units, mark = options.decimal, zone = format.zone or settings.zone,
    has_decimal_points = format.has_decimal_points and sheet.delimiter == "," }
  local self = setmetatable({
    sheet = sheet, columns = columns, format = format, notation = notation,
    currency = currency, price_places = places, mentions = mentions.new(), is_whole_range = options.sync,
    quantities = { [BLANK] = BLANK }, shown = {}, hidden = {}, remarks = {},
  }, Cells)
  for _, column in ipairs(columns.many.facet) do
    self.shown[names.plain(column.title)] = true
  end
  for _, header in ipairs(columns.untranslated) do
    self:remark("Left out: %s. Say with --language which language the untranslated columns are in.", header)
  end
  for _, column in ipairs(columns.untranslatable) do
    self:remark("A second language has no place for %s, so stored products keep theirs.", column.header)
  end
  return self
end

return cells
