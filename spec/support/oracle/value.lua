-- Attribute values: which ones a definition accepts, the form a read gives, and how they compare.
local number = require "spec.support.oracle.number"
local tables = require "spec.support.oracle.tables"
local time = require "spec.support.oracle.time"

local value = {}

local BELOW_ALL, ABOVE_ALL = " ", "~"

local function text_key(text)
  return type(text) == "string" and text or nil
end

local function time_key(parse)
  return tables.memoize(function(text) return text_key(text) and parse(text) end)
end

local KEYS = {
  string = text_key,
  locale = text_key,
  currency = text_key,
  integer = number.key,
  decimal = number.key,
  boolean = function(flag) return ({ [false] = 0, [true] = 1 })[flag] end,
  date = time_key(time.date),
  time = time_key(time.time),
  local_datetime = time_key(time.local_datetime),
  datetime = time_key(time.datetime),
}

--- The type of a range's ends; false for a type that is no range.
value.end_type = tables.memoize(function(type_name)
  return type_name:match("^(.*)_range$") or false
end)

--- Something that `<` and `==` compare as the contract compares `item`; nil if it is not of that type.
--- Ranges compare by `from`, then by `to`.
function value.key(type_name, item)
  local end_type = value.end_type(type_name)
  if not end_type then return KEYS[type_name](item) end
  if type(item) ~= "table" then return nil end
  local function end_key(bound)
    return bound and number.key(end_type == "datetime" and KEYS.datetime(bound) or bound)
  end
  return (end_key(item.from) or BELOW_ALL) .. (end_key(item.to) or ABOVE_ALL)
end

--- Whether the range from `low` to `high` shares a point with `range`. `low` and `high` are keys; nil is open.
function value.overlaps(end_type, range, low, high)
  if low and high and low > high then return false end
  return (not range.from or not high or value.key(end_type, range.from) <= high)
    and (not range.to or not low or value.key(end_type, range.to) >= low)
end

local stored_item

local function stored_range(end_type, places, range)
  if type(range) ~= "table" or tables.is_list(range) then return nil end
  local stored = {}
  for side, bound in pairs(range) do
    stored[side] = stored_item(end_type, places, bound)
    if not stored[side] then return nil end
  end
  if stored.from and stored.to and value.key(end_type, stored.from) > value.key(end_type, stored.to) then return nil end
  return stored
end

function stored_item(type_name, places, item)
  if value.end_type(type_name) then return stored_range(value.end_type(type_name), places, item) end
  if type_name == "integer" then return number.integer(item) end
  if type_name == "decimal" then return number.fixed(item, places) end
  if value.key(type_name, item) == nil then return nil end
  return item
end

--- `written` as a read gives it back, or nil if the attribute cannot hold it.
function value.stored(definition, written)
  if not definition.array then return stored_item(definition.type, definition.places, written) end
  if not tables.is_list(written) then return nil end
  local items = tables.map(written, function(item) return stored_item(definition.type, definition.places, item) end)
  return #items == #written and items or nil
end

--- The values that a holder (an entity or a reference) has for an attribute: none, one, or an array's elements.
function value.items(holder, name, definition, locale)
  if definition.localized then holder = holder.localized[locale] end
  local stored = holder and holder.attributes and holder.attributes[name]
  if stored == nil then return {} end
  return definition.array and stored or { stored }
end

return value
