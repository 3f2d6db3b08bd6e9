-- A price is read with both of its amounts and its tax rate. If an update edits one, they must still agree.
local core = require "vitrine.core"
local failure = require "vitrine.failure"

local amounts = {}

local function text_of(amount)
  return type(amount) == "number" and core.number_text(amount) or tostring(amount)
end

--- 229 is "229.00". What is no number differs, and is refused when it is stored.
local function is_same(amount, former)
  return amount == former or core.calculate("compare", text_of(amount), former) == "0"
end

--- What `follow` needs to know of the entity as it was read.
---@param entity table
---@return table<table, string[]>
function amounts.note(entity)
  local noted = {}
  for _, price in ipairs(entity.prices or {}) do
    noted[price] = { price.with_tax, price.without_tax, price.tax_rate }
  end
  return noted
end

--- Takes away each amount that was left alone beside an edited one. A price that was replaced is taken as given.
--- Raises a failure for a new rate with both of the old amounts, as either may be the one that is meant to stay.
---@param entity table
---@param noted table<table, string[]>
function amounts.follow(entity, noted)
  for position, price in ipairs(type(entity.prices) == "table" and entity.prices or {}) do
    local former = type(price) == "table" and price.with_tax and price.without_tax and noted[price]
    if former and price.with_tax ~= core.null and price.without_tax ~= core.null then
      local gross_stays, net_stays = is_same(price.with_tax, former[1]), is_same(price.without_tax, former[2])
      if gross_stays ~= net_stays then
        price[gross_stays and "with_tax" or "without_tax"] = nil
      elseif gross_stays and not is_same(price.tax_rate ~= core.null and price.tax_rate or 0, former[3] or "0") then
        failure.raise(("%s %s: prices[%d].tax_rate: the amounts would no longer agree with it; set with_tax or"
          .. " without_tax to nil to have it computed"):format(entity.type, text_of(entity.pk), position),
          "invalid_entity")
      end
    end
  end
end

return amounts
