-- A fifth of a shop's products are moved to another category or added, a hundred to a commit.
local random = require "spec.bench.generate.random"
local timing = require "spec.bench.timing"

local IN_A_COMMIT = 100

local function rename(holder, field, pk)
  local value = holder.attributes[field]
  holder.attributes[field] = value and ("%s-as-%d"):format(value, pk)
end

--- One in two is moved, and the other is copied under a new key.
local function change(tx, surveyed, nth)
  local product = tx:get("product", random.between(surveyed.products))
  for _, reference in ipairs(product.references) do
    if reference.name == "category" then
      local path = random.pick(surveyed.visits).path
      reference.pk = path[#path]
    end
  end
  if nth % 2 == 0 then
    product.pk, product.version = surveyed.products + nth, nil
    rename(product, "code", product.pk)
    for _, holder in ipairs { product, unpack(product.variants or {}) } do
      rename(holder, "sku", product.pk)
    end
  end
  tx:upsert(product)
end

--- Gives the time of each commit.
return function(shop, surveyed)
  local times = {}
  random.seed(3)
  for first = 1, surveyed.products / 5, IN_A_COMMIT do
    local seconds, committed = timing.of(shop.transaction, shop, function(tx)
      for nth = first, first + IN_A_COMMIT - 1 do
        change(tx, surveyed, nth)
      end
    end)
    times[#times + 1] = assert(committed) and seconds
  end
  return times
end
