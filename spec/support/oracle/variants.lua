-- What filters are tested on. A variant is a copy of its product with its own values in place, and with `id`, `own`
-- (what was written on it), `product` and `siblings`. An entity without variants has one such copy, with no `id`.
local tables = require "spec.support.oracle.tables"

local variants = {}

local function references_of(stored, own)
  local inherited = tables.filter(stored.references, function(reference)
    return not tables.any(own, function(its) return its.name == reference.name and its.group == reference.group end)
  end)
  return tables.sorted(tables.append(inherited, own), function(its) return { its.name, its.pk, its.group or 0 } end)
end

local function prices_of(stored, id)
  if stored.price_handling ~= "FIRST_OCCURRENCE" then return stored.prices end
  return tables.filter(stored.prices, function(price) return (price.inner_record or id) == id end)
end

--- `compute`, remembered for as long as its argument lives. Entities and committed collections never change.
local function remembered(compute)
  local known = setmetatable({}, { __mode = "k" })
  return function(argument)
    known[argument] = known[argument] or compute(argument)
    return known[argument]
  end
end

local values_of_variants = remembered(function(stored)
  return tables.map(stored.variants, function(own)
    return {
      attributes = tables.with(stored.attributes, own.attributes),
      references = references_of(stored, own.references or {}),
      prices = prices_of(stored, own.id),
    }
  end)
end)

function variants.of(stored)
  local all = {}
  for index, values in ipairs(stored.variants and values_of_variants(stored) or { stored }) do
    local own = stored.variants and stored.variants[index]
    all[index] = {
      pk = stored.pk, localized = stored.localized, price_handling = stored.price_handling,
      attributes = values.attributes, references = values.references, prices = values.prices,
      id = own and own.id, own = own, product = stored, siblings = all,
    }
  end
  return all
end

--- The variants of all the entities of a collection, by key.
variants.in_collection = remembered(function(collection)
  local all = {}
  for _, stored in ipairs(tables.values(collection.entities)) do tables.append(all, variants.of(stored)) end
  return all
end)

--- A *match* for each product that has some of the variants `passed`: its `pk`, the `product`, and those `variants`.
function variants.matches(passed)
  local matches, last = tables.list(), nil
  for _, variant in ipairs(passed) do
    if not last or last.pk ~= variant.pk then
      last = { pk = variant.pk, product = variant.product, variants = {} }
      matches[#matches + 1] = last
    end
    table.insert(last.variants, variant)
  end
  return matches
end

--- The match without its sold-out variants, unless it has no others.
function variants.prefer_stock(schema, match)
  local stock = schema.attributes.in_stock or {}
  local stocked = tables.filter(match.variants, function(variant) return variant.attributes.in_stock == true end)
  return stock.varies and stocked[1] and tables.with(match, { variants = stocked }) or match
end

--- Where the values of an entity are written: on itself, and on each variant.
function variants.as_written(stored)
  return tables.append({ stored }, stored.variants or {})
end

--- Every reference that is written on an entity or on one of its variants.
function variants.named_references(stored)
  if not stored.variants then return stored.references end
  local references = {}
  for _, holder in ipairs(variants.as_written(stored)) do tables.append(references, holder.references or {}) end
  return references
end

return variants
