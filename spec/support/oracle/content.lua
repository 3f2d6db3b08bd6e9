-- The part of an entity that a query's content requirements ask for.
local entity = require "spec.support.oracle.entity"
local prices = require "spec.support.oracle.prices"
local publishing = require "spec.support.oracle.publishing"
local related = require "spec.support.oracle.related"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local content = {}

local REQUIREMENTS = {
  "entityBody", "attributes", "associatedData", "references", "prices", "dataInLanguage", "variants",
}

local function names_none(requirement)
  return requirement.names_none or #syntax.arguments(requirement, "string") == 0
end

--- Whether a requirement covers a name: one that lists no names covers all that are not private.
local function covers(requirement, name, definition)
  return tables.index_of(requirement, name) ~= nil or names_none(requirement) and not (definition or {}).private
end

local function covered(requirement, fields, definitions)
  if not requirement then return nil end
  local kept = {}
  for name, field in pairs(fields) do
    if covers(requirement, name, (definitions or fields)[name]) then kept[name] = field end
  end
  return kept
end

local function part_of(schema, wanted, part)
  return {
    attributes = covered(wanted.attributes, part.attributes or {}, schema.attributes),
    associated_data = covered(wanted.associatedData, part.associated_data or {}, schema.associated_data),
  }
end

local function locales_of(scope, wanted, stored)
  local tags = wanted.dataInLanguage or scope.language and { scope.language }
  if not (wanted.attributes or wanted.associatedData) then
    tags, wanted = wanted.dataInLanguage, { attributes = {}, associatedData = {} }
  end
  if not tags then return nil end
  local locales = covered(tags, stored.localized)
  for locale, part in pairs(locales) do locales[locale] = part_of(scope.schema, wanted, part) end
  return locales
end

local function is_shown(match, id)
  return tables.any(match.variants[1].siblings, function(variant) return variant.id == id end)
end

local function may_show(scope, match, price)
  local stored = match.product
  local is_a_variants = stored.variants and stored.price_handling == "FIRST_OCCURRENCE" and price.inner_record
  local is_private = price.list == "cost" or tables.index_of(scope.schema.private_lists, price.list)
  return (not is_a_variants or is_shown(match, price.inner_record))
    and (not is_private or tables.index_of(scope.lists or {}, price.list))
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
    prices = tables.filter(listed, function(price) return may_show(scope, match, price) end),
    selling_price = scope.currency and scope.lists and prices.of_match(scope, match),
  }
end

local function wants_best(requirements)
  return tables.any(syntax.named(requirements, "variants"), function(node) return syntax.says(node, "BEST") end)
end

local function wants_every_field(wanted)
  return syntax.says(wanted.prices, "ALL")
    and not wanted.variants
    and tables.all({ "attributes", "associatedData", "references" }, function(name)
      return wanted[name] and names_none(wanted[name])
    end)
end

local function count_values(holder)
  local count = #tables.keys(holder.attributes) + #tables.keys(holder.associated_data)
    + #(holder.references or {}) + #(holder.prices or {})
  for _, part in ipairs(tables.append(tables.values(holder.localized or {}), holder.variants or {})) do
    count = count + 1 + count_values(part)
  end
  return count
end

local function is_whole(requirements, wanted, record, stored)
  return wants_every_field(wanted)
    and not tables.any(requirements, related.is_choosy)
    and count_values(record) == count_values(stored)
end

--- The content requirements among the arguments of a constraint.
function content.requirements(node)
  return tables.filter(syntax.children(node), function(child) return tables.index_of(REQUIREMENTS, child.name) end)
end

content.wants_best = wants_best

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
    local is_timely = (node.name == "prices" or wants_best { node }) and scope.currency and scope.lists
      or node.name == "prices" and not (syntax.says(node, "ALL") or syntax.says(node, "NONE"))
    for _, schema in ipairs(is_timely and schemas or {}) do scope.priced_types[schema.schema] = true end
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

