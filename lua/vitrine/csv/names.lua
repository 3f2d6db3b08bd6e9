-- What is made of the names in a sheet: of columns, and of brands, categories and options.
local core = require "vitrine.core"

local names = {}

--- Without letter case and ASCII's punctuation.
---@param name string
---@param separator string?
function names.plain(name, separator)
  local words = {}
  for word in core.fold(name):gmatch("[%w\128-\255]+") do
    words[#words + 1] = word
  end
  return table.concat(words, separator or " ")
end

--- Without any signs at all, such as those of ¿En inventario?
---@param header string
function names.header(header)
  return names.plain(core.without_signs(header))
end

--- Equal for names that differ only in letter case, or in a space or hyphen between letters.
---@param name string
---@return string
function names.identity(name)
  local joined = core.fold(names.unescaped(name)):gsub("([%a\128-\255])[ -]%f[%a\128-\255]", "%1")
  return joined
end

--- By code point.
---@generic K
---@param map table<K, any>
---@return K[]
function names.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

--- For URLs. Signs go before folding, which would turn ™ into letters, and after it, which turns ½ into 1⁄2.
---@param name string
function names.slug(name)
  return names.plain(core.without_signs(core.fold(core.without_signs(name))), "-")
end

--- As the engine writes it: de, or pt-BR.
---@param locale string
function names.locale(locale)
  return (locale:lower():gsub("[_-](%a+)", function(part)
    return "-" .. (#part == 4 and part:gsub("^.", string.upper) or part:upper())
  end))
end

--- One that HTML does not have stays as it is. The brackets keep a space from being trimmed.
local function character_of(entity)
  return core.html_text("[" .. entity .. "]"):match("^%s*%[(.*)%]")
end

--- Shops that keep names as HTML export "Black &amp; White".
---@param name string
---@return string
function names.unescaped(name)
  return name:find("&", 1, true) and name:gsub("&#?%w+;", character_of) or name
end

--- The parts between any of the separators, trimmed, and without those that are blank.
---@type fun(text: string, separators: string): string[]
names.split = core.split

--- Splits at each separator that has no backslash before it.
---@param text string
---@param separator string a punctuation mark
---@return string[]
function names.split_escaped(text, separator)
  local items = names.split(text:gsub("\\%" .. separator, "\1"), separator)
  for i, item in ipairs(items) do
    items[i] = item:gsub("\1", separator)
  end
  return items
end

return names
