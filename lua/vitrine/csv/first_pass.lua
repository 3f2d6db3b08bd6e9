-- The first pass over a sheet. It files each row under its product's code, as the rows of a product need not be
-- together, and learns how the sheet writes numbers and dates.
local check = require("vitrine.failure").check
local BARCODE = require("vitrine.import.patch").BARCODE

---@class vitrine.csv.FirstPass
---@field count integer of codes
---@field parents table<string, string> for each code whose rows are part of another's product, the code of that
---@field places table<vitrine.csv.Column, integer> the decimal places that a column of numbers needs
---@field is_filled table<integer, boolean> by position: which of the unused columns, and those of parts, have data
---@field has_barcode_lists boolean?

--- What is to be learned from the cells of each column. Whether 1,500 has decimals is known only at the end, so
--- `fractions` gets an example of each shape that the numbers in a column have.
local function learners_of(first_pass, cells, fractions)
  local columns, one, learners = cells.columns, cells.columns.one, {}
  local function add(some_columns, learn)
    for _, column in pairs(some_columns) do
      local other = learners[column.index] -- it may have several roles
      learners[column.index] = function(cell)
        local is_learned = learn(cell, column)
        return (not other or other(cell)) and is_learned
      end
    end
  end
  local function learn_count(cell, column)
    cells.notation:learn_number(cell)
    fractions[column] = fractions[column] or {}
    fractions[column][cell:gsub("^[^Ee]*", function(digits) return (digits:gsub("[2-9]", "1")) end)] = cell
  end
  add(columns.prices, function(cell) cells.notation:learn_number(cell) end)
  add(columns.many.number, learn_count)
  add({ one.stock }, learn_count)
  add({ one.sale_from, one.sale_to, one.sample_date }, function(cell) cells.notation:learn_date(cell) end)
  add({ cells.format.has_barcode_lists and one.barcode }, function(cell)
    first_pass.has_barcode_lists = (cell:find("%d%d%d%d%s*,") or cell:find("\n")) ~= nil or first_pass.has_barcode_lists
  end)
  local watched = { one.parts, one.bundle }
  for index in pairs(columns.unused) do
    watched[2 + index] = { index = index }
  end
  add(watched, function(_, column)
    first_pass.is_filled[column.index] = true
    return true
  end)
  return learners
end

---@param cells vitrine.csv.Cells
---@return vitrine.csv.FirstPass
return function(cells)
  local columns, one, format = cells.columns, cells.columns.one, cells.format
  local first_pass, fractions, has_members = { parents = {}, places = {}, is_filled = {} }, {}, {}
  local function code_of(row) -- false for one that its format passes over
    local code, members = format.code(cells, row)
    if columns.goes_by_sku and (code == nil or one.code == one.barcode) then
      code = one.barcode and cells:text(row, one.barcode) and BARCODE .. cells:barcodes(row, one.barcode)
    end
    for _, member in ipairs(code and members or {}) do
      ---@cast code string
      first_pass.parents[member], has_members[code] = code, true
      local nested = has_members[member] and member or first_pass.parents[code] and code
      if nested then -- nothing would read the variants of a variant
        cells.sheet:reject(row.line, ("'%s' has variations, and is itself one of '%s'")
          :format(nested, first_pass.parents[nested]), "invalid_entity")
      end
    end
    return code == nil and cells.sheet:reject(row.line, "the row has no " .. one.code.header, "invalid_entity") or code
  end
  local key_column = not format.has_variants and one.code.index or nil
  local learners = learners_of(first_pass, cells, fractions)
  first_pass.count = check(cells.sheet.core:first_pass(learners, code_of, key_column))
  for column, examples in pairs(fractions) do
    for _, cell in pairs(examples) do
      local number, _, either = cells.notation:number(cell)
      local decimals = (number or either or ""):match("%.(%d*[1-9])") or ""
      first_pass.places[column] = math.max(first_pass.places[column] or 0, #decimals)
    end
  end
  return first_pass
end
