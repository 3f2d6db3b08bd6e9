-- Merges prices: those of a record by what identifies them, and those of a sheet by variant, list and currency.
local core = require "vitrine.core"
local fields = require "vitrine.import.merge.fields"
local BLANK = require("vitrine.import.patch").BLANK

local null, calculate = core.null, core.calculate

local prices = {}

local NONE, LONGEST_EXACT_NUMBER = {}, 16

local function given(value)
  return value ~= null and value ~= BLANK and value or nil
end

--- Stored prices are in the order of their ids.
local function last_id_in(list)
  return list[1] and math.max(list[#list].id, 0) or 0
end

local function remove_marked(entity, is_removed)
  local kept = {}
  for _, price in ipairs(entity.prices) do
    kept[#kept + 1] = not is_removed[price] and price or nil
  end
  entity.prices = kept
end

local function identity_of(price)
  local validity = type(price.validity) == "table" and price.validity or NONE
  local function moment(text)
    return type(text) == "string" and core.seconds(text) or ""
  end
  return table.concat({ tostring(price.list), tostring(price.currency):upper(), tostring(given(price.inner_record)),
    moment(validity.from), moment(validity.to) }, "\0")
end

--- The amount that is not named is worked out anew.
local function merge_record(stored, record)
  for _, name in ipairs { "with_tax", "without_tax", "tax_rate" } do
    if record[name] and tonumber(given(record[name]) or 0) ~= tonumber(stored[name] or 0) then
      stored[given(record.without_tax) and "with_tax" or "without_tax"] = nil
    end
  end
  record.id = stored.id
  fields.values(stored, record, NONE)
end

--- By `id`, or else by list, currency, inner record and validity. With a null for the amount, the price goes.
---@param entity table is changed
---@param records table[]
function prices.merge_records(entity, records)
  entity.prices = entity.prices or {}
  local known, is_removed, last_id = {}, {}, last_id_in(entity.prices)
  for _, price in ipairs(entity.prices) do
    known[price.id], known[identity_of(price)] = price, price
  end
  for _, record in ipairs(records) do
    local id = given(record.id)
    local stored = known[id and (tonumber(id) or NONE) or identity_of(record)]
    if (record.with_tax or record.without_tax) and not given(record.with_tax) and not given(record.without_tax) then
      is_removed[stored or NONE] = true
    elseif stored then
      merge_record(stored, record)
    else
      record.id = id or last_id + 1
      last_id = math.max(last_id, tonumber(record.id) or 0)
      known[record.id], known[identity_of(record)] = record, record
      table.insert(entity.prices, record)
    end
  end
  remove_marked(entity, is_removed)
end

--- A product's prices by variant, while a sheet changes them.
---@class vitrine.import.PriceBook
---@field package product table
---@field package own table<table, table[]> by variant
---@field package shared table[] those that are no variant's own
---@field package is_removed table<table, boolean>
---@field package last_id integer
local Book = {}
Book.__index = Book

local function bounds(price)
  local from, to = price.validity.from, price.validity.to
  return from and core.seconds(from) or -math.huge, to and core.seconds(to) or math.huge
end

local function datetime(seconds)
  return math.abs(seconds) ~= math.huge and os.date("!%Y-%m-%dT%H:%M:%SZ", seconds) or nil
end

--- The price that holds now. If there is none, the time that is free around now, unless that is all time.
---@param among table[]
---@param list string
---@param currency string
---@return table? price
---@return table? free_time
function prices.todays(among, list, currency)
  local first, last = -math.huge, math.huge
  for i = 1, #among do
    local price = among[i]
    if price.list == list and price.currency == currency then
      if not price.validity then
        return price
      end
      local now, from, to = core.seconds(), bounds(price)
      if from <= now and now <= to then
        return price
      end
      first, last = to < now and math.max(first, to + 1) or first, from > now and math.min(last, from - 1) or last
    end
  end
  return nil, (first > -math.huge or last < math.huge) and { from = datetime(first), to = datetime(last) } or nil
end

local function remove(self, own, goes)
  for i = #own, 1, -1 do
    if goes(own[i]) then
      self.is_removed[table.remove(own, i)] = true
    end
  end
end

local function is_rival(price, change)
  return price.list == change.list and price.currency == change.currency
end

--- A sheet with the dates of a sale has the only price of that list. One of the old ones lends it its id.
local function the_only(self, own, change)
  local kept
  remove(self, own, function(price)
    kept = kept or is_rival(price, change) and price or nil
    return is_rival(price, change) and price ~= kept
  end)
  return kept
end

--- The members of a price that a patch gives it. An amount that needs rounding gives the other one first.
local function amounts_of(change, tax_rate, market)
  local amount, is_net = change.amount, change.is_net
  if is_net == nil then
    is_net = market.is_net[change.currency]
  end
  if change.places <= market.places then
    return not is_net and amount or nil, is_net and amount or nil
  end
  local percent, places = calculate("+", tax_rate or "0", "100"), market.places
  local other = calculate("/", calculate("*", amount, is_net and percent or "100"), is_net and "100" or percent, places)
  amount, market.rounded = calculate("/", amount, "1", places), market.rounded + 1
  return is_net and other or amount, is_net and amount or other
end

local function agrees(stored, amount)
  return not amount or stored == amount or #amount <= LONGEST_EXACT_NUMBER and tonumber(stored) == tonumber(amount)
end

local function has_amounts(price, with_tax, without_tax, tax_rate)
  return (price.with_tax == with_tax or agrees(price.with_tax, with_tax))
    and (not without_tax or agrees(price.without_tax, without_tax))
    and (price.tax_rate == tax_rate or agrees(price.tax_rate or "0", tax_rate))
end

local function add(self, own, change, with_tax, without_tax, tax_rate)
  local price, all = {
    id = self.last_id + 1, list = change.list, currency = change.currency, with_tax = with_tax,
    without_tax = without_tax, tax_rate = tax_rate, inner_record = nil, validity = nil,
  }, self.product.prices
  self.last_id, own[#own + 1], all[#all + 1] = price.id, price, price
  return price
end

--- A feed that leaves out the dates of a sale does not bring it forward, or back.
local function is_of_another_time(own, change, with_tax, without_tax)
  for _, other in ipairs(own) do
    if is_rival(other, change) and has_amounts(other, with_tax, without_tax) then
      return true
    end
  end
  return false
end

local function set(self, own, change, scope)
  local market, amount, tax_rate = scope.market, change.amount, change.tax_rate
  local price, free_time
  if own[1] and change.is_dated then
    price = the_only(self, own, change)
  elseif own[1] then
    price, free_time = prices.todays(own, change.list, change.currency)
  end
  if amount == BLANK or amount == null then
    return price and remove(self, own, function(other) return other == price end)
  end
  local former = price or self.shared[1] and prices.todays(self.shared, change.list, change.currency)
  tax_rate = tax_rate ~= BLANK and tax_rate or market.tax_rates[change.currency] or tax_rate and scope.clears and "0"
    or former and former.tax_rate or nil
  local with_tax, without_tax = amounts_of(change, tax_rate, market)
  local is_same = former and has_amounts(former, with_tax, without_tax, tax_rate)
    or free_time and not scope.clears and is_of_another_time(own, change, with_tax, without_tax)
  if not price and is_same and not change.is_dated then
    return
  elseif not price then
    price = add(self, own, change, with_tax, without_tax, tax_rate)
    price.validity = change.validity or free_time
  elseif not is_same then
    price.with_tax, price.without_tax, price.tax_rate = with_tax, without_tax, tax_rate
  end
  if (price.sellable ~= false) ~= change.sellable then
    price.sellable = change.sellable
  end
  if change.is_dated then
    price.validity = change.validity
  end
end

--- A bundle's special price is the percentage of its regular one that is to be paid.
local function of_bundle(own, change, market)
  local regular, share = prices.todays(own, "basic", change.currency), fields.values({}, change, NONE)
  local whole = regular and regular[market.is_net[change.currency] and "without_tax" or "with_tax"]
  share.amount = whole and calculate("/", calculate("*", whole, change.amount), "100", market.places) or null
  return share
end

local function is_no_sale(self, own, price)
  local regular = prices.todays(own, "basic", price.currency) or prices.todays(self.shared, "basic", price.currency)
  local amount = price.with_tax and regular and regular.with_tax and "with_tax" or "without_tax"
  return regular and not regular.validity and price[amount] and regular[amount]
    and tonumber(price[amount]) >= tonumber(regular[amount])
end

--- A sale price that is not below the regular one is no sale.
---@param variant table
---@param changes vitrine.PricePatch[]
---@param scope vitrine.import.Scope
function Book:change(variant, changes, scope)
  local own, is_changed = self.own[variant] or { nil, nil }, false
  self.own[variant] = own
  for i = 1, #changes do
    local change = changes[i]
    if change.is_special and given(change.amount) and (self.product.associated_data or NONE).is_bundle then
      change = of_bundle(own, change, scope.market)
    end
    if change.amount ~= BLANK or scope.clears and own[1] and (own[2] or own[1].list == change.list) then
      set(self, own, change, scope)
      is_changed = true
    end
  end
  for i = is_changed and #own or 0, 1, -1 do
    if own[i].list == "sale" and is_no_sale(self, own, own[i]) then
      self.is_removed[table.remove(own, i)] = true
    end
  end
end

---@param variant table
---@return table[]
function Book:of(variant)
  return self.own[variant] or NONE
end

--- Takes a variant off the file's market. False if no other market has it, and then all its prices have gone.
---@param variant table
---@param market vitrine.import.Market
---@return boolean stays
function Book:withdraw(variant, market)
  local stays = market:is_sold_elsewhere(self:of(variant))
  remove(self, self:of(variant), function(price) return not stays or market.currencies[price.currency] end)
  return stays
end

--- Gives each price the id of its variant.
function Book:close()
  local product = self.product
  for variant, own in pairs(self.own) do
    for i = 1, #own do
      own[i].inner_record = variant.id
    end
    product.price_handling = variant.id and own[1] and "FIRST_OCCURRENCE" or product.price_handling
  end
  if next(self.is_removed) then
    remove_marked(product, self.is_removed)
  end
end

---@param product table
---@param variants table[] the stored ones
---@return vitrine.import.PriceBook
function prices.open(product, variants)
  product.prices = product.prices or {}
  local own, shared, by_id = {}, {}, {}
  for _, variant in ipairs(variants) do
    own[variant] = {}
    if product.price_handling == "FIRST_OCCURRENCE" or not variant.id and product.price_handling ~= "SUM" then
      by_id[variant.id or NONE] = own[variant]
    end
  end
  for _, price in ipairs(product.prices) do
    local list = by_id[price.inner_record or NONE] or shared
    list[#list + 1] = price
  end
  return setmetatable({
    product = product, own = own, shared = shared, is_removed = {}, last_id = last_id_in(product.prices),
  }, Book)
end

return prices
