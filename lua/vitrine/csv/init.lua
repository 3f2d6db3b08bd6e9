-- Imports sheets of products: a shop's export, a feed, or any CSV whose columns have been given roles. See docs/csv.md.
--   1. tell the format, and give the columns their roles
--   2. survey the rows
--   3. define the schemas
--   4. go through the stored products that the sheet may be about, and change those that it is
--   5. add the rest
local core = require "vitrine.core"
local cells_of = require("vitrine.csv.cells").new
local columns_of = require "vitrine.csv.columns"
local failure = require "vitrine.failure"
local fields = require "vitrine.csv.fields"
local labels = require "vitrine.csv.labels"
local notes = require "vitrine.csv.notes"
local schemas = require "vitrine.csv.schemas"
local sheet_of = require("vitrine.csv.sheet").new
local stored = require "vitrine.csv.stored"
local survey_of = require "vitrine.csv.survey"
local sync = require "vitrine.import.sync"
local update_product = require "vitrine.csv.product"

local check, BARCODE = failure.check, survey_of.BARCODE

local csv = {}

local CODES_BETWEEN_REPORTS = 500

--- What the sheets of one import share.
---@class vitrine.csv.Sheets
---@field importing vitrine.Importing
---@field labels vitrine.csv.Labels
---@field product_keys table<string, integer> by code, of those that they have written, for the sheets that follow
---@field written integer[] the same keys
---@field uses vitrine.import.Uses of those products, if that will be asked
---@field named_types table<string, boolean> the types of labels that they have columns for
local Sheets = {}
Sheets.__index = Sheets

--- The import of one sheet.
---@class vitrine.csv.Job
---@field cells vitrine.csv.Cells
---@field survey vitrine.csv.Survey
---@field shape vitrine.csv.Shape
---@field store vitrine.import.Store
---@field labels vitrine.csv.Labels
---@field options vitrine.ImportOptions
---@field only_updates boolean
---@field miss fun(row: vitrine.csv.Row, name: string) reports a row that was not found
---@field progress fun()
---@field is_done table<string, boolean> by code
---@field done integer how many of those there are
---@field nameless integer products that were added without a name
---@field has_seen_variants boolean?
---@field has_left_out_own boolean? the product's columns, in rows that were about one of its variants

local function family_of(job, rows)
  return job.cells.format.family(job.cells, rows, function(code) return job.survey:rows(code) end)
end

local function finish_code(job, code)
  job.done, job.is_done[code] = job.done + (job.is_done[code] and 0 or 1), true
  if job.done % CODES_BETWEEN_REPORTS == 0 then
    job.progress()
  end
end

