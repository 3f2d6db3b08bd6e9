-- Price limits in another currency. The URL keeps them as they were typed, so nothing drifts on the way back.
-- Each product has a rate of its own, as its prices are rounded by hand. So a limit goes at the widest rate among the
-- products nearest to it, and none of those is lost.
local queries = require "vitrine.shop.queries"

--- Less than any price's last place, and more than the error of a float.
local SLACK = 1e-6

---@param here vitrine.shop.Visit
local function rates_of(here, records)
  local is_open, rates = {}, {}
  for _, list in ipairs(here.customer.lists) do
    is_open[list] = true
  end
  for _, record in ipairs(records) do
    local amounts = { [here.chosen.limits] = {}, [here.currency or ""] = {} }
    for _, price in ipairs(record.prices) do
      if is_open[price.list] and amounts[price.currency] then
        amounts[price.currency][price.list .. " " .. (price.inner_record or "")] = tonumber(price.with_tax)
      end
    end
    for key, old in pairs(amounts[here.chosen.limits]) do
      local new = amounts[here.currency][key]
      rates[#rates + 1] = new and new > 0 and old > 0 and new / old or nil
    end
  end
  table.sort(rates)
  return rates
end

--- Sets `here.min` or `here.max`, rounded outwards to a whole amount; to nil if no product is sold in both currencies.
---@param here vitrine.shop.Visit
---@param side "min"|"max"
---@return true? done, string? message, vitrine.Code? code
local function convert(here, side)
  here[side] = nil
  for _, is_inside in ipairs(here.chosen[side] and { true, false } or {}) do
    local response, message, code = here.catalog:query(queries.nearest(here, side, is_inside))
    if not response then
      return nil, message, code
    end
    local rates, amount = rates_of(here, response.records), tonumber(here.chosen[side])
    if rates[1] then
      local exchanged = side == "min" and math.floor(amount * rates[1] + SLACK)
        or math.ceil(amount * rates[#rates] - SLACK)
      here[side] = ("%.0f"):format(math.max(0, math.min(exchanged, 1e14)))
      break
    end
  end
  return true
end

---@param here vitrine.shop.Visit
---@return true? done, string? message, vitrine.Code? code
return function(here)
  local done, message, code = convert(here, "min")
  if not done then
    return nil, message, code
  end
  return convert(here, "max")
end
