-- The kinds of sheet that are told by their header. Each is described by how it differs from a plain one.
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"

local formats = {}

--- The first that fits counts.
local KNOWN = {}
for i, name in ipairs { "shopify_inventory", "shopify", "woocommerce", "magento", "google" } do
  KNOWN[i] = setmetatable(require("vitrine.csv.formats." .. name), { __index = plain })
  formats[name] = KNOWN[i]
end

local function has_all(headers, signs)
  for _, sign in ipairs(signs) do
    local is_there = headers[sign] ~= nil
    for i = 2, type(sign) == "table" and #sign or 0 do
      is_there = is_there or headers[sign[i]] ~= nil
    end
    if not is_there then
      return false
    end
  end
  return true
end

--- A column of codes says what a product is, and overrules a format that would group the rows otherwise.
---@param headers table<string, any> in their plain form
---@param is_code_mapped boolean
---@return vitrine.csv.Format
function formats.of(headers, is_code_mapped)
  for _, format in ipairs(KNOWN) do
    local is_overruled = format.has_variants and (is_code_mapped or headers.code ~= nil)
      or headers[format.foreign_header] ~= nil
    for _, signs in ipairs(is_overruled and {} or format.signs) do
      if has_all(headers, signs) then
        return format
      end
    end
  end
  return plain
end

--- All that any format knows, and those that the user has mapped, in their plain form.
---@param mapped vitrine.csv.Described
---@return table<string, boolean>
function formats.headers(mapped)
  local known = {}
  for i = 0, #KNOWN do
    for _, role in ipairs(i == 0 and mapped or KNOWN[i].columns) do
      for place = 2, #role do
        known[names.header(role[place])] = true
      end
    end
  end
  return known
end

return formats
