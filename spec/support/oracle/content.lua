-- The part of an entity that a query's content requirements ask for.
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local content = {}

local REQUIREMENTS = { "entityBody", "attributes", "associatedData", "references", "prices", "dataInLanguage" }

--- Whether a requirement covers a name: one that lists no names covers all.
local function covers(requirement, name)
  return #syntax.arguments(requirement, "string") == 0 or tables.index_of(requirement, name) ~= nil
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
  local listed = prices.fitting(scope, stored)
  if syntax.says(requirement, "NONE") and not syntax.says(requirement, "RESPECTING_FILTER") then
    listed = tables.list()
  end
  if syntax.says(requirement, "ALL") then listed = stored.prices end
  return {
    price_handling = stored.price_handling,
    prices = listed,
    selling_price = scope.currency and scope.lists and prices.shown(scope, stored),
  }
end

local function is_whole(wanted, record, stored)
  return syntax.says(wanted.prices, "ALL")
    and #tables.keys(record.localized) == #tables.keys(stored.localized)
    and tables.all({ "attributes", "associatedData", "references" }, function(name)
      return wanted[name] and #syntax.arguments(wanted[name], "string") == 0
    end)
end

--- The content requirements among the arguments of a constraint.
function content.requirements(node)
  return tables.filter(syntax.children(node), function(child) return tables.index_of(REQUIREMENTS, child.name) end)
end

--- The schemas of the targets and groups of those references, as far as the catalog has them.
function content.referenced_schemas(scope, definitions)
  local schemas = {}
  for _, definition in ipairs(definitions) do
    schemas[#schemas + 1] = (scope.catalog[definition.target] or {}).schema
    schemas[#schemas + 1] = (scope.catalog[definition.group] or {}).schema
  end
  return schemas
end

local FIELDS = { attributes = "attributes", associatedData = "associated_data", references = "references" }

--- Refuses a name that none of the schemas has, unless there are none.
function content.check(scope, schemas, requirements)
  for _, node in ipairs(requirements) do
    for _, name in ipairs(FIELDS[node.name] and schemas[1] and syntax.arguments(node, "string") or {}) do
      syntax.need(tables.any(schemas, function(schema) return schema[FIELDS[node.name]][name] end), "an unknown name")
    end
    local definitions = {}
    for _, schema in ipairs(node.name == "references" and schemas or {}) do
      tables.append(definitions, tables.values(covered(node, schema.references)))
    end
    content.check(scope, content.referenced_schemas(scope, definitions), syntax.children(node))
  end
end

--- The requirements of one name as one: their names together, or none if one of them lists none.
local function merged(requirements, name)
  local nodes, names = syntax.named(requirements, name), {}
  for _, node in ipairs(nodes) do
    local values = tables.filter(node, function(argument) return not syntax.is_node(argument) end)
    if #values == 0 and name ~= "prices" then return {} end
    tables.append(names, #values == 0 and { { bare = "RESPECTING_FILTER" } } or values)
  end
  return nodes[1] and names
end

local function with_referenced(scope, schema, requirements, reference)
  local nested, definition = {}, schema.references[reference.name]
  for _, node in ipairs(syntax.named(requirements, "references")) do
    if covers(node, reference.name) then tables.append(nested, syntax.children(node)) end
  end
  return tables.with(reference, {
    entity = content.referenced(scope, definition.target, reference.pk, nested),
    group_entity = content.referenced(scope, definition.group, reference.group, nested),
  })
end

local function record_of(scope, schema, requirements, stored)
  local wanted, record = {}, { type = stored.type, pk = stored.pk }
  for _, name in ipairs(REQUIREMENTS) do wanted[name] = merged(requirements, name) end
  if not next(wanted) then return record end
  record = tables.with(record, part_of(wanted, stored))
  record.version, record.parent, record.order = stored.version, stored.parent, stored.order
  record.localized = locales_of(scope, wanted, stored)
  record.partial = not is_whole(wanted, record, stored) or nil
  record.references = wanted.references and tables.map(stored.references, function(reference)
    return covers(wanted.references, reference.name) and with_referenced(scope, schema, requirements, reference) or nil
  end)
  return tables.with(record, wanted.prices and prices_of(scope, wanted.prices, stored))
end

--- An entity that something points to; nil if it is not stored, or nothing of it is required.
function content.referenced(scope, type_name, pk, requirements)
  local collection = scope.catalog[type_name]
  local stored = requirements[1] and collection and collection.entities[pk]
  if not stored then return nil end
  -- A priceBetween narrows only the prices of the records.
  local unfiltered = tables.with(scope, { schema = collection.schema, fixed = {}, user = {} })
  return record_of(unfiltered, collection.schema, requirements, stored)
end

--- A function that turns an entity of `schema` into a record with the content that `requirements` ask for.
function content.renderer(scope, schema, requirements)
  requirements = content.requirements(requirements)
  content.check(scope, { schema }, requirements)
  return function(stored) return record_of(scope, schema, requirements, stored) end
end

return content
