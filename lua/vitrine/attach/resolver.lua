-- Looks up the fields that a query names, and rejects what the mappings cannot do with its line and column.
-- The query comes bound by the engine (csrc/query/bind/foreign_plan.h), which has checked all that needs no mapping.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local resolver = {}

---@class vitrine.attach.Resolver
---@field query vitrine.core.Query
---@field parameters table?
---@field type vitrine.attach.Type
---@field product vitrine.cluster.Product
---@field clauses integer so far
local Resolver = {}
Resolver.__index = Resolver

--- Stands for a document's `_id`. Its name is `id` too, unless the documents have a field of that name.
---@type vitrine.attach.Field
resolver.ID = { name = "id", mapped = "_id", type = "string", source = "_id", exact = "_id" }

---@param node vitrine.core.Node
---@param cause string
---@param code vitrine.Code?
---@return any
function Resolver:reject(node, cause, code)
  failure.raise(select(2, core.reject_node(self.query, self.parameters, node.ordinal, cause)), code or "invalid_query")
end

local DESCRIPTIONS = { string = "'%s'", range = "a range", keys = "a bitmap" }

---@param constraint vitrine.core.Node
---@param node vitrine.core.Node
---@param expected string
---@return any
function Resolver:reject_value(constraint, node, expected)
  local got = (DESCRIPTIONS[node.kind] or "%s"):format(node.text:sub(1, 60))
  self:reject(node, ("%s expects %s, got %s"):format(constraint.text, expected, got))
end

--- A field that all indexes agree on.
---@param name vitrine.core.Node
---@return vitrine.attach.Field
function Resolver:field(name)
  local field = self.type.fields[name.text] or (name.text == "id" or name.text == "_id") and resolver.ID
  if not field then
    self:reject(name, ("unknown attribute '%s'%s"):format(name.text, core.hint(name.text, self.type.names)))
  elseif field.conflict then
    self:reject(name, ("the indexes of '%s' map '%s' differently: %s")
      :format(self.type.name, field.name, field.conflict))
  end
  return field --[[@as vitrine.attach.Field]]
end

--- One whose whole values are indexed as they are.
---@param mention vitrine.core.Mention
---@return vitrine.attach.Field
function Resolver:exact_field(mention)
  local field = self:field(mention.name)
  if field.unfit then
    self:reject(mention.name,
      ("%s cannot use '%s': %s; esQuery can filter by it"):format(mention.constraint.text, field.name, field.unfit))
  end
  return field
end

--- One that has a single value in doc values.
---@param mention vitrine.core.Mention
---@return vitrine.attach.Field
function Resolver:column(mention)
  local field = self:exact_field(mention)
  local flaw = field.array and "it is an array" or field.unordered and "it has no doc values"
    or field == resolver.ID and not self.product.sorts_by_id and "this server keeps no doc values for it"
  if flaw then
    self:reject(mention.name, ("%s cannot use '%s': %s"):format(mention.constraint.text, field.name, flaw))
  end
  return field
end

--- Its `type` is yet to be set.
---@param query vitrine.core.Query
---@param parameters table?
---@param product vitrine.cluster.Product
---@return vitrine.attach.Resolver
function resolver.new(query, parameters, product)
  return setmetatable({ query = query, parameters = parameters, product = product, clauses = 0 }, Resolver)
end

return resolver
