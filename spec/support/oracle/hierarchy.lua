-- Trees, by walking up from each node: the hierarchy constraint, statistics and paths of parents.
local content = require "spec.support.oracle.content"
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

--- A function that gives a node as a response shows it, with the content that `requirement` asks for.
local function node_renderer(scope, tree, requirement)
  local wanted = syntax.children(requirement)
  -- A priceBetween narrows only the prices of the records.
  local unfiltered = tables.with(scope, { schema = tree.schema, fixed = {}, user = {} })
  local render = content.renderer(unfiltered, tree.schema, wanted)
  return function(pk) return { pk = pk, entity = wanted[1] and render(tree.entities[pk]) } end
end

--- For each node, how many of `result` hang in its subtree, outside the excluded subtrees.
local function subtree_counts(tree, reference, constraint, result)
  local counts = {}
  for _, stored in ipairs(result) do
    local holders = {}
    for _, pk in ipairs(nodes_of(stored, reference)) do
      local path = path_to(tree, pk)
      for _, ancestor in ipairs(is_excluded(constraint, path) and {} or path) do holders[ancestor] = true end
    end
    for pk in pairs(holders) do counts[pk] = (counts[pk] or 0) + 1 end
  end
  return counts
end

--- The answer to one `hierarchyStatistics`.
function hierarchy.statistics(scope, requirement, result)
  local reference = requirement[1] ~= scope.type and requirement[1] or nil
  local tree = tree_of(scope, reference)
  local constraint = constraint_on(scope, reference) or { excluded = {} }
  local counts = subtree_counts(tree, reference, constraint, result)
  local render = node_renderer(scope, tree, requirement)
  local shown = tables.filter(tables.values(tree.entities), function(node)
    return counts[node.pk] and (not scope.language or node.localized[scope.language])
  end)

  local function branches(belongs)
    local siblings = tables.sorted(tables.filter(shown, belongs), function(node) return { node.order, node.pk } end)
    return tables.map(siblings, function(node)
      local children = branches(function(child) return child.parent == node.pk end)
      return tables.with(render(node.pk), { count = counts[node.pk], children = children })
    end)
  end
  if constraint.root and not constraint.excluding_root then
    return branches(function(node) return node.pk == constraint.root end)
  end
  return branches(function(node) return node.parent == constraint.root end)
end

--- The answer to `parentsOfType` for one reference, or with no reference to `parents`.
function hierarchy.parents(scope, requirement, reference, page)
  local tree = tree_of(scope, reference)
  local render = node_renderer(scope, tree, requirement)
  return tables.map(page, function(stored)
    local paths = tables.map(reference and nodes_of(stored, reference) or { stored.parent }, function(pk)
      local path = path_to(tree, pk)
      return path[1] and tables.map(path, render)
    end)
    return { pk = stored.pk, paths = paths }
  end)
end

return hierarchy
