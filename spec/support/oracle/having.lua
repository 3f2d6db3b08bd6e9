-- entityHaving: each is replaced by the keys that it stands for, before anything else reads the query.
local filter = require "spec.support.oracle.filter"
local publishing = require "spec.support.oracle.publishing"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local having = {}

local UNUSED_KEY = 0

local function keys_of(scope, node, target)
  local collection = syntax.need(scope.catalog[target], "an entityHaving on an unknown type")
  local test = filter.all_of(scope, node, collection.schema)
  local passed = tables.filter(publishing.in_collection(collection, scope.with_unpublished), test)
  local keys = tables.map(variants.matches(passed), function(match) return match.pk end)
  return keys[1] and keys or { UNUSED_KEY }
end

local NAMES_REFERENCE = {
  facet = true, referenceHavingAttribute = true, withinHierarchy = true, withinRootHierarchy = true, inSubtrees = true,
}
local LISTS_KEYS = { facet = true, excluding = true, withinHierarchy = true, inSubtrees = true }

--- `owner` is the nearest constraint around `node` that says whose keys are meant.
local function resolved(scope, node, owner)
  owner = NAMES_REFERENCE[node.name] and node or owner
  local copy = syntax.node(node.name)
  for _, argument in ipairs(node) do
    if not syntax.is_node(argument) then
      copy[#copy + 1] = argument
    elseif argument.name ~= "entityHaving" then
      copy[#copy + 1] = resolved(scope, argument, owner)
    else
      local reference = syntax.arguments(syntax.need(owner, "a stray entityHaving"), "string")[1]
      local keys = keys_of(scope, argument, reference and scope:reference(reference).target or scope.type)
      tables.append(copy, LISTS_KEYS[node.name] and keys or { syntax.node("primaryKey", keys) })
    end
  end
  syntax.need(node.name ~= "withinHierarchy" or #syntax.arguments(copy, "number") == 1, "not exactly one node")
  return copy
end

having.resolved = resolved

--- The keys of a type that those arguments name; nil if they name none, as when all have dropped out.
function having.named_keys(scope, arguments, target)
  local keys = syntax.arguments(arguments, "number")
  for _, node in ipairs(syntax.named(arguments, "entityHaving")) do
    syntax.need(scope.catalog[target], "an entityHaving on an unknown type")
    local kept = syntax.pruned(node)
    local found = kept and keys_of(scope, kept, target) or {}
    tables.append(keys, found[1] == UNUSED_KEY and { -1 } or found)
  end
  return keys[1] and keys
end

--- The filters among the arguments of `first` or `count`.
function having.filters(scope, node)
  return resolved(scope, syntax.filters(node))
end

function having.resolve(scope)
  scope.fixed, scope.user = resolved(scope, scope.fixed), resolved(scope, scope.user)
  scope.hierarchy = scope.hierarchy and resolved(scope, scope.hierarchy)
  return scope
end

return having
