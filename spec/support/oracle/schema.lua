-- Schemas: their defaults, and what a write may add to them.
local refusal = require "spec.support.oracle.refusal"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local schema = {}

schema.EVOLUTIONS = { "associated_data", "attributes", "hierarchy", "locales", "prices", "references" }

local TYPES = {
  "string", "integer", "decimal", "boolean", "datetime", "local_datetime", "date", "time", "locale", "currency",
  "integer_range", "decimal_range", "datetime_range",
}

local function each(fields, complete)
  local completed = {}
  for name, field in pairs(fields or {}) do completed[name] = complete(field, name) end
  return completed
end

local function need(condition, reason)
  refusal.unless(condition, "invalid_schema", reason)
end

local function is_plain_boolean(given)
  return given.type == "boolean" and not given.array and not given.localized
end

local function complete_attribute(given)
  need(tables.index_of(TYPES, given.type), "an unknown value type")
  need(not (given.varies and given.localized), "what varies is not localized")
  need(not given.natural or given.type == "string" and given.sortable, "only a sortable string sorts naturally")
  return {
    type = given.type,
    places = (value.end_type(given.type) or given.type) == "decimal" and (given.places or 2) or nil,
    array = given.array or nil,
    localized = given.localized or nil,
    unique = given.unique or nil,
    filterable = given.filterable or given.unique or nil,
    sortable = given.sortable or nil,
    natural = given.natural or nil,
    varies = given.varies or nil,
    private = given.private or nil,
  }
end

--- `publishes` stays false where it would otherwise be true.
local function complete_own_attribute(given, name)
  local attribute = complete_attribute(given)
  need(not given.publishes or is_plain_boolean(given), "only a plain boolean publishes")
  attribute.publishes = given.publishes or nil
  if name == "published" and is_plain_boolean(given) then attribute.publishes = given.publishes ~= false end
  return attribute
end

--- The name of the attribute that publishes, if there is one.
function schema.publisher(complete)
  local names = tables.filter(tables.keys(complete.attributes), function(name)
    return complete.attributes[name].publishes
  end)
  need(#names <= 1, "several attributes publish")
  return names[1]
end

local function complete_reference(given, name)
  for _, attribute in pairs(given.attributes or {}) do
    need(not (given.varies or attribute.varies), "what varies has no reference attributes")
    need(not (attribute.private or attribute.publishes), "an attribute of a reference is private or publishes")
  end
  return {
    target = given.target or name,
    group = given.group,
    faceted = given.faceted or nil,
    varies = given.varies or nil,
    private = given.private or nil,
    attributes = each(given.attributes, complete_attribute),
  }
end

local function sorted_names(names)
  return tables.sorted(names, function(name) return { name } end)
end

--- A copy with every default filled in and false flags left out, so that equal schemas are equal tables.
function schema.complete(given)
  local complete = {
    schema = given.schema,
    hierarchy = given.hierarchy or nil,
    price_places = given.price_places or 2,
    prices = given.prices ~= false,
    locales = given.locales and sorted_names(given.locales),
    evolve = sorted_names(given.evolve or schema.EVOLUTIONS),
    default_locale = given.default_locale or nil,
    private_lists = sorted_names(given.private_lists or {}),
    attributes = each(given.attributes, complete_own_attribute),
    associated_data = each(given.associated_data, function(field)
      return { localized = field.localized or nil, private = field.private or nil }
    end),
    references = each(given.references, complete_reference),
  }
  schema.publisher(complete)
  return complete
end

local HOLDS_FIELDS = { attributes = true, associated_data = true, references = true }

--- The options of `stored`, a schema or a field, with those of `given` laid over them.
function schema.merged(stored, given)
  local merged = tables.with(stored, given)
  for part in pairs(HOLDS_FIELDS) do
    merged[part] = tables.with(stored[part] or {})
    for name, field in pairs(given[part] or {}) do
      merged[part][name] = merged[part][name] and schema.merged(merged[part][name], field) or field
    end
  end
  return merged
end

local function inferred_attribute(written)
  if tables.is_list(written) then return tables.with(inferred_attribute(written[1]), { array = true }) end
  if type(written) == "number" then return { type = written % 1 == 0 and "integer" or "decimal" } end
  return { type = type(written) }
end

--- `current` with all that the entity `written` needs beyond it; refuses what `evolve` does not allow.
--- A field that `former` (the schema being replaced, if any) defines keeps that definition.
function schema.evolved(current, written, former)
  local evolved = current
  local function change(kind, changes)
    refusal.unless(tables.index_of(current.evolve, kind), "invalid_entity", "the schema is sealed against " .. kind)
    evolved = schema.complete(tables.with(evolved, changes))
  end
  local function need_field(kind, name, definition)
    if evolved[kind][name] then return end
    change(kind, { [kind] = tables.with(evolved[kind], { [name] = former and former[kind][name] or definition }) })
  end
  local function need_fields(part, localized, varies)
    for name, item in pairs(part.attributes or {}) do
      need_field("attributes", name, tables.with(inferred_attribute(item), { localized = localized, varies = varies }))
    end
    for name in pairs(part.associated_data or {}) do need_field("associated_data", name, { localized = localized }) end
    for _, reference in ipairs(part.references or {}) do
      need_field("references", reference.name, { varies = varies })
    end
  end

  for _, variant in ipairs(written.variants or {}) do need_fields(variant, false, true) end
  need_fields(written, false)
  for locale, part in pairs(written.localized or {}) do
    need_fields(part, true)
    if evolved.locales and not tables.index_of(evolved.locales, locale) then
      change("locales", { locales = tables.append({ locale }, evolved.locales) })
    end
  end
  if written.prices and written.prices[1] and not evolved.prices then change("prices", { prices = true }) end
  if written.parent and not evolved.hierarchy then change("hierarchy", { hierarchy = true }) end
  return evolved
end

return schema
