-- Merges a product's variants. Each keeps its id from one import to the next, and with that its other prices and
-- whatever a script has given it.
--   1. pair the listed variants with the stored ones
--   2. keep, withdraw or drop the stored ones that are left, and add or report the listed ones that are left
--   3. change each, and give ids to the new ones
local null = require("vitrine.core").null
local fields = require "vitrine.import.merge.fields"
local layout = require "vitrine.import.merge.layout"
local pairing = require "vitrine.import.merge.pairing"
local prices = require "vitrine.import.merge.prices"
local BLANK = require("vitrine.import.patch").BLANK

local value_of = layout.value

local variants = {}

local IDENTIFIERS, NONE = { sku = true, barcode = true, other_barcodes = true }, {}

--- A variant gets a value of its own only where that differs from its product's. True if it has changed.
local function set(own, common, name, value, scope)
  local former = own[name]
  if value == former then
    return false
  elseif value == BLANK or value == null then
    if value == null or scope.clears then
      own[name] = nil
    end
    return own[name] ~= former
  elseif former == nil then
    former = common[name]
  end
  if value == former or former and scope.is_number[name] and tonumber(former) == tonumber(value) then
    return false
  elseif value == common[name] then
    own[name] = nil
  else
    own[name] = value
  end
  return true
end

--- Where the row does not say whether a variant is in stock, its quantity does. A feed that only repeats the stored
--- quantity says nothing, as the export may have known better.
local function restock(product, variant, listed, scope)
  local own, common, omitted = variant.attributes, product.attributes, scope.omitted
  local quantity, backorder, in_stock = listed.quantity, listed.backorder, listed.in_stock
  local has_new_policy, is_recounted = false, quantity ~= nil and quantity ~= BLANK
  if backorder ~= nil and not omitted.backorder then
    if common.backorder == nil and backorder ~= BLANK and variant.id then
      common.backorder = false
    end
    has_new_policy = set(own, common, "backorder", backorder, scope)
  end
  if quantity ~= nil and not omitted.quantity then
    is_recounted = set(own, common, "quantity", quantity, scope)
  end
  if in_stock == nil and quantity ~= nil and (is_recounted or scope.clears) then
    in_stock = quantity ~= BLANK and quantity ~= null and quantity > 0 or backorder == true
      or value_of(product, variant, "backorder") == true
  elseif in_stock == nil and has_new_policy and value_of(product, variant, "in_stock") ~= nil then
    local left = not omitted.quantity and tonumber(value_of(product, variant, "quantity"))
    in_stock = backorder == true or value_of(product, variant, "in_stock") and (not left or left > 0)
  end
  return in_stock ~= nil and set(own, common, "in_stock", in_stock, scope)
end

--- True if its stock has changed.
local function change(product, variant, listed, is_new, book, scope)
  local own = variant.attributes or { sku = nil, barcode = nil, quantity = nil, in_stock = nil }
  variant.attributes = own
  for name, value in pairs(listed.attributes) do
    if value ~= own[name] and not (IDENTIFIERS[name] and scope.omitted[name]) then
      set(own, product.attributes, name, value, scope)
    end
  end
  if listed.is_enabled then
    own.published = nil
  elseif listed.is_enabled == false then -- even in a draft, so that it stays off sale when that is published
    own.published = false
  end
  if listed.references and (is_new or not scope.keeps_options) then
    variant.references = fields.references(variant.references, listed.references, scope)
  end
  if listed.associated_data and (is_new or not scope.keeps_options) then
    variant.associated_data = fields.values(variant.associated_data, listed.associated_data, scope)
  end
  book:change(variant, listed.prices or NONE, scope)
  return restock(product, variant, listed, scope)
end

local function last_id_of(product, stored)
  local last_id = tonumber(product.last_variant_id) or 0
  for _, variant in ipairs(stored) do
    last_id = math.max(last_id, tonumber(variant.id) or 0)
  end
  return last_id
end

--- A row with only the product's code stands for all its variants that have no row of their own.
local function spread(listed, stored, owners, is_paired)
  for _, general in ipairs(listed) do
    if stored[1] and not is_paired[general] and pairing.is_anonymous(general) then
      is_paired[general] = true
      for i = 1, #stored do
        owners[i] = owners[i] or general
      end
    end
  end
