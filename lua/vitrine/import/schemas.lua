-- The schemas that a sheet's columns call for. What the catalog has defined stays, but that a number is widened, a
-- field comes to vary or to be localized, and a catalog in which nothing is searchable gets the usual roles.
local alter = require "vitrine.alter"
local failure = require "vitrine.failure"
local labels = require "vitrine.import.labels"
local languages = require "vitrine.import.languages"
local positions = require "vitrine.import.positions"
local TEXTS = require("vitrine.import.patch").TEXTS

local check = failure.check

local PARTS, NONE = { "attributes", "associated_data", "references" }, {}

local function filterable(value_type, searchable, array)
  return { type = value_type, filterable = true, searchable = searchable, array = array }
end

local function number(places)
  return { type = places > 0 and "decimal" or "integer", places = places > 0 and places or nil, filterable = true,
    sortable = true }
end

local function is_number(field)
  return field.type == "integer" or field.type == "decimal"
end

--- The attributes that mean the same in every shop.
local function usual_attributes(source)
  local quantity = number(source and source.first_pass.places[source.columns.one.stock] or 0)
  quantity.varies = true -- which tells it from a shop's own attribute of that name, such as the quantity in a pack
  local has_readable_codes = source and source.columns.format.name ~= "Shopify" -- whose handles are parts of URLs
  return {
    code = { type = "string", unique = true, searchable = has_readable_codes and "code" or nil },
    name = { type = "string", filterable = true, sortable = true, natural = true, searchable = "name" },
    published = filterable("boolean"), visibility = filterable("string"),
    sku = filterable("string", "code"), barcode = filterable("string", "code"),
    other_barcodes = filterable("string", "code", true),
    in_stock = filterable("boolean"), backorder = filterable("boolean"), quantity = quantity,
  }
end

local KINDS, TYPES = { category = true, product_type = true }, { text = "string", date = "date", flag = "boolean" }

local VARYING = { "sku", "barcode", "other_barcodes", "in_stock", "backorder" }

--- Without these a variant could not be found again, so even a schema that lists what may evolve gets them.
local INDISPENSABLE = { sku = true, barcode = true }

local function any_field_has(schema, option)
  for _, part in ipairs(schema and PARTS or NONE) do
    for name, field in pairs(schema[part]) do
      if field[option] and name ~= "quantity" then
        return true
      end
    end
  end
  return false
end

local function product_schema(source, has_variants)
  local wanted, usual = { schema = "product", attributes = {}, associated_data = {}, references = {} },
    usual_attributes(source)
  for _, name in ipairs(has_variants and VARYING or NONE) do
    usual[name].varies = true
  end
  for name in pairs(source.fields) do
    wanted.attributes[name] = usual[name]
    wanted.associated_data[name] = TEXTS[name] == "associated_data" and { searchable = "html" } or nil
  end
  for _, name in ipairs(labels.TYPES) do
    wanted.references[name] = source.fields[name] and { target = name, faceted = name ~= "category",
      searchable = KINDS[name] and "kind" or true }
  end
  if wanted.references.parameter then
    wanted.references.parameter.group, wanted.references.parameter.varies = "parameter_group", has_variants or nil
  end
  wanted.references.part = source.fields.part and { target = "product" }
  wanted.references.bundle_part = source.fields.bundle_part and { target = "product" }
  for _, column in ipairs(source.columns.attributes) do
    local field = column.role == "number" and number(source.first_pass.places[column] or 0)
      or { type = TYPES[column.role], filterable = true, sortable = true }
    wanted.attributes[column.attribute], field.varies = field, has_variants and source.columns.are_by_variant or nil
  end
  return wanted
end

local function label_schema(entity_type)
  local usual, is_parameter = usual_attributes(), entity_type == "parameter"
  return {
    schema = entity_type, hierarchy = entity_type == "category", associated_data = {},
    attributes = { code = usual.code, name = usual.name, position = is_parameter and number(positions.PLACES) or nil },
    references = { parameter_group = is_parameter and { target = "parameter_group" } or nil },
  }
end

local function check_fit(source, stored, wanted)
  local function refuse(cause, ...)
    failure.raise(("%s: a sheet needs the " .. cause):format(source.sheet.name, ...), "invalid_schema")
  end
  local code = stored.attributes.code
  if code and (code.type ~= "string" or not code.unique or code.localized or code.array) then
    refuse("attribute 'code' of '%s' to be a unique string; define it so", stored.schema)
  end
  for name, reference in pairs(wanted.references) do
    if (stored.references[name] or reference).target ~= reference.target then
      refuse("reference '%s' of '%s' to have the target '%s'", name, stored.schema, reference.target)
    end
  end
end

local function is_alike(old, new)
  return (old.type == new.type or is_number(old) and is_number(new)) and (old.array or false) == (new.array or false)
