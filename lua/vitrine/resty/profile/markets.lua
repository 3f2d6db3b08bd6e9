-- The languages and currencies that a catalog is sold in, which no schema tells. A sample of the products names the
-- candidates, and the engine counts each. One that many products have cannot be missing from the sample.
local failure = require "vitrine.failure"
local q = require "vitrine.query"

local markets = {}

local SAMPLE_SIZE = 64

local function ask(catalog, ...)
  return failure.check(catalog:query(q.query(q.entities "product", ...)))
end

--- Those that at least half as many products have as the commonest, which comes first. `favourite` wins a tie.
local function common(catalog, candidates, favourite, filter_of)
  local names, counts, most = {}, {}, 1
  for name in pairs(candidates) do
    counts[name] = ask(catalog, q.filter_by(filter_of(name)), q.require(q.page(1, 0))).total
    most = math.max(most, counts[name])
  end
  for name, count in pairs(counts) do
    names[#names + 1] = 2 * count >= most and name or nil
  end
  table.sort(names, function(a, b)
    if counts[a] ~= counts[b] then
      return counts[a] > counts[b]
    end
    return b ~= favourite and (a == favourite or a < b)
  end)
  return names
end

local function sample(catalog, ...)
  return ask(catalog, q.order_by(q.random(1)), q.require(q.page(1, SAMPLE_SIZE), ...)).records
end

local function localized_names(fields)
  local names = {}
  for name, field in pairs(fields) do
    names[#names + 1] = field.localized and name or nil
  end
  return names[1] and names
end

--- Raises a failure of the catalog.
---@return string[]
function markets.languages(catalog, schema)
  local attributes, data = localized_names(schema.attributes), localized_names(schema.associated_data)
  if not (attributes or data) then
    return { schema.default_locale }
  end
  local candidates = {}
  local content = attributes and q.attributes(attributes) or q.associated_data(data)
  for _, product in ipairs(sample(catalog, content, q.data_in_language())) do
    for language in pairs(product.localized or {}) do
      candidates[language] = true
    end
  end
  return common(catalog, candidates, schema.default_locale or "en-US", q.language)
end

--- Raises a failure of the catalog.
---@param lists string[]
---@return string[]
function markets.currencies(catalog, schema, lists)
  local candidates = {}
  for _, product in ipairs(schema.prices == false and {} or sample(catalog, q.prices "ALL")) do
    for _, price in ipairs(product.prices) do
      candidates[price.currency] = true
    end
  end
  return common(catalog, candidates, "EUR", function(currency)
    return q.price_in_currency(currency), q.price_in_price_lists(lists)
  end)
end

return markets
