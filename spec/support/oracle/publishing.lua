-- What a query sees of entities and variants that are unpublished.
local schema = require "spec.support.oracle.schema"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local publishing = {}

--- The variants of an entity that are published, or with `sees_all` all of them. Each other's siblings are those too.
function publishing.variants_of(its_schema, stored, sees_all)
  local name, all = schema.publisher(its_schema), variants.of(stored)
  if not name then return all end
  for _, variant in ipairs(stored.attributes[name] == false and all or {}) do
    variant.attributes = tables.with(variant.attributes, { [name] = false })
  end
  local seen = tables.filter(all, function(variant) return sees_all or variant.attributes[name] ~= false end)
  for _, variant in ipairs(seen) do variant.siblings = seen end
  return seen
end

--- The same for all the entities of a collection, by key.
function publishing.in_collection(collection, sees_all)
  if not schema.publisher(collection.schema) then return variants.in_collection(collection) end
  local seen = {}
  for _, stored in ipairs(tables.values(collection.entities)) do
    tables.append(seen, publishing.variants_of(collection.schema, stored, sees_all))
  end
  return seen
end

--- The variants of an entity that something points to: none if it is not stored, or the query does not see it.
function publishing.referenced(scope, collection, pk)
  local stored = collection and collection.entities[pk]
  return stored and publishing.variants_of(collection.schema, stored, scope.with_unpublished) or {}
end

--- Whether one of the filters passes the value false, and either lists it or passes no other.
function publishing.asks_for_false(name, nodes, passes, is_negated)
  return tables.any(nodes, function(node)
    if node.name == "and" or node.name == "or" or node.name == "anyVariant" or node.name == "not" then
      return publishing.asks_for_false(name, node, passes, (is_negated or false) ~= (node.name == "not"))
    end
    if node[1] ~= name or is_negated or node.name == "isNull" or #syntax.children(node) > 0 then return false end
    return passes(node, false) and (node.name == "equals" or node.name == "inSet" or not passes(node, true))
  end)
end

return publishing
