-- Random values of every type. Most come from small pools of awkward ones, so that ties and exact hits are common.
local number = require "spec.support.oracle.number"
local tables = require "spec.support.oracle.tables"
local value = require "spec.support.oracle.value"

local values = {}

values.LOCALES = { "de", "sv-SE", "en-US" }
values.CURRENCIES = { "EUR", "USD" }
values.PRICE_LISTS = { "basic", "vip", "sale", "b2b" }

-- Longer than a storage key, and alike until their last byte.
local LONG = ("long "):rep(110)

local STRINGS = {
  "", " ", "a", "A", "ab", "abc", "b", "ba", "a*", "a?", "a\\", "it's", '"a"', "@a", "a\nb", "a\0b", "// a", "é", "€",
  "～", "😀", "eight by", "eight byte", "eight bytes", LONG, LONG .. "a", LONG .. "b",
}
local FRAGMENTS = { "", "a", "A", "b", "ab", "*", "?", "\\", "'", "ä", "é", "1", "eight byt", LONG, "g a" }
local LETTERS = { "a", "A", "ä", "Ä", "b", "B", "o", "ö", "Ö", "z", "Z" }
local NUMERALS = { "0", "1", "2", "9", "10", "007", "100", " " }
local EXTREME_INTEGERS = {
  "-9223372036854775808", "-9007199254740993", "-2147483649", "4294967296", "9007199254740992", "9007199254740993",
  "9223372036854775807",
}
local DATES = { "1969-12-31", "2020-01-01", "2024-02-29", "2024-03-01", "2199-12-31" }
local TIMES = { "00:00:00", "00:30:00", "12:00:00.001", "12:00:00.125", "23:30:00", "23:59:59" }
local OFFSETS = { "+00:00", "+00:00", "+01:00", "-05:30" }

--- Each takes the dice and the attribute's definition.
local SCALARS = {}

function SCALARS.string(dice, definition)
  if definition.localized or definition.natural then
    return table.concat(dice:list(0, dice:pick { 2, 3, 12 }, function()
      return dice:pick(dice:chance(definition.natural and 0.5 or 0.1) and NUMERALS or LETTERS)
    end))
  end
  return dice:chance(0.8) and dice:pick(STRINGS) or "a" .. dice:between(1, 3000)
end

function SCALARS.integer(dice, definition)
  if definition.extreme and dice:chance(0.3) then return number.integer(dice:pick(EXTREME_INTEGERS)) end
  return dice:chance(0.7) and dice:between(-3, 8) or dice:between(-500, 70000)
end

function SCALARS.decimal(dice, definition)
  local places = dice:between(0, math.min(definition.places, 2))
  return number.from_units(dice:chance(0.7) and dice:between(-2, 6) * 5 or dice:between(-900, 90000), places)
end

function SCALARS.boolean(dice) return dice:chance(0.5) end
function SCALARS.date(dice) return dice:pick(DATES) end
function SCALARS.time(dice) return dice:pick(TIMES) end
function SCALARS.local_datetime(dice) return dice:pick(DATES) .. "T" .. dice:pick(TIMES) end
function SCALARS.datetime(dice) return SCALARS.local_datetime(dice) .. dice:pick(OFFSETS) end
function SCALARS.locale(dice) return dice:pick(values.LOCALES) end
function SCALARS.currency(dice) return dice:pick(values.CURRENCIES) end

--- Two values of a type that is no range, the lower first.
function values.interval(dice, definition)
  local from, to = values.item(dice, definition), values.item(dice, definition)
  if value.key(definition.type, from) > value.key(definition.type, to) then return to, from end
  return from, to
end

--- One value; for an array attribute, one element.
function values.item(dice, definition)
  local end_type = value.end_type(definition.type)
  if not end_type then return SCALARS[definition.type](dice, definition) end
  local from, to = values.interval(dice, tables.with(definition, { type = end_type }))
  return dice:pick { { from = from, to = to }, { from = from, to = to }, { from = from }, { to = to } }
end

--- An attribute's value, in any of the forms that a write takes.
function values.written(dice, definition)
  local function item()
    local plain = values.item(dice, definition)
    if definition.type == "decimal" and dice:chance(0.2) then return tonumber(plain) end
    if definition.type == "integer" and dice:chance(0.1) then return number.fixed(plain) end
    return plain
  end
  if definition.array then return dice:list(0, 3, item) end
  return item()
end

--- Price lists for a query to name.
function values.lists(dice)
  return dice:several(1, 5, tables.append({ "unknown" }, values.PRICE_LISTS))
end

--- A piece of text for `contains`, `startsWith` and `endsWith`.
function values.fragment(dice)
  return dice:pick(FRAGMENTS)
end

function values.pattern(dice)
  return table.concat(dice:list(0, 4, function() return dice:pick { "%", "%", "_", "\\%", values.fragment(dice) } end))
end

--- Any JSON, for associated data.
function values.document(dice, depth)
  depth = depth or 2
  local kind = dice:between(1, depth > 0 and 5 or 3)
  if kind == 4 then return dice:list(0, 2, function() return values.document(dice, depth - 1) end) end
  if kind == 5 then return { [dice:pick(STRINGS)] = dice:maybe(0.7, values.document(dice, depth - 1)) } end
  return dice:pick { dice:pick(STRINGS), dice:between(-5, 5), 123456789012345, 0.5, true, false }
end

return values
