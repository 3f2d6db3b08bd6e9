-- The rows of a CSV text, or the items of an XML feed. The engine reads them; this finds the delimiter and the header.
-- Problems are raised.
local failure = require "vitrine.failure"

local check = failure.check

---@class vitrine.csv.Row
---@field [integer] string
---@field line integer
---@field is_made boolean? the file does not have it, but it follows from other rows

---@class vitrine.csv.Sheet
---@field core vitrine.core.Sheet
---@field name string of the file
---@field size integer of the file
---@field header vitrine.csv.Row
---@field delimiter string?
---@field format string? if that is known without the header
local Sheet = {}
Sheet.__index = Sheet

local DELIMITERS, MOST_LINES_ABOVE_HEADER = { ",", ";", "\t", "|" }, 50

---@param line integer
---@param code vitrine.Code?
---@return any never
function Sheet:reject(line, cause, code)
  failure.raise(("%s:%d: %s"):format(self.name, line, cause), code or "invalid_file")
end

--- The header is the row near the top that scores highest, under any delimiter. Among equals it is the widest.
---@param score fun(row: vitrine.csv.Row): integer
function Sheet:find_header(score)
  local highest = 0
  for _, delimiter in ipairs(DELIMITERS) do
    local rows, over_limit = check(self.core:top_rows(delimiter, MOST_LINES_ABOVE_HEADER + 1))
    for _, row in ipairs(rows) do
      local width = #row
      while row[width] == "" do
        width = width - 1
      end
      local fit = score(row) + 1 - 1 / (width + 1)
      if fit > highest then
        self.delimiter, self.header, highest = delimiter, row, fit
      end
    end
    check(self.header, over_limit, not self.header and over_limit and "limit" or nil)
  end
  if not self.header then
    failure.raise(self.name .. ": the file is empty, or has no header row; is a quote not closed?", "invalid_file")
  end
  check(self.core:set_header(self.delimiter, self.header.line))
end

---@param name string
---@param size integer
---@param rows vitrine.core.Sheet
---@param header vitrine.csv.Row? only XML comes with one, and that is Google's
---@return vitrine.csv.Sheet
return function(name, size, rows, header)
  return setmetatable({ name = name, size = size, core = rows, header = header, format = header and "google" }, Sheet)
end
