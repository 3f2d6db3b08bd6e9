-- Imports a sheet of products. See docs/csv.md and docs/current.md.
--   1. have its format read it, and tell whether it is an export or a feed
--   2. define the schemas
--   3. merge its patches into the stored products that they are about
--   4. add the rest, or report them
--   5. price the groups and bundles, and name the new labels
local core = require "vitrine.core"
local composites = require "vitrine.import.composites"
local csv = require "vitrine.csv"
local labels = require "vitrine.import.labels"
local languages = require "vitrine.import.languages"
local lookup = require "vitrine.import.lookup"
local define_schemas = require "vitrine.import.schemas"
local settings_of = require "vitrine.import.settings"
local translations = require "vitrine.import.translations"
local BLANK = require("vitrine.import.patch").BLANK

local check = require("vitrine.failure").check

local PRODUCTS_BETWEEN_REPORTS, NONE = 500, {}

--- The import of one sheet.
---@class vitrine.import.Job
---@field importing vitrine.Importing
---@field store vitrine.import.Store
---@field source vitrine.csv.Source
---@field is_feed boolean
---@field language vitrine.import.Language
---@field settings vitrine.import.Settings
---@field layout vitrine.import.Layout
---@field labels vitrine.import.Labels
---@field scopes table<"export"|"variants"|"feed"|"unlisted", { clears: boolean, core: userdata }> what a patch may do
---@field composites vitrine.import.Composites
---@field written vitrine.Bitmap of products, if some may be parts
---@field rounded integer how many amounts had more places than the schema
---@field progress fun()

--- Rows without the name, in an export, are only variants: they add and change, and take nothing away.
local function scopes_of(job)
  local source, columns, may_add = job.source, job.source.columns, not job.importing.options.update_only
  local lists_variants = columns.has_names and not columns.goes_by_sku and (columns.one.sku or columns.has_options)
  local function scope(clears, adds, is_feed)
    return { clears = clears, core = check(core.scope {
      is_sheet = true, is_feed = is_feed or job.is_feed, clears = clears, adds_variants = adds and may_add,
      lists_variants = lists_variants and clears and adds and may_add,
      keeps_options = job.language.is_second or columns.format.is_inventory,
      has_names = columns.has_names, has_published = source.fields.published, language = job.language.first,
      omitted = job.layout.omitted, own_attributes = job.layout.own_attributes, taxes = job.settings.currencies,
      currency = source.currency, currencies = source.currencies,
      other_currencies = settings_of.other_currencies(job.settings, source.currencies),
    }) }
  end
  return { export = scope(not job.language.is_second, true), variants = scope(false, true), feed = scope(false, false),
    unlisted = scope(true, false, true) }
end

local function miss(job, variant, name)
  name = variant.sku ~= BLANK and variant.sku or variant.barcode ~= BLANK and variant.barcode or name
  job.importing.report:miss(job.source.sheet.name, variant.row.line, name)
end

