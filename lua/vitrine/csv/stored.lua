-- Where a product keeps its variants. A variant may be in three places at once, under one number: an entry in the
-- associated data `variants`, the inner record of some prices, and one of the entity's real variants.
local stored = {}

---@class vitrine.csv.Variant
---@field id integer? nil while it is new, and for a product that is its own only variant
---@field sku string?
---@field barcode string?
---@field options table<string, string>?
---@field in_stock boolean?
---@field quantity number?
---@field backorder boolean?
---@field prices table[]
---@field entry table? in the associated data
---@field real table? among the entity's variants
---@field is_new boolean?
---@field row vitrine.csv.Row? that has changed it

---@class vitrine.csv.Variants
---@field [integer] vitrine.csv.Variant
---@field shared_prices table[] those that are no variant's own
---@field last_id integer
---@field has_lost boolean? some variant has gone
---@field is_restocked boolean? the `in_stock` of some variant has changed

local NONE = {}

--- All fields are named, so that the table is made at its full size. There may be a million of them.
---@param id integer?
---@param is_new boolean?
---@return vitrine.csv.Variant
function stored.new_variant(id, is_new)
  return {
    id = id, is_new = is_new, prices = {}, sku = nil, barcode = nil, options = nil, in_stock = nil, quantity = nil,
    backorder = nil, entry = nil, real = nil, row = nil,
  }
end

local function is_list_of_entries(list)
  for key, entry in pairs(type(list) == "table" and list or NONE) do
    if type(key) ~= "number" or type(entry) ~= "table" or type(entry.options or NONE) ~= "table" then
      return false
    end
  end
  return type(list) == "table"
end

local function inherited(own, product, name, otherwise)
  local value = own[name]
  if value == nil then
    value = product[name]
  end
  if value == nil then
    return otherwise
  end
  return value
end

--- A script may have changed the attributes, so they come before the entry.
local function read_values(variant, product, shape)
  local entry, holds = variant.entry or NONE, shape.holds
  variant.sku, variant.barcode, variant.options = entry.sku, entry.barcode, entry.options
  variant.in_stock, variant.backorder = entry.in_stock, entry.backorder
  local own = variant.real and (variant.real.attributes or NONE) or not variant.id and NONE
  if own then
    local common = product.attributes
    variant.in_stock = inherited(own, common, "in_stock", variant.in_stock)
    variant.barcode = variant.barcode or inherited(own, common, "barcode")
    variant.sku = holds.sku and inherited(own, common, "sku") or variant.sku
    variant.quantity = holds.quantity and tonumber(inherited(own, common, "quantity") or "") or nil
    if holds.backorder then
      variant.backorder = inherited(own, common, "backorder", variant.backorder)
    end
  end
end

