-- Rewrites the products of a catalog, one a commit, until it is stopped.
local core = require "vitrine.core"
local vitrine = require "vitrine"

local PAUSE = 0.02

local shop = assert(vitrine.open(arg[1], { create = false }))
local products = assert(shop:query "query(entities('product'), require(page(1, 1000)))").records
while true do
  for _, product in ipairs(products) do
    assert(shop:update("product", product.pk, function(stored)
      for _, price in ipairs(stored.prices) do
        price.with_tax, price.without_tax = tostring(math.random(10, 500)), nil
      end
    end))
    core.sleep(PAUSE)
  end
end
