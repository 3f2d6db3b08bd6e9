-- The prices that are worked out. A grouped product costs what the cheapest of its parts does. A bundle costs its
-- own price and the cheapest choice for each of its required options, or if it is dynamic, what those parts cost.
-- A bundle keeps its *recipe* as associated data, so that a feed of one amount, or of a part's price, moves the sum.
local core = require "vitrine.core"
local BLANK = require("vitrine.import.patch").BLANK

local calculate = core.calculate

local prices = {}

local NONE, PLACES = {}, 6

---@class vitrine.import.Recipe
---@field choices { option: string, sku: string, part: string, quantity: string, price: string, is_percent: boolean }[]?
---@field is_dynamic boolean?
---@field price string? its own
---@field percent string? of the sum that is to be paid in a sale

--- The cheapest in a list among the prices of parts, or of their variants with one SKU. A sale counts before it has
--- begun, and a part that is hidden is still sold within its group.
local function cheapest(parts, list, currency, sku)
  local best, now = nil, core.seconds()
  for _, part in ipairs(parts) do
    local is_sold = part.attributes.published ~= false or part.attributes.visibility == "hidden"
    local id, is_disabled = nil, {}
    for _, variant in ipairs(part.variants or NONE) do
      local own = variant.attributes or NONE
      id, is_disabled[variant.id] = sku and own.sku == sku and variant.id or id, own.published == false
    end
    for _, price in ipairs(is_sold and part.prices or NONE) do
      local from, to = (price.validity or NONE).from, (price.validity or NONE).to
      if price.list == list and price.currency == currency and price.sellable and not is_disabled[price.inner_record]
        and (not id or price.inner_record == id) and (not to or now <= core.seconds(to))
        and (not from or list == "sale" or core.seconds(from) <= now)
        and (not best or tonumber(price.with_tax) < tonumber(best.with_tax)) then
        best = price
      end
    end
  end
  return best
end

--- Takes the change of that list and currency out of those that the row gives, if it has an amount.
local function take(changes, list, currency, clears)
  for i, change in ipairs(changes) do
    if change.list == list and change.currency == currency and (clears or change.amount ~= BLANK) then
      return table.remove(changes, i)
    end
  end
  return NONE
end

local function price_patch(list, currency, amount, like)
  return { list = list, currency = currency, amount = amount or core.null, sellable = true, tax_rate = like.tax_rate,
    is_gross = like.with_tax ~= nil, is_dated = list == "sale" and like.is_dated ~= false, validity = like.validity }
end

--- Puts a group's prices in the place of those that its row gives. True if that has one, which is left out.
---@param changes vitrine.PricePatch[] is changed
---@param currency string
---@param parts table[] as they are stored
---@return boolean
function prices.of_group(changes, currency, parts)
  local has_own = false
  for _, list in ipairs { "basic", "sale" } do
    local price = cheapest(parts, list, currency) or NONE
    has_own = (tonumber(take(changes, list, currency, true).amount) or 0) > 0 or has_own
    changes[#changes + 1] = price_patch(list, currency, price.with_tax, price)
  end
  return has_own
end

local function percent_of(amount, percent)
  return amount and calculate("/", calculate("*", amount, percent), "100", PLACES)
end

local function sum_of(recipe, currency, parts_by_code, is_net)
  local least, sum = {}, not recipe.is_dynamic and recipe.price or nil
  for _, choice in ipairs(recipe.choices or NONE) do
    local price = not sum and cheapest({ parts_by_code[choice.part] }, "basic", currency, choice.sku)
    local amount = price and price[is_net and "without_tax" or "with_tax"]
      or sum and (choice.is_percent and percent_of(sum, choice.price) or choice.price)
    amount = amount and calculate("*", amount, choice.quantity)
    local known = least[choice.option] or false
    least[choice.option] = amount and tonumber(amount) < tonumber(known or math.huge) and amount or known
  end
  for _, amount in pairs(least) do
    if not amount then -- Magento does not sell a bundle with a required option that cannot be filled
      return nil
    end
    sum = calculate("+", sum or "0", amount)
  end
  return sum
end

--- The stored amount stays as it is written while it is the same.
local function revised(stored, amount)
  return (not amount or tonumber(amount) == tonumber(stored or "")) and stored or amount ~= BLANK and amount or nil
end

--- The same for a bundle, whose row's amounts go into its recipe.
---@param changes vitrine.PricePatch[] is changed
---@param currency string
---@param parts table[]
---@param bundle { recipe: vitrine.import.Recipe, stored: table, clears: boolean, is_net: boolean, is_special: boolean }
---@return boolean
function prices.of_bundle(changes, currency, parts, bundle)
  local recipe, parts_by_code = bundle.recipe, {}
  for _, part in ipairs(parts) do
    parts_by_code[part.attributes.code or NONE] = part
  end
  local basic, sale = take(changes, "basic", currency, bundle.clears), take(changes, "sale", currency, bundle.clears)
  recipe.price = not recipe.is_dynamic and revised(recipe.price, basic.amount) or nil
  recipe.percent = revised(recipe.percent, sale.amount and (bundle.is_special and sale.amount or BLANK))
  local sum = sum_of(recipe, currency, parts_by_code, bundle.is_net)
  changes[#changes + 1] = price_patch("basic", currency, sum, basic)
  for _, price in ipairs(sale == NONE and recipe.percent and bundle.stored.prices or NONE) do
    sale = price.list == "sale" and price.currency == currency and { validity = price.validity } or sale
  end
  changes[#changes + 1] = sale ~= NONE
    and (recipe.percent and price_patch("sale", currency, percent_of(sum, recipe.percent), sale) or sale) or nil
  return recipe.is_dynamic == true and (tonumber(basic.amount) or 0) > 0
end

return prices
