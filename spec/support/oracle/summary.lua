-- The answer to `facetSummary`: each count and impact comes from running the filter again.
local content = require "spec.support.oracle.content"
local facets = require "spec.support.oracle.facets"
local filter = require "spec.support.oracle.filter"
local having = require "spec.support.oracle.having"
local order = require "spec.support.oracle.order"
local publishing = require "spec.support.oracle.publishing"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local variants = require "spec.support.oracle.variants"

local summary = {}

--- The user filter without the selection in one group. A stale key that was dropped stays dropped.
local function without_group(scope, name, group)
  local group_of, keys = facets.in_use(scope)[name], facets.selected_keys(scope.user)[name] or {}
  local live = tables.filter(keys, function(pk) return group_of[pk] end)
  local kept = tables.filter(live[1] and live or keys, function(pk)
    return (group_of[pk] or facets.UNGROUPED) ~= group
  end)
  local others = tables.filter(scope.user, function(node) return node.name ~= "facet" or node[1] ~= name end)
  return tables.append(others, { kept[1] and syntax.node("facet", tables.append({ name }, kept)) })
end

--- How many products have one of those variants with the facet, or if `lacking` one without it.
local function count_having(counted, name, pk, lacking)
  return #variants.matches(tables.filter(counted, function(variant)
    return facets.has(variant, name, pk) ~= (lacking or false)
  end))
end

local function listed_facets(scope, request, found, name, group, keys)
  local selected, counted = facets.selected_keys(scope.user)[name] or {}, found.baseline
  local function is_under(relation) return facets.is_under(scope, relation, name, group) end
  if syntax.says(request, "REFINED") then
    counted = is_under("Conjunction") and found.passed
      or filter.narrowed(scope, found.baseline, without_group(scope, name, group))
  end
  local beside = is_under("Exclusivity") and without_group(scope, name, group) or scope.user
  local function impact_of(pk)
    local ticked = tables.append({ syntax.node("facet", { name, pk }) }, beside)
    local count = #variants.matches(filter.narrowed(scope, found.baseline, ticked))
    return { count = count, difference = count - #found.result }
  end
  return tables.map(keys, function(pk)
    local requested = tables.index_of(selected, pk) ~= nil
    if not requested and count_having(found.baseline, name, pk) == 0 then return nil end
    local count = count_having(counted, name, pk, is_under("Negation"))
    if not requested and count == 0 and syntax.says(request, "NO_ZEROS") then return nil end
    return {
      pk = pk,
      count = count,
      requested = requested,
      impact = syntax.says(request, "IMPACT") and not requested and impact_of(pk) or nil,
    }
  end)
end

local function criteria_of(scope, request, target)
  return tables.map(syntax.children(request), function(node)
    if node.name == "countDescending" then
      return { descending = true, key = function(facet) return facet.count end }
    end
    if node.name ~= "ascending" and node.name ~= "descending" then return nil end
    if not (target and target.schema.attributes[node[1]]) then return nil end
    local function holders_of(facet) return publishing.referenced(scope, target, facet.pk) end
    return order.attribute_criterion(scope:of_type(target.schema), node, target.schema, holders_of)
  end)
end

local function cut(request, listed)
  local top, kept = syntax.find(request, "top"), tables.list()
  for rank, facet in ipairs(listed) do
    if not top or rank <= top[1] or facet.requested then kept[#kept + 1] = facet end
  end
  return kept, #kept < #listed and #listed - #kept or nil
end

local function summarized_names(scope, request)
  local named = syntax.arguments(request, "string")
  for _, name in ipairs(named) do syntax.need(facets.in_use(scope)[name], "not a faceted reference") end
  return tables.filter(tables.keys(facets.in_use(scope)), function(name)
    if #named == 0 then return facets.in_use(scope)[name] and not scope:reference(name).private end
    return tables.index_of(named, name)
  end)
end

--- A function that tells whether `inGroups` and `entityHaving` let a facet be listed.
local function chooser(scope, request, definition)
  local in_groups = syntax.find(request, "inGroups")
  if not (in_groups or syntax.find(request, "entityHaving")) then return function() return true end end
  syntax.need(#syntax.arguments(request, "string") == 1, "a choice of facets for several references")
  local groups = in_groups and (having.named_keys(scope, in_groups, syntax.need(definition.group, "no groups"))
    or { facets.UNGROUPED })
  local keys = having.named_keys(scope, request, definition.target)
  return function(group, pk)
    return (not groups or tables.index_of(groups, group)) and (not keys or tables.index_of(keys, pk))
  end
end

local function groups_of(scope, request, found)
  local names, groups = summarized_names(scope, request), tables.list()
  local definitions = tables.map(names, function(name) return scope:reference(name) end)
  local wanted = content.requirements(request)
  content.check(scope, content.referenced_schemas(scope, definitions), wanted)
  local targets = tables.map(definitions, function(each) return (scope.catalog[each.target] or {}).schema end)
  for _, node in ipairs(tables.append(syntax.named(request, "ascending"), syntax.named(request, "descending"))) do
    content.check(scope, targets, { syntax.node("attributes", node) })
  end

  for index, name in ipairs(names) do
    local definition, group_of = definitions[index], facets.in_use(scope)[name]
    local criteria = criteria_of(scope, request, scope.catalog[definition.target])
    local members = facets.keys_by_group(tables.keys(group_of), group_of)
    local is_chosen = chooser(scope, request, definition)
    for _, group in ipairs(tables.keys(members)) do
      local chosen = tables.filter(members[group], function(pk) return is_chosen(group, pk) end)
      local listed = listed_facets(scope, request, found, name, group, chosen)
      local kept, more = cut(request, order.by(criteria, listed))
      for _, facet in ipairs(kept) do facet.entity = content.referenced(scope, definition.target, facet.pk, wanted) end
      groups[#groups + 1] = listed[1] and {
        reference = name,
        group = group ~= facets.UNGROUPED and group or nil,
        entity = content.referenced(scope, definition.group, group, wanted),
        facets = kept,
        more = more,
      }
    end
  end
  return groups
end

--- One list for all the query's `facetSummary`. If there are several, each must name its own references.
function summary.of(scope, found)
  local requests, groups, taken = syntax.named(scope.requirements, "facetSummary"), {}, {}
  for _, request in ipairs(requests) do
    local names = syntax.arguments(request, "string")
    syntax.need(#requests == 1 or names[1], "one of several summaries names no reference")
    for _, name in ipairs(names) do
      syntax.need((taken[name] or request) == request, "a reference in two summaries")
      taken[name] = request
    end
    tables.append(groups, groups_of(scope, request, found))
  end
  return tables.sorted(groups, function(group) return { group.reference, group.group or facets.UNGROUPED } end)
end

return summary
