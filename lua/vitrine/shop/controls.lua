-- The data behind the links that change how a page is shown: switches, orders and the pager.
local vitrine = require "vitrine"

local controls = {}

local NEAR_PAGES = 1

--- A price limit in another currency, rounded outwards to a whole amount.
local function exchanged(amount, rate, round)
  return amount and rate and ("%.0f"):format(round(tonumber(amount) * rate))
end

--- A link for each value of one argument.
---@param here vitrine.shop.Visit
function controls.choices(here, name, values)
  local choices = vitrine.array {}
  for index, value in ipairs(values) do
    local changes = { [name] = value }
    if name == "currency" and value ~= here.chosen.currency then
      local rate = here.shop.rates[here.chosen.currency .. " " .. value]
      changes.min = exchanged(here.chosen.min, rate, math.floor)
      changes.max = exchanged(here.chosen.max, rate, math.ceil)
    end
    choices[index] = { value = value, url = here:link_with(changes), current = value == here.chosen[name] }
  end
  return choices
end

---@param here vitrine.shop.Visit
function controls.switches(here)
  local switches, shop = vitrine.array {}, here.shop
  local lists = {}
  for _, list in ipairs(shop.lists) do
    lists[#lists + 1] = list ~= shop.promotions[1] and list or nil -- the sale is for everyone
  end
  for _, switch in ipairs { { "list", lists }, { "currency", shop.currencies }, { "lang", shop.languages } } do
    local name, values = switch[1], switch[2]
    switches[#switches + 1] = values[2] and { name = name, choices = controls.choices(here, name, values) }
  end
  return switches
end

--- The first page, the last, and those around this one.
---@param here vitrine.shop.Visit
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
