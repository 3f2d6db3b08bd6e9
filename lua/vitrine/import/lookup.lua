-- Finds the stored products that a sheet is about, and the rows that are about each: by its code, or by the SKUs and
-- barcodes of its variants.
local core = require "vitrine.core"
local BARCODE = require("vitrine.import.patch").BARCODE
local sorted_keys = require "vitrine.sorted_keys"

local lookup = {}

local NONE = {}

--- What a stored product, or one of its variants, is found by.
---@class vitrine.import.Identifiers
---@field pk integer
---@field code string?
---@field sku string?
---@field barcode string?
---@field other_barcodes string[]?
---@field variants vitrine.import.Identifiers[]?
---@field is_one_item boolean? it has one variant, and that has no options
---@field is_bundle boolean?
---@field has_parts boolean?

--- The barcode in the code of rows that have only that to go by.
---@param code string
---@return string?
function lookup.barcode_in(code)
  return code:byte() == BARCODE:byte() and code:sub(2) or nil
end

--- Of those attributes, the ones that the schema has.
local function keys_with(store, schema, attributes, values)
  local present = {}
  for _, name in ipairs(attributes) do
    present[#present + 1] = schema.attributes[name] and name or nil
  end
  return present[1] and store:keys_with("product", present, values) or core.bitmap {}
end

--- The products with those codes.
---@param importing vitrine.Importing
---@param codes string[]
---@return vitrine.Bitmap
function lookup.keys_of(importing, codes)
  local keys, others, known = core.bitmap {}, {}, importing.product_keys or NONE
  for _, code in ipairs(codes) do
    keys = known[code] and keys:add(known[code]) or keys
    others[#others + 1] = not known[code] and code or nil
  end
  return keys + importing.store:keys_with("product", { "code" }, others)
end

--- The products that the sheet may be about. A query does not see what this transaction has written, so those are
--- among them, but for the ones whose codes are known.
---@param importing vitrine.Importing
---@param source vitrine.csv.Source
---@param schema table
---@return vitrine.Bitmap
function lookup.candidates(importing, source, schema)
  local store, codes, barcodes = importing.store, {}, {}
  for code in source:codes() do
    local barcode = lookup.barcode_in(code)
    table.insert(barcode and barcodes or codes, barcode or code)
  end
  local keys = store:written_keys("product")
  if source.columns.may_name_variants then
    keys = keys + keys_with(store, schema, { "sku" }, codes)
      + keys_with(store, schema, { "barcode", "other_barcodes" }, barcodes)
  else
    for _, pk in pairs(importing.product_keys or NONE) do
      keys:remove(pk)
    end
  end
  return schema.attributes.code and keys + lookup.keys_of(importing, codes) or keys
end

--- The sheet's codes that are a variant's SKU or barcode.
local function codes_of(source, variant)
  local found = { source:has(variant.sku) and variant.sku or nil }
  for _, barcodes in ipairs { { variant.barcode }, variant.other_barcodes } do
    for _, barcode in ipairs(barcodes) do
      found[#found + 1] = source:has(BARCODE .. barcode) and BARCODE .. barcode or nil
    end
  end
  return found
end

--- Whether a SKU or barcode in the sheet is that of a variant, and not just the code of a product.
---@param store vitrine.import.Store
---@param source vitrine.csv.Source
---@param candidates vitrine.Bitmap
---@return boolean
function lookup.finds_variants(store, source, candidates)
  for product in store:products(candidates, true) do
    for _, holder in ipairs(product.variants or { product }) do
      local code = codes_of(source, holder)[1]
      if code and (product.variants or code ~= product.code) then
        store:release()
        return true
      end
    end
  end
  return false
end

--- Adds to a patch the variants whose rows stand for themselves. All else in those rows is left out.
local function add_variants(source, patch, product)
  local listed, is_taken, general_rows = {}, {}, patch and patch.variants or NONE
  for _, variant in ipairs(product.variants or NONE) do
    for _, code in ipairs(codes_of(source, variant)) do
      local found = not is_taken[code] and source:patch(code, true)
      for _, own in ipairs(found and found.variants or NONE) do
        listed[#listed + 1], own.is_blank, own.overrules = own, nil, nil
        own.barcode = lookup.barcode_in(code) and variant.barcode or own.barcode
      end
      patch, is_taken[code] = patch or found and { line = found.line, attributes = {} }, true
    end
  end
  for _, general in ipairs(general_rows) do
    listed[#listed + 1] = not general.is_blank and general or nil
    general.sku, general.barcode, general.other_barcodes, general.attributes = nil, nil, nil, nil
  end
  if patch then
    patch.variants = listed[1] and listed
  end
  return patch
end

--- What the sheet says about a stored product, if anything.
---@param source vitrine.csv.Source
---@param product vitrine.import.Identifiers
---@param is_whole_range boolean? so a variant's row without its parent's is a product now
---@return vitrine.Patch? patch
---@return boolean? is_by_sku the sheet has codes of products, but has only variants of this one
function lookup.patch_for(source, product, is_whole_range)
  local own_code = product.code
  if not source.columns.goes_by_sku then
    local patch = own_code and source:patch(own_code)
    if patch or not source.columns.format.may_lack_parents or is_whole_range then
      return patch
    end
    return add_variants(source, nil, product), true
  elseif product.variants and not product.is_one_item then
    for _, variant in ipairs(product.variants) do
      own_code = variant.sku ~= own_code and own_code or nil
    end
    return add_variants(source, own_code and source:patch(own_code), product)
  end
  local only = product.variants and product.variants[1] or product
  local code = codes_of(source, only)[1] or own_code
  local patch = code and source:patch(code)
  local variant = patch and patch.variants and patch.variants[1]
  if variant and lookup.barcode_in(code --[[@as string]]) then
    variant.barcode = only.barcode
  elseif variant and code ~= only.sku then
    variant.sku = nil -- it is the product's code
  end
  return patch
end

local IN_CURRENCY = "query(entities('product'), filterBy(priceInCurrency(?)), require(page(1, 0)))"
local SOME_PRICES = "query(entities('product'), require(page(1, 50), allPrices()))"

--- The currencies of the first few products, if none at all has a price in this one.
---@param store vitrine.import.Store
---@param currency string
---@return string?
function lookup.other_currencies(store, currency)
  local priced, is_used = not store.is_emptied and store.writer:query(IN_CURRENCY, { currency }), {}
  local some = priced and priced.total == 0 and store.writer:query(SOME_PRICES)
  for _, product in ipairs(some and some.records or NONE) do
    for _, price in ipairs(product.prices) do
      is_used[price.currency] = true
    end
  end
  return next(is_used) and not is_used[currency] and table.concat(sorted_keys(is_used), " and ") or nil
end

return lookup
