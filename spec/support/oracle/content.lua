-- The part of an entity that a query's content requirements ask for.
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local content = {}

local REQUIREMENTS = { "entityBody", "attributes", "associatedData", "references", "prices", "dataInLanguage" }

--- Whether a requirement covers a name: one that lists no names covers all.
local function covers(requirement, name)
  return #requirement == 0 or tables.index_of(requirement, name) ~= nil
end

local function covered(requirement, fields)
  if not requirement then return nil end
  local kept = {}
  for name, field in pairs(fields) do
    if covers(requirement, name) then kept[name] = field end
  end
  return kept
end

local function part_of(wanted, part)
  return {
    attributes = covered(wanted.attributes, part.attributes),
    associated_data = covered(wanted.associatedData, part.associated_data),
  }
end

local function locales_of(scope, wanted, stored)
  local tags = wanted.dataInLanguage or scope.language and { scope.language }
  if not (wanted.attributes or wanted.associatedData) then
    return covered(wanted.dataInLanguage, stored.localized)
  end
  if not tags then return nil end
  local locales = covered(tags, stored.localized)
  for locale, part in pairs(locales) do locales[locale] = part_of(wanted, part) end
  return locales
end

local function prices_of(scope, requirement, stored)
  local offer = scope.currency and scope.lists and prices.selling(scope)(stored)
  local listed = prices.fitting(scope, stored)
  if syntax.says(requirement, "ALL") then listed = stored.prices end
  if syntax.says(requirement, "NONE") then listed = tables.list() end
  return {
    price_handling = stored.price_handling,
    prices = listed,
    selling_price = offer and { currency = scope.currency, with_tax = offer.with_tax, without_tax = offer.without_tax },
  }
end

local function is_whole(wanted, record, stored)
  return syntax.says(wanted.prices, "ALL")
    and #tables.keys(record.localized) == #tables.keys(stored.localized)
    and tables.all({ "attributes", "associatedData", "references" }, function(name)
      return wanted[name] and #wanted[name] == 0
    end)
end

--- A function that turns an entity of `schema` into a record with the content that `requirements` ask for.
function content.renderer(scope, schema, requirements)
  local wanted = {}
  for _, name in ipairs(REQUIREMENTS) do wanted[name] = syntax.find(requirements, name) end
  for _, name in ipairs(wanted.attributes or {}) do syntax.need(schema.attributes[name], "an unknown attribute") end
  for _, name in ipairs(wanted.references or {}) do syntax.need(schema.references[name], "an unknown reference") end

  return function(stored)
    local record = { type = stored.type, pk = stored.pk }
    if not next(wanted) then return record end
    record = tables.with(record, part_of(wanted, stored))
    record.version, record.parent, record.order = stored.version, stored.parent, stored.order
    record.localized = locales_of(scope, wanted, stored)
    record.partial = not is_whole(wanted, record, stored) or nil
    record.references = wanted.references and tables.filter(stored.references, function(reference)
      return covers(wanted.references, reference.name)
    end)
    return tables.with(record, wanted.prices and prices_of(scope, wanted.prices, stored))
  end
end

return content
