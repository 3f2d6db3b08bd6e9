-- Imports a sheet of products. See docs/csv.md and docs/current.md.
--   1. have its format read it, and tell whether it is an export or a feed
--   2. define the schemas
--   3. merge its patches into the stored products that they are about
--   4. add the rest, or report them
--   5. price the grouped products, and name the new labels
local core = require "vitrine.core"
local csv = require "vitrine.csv"
local failure = require "vitrine.failure"
local groups = require "vitrine.import.groups"
local labels = require "vitrine.import.labels"
local languages = require "vitrine.import.languages"
local lookup = require "vitrine.import.lookup"
local market = require "vitrine.import.market"
local merge = require "vitrine.import.merge"
local names = require "vitrine.csv.names"
local schemas = require "vitrine.import.schemas"
local settings_of = require "vitrine.import.settings"
local translations = require "vitrine.import.translations"

local check = failure.check

local products = {}

local PRODUCTS_BETWEEN_REPORTS, NONE = 500, {}

--- The import of one sheet.
---@class vitrine.import.Job
---@field importing vitrine.Importing
---@field store vitrine.import.Store
---@field source vitrine.csv.Source
---@field is_feed boolean
---@field language vitrine.import.Language
---@field layout vitrine.import.Layout
---@field labels vitrine.import.Labels
---@field market vitrine.import.Market
---@field scopes table<"export"|"variants"|"feed", vitrine.import.Scope>
---@field is_done table<string, boolean> by the source's codes
---@field groups { product: table, patch: vitrine.Patch, scope: vitrine.import.Scope }[] that wait for their parts
---@field has_groups boolean? sheets have made some, now or before
---@field written vitrine.Bitmap
---@field code string? of the product that is being merged
---@field progress fun()

local function miss(job, line, name)
  job.importing.report:miss(job.source.name, line, name)
end

local function name_of(variant, otherwise)
  local sku, barcode = variant.attributes.sku, variant.attributes.barcode
  return type(sku) == "string" and sku or type(barcode) == "string" and barcode or otherwise
end

--- Rows without the name, in an export, are only variants: they add and change, and take nothing away.
local function scopes_of(job)
  local source, is_second = job.source, job.language.is_second
  local function scope(clears, adds)
    return {
      clears = clears and not is_second, adds_variants = adds and not job.importing.options.update_only,
      lists_variants = clears and not is_second and source.lists_variants and not job.importing.options.update_only,
      keeps_options = is_second or source.is_inventory,
      market = job.market, omitted = job.layout.omitted, is_number = job.layout.is_number,
      own_attributes = source.attributes,
      miss = function(variant) miss(job, variant.line, name_of(variant, job.code)) end,
    }
  end
  return { export = scope(true, true), variants = scope(false, true), feed = scope(false, false) }
end

local function scope_for(job, patch)
  if job.is_feed then
    return job.scopes.feed
  end
  return (patch.has_name or not job.source.has_names) and job.scopes.export or job.scopes.variants
end

local function has_name(product, locale)
  return product.attributes.name or (((product.localized or NONE)[locale] or NONE).attributes or NONE).name
end

--- Why nobody can buy a product that is published, if that is so.
local function obstacle(job, product, patch)
  local is_sold, is_priced = {}, false
  for _, variant in ipairs(product.variants or NONE) do
    is_sold[variant.id] = (variant.attributes or NONE).published ~= false or nil
  end
  for _, price in ipairs(product.prices) do
    is_priced = is_priced or price.sellable ~= false and price.list ~= "cost"
      and price.currency == (job.source.currency or price.currency)
      and (not price.inner_record or not product.variants or is_sold[price.inner_record])
  end
  return (patch.lacks_variants and not is_priced or product.variants and not next(is_sold)) and "no variant"
    or not is_priced and next(job.source.currencies) and "no price"
    or job.source.has_names and not has_name(product, job.language.first) and "no name" or nil
end

