-- A product's rows as variants. Each keeps its inner record from one import to the next, and so its other prices.
local core = require "vitrine.core"

local variants = {}

--- As the associated data `variants` lists them.
---@class vitrine.csv.Variant
---@field inner_record integer?
---@field sku string?
---@field barcode string?
---@field options table<string, string>?
---@field in_stock boolean?

--- Shopify names a product's options in its first row only, and gives one without variants a made-up option.
local function options_of(cells, row, known_names)
  local one, options = cells.columns.one, {}
  for _, column in ipairs(cells.columns.many.option) do
    options[column.header] = cells:text(row, column)
  end
  for number = 1, 3 do
    local column, names = one["option" .. number .. "_value"], one["option" .. number .. "_name"]
    local value, name = cells:text(row, column), cells:text(row, names) or known_names[number]
    known_names[number] = name
    if value and value ~= "Default Title" then
      options[name or cells:reject(row, column, "is the value of an option that has no name")] = value
    end
  end
  return next(options) and options or nil
end

local function options_text(variant)
  local parts = {}
  for name, value in pairs(variant.options or {}) do
    parts[#parts + 1] = core.fold(name) .. "\0" .. tostring(value)
  end
  table.sort(parts)
  return parts[1] and table.concat(parts, "\0")
end

local function sku_text(variant)
  return variant.sku
end

local function whole_text(variant)
  return tostring(variant.sku or "") .. "\0" .. (options_text(variant) or "")
end

local function has_price(cells, row)
  for _, column in ipairs(cells.columns.prices) do
    if cells:text(row, column) then
      return true
    end
  end
end

--- The variants that the rows give, each with its `row`. A row that only adds an image gives none.
local function listed_in(cells, rows)
  local one, listed, lines, option_names = cells.columns.one, {}, {}, {}
  for index, row in ipairs(rows) do
    local variant = { row = row, sku = cells:identifier(row, one.sku), options = options_of(cells, row, option_names) }
    if variant.sku or variant.options or has_price(cells, row) or cells:text(row, one.stock)
      or index == #rows and not listed[1] then
      local text = whole_text(variant)
      if lines[text] then
        cells:reject(row, one.code, ("is also on line %d; if these are variants, tell them apart with %s")
          :format(lines[text], "--map sku=COLUMN or --map option=COLUMN"))
      end
      listed[#listed + 1], lines[text] = variant, row.line
    end
  end
  return listed
end

local function is_list_of_variants(list)
  for key, variant in pairs(type(list) == "table" and list or {}) do
    if type(key) ~= "number" or type(variant) ~= "table" or type(variant.options or {}) ~= "table" then
      return false
    end
  end
  return type(list) == "table"
end

--- The stored variants, each with its `prices`. A product that lists none has those that its prices tell of.
local function stored_in(cells, rows, product)
  local stored, by_inner_record = product.associated_data.variants or {}, {}
  if not is_list_of_variants(stored) then
    cells:reject(rows[1], cells.columns.one.code, "has associated data 'variants' of another shape than a sheet's")
  end
  for _, variant in ipairs(stored) do
    variant.prices, by_inner_record[variant.inner_record or "none"] = {}, variant
  end
  for _, price in ipairs(product.prices) do
    local key = price.inner_record or "none"
    if not by_inner_record[key] then
      by_inner_record[key] = { inner_record = price.inner_record, prices = {} }
      stored[#stored + 1] = by_inner_record[key]
    end
    table.insert(by_inner_record[key].prices, price)
  end
  return stored
end

--- Gives each listed variant the stored one that it `replaces`: by SKU and options, then by either.
local function pair_up(listed, stored)
  local is_taken = {}
  for _, text_of in ipairs { whole_text, sku_text, options_text } do
    local free = {}
    for _, variant in ipairs(stored) do
      free[not is_taken[variant] and text_of(variant) or false] = variant
    end
    for _, variant in ipairs(listed) do
      local text = not variant.replaces and text_of(variant)
      if text and free[text] then
        variant.replaces, is_taken[free[text]], free[text] = free[text], true, nil
      end
    end
  end
  local is_nameless = #listed == 1 and #stored == 1 and (whole_text(listed[1]) == "\0" or whole_text(stored[1]) == "\0")
  if is_nameless then
    listed[1].replaces, is_taken[stored[1]] = stored[1], true
  end
  return is_taken
end

--- Shopify writes 0.00 for no compare-at price. A price that holds only for a time is not the sheet's.
local function set_price(cells, row, column, prices)
  local amount, is_sold = cells:amount(row, column), column.role ~= "compare_at"
  local price = { list = column.list, currency = cells.currency, sellable = is_sold, with_tax = amount }
  for index, old in ipairs(prices) do
    if old.list == price.list and old.currency == price.currency and not old.validity then
      price.id, price.tax_rate = old.id, old.tax_rate
      table.remove(prices, index)
      break
    end
  end
  if cells.columns.one.tax_rate then
    price.tax_rate = cells:number(row, cells.columns.one.tax_rate)
  end
  prices[#prices + 1] = amount and (is_sold or tonumber(amount) ~= 0) and price or nil
end

local function updated(cells, listed)
  local one, row, variant = cells.columns.one, listed.row, listed.replaces or { prices = {} }
  if one.sku then
    variant.sku = listed.sku
  end
  if one.option1_value or cells.columns.many.option[1] then
    variant.options = listed.options
  end
  if one.barcode then
    variant.barcode = cells:identifier(row, one.barcode)
  end
  if one.stock then
    variant.in_stock = cells:in_stock(row)
  end
  for _, column in ipairs(cells.columns.prices) do
    set_price(cells, row, column, variant.prices)
  end
  return variant
end

local function highest(items, field)
  local most = 0
  for _, item in ipairs(items) do
    most = math.max(most, tonumber(item[field]) or 0)
  end
  return most
end

--- Moves the prices from the variants to the product. A plain sheet's product without variants has no inner record.
local function store_in(product, kept, last_inner_record, is_numbered)
  local prices, last_id = {}, highest(product.prices, "id")
  for _, variant in ipairs(kept) do
    if is_numbered and not variant.inner_record then
      last_inner_record = last_inner_record + 1
      variant.inner_record = last_inner_record
    end
    for _, price in ipairs(variant.prices) do
      last_id = price.id and last_id or last_id + 1
      price.id, price.inner_record, prices[#prices + 1] = price.id or last_id, variant.inner_record, price
    end
    variant.prices = nil
  end
  product.prices = prices
  if is_numbered and product.price_handling ~= "SUM" then
    product.price_handling = "FIRST_OCCURRENCE"
  end
  local only = kept[1]
  product.associated_data.variants = (is_numbered or only.sku or only.options or only.barcode) and kept or nil
end

--- A sheet with names and prices lists all of a product's variants. Any other only updates and adds.
---@param cells vitrine.csv.Cells
---@param rows vitrine.csv.Row[]
---@param product table is changed
---@return vitrine.csv.Variant[] current
---@return vitrine.csv.Variant[] former with only their options
function variants.update(cells, rows, product)
  local one, listed, stored = cells.columns.one, listed_in(cells, rows), stored_in(cells, rows, product)
  local is_paired, kept, former = pair_up(listed, stored), {}, {}
  local tells_apart = one.sku or one.option1_value or cells.columns.many.option[1]
  local lists_all = tells_apart and one.name and one.price
  if not lists_all and #stored > 1 and whole_text(listed[1]) == "\0" and not listed[1].replaces then
    cells:reject(listed[1].row, one.code, ("has %d variants; say which this is, with a column for sku"):format(#stored))
  end
  for _, variant in ipairs(stored) do
    kept[#kept + 1], former[#former + 1] = not lists_all and variant or nil, { options = variant.options }
  end
  for _, variant in ipairs(listed) do
    local current = updated(cells, variant)
    kept[#kept + 1] = (lists_all or not is_paired[current]) and current or nil
  end
  local last = highest(stored, "inner_record")
  store_in(product, kept, last, #kept > 1 or last > 0 or one.option1_value ~= nil)
  return kept, former
end

return variants
