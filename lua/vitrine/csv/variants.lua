-- Changes a product's variants to what its rows say. Each keeps its number from one import to the next, and with
-- that its other prices and whatever else a script has given it.
local pairing = require "vitrine.csv.pairing"
local prices = require "vitrine.csv.prices"
local stock = require "vitrine.csv.stock"
local stored = require "vitrine.csv.stored"

local variants = {}

--- Only a sheet that lists all variants takes a SKU, barcode or options away with a blank cell.
local function set_values(job, listed, variant, all, is_complete)
  local cells, one = job.cells, job.cells.columns.one
  if listed.sku or is_complete and one.sku then
    variant.sku = listed.sku
  end
  if listed.barcode or is_complete and one.barcode then
    variant.barcode = listed.barcode
  end
  if (listed.options and not cells.format.is_inventory) or is_complete and cells.columns.has_options then
    variant.options = listed.options
  end
  local was_in_stock = variant.in_stock
  stock.update(cells, job.shape, listed, variant)
  all.is_restocked = all.is_restocked or variant.in_stock ~= was_in_stock
  prices.update(cells, listed.row, variant.prices, all.shared_prices)
  variant.row = listed.row
end

local function refuse_unclear(job, product, listed, count)
  local cells = job.cells
  if count > 1 and pairing.is_nameless(listed) and not listed.barcode and not listed.stands_for then
    local cause = "has %d variants; say which this is, with a column for sku"
    cells:reject(listed.row, cells.columns.one.code, cause:format(count))
  elseif product.variants and product.price_handling == "SUM" and cells.columns.prices[1] then
    cells:reject(listed.row, cells.columns.one.code, "is a set, whose price is the sum of its parts")
  end
end

--- What `stored.read` makes up for a product that says nothing of variants gives way to those that are listed.
local function is_made_up(variant)
  return not variant.id and not variant.prices[1] and pairing.is_nameless(variant)
end

local function give_ids(all, family)
  local is_numbered = #all > 1 or all.last_id > 0 or family.is_numbered
  for _, variant in ipairs(is_numbered and all or {}) do
    if not variant.id then
      all.last_id = all.last_id + 1
      variant.id = all.last_id
    end
  end
end

local function set_images(job, family, all)
  local cells = job.cells
  local column = cells.columns.one.variant_image or family.variant_image
  for _, variant in ipairs(column and job.shape.has_variants and all or {}) do
    local real = variant.row and variant.real
    local image = real and cells:text(variant.row, column) and cells:items({ variant.row }, column)[1]
    if image or real and real.associated_data then
      real.associated_data = real.associated_data or {}
      real.associated_data.image = image
    end
  end
end

--- With no row that lists a variant, a new product still has one. A feed's blank row is about an only variant.
local function listed_in(job, family, product, count)
  local all = pairing.listed(job.cells, family)
  local is_implied = not product.pk or count == 1 and not job.cells.columns.one.name
  if not all[1] and family.variants[1] and is_implied then
    all[1] = { row = family.variants[#family.variants] }
  end
  return all
end

--- A sheet with names and prices lists all of a product's variants. Any other only updates and adds.
---@param job vitrine.csv.Job
---@param family vitrine.csv.Family
---@param product table is changed
---@param is_described boolean the rows have the product's name
---@return vitrine.csv.Variants? current nil if the rows say nothing of them
---@return table<string, string>[] former the options that were there before, if they may have changed
function variants.update(job, family, product, is_described)
  local cells, columns = job.cells, job.cells.columns
  local before = stored.read(product, job.shape)
    or cells:reject(family.first, columns.one.code, "has associated data 'variants' of another shape than a sheet's")
  local listed_ones, former = listed_in(job, family, product, #before), {}
  if not listed_ones[1] then
    return nil, former
  end
  local is_complete = is_described and (columns.one.sku or columns.has_options) and columns.one.price
    and not job.only_updates
  local is_taken = pairing.pair_up(listed_ones, before, is_complete)
  local all = { shared_prices = before.shared_prices, last_id = before.last_id }
  for _, variant in ipairs(before) do
    local stays = not is_complete and (is_taken[variant] or job.only_updates or not is_made_up(variant))
    local is_lost = not (stays or is_taken[variant] or is_made_up(variant))
    all[#all + 1], all.has_lost = stays and variant or nil, all.has_lost or is_lost
    former[#former + 1] = (is_complete or columns.has_options) and variant.options or nil
  end
  for _, listed in ipairs(listed_ones) do
    if not is_complete then
      refuse_unclear(job, product, listed, #before)
    end
    if not listed.stands_for and job.only_updates then
      job.miss(listed.row, listed.sku or listed.barcode or product.attributes.code)
    else
      local taken = listed.stands_for
      for i = 1, taken and #taken or 1 do
        local variant = taken and taken[i] or stored.new_variant(nil, true)
        set_values(job, listed, variant, all, is_complete)
        all[#all + 1] = (is_complete or variant.is_new) and variant or nil
      end
    end
  end
  give_ids(all, family)
  -- A catalog that no sheet has made gets no list from a feed.
  local has_entries = product.associated_data.variants ~= nil or is_described or not job.shape.has_variants
    or not product.pk or columns.has_options and not cells.format.is_inventory
  stored.write(product, all, job.shape, has_entries)
  set_images(job, family, all)
  return all, former
end

return variants
