-- What a query sets for all of its parts: the type, the language, the price context and the hierarchy constraint.
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"
local variants = require "spec.support.oracle.variants"

local Scope = {}
Scope.__index = Scope

--- The constraints that set the context, each with the role that it alone may fill.
local ROLES = {
  language = "language", userFilter = "user", withinHierarchy = "hierarchy", withinRootHierarchy = "hierarchy",
  priceInCurrency = "currency", priceInPriceLists = "lists", priceValidIn = "moment",
}

--- Parts the constraints that `filterBy` reaches through `and` into those with a role, and the others.
local function read_filter(tree)
  local context, others = {}, {}
  for _, node in ipairs(syntax.filters(syntax.find(tree, "filterBy") or {})) do
    local role = ROLES[node.name]
    if role then
      syntax.need(not context[role], node.name .. " stands twice")
      context[role] = node
    else
      others[#others + 1] = node
    end
  end
  return context, others
end

function Scope.new(catalog, tree)
  local type_name = syntax.need(syntax.find(tree, "entities"), "no entities()")[1]
  local collection = syntax.need(catalog[type_name], "an unknown type")
  local context, fixed = read_filter(tree)
  local requirements = syntax.find(tree, "require") or {}
  local moment, reference_price = context.moment, syntax.find(requirements, "referencePrice")
  return setmetatable({
    catalog = catalog,
    type = type_name,
    schema = collection.schema,
    entities = tables.values(collection.entities),
    variants = variants.in_collection(collection),
    language = context.language and context.language[1],
    hierarchy = context.hierarchy,
    currency = context.currency and context.currency[1],
    lists = context.lists and syntax.arguments(context.lists, "string"),
    lowest_wins = syntax.says(context.lists, "LOWEST"),
    reference_lists = reference_price and syntax.arguments(reference_price, "string"),
    moment = moment and (moment[1] and syntax.key("datetime", moment[1]) or time.now()),
    prices_are_of_now = moment and not moment[1],
    amount = syntax.says(syntax.find(requirements, "useOfPrice"), "WITHOUT_TAX") and "without_tax" or "with_tax",
    fixed = fixed,
    user = syntax.conjuncts(context.user),
    orderings = syntax.find(tree, "orderBy") or {},
    requirements = requirements,
    -- These fill up as the query is answered.
    offers = {},
    tested_for_now = {},
    priced_types = { [type_name] = true },
  }, Scope)
end

--- The scope for entities that the records point to. A priceBetween narrows only the prices of the records.
function Scope:of_type(schema)
  return setmetatable(tables.with(self, { type = schema.schema, schema = schema, fixed = {}, user = {} }), Scope)
end

function Scope:requirement(name)
  return syntax.find(self.requirements, name)
end

function Scope:reference(name)
  return syntax.need(self.schema.references[name], "an unknown reference")
end

--- The definition of an attribute of `owner` (the schema or one of its references). It must have one of the flags.
function Scope:attribute(owner, name, flag, other_flag)
  local definition = syntax.need(owner.attributes[name], "an unknown attribute")
  syntax.need(definition[flag] or definition[other_flag], "an attribute that is not " .. flag)
  syntax.need(self.language or not definition.localized, "a localized attribute without a language")
  return definition
end

--- The same for histograms and `distinct`, which take either flag and no array.
function Scope:single_valued(name)
  local definition = self:attribute(self.schema, name, "filterable", "sortable")
  syntax.need(not definition.array, "an array")
  return definition
end

return Scope
