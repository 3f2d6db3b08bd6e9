-- Finds the stored products that a sheet is about, and the rows that are about each: by its code, or by the SKUs and
-- barcodes of its variants.
local core = require "vitrine.core"
local csv = require "vitrine.csv"
local names = require "vitrine.csv.names"
local pairing = require "vitrine.import.merge.pairing"

local lookup = {}

local NONE = {}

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
  local keys, others = core.bitmap {}, {}
  for _, code in ipairs(codes) do
    keys = importing.product_keys[code] and keys:add(importing.product_keys[code]) or keys
    others[#others + 1] = not importing.product_keys[code] and code or nil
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
  for _, code in ipairs(source.codes) do
    table.insert(csv.barcode_in(code) and barcodes or codes, csv.barcode_in(code) or code)
  end
  local keys = store:written_keys("product")
  if source.goes_by_sku or source.may_lack_parents then
    keys = keys + keys_with(store, schema, { "sku" }, codes)
      + keys_with(store, schema, { "barcode", "other_barcodes" }, barcodes)
  else
    for _, pk in pairs(importing.product_keys) do
      keys:remove(pk)
    end
  end
  return schema.attributes.code and keys + lookup.keys_of(importing, codes) or keys
end

--- The sheet's codes that are a variant's SKU or barcode.
local function codes_of(source, attributes, found)
  local function take(code)
    found[#found + 1] = source:has(code) and code or nil
  end
  take(attributes.sku)
  take(csv.barcode_code(attributes.barcode))
  for _, barcode in ipairs(attributes.other_barcodes or NONE) do
    take(csv.barcode_code(barcode))
  end
  return found
end

--- Whether a SKU or barcode in the sheet is that of a variant, and not just the code of a product.
---@param store vitrine.import.Store
---@param source vitrine.csv.Source
---@param candidates vitrine.Bitmap
---@return boolean
function lookup.finds_variants(store, source, candidates)
  local finds = false
  for product in store:each("product", candidates) do
    for _, holder in ipairs(product.variants or { product }) do
      local code = codes_of(source, holder.attributes or NONE, {})[1]
      finds = finds or code and (product.variants ~= nil or code ~= product.attributes.code) or false
    end
    if finds then
      store:release()
      break
    end
  end
  return finds
end

--- Found by the product's own code, a row's SKU is no variant's. What it says of being published is the product's.
local function as_whole_product(patch, is_by_code)
  local variant = (patch.variants or NONE)[1]
  if variant then
    variant.attributes.published, variant.is_enabled = nil, nil
    variant.attributes.sku = not is_by_code and variant.attributes.sku or nil
  end
  return patch
end

--- Adds to a patch the variants whose rows stand for themselves. All else in those rows is left out.
local function add_variants(source, patch, product, take)
  local listed = {}
  for _, variant in ipairs(product.variants or NONE) do
    for _, code in ipairs(codes_of(source, variant.attributes or NONE, {})) do
      local found = take(code, true)
      for _, own in ipairs(found and found.variants or NONE) do
        listed[#listed + 1], own.is_blank, own.overrules = own, nil, nil
        own.attributes.barcode = csv.barcode_in(code) and variant.attributes.barcode or own.attributes.barcode
      end
      patch = patch or found and { line = found.line, attributes = {} }
    end
  end
  for _, general in ipairs(patch and patch.variants or NONE) do
    listed[#listed + 1], general.attributes = not general.is_blank and general or nil, {}
  end
  if patch then
    patch.variants = listed[1] and listed
  end
  return patch
end

--- What the sheet says about a stored product, if anything.
---@param source vitrine.csv.Source
---@param product table
---@param is_done table<string, boolean> gets the codes that were found
---@param is_whole_range boolean? so a variant's row without its parent's is a product now
---@return vitrine.Patch? patch
---@return boolean? is_by_sku the sheet has codes of products, but has only variants of this one
function lookup.patch_for(source, product, is_done, is_whole_range)
  local is_taken, own_code = {}, product.attributes.code
  local function take(code, as_variant)
    if not is_taken[code or NONE] and source:has(code) then
      is_taken[code], is_done[code] = true, true
      return source:patch(code, as_variant)
    end
  end
  if not source.goes_by_sku then
    local patch = take(own_code)
    if patch or not source.may_lack_parents or is_whole_range then
      return patch
    end
    return add_variants(source, nil, product, take), true
  end
  local variants = product.variants or { product }
  if not variants[2] and (not product.variants or not pairing.options_of(variants[1])) then
    local attributes = variants[1].attributes or NONE
    local code = codes_of(source, attributes, {})[1] or own_code
    local patch = take(code)
    if patch and csv.barcode_in(code) then
      patch.variants[1].attributes.barcode = attributes.barcode
    end
    return patch and as_whole_product(patch, code == own_code and code ~= attributes.sku)
  end
  for _, variant in ipairs(variants) do
    own_code = (variant.attributes or NONE).sku ~= own_code and own_code or nil
  end
  return add_variants(source, take(own_code), product, take)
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
  return next(is_used) and not is_used[currency] and table.concat(names.sorted_keys(is_used), " and ") or nil
end

return lookup