--- The requirements of one name as one: their names together, and `names_none` if one of them lists none.
local function merged(requirements, name)
  local nodes, names = syntax.named(requirements, name), {}
  for _, node in ipairs(nodes) do
    local values = tables.filter(node, function(argument) return not syntax.is_node(argument) end)
    if #values == 0 and name == "variants" then return {} end
    names.names_none = names.names_none or #values == 0
    tables.append(names, #values == 0 and { { bare = "RESPECTING_FILTER" } } or values)
  end
  return nodes[1] and names
end

--- The references of one name that a record or a variant shows.
local function references_named(scope, requirements, holder, name)
  local definition, listed, nested = scope.schema.references[name], entity.references(holder, name), {}
  for _, node in ipairs(syntax.named(requirements, "references")) do
    if covers(node, name, definition) then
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

--- The variant that the selling price is of, or else the one with the lowest id.
local function best_of(scope, match)
  local sold = variants.prefer_stock(scope.schema, match)
  local selling = scope.currency and scope.lists and prices.of_match(scope, sold) or {}
  return tables.sorted(sold.variants, function(variant)
    return { variant.id == selling.inner_record and 0 or 1, variant.id }
  end)[1]
end

local function variants_of(scope, requirements, wanted, match)
  local schema = scope.schema
  local references = covered(wanted.references, varying(schema.references, schema.references))
  local listed = syntax.says(wanted.variants, "MATCHING") and match.variants or match.variants[1].siblings
  local best = match.product.variants and wants_best(requirements) and best_of(scope, match)
  local is_alone = syntax.says(wanted.variants, "BEST") and not syntax.says(wanted.variants, "MATCHING")
  if is_alone then listed = { best } end
  return tables.map(match.product.variants and listed or {}, function(variant)
    return {
      id = variant.id,
      matches = tables.index_of(match.variants, variant) ~= nil,
      best = variant == best and not is_alone or nil,
      attributes = covered(wanted.attributes, varying(schema.attributes, variant.attributes), schema.attributes),
      associated_data = covered(wanted.associatedData, variant.own.associated_data or {}, schema.associated_data),
      references = references_of(scope, requirements, variant, references),
      selling_price = wanted.prices and scope.currency and scope.lists and prices.of_variant(scope, variant),
    }
  end)
end

local function variants_as_written(scope, requirements, wanted, match)
  return tables.map(match.variants[1].siblings, function(variant)
    local own, references = variant.own, covered(wanted.references, scope.schema.references)
    local part = part_of(scope.schema, wanted, own)
    return {
      id = own.id,
      attributes = own.attributes and part.attributes,
      associated_data = own.associated_data and part.associated_data,
      references = own.references and references_of(scope, requirements, own, references),
    }
  end)
end

local function record_of(scope, requirements, match)
  local stored = match.product
  local wanted, record = {}, { type = stored.type, pk = stored.pk }
  for _, name in ipairs(REQUIREMENTS) do wanted[name] = merged(requirements, name) end
  if not next(wanted) then return record end
  record = tables.with(record, part_of(scope.schema, wanted, stored))
  record.version, record.parent, record.order = stored.version, stored.parent, stored.order
  record.localized = locales_of(scope, wanted, stored)
  record.references = references_of(scope, requirements, stored, covered(wanted.references, scope.schema.references))
  record.variants = wanted.variants and variants_of(scope, requirements, wanted, match)
  record.variants = record.variants or stored.variants and wants_every_field(wanted)
    and variants_as_written(scope, requirements, wanted, match) or nil
  record.last_variant_id = wants_every_field(wanted) and stored.last_variant_id or nil
  local sold = wants_best(requirements) and variants.prefer_stock(scope.schema, match) or match
  record = tables.with(record, wanted.prices and prices_of(scope, wanted.prices, sold))
  record.partial = not is_whole(requirements, wanted, record, stored) or nil
  return record
end

--- An entity that something points to; nil if the query does not see it, or nothing of it is required.
function content.referenced(scope, type_name, pk, requirements)
  local collection = scope.catalog[type_name]
  local match = requirements[1] and variants.matches(publishing.referenced(scope, collection, pk))[1]
  return match and record_of(scope:of_type(collection.schema), requirements, match)
end

--- A function that turns a match into a record with the content that the query requires.
function content.renderer(scope)
  local requirements = content.requirements(scope.requirements)
  content.check(scope, { scope.schema }, requirements)
  return function(match) return record_of(scope, requirements, match) end
end

return content
