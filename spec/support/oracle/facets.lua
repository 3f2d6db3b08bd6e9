-- Facets: their groups, and what a selection matches.
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local facets = {}

local UNGROUPED = 0

--- `[reference][pk]` is the group of each facet that some entity or variant names. Worked out once for a query.
local function in_use(scope)
  if scope.facets_in_use then return scope.facets_in_use end
  local groups = {}
  for name, definition in pairs(scope.schema.references) do groups[name] = definition.faceted and {} end
  for _, stored in ipairs(scope.entities) do
    for _, reference in ipairs(variants.named_references(stored)) do
      if groups[reference.name] then groups[reference.name][reference.pk] = reference.group or UNGROUPED end
    end
  end
  scope.facets_in_use = groups
  return groups
end

local function has_facet(stored, name, pk)
  for _, reference in ipairs(stored.references) do
    if reference.pk == pk and reference.name == name then return true end
  end
  return false
end

local function is_under(scope, relation, name, group)
  return tables.any(syntax.named(scope.requirements, "facetGroups" .. relation), function(node)
    return node[1] == name and (tables.index_of(node, group) or #node == 1 and group == UNGROUPED)
  end)
end

--- The keys that `facet` constraints select, for each reference.
local function selected_keys(constraints)
  local selected = {}
  for _, node in ipairs(syntax.named(constraints, "facet")) do
    selected[node[1]] = tables.append(selected[node[1]] or {}, tables.slice(node, 2))
  end
  return selected
end

local function keys_by_group(keys, group_of)
  local groups = {}
  for _, pk in ipairs(keys) do
    local group = group_of[pk] or UNGROUPED
    groups[group] = tables.append(groups[group] or {}, { pk })
  end
  return groups
end

local function group_test(scope, name, group, keys)
  local quantifier = is_under(scope, "Conjunction", name, group) and tables.all or tables.any
  local negated = is_under(scope, "Negation", name, group)
  return function(stored)
    return quantifier(keys, function(pk) return has_facet(stored, name, pk) end) ~= negated
  end
end

--- A function that tells whether a variant passes the `facet` constraints among `constraints`, taken together.
function facets.test(scope, constraints)
  local joined, apart = {}, {}
  for name, keys in pairs(selected_keys(constraints)) do
    local group_of = syntax.need(in_use(scope)[name], "not a faceted reference")
    local live = tables.filter(keys, function(pk) return group_of[pk] end)
    for group, members in pairs(keys_by_group(live[1] and live or keys, group_of)) do
      local tests = is_under(scope, "Disjunction", name, group) and apart or joined
      tests[#tests + 1] = group_test(scope, name, group, members)
    end
  end
  return function(stored)
    local function is_met(test) return test(stored) end
    if #joined == 0 and #apart > 0 then return tables.any(apart, is_met) end
    return tables.all(joined, is_met) or tables.any(apart, is_met)
  end
end

facets.UNGROUPED = UNGROUPED
facets.in_use, facets.has, facets.is_under = in_use, has_facet, is_under
facets.selected_keys, facets.keys_by_group = selected_keys, keys_by_group

return facets
