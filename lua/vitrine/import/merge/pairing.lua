-- Which stored variants those of a patch stand for.
local null = require("vitrine.core").null
local BLANK = require("vitrine.import.patch").BLANK

local pairing = {}

local NONE = {}

local function given(holder, name)
  local value = (holder ~= null and holder or NONE)[name]
  return value ~= BLANK and value ~= null and value or nil
end

local function id_of(variant)
  return tonumber(given(variant, "id"))
end

local function sku_of(variant)
  return given(variant.attributes, "sku")
end

local function barcode_of(variant)
  return given(variant.attributes, "barcode")
end

local function options_of(variant)
  local keys = {}
  for _, reference in ipairs(variant.references or NONE) do
    keys[#keys + 1] = reference.name == "parameter" and given(reference, "pk") or nil
  end
  table.sort(keys)
  keys[#keys + 1] = given(variant.associated_data, "title")
  return keys[1] and table.concat(keys, " ")
end

local function sku_and_options_of(variant)
  local options = options_of(variant)
  return options and options .. "\0" .. (sku_of(variant) or "")
end

--- It has nothing by which to tell it from another.
---@param variant table stored, or of a patch
---@return boolean
function pairing.is_anonymous(variant)
  return not (sku_of(variant) or barcode_of(variant) or options_of(variant))
end

pairing.options_of = options_of

--- A record's variant that has an id is found by nothing else.
local RECORD_KEYS = { id_of, sku_of }
local SHEET_KEYS = { sku_and_options_of, sku_of, options_of, barcode_of }

--- In a nightly export nearly every variant is where it was.
local function is_in_place(listed, variant)
  local sku, references = sku_of(listed), variant.references or NONE
  if not sku or sku ~= sku_of(variant) then
    return false
  end
  for _, reference in ipairs(listed.references or NONE) do
    local i = #references
    while i > 0 and references[i].pk ~= reference.pk do
      i = i - 1
    end
    if i == 0 and reference.pk ~= BLANK then
      return false
    end
  end
  return given(listed.associated_data, "title") == given(variant.associated_data, "title")
end

--- In a feed, a row without options stands for all variants that share its SKU or barcode.
local function pair_by(key_of, listed, stored, owners, scope)
  local free, is_paired = {}, {}
  for i = #stored, 1, -1 do
    local key = not owners[i] and key_of(stored[i])
    if key then
      free[key] = free[key] or {}
      table.insert(free[key], i)
    end
    is_paired[owners[i] or NONE] = true
  end
  for _, variant in ipairs(listed) do
    local may_pair = not is_paired[variant] and (key_of == id_of or not id_of(variant))
    local places = may_pair and free[key_of(variant) or NONE] or NONE
    local takes_all = places[2] and scope.market and not scope.lists_variants and not options_of(variant)
    for _ = 1, takes_all and #places or math.min(#places, 1) do
      owners[table.remove(places)] = variant
    end
  end
end

local function anonymity_of(variant)
  return pairing.is_anonymous(variant) or nil
end

--- By SKU and options, then by either, and then by barcode. So a variant keeps its id when one of them changes.
---@param listed vitrine.VariantPatch[]
---@param stored table[]
---@param scope vitrine.import.Scope
---@return table<integer, vitrine.VariantPatch?> owners by the places of the stored ones
function pairing.pair(listed, stored, scope)
  local owners, count = {}, 0
  while scope.lists_variants and #listed == #stored and stored[count + 1]
    and is_in_place(listed[count + 1], stored[count + 1]) do
    count = count + 1
  end
  if count == #stored then
    return count > 0 and listed or owners
  end
  for _, key_of in ipairs(scope.market and SHEET_KEYS or RECORD_KEYS) do
    pair_by(key_of, listed, stored, owners, scope)
  end
  if scope.market and #listed == 1 and #stored == 1 and (anonymity_of(stored[1]) or anonymity_of(listed[1])) then
    owners[1] = listed[1]
  elseif scope.lists_variants then
    pair_by(anonymity_of, listed, stored, owners, scope)
  end
  return owners
end

return pairing
