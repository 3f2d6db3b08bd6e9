-- Moves a category, with all that is below it, under another or to the top. No product is rewritten.
--
--   vitrine run shop.vitrine examples/maintenance/move-category.lua kitchen hiking
local shop, code, parent_code = ...
if not code then
  return nil, "give a category's code, and its new parent's unless it goes to the top"
end

local function key_of(tx, wanted)
  local found = tx:query("query(entities('category'), filterBy(equals('code', ?)))", { wanted }).records[1]
  return found and found.pk or error("no category has the code " .. wanted, 0)
end

local moved, message = shop:transaction(function(tx)
  tx:update("category", key_of(tx, code), function(category)
    category.parent = parent_code and key_of(tx, parent_code)
  end)
end)
if not moved then
  return nil, message
end
print(("Moved %s %s."):format(code, parent_code and "under " .. parent_code or "to the top"))
