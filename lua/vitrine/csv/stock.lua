-- Whether a variant can be bought. A blank cell changes nothing.
local find = string.find

local stock = {}

--- A number, or yes or no. `needs_exact` is false where 1,200 will do as "more than none".
local function read(cells, row, column, needs_exact)
  local text = cells:text(row, column)
  if not text then
    return nil
  end
  local quantity = #text < 10 and find(text, "^%d+$") and tonumber(text)
  if quantity then
    return quantity
  end
  local number, cause, either = cells.notation:read(text)
  if number or either and not needs_exact then
    return tonumber(number or either)
  elseif either then
    cells:reject(row, column, cause)
  end
  quantity = cells.format.quantities[text:lower()]
  if quantity ~= nil then
    return quantity or nil
  end
  return cells:flag(row, column)
end

--- An inventory has a quantity for each location.
local function total(cells, listed, needs_exact)
  local sum
  for _, row in ipairs(listed.rows or { listed.row }) do
    for _, column in ipairs(cells.columns.one.stock and { cells.columns.one.stock } or cells.columns.many.location) do
      local quantity = read(cells, row, column, needs_exact)
      if type(quantity) == "boolean" then
        cells:reject(row, column, "is no number")
      end
      sum = quantity and (sum or 0) + quantity or sum
    end
  end
  return sum
end

local function in_stock(variant, amount, backorder, is_available)
  if type(amount) == "number" then
    return is_available ~= false and (amount > 0 or variant.backorder == true)
  elseif is_available ~= nil then
    return is_available
  elseif backorder or amount ~= nil then
    return backorder or amount
  elseif backorder == false and variant.quantity then
    return variant.quantity > 0 and variant.in_stock
  end
  return variant.in_stock
end

---@param cells vitrine.csv.Cells
---@param shape vitrine.csv.Shape
---@param listed vitrine.csv.Listed
---@param variant vitrine.csv.Variant is changed
function stock.update(cells, shape, listed, variant)
  local row = listed.row
  local amount
  if cells.format.is_inventory then
    amount = total(cells, listed, shape.holds.quantity)
  else
    amount = read(cells, row, cells.columns.one.stock, shape.holds.quantity)
  end
  local backorder, is_available = cells.format.availability(cells, row, variant.is_new)
  if backorder ~= nil then
    variant.backorder = backorder
  end
  if shape.has_stock or variant.in_stock ~= nil then
    variant.in_stock = in_stock(variant, amount, backorder, is_available)
  end
  if shape.has_stock and variant.is_new then
    variant.in_stock = variant.in_stock or false
  end
  if amount ~= nil then
    variant.quantity = type(amount) == "number" and amount or nil
  end
end

return stock
