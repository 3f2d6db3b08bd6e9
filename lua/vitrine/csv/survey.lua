-- The first pass over a sheet. The rows of a product need not be together, so it notes where they are; and it learns
-- how the sheet writes numbers and dates. Rows that have one code and follow each other are a *run*.
local notation = require "vitrine.csv.notation"

local survey = {}

local MOST_CELLS_REMEMBERED = 10000

--- Before a barcode that stands in for a code, as no code can begin so.
survey.BARCODE = "\0"

---@class vitrine.csv.Survey
---@field codes string[] in the file's order
---@field is_member table<string, boolean> codes whose rows are part of another's product
---@field places table<vitrine.csv.Column, integer> the decimal places that a column of numbers needs
---@field ignored string[] the headers of unused columns that have data
---@field has_barcode_lists boolean?
---@field has_parts boolean?
---@field package sheet vitrine.csv.Sheet
---@field package last_runs table<string, integer> by code
---@field package runs integer[] four numbers for each: its offset, size and line, and the run before it or 0
local Survey = {}
Survey.__index = Survey

---@param code any
function Survey:has(code)
  return self.last_runs[code] ~= nil and not self.is_member[code]
end

---@param code string
---@return vitrine.csv.Row[]
function Survey:rows(code)
  local rows, runs, chain, run = {}, self.runs, {}, self.last_runs[code] or 0
  while run > 0 do
    chain[#chain + 1], run = run, runs[run + 3]
  end
  for i = #chain, 1, -1 do
    self.sheet:read_again(rows, runs[chain[i]], runs[chain[i] + 1], runs[chain[i] + 2])
  end
  return rows
end

local function note_row(self, code, row, offset)
  local runs, last = self.runs, self.last_runs[code]
  if last and runs[last] + runs[last + 1] == offset then
    runs[last + 1] = runs[last + 1] + row.size
    return
  end
  local run = #runs + 1
  runs[run], runs[run + 1], runs[run + 2], runs[run + 3] = offset, row.size, row.line, last or 0
  self.codes[#self.codes + 1], self.last_runs[code] = not last and code or nil, run
end

--- False for a row that its format passes over.
local function code_of(cells, row)
  local one = cells.columns.one
  local code, members = cells.format.code(cells, row)
  if cells.columns.goes_by_sku and (code == nil or one.code == one.barcode) then
    code = cells:barcode(row, one.barcode)
    code = code and survey.BARCODE .. code
  end
  if code == nil then
    cells.sheet:reject(row.line, ("the row has no %s"):format(one.code.header), "invalid_entity")
  end
  return code, members
end

--- The columns from whose cells there is something to learn. Those that may need decimal places go to `fractional`.
local function lessons_of(self, cells, fractional)
  local columns, one, lessons = cells.columns, cells.columns.one, {}
  local function add(some_columns, learn)
    for _, column in pairs(some_columns) do
      local lesson = { index = column.index, is_seen = {}, seen = 0, learn = function(cell) learn(cell, column) end }
      lessons[#lessons + 1] = lesson
    end
  end
  local function learn_count(cell, column)
    cells.notation:learn(cell)
    if not self.places[column] and (cell:find("[.,]%d*[1-9]") or cell:find("%d[Ee]%-")) then
      fractional[#fractional + 1], self.places[column] = column, 0
    end
  end
  add(columns.prices, function(cell) cells.notation:learn(cell) end)
  add(columns.many.number, learn_count)
  add({ one.stock }, learn_count)
  add({ one.sale_from, one.sale_to, one.sample_date }, function(cell) cells.dates:learn(cell) end)
  add({ one.parts }, function(cell) self.has_parts = self.has_parts or cell ~= "" end)
  add({ cells.format.has_barcode_lists and one.barcode }, function(cell)
    self.has_barcode_lists = self.has_barcode_lists or (cell:find("%d%d%d%d%s*,") or cell:find("\n")) ~= nil
  end)
  return lessons
end

--- Whether 1,500 has decimals is known only after the first pass.
local function count_places(self, cells, columns)
  for row in columns[1] and cells.sheet:rows() or function() end do
    for _, column in ipairs(columns) do
      local number, _, either = cells.notation:read(cells:text(row, column) or "0")
      self.places[column] = math.max(self.places[column] or 0, notation.places(number or either or ""))
    end
  end
end

--- The columns of `unused` in which the row has data move to `filled`.
local function note_filled(row, unused, filled)
  for i = #unused, 1, -1 do
    if (row[unused[i]] or "") ~= "" then
      filled[table.remove(unused, i)] = true
    end
  end
end

---@param cells vitrine.csv.Cells
---@return vitrine.csv.Survey
function survey.take(cells)
  local columns = cells.columns
  local self = setmetatable({
    sheet = cells.sheet, codes = {}, is_member = {}, places = {}, ignored = {}, last_runs = {}, runs = {},
  }, Survey)
  local fractional = {}
  local lessons = lessons_of(self, cells, fractional)
  local unused, filled = {}, {}
  for index in pairs(columns.unused) do
    unused[#unused + 1] = index
  end
  for row, offset in cells.sheet:rows() do
    local code, members = code_of(cells, row)
    if code then
      note_row(self, code, row, offset)
    end
    for i = 1, members and #members or 0 do
      self.is_member[members[i]] = true
    end
    for i = 1, #lessons do
      local lesson = lessons[i]
      local cell = row[lesson.index]
      if cell and not lesson.is_seen[cell] then
        lesson.learn(cell)
        lesson.seen, lesson.is_seen[cell] = lesson.seen + 1, lesson.seen < MOST_CELLS_REMEMBERED or nil
      end
    end
    note_filled(row, unused, filled)
  end
  count_places(self, cells, fractional)
  local codes = {}
  for _, code in ipairs(self.codes) do
    codes[#codes + 1] = not self.is_member[code] and code or nil
  end
  self.codes = codes
  for index, header in ipairs(cells.sheet.header) do
    self.ignored[#self.ignored + 1] = filled[index] and (header ~= "" and header or "column " .. index) or nil
  end
  return self
end

return survey