end

--- Gives the variants that the product is to have, and what the patch lists for each. An export decides their order,
--- unless some are only for other markets.
local function arrange(patch, stored, book, scope)
  local listed, owners = patch.variants, pairing.pair(patch.variants, stored, scope)
  if owners == listed then
    return stored, listed, false
  end
  local all, changes, places, has_others = {}, {}, {}, false
  for i, owner in pairs(owners) do
    places[owner] = i
  end
  if scope.market and not scope.lists_variants then
    spread(listed, stored, owners, places)
  end
  for i, variant in ipairs(stored) do
    local is_empty = not variant.id and scope.adds_variants and not book:of(variant)[1]
      and pairing.is_anonymous(variant)
    if owners[i] or not is_empty and (not scope.lists_variants or book:withdraw(variant, scope.market)) then
      all[#all + 1], changes[#all + 1], has_others = variant, owners[i], has_others or not owners[i]
    end
  end
  local has_lost, is_reordered = #all < #stored, scope.lists_variants and not has_others
  if is_reordered then
    all, changes = {}, {}
  end
  for _, variant in ipairs(listed) do
    if places[variant] and is_reordered or not places[variant] and scope.adds_variants then
      all[#all + 1], changes[#all + 1] = stored[places[variant]] or { id = nil, attributes = nil, references = nil },
        variant
    elseif not places[variant] then
      scope.miss(variant)
    end
  end
  return all, changes, has_lost
end

local function merge_record(product, patch, scope)
  local stored = product.variants or NONE
  local all, changes = arrange(patch, stored, nil, scope)
  local last_id = math.max(last_id_of(product, stored), last_id_of(NONE, patch.variants))
  for i, variant in ipairs(all) do
    local id = variant.id or changes[i].id ~= null and changes[i].id
    last_id = id and last_id or last_id + 1
    variant.id = id or last_id
    fields.merge(variant, changes[i] or NONE, scope)
  end
  product.variants = all
end

--- A variant that an export does not list keeps what it had inherited of the shop's own columns.
local function keep_values(product, variant, former, scope)
  variant.attributes = variant.attributes or {}
  for name in pairs(scope.own_attributes) do
    if variant.attributes[name] == nil and former[name] ~= nil then
      set(variant.attributes, product.attributes, name, former[name], scope)
    end
  end
end

local function merge_sheet(product, patch, scope, former)
  local first = patch.variants[1]
  local stored = product.variants or product.pk and layout.implied_variants(product, first, scope) or NONE
  local book = prices.open(product, stored)
  local all, changes, has_lost = arrange(patch, stored, book, scope)
  local has_new_options = has_lost or not product.variants or first.references and not scope.keeps_options
    or #all > #stored
  if has_new_options and product.variants then
    layout.drop_options(product, stored, patch)
  end
  local last_id, is_restocked = last_id_of(product, stored), has_lost or not product.variants
  local is_numbered = all[2] or patch.is_numbered
  for i, variant in ipairs(all) do
    local is_new = not variant.id and not variant.attributes
    if is_numbered and not variant.id then
      last_id, variant.id = last_id + 1, last_id + 1
    end
    if changes[i] then
      is_restocked = change(product, variant, changes[i], is_new, book, scope) or is_restocked
    elseif scope.lists_variants then
      keep_values(product, variant, former, scope)
    end
  end
  book:close()
  for _, variant in ipairs(patch.variants[#patch.variants].overrules and all or NONE) do
    variant.attributes = variant.attributes or {}
    is_restocked = set(variant.attributes, product.attributes, "in_stock", false, scope) or is_restocked
  end
  if not all[1].id then
    product.price_handling = product.variants and "NONE" or product.price_handling
    return layout.absorb(product, all[1])
  end
  product.variants = all
  if is_restocked then
    layout.gather_stock(product, all)
  end
  if has_new_options then
    layout.gather_options(product, all)
  end
end

---@param product table is changed
---@param patch vitrine.Patch
---@param scope vitrine.import.Scope
---@param former table<string, any> the product's attributes before this patch
function variants.merge(product, patch, scope, former)
  if not scope.market then
    merge_record(product, patch, scope)
  elseif not (patch.variants[1].is_blank and product.variants) then
    merge_sheet(product, patch, scope, former)
  end
end

return variants
