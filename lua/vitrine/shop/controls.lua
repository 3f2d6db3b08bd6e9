-- The data behind the links that change how a page is shown: switches, orders and the pager.
local array = require("vitrine").array
local with = require("vitrine.shop.visit").with

local controls = {}

local NEAR_PAGES = 1

--- Price limits stay in the currency in which they were typed.
---@param here vitrine.shop.Visit
local function switch(here, name, values, current, default)
  local choices, chosen = {}, here.chosen
  local limits = (chosen.min or chosen.max) and (chosen.limits or here.currency)
  for index, value in ipairs(values) do
    local changes = { [name] = value ~= default and value }
    if name == "currency" then
      changes.limits = value ~= limits and limits or false
    end
    choices[index] = { value = value, url = here:link_with(changes), current = value == current }
  end
  return { name = name, choices = choices }
end

---@param here vitrine.shop.Visit
function controls.switches(here)
  local switches, settings = array {}, here.shop.settings
  if settings.currencies[2] then
    switches[1] = switch(here, "currency", settings.currencies, here.currency, here.customer.currency)
  end
  if settings.languages[2] then
    switches[#switches + 1] = switch(here, "lang", settings.languages, here.language, here.customer.language)
  end
  return switches
end

---@param here vitrine.shop.Visit
function controls.sorts(here)
  local sorts, choices, current = here.shop.sorts, {}, here.chosen.sort
  local unsorted = current == sorts[1] and here.url or here:link_with { sort = false }
  local prefix = with(unsorted, "sort=")
  for index = 1, #sorts do
    local sort = sorts[index]
    choices[index] = { value = sort, url = index == 1 and unsorted or prefix .. sort, current = sort == current }
  end
  return choices
end

local function page_url(here, number)
  return number == 1 and here.url or with(here.url, ("page=%d"):format(number))
end

--- The first page, the last, and those around this one.
---@param here vitrine.shop.Visit
---@param last integer
function controls.paging(here, last)
  local current, links, number, shown = here.chosen.page, {}, 1, 0
  while shown < last do
    links[#links + 1] = { number = number, url = page_url(here, number), after_gap = number > shown + 1 }
    shown, number = number, number < current + NEAR_PAGES and math.max(number + 1, current - NEAR_PAGES) or last
  end
  return {
    number = current,
    last = last,
    links = links,
    previous_url = current > 1 and page_url(here, current - 1) or nil,
    next_url = current < last and page_url(here, current + 1) or nil,
  }
end

return controls
