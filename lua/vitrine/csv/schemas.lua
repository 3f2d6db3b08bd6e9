-- The schemas that a sheet's columns call for. What the catalog has defined already stays, but for three things:
-- a number is widened if it has to be, fields are marked `varies`, and a language that is asked for is heeded.
local alter = require "vitrine.alter"
local failure = require "vitrine.failure"
local fields = require "vitrine.csv.fields"
local labels = require "vitrine.csv.labels"
local names = require "vitrine.csv.names"
local positions = require "vitrine.csv.positions"
local searchable = require "vitrine.csv.searchable"

local check, is_number, takes = failure.check, fields.is_number, fields.takes

local schemas = {}

--- What a sheet is to write, under the schemas as they have turned out.
---@class vitrine.csv.Shape
---@field schema table the products'
---@field labels string[] the types of those that the sheet names
---@field has_variants boolean real ones
---@field tells_of_variants boolean it has some column about them
---@field had_variants boolean before this sheet
---@field mapped table<string, boolean> the attributes that are columns of their own
---@field has_skus boolean
---@field has_barcodes boolean
---@field has_stock boolean
---@field has_backorder boolean
---@field holds table<string, boolean> the attributes that an import keeps up unasked, if the schema has them
---@field texts { column: vitrine.csv.Column, locale: string? }[] names and descriptions
---@field untranslated string[] the headers of translations that have no place

local TYPES = { text = "string", date = "date", flag = "boolean" }
local VARYING = { sku = "string", in_stock = "boolean", quantity = "number", backorder = "boolean" }
local TEXTS = {
  { "name", "attributes" }, { "description", "associated_data" }, { "short_description", "associated_data" },
}

--- The attribute of a column that is mapped as a text, number, date or flag.
---@param column vitrine.csv.Column
function schemas.attribute_name(column)
  return names.plain(column.header, "_")
end

local function code()
  return { type = "string", unique = true }
end

local function name()
  return { type = "string", filterable = true, sortable = true, natural = true }
end

local function filterable(wanted, value_type, is_array)
  return wanted and { type = value_type, array = is_array, filterable = true } or nil
end

local function number(places)
  return { type = places and places > 0 and "decimal" or "integer", places = places ~= 0 and places or nil,
    filterable = true, sortable = true }
end

local function add_mapped(cells, survey, attributes, mapped)
  for _, column in ipairs(cells.columns.attributes) do
    local attribute = schemas.attribute_name(column)
    if attributes[attribute] or attribute == "" then
      local cause = "the column '%s' cannot be an attribute of its own, as that name is taken; rename it"
      cells.sheet:reject(cells.sheet.header.line, cause:format(column.header))
    end
    mapped[attribute] = true
    attributes[attribute] = column.role == "number" and number(survey.places[column])
      or { type = TYPES[column.role], filterable = true, sortable = true }
  end
end

local function product_schema(cells, survey, shape)
  local columns, one, is_real = cells.columns, cells.columns.one, shape.has_variants
  local function faceted(column, target)
    return column and { target = target, faceted = true }
  end
  local is_inventory = cells.format.is_inventory
  local schema = {
    schema = "product",
    price_places = cells.price_places,
    attributes = {
      code = code(),
      name = one.name and name(),
      published = filterable(one.published or one.status or one.visibility, "boolean"),
      visibility = filterable(one.visibility, "string"),
      in_stock = filterable(shape.has_stock, "boolean"),
      skus = filterable(one.sku and not is_inventory, "string", true),
      barcodes = filterable(one.barcode and one.barcode ~= one.code, "string", true),
      sku = filterable(is_real and (one.sku or not shape.had_variants), "string"),
      quantity = is_real and (one.stock or is_inventory) and number(survey.places[one.stock]) or nil,
      backorder = filterable(is_real and shape.has_backorder, "boolean"),
    },
    associated_data = {},
    references = {
      category = one.category and { target = "category" },
      brand = faceted(one.brand or one.brands, "brand"),
      product_type = faceted(one.type, "product_type"),
      tag = faceted(one.tags, "tag"),
      parameter = (columns.has_options and not is_inventory or columns.many.facet[1])
        and { target = "parameter", group = "parameter_group", faceted = true } or nil,
    },
  }
  add_mapped(cells, survey, schema.attributes, shape.mapped)
  return schema
end

local function label_schema(entity_type)
  local is_parameter = entity_type == "parameter"
  return {
    schema = entity_type,
    hierarchy = entity_type == "category",
    attributes = { code = code(), name = name(), position = is_parameter and number(positions.PLACES) or nil },
    associated_data = {},
    references = { parameter_group = is_parameter and { target = "parameter_group" } or nil },
  }
end

local function check_fit(sheet, stored, wanted)
  local stored_code = stored.attributes.code or code()
  if stored_code.type ~= "string" or not stored_code.unique or stored_code.localized or stored_code.array then
    failure.raise(("%s: a sheet needs the attribute 'code' of '%s' to be a unique string; define it so")
      :format(sheet.name, stored.schema), "invalid_schema")
  end
  for reference_name, reference in pairs(wanted.references) do
    if (stored.references[reference_name] or reference).target ~= reference.target then
      failure.raise(("%s: a sheet needs the reference '%s' of '%s' to have the target '%s'")
        :format(sheet.name, reference_name, stored.schema, reference.target), "invalid_schema")
    end
  end
end

