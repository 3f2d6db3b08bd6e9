-- Turns the literals of a query into what a field's type takes, without letting the server round or reinterpret them.
local decimal = require "vitrine.decimal"

local literals = {}

local ISO = "strict_date_optional_time_nanos"

local BOUNDS = {
  byte = { "-128", "127" }, short = { "-32768", "32767" }, integer = { "-2147483648", "2147483647" },
  long = { "-9223372036854775808", "9223372036854775807" }, unsigned_long = { "0", "18446744073709551615" },
}

---@class vitrine.attach.Literal
---@field value any for JSON. For an integer field it is rounded down, into the field's range
---@field above boolean? the literal is above that value
---@field below boolean? the literal is below it, which is then the lowest that the field can have
---@field format string? of a date that is not in the field's own

local function number_of(node)
  local is_number, number = pcall(decimal, node.text)
  return (node.kind == "number" or node.kind == "string") and is_number and number or nil
end

local converters = {}

function converters.string(node)
  return node.kind ~= "null" and node.kind ~= "word" and { value = node.text }
end

function converters.ip(node)
  return node.kind == "string" and node.text:find("^[%x:.]+$") and { value = node.text }
end

function converters.boolean(node)
  return (node.text == "true" or node.text == "false") and { value = node.text == "true" }
end

function converters.decimal(node)
  local number = number_of(node)
  return number and { value = number }
end

function converters.integer(node, field)
  local number = number_of(node)
  local lowest, highest = decimal(BOUNDS[field.mapped][1]), decimal(BOUNDS[field.mapped][2])
  local whole = number and number:round(0, "floor")
  return number and (whole < lowest and { value = lowest, below = true }
    or { value = whole > highest and highest or whole, above = number > whole or whole > highest })
end

--- A datetime with an offset means the same in any format. Other text, and a number, is in the field's own.
function converters.datetime(node, field)
  local text = node.text:gsub("%[.*%]$", "")
  local fraction = text:match("^%d%d%d%d%-%d%d%-%d%d[T ]%d%d:%d%d:%d%d%.(%d+)") or ""
  if fraction:sub(field.mapped == "date" and 4 or 10):find("[1-9]") or text:find("^now")
    or text:find("||", 1, true) then
    return nil -- finer than the field, or date math
  elseif text:find("^%d%d%d%d%-%d%d%-%d%d[Tt ]%d%d:%d%d") and text:find("[Zz+-][%d:]*$", 17) then
    local whole = text:upper():gsub(" ", "T"):gsub("^(.............:%d%d)([Z+-])", "%1:00%2")
    -- The server takes what a bound leaves out for its highest value.
    return { value = whole:gsub("^(.............:%d%d:%d%d)([Z+-])", "%1.000%2"), format = ISO }
  elseif node.kind == "moment" then
    return text:find("^%d%d%d%d%-%d%d%-%d%d$") and { value = text, format = "strict_date" }
  end
  return (node.kind == "string" or node.kind == "number") and { value = text }
end

local EXPECTED = {
  string = "a string", ip = "an IP address", boolean = "true or false", decimal = "a number", integer = "a number",
  datetime = "a date, a datetime with an offset and no finer than the field, or text in the field's format",
}

---@param resolver vitrine.attach.Resolver
---@param constraint vitrine.core.Node
---@param node vitrine.core.Node
---@param field vitrine.attach.Field
---@return vitrine.attach.Literal
function literals.convert(resolver, constraint, node, field)
  local is_value = node.kind ~= "range" and node.kind ~= "keys"
  return is_value and converters[field.type](node, field)
    or resolver:reject_value(constraint, node, ("%s for '%s'"):format(EXPECTED[field.type], field.name))
end

--- Its length as Java counts it, which is what `ignore_above` limits.
---@param text string
---@return integer
function literals.length(text)
  return select(2, text:gsub("[^\128-\191]", "")) + select(2, text:gsub("[\240-\247]", ""))
end

return literals
