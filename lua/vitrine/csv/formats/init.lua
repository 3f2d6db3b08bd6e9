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

local function has_all(headers, signs, headers_of)
  for _, sign in ipairs(signs) do
    local synonyms, is_there = headers_of and headers_of[sign] or { sign, sign }, false
    for i = 2, #synonyms do
      is_there = is_there or headers[synonyms[i]] ~= nil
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
      if has_all(headers, signs, format.headers_of) then
        return format
      end
    end
  end
  return plain
end

--- All that any format knows, in their plain form.
---@return table<string, boolean>
function formats.headers()
  local known = {}
  for _, format in ipairs(KNOWN) do
    for _, role in ipairs(format.columns) do
      for i = 2, #role do
        known[names.header(role[i])] = true
      end
    end
  end
  return known
end

return formats
