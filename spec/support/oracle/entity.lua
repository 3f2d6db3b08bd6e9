-- Turns a written entity into the whole entity that a read gives, or refuses it.
local number = require "spec.support.oracle.number"
local refusal = require "spec.support.oracle.refusal"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local entity = {}

local HANDLINGS = { NONE = true, FIRST_OCCURRENCE = true, SUM = true }

local function need(condition, reason)
  return refusal.unless(condition, "invalid_entity", reason)
end

local function stored_key(key)
  return need(type(key) == "number" and key % 1 == 0 and key >= 1 and key < 2 ^ 31 and math.floor(key), "a bad key")
end

local function stored_value(definition, written)
  local stored = value.stored(definition, written)
  need(stored ~= nil, "a value that is no " .. definition.type)
  return stored
end

local function stored_attributes(definitions, written, localized)
  local stored = {}
  for name, item in pairs(written or {}) do
    local definition = need(definitions[name], "an unknown attribute")
    need(definition.localized == localized, "an attribute on the wrong side of `localized`")
    stored[name] = stored_value(definition, item)
  end
  return stored
end

--- The attributes and associated data of the entity itself, or of one of its locales.
local function stored_part(schema, written, localized)
  for name in pairs(written.associated_data or {}) do
    need(schema.associated_data[name].localized == localized, "associated data on the wrong side of `localized`")
  end
  return {
    attributes = stored_attributes(schema.attributes, written.attributes, localized),
    associated_data = tables.copy(written.associated_data or {}),
  }
end

local function is_value(stored)
  return not tables.is_list(stored) or #stored > 0
end

local function stored_locales(schema, written)
  local locales = {}
  for locale, given in pairs(written or {}) do
    local part = stored_part(schema, given, true)
    local has_attribute = tables.any(tables.values(part.attributes), is_value)
    if has_attribute or next(part.associated_data) then locales[locale] = part end
  end
  return locales
end

local function need_no_pair(items, clash, reason)
  for first = 1, #items do
    for second = first + 1, #items do need(not clash(items[first], items[second]), reason) end
  end
end

local function stored_references(schema, written)
  local references = tables.map(written or {}, function(given)
    local attributes = stored_attributes(schema.references[given.name].attributes, given.attributes)
    return {
      name = given.name,
      pk = stored_key(given.pk),
      group = given.group and stored_key(given.group),
      attributes = next(attributes) and attributes,
    }
  end)
  need_no_pair(references, function(a, b) return a.name == b.name and a.pk == b.pk end, "a reference given twice")
  return tables.sorted(references, function(reference) return { reference.name, reference.pk } end)
end

local function stored_price(places, given, position)
  local function amount(written) return written and stored_value({ type = "decimal", places = places }, written) end
  local function scaled(known, multiplier, divisor)
    return number.from_units(number.divide_half_up(number.units(known) * multiplier, divisor), places)
  end
  local without_tax, with_tax = amount(given.without_tax), amount(given.with_tax)
  need(without_tax or with_tax, "a price without an amount")
  local tax_rate = stored_value({ type = "decimal" }, given.tax_rate or 0)
  local net = number.units("100.00")
  local gross = net + number.units(number.fixed(tax_rate, 2))
  return {
    id = given.id or position,
    list = need(given.list, "a price without a list"),
    currency = need(given.currency, "a price without a currency"),
    without_tax = without_tax or scaled(with_tax, net, gross),
    with_tax = with_tax or scaled(without_tax, gross, net),
    tax_rate = tax_rate,
    sellable = given.sellable ~= false,
    inner_record = given.inner_record,
    validity = given.validity and stored_value({ type = "datetime_range" }, given.validity),
  }
end

local function compete(a, b)
  if not (a.sellable and b.sellable) then return false end
  if a.list ~= b.list or a.currency ~= b.currency or a.inner_record ~= b.inner_record then return false end
  local from, to = (b.validity or {}).from, (b.validity or {}).to
  from, to = from and value.key("datetime", from), to and value.key("datetime", to)
  return value.overlaps("datetime", a.validity or {}, from, to)
end

local function stored_prices(schema, written)
  local prices = {}
  for position, given in ipairs(written or {}) do
    prices[position] = stored_price(schema.price_places, given, position)
  end
  need_no_pair(prices, function(a, b) return a.id == b.id end, "a price id given twice")
  need_no_pair(prices, compete, "two sellable prices at one time")
  return tables.sorted(prices, function(price) return { price.id } end)
end

local VARIANT_KEYS = { id = true, attributes = true, references = true, associated_data = true }

local function stored_variant(schema, given, position)
  for key in pairs(given) do need(VARIANT_KEYS[key], "a variant cannot have " .. key) end
  local part, references = stored_part(schema, given), stored_references(schema, given.references)
  for name in pairs(part.attributes) do need(schema.attributes[name].varies, "an attribute that does not vary") end
  for _, found in ipairs(references) do need(schema.references[found.name].varies, "a reference that does not vary") end
  return {
    id = stored_key(given.id or position),
    attributes = next(part.attributes) and part.attributes,
    associated_data = next(part.associated_data) and part.associated_data,
    references = references[1] and references,
  }
end

local function stored_variants(schema, written)
  local variants, ids, last_id = tables.list(), {}, written.last_variant_id
  for position, given in ipairs(written.variants or {}) do
    last_id = last_id and last_id + (given.id and 0 or 1)
    local variant = stored_variant(schema, given, last_id or position)
    need(not ids[variant.id], "a variant id given twice")
    variants[position], ids[variant.id] = variant, true
  end
  if not variants[1] then return nil end
  for _, price in ipairs(written.price_handling == "FIRST_OCCURRENCE" and written.prices or {}) do
    need(not price.inner_record or ids[price.inner_record], "a price for a variant that is not there")
  end
  return variants
end

local function highest_variant_id(holder)
  local highest = holder.last_variant_id or 0
  for _, variant in ipairs(holder.variants or {}) do highest = math.max(highest, variant.id) end
  return highest
end

--- `schema` must have evolved to know every field of `written`.
function entity.stored(schema, written, version, former)
  need(not written.partial, "a partial record")
  need(HANDLINGS[written.price_handling or "NONE"], "an unknown price handling")
  local variants = stored_variants(schema, written)
  local last_id = math.max(written.last_variant_id or 0, highest_variant_id(former or {}))
  return tables.with(stored_part(schema, written), {
    type = written.type,
    pk = stored_key(written.pk),
    version = version,
    parent = written.parent and stored_key(written.parent),
    order = schema.hierarchy and (written.order or 0),
    localized = stored_locales(schema, written.localized),
    references = stored_references(schema, written.references),
    price_handling = written.price_handling or "NONE",
    prices = stored_prices(schema, written.prices),
    variants = variants,
    last_variant_id = last_id > highest_variant_id { variants = variants } and last_id or nil,
  })
end

function entity.references(stored, name)
  return tables.filter(stored.references, function(reference) return reference.name == name end)
end

return entity
