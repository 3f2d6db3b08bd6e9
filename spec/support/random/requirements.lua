-- Random orderings and requirements: the children of `orderBy` and `require`.
local filters = require "spec.support.random.filters"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local values = require "spec.support.random.values"

local requirements = {}

local node = syntax.node

local function word(text)
  return { bare = text }
end

local function by_attribute(draft, owner)
  local dice = draft.dice
  local names = draft:attributes(owner, function(definition) return definition.sortable end)
  local texts = tables.filter(names, function(name) return name == "name" or owner.attributes[name].natural end)
  local name = dice:chance(0.3) and dice:pick(texts) or dice:pick(names)
  return name and node(dice:pick { "ascending", "descending" }, { name })
end

local function by_reference(draft)
  local dice = draft.dice
  local reference = dice:maybe(0.5, draft.tree_reference) or dice:pick(draft:references(function(definition)
    return next(definition.attributes)
  end))
  if not reference then return nil end
  local inner = dice:list(1, 2, function() return by_attribute(draft, draft.schema.references[reference]) end)
  return inner[1] and node("referenceAttribute", tables.append({ reference }, inner))
end

function requirements.orderings(draft)
  local dice = draft.dice
  local orderings = dice:list(0, 3, function()
    if draft.priced and dice:chance(0.4) then return node(dice:pick { "priceAscending", "priceDescending" }) end
    if draft.discounted and dice:chance(0.5) then return node("discountDescending") end
    if dice:chance(0.15) then return node("first", filters.beside(draft)) end
    if dice:chance(0.1) then return node("keyOrder", draft.shop:some_keys(0, 12, draft.type)) end
    return dice:chance(0.2) and by_reference(draft) or by_attribute(draft, draft.schema)
  end)
  draft.shuffled = dice:chance(0.04)
  orderings[#orderings + 1] = draft.shuffled and node("random", { dice:maybe(0.5, dice:between(-9, 9)) }) or nil
  return orderings
end

local function window(draft)
  local dice = draft.dice
  local size = dice:pick { 0, 1, 3, 7, 20, 50 }
  -- Only the first records of a random order can be checked.
  local reach = draft.shuffled and 0 or dice:pick { 0, 0, 0, 10, #draft.shop.keys[draft.type] / 2 }
  local offset = dice:between(0, math.floor(reach))
  if dice:chance(0.4) then return node("strip", { offset, size }) end
  return node("page", { math.floor(offset / math.max(size, 1)) + 1, size })
end

--- The schema of the target of one of those references, or of any; nil if the catalog has none.
local function some_target(draft, schema, references)
  local reference = draft.dice:pick(references[1] and references or tables.keys(schema.references))
  local target = reference and draft.catalog[schema.references[reference].target]
  return target and target.schema
end

--- What chooses and orders the references of one name.
local function choices(draft, schema, reference)
  local dice, own = draft.dice, tables.with(draft, { schema = schema, collection = draft.catalog[schema.schema] })
  setmetatable(own, getmetatable(draft))
  return dice:several(1, 3, {
    node("filterBy", filters.on_reference(own, reference)),
    node("orderBy", dice:list(1, 2, function() return by_attribute(draft, schema.references[reference]) end)),
    node("top", { dice:between(0, 3) }),
  })
end

local function some_variants(dice)
  return node("variants", { dice:maybe(0.7, word(dice:pick { "MATCHING", "BEST" })) })
end

--- `depth` is how many more levels of referenced content it may have.
local function content(draft, schema, depth)
  local dice, is_chosen = draft.dice, {}
  local function names(fields) return dice:chance(0.5) and {} or dice:several(1, 2, tables.keys(fields)) end
  local function references(named)
    local target = depth > 0 and dice:chance(0.6) and some_target(draft, schema, named)
    local chosen = #named == 1 and not is_chosen[named[1]] and dice:chance(0.6) and choices(draft, schema, named[1])
    if chosen then is_chosen[named[1]] = true end
    tables.append(named, chosen or {})
    return node("references", tables.append(named, target and content(draft, target, depth - 1) or {}))
  end
  local locales = node("dataInLanguage", dice:several(0, 2, values.LOCALES))
  if dice:chance(0.1) then
    return {
      node("attributes"), node("associatedData"), references({}), node("prices", { word("ALL") }),
      dice:maybe(0.7, locales),
    }
  end
  return dice:several(1, 3, {
    node("entityBody"),
    node("attributes", names(schema.attributes)),
    node("associatedData", names(schema.associated_data)),
    references(names(schema.references)),
    references(names(schema.references)),
    node("prices", { dice:maybe(0.5, word(dice:pick { "ALL", "NONE" })) }),
    locales,
    some_variants(dice),
    node("variants", { word("BEST") }),
  })
end

local function with_node_content(draft, name, references)
  local tree = draft.catalog[draft:target(draft.schema.references[references[1]] and references[1])]
  return node(name, tables.append(references, draft.dice:chance(0.3) and content(draft, tree.schema, 1) or {}))
end

local function statistics(draft, name)
  local dice, made = draft.dice, with_node_content(draft, "hierarchyStatistics", { name })
  local options = { dice:maybe(0.3, word("WHOLE_TREE")) }
  options[#options + 1] = dice:maybe(0.3, node("depth", { dice:between(1, 3) }))
  return node(made.name, tables.append({ name }, dice:shuffled(tables.append(options, tables.slice(made, 2)))))
end

local function tree_requirements(draft)
  local dice, made = draft.dice, {}
  local references = draft:tree_references()
  local counted = dice:maybe(0.6, draft.tree_reference) or dice:pick(references)
  if counted and dice:chance(0.3) then made[#made + 1] = statistics(draft, counted) end
  if draft.current_tree and dice:chance(0.4) then
    local tree = draft.catalog[draft.current_tree].schema
    made[#made + 1] = node("currentNode", dice:chance(0.3) and content(draft, tree, 1) or {})
  end
  if counted and dice:chance(0.15) then
    local alike = tables.filter(references, function(name) return draft:target(name) == draft:target(counted) end)
    made[#made + 1] = with_node_content(draft, "parentsOfType", dice:several(1, 2, alike))
  end
  if draft.schema.hierarchy and dice:chance(0.4) then made[#made + 1] = statistics(draft, draft.type) end
  if draft.schema.hierarchy and dice:chance(0.3) then made[#made + 1] = with_node_content(draft, "parents", {}) end
  return made
end

local function facet_summary(draft, named)
  local dice, arguments = draft.dice, {}
  local target = some_target(draft, draft.schema, named[1] and named or draft:faceted_references())
  arguments[#arguments + 1] = dice:maybe(0.6, word("IMPACT"))
  arguments[#arguments + 1] = dice:maybe(0.5, word("REFINED"))
  arguments[#arguments + 1] = dice:maybe(0.4, word("NO_ZEROS"))
  arguments[#arguments + 1] = dice:maybe(0.3, node("top", { dice:between(0, 3) }))
  arguments[#arguments + 1] = dice:maybe(0.3, node("countDescending"))
  arguments[#arguments + 1] = target and dice:chance(0.5) and by_attribute(draft, target) or nil
  if #named == 1 and dice:chance(0.4) then arguments[#arguments + 1] = filters.entity_having(draft, named[1]) end
  if #named == 1 and draft.schema.references[named[1]].group and dice:chance(0.6) then
    local groups = dice:several(0, 2, { 1, 2, 3, 4 })
    groups[#groups + 1] = dice:chance(0.4) and filters.entity_having(draft, named[1], false, true) or nil
    arguments[#arguments + 1] = node("inGroups", groups)
  end
  tables.append(arguments, target and dice:chance(0.3) and content(draft, target, 1) or {})
  return node("facetSummary", dice:shuffled(tables.append(arguments, named)))
end

local function facet_requirements(draft)
  local dice, made = draft.dice, {}
  for _, reference in ipairs(draft:faceted_references()) do
    local grouped = draft.schema.references[reference].group
    for _, relation in ipairs { "Conjunction", "Disjunction", "Negation", "Exclusivity" } do
      local groups = grouped and dice:several(0, 3, { 1, 2, 3, 4 }) or {}
      made[#made + 1] = dice:maybe(0.2, node("facetGroups" .. relation, tables.append({ reference }, groups)))
    end
  end
  if dice:chance(0.65) then return made end
  local named = dice:chance(0.4) and dice:several(1, 3, draft:faceted_references()) or {}
  local apart = named[2] and dice:chance(0.7) and table.remove(named)
  made[#made + 1] = facet_summary(draft, named)
  made[#made + 1] = apart and facet_summary(draft, { apart }) or nil
  return made
end

local function histograms(draft)
  local dice, made = draft.dice, {}
  local function buckets() return { dice:pick { 1, 2, 3, 5, 20 }, dice:maybe(0.4, word("EQUAL_COUNTS")) } end
  local names = dice:several(1, 2, draft:single_valued(true))
  if draft.slider and not tables.index_of(names, draft.slider) then names[1] = draft.slider end
  if names[1] and dice:chance(draft.slider and 0.7 or 0.15) then
    made[#made + 1] = node("attributeHistogram", tables.append(buckets(), names))
  end
  if draft.priced and dice:chance(0.35) then
    made[#made + 1] = node("priceHistogram", tables.append(buckets(), { dice:maybe(0.5, word("ALL_OFFERS")) }))
  end
  return made
end

local function counts(draft)
  return draft.dice:list(0, draft.dice:chance(0.2) and 3 or 0, function(index)
    return node("count", tables.append({ "count " .. index }, filters.beside(draft)))
  end)
end

local COUNTED_TYPES = { string = true, locale = true, currency = true, boolean = true, integer = true, decimal = true }

local function value_counts(draft)
  local dice = draft.dice
  local names = dice:several(1, 3, draft:attributes(draft.schema, function(definition)
    return definition.filterable and (COUNTED_TYPES[definition.type] or dice:chance(0.02))
  end))
  if draft.slider and not tables.index_of(names, draft.slider) then names[1] = draft.slider end
  if not names[1] or dice:chance(0.75) then return {} end
  return { node("attributeCounts", tables.append(names, { dice:maybe(0.4, node("top", { dice:between(0, 4) })) })) }
end

function requirements.new(draft)
  local dice, made = draft.dice, {}
  made[#made + 1] = dice:maybe(0.7, window(draft))
  local combination = dice:several(1, 2, tables.filter(draft:single_valued(), function(name)
    return not draft.schema.attributes[name].varies or dice:chance(0.03)
  end))
  made[#made + 1] = combination[1] and dice:maybe(0.12, node("distinct", combination))
  if draft.priced and dice:chance(0.35) then
    made[#made + 1] = node("useOfPrice", { word(dice:chance(0.7) and "WITHOUT_TAX" or "WITH_TAX") })
  end
  local shown = dice:chance(0.4) and content(draft, draft.schema, 2)
  tables.append(made, shown or { draft.priced and dice:maybe(0.6, node("prices")) or nil })
  made[#made + 1] = dice:maybe(0.2, some_variants(dice))
  made[#made + 1] = draft.discounted and node("referencePrice", values.lists(dice)) or nil
  made[#made + 1] = dice:maybe(0.2, node("freshness"))
  made[#made + 1] = dice:maybe(0.15, node("withUnpublished"))
  for _, more in ipairs { tree_requirements, facet_requirements, histograms, counts, value_counts } do
    tables.append(made, more(draft))
  end
  return dice:shuffled(made)
end

return requirements
