-- A grouped product refers to its parts, and costs what the cheapest of them does.
local core = require "vitrine.core"
local prices = require "vitrine.import.merge.prices"

local groups = {}

local function is_cheaper(price, best)
  return price and price.sellable and (not best or tonumber(price.with_tax) < tonumber(best.with_tax))
end

local function has_ended(price)
  return price.validity and price.validity.to and core.seconds(price.validity.to) < core.seconds()
end

local function as_patch(list, currency, price)
  return {
    list = list, currency = currency, amount = price and price.with_tax or core.null, is_net = false, sellable = true,
    tax_rate = price and price.tax_rate, places = 0, is_dated = list == "sale", validity = price and price.validity,
  }
end

--- A part that is hidden is still sold within its group.
---@param parts table[] as they are stored
---@param currencies string[]
---@return vitrine.PricePatch[]
function groups.prices(parts, currencies)
  local changes = {}
  for _, currency in ipairs(currencies) do
    local regular, sale
    for _, part in ipairs(parts) do
      local is_sold = part.attributes.published ~= false or part.attributes.visibility == "hidden"
      for _, price in ipairs(is_sold and part.prices or {}) do
        regular = is_cheaper(prices.todays({ price }, "basic", currency), regular) and price or regular
        local is_sale = price.list == "sale" and price.currency == currency and not has_ended(price)
        sale = is_sale and is_cheaper(price, sale) and price or sale
      end
    end
    changes[#changes + 1], changes[#changes + 2] = as_patch("basic", currency, regular),
      as_patch("sale", currency, sale)
  end
  return changes
end

---@param group table
---@return vitrine.Bitmap
function groups.part_keys(group)
  local keys = core.bitmap {}
  for _, reference in ipairs(group.references) do
    keys = reference.name == "part" and keys:add(reference.pk) or keys
  end
  return keys
end

return groups
