-- Changes every price in a category and those below it by a percentage, in one transaction.
--
--   vitrine run shop.vitrine examples/maintenance/reprice.lua tents -7.5
local decimal = require("vitrine").decimal

local shop, code, percent = ...
if not (code and tonumber(percent or "") and tonumber(percent) > -100) then
  return nil, "give a category's code and a percentage above -100"
end

local IN_SUBTREE = [[
  query(entities('product'), filterBy(withinHierarchy('category', entityHaving(equals('code', @code)))))]]

local function repriced(amount)
  local old = decimal(amount)
  return (old * (decimal(percent) + 100)):divide(100, old:places())
end

local count = 0
assert(shop:transaction(function(tx)
  for found in tx:each(IN_SUBTREE, { code = code }) do
    tx:update("product", found.pk, function(product)
      for _, price in ipairs(product.prices or {}) do
        price.with_tax, price.without_tax = repriced(price.with_tax), repriced(price.without_tax)
      end
    end)
    count = count + 1
  end
end))

if count == 0 then
  return nil, "there are no products in a category with the code " .. code
end
print(("Repriced %d products by %s%%."):format(count, percent))