--- A product that lists no variants has those that its prices tell of. Nil if its list has another shape.
---@param product table
---@param shape vitrine.csv.Shape
---@return vitrine.csv.Variants?
function stored.read(product, shape)
  local variants, by_id = { shared_prices = {}, last_id = 0 }, {}
  local entries, reals = product.associated_data.variants or NONE, product.variants
  if not is_list_of_entries(entries) then
    return nil
  end
  local function add(id)
    local variant = stored.new_variant(id)
    variants[#variants + 1], by_id[id or NONE] = variant, variant
    variants.last_id = math.max(variants.last_id, tonumber(id) or 0)
    return variant
  end
  for _, real in ipairs(reals or NONE) do
    add(real.id).real = real
  end
  for _, entry in ipairs(entries) do
    local variant = not reals and add(entry.inner_record) or by_id[entry.inner_record or NONE]
    if variant then
      variant.entry = entry
    end
  end
  local are_shared = reals and product.price_handling ~= "FIRST_OCCURRENCE"
  for _, price in ipairs(product.prices) do
    local variant = not are_shared and (by_id[price.inner_record or NONE] or not reals and add(price.inner_record))
    local prices = variant and variant.prices or variants.shared_prices
    prices[#prices + 1] = price
  end
  if product.pk and not variants[1] then
    add(nil)
  end
  for _, variant in ipairs(variants) do
    read_values(variant, product, shape)
  end
  return variants
end

local function write_prices(product, variants)
  local prices, last_id = variants.shared_prices, 0
  for _, price in ipairs(product.prices) do
    last_id = math.max(last_id, price.id)
  end
  local has_own = false
  for _, variant in ipairs(variants) do
    for i = 1, #variant.prices do
      local price = variant.prices[i]
      last_id = price.id and last_id or last_id + 1
      price.id, price.inner_record, prices[#prices + 1], has_own = price.id or last_id, variant.id, price, true
    end
  end
  product.prices = prices
  if variants[1].id and product.price_handling ~= "SUM" and (has_own or not product.variants) then
    product.price_handling = "FIRST_OCCURRENCE"
  end
end

local function write_entries(product, variants, shape)
  local entries, skus, barcodes = {}, {}, {}
  for i, variant in ipairs(variants) do
    local entry = variant.entry or { inner_record = nil, sku = nil, barcode = nil, options = nil, in_stock = nil }
    entry.inner_record, entry.sku, entry.barcode = variant.id, variant.sku, variant.barcode
    entry.options, entry.in_stock, entry.backorder = variant.options, variant.in_stock, variant.backorder or nil
    entries[i], skus[#skus + 1], barcodes[#barcodes + 1] = entry, variant.sku, variant.barcode
  end
  local only = entries[1]
  local is_told = only.inner_record or only.sku or only.options or only.barcode or only.backorder
  product.associated_data.variants = is_told and entries or nil
  if shape.holds.skus and (shape.has_skus or variants.has_lost) then
    product.attributes.skus = skus[1] and skus
  end
  if shape.holds.barcodes and (shape.has_barcodes or variants.has_lost) then
    product.attributes.barcodes = barcodes[1] and barcodes
  end
end

--- A product is in stock if any of its variants is.
local function write_stock(product, variants)
  local in_stock
  for _, variant in ipairs(variants) do
    if variant.in_stock ~= nil then
      in_stock = in_stock or variant.in_stock
    end
  end
  if in_stock ~= nil then
    product.attributes.in_stock = in_stock
  end
end

local VARYING = { "sku", "quantity", "backorder" }

--- A variant gets only what differs from its product.
local function write_reals(product, variants, shape)
  local common, holds, reals = product.attributes, shape.holds, {}
  local is_restocked = variants.is_restocked or not product.variants
  for _, name in ipairs(not product.variants and VARYING or NONE) do
    if holds[name] then
      common[name] = nil
    end
  end
  if holds.backorder and shape.has_backorder and common.backorder == nil then
    common.backorder = false
  end
  for i, variant in ipairs(variants) do
    local real = variant.real or { id = variant.id, attributes = nil, references = nil }
    local own = real.attributes or { sku = nil, quantity = nil, in_stock = nil }
    for place = 1, #VARYING do
      local name = VARYING[place]
      local value = variant[name]
      if holds[name] and own[name] ~= value then
        own[name] = value
        if value == common[name] then
          own[name] = nil
        end
      end
    end
    if is_restocked and holds.in_stock then
      own.in_stock = variant.in_stock
      if own.in_stock == common.in_stock then
        own.in_stock = nil
      end
    end
    real.attributes, variant.real, reals[i] = own, real, real
  end
  product.variants = reals
end

--- The parts of a set are no variants to choose from.
---@param product table is changed
---@param variants vitrine.csv.Variants at least one
---@param shape vitrine.csv.Shape
---@param has_entries boolean
function stored.write(product, variants, shape, has_entries)
  write_prices(product, variants)
  if has_entries then
    write_entries(product, variants, shape)
  end
  variants.is_restocked = variants.is_restocked or variants.has_lost
  if variants.is_restocked then
    write_stock(product, variants)
  end
  if not variants[1].id then
    for _, name in ipairs(VARYING) do
      if shape.holds[name] then
        product.attributes[name] = variants[1][name]
      end
    end
  elseif shape.has_variants and (product.variants or product.price_handling ~= "SUM") then
    write_reals(product, variants, shape)
  end
end

local function only_one(list)
  return type(list) == "table" and #list == 1 and list[1] or nil
end

--- Calls `visit` with each SKU and barcode of a product, some of them more than once.
---@param product table
---@param visit fun(sku: any, barcode: any)
function stored.each_identifier(product, visit)
  local entries = product.associated_data.variants
  visit(product.attributes.sku, product.attributes.barcode)
  if not entries and not product.variants then
    visit(only_one(product.attributes.skus), only_one(product.attributes.barcodes))
  end
  for _, real in ipairs(product.variants or NONE) do
    visit((real.attributes or NONE).sku, (real.attributes or NONE).barcode)
  end
  for _, entry in ipairs(is_list_of_entries(entries) and entries or NONE) do
    visit(entry.sku, entry.barcode)
  end
end

return stored