--- A schema that lists what may evolve is left to do so.
local function extended(sheet, stored, wanted)
  if not stored then
    return wanted
  end
  check_fit(sheet, stored, wanted)
  for _, part in ipairs(stored.evolve and {} or fields.PARTS) do
    for field, definition in pairs(wanted[part]) do
      local old = stored[part][field]
      if not old then
        stored[part][field] = definition
      elseif field ~= "position" and definition.places and is_number(old) and (old.places or 0) < definition.places then
        old.type, old.places = "decimal", definition.places
      end
    end
  end
  return stored
end

--- An attribute of one of these names that a shop has given another meaning is left alone.
local function holdings(attributes)
  local holds = {
    skus = takes(attributes.skus, "string", true),
    barcodes = takes(attributes.barcodes, "string", true),
    visibility = takes(attributes.visibility, "string"),
  }
  for attribute, value_type in pairs(VARYING) do
    holds[attribute] = takes(attributes[attribute], value_type) and attributes[attribute].varies
  end
  return holds
end

--- When variants are first asked for, even a sealed schema gets what they need, and earlier fields vary too.
local function mark_varying(schema, wanted, shape)
  local attributes, is_first = schema.attributes, not shape.had_variants
  for attribute, value_type in pairs(VARYING) do
    local needed = not shape.mapped[attribute] and wanted.attributes[attribute]
    attributes[attribute] = attributes[attribute] or is_first and needed or nil
    if takes(attributes[attribute], value_type) and (needed or is_first and attribute == "in_stock") then
      attributes[attribute].varies = true
    end
  end
  local parameter = schema.references.parameter or is_first and wanted.references.parameter
  if parameter and (is_first or wanted.references.parameter) then
    schema.references.parameter, parameter.varies = parameter, true
  end
  if is_first and wanted.attributes.name and wanted.attributes.skus and attributes.skus then
    attributes.skus.searchable = wanted.attributes.skus.searchable
  end
end

--- A column without a language is in that of the import. A field is localized once it has a translation, but one
--- that is there already becomes so only on request, as queries that name no language then no longer see it.
local function place_texts(job, wanted, shape, role, part)
  local own, translations, language = job.cells.columns.one[role], {}, job.options.language
  for _, column in ipairs(job.cells.columns.translations) do
    translations[#translations + 1] = column.role == role and column or nil
  end
  local schema = check(job.store.writer:schema("product"))
  local stored = schema and schema[part][role]
  if stored and not stored.localized and translations[1] and language then
    alter.localize(job.store.writer, "product", part .. "." .. role, language)
    stored.localized = true
  end
  language = language or schema and schema.search_language
  local is_localized = stored and stored.localized or not stored and translations[1] ~= nil and (language or not own)
  if own and is_localized and not language then
    local cause = "'%s' is localized in the catalog; say with --language which language the column '%s' is in"
    job.cells.sheet:reject(job.cells.sheet.header.line, cause:format(role, own.header))
  end
  if own or is_localized and translations[1] then
    wanted[part][role] = wanted[part][role] or role == "name" and name() or {}
    wanted[part][role].localized = is_localized and true or nil
  end
  shape.texts[#shape.texts + 1] = own and { column = own, locale = is_localized and names.locale(language) or nil }
  for _, column in ipairs(translations) do
    table.insert(is_localized and shape.texts or shape.untranslated,
      is_localized and { column = column, locale = column.locale } or column.header)
  end
end

--- The stored schema, with what is wanted of it.
local function fitted(job, wanted, search)
  if search then
    searchable.mark(wanted, wanted.schema == "product" and job.cells.format.name ~= "Shopify")
  end
  local schema = extended(job.cells.sheet, check(job.store.writer:schema(wanted.schema)), wanted)
  if search then
    searchable.adopt(schema, wanted, search)
  end
  return schema
end

local function define_labels(job, wanted, shape, search)
  for _, entity_type in ipairs(labels.TYPES) do
    if wanted.references[entity_type == "parameter_group" and "parameter" or entity_type] then
      local schema = fitted(job, label_schema(entity_type), search)
      check(job.store.writer:define(schema))
      shape.labels[#shape.labels + 1] = entity_type
      if entity_type == "parameter" then
        local position = schema.attributes.position
        job.labels.has_positions = takes(position, "decimal") and position.places >= positions.PLACES
      end
    end
  end
end

--- Also tells the cells the places of a price.
---@param job vitrine.csv.Job
---@param wants_variants boolean
---@return vitrine.csv.Shape
function schemas.define(job, wants_variants)
  local cells, writer = job.cells, job.store.writer
  local columns, one = cells.columns, cells.columns.one
  local shape = {
    had_variants = fields.any_has(check(writer:schema("product")), "varies"),
    labels = {}, texts = {}, untranslated = {}, mapped = {},
    has_skus = one.sku ~= nil, has_barcodes = one.barcode ~= nil,
    has_variants = wants_variants or cells.format.has_variants == true,
    has_stock = (one.stock or one.availability or cells.format.is_inventory) ~= nil,
    has_backorder = (one.backorder or one.tracker or one.availability) ~= nil,
  }
  shape.tells_of_variants = shape.has_stock or shape.has_backorder or columns.has_options
    or (columns.prices[1] or one.sku or one.barcode or one.variant_image) ~= nil
  local wanted = product_schema(cells, job.survey, shape)
  for _, text in ipairs(TEXTS) do
    place_texts(job, wanted, shape, text[1], text[2])
  end
  local search = searchable.plan(check(writer:schema("product")), wanted, job.options.language)
  define_labels(job, wanted, shape, search)
  local schema = fitted(job, wanted, search)
  if shape.has_variants then
    mark_varying(schema, wanted, shape)
  end
  check(writer:define(schema))
  cells.price_places, shape.holds, shape.schema = schema.price_places, holdings(schema.attributes), schema
  return shape
end

return schemas
