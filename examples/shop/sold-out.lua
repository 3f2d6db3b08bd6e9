-- Marks products as sold out, by code: all of them, or none if a code is unknown.
--
--   vitrine run shop.vitrine examples/shop/sold-out.lua ridge-2 ember-solo
local shop = ...
local codes = { select(2, ...) }

local BY_CODE = "query(entities('product'), filterBy(equals('code', @code)))"

assert(shop:transaction(function(tx)
  for _, code in ipairs(codes) do
    local found = tx:query(BY_CODE, { code = code }).records[1]
    if not found then
      error("no product has the code " .. code, 0)
    end
    tx:update("product", found.pk, function(product)
      product.attributes.in_stock = false
    end)
  end
end))

print("Sold out: " .. table.concat(codes, ", "))
