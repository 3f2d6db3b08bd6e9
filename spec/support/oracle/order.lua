-- Ordering, `distinct` and paging.
local collation = require "spec.support.oracle.collation"
local filter = require "spec.support.oracle.filter"
local having = require "spec.support.oracle.having"
local hierarchy = require "spec.support.oracle.hierarchy"
local prices = require "spec.support.oracle.prices"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local order = {}

--- A criterion has `descending`, and `key(item)`, which is nil for an item without the value.
--- This one takes the best value among an item's holders, such as its variants or its references.
function order.attribute_criterion(scope, node, owner, holders_of)
  local definition = scope:attribute(owner, node[1], "sortable")
  local descending = node.name == "descending"
  local function key_of(item)
    if definition.type == "string" and (definition.localized or definition.natural) then
      return collation.key(item, definition.localized and scope.language or "neutral", definition.natural)
    end
    return value.key(definition.type, item)
  end
  return {
    descending = descending,
    key = function(stored)
      local keys = {}
      for _, holder in ipairs(holders_of(stored)) do
        tables.append(keys, tables.map(value.items(holder, node[1], definition, scope.language), key_of))
      end
      table.sort(keys)
      return keys[descending and #keys or 1]
    end,
  }
end

--- A criterion that reads the offer at which a match sells.
local function offer_criterion(scope, descending, key_of)
  local selling = prices.selling(scope)
  return {
    descending = descending,
    key = function(match)
      local offer = selling(match.variants)[1]
      return offer and key_of(offer)
    end,
  }
end

local function listed_first(keys)
  return { key = function(match) return tables.index_of(keys, match.pk) end }
end

--- Each gives the criteria for matches that an ordering stands for.
local CRITERIA = {}

function CRITERIA.ascending(scope, node)
  return { order.attribute_criterion(scope, node, scope.schema, function(match) return match.variants end) }
end

function CRITERIA.priceAscending(scope, node)
  return { offer_criterion(scope, node.name == "priceDescending", function(offer) return prices.key(scope, offer) end) }
end

CRITERIA.descending, CRITERIA.priceDescending = CRITERIA.ascending, CRITERIA.priceAscending

function CRITERIA.discountDescending(scope)
  prices.need_reference(scope)
  return { offer_criterion(scope, true, function(offer) return offer.discount end) }
end

function CRITERIA.referenceAttribute(scope, node)
  local owner, references_of = scope:reference(node[1]), hierarchy.passing_references(scope, node[1])
  return tables.map(syntax.children(node), function(inner)
    return order.attribute_criterion(scope, inner, owner, function(match) return references_of(match.product) end)
  end)
end

function CRITERIA.first(scope, node)
  local passes = filter.all_of(scope, having.filters(scope, node), scope.schema)
  return { { key = function(match) return tables.any(match.variants, passes) and 0 or 1 end } }
end

function CRITERIA.keyOrder(_, node)
  return { listed_first(node) }
end

function CRITERIA.random(_, _, shuffle)
  return { listed_first(shuffle) }
end

--- The items by the criteria, and then by their `pk`.
function order.by(criteria, items)
  local rows = tables.map(items, function(stored)
    local row = { entity = stored }
    for index, criterion in ipairs(criteria) do row[index] = criterion.key(stored) end
    return row
  end)
  table.sort(rows, function(a, b)
    for index, criterion in ipairs(criteria) do
      if a[index] ~= b[index] then
        if a[index] == nil or b[index] == nil then return b[index] == nil end
        if criterion.descending then return a[index] > b[index] end
        return a[index] < b[index]
      end
    end
    return a.entity.pk < b.entity.pk
  end)
  return tables.map(rows, function(row) return row.entity end)
end

--- `shuffle` lists the keys that `random()` puts first, in their order.
function order.sorted(scope, result, shuffle)
  local criteria = {}
  for _, node in ipairs(scope.orderings) do
    tables.append(criteria, syntax.need(CRITERIA[node.name], "not an ordering")(scope, node, shuffle))
  end
  return order.by(criteria, result)
end

function order.distinct(scope, sorted)
  local names = scope:requirement("distinct")
  if not names then return sorted end
  local definitions = tables.map(names, function(name) return scope:single_valued(name) end)
  syntax.need(not tables.any(definitions, function(definition) return definition.varies end), "distinct on what varies")
  local seen = {}
  return tables.filter(sorted, function(match)
    local combination = ""
    for index, definition in ipairs(definitions) do
      local item = value.items(match.product, names[index], definition, scope.language)[1]
      local text = item == nil and "missing" or ("%q"):format(value.key(definition.type, item))
      combination = combination .. text .. ","
    end
    local is_first = not seen[combination]
    seen[combination] = true
    return is_first
  end)
end

--- The matches to show, and the response's `page` or `strip` part.
function order.window(scope, kept)
  local strip = scope:requirement("strip")
  if strip then
    local offset, limit = strip[1], strip[2]
    syntax.need(offset >= 0 and limit >= 0, "a negative strip")
    return tables.slice(kept, offset + 1, offset + limit), { strip = { offset = offset, limit = limit } }
  end
  local page = scope:requirement("page") or { 1, 20 }
  local number, size = page[1], page[2]
  syntax.need(number >= 1 and size >= 0, "a page below 1")
  local last = size == 0 and 1 or math.max(1, math.ceil(#kept / size))
  local shown = tables.slice(kept, (number - 1) * size + 1, number * size)
  return shown, { page = { number = number, size = size, last = last } }
end

return order
