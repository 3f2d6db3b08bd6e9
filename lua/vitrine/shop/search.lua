-- What a page says of a search: how its text was understood, and what the merchant's rules add.
local cards = require "vitrine.shop.cards"
local lazy = require("vitrine").lazy
local percent = require "vitrine.percent"
local resty = require "vitrine.resty"

--- A condition is taken back by taking its words out of the text.
---@param here vitrine.shop.Visit
local function chip_of(here, condition)
  local text = here.chosen.q
  local first, last = text:find(condition.text, 1, true)
  local rest = first and (text:sub(1, first - 1) .. text:sub(last + 1)):gsub(" +", " "):match("^ ?(.-) ?$")
  return { label = condition.text, url = here:link_with(rest and { q = rest ~= "" and rest } or { words = true }) }
end

--- That of the first rule whose data has a picture in `banner`, or a `text`.
---@param here vitrine.shop.Visit
local function banner_of(here, all_data)
  for _, data in ipairs(all_data or {}) do
    local image = type(data) == "table" and cards.photo(here, data.banner)
    local text = type(data) == "table" and type(data.text) == "string" and data.text
    if image or text then
      return { image = image or nil, text = text or nil, url = resty.safe_url(data.link) }
    end
  end
end

--- `partial_from` is the first card that has only some of the words.
---@param here vitrine.shop.Visit
---@param cards_shown integer
return function(here, response, cards_shown)
  local search = lazy.plain(response.search)
  if not search then
    return { text = here.chosen.q }
  end
  local partial_from = math.max(1, search.complete - (here.chosen.page - 1) * response.page.size + 1)
  for index, condition in ipairs(search.conditions or {}) do
    search.conditions[index] = chip_of(here, condition)
  end
  local redirect = resty.safe_url(search.redirect)
  return {
    text = here.chosen.q,
    corrected = search.corrected,
    ignored = search.ignored,
    complete = search.complete,
    conditions = search.conditions,
    wider = search.wider and { total = search.wider, url = here:link_with { words = true } },
    redirect = redirect and (redirect:gsub("[^!-~]", percent.encode)),
    banner = banner_of(here, search.data),
    partial_from = partial_from <= cards_shown and partial_from or nil,
  }
end
