-- Earlier imports of sheets kept a product's variants in the associated data `variants`, with copies of their SKUs and
-- barcodes in the lists `skus` and `barcodes`. They become real variants, whose ids are their inner records.
-- Whatever is not of the shape that an import wrote stays where it is.
local core = require "vitrine.core"
local names = require "vitrine.csv.names"
local positions = require "vitrine.import.positions"

local NONE = {}

local MOVED = { inner_record = true, sku = true, barcode = true, options = true, in_stock = true, backorder = true }
local LISTS = { skus = "sku", barcodes = "barcode" }
local TYPES = { sku = "string", barcode = "string", in_stock = "boolean", backorder = "boolean" }

--- The first release kept the apostrophe that guards a cell from a spreadsheet.
local function unguarded(text, is_code)
  return text:match("^'([=+@-].*)") or text:match(is_code and "^'(%d.*)" or "^'(%d[%d.,/-]*)$") or text
end

local function may_vary(field, value_type)
  return not field or field.varies or field.type == value_type and not (field.array or field.localized or field.unique)
    and field.searchable ~= "name"
end

local function is_imported(schema)
  local attributes, parameter = schema.attributes or NONE, (schema.references or NONE).parameter
  for name, value_type in pairs(TYPES) do
    if not may_vary(attributes[name], value_type) then
      return false
    end
  end
  return (attributes.code or NONE).unique and (schema.associated_data or NONE).variants
    and not next((parameter or NONE).attributes or NONE)
    and (attributes.skus or attributes.barcodes or parameter and parameter.group == "parameter_group")
end

local function is_entry(entry, count, is_taken)
  if type(entry) ~= "table" or type(entry.options or NONE) ~= "table" then
    return false
  end
  for name, value_type in pairs(TYPES) do
    if entry[name] ~= nil and type(entry[name]) ~= value_type then
      return false
    end
  end
  local id = entry.inner_record
  return id == nil and count == 1
    or type(id) == "number" and id % 1 == 0 and id >= 1 and id < 2 ^ 31 and not is_taken[id]
end

