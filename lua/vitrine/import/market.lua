-- A market is the prices in one currency. An export speaks only for its own, so what it lacks may be sold in another.
local market = {}

---@class vitrine.import.Market
---@field currencies table<string, boolean> those that the file has prices in
---@field package others table<string, boolean> the rest of those that have had an export of their own
---@field is_net table<string, boolean> by currency: amounts are without tax
---@field tax_rates table<string, string> by currency
---@field places integer of an amount
---@field rounded integer how many had more
local Market = {}
Market.__index = Market

---@param prices table[]
---@return boolean
function Market:is_sold_elsewhere(prices)
  for _, price in ipairs(prices) do
    if self.others[price.currency] then
      return true
    end
  end
  return false
end

--- A file without prices speaks for the catalog's only market, or for none of several.
---@param currencies table<string, boolean>
---@param settings vitrine.import.Settings
---@param places integer
---@return vitrine.import.Market
function market.new(currencies, settings, places)
  local self = setmetatable({
    currencies = currencies, others = {}, is_net = {}, tax_rates = {}, places = places, rounded = 0,
  }, Market)
  for currency, known in pairs(settings.currencies or {}) do
    self.others[currency] = known.exported and not currencies[currency] or nil
    self.is_net[currency], self.tax_rates[currency] = known.prices == "net", known.tax_rate
  end
  if not next(currencies) and not next(self.others, (next(self.others))) then
    self.others = {}
  end
  return self
end

return market
