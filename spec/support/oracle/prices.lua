-- Which prices count under a query, and what an entity sells for.
local number = require "spec.support.oracle.number"
local syntax = require "spec.support.oracle.syntax"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local prices = {}

--- The prices that fit the query's currency, lists and moment, sellable or not.
function prices.fitting(scope, entity)
  return tables.filter(entity.prices, function(price)
    return (not scope.currency or price.currency == scope.currency)
      and (not scope.lists or tables.index_of(scope.lists, price.list))
      and (not scope.moment or value.overlaps("datetime", price.validity or {}, scope.moment, scope.moment))
  end)
end

function prices.usable(scope, entity)
  return tables.filter(prices.fitting(scope, entity), function(price) return price.sellable end)
end

function prices.need_context(scope)
  syntax.need(scope.currency and scope.lists, "prices need a currency and price lists")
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

local function offers(scope, entity)
  local by_priority = tables.sorted(prices.usable(scope, entity), function(price)
    return { tables.index_of(scope.lists, price.list), price.id }
  end)
  if entity.price_handling == "NONE" or #by_priority == 0 then return { by_priority[1] } end
  local winners = {}
  for _, price in ipairs(by_priority) do
    winners[price.inner_record or 0] = winners[price.inner_record or 0] or price
  end
  if entity.price_handling == "SUM" then return { sum(scope, tables.values(winners)) } end
  return tables.values(winners)
end

--- Comparable with the bounds of `priceBetween`, and with the keys of other offers.
function prices.key(scope, offer)
  return number.key(offer[scope.amount])
end

--- A function that gives an entity's offers within every `priceBetween` among `constraints`, the lowest first.
function prices.offers_within(scope, constraints)
  prices.need_context(scope)
  local ranges = tables.map(syntax.named(constraints, "priceBetween"), function(node)
    return { low = syntax.bound("decimal", node[1]), high = syntax.bound("decimal", node[2]) }
  end)
  return function(entity)
    local within = tables.filter(offers(scope, entity), function(offer)
      local key = prices.key(scope, offer)
      return tables.all(ranges, function(range) return key >= (range.low or key) and key <= (range.high or key) end)
    end)
    return tables.sorted(within, function(offer) return { prices.key(scope, offer), offer.inner_record or 0 } end)
  end
end

--- A function that gives the first of those, if there is one.
function prices.lowest_offer(scope, constraints)
  local offers_of = prices.offers_within(scope, constraints)
  return function(entity) return offers_of(entity)[1] end
end

local function all_constraints(scope)
  return tables.append(tables.with(scope.fixed), scope.user)
end

--- A function that gives the offer at which an entity is shown and sorted.
function prices.selling(scope)
  return prices.lowest_offer(scope, all_constraints(scope))
end

--- The `selling_price` of a record.
function prices.shown(scope, entity)
  local within = prices.offers_within(scope, all_constraints(scope))(entity)
  local lowest = within[1]
  if not lowest then return nil end
  local shown = {
    currency = scope.currency, with_tax = lowest.with_tax, without_tax = lowest.without_tax, list = lowest.list,
  }
  if entity.price_handling ~= "FIRST_OCCURRENCE" then return shown end
  local top = prices.key(scope, within[#within])
  local highest = tables.filter(within, function(offer) return prices.key(scope, offer) == top end)[1]
  shown.inner_record = lowest.inner_record
  shown.highest = { with_tax = highest.with_tax, without_tax = highest.without_tax }
  return shown
end

return prices
