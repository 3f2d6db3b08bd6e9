-- Filtering: each constraint becomes a function of one variant, and every variant is tried.
-- spec/catalog/rules/filters_spec.lua holds this and the rule's other forms to one table of cases.
local comparison = require "spec.support.oracle.comparison"
local entity = require "spec.support.oracle.entity"
local facets = require "spec.support.oracle.facets"
local hierarchy = require "spec.support.oracle.hierarchy"
local number = require "spec.support.oracle.number"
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
  local definition = scope:attribute(owner, node[1], "filterable", "publishes")
  local judge = comparison[node.name](node, definition.type)
  if node.name == "inRange" and not node[2] then
    table.insert(scope.tested_for_now, { owner = owner, name = node[1] })
  end
  return function(holder) return judge(value.items(holder, node[1], definition, scope:language_of(owner))) end
end

local function joined_by(quantifier)
  return function(scope, nodes, owner)
    local tests = tables.map(nodes, function(node) return compile(scope, node, owner) end)
    return function(holder) return quantifier(tests, function(test) return test(holder) end) end
  end
end

local all_of = joined_by(tables.all)

--- A function that tells whether a variant or reference of `owner` meets all of `nodes`.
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
  local test = facets.test(scope, { node })
  return function(variant) return node[2] and test(variant) end
end

function TESTS.inSubtrees(scope, node)
  local tree = hierarchy.tree_of(scope, node[1])
  local function is_below_one(pk)
    return tables.any(hierarchy.path_to(tree, pk), function(above) return tables.index_of(node, above) end)
  end
  return function(stored) return tables.any(hierarchy.nodes_of(stored, node[1]), is_below_one) end
end

function TESTS.anyVariant(scope, node, owner)
  syntax.need(owner.schema, "anyVariant on a reference")
  local test = all_of(scope, node, owner)
  local some_pass = tables.memoize(function(siblings) return tables.any(siblings, test) end)
  return function(variant) return some_pass(variant.siblings) end
end

--- A function that tells whether one and the same offer lies within every price range among `constraints`.
local function offer_test(scope, constraints)
  if not tables.any(constraints, syntax.is_price_range) then return function() return true end end
  local offers_of = prices.offers_within(scope, constraints)
  return function(variant) return offers_of({ variant })[1] end
end

function TESTS.priceBetween(scope, node)
  return offer_test(scope, { node })
end

TESTS.priceAbove, TESTS.priceBelow = TESTS.priceBetween, TESTS.priceBetween

function TESTS.discountAtLeast(scope, node)
  prices.need_reference(scope)
  local offers_of, least = prices.offers_within(scope, {}), syntax.key("decimal", node[1])
  return function(variant)
    local discount = (offers_of({ variant })[1] or {}).discount
    return discount and number.key(number.from_units(discount, 2)) >= least
  end
end

--- The variants that pass all of the query but its user filter.
function filter.baseline(scope)
  local in_hierarchy = scope.hierarchy and hierarchy.test(scope)
  local meets_fixed, has_offer = all_of(scope, scope.fixed, scope.schema), offer_test(scope, scope.fixed)
  local function is_priced(variant) return #prices.usable(scope, variant) > 0 end
  return tables.filter(scope.variants, function(variant)
    return (not scope.named_language or variant.localized[scope.named_language])
      and (not in_hierarchy or in_hierarchy(variant))
      and (not scope.needs_price or tables.any(scope.any_price_will_do and variant.siblings or { variant }, is_priced))
      and meets_fixed(variant)
      and has_offer(variant)
  end)
end

--- The variants of `baseline` that pass a user filter made of `constraints`.
function filter.narrowed(scope, baseline, constraints)
  local meets_selection = facets.test(scope, constraints)
  local rest = tables.filter(constraints, function(node) return node.name ~= "facet" end)
  local meets_rest = all_of(scope, rest, scope.schema)
  local has_offer = offer_test(scope, tables.append(tables.with(scope.fixed), rest))
  return tables.filter(baseline, function(variant)
    return meets_selection(variant) and meets_rest(variant) and has_offer(variant)
  end)
end

return filter
