-- The hierarchy constraint, by walking up from each node.
local entity = require "spec.support.oracle.entity"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local hierarchy = {}

--- The collection that a reference points to; with no reference, the queried type's own.
local function tree_of(scope, reference)
  local tree = scope.catalog[reference and scope:reference(reference).target or scope.type]
  return syntax.need(tree and tree.schema.hierarchy and tree, "not a hierarchy")
end

--- The keys from a root down to `pk`. Empty for an orphan and for a node that is not there.
local function path_to(tree, pk)
  local path = {}
  while pk do
    if not tree.entities[pk] then return {} end
    table.insert(path, 1, pk)
    pk = tree.entities[pk].parent
  end
  return path
end

--- The query's hierarchy constraint, taken apart; nil if it has none.
local function constraint_of(scope)
  local node = scope.hierarchy
  if not node then return nil end
  local excluded = {}
  for _, option in ipairs(syntax.named(node, "excluding")) do tables.append(excluded, option) end
  return {
    reference = syntax.arguments(node, "string")[1],
    root = syntax.arguments(node, "number")[1],
    direct = syntax.find(node, "directRelation"),
    excluding_root = syntax.find(node, "excludingRoot"),
    excluded = excluded,
  }
end

local function constraint_on(scope, reference)
  local constraint = constraint_of(scope)
  return constraint and constraint.reference == reference and constraint or nil
end

local function is_excluded(constraint, path)
  return tables.any(constraint.excluded, function(pk) return tables.index_of(path, pk) end)
end

--- A function that tells whether a node's key passes the constraint.
local function node_test(scope, constraint)
  local tree = tree_of(scope, constraint.reference)
  return tables.memoize(function(pk)
    local path = path_to(tree, pk)
    if #path == 0 or is_excluded(constraint, path) then return false end
    if constraint.root and not tables.index_of(path, constraint.root) then return false end
    if constraint.excluding_root and pk == constraint.root then return false end
    if not constraint.direct then return true end
    if constraint.reference then return pk == constraint.root end
    return tree.entities[pk].parent == constraint.root
  end)
end

--- The keys of the nodes where an entity hangs: those it refers to, or with no reference its own.
local function nodes_of(stored, reference)
  if not reference then return { stored.pk } end
  return tables.map(entity.references(stored, reference), function(found) return found.pk end)
end

--- A function that tells whether an entity meets the query's hierarchy constraint.
function hierarchy.test(scope)
  local constraint = constraint_of(scope)
  local passes = node_test(scope, constraint)
  return function(stored) return tables.any(nodes_of(stored, constraint.reference), passes) end
end

--- A function that gives an entity's references of one name that pass the hierarchy constraint on it, if any.
function hierarchy.passing_references(scope, reference)
  local constraint = constraint_on(scope, reference)
  local passes = constraint and node_test(scope, constraint)
  local function counts(found) return not passes or passes(found.pk) end
  return function(stored) return tables.filter(entity.references(stored, reference), counts) end
end

hierarchy.tree_of, hierarchy.path_to, hierarchy.nodes_of = tree_of, path_to, nodes_of
hierarchy.constraint_of, hierarchy.constraint_on, hierarchy.is_excluded = constraint_of, constraint_on, is_excluded

return hierarchy
