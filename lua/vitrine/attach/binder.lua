-- Takes the arguments of constraints, and rejects a wrong one with its line and column.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local binder = {}

---@class vitrine.attach.Binder
---@field query vitrine.core.Query
---@field parameters table?
---@field root vitrine.core.Node
---@field type vitrine.attach.Type
---@field product vitrine.cluster.Product
---@field clauses integer so far
local Binder = {}
Binder.__index = Binder

--- Stands for a document's `_id`. Its name is `id` too, unless the documents have a field of that name.
---@type vitrine.attach.Field
binder.ID = { name = "id", mapped = "_id", type = "string", source = "_id", exact = "_id" }

---@param node vitrine.core.Node
---@param cause string
---@param code vitrine.Code?
---@return any
function Binder:reject(node, cause, code)
  failure.raise(select(2, core.reject_node(self.query, self.parameters, node.ordinal, cause)), code or "invalid_query")
end

local DESCRIPTIONS = { constraint = "%s()", string = "'%s'", range = "a range", keys = "a bitmap" }

---@param constraint vitrine.core.Node
---@param node vitrine.core.Node?
---@param expected string
---@return any
function Binder:reject_argument(constraint, node, expected)
  if not node then
    return self:reject(constraint, ("%s lacks %s"):format(constraint.text, expected))
  end
  local got = (DESCRIPTIONS[node.kind] or "%s"):format(node.text:sub(1, 60))
  self:reject(node, ("%s expects %s, got %s"):format(constraint.text, expected, got))
end

---@param constraint vitrine.core.Node
---@param position integer
---@param kind string
---@param expected string
---@return vitrine.core.Node
function Binder:argument(constraint, position, kind, expected)
  local node = constraint[position]
  return node and node.kind == kind and node or self:reject_argument(constraint, node, expected)
end

---@param constraint vitrine.core.Node
---@param count integer
function Binder:at_most(constraint, count)
  if constraint[count + 1] then
    self:reject_argument(constraint, constraint[count + 1], "no more arguments")
  end
end

---@param constraint vitrine.core.Node
---@param position integer
---@param what string
---@param lowest integer
---@param highest integer?
---@return integer
function Binder:integer(constraint, position, what, lowest, highest)
  local node = constraint[position]
  local number = node and node.kind ~= "constraint" and tonumber(node.text:match("^%-?%d+$") or "")
  if not (number and number >= lowest) then
    self:reject_argument(constraint, node, ("%s of at least %d"):format(what, lowest))
  elseif number > (highest or 2 ^ 31 - 1) then
    self:reject(node, ("%s takes %s of %d at most"):format(constraint.text, what, highest or 2 ^ 31 - 1), "limit")
  end
  return number --[[@as integer]]
end

--- A field that all indexes agree on.
---@param constraint vitrine.core.Node
---@param position integer
---@return vitrine.attach.Field
function Binder:field(constraint, position)
  local node = self:argument(constraint, position, "string", "an attribute's name")
  local field = self.type.fields[node.text] or (node.text == "id" or node.text == "_id") and binder.ID
  if not field then
    self:reject(node, ("unknown attribute '%s'%s"):format(node.text, core.hint(node.text, self.type.names)))
  elseif field.conflict then
    self:reject(node, ("the indexes of '%s' map '%s' differently: %s")
      :format(self.type.name, field.name, field.conflict))
  end
  return field --[[@as vitrine.attach.Field]]
end

--- One whose whole values are indexed as they are.
---@param constraint vitrine.core.Node
---@param position integer
---@return vitrine.attach.Field
function Binder:exact_field(constraint, position)
  local field = self:field(constraint, position)
  if field.unfit then
    self:reject(constraint[position],
      ("%s cannot use '%s': %s; esQuery can filter by it"):format(constraint.text, field.name, field.unfit))
  end
  return field
end

--- One that has a single value in doc values.
---@param constraint vitrine.core.Node
---@param position integer
---@return vitrine.attach.Field
function Binder:column(constraint, position)
  local field = self:exact_field(constraint, position)
  local flaw = field.array and "it is an array" or field.unordered and "it has no doc values"
    or field == binder.ID and not self.product.sorts_by_id and "this server keeps no doc values for it"
  if flaw then
    self:reject(constraint[position], ("%s cannot use '%s': %s"):format(constraint.text, field.name, flaw))
  end
  return field
end

--- Raises a failure. Its `type` is yet to be set.
---@param query vitrine.core.Query
---@param parameters table?
---@param product vitrine.cluster.Product
---@return vitrine.attach.Binder
function binder.new(query, parameters, product)
  local root = failure.check(core.syntax(query, parameters))
  return setmetatable({ query = query, parameters = parameters, root = root, product = product, clauses = 0 }, Binder)
end

return binder