local function write(self, job, product, line)
  local pk = job.store:write(product, line)
  if self.importing.has_more_sources and product.attributes.code then
    self.written[#self.written + 1], self.product_keys[product.attributes.code] = pk, pk
  end
  if job.options.sync then
    sync.note_uses(self.uses, job.shape.schema, product)
  end
end

--- The rows whose codes are the SKUs or barcodes of a product's variants.
local function variants_family(job, product, is_taken)
  local cells, survey, rows = job.cells, job.survey, {}
  local function take(code)
    if not is_taken[code] and survey:has(code) then
      is_taken[code] = true
      finish_code(job, code)
      for _, row in ipairs(survey:rows(code)) do
        rows[#rows + 1] = row
      end
    end
  end
  stored.each_identifier(product, function(sku, barcode)
    take(sku or "")
    take(type(barcode) == "string" and BARCODE .. barcode or "")
  end)
  if rows[1] then
    local one, entries = cells.columns.one, product.variants or product.associated_data.variants
    local is_one_of_several = type(entries) == "table" and entries[2] ~= nil
    local own = is_one_of_several and {} or family_of(job, rows).own
    job.has_left_out_own = job.has_left_out_own or is_one_of_several
    return { first = rows[1], own = own, variants = rows, sku = one.code ~= one.barcode and one.code or nil }
  end
end

--- The rows with the product's code.
local function own_family(job, product, is_taken)
  local code = product.attributes.code
  if code and not is_taken[code] and job.survey:has(code) then
    is_taken[code] = true
    finish_code(job, code)
    return family_of(job, job.survey:rows(code))
  end
end

--- A code that is also a variant's SKU is about that variant, unless the sheet tells which rows are parents.
local function finders_for(columns)
  if not columns.finds_variants then
    return { own_family }
  end
  return columns.one.family and { own_family, variants_family } or { variants_family, own_family }
end

local function update(self, job, product, finders)
  local is_taken, line = {}, nil
  for _, find in ipairs(finders) do
    local family = find(job, product, is_taken)
    if family then
      update_product(job, family, product)
      line = family.first.line
    end
  end
  if line then
    write(self, job, product, line)
  end
end

local function add(self, job, code)
  local rows = job.survey:rows(code)
  if job.only_updates or code:sub(1, #BARCODE) == BARCODE then
    for _, row in ipairs(rows) do
      job.miss(row, code:sub(1, #BARCODE) == BARCODE and code:sub(#BARCODE + 1) or code)
    end
  else
    local product = {
      type = "product", attributes = { code = code }, associated_data = {}, references = {}, prices = {},
    }
    update_product(job, family_of(job, rows), product)
    write(self, job, product, rows[1].line)
    job.nameless = job.nameless + ((product.attributes.name or product.localized) and 0 or 1)
  end
  finish_code(job, code)
end

--- Of those attributes, the ones that the schema has. If it has none, all products have to be read.
local function indexes_among(schema, names)
  local found = {}
  for _, name in ipairs(names) do
    found[#found + 1] = schema.attributes[name] and name or nil
  end
  return found[1] and found or names
end

---@param schema table? the products', before this sheet
---@return vitrine.Bitmap keys of the products that the sheet may be about
local function candidates(self, job, schema)
  local store, codes, barcodes = job.store, {}, {}
  if not schema then
    return core.bitmap {}
  end
  local keys = store:written_keys("product")
  keys = job.cells.columns.finds_variants and keys or keys - core.bitmap(self.written)
  for _, code in ipairs(job.survey.codes) do
    if code:sub(1, #BARCODE) == BARCODE then
      barcodes[#barcodes + 1] = code:sub(#BARCODE + 1)
    elseif job.survey:has(code) then
      codes[#codes + 1] = code
      keys = self.product_keys[code] and keys:add(self.product_keys[code]) or keys
    end
  end
  local by_code = job.cells.columns.finds_variants and { "code", "skus", "sku" } or { "code" }
  return keys + store:keys_with("product", indexes_among(schema, by_code), codes)
    + store:keys_with("product", indexes_among(schema, { "barcodes", "barcode" }), barcodes)
end

local function new_job(self, cells, progress)
  local importing = self.importing
  local job = {
    cells = cells, survey = survey_of.take(cells), store = importing.store, labels = self.labels,
    options = importing.options, only_updates = importing.options.update_only or cells.format.is_inventory or false,
    is_done = {}, done = 0, nameless = 0,
  }
  local written_before = job.store.written
  function job.progress()
    progress(job.store.written - written_before, job.done / #job.survey.codes)
  end
  function job.miss(row, name)
    table.insert(importing.report.missing, { source = cells.sheet.name, line = row.line, name = name })
  end
  return job
end

local function import_rows(self, job, schema)
  local finders = finders_for(job.cells.columns)
  for product in job.store:each("product", candidates(self, job, schema)) do
    update(self, job, product, finders)
  end
  for _, code in ipairs(job.survey.codes) do
    if job.survey.is_member[code] then
      finish_code(job, code)
    elseif not job.is_done[code] then
      add(self, job, code)
    end
  end
  job.progress()
end

--- Raises a failure.
---@param text vitrine.import.Text
---@param name string of the file
---@param progress fun(entities: integer, share_done: number)
---@return { schemas: integer, entities: integer }
function Sheets:import(text, name, progress)
  local importing, writer = self.importing, self.importing.writer
  local wanted, schema = columns_of.check_map(importing.options.map), check(writer:schema("product"))
  local sheet = sheet_of(text, name, columns_of.scorer(wanted))
  if not sheet then
    return { schemas = 0, entities = 0 }
  end
  local wants_variants = importing.options.variants or fields.any_has(schema or importing.replaced_products, "varies")
  local columns = columns_of.assign(sheet, wanted, wants_variants)
  local job = new_job(self, cells_of(sheet, columns, importing.options), progress)
  for _, header in ipairs(job.survey.ignored) do
    importing.report:ignore_column(header)
  end
  if not job.survey.codes[1] then
    return { schemas = 0, entities = 0 }
  end
  local written_before = job.store.written
  job.shape = schemas.define(job, wants_variants)
  for _, entity_type in ipairs(job.shape.labels) do
    self.named_types[entity_type] = true
  end
  check(writer:begin_source(name .. ":"))
  import_rows(self, job, schema)
  check(writer:end_source())
  notes.write(job, importing.report, schema)
  return { schemas = #job.shape.labels + 1, entities = job.store.written - written_before }
end

--- After records from elsewhere, what is known of labels and products no longer holds.
function Sheets:forget()
  self.labels, self.product_keys, self.written = labels.new(self.importing.store), {}, {}
end

--- An empty category stays: it is a page of the shop, and may soon be filled again.
---@param has_seen_all boolean no products have come from other sources
function Sheets:delete_unused(has_seen_all)
  for i = #labels.TYPES, 1, -1 do
    local entity_type = labels.TYPES[i]
    if self.named_types[entity_type] and entity_type ~= "category" then
      sync.delete_unused(self.importing, entity_type, self.uses, has_seen_all and "product" or nil)
    end
  end
end

---@param importing vitrine.Importing
---@return vitrine.csv.Sheets
function csv.new(importing)
  local self = setmetatable({ importing = importing, uses = {}, named_types = {} }, Sheets)
  self:forget()
  return self
end

return csv
