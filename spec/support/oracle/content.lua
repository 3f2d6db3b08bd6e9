-- The part of an entity that a query's content requirements ask for.
local entity = require "spec.support.oracle.entity"
local prices = require "spec.support.oracle.prices"
local related = require "spec.support.oracle.related"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local content = {}

local REQUIREMENTS = {
  "entityBody", "attributes", "associatedData", "references", "prices", "dataInLanguage", "variants",
}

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

local function prices_of(scope, requirement, match)
  local stored = match.product
  local listed = prices.fitting(scope, stored)
  if syntax.says(requirement, "NONE") and not syntax.says(requirement, "RESPECTING_FILTER") then
    listed = tables.list()
  end
  if syntax.says(requirement, "ALL") then listed = stored.prices end
  return {
    price_handling = stored.price_handling,
    prices = listed,
    selling_price = scope.currency and scope.lists and prices.of_match(scope, match),
  }
end

local function wants_every_field(wanted)
  return syntax.says(wanted.prices, "ALL")
    and not wanted.variants
    and tables.all({ "attributes", "associatedData", "references" }, function(name)
      return wanted[name] and #syntax.arguments(wanted[name], "string") == 0
    end)
end

local function is_whole(requirements, wanted, record, stored)
  return wants_every_field(wanted)
    and not tables.any(requirements, related.is_choosy)
    and #tables.keys(record.localized) == #tables.keys(stored.localized)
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

--- Refuses a name that none of the schemas has, unless there are none. Notes the types whose prices are shown.
function content.check(scope, schemas, requirements)
  for _, node in ipairs(requirements) do
    for _, name in ipairs(FIELDS[node.name] and schemas[1] and syntax.arguments(node, "string") or {}) do
      syntax.need(tables.any(schemas, function(schema) return schema[FIELDS[node.name]][name] end), "an unknown name")
    end
    for _, schema in ipairs(node.name == "prices" and schemas or {}) do scope.priced_types[schema.schema] = true end
    local definitions = {}
    for _, schema in ipairs(node.name == "references" and schemas or {}) do
      tables.append(definitions, tables.values(covered(node, schema.references)))
      if related.is_choosy(node) and (schema.references[node[1]] or #syntax.arguments(node, "string") ~= 1) then
        related.chooser(scope:of_type(schema), node)
      end
    end
    content.check(scope, content.referenced_schemas(scope, definitions), content.requirements(node))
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

--- The references of one name that a record or a variant shows.
local function references_named(scope, requirements, holder, name)
  local definition, listed, nested = scope.schema.references[name], entity.references(holder, name), {}
  for _, node in ipairs(syntax.named(requirements, "references")) do
    if covers(node, name) then
      tables.append(nested, content.requirements(node))
      listed = related.is_choosy(node) and related.chooser(scope, node)(listed) or listed
    end
  end
  return tables.map(listed, function(reference)
    return tables.with(reference, {
      entity = content.referenced(scope, definition.target, reference.pk, nested),
      group_entity = content.referenced(scope, definition.group, reference.group, nested),
    })
  end)
end

--- `definitions` has the references that may be shown.
local function references_of(scope, requirements, holder, definitions)
  local shown = tables.list()
  for _, name in ipairs(tables.keys(definitions)) do
    tables.append(shown, references_named(scope, requirements, holder, name))
  end
  return definitions and shown
end

local function varying(definitions, fields)
  local kept = {}
  for name, field in pairs(fields) do
    if definitions[name].varies then kept[name] = field end
  end
  return kept
end

local function variants_of(scope, requirements, wanted, match)
  local schema = scope.schema
  local references = covered(wanted.references, varying(schema.references, schema.references))
  local listed = syntax.says(wanted.variants, "MATCHING") and match.variants or match.variants[1].siblings
  return tables.map(match.product.variants and listed or {}, function(variant)
    return {
      id = variant.id,
      matches = tables.index_of(match.variants, variant) ~= nil,
      attributes = covered(wanted.attributes, varying(schema.attributes, variant.attributes)),
      associated_data = covered(wanted.associatedData, variant.own.associated_data or {}),
      references = references_of(scope, requirements, variant, references),
      selling_price = wanted.prices and scope.currency and scope.lists and prices.of_variant(scope, variant),
    }
  end)
end

local function variants_as_written(scope, requirements, stored)
  return tables.map(stored.variants, function(own)
    local references = own.references and references_of(scope, requirements, own, scope.schema.references)
    return tables.with(own, { references = references })
  end)
end

local function record_of(scope, requirements, match)
  local stored = match.product
  local wanted, record = {}, { type = stored.type, pk = stored.pk }
  for _, name in ipairs(REQUIREMENTS) do wanted[name] = merged(requirements, name) end
  if not next(wanted) then return record end
  record = tables.with(record, part_of(wanted, stored))
  record.version, record.parent, record.order = stored.version, stored.parent, stored.order
  record.localized = locales_of(scope, wanted, stored)
  record.partial = not is_whole(requirements, wanted, record, stored) or nil
  record.references = references_of(scope, requirements, stored, covered(wanted.references, scope.schema.references))
  record.variants = wanted.variants and variants_of(scope, requirements, wanted, match)
  record.variants = record.variants or stored.variants and wants_every_field(wanted)
    and variants_as_written(scope, requirements, stored) or nil
  record.last_variant_id = wants_every_field(wanted) and stored.last_variant_id or nil
  return tables.with(record, wanted.prices and prices_of(scope, wanted.prices, match))
end

--- An entity that something points to; nil if it is not stored, or nothing of it is required.
function content.referenced(scope, type_name, pk, requirements)
  local collection = scope.catalog[type_name]
  local stored = requirements[1] and collection and collection.entities[pk]
  return stored and record_of(scope:of_type(collection.schema), requirements, variants.whole_match(stored))
end

--- A function that turns a match into a record with the content that the query requires.
function content.renderer(scope)
  local requirements = content.requirements(scope.requirements)
  content.check(scope, { scope.schema }, requirements)
  return function(match) return record_of(scope, requirements, match) end
end

return content
