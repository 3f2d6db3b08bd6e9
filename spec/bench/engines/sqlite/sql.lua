-- Writes SQL text, and turns the catalog's values into what the tables hold: integers and strings.
local sql = {
  -- The open ends of a range.
  LOWEST = -2 ^ 53,
  HIGHEST = 2 ^ 53,
}

--- Replaces each `$name` in `template`.
function sql.fill(template, values)
  return (template:gsub("%$([%w_]+)", function(name)
    return assert(values[name], name)
  end))
end

function sql.literal(value)
  if type(value) == "string" then
    return "'" .. value:gsub("'", "''") .. "'"
  end
  return ("%.17g"):format(value)
end

function sql.literals(values)
  local texts = {}
  for i, value in ipairs(values) do
    texts[i] = sql.literal(value)
  end
  return table.concat(texts, ", ")
end

--- Joins conditions with `and`, leaving out those that are nil or false.
function sql.all(...)
  local tests = {}
  for i = 1, select("#", ...) do
    tests[#tests + 1] = select(i, ...) or nil
  end
  return #tests == 0 and "true" or table.concat(tests, " and ")
end

--- A decimal in its smallest unit. Reading it with an exponent avoids a rounded multiplication.
function sql.scaled(decimal, places)
  return tonumber(decimal .. "e" .. places)
end

function sql.decimal(scaled, places)
  return ("%." .. places .. "f"):format(scaled / 10 ^ places)
end

local function days_since_1970(year, month, day)
  if month <= 2 then
    year, month = year - 1, month + 12
  end
  local leap_days = math.floor(year / 4) - math.floor(year / 100) + math.floor(year / 400)
  return 365 * year + leap_days + math.floor((153 * (month - 3) + 2) / 5) + day - 719469
end

--- A datetime as milliseconds since 1970.
function sql.instant(text)
  local year, month, day, hour, minute, second, zone = text:match "^(%d+)-(%d+)-(%d+)T(%d+):(%d+):([%d.]+)(.*)"
  local sign, zone_hour, zone_minute = zone:match "^([+-])(%d+):(%d+)"
  local offset = sign and tonumber(sign .. "1") * (zone_hour * 60 + zone_minute) or 0
  local minutes = (days_since_1970(tonumber(year), tonumber(month), tonumber(day)) * 24 + hour) * 60 + minute - offset
  return minutes * 60000 + sql.scaled(second, 3)
end

--- What a column holds for one value, or one end of a range, of the given type.
function sql.stored(value, type_name, places)
  if type_name == "integer" then
    return tonumber(value)
  elseif type_name == "decimal" then
    return sql.scaled(value, places)
  elseif type_name == "datetime" then
    return sql.instant(value)
  elseif type_name == "boolean" then
    return value and 1 or 0
  end
  return value
end

return sql