end

--- What has to change in a stored field, if anything.
local function field_change(name, old, new, plan)
  local change = {}
  if name ~= "position" and new.places and is_number(old) and (old.places or 0) < new.places then
    change.type, change.places = "decimal", new.places
  end
  if is_alike(old, new) and not old.localized and name ~= "quantity" and not plan.own_attributes[name] then
    change.varies = not old.varies and new.varies or nil
  end
  local may_be_searched = not old.private and not (old.varies and new.searchable == "name")
  if is_alike(old, new) and plan.begins_search and may_be_searched then
    change.searchable = old.searchable or new.searchable
  end
  return next(change) and change or nil
end

--- Defines what `wanted` adds to the stored schema. One that lists what may evolve is left to do so.
local function extend(plan, wanted)
  local stored, language = check(plan.writer:schema(wanted.schema)), plan.language
  if stored then
    check_fit(plan.source, stored, wanted)
    wanted.hierarchy, wanted.price_places = nil, nil
  end
  for _, part in ipairs(PARTS) do
    for name, field in pairs(wanted[part]) do
      local old = stored and stored[part][name]
      field.searchable = plan.is_searched and field.searchable or nil
      if old or stored and stored.evolve and not INDISPENSABLE[name] then
        wanted[part][name] = old and field_change(name, old, field, plan)
      end
    end
  end
  if plan.is_searched and (language.is_newly_named or not (stored and stored.search_language)) then
    wanted.search_language = language.first or plan.search_language or languages.ASSUMED
  end
  wanted.default_locale = not (stored and stored.default_locale) and language.first or nil
  check(plan.writer:define(wanted))
end

--- Makes a text localized, with its stored values in the first language.
local function localize(plan, wanted, role)
  local stored, part = check(plan.writer:schema(wanted.schema)), TEXTS[role]
  if stored and stored[part][role] and not stored[part][role].localized then
    alter.localize(plan.writer, wanted.schema, part .. "." .. role, plan.language.first)
  end
  wanted[part][role].localized = true
end

--- How a sheet's patches are to be written, under the schemas as they have turned out.
---@class vitrine.import.Layout
---@field schema table the products'
---@field labels string[] the types that the sheet names
---@field localized string[] the texts that go into a locale
---@field omitted table<string, boolean> the usual attributes that are missing, or have other meanings here
---@field own_attributes table<string, boolean> the shop's own, which have columns

local function layout_of(plan, types)
  local schema = check(plan.writer:schema("product"))
  local layout = { schema = schema, labels = types, localized = {}, omitted = {}, own_attributes = plan.own_attributes }
  for name, usual in pairs(usual_attributes(plan.source)) do
    local field = schema.attributes[name]
    local is_other = field and (not is_alike(field, usual) or name == "quantity" and not field.varies)
    layout.omitted[name] = (is_other or not field and name ~= "in_stock" and name ~= "published") or nil
  end
  for role, part in pairs(TEXTS) do
    layout.localized[#layout.localized + 1] = (schema[part][role] or NONE).localized and role or nil
  end
  return layout
end

---@param job vitrine.import.Job
---@return vitrine.import.Layout
return function(job)
  local writer, source, columns, language = job.store.writer, job.source, job.source.columns, job.language
  local stored, types = check(writer:schema("product")), {}
  local was_searched, is_translated = any_field_has(stored, "searchable"), {}
  local plan = {
    writer = writer, source = source, language = language, search_language = stored and stored.search_language,
    is_searched = was_searched or columns.has_names or not stored,
    begins_search = not was_searched and columns.has_names, own_attributes = {},
  }
  for _, column in ipairs(columns.attributes) do
    plan.own_attributes[column.attribute] = true
  end
  for _, column in ipairs(columns.translations) do
    is_translated[column.role] = true
  end
  local wanted = product_schema(source, job.importing.options.variants
    or any_field_has(stored or job.importing.replaced_products, "varies")
    or columns.has_names and (columns.format.has_variants or columns.has_options))
  for _, entity_type in ipairs(labels.TYPES) do
    if source.fields[entity_type == "parameter_group" and "parameter" or entity_type] then
      local schema = label_schema(entity_type)
      if language.is_second and languages.TRANSLATED[entity_type] then
        localize(plan, schema, "name")
      end
      extend(plan, schema)
      types[#types + 1] = entity_type
    end
  end
  for _, role in ipairs { "name", "description", "short_description" } do
    if source.fields[role] and (language.is_second or is_translated[role] or next(columns.stores)) then
      localize(plan, wanted, role)
    end
  end
  wanted.price_places, wanted.imports = source.price_places, next(job.settings) and job.settings
  extend(plan, wanted)
  return layout_of(plan, types)
end
