-- What is made of the names in a sheet: of columns, and of brands, categories and options.
local core = require "vitrine.core"

local names = {}

names.plain, names.split = core.plain, core.split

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

--- Each once, in their order.
---@param list string[]
---@return string[]
function names.distinct(list)
  local kept, seen = {}, {}
  for _, name in ipairs(list) do
    kept[#kept + 1], seen[name] = not seen[name] and name or nil, true
  end
  return kept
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

return names
