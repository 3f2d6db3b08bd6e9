-- How long an answer that depends on "now" stays right.
local entity = require "spec.support.oracle.entity"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"
local value = require "spec.support.oracle.value"
local variants = require "spec.support.oracle.variants"

local freshness = {}

--- All that has the attributes of `owner`, which is a schema or one of its references.
local function holders_of(catalog, owner)
  local holders = {}
  for _, collection in pairs(catalog) do
    if collection.schema == owner then return variants.in_collection(collection) end
    for name, definition in pairs(collection.schema.references) do
      for _, stored in pairs(definition == owner and collection.entities or {}) do
        tables.append(holders, entity.references(stored, name))
      end
    end
  end
  return holders
end

local function watched_ranges(scope)
  local ranges = {}
  for type_name in pairs(scope.prices_are_of_now and scope.priced_types or {}) do
    for _, stored in pairs(scope.catalog[type_name].entities) do
      tables.append(ranges, tables.map(stored.prices, function(price) return price.validity end))
    end
  end
  for _, tested in ipairs(scope.tested_for_now) do
    local definition = tested.owner.attributes[tested.name]
    for _, holder in ipairs(holders_of(scope.catalog, tested.owner)) do
      tables.append(ranges, value.items(holder, tested.name, definition, scope:language_of(tested.owner)))
    end
  end
  return ranges
end

--- In seconds since 1970; nil if time alone changes nothing. Ask once the rest of the query has been answered.
function freshness.valid_until(scope)
  local last_seconds = {}
  for _, range in ipairs(watched_ranges(scope)) do
    last_seconds[#last_seconds + 1] = range.from and math.ceil(time.datetime(range.from) / 1000) - 1
    last_seconds[#last_seconds + 1] = range.to and math.floor(time.datetime(range.to) / 1000)
  end
  local ahead = tables.filter(last_seconds, function(second) return second * 1000 >= time.now() end)
  table.sort(ahead)
  return ahead[1]
end

return freshness
