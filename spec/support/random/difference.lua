-- Finds and words the first place where the library's answer departs from the oracle's.
local tables = require "spec.support.oracle.tables"
local vitrine = require "vitrine"

local difference = {}

--- A value of the oracle's as the library takes it: a copy with its lists marked the library's way.
function difference.for_library(expected)
  return tables.copy(expected, vitrine.array)
end

local function shown(item)
  local text = item == nil and "nothing" or vitrine.encode(item)
  return #text > 600 and text:sub(1, 600) .. "…" or text
end

local function is_library_list(actual)
  return actual[1] ~= nil or next(actual) == nil and vitrine.encode(actual) == "[]"
end

--- nil if the two are alike, down to `[]` against `{}` and 1 against 1.0.
function difference.first(expected, actual, path)
  if type(expected) == "table" and type(actual) == "table" and tables.is_list(expected) == is_library_list(actual) then
    for _, key in ipairs(tables.keys(tables.with(expected, actual))) do
      local step = type(key) == "number" and "[" .. key .. "]" or "." .. key
      local found = difference.first(expected[key], actual[key], path .. step)
      if found then return found end
    end
    return nil
  end
  if expected == actual and tostring(expected) == tostring(actual) then return nil end
  return ("%s: expected %s, got %s"):format(path, shown(difference.for_library(expected)), shown(actual))
end

return difference
