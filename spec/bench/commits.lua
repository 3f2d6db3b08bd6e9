-- Times one-product transactions: each gives a product a new priority and a new first price.
local cjson = require "cjson"
local queries = require "spec.bench.queries"
local timing = require "spec.bench.timing"

local commits = {}

-- Above every priority of the catalog, so that one filter finds exactly the changed products.
local NEW_PRIORITIES = 1e9

--- `products` are decoded lines of the catalog file.
local function changes_to(products)
  local changes = {}
  for i, product in ipairs(products) do
    changes[i] = {
      product = product,
      attribute = "priority",
      value = NEW_PRIORITIES + i,
      without_tax = ("%d.00"):format(100 * i),
      with_tax = ("%d.00"):format((100 + tonumber(product.prices[1].tax_rate or 0)) * i),
    }
  end
  return changes
end

local function check_applied(engines, stores, count)
  local query = ([[query(entities('product'), filterBy(greaterThan('priority', %d)),
    require(page(1, %d), attributes(), prices(ALL)))]]):format(NEW_PRIORITIES, count)
  queries.compare(engines, stores, { query }, math.huge)
  local total = stores[1]:prepare(query)().total
  if total ~= count then
    error(("%d products were changed, but a query finds %d"):format(count, total), 0)
  end
end

--- For each engine, the time of each commit. `lines` are the catalog file's lines of the products to change.
function commits.compare(engines, stores, lines)
  local products, times = {}, {}
  for i, line in ipairs(lines) do
    products[i] = cjson.decode(line)
  end
  local changes = changes_to(products)
  for i, store in ipairs(stores) do
    times[i] = {}
    for nth, change in ipairs(changes) do
      times[i][nth] = timing.of(store.commit, store, change)
    end
  end
  check_applied(engines, stores, #changes)
  return times
end

return commits
