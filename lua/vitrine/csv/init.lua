-- Imports a sheet of products: a Shopify export, or any CSV whose columns have been given roles. See docs/csv.md.
-- The rows of a product need not be together, so a first pass notes where they are.
local cells_of = require("vitrine.csv.cells").new
local columns_of = require "vitrine.csv.columns"
local failure = require "vitrine.failure"
local schemas = require "vitrine.csv.schemas"
local sheet_of = require("vitrine.csv.sheet").new
local update_product = require "vitrine.csv.product"

local csv = { store = require("vitrine.csv.store").new }

local PRODUCTS_IN_A_BATCH = 500

--- Gives the codes in the file's order, the offset and line of each one's rows, and the unused columns with data.
---@param cells vitrine.csv.Cells
local function survey(cells)
  local columns, codes, places, is_filled = cells.columns, {}, {}, {}
  for row in cells.sheet:rows() do
    local code = cells:identifier(row, columns.one.code)
      or cells.sheet:reject(row.line, ("the row has no %s"):format(columns.one.code.header), "invalid_entity")
    if not places[code] then
      codes[#codes + 1], places[code] = code, {}
    end
    table.insert(places[code], row.offset)
    table.insert(places[code], row.line)
    for _, numeric in ipairs { columns.prices, columns.many.number } do
      for _, column in ipairs(numeric) do
        cells.notation:learn(row[column.index] or "")
      end
    end
    for index in pairs(columns.unused) do
      is_filled[index] = is_filled[index] or (row[index] or "") ~= ""
    end
  end
  local ignored = {}
  for index, header in ipairs(cells.sheet.header) do
    ignored[#ignored + 1] = is_filled[index] and (header ~= "" and header or "column " .. index) or nil
  end
  return codes, places, ignored
end

--- The engine's failures do not know the file, and get the product's first line.
local function import_product(store, cells, code, places)
  local sheet, rows = cells.sheet, {}
  for i = 1, #places, 2 do
    rows[#rows + 1] = sheet:row_at(places[i], places[i + 1])
  end
  local pk, message, failure_code = failure.from_pcall(pcall(function()
    local product = store:product(code)
    update_product(store, cells, rows, product)
    return store:write(product)
  end))
  if not pk and message:sub(1, #sheet.name + 1) ~= sheet.name .. ":" then
    sheet:reject(rows[1].line, message, failure_code)
  end
  failure.check(pk, message, failure_code)
end

--- Raises a failure.
---@param store vitrine.csv.Store
---@param text string
---@param name string of the file
---@param options vitrine.ImportOptions
---@param report fun(entities: integer, share_done: number)
---@return vitrine.Imported
function csv.import(store, text, name, options, report)
  local wanted = columns_of.check_map(options.map)
  local sheet = sheet_of(text, name, columns_of.scorer(wanted))
  if not sheet then
    return { schemas = 0, entities = 0 }
  end
  local cells = cells_of(sheet, columns_of.assign(sheet, wanted), options)
  local codes, places, ignored = survey(cells)
  local defined, written_before = codes[1] and schemas.define(store.writer, cells) or 0, store.written
  for first = 1, #codes, PRODUCTS_IN_A_BATCH do
    local batch = {}
    for index = first, math.min(first + PRODUCTS_IN_A_BATCH - 1, #codes) do
      batch[#batch + 1] = codes[index]
    end
    store:prefetch(batch)
    for _, code in ipairs(batch) do
      import_product(store, cells, code, places[code])
    end
    report(store.written - written_before, (first + #batch - 1) / #codes)
  end
  return { schemas = defined, entities = store.written - written_before, ignored_columns = ignored }
end

return csv
