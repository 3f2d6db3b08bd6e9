-- `filterBy`, `orderBy` and `top` within `references(name, …)`: which of those references a record shows.
local filter = require "spec.support.oracle.filter"
local having = require "spec.support.oracle.having"
local order = require "spec.support.oracle.order"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"

local related = {}

function related.is_choosy(requirement)
  return tables.any({ "filterBy", "orderBy", "top" }, function(name) return syntax.find(requirement, name) end)
end

--- A function that gives the chosen ones of an entity's references of the requirement's name, in their order.
function related.chooser(scope, requirement)
  local names = syntax.arguments(requirement, "string")
  syntax.need(#names == 1, "filterBy, orderBy and top need one reference")
  local owner = scope:reference(names[1])
  local filters = syntax.filters(syntax.find(requirement, "filterBy") or {})
  local test = syntax.node("referenceHavingAttribute", tables.append({ names[1] }, filters))
  local passes = filter.all_of(scope, syntax.children(having.resolved(scope, test)), owner)
  local criteria = tables.map(syntax.find(requirement, "orderBy") or {}, function(node)
    return order.attribute_criterion(scope, node, owner, function(reference) return { reference } end)
  end)
  local top = syntax.find(requirement, "top") or {}
  syntax.need((top[1] or 0) >= 0, "a negative top")
  return function(references) return tables.slice(order.by(criteria, tables.filter(references, passes)), 1, top[1]) end
end

return related
