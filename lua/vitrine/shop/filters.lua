-- The data behind the rest of the filter form: the price slider, the flags, and the chips that undo a choice.
local vitrine = require "vitrine"

local array, lazy = vitrine.array, vitrine.lazy

local filters = {}

local SLIDER_STEPS = 40
local NONE = {}

--- 1, 2 or 5 times a power of ten.
local function round_step(least)
  local power = 1
  while 10 * power < least do
    power = 10 * power
  end
  return power * (least <= power and 1 or least <= 2 * power and 2 or least <= 5 * power and 5 or 10)
end

--- The bars are drawn from floats, but the filter gets the visitor's amounts as exact text.
--- Those from `first` to `last` are within the limits.
---@param here vitrine.shop.Visit
function filters.slider(here, response)
  local min, max = here.min, here.max
  local from, to, buckets = lazy.get(response, "price_histogram.min", "price_histogram.max", "price_histogram.buckets")
  local low, high = min and tonumber(min), max and tonumber(max)
  local slider = { min = min, max = max, is_reversed = low and high and low > high or nil, bars = array {}, first = 1 }
  if not buckets then
    return (min or max) and slider or nil
  end
  local bars = slider.bars
  for index, count, threshold in lazy.each(buckets, "count", (min or max) and "threshold" or "none") do
    bars[index], threshold = count, threshold and tonumber(threshold)
    if low and threshold <= low then
      slider.first = index
    end
    if not high or threshold <= high then
      slider.last = index
    end
  end
  local cheapest, dearest = tonumber(from) or 0, tonumber(to) or 0
  local step = round_step((dearest - cheapest) / SLIDER_STEPS)
  slider.step, slider.lowest = step, math.floor(cheapest / step) * step
  slider.highest = math.ceil(dearest / step) * step
  return slider
end

--- A tick box that is no facet. It is left out where it would leave nothing.
local function flag(ticked, count)
  return count and (ticked or count > 0) and { ticked = ticked, count = count } or nil
end

local SENT_ALONG = { "all", "currency", "groups", "lang", "open", "q", "sort", "words" }

--- The form around the tick boxes. `hidden` are the arguments that it must send along.
---@param here vitrine.shop.Visit
function filters.form(here, response)
  local chosen, in_stock, on_sale = here.chosen, lazy.get(response, "counts.stock", "counts.sale")
  local is_filtered = here.ticks > 0 or chosen.min or chosen.max or chosen.stock or chosen.sale
  return {
    action = here.address,
    hidden = here:hidden(SENT_ALONG),
    stock = flag(chosen.stock == true, in_stock),
    sale = flag(chosen.sale == true, on_sale),
    clear_url = is_filtered and here.address .. here.shop.form:encode {
      lang = chosen.lang, currency = chosen.currency, sort = chosen.sort, q = chosen.q, words = chosen.words } or nil,
  }
end

--- A tick that no box has, as of a brand that is gone, goes by its value.
local function label_of(groups, reference, value)
  for index = 1, #groups do
    local group = groups[index]
    for _, box in ipairs(group.has_ticks and group.name == reference and group.boxes or NONE) do
      if box.value == value then
        return box.label
      end
    end
  end
  return type(value) == "number" and ("%d"):format(value) or value
end

---@param here vitrine.shop.Visit
local function add_ticks(here, chips, groups, reference)
  local ticked = here.chosen[reference] or NONE
  for index = 1, #ticked do
    local others = {}
    for other = 1, #ticked do
      others[#others + 1] = other ~= index and ticked[other] or nil
    end
    local url = here:link_with { [reference] = others }
    chips[#chips + 1] = { label = label_of(groups, reference, ticked[index]), url = url }
  end
end

--- One for each choice, with the link that undoes it. A crowded page has none for its ticks.
---@param here vitrine.shop.Visit
---@param groups table[] of tick boxes
function filters.chips(here, groups)
  local chips, chosen = array {}, here.chosen
  for _, reference in ipairs(here:is_crowded() and NONE or here.shop.facets) do
    add_ticks(here, chips, groups, reference)
  end
  if here.min or here.max then
    local url = here:link_with { min = false, max = false, limits = false }
    chips[#chips + 1] = { min = here.min, max = here.max, url = url }
  end
  chips[#chips + 1] = chosen.stock == true and { flag = "stock", url = here:link_with { stock = false } } or nil
  chips[#chips + 1] = chosen.sale == true and { flag = "sale", url = here:link_with { sale = false } } or nil
  return chips
end

return filters
