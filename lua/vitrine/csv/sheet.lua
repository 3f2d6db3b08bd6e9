-- The rows of a CSV text: finds the delimiter and the header, and reads what is below it. Problems are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local sheet_row = core.sheet_row

local sheet = {}

---@class vitrine.csv.Row
---@field [integer] string
---@field line integer
---@field size integer
---@field line_breaks integer
---@field is_implied boolean? another row names it, but the file does not have it

---@class vitrine.csv.Sheet
---@field text vitrine.import.Text
---@field name string of the file
---@field delimiter string
---@field format string? if that is known without the header
---@field header vitrine.csv.Row
---@field body_offset integer where the header ends
---@field package window string the part of the text that was read last
---@field package window_offset integer
local Sheet = {}
Sheet.__index = Sheet

local DELIMITERS, MOST_LINES_ABOVE_HEADER, WINDOW_BYTES = { ",", ";", "\t", "|" }, 50, 256 * 1024

---@param line integer
---@param code vitrine.Code?
---@return any never
function Sheet:reject(line, cause, code)
  failure.raise(("%s:%d: %s"):format(self.name, line, cause), code or "invalid_file")
end
sheet.reject = Sheet.reject

--- Moves and widens the window until the row is in it.
local function row_at(self, offset, delimiter)
  while true do
    local start, size = offset - self.window_offset, WINDOW_BYTES
    if start >= 0 and start < #self.window then
      local goes_on = self.window_offset + #self.window < self.text.size
      local row, message, code = sheet_row(self.window, start, delimiter, goes_on)
      if row ~= false then
        return row, message, code
      end
      size = math.max(size, 2 * (#self.window - start))
    end
    self.window, self.window_offset = self.text.read(offset, size), offset
  end
end

local function last_filled(row)
  local index = #row
  while row[index] == "" do
    index = index - 1
  end
  return index
end

--- A delimiter in a cell without quotes would shift the others, so a row may be wider than the header only if all are.
local function check_width(self, row, first_width, is_last)
  local width = #self.header
  if #row > width and (last_filled(row) > width or #row ~= first_width) then
    local cause = "the row has %d cells, and the header %d; a cell with a '%s' in it needs quotes"
    self:reject(row.line, cause:format(#row, width, self.delimiter))
  elseif is_last and #row < math.min(first_width, width) and not self.window:find("[\r\n]", -1) then
    self:reject(row.line, ("the file ends after %d of the row's %d cells; was it cut off?"):format(#row, width))
  end
end

--- Each row and its offset. Leaves out empty rows, and the header where joined files repeat it.
---@return fun(): vitrine.csv.Row?, integer?
function Sheet:rows()
  local header, first_width = self.header, nil
  local offset, line, header_text = self.body_offset, header.line + header.line_breaks, table.concat(header, "\0")
  return function()
    while offset < self.text.size do
      local row, message, code = row_at(self, offset, self.delimiter)
      row = row or self:reject(line, message, code)
      row.line, offset, line = line, offset + row.size, line + row.line_breaks
      local is_empty = (row[1] or "") == "" and last_filled(row) == 0
      if not is_empty and not (row[2] == header[2] and table.concat(row, "\0") == header_text) then
        first_width = first_width or #row
        check_width(self, row, first_width, offset == self.text.size)
        return row, offset - row.size
      end
    end
    self.window, self.window_offset = "", 0
  end
end

--- The window only moves on, and by short steps, so rows that are asked for out of order cost no more than their size.
local function window_with(self, offset, size)
  local start = offset - self.window_offset
  if start < 0 or start > #self.window + WINDOW_BYTES then
    return self.text.read(offset, size), 0
  elseif start + size > #self.window then
    self.window, self.window_offset = self.text.read(offset, math.max(size, WINDOW_BYTES)), offset
  end
  return self.window, offset - self.window_offset
end

--- Appends rows that `rows` has given one after the other.
---@param rows vitrine.csv.Row[]
---@param offset integer
---@param size integer of them all
---@param line integer
function Sheet:read_again(rows, offset, size, line)
  local window, start = window_with(self, offset, size)
  local last = start + size
  while start < last do
    local row, message, code = sheet_row(window, start, self.delimiter)
    row = row or self:reject(line, message, code)
    rows[#rows + 1], row.line, start, line = row, line, start + row.size, line + row.line_breaks
  end
end

local function look_for_header(self, delimiter, score, highest)
  local offset, line = self.text.read(0, 3) == "\239\187\191" and 3 or 0, 1
  while offset < self.text.size and line <= MOST_LINES_ABOVE_HEADER + 1 do
    local row, message, code = row_at(self, offset, delimiter)
    if code == "limit" and not self.header then
      self:reject(line, message, code)
    elseif not row then
      break
    end
    row.line, offset, line = line, offset + row.size, line + row.line_breaks
    local merit = score(row) + 1 - 1 / (last_filled(row) + 1)
    if merit > highest then
      self.delimiter, self.header, self.body_offset, highest = delimiter, row, offset, merit
    end
  end
  return highest
end

--- The header is the row near the top that scores highest, under any delimiter. Among equals it is the widest.
---@param text vitrine.import.Text
---@param name string
---@param score fun(row: vitrine.csv.Row): integer
---@return vitrine.csv.Sheet
function sheet.new(text, name, score)
  local self, highest = setmetatable({ text = text, name = name, window = "", window_offset = 0 }, Sheet), 0
  for _, delimiter in ipairs(DELIMITERS) do
    highest = look_for_header(self, delimiter, score, highest)
  end
  if not self.header then
    local has_text = self.window:find("[^%s,;\239\187\191]")
    failure.raise(name .. (has_text and ": there is no header row; is a quote not closed?" or ": the file is empty"),
      "invalid_file")
  end
  return self
end

return sheet
