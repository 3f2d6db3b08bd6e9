-- What no schema tells: the languages, currencies and price lists that products use.
-- Each step reads one slice of the products, so none holds up a worker. After a commit, the steps go round once more.
local q = require "vitrine.query"

local SLICE, MOST_CHOICES = 500, 6

---@class vitrine.shop.Survey
---@field slices table[] what was counted in each
---@field rates table<string, number> by "EUR CZK": one product's price in the second, over that in the first
---@field package commit integer?
---@field package page integer the slice to read next
---@field package pages integer how many there are
---@field package read integer how many were read since that commit
local Survey = {}
Survey.__index = Survey

local function count(counts, name)
  counts[name] = (counts[name] or 0) + 1
end

local function note_rates(rates, prices)
  local first = prices[1]
  for _, price in ipairs(prices) do
    if price.currency ~= first.currency and price.list == first.list and price.inner_record == first.inner_record then
      local a, b = tonumber(first.with_tax), tonumber(price.with_tax)
      if a > 0 and b > 0 then
        rates[first.currency .. " " .. price.currency], rates[price.currency .. " " .. first.currency] = b / a, a / b
      end
    end
  end
end

local function tally(products, rates)
  local slice = { languages = {}, currencies = {}, lasting = {}, timed = {}, products = {} }
  for _, product in ipairs(products) do
    count(slice.products, product.references and product.references[1] and "filed" or "unfiled")
    for language in pairs(product.localized) do
      count(slice.languages, language)
    end
    for _, price in ipairs(product.prices) do
      if price.sellable then
        count(slice.currencies, price.currency)
        count(price.validity and slice.timed or slice.lasting, price.list)
      end
    end
    note_rates(rates, product.prices)
  end
  return slice
end

--- Whether every slice was read since that commit.
function Survey:is_current(commit)
  return commit == self.commit and self.read >= self.pages
end

---@param tree string? the reference to the categories
---@return true? read, string? message, vitrine.Code? code
function Survey:step(catalog, commit, tree)
  local page = self.page
  local response, message, code = catalog:query(q.query(q.entities "product",
    q.require(q.page(page, SLICE), q.prices "ALL", q.data_in_language(), tree and q.references(tree))))
  if not response then
    return nil, message, code
  elseif page ~= self.page then
    return true -- another request read this slice while this one waited for a cluster
  end
  self.slices[page], self.pages = tally(response.records, self.rates), response.page.last
  for beyond = #self.slices, self.pages + 1, -1 do
    self.slices[beyond] = nil
  end
  if commit ~= self.commit then
    self.commit, self.read = commit, 0
  end
  self.read = self.read + (page <= self.pages and 1 or 0)
  self.page = page < self.pages and page + 1 or 1
  return true
end

--- The counts of one kind by name, over all slices.
---@param kind "languages"|"currencies"|"lasting"|"timed"|"products"
function Survey:counts(kind)
  local sums = {}
  for _, slice in ipairs(self.slices) do
    for name, number in pairs(slice[kind]) do
      sums[name] = (sums[name] or 0) + number
    end
  end
  return sums
end

--- The commonest few names of a kind, after `favourite` if it is there.
function Survey:commonest(kind, favourite)
  local counts, names = self:counts(kind), {}
  counts[favourite] = counts[favourite] and math.huge
  for name in pairs(counts) do
    names[#names + 1] = name
  end
  table.sort(names, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  for i = #names, MOST_CHOICES + 1, -1 do
    names[i] = nil
  end
  return names
end

local survey = {}

---@return vitrine.shop.Survey
function survey.new()
  return setmetatable({ slices = {}, rates = {}, page = 1, pages = 1, read = 0 }, Survey)
end

return survey
