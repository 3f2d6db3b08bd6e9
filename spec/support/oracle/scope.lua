-- What a query sets for all of its parts: the type, the language, the price context and the hierarchy constraint.
local comparison = require "spec.support.oracle.comparison"
local publishing = require "spec.support.oracle.publishing"
local schema_rules = require "spec.support.oracle.schema"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"
local value = require "spec.support.oracle.value"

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

local function passes_boolean(node, boolean)
  local items = value.items({ attributes = { flag = boolean } }, "flag", { type = "boolean" })
  return comparison[node.name] and comparison[node.name](node, "boolean")(items)
end

local function moment_of(node)
  if syntax.says(node, "ANY_TIME") then return nil end
  return node and node[1] and syntax.key("datetime", node[1]) or time.now()
end

--- With `sees_all`, it is a transaction's.
function Scope.new(catalog, tree, sees_all)
  local type_name = syntax.need(syntax.find(tree, "entities"), "no entities()")[1]
  local collection = syntax.need(catalog[type_name], "an unknown type")
  local context, fixed = read_filter(tree)
  local requirements = syntax.find(tree, "require") or {}
  local moment, reference_price = context.moment, syntax.find(requirements, "referencePrice")
  local with_unpublished = sees_all or syntax.find(requirements, "withUnpublished") ~= nil
  local publisher = schema_rules.publisher(collection.schema)
  local asks_for_drafts = publisher and publishing.asks_for_false(publisher, fixed, passes_boolean)
  local needs_price = context.currency or context.lists or moment
  return setmetatable({
    catalog = catalog,
    type = type_name,
    schema = collection.schema,
    entities = tables.values(collection.entities),
    with_unpublished = with_unpublished,
    variants = publishing.in_collection(collection, with_unpublished or asks_for_drafts),
    named_language = context.language and context.language[1],
    language = context.language and context.language[1] or collection.schema.default_locale,
    needs_price = needs_price,
    hierarchy = context.hierarchy,
    currency = context.currency and context.currency[1],
    lists = context.lists and syntax.arguments(context.lists, "string"),
    lowest_wins = syntax.says(context.lists, "LOWEST"),
    reference_lists = reference_price and syntax.arguments(reference_price, "string"),
    moment = moment_of(moment),
    prices_are_of_now = not (moment and moment[1]),
    amount = syntax.says(syntax.find(requirements, "useOfPrice"), "WITHOUT_TAX") and "without_tax" or "with_tax",
    fixed = fixed,
    user = syntax.conjuncts(context.user),
    orderings = syntax.find(tree, "orderBy") or {},
    requirements = requirements,
    -- These fill up as the query is answered.
    offers = {},
    tested_for_now = {},
    priced_types = { [type_name] = needs_price and true },
  }, Scope)
end

--- The scope for entities that the records point to. A priceBetween narrows only the prices of the records.
function Scope:of_type(schema)
  local other = tables.with(self, { type = schema.schema, schema = schema, fixed = {}, user = {} })
  other.language = self:language_of(schema)
  return setmetatable(other, Scope)
end

--- Of the localized fields of a schema.
function Scope:language_of(schema)
  return self.named_language or schema.default_locale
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
  syntax.need(self:language_of(owner) or not definition.localized, "a localized attribute without a language")
  return definition
end

--- The same for histograms and `distinct`, which take either flag and no array.
function Scope:single_valued(name)
  local flag = (self.schema.attributes[name] or {}).publishes and "publishes" or "filterable"
  local definition = self:attribute(self.schema, name, flag, "sortable")
  syntax.need(not definition.array, "an array")
  return definition
end

return Scope
