-- The rows of a CSV text: finds the delimiter and the header, and reads what is below it. Problems are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local sheet = {}

---@class vitrine.csv.Row
---@field [integer] string
---@field offset integer
---@field line integer
---@field size integer
---@field line_breaks integer

---@class vitrine.csv.Sheet
---@field text string
---@field name string of the file
---@field delimiter string
---@field header vitrine.csv.Row
local Sheet = {}
Sheet.__index = Sheet

local DELIMITERS, MOST_LINES_ABOVE_HEADER = { ",", ";", "\t", "|" }, 50

---@param line integer
---@param code vitrine.Code?
---@return any never
function Sheet:reject(line, cause, code)
  failure.raise(("%s:%d: %s"):format(self.name, line, cause), code or "invalid_file")
end

---@return vitrine.csv.Row
function Sheet:row_at(offset, line)
  local row, message, code = core.sheet_row(self.text, offset, self.delimiter)
  row = row or self:reject(line, message, code)
  row.offset, row.line = offset, line
  return row
end

local function last_filled(row)
  local index = #row
  while row[index] == "" do
    index = index - 1
  end
  return index
end

--- A delimiter in a cell without quotes would shift the others, so a row may be wider than the header only if all are.
local function check_width(self, row, first_width)
  local width = #self.header
  if last_filled(row) > width or #row > width and #row ~= first_width then
    local cause = "the row has %d cells, and the header %d; a cell with a '%s' in it needs quotes"
    self:reject(row.line, cause:format(#row, width, self.delimiter))
  elseif #row < first_width and #row < width and not self.text:find("^[\r\n]", row.offset + row.size) then
    self:reject(row.line, ("the file ends after %d of the row's %d cells; was it cut off?"):format(#row, width))
  end
end

--- Leaves out empty rows, and the header where joined files repeat it.
---@return fun(): vitrine.csv.Row?
function Sheet:rows()
  local row, header, first_width = self.header, table.concat(self.header, "\0"), nil
  return function()
    while row.offset + row.size < #self.text do
      row = self:row_at(row.offset + row.size, row.line + row.line_breaks)
      if last_filled(row) > 0 and not (row[2] == self.header[2] and table.concat(row, "\0") == header) then
        first_width = first_width or #row
        check_width(self, row, first_width)
        return row
      end
    end
  end
end

--- The header is the row near the top that scores highest, under any delimiter. Among equals it is the widest.
---@param text string
---@param name string
---@param score fun(row: vitrine.csv.Row): integer
---@return vitrine.csv.Sheet? sheet nil if there are no rows
function sheet.new(text, name, score)
  local best, highest = nil, 0
  for _, delimiter in ipairs(DELIMITERS) do
    local offset, line = text:find("^\239\187\191") and 3 or 0, 1
    while offset < #text and line <= MOST_LINES_ABOVE_HEADER + 1 do
      local row, message, code = core.sheet_row(text, offset, delimiter)
      if code == "limit" and not best then
        failure.raise(("%s:%d: %s"):format(name, line, message), code)
      end
      if not row then
        break
      end
      row.offset, row.line = offset, line
      local merit = score(row) + 1 - 1 / (last_filled(row) + 1)
      if merit > highest then
        best, highest = { text = text, name = name, delimiter = delimiter, header = row }, merit
      end
      offset, line = offset + row.size, line + row.line_breaks
    end
  end
  if not best and text:find("[^%s,;\239\187\191]") then
    failure.raise(name .. ": there is no header row; is a quote not closed?", "invalid_file")
  end
  return best and setmetatable(best, Sheet)
end

return sheet
