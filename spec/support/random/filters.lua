-- Random filters: the children of `filterBy`.
local comparisons = require "spec.support.random.comparisons"
local entities = require "spec.support.random.entities"
local entity = require "spec.support.oracle.entity"
local oracle_schema = require "spec.support.oracle.schema"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"
local values = require "spec.support.random.values"
local variants = require "spec.support.oracle.variants"

local filters = {}

local node = syntax.node

local function is_filterable(definition)
  return definition.filterable or definition.publishes
end

--- A comparison on an attribute of the entity, or of its references of one name.
local function comparison(draft, name, reference)
  local definition = (draft.schema.references[reference] or draft.schema).attributes[name]
  return comparisons.new(draft.dice, name, definition, function()
    local holder = draft.shop:stored(draft.collection)
    holder = holder and draft.dice:pick(variants.of(holder))
    if holder and reference then holder = entity.references(holder, reference)[1] end
    return holder and draft.dice:pick(value.items(holder, name, definition, draft.language))
  end)
end

--- `and`, `or` and `not` over what `leaf` makes. Some come out empty.
local function logic(dice, depth, leaf)
  if depth == 0 or dice:chance(0.5) then return leaf() end
  local name = dice:pick { "and", "or", "or", "not" }
  local function child() return logic(dice, depth - 1, leaf) end
  if name == "not" then return node(name, { child() }) end
  return node(name, dice:list(dice:chance(0.1) and 0 or 2, name == "or" and 3 or 2, child))
end

--- An `entityHaving` on the target of a reference, or on the queried type; nil if it cannot be had.
--- With `exact` it is one plain constraint, which often matches one entity.
local function entity_having(draft, reference, exact, of_groups)
  local type_name = of_groups and draft.schema.references[reference].group or draft:target(reference)
  local dice, collection = draft.dice, draft.catalog[type_name]
  if not collection then return nil end
  local target = tables.with(draft, { schema = collection.schema, collection = collection })
  local names = draft:attributes(collection.schema, is_filterable)
  local function leaf()
    if names[1] and dice:chance(exact and 0.5 or 0.9) then return comparison(target, dice:pick(names)) end
    return node("primaryKey", draft.shop:some_keys(1, exact and 1 or 3, type_name))
  end
  return node("entityHaving", exact and { leaf() } or dice:list(1, 2, function() return logic(dice, 1, leaf) end))
end

filters.entity_having = entity_having

--- Each gives a constraint, or nil if the query has no use for one of its kind.
local LEAVES = {}

function LEAVES.comparison(draft)
  local name = draft.dice:pick(draft:attributes(draft.schema, is_filterable))
  return name and comparison(draft, name)
end

--- A comparison on an attribute that may get a histogram.
function LEAVES.slider(draft)
  local name = draft.dice:pick(draft:single_valued(true))
  if not name or not draft.schema.attributes[name].filterable then return nil end
  draft.slider = name
  return comparison(draft, name)
end

function LEAVES.keys(draft)
  if draft.dice:chance(0.5) then return node("primaryKey", draft.shop:some_keys(0, 12, draft.type)) end
  return node("primaryKey", draft.shop:run_of_keys(draft.type, 0.8))
end

--- Filters on the references of one name.
function filters.on_reference(draft, reference)
  local dice, names = draft.dice, draft:attributes(draft.schema.references[reference], is_filterable)
  local function leaf()
    local having = dice:chance(0.25) and entity_having(draft, reference)
    if having then return having end
    if names[1] and dice:chance(0.8) then return comparison(draft, dice:pick(names), reference) end
    return node("primaryKey", draft.shop:some_keys(1, 4, draft:target(reference)))
  end
  return dice:list(1, 2, function() return logic(dice, 2, leaf) end)
end

function LEAVES.reference(draft)
  local reference = draft.dice:pick(tables.keys(draft.schema.references))
  if not reference then return nil end
  return node("referenceHavingAttribute", tables.append({ reference }, filters.on_reference(draft, reference)))
end

