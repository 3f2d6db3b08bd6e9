-- Which prices count under a query, what a variant sells for, and at what discount.
-- spec/catalog/rules/offers_spec.lua holds this and the rule's other forms to one table of cases.
local number = require "spec.support.oracle.number"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local prices = {}

local function in_lists(scope, lists, entity)
  return tables.filter(entity.prices, function(price)
    return (not scope.currency or price.currency == scope.currency)
      and (not lists or tables.index_of(lists, price.list))
      and (not scope.moment or value.overlaps("datetime", price.validity or {}, scope.moment, scope.moment))
  end)
end

--- The prices that fit the query's currency, lists and moment, sellable or not.
function prices.fitting(scope, entity)
  return in_lists(scope, scope.lists, entity)
end

function prices.usable(scope, variant)
  return tables.filter(prices.fitting(scope, variant), function(price) return price.sellable end)
end

function prices.need_context(scope)
  syntax.need(scope.currency and scope.lists, "prices need a currency and price lists")
end

function prices.need_reference(scope)
  prices.need_context(scope)
  syntax.need(scope.reference_lists, "a discount needs referencePrice")
end

--- Comparable with the bounds of `priceBetween`, and with the keys of other offers.
function prices.key(scope, offer)
  return number.key(offer[scope.amount])
end

local function amounts(price)
  return { with_tax = price.with_tax, without_tax = price.without_tax }
end

local function sum(scope, parts)
  local total = {}
  for _, amount in ipairs { "with_tax", "without_tax" } do
    local units = 0
    for _, part in ipairs(parts) do units = units + number.units(part[amount]) end
    total[amount] = number.from_units(units, scope.schema.price_places)
  end
  return total
end

local function has_own_prices(variant)
  return variant.id and variant.price_handling == "FIRST_OCCURRENCE"
end

--- The candidates for each offer or part of a set, by its inner record, and each in the order in which they win.
local function contests(variant, lists, candidates)
  local by_record = {}
  for _, price in ipairs(tables.sorted(candidates, function(price)
    return { tables.index_of(lists, price.list), has_own_prices(variant) and price.inner_record and 0 or 1, price.id }
  end)) do
    local record = variant.price_handling ~= "NONE" and price.inner_record or 0
    if has_own_prices(variant) then record = variant.id end
    by_record[record] = tables.append(by_record[record] or {}, { price })
  end
  return by_record
end

local function winner(scope, contest)
  local best = contest[1]
  for index, price in ipairs(scope.lowest_wins and contest or {}) do
    local wins_its_list = index == 1 or contest[index - 1].list ~= price.list
    if wins_its_list and prices.key(scope, price) < prices.key(scope, best) then best = price end
  end
  return best
end

--- Gives the offer its `discount` in hundredths of a percent, or takes away a `reference` that is not higher.
local function compared(scope, offer)
  local full, paid = number.units(offer.reference[scope.amount]), number.units(offer[scope.amount])
  offer.discount = full > paid and full > 0 and math.floor((full - paid) * 10000 / full) or nil
  offer.reference = offer.discount and offer.reference
  return offer
end

--- A variant has one offer at most. Only an entity without variants can have more.
local function worked_out_offers(scope, variant)
  local lists = scope.reference_lists or {}
  local references = contests(variant, lists, in_lists(scope, lists, variant))
  local candidates = contests(variant, scope.lists, prices.usable(scope, variant))
  local parts = tables.map(tables.keys(candidates), function(record)
    local price = winner(scope, candidates[record])
    return tables.with(amounts(price), {
      list = price.list,
      inner_record = has_own_prices(variant) and variant.id or price.inner_record,
      reference = amounts(references[record] and references[record][1] or price),
    })
  end)
  if variant.price_handling == "SUM" and parts[1] then
    local reference = sum(scope, tables.map(parts, function(part) return part.reference end))
    parts = { tables.with(sum(scope, parts), { reference = reference }) }
  end
  return tables.map(parts, function(offer) return compared(scope, offer) end)
end

local function offers(scope, variant)
  scope.offers[variant] = scope.offers[variant] or worked_out_offers(scope, variant)
  return scope.offers[variant]
end

--- A function that gives the offers of some variants of one product that lie within every price range among
--- `constraints`, the lowest first.
function prices.offers_within(scope, constraints)
  prices.need_context(scope)
  local ranges = tables.map(tables.filter(constraints, syntax.is_price_range), function(node)
    local first = syntax.bound("decimal", node[1])
    if node.name == "priceAbove" then return { low = first, left_out = first } end
    if node.name == "priceBelow" then return { high = first, left_out = first } end
    return { low = first, high = syntax.bound("decimal", node[2]) }
  end)
  local function is_within(offer)
    local key = prices.key(scope, offer)
    return tables.all(ranges, function(range)
      return key >= (range.low or key) and key <= (range.high or key) and key ~= range.left_out
    end)
  end
  return function(variants)
    local within = {}
    for _, variant in ipairs(has_own_prices(variants[1]) and variants or { variants[1] }) do
      tables.append(within, tables.filter(offers(scope, variant), is_within))
    end
    return tables.sorted(within, function(offer) return { prices.key(scope, offer), offer.inner_record or 0 } end)
  end
end

--- The same for the query's own ranges. A match is shown and sorted at the first of these offers.
function prices.selling(scope)
  return prices.offers_within(scope, tables.append(tables.with(scope.fixed), scope.user))
end

local function shown(scope, offer)
  return offer and tables.with(amounts(offer), {
    currency = scope.currency,
    list = offer.list,
    reference = offer.reference,
    discount = offer.discount and number.from_units(offer.discount, 2),
  })
end

--- The `selling_price` of a record.
function prices.of_match(scope, match)
  local within = prices.selling(scope)(match.variants)
  local selling = shown(scope, within[1])
  if not selling or match.product.price_handling ~= "FIRST_OCCURRENCE" then return selling end
  local top = prices.key(scope, within[#within])
  selling.inner_record = within[1].inner_record
  selling.highest = amounts(tables.filter(within, function(offer) return prices.key(scope, offer) == top end)[1])
  return selling
end

--- The `selling_price` of one of a record's `variants()`.
function prices.of_variant(scope, variant)
  return shown(scope, offers(scope, variant)[1])
end

return prices
