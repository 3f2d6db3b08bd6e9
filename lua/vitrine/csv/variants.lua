-- The variants that a product's rows list, as they go into its patch.
local null = require("vitrine.core").null
local BLANK = require("vitrine.import.patch").BLANK

local NONE = {}

--- A number, or yes or no.
---@return any quantity
---@return boolean? in_stock
local function stock_in(cells, row, column)
  local text = row[column.index]
  local quantity = cells.quantities[text]
  if quantity then
    return quantity
  end
  local number, _, either = cells.notation:number(text)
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

local function options_in(cells, row, family, variant)
  local references, columns = { nil, nil, nil, nil }, cells.columns.many.option
  for place = 1, #columns do
    local column = columns[place]
    local values = column.separator and cells:items({ row }, column) or { cells:text(row, column) }
    for i = 1, math.max(#values, 1) do
      references[#references + 1] = cells.mentions:parameter(column.title, values[i])
    end
  end
  if cells.format.add_options then
    cells.format.add_options(cells, row, family, references, variant)
  end
  return references
end

--- There may be a million, so their tables are made at their full size.
local function variant_in(cells, row, family)
  local columns, one, format = cells.columns, cells.columns.one, cells.format
  local sku = one.sku and (cells:identifier(row, one.sku) or BLANK) ---@type string?
  if sku == family.code and not (family.is_numbered or columns.has_names or columns.goes_by_sku) then
    sku = nil -- it is the product's, and so means all its variants
  end
  local variant = { row = row, sku = sku, barcode = nil, references = nil, prices = nil, quantity = nil }
  variant.references = columns.has_options and options_in(cells, row, family, variant) or nil
  if row.is_made then
    return variant
  elseif one.barcode then
    variant.barcode, variant.other_barcodes = cells:barcodes(row, one.barcode)
  end
  local prices, image, in_stock = { nil, nil }, one.variant_image or family.variant_image, nil
  for i = 1, #columns.prices do
    local column = columns.prices[i]
    local text = family.lacks_variants and BLANK or row[column.index]
    prices[i] = column.known_prices[text] or cells:price(row, column, text)
  end
  prices[#prices + 1], variant.prices = format.other_price and format.other_price(cells, row), prices
  if format.is_inventory then
    add_up(cells, row, variant)
  elseif one.stock then
    variant.quantity, in_stock = stock_in(cells, row, one.stock)
  end
  variant.backorder, variant.in_stock, variant.overrules = format.availability(cells, row, family)
  if in_stock ~= nil and variant.in_stock == nil then
    variant.in_stock = in_stock or variant.backorder == true
  end
  if image then
    variant.associated_data = variant.associated_data or {}
    variant.associated_data.image = cells:items({ row }, image)[1] or BLANK
  end
  if one.published and format.has_variants and (family.is_variant or family.own ~= family.variants) then
    variant.is_enabled = format.is_enabled(cells, row)
  elseif one.published and family.is_variant then
    variant.attributes = { published = format.is_enabled(cells, row) }
  end
  return variant
end

local function has_data(row, columns)
  for i = 1, #columns do
    if row[columns[i].index] ~= "" then
      return true
    end
  end
  return false
end

local function identity_of(variant)
  local parts = { variant.sku or BLANK, (variant.associated_data or NONE).title or BLANK }
  parts[3] = parts[1] == BLANK and variant.barcode or BLANK
  for i, mention in ipairs(variant.references or NONE) do
    parts[i + 3] = mention.serial
  end
  return table.concat(parts, "\0")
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
        .. "with --map sku=COLUMN or --map option=COLUMN"):format(first.row.line))
    end
  end
  return kept
end

--- A row that only adds an image, or only has the product's texts, lists none. Nil if the sheet has no column for one.
---@param cells vitrine.csv.Cells
---@param family vitrine.csv.Family
---@return vitrine.VariantPatch[]?
return function(cells, family)
  local columns, rows, all, last_with, may_repeat = cells.columns.of_variants, family.variants, {}, {}, false
  local is_each_one = family.own ~= rows or cells.format.is_inventory
  for i = 1, #rows do
    if is_each_one or has_data(rows[i], columns) then
      local variant = variant_in(cells, rows[i], family)
      local sku = variant.sku or BLANK
      all[#all + 1], may_repeat, last_with[sku] = variant, may_repeat or last_with[sku], variant
    end
  end
  if not all[1] and rows[1] and columns[1] then
    all[1] = variant_in(cells, rows[1], family)
    all[1].is_blank = true
  elseif family.lacks_variants and not cells.is_whole_range then
    all[1].is_blank = true -- the export may have been made without them
  end
  return all[1] and (may_repeat and without_repeats(cells, all) or all)
end
