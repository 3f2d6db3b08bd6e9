-- Text and numbers, made fit for a terminal.
local core = require "vitrine.core"
local sorted_keys = require "vitrine.sorted_keys"

local text = {}

--- Matches one character of UTF-8.
text.CHARACTER = "[^\128-\191][\128-\191]*"

--- Spells out, as JSON does, every character that a terminal would obey rather than show.
---@param raw string
---@return string
function text.escape(raw)
  return assert(core.escape_text(raw))
end

--- The same, keeping line breaks.
---@param raw string
---@return string
function text.escape_lines(raw)
  return (raw:gsub("[^\n]+", text.escape))
end

--- Shortens escaped text to `width` columns, with an ellipsis where it was cut.
---@param shown string
---@param width number
---@return string
function text.cut(shown, width)
  if core.text_width(shown) <= width then
    return shown
  end
  local kept, used = {}, 1
  for character in shown:gmatch(text.CHARACTER) do
    used = used + core.text_width(character)
    if used > width then
      break
    end
    kept[#kept + 1] = character
  end
  return table.concat(kept) .. "…"
end

--- Every digit of a whole number, where LuaJIT's `tostring` would round a long one.
---@param number number
---@return string
function text.integer(number)
  return ("%.0f"):format(number)
end

--- A count with its thousands set apart: 11,644.
---@param count number
---@return string
function text.grouped(count)
  return (text.integer(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

---@param count number
---@param singular string
---@param plural? string if it is not the singular and an s
---@return string
function text.count(count, singular, plural)
  return text.grouped(count) .. " " .. (count == 1 and singular or plural or singular .. "s")
end

---@param bytes number
---@return string
function text.size(bytes)
  if bytes < 1e6 then
    return ("%.0f kB"):format(bytes / 1e3)
  end
  return bytes < 1e9 and ("%.1f MB"):format(bytes / 1e6) or ("%.2f GB"):format(bytes / 1e9)
end

local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

--- A bar that fills `share` of `width` columns. Any share above zero shows.
---@param share number 0 to 1
---@param width integer
---@return string
function text.bar(share, width)
  local eighths = math.ceil(share * width * 8)
  return ("█"):rep(math.floor(eighths / 8)) .. EIGHTHS[eighths % 8]
end

--- An attribute's value on one line: a range as evitaQL writes it, an array with commas.
---@param value any
---@return string
function text.value(value)
  if type(value) == "number" then
    return value % 1 == 0 and text.integer(value) or ("%.15g"):format(value) -- an attached index has floats
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif value.from or value.to then
    return ("[%s,%s]"):format(text.value(value.from or ""), text.value(value.to or ""))
  end
  return text.join(value, ", ", text.value)
end

---@generic T
---@param items T[]
---@param separator string
---@param describe fun(item: T): string
---@return string
function text.join(items, separator, describe)
  local parts = {}
  for i, item in ipairs(items) do
    parts[i] = describe(item)
  end
  return table.concat(parts, separator)
end

--- Like `pairs`, in the order of the keys, so that output is the same each time. Takes nil for an empty table.
---@generic V
---@param map? table<string, V>
---@return fun(): string, V
function text.sorted_pairs(map)
  map = map or {}
  local keys, i = sorted_keys(map), 0
  return function()
    i = i + 1
    return keys[i], map[keys[i]]
  end
end

return text
