-- What a response says about a tree: statistics, paths of parents and the current node.
local content = require "spec.support.oracle.content"
local hierarchy = require "spec.support.oracle.hierarchy"
local publishing = require "spec.support.oracle.publishing"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local navigation = {}

local tree_of, path_to, nodes_of = hierarchy.tree_of, hierarchy.path_to, hierarchy.nodes_of

--- A function that gives a node as a response shows it, with the content that `requirement` asks for.
local function node_renderer(scope, tree, requirement)
  local wanted = content.requirements(requirement)
  content.check(scope, { tree.schema }, wanted)
  return function(pk) return { pk = pk, entity = content.referenced(scope, tree.schema.schema, pk, wanted) } end
end

local function is_seen(scope, tree, pk)
  return publishing.referenced(scope, tree, pk)[1] ~= nil
end

--- For each node, how many of `result` hang in its subtree, outside the excluded subtrees.
local function subtree_counts(tree, reference, constraint, result)
  local counts = {}
  for _, match in ipairs(result) do
    local holders = {}
    for _, pk in ipairs(nodes_of(match.product, reference)) do
      local path = path_to(tree, pk)
      for _, ancestor in ipairs(hierarchy.is_excluded(constraint, path) and {} or path) do holders[ancestor] = true end
    end
    for pk in pairs(holders) do counts[pk] = (counts[pk] or 0) + 1 end
  end
  return counts
end

--- The answer to one `hierarchyStatistics`.
function navigation.statistics(scope, requirement, result)
  local reference = requirement[1] ~= scope.type and requirement[1] or nil
  local tree = tree_of(scope, reference)
  local constraint = hierarchy.constraint_on(scope, reference) or { excluded = {} }
  local counts = subtree_counts(tree, reference, constraint, result)
  local render = node_renderer(scope, tree, requirement)
  local shown = tables.filter(tables.values(tree.entities), function(node)
    return counts[node.pk] and (not scope.named_language or node.localized[scope.named_language])
      and tables.all(path_to(tree, node.pk), function(pk) return is_seen(scope, tree, pk) end)
  end)
  local depth = (syntax.find(requirement, "depth") or { math.huge })[1]
  syntax.need(depth >= 1, "a depth below 1")

  local function branches(level, belongs)
    if level > depth then return tables.list() end
    local siblings = tables.sorted(tables.filter(shown, belongs), function(node) return { node.order, node.pk } end)
    return tables.map(siblings, function(node)
      local children = branches(level + 1, function(child) return child.parent == node.pk end)
      return tables.with(render(node.pk), { count = counts[node.pk], children = children })
    end)
  end
  if constraint.root and not constraint.excluding_root then
    return branches(1, function(node) return node.pk == constraint.root end)
  end
  return branches(1, function(node) return node.parent == constraint.root end)
end

--- The answer to `parentsOfType` for one reference, or with no reference to `parents`.
function navigation.parents(scope, requirement, reference, page)
  local tree = tree_of(scope, reference)
  local render = node_renderer(scope, tree, requirement)
  return tables.map(page, function(match)
    local stored = match.product
    local paths = tables.map(reference and nodes_of(stored, reference) or { stored.parent }, function(pk)
      local path = path_to(tree, pk)
      return path[1] and tables.map(path, render)
    end)
    return { pk = stored.pk, paths = paths }
  end)
end

--- The answer to `currentNode`; nil if the tree has no such node.
function navigation.current_node(scope, requirement)
  local constraint = syntax.need(hierarchy.constraint_of(scope), "currentNode without a hierarchy constraint")
  local tree = tree_of(scope, constraint.reference)
  local path = tables.map(path_to(tree, constraint.root), node_renderer(scope, tree, requirement))
  return path[1] and is_seen(scope, tree, constraint.root) and { path = path } or nil
end

return navigation
