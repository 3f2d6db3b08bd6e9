-- The variants that a product's rows list, as they go into its patch. There may be a million, so the tables of
-- each are made at their full size.
local null = require("vitrine.core").null
local BLANK = require("vitrine.import.patch").BLANK

local NONE = {}

--- A number, or yes or no.
---@return any quantity
---@return boolean? in_stock
local function stock_in(cells, row, column)
  local text = row[column.index] or ""
  local quantity = text == "" and BLANK or cells.quantities[text]
  if quantity then
    return quantity
  end
  local number, _, either = cells.notation:read(text)
  if number then
    cells.quantities[text] = #text < 5 and tonumber(number) or nil
    return tonumber(number)
  elseif either then
    cells:remark("Quantities such as 1,200 in %s only count as in stock; --decimal would tell what they mean.",
      column.header)
    return null, tonumber(either) > 0
  end
  quantity = cells.format.quantities[text:lower()]
  if quantity ~= nil then
    return quantity or null
  end
  return null, cells:flag(row, column)
end

--- An inventory has a quantity for each location.
local function add_up(cells, row, variant)
  for _, column in ipairs(cells.columns.one.stock and { cells.columns.one.stock } or cells.columns.many.location) do
    local quantity = stock_in(cells, row, column)
    if quantity == null then
      cells:reject(row, column, "is no number")
    end
    variant.quantity = quantity ~= BLANK and (variant.quantity or 0) + quantity or variant.quantity
  end
end

local function set_stock(cells, row, family, variant)
  local column, in_stock = cells.columns.one.stock, nil
  if cells.format.is_inventory then
    add_up(cells, row, variant)
  elseif column then
    variant.quantity, in_stock = stock_in(cells, row, column)
  end
  variant.backorder, variant.in_stock, variant.overrules = cells.format.availability(cells, row, family)
  if variant.in_stock == nil and in_stock ~= nil then
    variant.in_stock = in_stock or variant.backorder == true
  end
end

local function set_identifiers(cells, row, family, attributes)
  local columns, one = cells.columns, cells.columns.one
  attributes.sku = one.sku and (cells:identifier(row, one.sku) or BLANK)
  if attributes.sku == family.code and not (family.is_numbered or columns.has_names or columns.goes_by_sku) then
    attributes.sku = nil -- it is the product's, and so means all its variants
  end
  if one.barcode and not row.is_implied then
    local barcode, others = cells:barcode(row, one.barcode)
    attributes.barcode, attributes.other_barcodes = barcode or BLANK,
      cells.format.has_barcode_lists and (others or BLANK)
  end
end

local function set_options(cells, row, family, variant)
  local references, mentions, columns = { nil, nil, nil, nil }, cells.mentions, cells.columns.many.option
  for place = 1, #columns do
    local column = columns[place]
    local values = column.separator and cells:items({ row }, column) or { cells:text(row, column) }
    for i = 1, math.max(#values, 1) do
      references[#references + 1] = mentions:parameter(column.title, values[i])
    end
  end
  variant.references = references
  cells.format.add_options(cells, row, family, variant)
end

local function has_data(row, columns)
  for i = 1, #columns do
    if (row[columns[i].index] or "") ~= "" then
      return true
    end
  end
  return false
end

local function variant_in(cells, row, family)
  local columns, format = cells.columns, cells.format
  local variant = {
    row = row, line = row.line, attributes = { sku = nil, barcode = nil }, references = nil, prices = nil,
    quantity = nil, backorder = nil, in_stock = nil,
  }
  set_identifiers(cells, row, family, variant.attributes)
  if columns.has_options then
    set_options(cells, row, family, variant)
  end
  if row.is_implied then
    return variant
  end
  local prices, image = { nil, nil }, columns.one.variant_image or family.variant_image
  for i = 1, #columns.prices do
    local column, priced = columns.prices[i], family.lacks_variants and NONE or row
    prices[i] = column.known_prices[priced[column.index]] or cells:price(priced, column)
  end
  variant.prices = format.adjust_prices and format.adjust_prices(cells, row, family, prices) or prices
  set_stock(cells, row, family, variant)
  if image then
    variant.associated_data = variant.associated_data or {}
    variant.associated_data.image = cells:items({ row }, image)[1] or BLANK
  end
  if columns.one.published and (family.is_variant or columns.goes_by_sku or family.own ~= family.variants) then
    local holder = format.has_variants and variant or variant.attributes
    holder[format.has_variants and "is_enabled" or "published"] = format.is_enabled(cells, row)
  end
  return variant
end

local function identity_of(variant)
  local attributes = variant.attributes
  local parts = { tostring(attributes.sku), tostring((variant.associated_data or NONE).title) }
  for i, mention in ipairs(variant.references or NONE) do
    parts[i + 2] = mention.serial
  end
  return table.concat(parts, "\0") .. (type(attributes.sku) ~= "string" and tostring(attributes.barcode) or "")
end

--- A row may stand twice, as it does in a feed from a shop where two variants share a SKU.
local function without_repeats(cells, all)
  local kept, known = {}, {}
  for _, variant in ipairs(all) do
    local first = known[identity_of(variant)]
    if not first then
      kept[#kept + 1], known[identity_of(variant)] = variant, variant
    elseif cells.format.is_inventory then
      add_up(cells, variant.row, first)
    elseif table.concat(first.row, "\0") ~= table.concat(variant.row, "\0") then
      cells:reject(variant.row, cells.columns.one.code, ("is also on line %d; if these are variants, tell them apart "
        .. "with --map sku=COLUMN or --map option=COLUMN"):format(first.line))
    end
  end
  return kept
end

--- A row that only adds an image, or only has the product's texts, lists none. Nil if the sheet has no column for one.
---@param cells vitrine.csv.Cells
---@param family vitrine.csv.Family
---@return vitrine.VariantPatch[]?
return function(cells, family)
  local columns, all, has_sku, may_repeat = cells.columns, {}, {}, false
  for _, row in ipairs(family.variants) do
    if family.own ~= family.variants or has_data(row, columns.of_variants) or cells.format.is_inventory then
      local variant = variant_in(cells, row, family)
      local sku = variant.attributes.sku or BLANK
      all[#all + 1], may_repeat, has_sku[sku] = variant, may_repeat or has_sku[sku], true
    end
  end
  if not all[1] and family.variants[1] and columns.of_variants[1] then
    all[1] = variant_in(cells, family.variants[1], family)
    all[1].is_blank = true
  elseif family.lacks_variants and not cells.is_whole_range then
    all[1].is_blank = true -- the export may have been made without them
  end
  return all[1] and (may_repeat and without_repeats(cells, all) or all)
end