local function write(job, product, patch)
  local attributes = product.attributes
  if job.source.fields.published and attributes.visibility == "hidden" and not job.layout.omitted.visibility then
    attributes.published = false
  elseif job.source.fields.published and attributes.published == nil and not job.is_feed then
    attributes.published = true
  end
  local reason = not job.is_feed and attributes.published ~= false and obstacle(job, product, patch)
  if reason then
    job.importing.report:note_unsellable(attributes.code, reason)
  end
  schemas.admit(job.store.writer, job.layout.schema, product.variants or NONE)
  local pk = job.store:write(product, patch.line)
  job.importing.product_keys[attributes.code or NONE] = pk
  job.written:add(pk)
  job.progress()
end

local function apply(job, product, patch, scope)
  if product.price_handling == "SUM" and patch.variants and next(job.source.currencies) then
    failure.raise(("%s:%d: '%s' is a set, whose price is the sum of its parts")
      :format(job.source.name, patch.line, product.attributes.code or product.pk), "invalid_entity")
  end
  if product.pk and job.language.is_second then
    patch.references = nil
  end
  if job.layout.omitted.visibility and not job.source.attributes.visibility then
    patch.attributes.visibility = nil
  end
  languages.place(patch, job.layout.localized, job.language.own --[[@as string]])
  job.labels:resolve(patch.references or NONE, patch.line)
  for _, variant in ipairs(patch.variants or NONE) do
    job.labels:resolve(variant.references or NONE, not job.source.is_inventory and patch.line or nil)
  end
  job.code = product.attributes.code
  merge.entity(product, patch, scope)
end

local function import(job, product, patch, scope)
  if patch.parts then
    table.insert(job.groups, { product = product, patch = patch, scope = scope })
  else
    apply(job, product, patch, scope)
    write(job, product, patch)
  end
end

local function update(job, product)
  local patch, is_by_sku = lookup.patch_for(job.source, product, job.is_done, job.importing.options.sync)
  if patch then
    import(job, product, patch, is_by_sku and job.scopes.feed or scope_for(job, patch))
  end
end

local function add(job, code)
  local source, patch = job.source, job.source:patch(code)
  local needs_name = source.has_names or job.is_feed
  if job.importing.options.update_only or needs_name and not patch.has_name or csv.barcode_in(code) then
    for _, variant in ipairs(patch.variants or { patch }) do
      miss(job, variant.line, patch.is_orphan and name_of(variant, code) or csv.barcode_in(code) or code)
    end
    return
  end
  for _, variant in ipairs(not patch.is_numbered and source.goes_by_sku and patch.variants or NONE) do
    variant.attributes.published, variant.is_enabled = nil, nil
  end
  import(job, { type = "product", attributes = { code = code }, prices = {} }, patch, job.scopes.export)
end

