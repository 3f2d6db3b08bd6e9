-- Reads a sheet of products: a shop's export, a feed, or any CSV whose columns have roles. It gives a patch for each
-- product, and never looks at a catalog. See docs/csv.md.
--   1. tell the format, and give the columns their roles
--   2. survey the rows
--   3. on demand, read a product's rows again and make its patch
local cells_of = require("vitrine.csv.cells").new
local columns_of = require "vitrine.csv.columns"
local names = require "vitrine.csv.names"
local patches = require "vitrine.csv.patches"
local survey_of = require "vitrine.csv.survey"

local BARCODE = survey_of.BARCODE

local csv = {}

---@class vitrine.csv.Source
---@field name string of the file
---@field codes string[] in the file's order: of products, or else SKUs, or else barcodes
---@field fields table<string, boolean?> the usual attributes, texts and references that it has columns for
---@field translated table<string, boolean> the texts that it has in other languages too
---@field attributes table<string, { type: string, places: integer, is_by_variant: boolean }> its own
---@field currency string?
---@field currencies table<string, boolean> those that it has prices in
---@field price_places integer
---@field quantity_places integer
---@field has_names boolean
---@field has_variants boolean
---@field lists_variants boolean it has columns that tell variants apart
---@field has_readable_codes boolean they are SKUs or the like, and not parts of URLs
---@field goes_by_sku boolean it has no codes of products, so a row may be about a variant
---@field may_lack_parents boolean? it has, but a variant's row does not tell that it is one
---@field is_inventory boolean?
---@field left_out string[] columns and attributes with data and no role; whole after `finish`
---@field notes string[] likewise
---@field package cells vitrine.csv.Cells
---@field package survey vitrine.csv.Survey
local Source = {}
Source.__index = Source

--- The code of the rows that have only that barcode to go by.
---@param barcode any
---@return string?
function csv.barcode_code(barcode)
  return type(barcode) == "string" and BARCODE .. barcode or nil
end

---@param code string
---@return string?
function csv.barcode_in(code)
  return code:byte() == BARCODE:byte() and code:sub(2) or nil
end

--- Whether a map gives some column or store view a language.
---@param map vitrine.ColumnMap?
---@return boolean
function csv.maps_languages(map)
  for role in pairs(map or {}) do
    if tostring(role):find("^store%..") or columns_of.translation_in(tostring(role)) then
      return true
    end
  end
  return false
end

---@param code any
---@return boolean
function Source:has(code)
  return self.survey:has(code)
end

---@param code string
---@param as_variant boolean? only its `variants` will be used
---@return vitrine.Patch
function Source:patch(code, as_variant)
  local cells, survey = self.cells, self.survey
  local family = cells.format.family(cells, survey:rows(code), survey)
  family.code, family.is_variant = code, as_variant
  return patches.of(cells, family)
end

---@return any never
function Source:reject(cause)
  self.cells.sheet:reject(self.cells.sheet.header.line, cause)
end

--- Completes `left_out` and `notes`, once the patches have been taken.
function Source:finish()
  local cells, one = self.cells, self.cells.columns.one
  for _, name in ipairs(names.sorted_keys(cells.hidden)) do
    self.left_out[#self.left_out + 1] = name
  end
  for _, sentence in ipairs(names.sorted_keys(cells.remarks)) do
    table.insert(self.notes, sentence:format(table.concat(names.sorted_keys(cells.remarks[sentence]), ", ")))
  end
  for _, name in ipairs(cells.columns.sought) do
    self.notes[#self.notes + 1] = not cells.shown[names.plain(name)]
      and ("The file has no column or attribute '%s' to make a facet of."):format(name) or nil
  end
  if cells.format.name and one.name and one.price and not self.fields.in_stock then
    table.insert(self.notes,
      "The export has no quantities, so it does not tell what is in stock; import an inventory or a stock feed too.")
  end
end

local function fields_of(columns, survey)
  local one, is_inventory, has_names = columns.one, columns.format.is_inventory, columns.has_names
  local has_stock = one.stock or is_inventory
  local fields = {
    code = true, name = one.name, description = one.description, short_description = one.short_description,
    published = one.published or one.status or one.visibility, visibility = one.visibility,
    sku = one.sku and not is_inventory and (has_names or not columns.goes_by_sku),
    barcode = one.barcode and one.barcode ~= one.code, other_barcodes = survey.has_barcode_lists,
    quantity = has_stock, in_stock = has_stock or one.availability,
    backorder = one.backorder or one.tracker or one.is_counted or columns.format.has_preorders and one.availability,
    category = one.category or one.other_category, brand = one.brand or one.brands, product_type = one.type,
    tag = one.tags, parameter = columns.has_options and not is_inventory or columns.many.facet[1],
    part = survey.has_parts,
  }
  for name, column in pairs(fields) do
    fields[name] = column and true or nil
  end
  return fields
end

local TYPES = { text = "string", number = "number", date = "date", flag = "boolean" }

local function describe_attributes(self, columns)
  for _, column in ipairs(columns.attributes) do
    local name = column.attribute
    if self.attributes[name] or self.fields[name] and name ~= "quantity" and name ~= "category" or name == "" then
      self:reject(("the column '%s' cannot be an attribute of its own, as that name is taken; rename it")
        :format(column.header))
    end
    self.attributes[name] = {
      type = TYPES[column.role], places = self.survey.places[column] or 0, is_by_variant = columns.are_by_variant,
    }
  end
  for _, column in ipairs(columns.translations) do
    self.fields[column.role], self.translated[column.role] = true, true
  end
  for _, column in ipairs(next(columns.stores) and columns.texts or {}) do
    self.translated[column.role] = true
  end
end

--- Raises a failure.
---@param sheet_of fun(score: function): vitrine.csv.Sheet
---@param options vitrine.ImportOptions
---@param settings vitrine.import.Settings
---@param language vitrine.import.Language
---@return vitrine.csv.Source
function csv.open(sheet_of, options, settings, language)
  local wanted = columns_of.check_map(options.map)
  local sheet = sheet_of(columns_of.scorer(wanted))
  local columns = columns_of.assign(sheet, wanted, { facets = settings.facets or {}, language = language })
  local cells = cells_of(sheet, columns, options, settings)
  local survey, format, one = survey_of.take(cells), columns.format, columns.one
  local self = setmetatable({
    cells = cells, survey = survey, name = sheet.name, codes = survey.codes, left_out = survey.ignored, notes = {},
    fields = fields_of(columns, survey), translated = {}, attributes = {},
    currency = cells.currency, currencies = {}, price_places = cells.price_places,
    quantity_places = survey.places[one.stock] or 0,
    has_names = columns.has_names, has_variants = columns.has_names and (format.has_variants or columns.has_options),
    lists_variants = columns.has_names and not columns.goes_by_sku and (one.sku or columns.has_options) and true,
    has_readable_codes = format.name ~= "Shopify", goes_by_sku = columns.goes_by_sku,
    may_lack_parents = format.may_lack_parents, is_inventory = format.is_inventory,
  }, Source)
  for _, column in ipairs(columns.prices) do
    self.currencies[column.currency] = column.sellable or self.currencies[column.currency] or nil
  end
  describe_attributes(self, columns)
  return self
end

return csv
