-- Deletes the products that are out of stock in every variant, and were released before a date.
--
--   vitrine run shop.vitrine examples/maintenance/delete-discontinued.lua 2024-01-01
local shop, date = ...
if not date then
  return nil, "give a date, such as 2024-01-01"
end

local committed, outcome = shop:transaction(function(tx)
  return tx:delete_where([[query(entities('product'),
    filterBy(not(anyVariant(not(isFalse('in_stock')))), lessThan('released', ?)))]], { date })
end)
if not committed then
  return nil, outcome
end
print(("Deleted %d."):format(outcome))
