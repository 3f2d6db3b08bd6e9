-- Sets a variant's prices from its row. A cell without dates is about today's price; those of other times stay.
local core = require "vitrine.core"

local prices = {}

local LONGEST_EXACT_NUMBER = 16

local function bounds(price)
  local from, to = price.validity.from, price.validity.to
  return from and core.seconds(from) or -math.huge, to and core.seconds(to) or math.huge
end

local function datetime(seconds)
  return math.abs(seconds) ~= math.huge and os.date("!%Y-%m-%dT%H:%M:%SZ", seconds) or nil
end

--- The position of the price that holds now. If there is none, the time that is free around now, unless that is all.
local function todays(list, currency, among)
  local first, last, found = -math.huge, math.huge, nil
  for index = 1, #among do
    local price = among[index]
    local is_rival = price.list == list and price.currency == currency
    if is_rival and not price.validity then
      return index
    elseif is_rival then
      local now, from, to = core.seconds(), bounds(price)
      found = from <= now and now <= to and index or found
      first, last = to < now and math.max(first, to + 1) or first, from > now and math.min(last, from - 1) or last
    end
  end
  local is_bounded = first > -math.huge or last < math.huge
  return found, is_bounded and { from = datetime(first), to = datetime(last) } or nil
end

--- A sheet with the dates of a sale has the only price of that list. One of the old ones lends it its id.
local function the_only(list, currency, among)
  local kept
  for index = #among, 1, -1 do
    if among[index].list == list and among[index].currency == currency then
      if kept then
        table.remove(among, kept)
      end
      kept = index
    end
  end
  return kept
end

local function says_the_same(price, amount, tax_rate)
  return (price.with_tax == amount or #amount <= LONGEST_EXACT_NUMBER and tonumber(price.with_tax) == tonumber(amount))
    and (not tax_rate or tonumber(price.tax_rate) == tonumber(tax_rate))
end

local function set(cells, row, column, own, shared)
  local one, list, currency = cells.columns.one, column.list, cells.currency
  local amount, is_sold = cells:amount(row, column), column.role ~= "compare_at"
  if not amount and (list == "basic" or not own[1]) then
    return
  end
  local is_dated = list == "sale" and (one.sale_from or one.sale_to or one.sale_period) ~= nil
  local index, free_time = (is_dated and the_only or todays)(list, currency, own)
  if not amount or not is_sold and tonumber(amount) == 0 then -- Shopify writes 0.00 for no compare-at price
    return index and table.remove(own, index)
  end
  local tax_rate = one.tax_rate and (cells:number(row, one.tax_rate) or "0")
  local price, inherited = own[index], not index and shared[1] and shared[todays(list, currency, shared)]
  if inherited and not is_dated and says_the_same(inherited, amount, tax_rate) then
    return
  elseif not price then
    price = {
      list = list, currency = currency, with_tax = amount, tax_rate = inherited and inherited.tax_rate or nil,
      validity = free_time, sellable = nil, id = nil, inner_record = nil,
    }
    own[#own + 1] = price
  end
  if not index or not says_the_same(price, amount, tax_rate) then
    price.with_tax, price.without_tax, price.tax_rate = amount, nil, tax_rate or price.tax_rate
  end
  price.sellable = is_sold
  if is_dated then
    price.validity = cells:sale_period(row)
  end
end

---@param cells vitrine.csv.Cells
---@param row vitrine.csv.Row
---@param own table[] the variant's, which are changed
---@param shared table[] those of all the product's variants
function prices.update(cells, row, own, shared)
  local columns = cells.columns.prices
  for i = 1, #columns do
    set(cells, row, columns[i], own, shared)
  end
end

return prices
