-- Reads a sheet of products: a shop's export, a feed, or any CSV whose columns have roles. It gives a patch for each
-- product, and never looks at a catalog. See docs/csv.md.
--   1. tell the format, and give the columns their roles
--   2. make the first pass over the rows
--   3. on demand, read a product's rows again and make its patch
local cells_of = require("vitrine.csv.cells").new
local columns_of = require "vitrine.csv.columns"
local names = require "vitrine.csv.names"
local patch_of = require "vitrine.csv.patches"
local first_pass_of = require "vitrine.csv.first_pass"
local sorted_keys = require "vitrine.sorted_keys"

local csv = { maps_languages = columns_of.maps_languages }

---@class vitrine.csv.Source
---@field sheet vitrine.csv.Sheet
---@field columns vitrine.csv.Columns
---@field first_pass vitrine.csv.FirstPass its codes are those of products, or else SKUs, or else barcodes
---@field fields table<string, boolean?> the usual attributes, texts and references that it has columns for
---@field currency string?
---@field currencies table<string, boolean> those that it has sellable prices in
---@field price_places integer
---@field cells vitrine.csv.Cells
local Source = {}
Source.__index = Source

--- Iterates over its codes, in the file's order.
---@return fun(): string?
function Source:codes()
  local position = 0
  return function()
    local code
    repeat
      position = position + 1
      code = self.sheet.core:code(position)
    until not (code and self.first_pass.parents[code])
    return code
  end
end

---@param code string?
---@return boolean has
---@return boolean? is_taken its patch has been made
function Source:has(code)
  if code and not self.first_pass.parents[code] then
    return self.sheet.core:has(code)
  end
  return false
end

--- Nil if the sheet does not have that code.
---@param code string
---@param as_variant boolean? only its `variants` will be used
---@return vitrine.Patch?
function Source:patch(code, as_variant)
  local cells = self.cells
  local rows = not self.first_pass.parents[code] and cells:rows(code, true)
  if rows and rows[1] then
    local family = cells.format.family(cells, rows, self.first_pass)
    family.code, family.is_variant = code, as_variant
    return patch_of(cells, family)
  end
end

--- Tells what has been left out, once the patches have been taken.
---@param report vitrine.import.Report
function Source:finish(report)
  local cells, one = self.cells, self.columns.one
  for index, header in ipairs(self.sheet.header) do
    if self.columns.unused[index] and self.first_pass.is_filled[index] then
      report:ignore_column(header ~= "" and header or "column " .. index)
    end
  end
  for _, name in ipairs(sorted_keys(cells.hidden)) do
    report:ignore_column(name)
  end
  for _, sentence in ipairs(sorted_keys(cells.remarks)) do
    report:note(sentence:format(table.concat(sorted_keys(cells.remarks[sentence]), ", ")))
  end
  for _, name in ipairs(self.columns.sought) do
    if not cells.shown[names.plain(name)] then
      report:note(("The file has no column or attribute '%s' to make a facet of."):format(name))
    end
  end
  if cells.format.name and one.name and one.price and not self.fields.in_stock then
    report:note(
      "The export has no quantities, so it does not tell what is in stock; import an inventory or a stock feed too.")
  end
end

local function fields_of(columns, first_pass)
  local one, is_inventory, has_names = columns.one, columns.format.is_inventory, columns.has_names
  local has_stock = one.stock or is_inventory
  local fields = {
    code = true, name = one.name, description = one.description, short_description = one.short_description,
    published = one.published or one.status or one.visibility, visibility = one.visibility,
    sku = one.sku and not is_inventory and (has_names or not columns.goes_by_sku),
    barcode = one.barcode and one.barcode ~= one.code, other_barcodes = first_pass.has_barcode_lists,
    quantity = has_stock, in_stock = has_stock or one.availability,
    backorder = one.backorder or one.tracker or one.is_counted or columns.format.has_preorders and one.availability,
    category = one.category or one.other_category, brand = one.brand or one.brands, product_type = one.type,
    tag = one.tags, parameter = columns.has_options and not is_inventory or columns.many.facet[1],
    part = one.parts and first_pass.is_filled[one.parts.index],
    bundle_part = one.bundle and first_pass.is_filled[one.bundle.index],
  }
  for name, column in pairs(fields) do
    fields[name] = column and true or nil
  end
  return fields
end

--- Raises a failure.
---@param sheet vitrine.csv.Sheet
---@param options vitrine.ImportOptions
---@param settings vitrine.import.Settings
---@param language vitrine.import.Language
---@return vitrine.csv.Source
function csv.open(sheet, options, settings, language)
  local columns = columns_of.assign(sheet, options.map or {}, settings.facets or {}, language)
  local cells = cells_of(sheet, columns, options, settings)
  local first_pass, currencies, is_taken = first_pass_of(cells), {}, { [""] = true }
  local fields = fields_of(columns, first_pass)
  for _, column in ipairs(columns.prices) do
    currencies[column.currency] = column.sellable or currencies[column.currency] or nil
  end
  for _, column in ipairs(columns.attributes) do
    local name = column.attribute --[[@as string]]
    if is_taken[name] or fields[name] and name ~= "quantity" and name ~= "category" then
      sheet:reject(sheet.header.line,
        ("the column '%s' cannot be an attribute of its own, as that name is taken; rename it"):format(column.header))
    end
    is_taken[name] = true
  end
  for _, column in ipairs(columns.translations) do
    fields[column.role] = true
  end
  return setmetatable({
    sheet = sheet, columns = columns, cells = cells, first_pass = first_pass, fields = fields,
    currency = cells.currency, currencies = currencies, price_places = cells.price_places,
  }, Source)
end

return csv