local function entities_of(job, keys)
  local all = {}
  for entity in job.store:each("product", keys) do
    all[#all + 1] = entity
  end
  return all
end

--- Those of the sheet, and the stored ones of which it has a part.
local function price_groups(job)
  local store, currencies = job.store, names.sorted_keys(job.source.currencies)
  local function price(product, patch, scope, parts)
    patch.variants = patch.variants or { { attributes = {} } }
    patch.variants[1].prices, patch.variants[1].is_blank = groups.prices(parts, currencies), nil
    apply(job, product, patch, scope)
  end
  for _, group in ipairs(job.groups) do
    local codes, references = group.patch.parts, { { name = "part", pk = core.null } }
    local parts = entities_of(job, lookup.keys_of(job.importing, codes))
    for i, part in ipairs(parts) do
      references[i + 1] = { name = "part", pk = part.pk }
    end
    price(group.product, group.patch, group.scope, parts)
    merge.entity(group.product, { references = references, line = group.patch.line, attributes = {} }, group.scope)
    write(job, group.product, group.patch)
  end
  local may_follow = job.has_groups and currencies[1]
  local keys = may_follow and store:keys_referring("product", "part", job.written) - job.written or core.bitmap {}
  for _, group in ipairs(entities_of(job, keys)) do
    local patch, parts = { line = 1, attributes = {} }, entities_of(job, groups.part_keys(group))
    if parts[1] then
      price(group, patch, job.scopes.feed, parts)
      store:write(group, 1)
    end
  end
end

local function import_rows(job, candidates)
  local source, store = job.source, job.store
  if job.language.is_second then
    local learned = translations.new(job.labels)
    for product in store:each("product", candidates) do
      learned:learn(product, lookup.patch_for(source, product, {}, false) or NONE)
    end
    learned:settle()
  end
  for product in store:each("product", candidates) do
    update(job, product)
  end
  for _, code in ipairs(source.codes) do
    if not job.is_done[code] then
      add(job, code)
    end
  end
  price_groups(job)
  job.labels:finish()
end

local function add_notes(job, had_other_prices)
  local source, report = job.source, job.importing.report
  source:finish()
  for _, header in ipairs(source.left_out) do
    report:ignore_column(header)
  end
  for _, note in ipairs(source.notes) do
    report:note(note)
  end
  if had_other_prices then
    report:note(("The catalog had prices in %s and none in %s; those stay, and the new ones are beside them.")
      :format(had_other_prices, source.currency))
  end
  if job.market.rounded > 0 then
    report:note(("Amounts that were rounded to %d decimal places: %d."):format(job.market.places, job.market.rounded))
  end
end

--- Raises a failure.
---@param importing vitrine.Importing
---@param sheet fun(score: function): vitrine.csv.Sheet
---@param progress fun(entities: integer, share_done: number)
---@return { schemas: integer, entities: integer }
function products.import(importing, sheet, progress)
  local writer, store, options = importing.writer, importing.store, importing.options
  local schema = check(writer:schema("product"))
  local settings = settings_of.read(schema or settings_of.after_replacing(importing.replaced_products), options)
  local language = languages.choose(schema, settings, options.language, csv.maps_languages(options.map))
  local source = csv.open(sheet, options, settings, language)
  local job = { importing = importing, store = store, source = source, language = language, is_done = {}, groups = {} }
  if not source.codes[1] then
    return { schemas = 0, entities = 0 }
  elseif schema and (schema.attributes.name or NONE).localized and source.fields.name and not language.own then
    source:reject("'name' is localized in the catalog; say with --language which language the file is in")
  end
  local candidates = schema and lookup.candidates(importing, source, schema) or core.bitmap {}
  job.is_feed = source.is_inventory or schema and schema.attributes.name and not source.has_names
    or source.goes_by_sku and lookup.finds_variants(store, source, candidates) or false
  local other_prices = schema and source.currency and lookup.other_currencies(store, source.currency)
  if source.currency then
    settings_of.note_currency(settings, source.currency, options, not job.is_feed and next(source.currencies) ~= nil)
  end
  settings.groups = settings.groups or source.fields.part
  job.has_groups, source.fields.code = settings.groups, source.has_names or not job.is_feed or nil
  job.layout = schemas.define(writer, source, language, settings,
    options.variants or source.has_variants or schemas.has_variants(importing.replaced_products))
  job.market = market.new(source.currencies, settings, job.layout.schema.price_places)
  job.labels, job.written = labels.new(store, language, importing.used_labels), core.bitmap {}
  job.scopes = scopes_of(job)
  local written_before, done = store.written, 0
  function job.progress()
    done = done + 1
    if done % PRODUCTS_BETWEEN_REPORTS == 0 then
      progress(store.written - written_before, math.min(done / #source.codes, 1))
    end
  end
  check(writer:begin_source(source.name .. ":"))
  import_rows(job, candidates)
  check(writer:end_source())
  progress(store.written - written_before, 1)
  add_notes(job, other_prices)
  if not job.is_feed and not language.is_second then
    table.insert(importing.exports, { market = job.market, labels = job.layout.labels })
  end
  return { schemas = #job.layout.labels + 1, entities = store.written - written_before }
end

return products