function LEAVES.facet(draft)
  local dice, reference = draft.dice, draft.dice:pick(draft:faceted_references())
  if not reference then return nil end
  local keys = draft.shop:some_keys(dice:chance(0.1) and 0 or 1, 3, draft:target(reference))
  local stale_key = dice:maybe(0.1, 404404)
  local having = dice:chance(0.3) and entity_having(draft, reference) or nil
  if having and dice:chance(0.7) then keys = {} end
  keys[#keys + 1] = having
  return node("facet", tables.append(tables.append({ reference }, keys), { stale_key }))
end

function LEAVES.subtrees(draft)
  local dice, reference = draft.dice, draft.dice:pick(draft:tree_references())
  if not reference then return nil end
  local keys = draft.shop:some_keys(0, 3, draft:target(reference))
  keys[#keys + 1] = dice:chance(0.3) and entity_having(draft, reference) or dice:maybe(0.5, dice:between(1, 3))
  return node("inSubtrees", tables.append({ reference }, keys))
end

function LEAVES.price(draft)
  if not draft.priced then return nil end
  local dice = draft.dice
  if draft.discounted and dice:chance(0.4) then
    return node("discountAtLeast", { dice:pick { 0, 1, 25, 50, 100, { bare = "33.33" }, { bare = "33.331" } } })
  end
  if dice:chance(0.3) then
    local amount = entities.amount(dice, 1)
    return node(dice:pick { "priceAbove", "priceBelow" }, { comparisons.number(dice, "decimal", amount) })
  end
  return node("priceBetween", comparisons.ends(dice, "decimal", entities.amount(dice, 1), entities.amount(dice, 1)))
end

local function free_constraint(draft, depth)
  return logic(draft.dice, depth or 3, function()
    local kind = draft.dice:weighted {
      comparison = 10, keys = 1, reference = 3, facet = 1, subtrees = 2, price = 2, any_variant = 2,
    }
    return LEAVES[kind](draft) or LEAVES.comparison(draft) or LEAVES.keys(draft)
  end)
end

--- The filters of `anyVariant`, `first` or `count`.
function filters.beside(draft)
  return draft.dice:list(draft.dice:chance(0.05) and 0 or 1, 2, function() return free_constraint(draft, 1) end)
end

function LEAVES.any_variant(draft)
  return node("anyVariant", filters.beside(draft))
end

local function hierarchy_constraint(draft)
  local dice, shop = draft.dice, draft.shop
  local reference = not draft.schema.hierarchy and dice:pick(draft:tree_references()) or nil
  if not (reference or draft.schema.hierarchy) then return nil end
  local tree = draft:target(reference)
  local root = dice:maybe(0.75, dice:chance(0.5) and dice:between(1, 3) or shop:key(tree))
  if root and dice:chance(0.25) then root = entity_having(draft, reference, true) end
  local excluded = shop:some_keys(0, 2, tree)
  excluded[#excluded + 1] = (#excluded == 0 or dice:chance(0.1)) and entity_having(draft, reference) or nil
  local options = {}
  options[#options + 1] = dice:maybe(0.2, node("directRelation"))
  options[#options + 1] = root and dice:maybe(0.25, node("excludingRoot"))
  options[#options + 1] = dice:maybe(0.35, node("excluding", excluded))
  draft.tree_reference, draft.current_tree = reference, root and tree
  local arguments = tables.append(tables.append({ reference }, { root }), dice:shuffled(options))
  return node(root and "withinHierarchy" or "withinRootHierarchy", arguments)
end

local function price_context(draft)
  local dice = draft.dice
  local moment = dice:maybe(0.8, { bare = dice:maybe(0.3, "ANY_TIME") or values.item(dice, { type = "datetime" }) })
  local currency = node("priceInCurrency", { dice:chance(0.85) and "EUR" or "USD" })
  local lists = node("priceInPriceLists", tables.append({ dice:maybe(0.3, { bare = "LOWEST" }) }, values.lists(dice)))
  local validity = node("priceValidIn", { moment })
  if draft.priced then return { currency, lists, dice:maybe(0.6, validity) } end
  return dice:chance(0.1) and { dice:pick { currency, lists }, dice:maybe(0.5, validity) }
    or { dice:maybe(0.03, validity) }
end

--- The constraints in any order, with some of them inside an `and`, which must change nothing.
local function regrouped(dice, constraints)
  local shuffled = dice:shuffled(constraints)
  if dice:chance(0.5) then return shuffled end
  local split = dice:between(0, #shuffled)
  local inner = node("and", regrouped(dice, tables.slice(shuffled, split + 1)))
  return tables.append(tables.slice(shuffled, 1, split), { inner })
end

--- A test of the attribute that publishes, which may ask for drafts.
local function publishing_constraint(draft)
  local name = oracle_schema.publisher(draft.schema)
  return name and logic(draft.dice, 1, function() return comparison(draft, name) end)
end

local function user_filter(draft)
  local dice = draft.dice
  return node("userFilter", regrouped(dice, dice:list(0, 3, function()
    local kind = dice:weighted { facet = 6, price = 3, slider = 2, free = 1 }
    return (LEAVES[kind] or free_constraint)(draft)
  end)))
end

function filters.new(draft)
  local dice, constraints = draft.dice, price_context(draft)
  constraints[#constraints + 1] = draft.language and node("language", { draft.language })
  local function add(probability, make)
    if dice:chance(probability) then constraints[#constraints + 1] = make(draft) end
  end
  add(draft.schema.hierarchy and 0.6 or 0.3, hierarchy_constraint)
  add(0.55, free_constraint)
  add(0.15, LEAVES.price)
  add(0.1, publishing_constraint)
  add(0.45, user_filter)
  return regrouped(dice, constraints)
end

return filters
