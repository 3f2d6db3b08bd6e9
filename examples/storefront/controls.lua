-- The data behind what a visitor can click: switches, the filter form, the slider and the pager.
local vitrine = require "vitrine"

local controls = {}

local NEAR_PAGES = 1

--- A link for each value of one argument.
---@param here storefront.Visit
function controls.choices(here, name, values)
  local choices = vitrine.array {}
  for index, value in ipairs(values) do
    local changes = { [name] = value }
    if name == "currency" and value ~= here.chosen.currency then
      changes.min, changes.max = false, false -- they were amounts of the other one
    end
    choices[index] = { value = value, url = here:link_with(changes), current = value == here.chosen[name] }
  end
  return choices
end

---@param here storefront.Visit
function controls.switches(here)
  local switches, shop = vitrine.array {}, here.shop
  for _, switch in ipairs { { "list", shop.lists }, { "currency", shop.currencies }, { "lang", shop.languages } } do
    local name, values = switch[1], switch[2]
    switches[#switches + 1] = values[2] and { name = name, choices = controls.choices(here, name, values) }
  end
  return switches
end

---@param here storefront.Visit
function controls.untick_url(here, reference, unticked)
  local others = {}
  for _, value in ipairs(here.chosen[reference] or {}) do
    others[#others + 1] = value ~= unticked and value or nil
  end
  return here:link_with { [reference] = others }
end

--- The form around the tick boxes. `hidden` are the arguments that it must send along.
---@param here storefront.Visit
function controls.filter(here)
  local chosen, hidden = here.chosen, vitrine.array {}
  local kept = { lang = chosen.lang, currency = chosen.currency, list = chosen.list, sort = chosen.sort }
  for _, name in ipairs { "all", "currency", "lang", "list", "sort" } do
    if here.shop.form:encode { [name] = chosen[name] } ~= "" then
      hidden[#hidden + 1] = { name = name, value = chosen[name] == true and "1" or chosen[name] }
    end
  end
  local clear_url = here.path .. here.shop.form:encode(kept)
  return {
    action = here.path,
    hidden = hidden,
    stock = here.shop.has_stock and { ticked = chosen.stock or false } or nil,
    clear_url = clear_url ~= here:link_with { all = false } and clear_url or nil,
  }
end

--- The bars are drawn from floats, but the filter gets the visitor's amounts as exact text.
---@param here storefront.Visit
function controls.slider(here, histogram)
  local min, max = here.chosen.min, here.chosen.max
  if not histogram then
    return (min or max) and { min = min, max = max, bars = vitrine.array {} }
  end
  local bars, low, high = {}, tonumber(min or histogram.min), tonumber(max or histogram.max)
  for index, bucket in ipairs(histogram.buckets) do
    local following = histogram.buckets[index + 1]
    local inside = tonumber(bucket.threshold) <= high and (not following or tonumber(following.threshold) > low)
    bars[index] = { from = bucket.threshold, count = bucket.count, inside = inside }
  end
  return {
    min = min,
    max = max,
    lowest = math.floor(tonumber(histogram.min) or 0),
    highest = math.ceil(tonumber(histogram.max) or 0),
    bars = bars,
  }
end

--- The first page, the last, and those around this one.
---@param here storefront.Visit
function controls.paging(here, page)
  local function url(number)
    return number >= 1 and number <= page.last and here:link_with { page = number } or nil
  end
  local links, shown = {}, 0
  local function add(number)
    if number > shown and number <= page.last then
      links[#links + 1] = { number = number, url = url(number), after_gap = number > shown + 1 }
      shown = number
    end
  end
  add(1)
  for number = page.number - NEAR_PAGES, page.number + NEAR_PAGES do
    add(number)
  end
  add(page.last)
  return {
    number = page.number,
    last = page.last,
    links = links,
    previous_url = url(page.number - 1),
    next_url = url(page.number + 1),
  }
end

return controls