local function entries_of(product)
  local entries, is_taken = (product.associated_data or NONE).variants, {}
  if type(entries) ~= "table" or not entries[1] or product.price_handling == "SUM" and not product.variants then
    return nil
  end
  for _, entry in ipairs(entries) do
    if not is_entry(entry, #entries, is_taken) then
      return nil
    end
    is_taken[entry.inner_record or NONE] = true
  end
  return entries
end

local function key_of(group, name)
  return core.fold(names.unescaped(group)) .. "\0" .. core.fold(names.unescaped(unguarded(name)))
end

--- The references to parameters, by the names of their groups and their own.
local function parameters_of(old)
  local groups, references = {}, {}
  for group in old:each("parameter_group") do
    groups[group.pk] = group.attributes.name
  end
  for parameter in old:each("parameter") do
    local name = parameter.attributes.name
    for _, reference in ipairs(type(name) == "string" and parameter.references or NONE) do
      local group = reference.name == "parameter_group" and groups[reference.pk]
      if type(group) == "string" and (not references[key_of(group, name)] or name == unguarded(name)) then
        references[key_of(group, name)] = { name = "parameter", pk = parameter.pk, group = reference.pk }
      end
    end
  end
  return references
end

local function keep(holder, name, value)
  holder.associated_data = holder.associated_data or {}
  holder.associated_data[name] = holder.associated_data[name] or value
end

local function move_options(variant, options, parameters)
  local has_group, unknown = {}, nil
  for _, reference in ipairs(variant.references or NONE) do
    has_group[reference.name == "parameter" and reference.group or NONE] = true
  end
  for group, value in pairs(options) do
    local reference = parameters[key_of(tostring(group), tostring(value))]
    if group == "Title" then
      keep(variant, "title", unguarded(tostring(value)))
    elseif not reference then
      unknown = unknown or {}
      unknown[group] = value
    elseif not has_group[reference.group] then
      variant.references = variant.references or {}
      table.insert(variant.references, reference)
      has_group[reference.group] = true
    end
  end
  if unknown then
    keep(variant, "options", unknown)
  end
end

--- A script may have changed a real variant, or taken the product off sale; the entry does not undo that.
local function move_entry(product, variant, entry, was_real, parameters)
  local own, common = variant.attributes or {}, product.attributes
  variant.attributes = own
  for _, name in pairs(LISTS) do
    own[name] = (own[name] or entry[name]) and unguarded(own[name] or entry[name], true)
  end
  if not was_real then
    own.backorder = own.backorder or entry.backorder
    if variant ~= product and entry.in_stock == false and common.in_stock ~= false then
      own.in_stock = false
    end
  end
  move_options(variant, entry.options or NONE, parameters)
  for name, value in pairs(entry) do
    if not MOVED[name] then
      keep(variant, name, value)
    end
  end
end

local function drop_copies(product)
  for list, name in pairs(LISTS) do
    local is_held, others = {}, false
    for _, variant in ipairs(product.variants or { product }) do
      is_held[(variant.attributes or NONE)[name] or NONE] = true
    end
    for _, value in ipairs(type(product.attributes[list]) == "table" and product.attributes[list] or { NONE }) do
      others = others or type(value) ~= "string" or not is_held[unguarded(value, true)]
    end
    product.attributes[list] = others and product.attributes[list] or nil
  end
end

local function convert(product, parameters)
  local entries, was_real, by_id = entries_of(product), product.variants ~= nil, {}
  if not entries then
    return
  end
  local function variant_with(id)
    product.variants, by_id[id] = product.variants or {}, { id = id }
    table.insert(product.variants, by_id[id])
    return by_id[id]
  end
  for _, variant in ipairs(product.variants or NONE) do
    by_id[variant.id] = variant
  end
  product.associated_data.variants = nil
  for _, entry in ipairs(entries) do
    local id = entry.inner_record
    local variant = by_id[id or NONE] or not was_real and (id and variant_with(id) or product)
    if variant then
      move_entry(product, variant, entry, was_real, parameters)
    end
  end
  local prices = product.variants and product.price_handling == "FIRST_OCCURRENCE" and product.prices
  for _, price in ipairs(prices or NONE) do
    if price.inner_record and not by_id[price.inner_record] then
      variant_with(price.inner_record)
    end
  end
  drop_copies(product)
end

--- An amount with a unit used to stand where its bare number does.
local function renew_parameter(parameter)
  local attributes = parameter.attributes
  if type(attributes.name) == "string" then
    attributes.name = unguarded(attributes.name)
    local bare = attributes.name:gsub('(%d) ?[%a"]+', "%1")
    if attributes.position and tonumber(attributes.position) == positions.of(bare) then
      attributes.position = positions.of(attributes.name) or attributes.position
    end
  end
end

local function change_schema(schema, is_used, has_variants)
  local attributes = schema.attributes
  for name, value_type in pairs(TYPES) do
    attributes[name] = attributes[name] or is_used[name] and { type = value_type, filterable = true } or nil
    if attributes[name] and has_variants then
      attributes[name].varies = true
    end
  end
  for list, name in pairs(LISTS) do
    if attributes[list] and attributes[name] then
      attributes[name].searchable = attributes[name].searchable or attributes[list].searchable
    end
    attributes[list] = is_used[list] and attributes[list] or nil
  end
  if has_variants and (schema.references or NONE).parameter then
    schema.references.parameter.varies = true
  end
  if (schema.search_language or "en") ~= "en" then -- English may only have been assumed
    schema.imports = { language = schema.search_language }
  end
end

---@param old vitrine.migration.Contents
return function(old)
  local schema = old.schemas.product
  if not schema or not is_imported(schema) then
    return
  end
  local parameters, is_used, has_data, has_variants = parameters_of(old), {}, {}, false
  old:rewrite("product", function(product) convert(product, parameters) end)
  old:rewrite("parameter", renew_parameter)
  local function note_use(holder)
    for name in pairs(holder.attributes or NONE) do
      is_used[name] = true
    end
    for name in pairs(holder.associated_data or NONE) do
      has_data[name] = true
    end
  end
  for product in old:each("product") do
    note_use(product)
    for _, variant in ipairs(product.variants or NONE) do
      note_use(variant)
      has_variants = true
    end
  end
  schema.associated_data.variants = has_data.variants and schema.associated_data.variants
  for name in pairs(has_data) do
    schema.associated_data[name] = schema.associated_data[name] or {} -- even a sealed schema must hold them
  end
  change_schema(schema, is_used, has_variants)
end
