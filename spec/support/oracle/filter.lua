-- Filtering: each constraint becomes a function of one entity, and every entity is tried.
local comparison = require "spec.support.oracle.comparison"
local entity = require "spec.support.oracle.entity"
local facets = require "spec.support.oracle.facets"
local hierarchy = require "spec.support.oracle.hierarchy"
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local filter = {}

--- Each takes the scope, the constraint, and the owner of the attributes it may name: the schema or a reference.
local TESTS = {}

local function compile(scope, node, owner)
  if not comparison[node.name] then
    return syntax.need(TESTS[node.name], node.name .. " cannot stand here")(scope, node, owner)
  end
  local definition = scope:attribute(owner, node[1], "filterable")
  local judge = comparison[node.name](node, definition.type)
  return function(holder) return judge(value.items(holder, node[1], definition, scope.language)) end
end

local function joined_by(quantifier)
  return function(scope, nodes, owner)
    local tests = tables.map(nodes, function(node) return compile(scope, node, owner) end)
    return function(holder) return quantifier(tests, function(test) return test(holder) end) end
  end
end

local all_of = joined_by(tables.all)

--- A function that tells whether an entity or reference of `owner` meets all of `nodes`.
filter.all_of = all_of

TESTS["and"] = all_of
TESTS["or"] = joined_by(tables.any)

TESTS["not"] = function(scope, node, owner)
  local test = compile(scope, node[1], owner)
  return function(holder) return not test(holder) end
end

function TESTS.primaryKey(_, node)
  return function(stored) return tables.index_of(node, stored.pk) end
end

function TESTS.referenceHavingAttribute(scope, node)
  local test = all_of(scope, syntax.children(node), scope:reference(node[1]))
  return function(stored) return tables.any(entity.references(stored, node[1]), test) end
end

function TESTS.facet(scope, node)
  return facets.test(scope, { node })
end

function TESTS.priceBetween(scope, node)
  return prices.lowest_offer(scope, { node })
end

--- The entities that match all of the query but its user filter.
function filter.baseline(scope)
  local in_hierarchy = scope.hierarchy and hierarchy.test(scope)
  local meets_fixed = all_of(scope, scope.fixed, scope.schema)
  local needs_price = scope.currency or scope.lists or scope.moment
  return tables.filter(scope.entities, function(stored)
    return (not scope.language or stored.localized[scope.language])
      and (not in_hierarchy or in_hierarchy(stored))
      and (not needs_price or #prices.usable(scope, stored) > 0)
      and meets_fixed(stored)
  end)
end

--- The entities of `baseline` that match a user filter made of `constraints`.
function filter.narrowed(scope, baseline, constraints)
  local meets_selection = facets.test(scope, constraints)
  local rest = tables.filter(constraints, function(node) return node.name ~= "facet" end)
  local meets_rest = all_of(scope, rest, scope.schema)
  return tables.filter(baseline, function(stored) return meets_selection(stored) and meets_rest(stored) end)
end

return filter
