-- What a response leaves unsaid and a person needs: what the query asked for, and the names behind keys.
local vitrine = require "vitrine"
local text = require "vitrine.cli.render.text"

local context = {}

---@class vitrine.cli.Context
---@field catalog table
---@field tree vitrine.Constraint the query
---@field type string the queried type
---@field schema table its schema
---@field language? string
---@field currency? string
---@field amount "with_tax"|"without_tax" the amount of a price that the query works with
---@field stored table<string, true> the types that the catalog holds
local Context = {}
Context.__index = Context

--- The first constraint called `name` in a parsed query.
local function find(constraint, name)
  if constraint.name == name then
    return constraint
  end
  for i = 1, constraint.n or 0 do
    local found = type(constraint[i]) == "table" and find(constraint[i], name)
    if found then
      return found
    end
  end
end

local function argument_of(tree, name)
  local constraint = find(tree, name)
  local argument = constraint and constraint[1]
  return argument and (type(argument) == "table" and argument.text or tostring(argument))
end

--- A part of the query, such as its `filterBy`, or else one of its requirements.
---@param name string
---@return vitrine.Constraint?
function Context:constraint(name)
  local function child(parent)
    for _, found in ipairs(parent) do
      if found.name == name then
        return found
      end
    end
  end
  return child(self.tree) or child(find(self.tree, "require") or {})
end

--- The reference that `withinHierarchy` follows, or the queried type if that is the tree.
---@return string
function Context:current_tree()
  local within = find(self.tree, "withinHierarchy")
  return (self.schema.references or {})[within[1]] and within[1] or self.type
end

--- The type that a reference points at. A hierarchy's own name stands for itself.
---@param name string
---@return string
function Context:target_of(name)
  local reference = (self.schema.references or {})[name]
  return reference and reference.target or name
end

--- What to call an entity: its name, else its code. Nil if it has neither, or is not stored.
---@param entity_type? string
---@param pk integer
---@return string?
function Context:name_of(entity_type, pk)
  local entity = self.stored[entity_type] and self.catalog:get(entity_type, pk)
  if not entity then
    return nil
  end
  local localized = (entity.localized[self.language] or {}).attributes or {}
  local name = localized.name or entity.attributes.name or localized.code or entity.attributes.code
  return name and text.value(name)
end

--- What to call the target of a reference, with its key as the last resort.
---@param reference string
---@param pk integer
---@return string
function Context:label(reference, pk)
  return self:name_of(self:target_of(reference), pk) or text.integer(pk)
end

---@param catalog table
---@param query string a query that the catalog has answered
---@return vitrine.cli.Context
function context.new(catalog, query)
  local tree = assert(vitrine.query.parse(query))
  local entity_type, language = argument_of(tree, "entities"), argument_of(tree, "language")
  local stored = {}
  for _, name in ipairs(catalog:types()) do
    stored[name] = true
  end
  return setmetatable({
    catalog = catalog,
    tree = tree,
    type = entity_type,
    schema = catalog:schema(entity_type) or {},
    language = language and language:gsub("_", "-"),
    currency = argument_of(tree, "priceInCurrency"),
    amount = argument_of(tree, "useOfPrice") == "WITHOUT_TAX" and "without_tax" or "with_tax",
    stored = stored,
  }, Context)
end

return context
