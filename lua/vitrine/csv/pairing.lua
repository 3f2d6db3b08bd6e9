-- The variants that a product's rows list, and which of the stored ones each stands for.
local core = require "vitrine.core"

local pairing = {}

---@class vitrine.csv.Listed
---@field row vitrine.csv.Row
---@field rows vitrine.csv.Row[]? all of them, where an inventory has several
---@field sku string?
---@field barcode string?
---@field options table<string, string>?
---@field stands_for vitrine.csv.Variant[]?

--- What has been stored with a spreadsheet's guard is the same as without.
local function unguarded(value)
  return (tostring(value):gsub("^'([=+@%d-])", "%1"))
end

local function options_text(variant)
  local parts = {}
  for name, value in pairs(variant.options or parts) do
    parts[#parts + 1] = core.fold(name) .. "\0" .. unguarded(value)
  end
  table.sort(parts)
  return parts[1] and table.concat(parts, "\0")
end

local function sku_text(variant)
  return variant.sku and unguarded(variant.sku)
end

local function barcode_text(variant)
  return variant.barcode
end

local function whole_text(variant)
  return (sku_text(variant) or "") .. "\0" .. (options_text(variant) or "")
end

---@param variant vitrine.csv.Listed|vitrine.csv.Variant
function pairing.is_nameless(variant)
  return not variant.sku and not variant.options
end

local function options_in(cells, row, family)
  local options, columns = {}, cells.columns.many.option
  for i = 1, #columns do
    options[columns[i].title] = cells:text(row, columns[i])
  end
  cells.format.add_options(cells, row, family, options)
  return next(options) and options or nil
end

local function has_price_or_stock(cells, row)
  for _, column in ipairs(cells.columns.prices) do
    if cells:text(row, column) then
      return true
    end
  end
  local one = cells.columns.one
  return cells:text(row, one.stock) or cells:text(row, one.availability) or cells.format.is_inventory
end

--- A row may stand twice, as it does in a feed from a shop where two variants share a SKU.
local function take_repeat(cells, first, again)
  if cells.format.is_inventory then
    first.rows = first.rows or { first.row }
    table.insert(first.rows, again.row)
  elseif table.concat(first.row, "\0") ~= table.concat(again.row, "\0") then
    local cause = "is also on line %d; if these are variants, tell them apart with %s"
    cells:reject(again.row, cells.columns.one.code,
      cause:format(first.row.line, "--map sku=COLUMN or --map option=COLUMN"))
  end
end

local function without_repeats(cells, all)
  local kept, by_text = {}, {}
  for _, listed in ipairs(all) do
    local text = whole_text(listed) .. (pairing.is_nameless(listed) and listed.barcode or "")
    if by_text[text] then
      take_repeat(cells, by_text[text], listed)
    else
      kept[#kept + 1], by_text[text] = listed, listed
    end
  end
  return kept
end

--- A row that only adds an image, or only has the product's texts, lists none.
---@param cells vitrine.csv.Cells
---@param family vitrine.csv.Family
---@return vitrine.csv.Listed[]
function pairing.listed(cells, family)
  local one, all, has_sku, may_repeat = cells.columns.one, {}, {}, false
  for _, row in ipairs(family.variants) do
    local sku, barcode = cells:identifier(row, family.sku or one.sku), cells:identifier(row, one.barcode)
    local options = cells.columns.has_options and options_in(cells, row, family) or nil
    if sku or options or barcode or has_price_or_stock(cells, row) then
      all[#all + 1] = { row = row, sku = sku, barcode = barcode, options = options }
      may_repeat, has_sku[sku or ""] = may_repeat or has_sku[sku or ""], true
    end
  end
  return may_repeat and without_repeats(cells, all) or all
end

--- In an export that has not changed its variants, each is where it was.
local function pair_in_place(all, variants, is_taken)
  for i, listed in ipairs(all) do
    local variant = variants[i]
    if not variant or not listed.sku or listed.sku ~= variant.sku then
      return false
    end
    for name, value in pairs(listed.options or variant.options or {}) do
      if not listed.options or not variant.options or variant.options[name] ~= value then
        return false
      end
    end
  end
  for i, listed in ipairs(all) do
    listed.stands_for, is_taken[variants[i]] = { variants[i] }, true
  end
  return true
end

--- Where a row has no options to say which, it stands for all variants that share its SKU or barcode.
local function pair_by(text_of, all, variants, is_taken, may_share)
  local free = {}
  for _, variant in ipairs(variants) do
    local text = not is_taken[variant] and text_of(variant)
    if text then
      free[text] = free[text] or {}
      table.insert(free[text], variant)
    end
  end
  local is_done = true
  for _, listed in ipairs(all) do
    local text = not listed.stands_for and text_of(listed)
    local found = text and free[text]
    if text and found and found[1] then
      local takes_all = may_share and not listed.options
      local taken = takes_all and found or { table.remove(found, 1) }
      listed.stands_for, free[text] = taken, not takes_all and found or nil
      for _, variant in ipairs(taken) do
        is_taken[variant] = true
      end
    end
    is_done = is_done and listed.stands_for ~= nil
  end
  return is_done
end

local function exact_text(variant)
  return variant.options and whole_text(variant)
end

--- Gives each listed variant those that it `stands_for`: by SKU and options, then by either, and then by barcode.
---@param all vitrine.csv.Listed[]
---@param variants vitrine.csv.Variant[]
---@param is_complete boolean? all of the product's variants are listed
---@return table<vitrine.csv.Variant, boolean> is_taken
function pairing.pair_up(all, variants, is_complete)
  local is_taken = {}
  if not variants[1] or #all == #variants and pair_in_place(all, variants, is_taken) then
    return is_taken
  end
  for _, text_of in ipairs { exact_text, sku_text, options_text, barcode_text } do
    if pair_by(text_of, all, variants, is_taken, not is_complete) then
      return is_taken
    end
  end
  if #all == 1 and #variants == 1 and (pairing.is_nameless(all[1]) or pairing.is_nameless(variants[1])) then
    all[1].stands_for, is_taken[variants[1]] = { variants[1] }, true
  end
  return is_taken
end

return pairing