---@param parts table[]? references that have their keys
local function write(job, patch, scope, parts)
  local importing, layout, variants = job.importing, job.layout, patch.variants or NONE
  patch.references = not (patch.pk and job.language.is_second) and patch.references or {}
  if layout.omitted.visibility and not layout.own_attributes.visibility then
    patch.attributes.visibility = nil
  end
  languages.place(patch, layout.localized, job.language.own --[[@as string]])
  job.labels:resolve(patch.references, patch.line)
  local line = not job.source.columns.format.is_inventory and patch.line or nil -- its options only find variants
  for i = 1, #variants do
    job.labels:resolve(variants[i].references or NONE, line)
  end
  for _, part in ipairs(parts or NONE) do
    table.insert(patch.references, part)
  end
  local pk, remarks = job.store:merge(patch, scope.core)
  if remarks then
    job.rounded = job.rounded + remarks.rounded
    local unsellable = importing.report.unsellable
    unsellable[#unsellable + 1] = remarks.obstacle and { code = patch.code, reason = remarks.obstacle }
    for _, place in ipairs(remarks.missed) do
      miss(job, variants[place], patch.code)
    end
  end
  if importing.product_keys then
    importing.product_keys[patch.code or NONE] = pk
    job.written:add(pk)
  end
  job.progress()
  return pk
end

local function import(job, patch, scope, stored)
  if not job.composites:defer(patch, scope, stored) then
    write(job, patch, scope)
  end
end

local function add(job, code)
  local patch, barcode = job.source:patch(code), lookup.barcode_in(code)
  if job.importing.options.update_only or barcode
    or (job.source.columns.has_names or job.is_feed) and not patch.has_name then
    for _, variant in ipairs(patch.variants or { { row = patch } }) do
      miss(job, patch.is_orphan and variant or { row = variant.row }, barcode or code)
    end
  else
    patch.attributes.code = code
    import(job, patch, job.scopes.export, NONE)
  end
end

local function import_rows(job, candidates)
  local source, store, scopes = job.source, job.store, job.scopes
  local is_whole_range = job.importing.options.sync and not job.language.is_second
  if job.language.is_second then
    local learned = translations.new(job.labels)
    for stored in store:products(candidates, true) do
      learned:learn(check(store.writer:get("product", stored.pk)), lookup.patch_for(source, stored, false) or NONE)
    end
    learned:settle()
  end
  for stored in store:products(candidates, source.columns.may_name_variants) do
    local patch, is_by_sku = lookup.patch_for(source, stored, is_whole_range)
    if patch then
      patch.pk, patch.code = stored.pk, stored.code
      import(job, patch, (is_by_sku or job.is_feed) and scopes.feed
        or (patch.has_name or not source.columns.has_names) and scopes.export or scopes.variants, stored)
    end
  end
  for code in source:codes() do
    if not select(2, source:has(code)) then
      add(job, code)
    end
  end
end

--- Tells what kind of file it is, and readies the schemas for it. Gives the stored products that it may be about.
local function prepare(job, schema)
  local importing, source, settings, columns = job.importing, job.source, job.settings, job.source.columns
  if schema and (schema.attributes.name or NONE).localized and source.fields.name and not job.language.own then
    source.sheet:reject(source.sheet.header.line,
      "'name' is localized in the catalog; say with --language which language the file is in")
  end
  local candidates = schema and lookup.candidates(importing, source, schema) or core.bitmap {}
  job.is_feed = columns.format.is_inventory or schema and schema.attributes.name and not columns.has_names
    or columns.goes_by_sku and lookup.finds_variants(job.store, source, candidates) or false
  if source.currency then
    job.other_prices = schema and lookup.other_currencies(job.store, source.currency)
    settings_of.note_currency(settings, source.currency, importing.options,
      not job.is_feed and next(source.currencies) ~= nil)
  end
  settings.groups = settings.groups or source.fields.part or source.fields.bundle_part
  importing.product_keys = importing.product_keys or (settings.groups or importing.has_more) and {} or nil
  source.fields.code = columns.has_names or not job.is_feed or nil
  job.layout = define_schemas(job)
  job.labels, job.scopes = labels.new(job.store, job.language, importing.used_labels), scopes_of(job)
  return candidates
end

local function finish(job)
  local importing, source = job.importing, job.source
  source:finish(importing.report)
  if job.other_prices then
    importing.report:note(("The catalog had prices in %s and none in %s; those stay, and the new ones are beside them.")
      :format(job.other_prices, source.currency))
  end
  if job.rounded > 0 then
    importing.report:note(("Amounts that were rounded to %d decimal places: %d.")
      :format(job.layout.schema.price_places, job.rounded))
  end
  if not job.is_feed and not job.language.is_second then
    table.insert(importing.exports, { labels = job.layout.labels, currencies = source.currencies,
      other_currencies = settings_of.other_currencies(job.settings, source.currencies), composites = job.composites })
  end
end

--- Raises a failure.
---@param importing vitrine.Importing
---@param sheet vitrine.csv.Sheet
---@param progress fun(entities: integer, share_done: number)
---@return { schemas: integer, entities: integer, unlisted: vitrine.Bitmap? }
return function(importing, sheet, progress)
  local writer, store, options = importing.writer, importing.store, importing.options
  local schema = check(writer:schema("product"))
  local settings = settings_of.read(schema, importing.replaced_products, options)
  local language = languages.choose(schema, settings, options.language, csv.maps_languages(options.map or NONE))
  local source, written_before = csv.open(sheet, options, settings, language), store.written
  if source.first_pass.count == 0 then
    return { schemas = 0, entities = 0 }
  end
  local job = { importing = importing, store = store, source = source, language = language, settings = settings,
    written = core.bitmap {}, rounded = 0 }
  job.composites = composites.new(job, write)
  function job.progress()
    local done = store.written - written_before
    if done % PRODUCTS_BETWEEN_REPORTS == 0 then
      progress(done, math.min(done / source.first_pass.count, 1))
    end
  end
  local candidates = prepare(job, schema)
  check(writer:begin_source(sheet.name .. ":"))
  import_rows(job, candidates)
  local unlisted = job.composites:write_all()
  job.labels:finish()
  check(writer:end_source())
  progress(store.written - written_before, 1)
  finish(job)
  return { schemas = #job.layout.labels + 1, entities = store.written - written_before, unlisted = unlisted }
end
