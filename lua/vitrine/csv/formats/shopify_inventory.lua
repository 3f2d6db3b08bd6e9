-- Shopify's inventory export: a row for each variant and location, or in its short form a column for each location.
local shopify = require "vitrine.csv.formats.shopify"

local inventory = {
  name = "Shopify",
  signs = { { "handle", "hs code", "coo" }, { "handle", "location", "available" },
    { "handle", "location", "available not editable" } },
  columns = {
    { "code", "handle" },
    { "sku", "sku" },
    { "stock", "available not editable", "available" },
    { "place", "location" },
    { "title", "title" },
    { "origin", "coo" },
  },
  quantities = { ["not stocked"] = 0 },
  is_inventory = true,
  add_options = shopify.add_options,
}

for _, role in ipairs(shopify.columns) do
  inventory.columns[#inventory.columns + 1] = role[1]:find("^option") and role or nil
end

function inventory.role_of(_, index, columns)
  return not columns.one.place and columns.one.origin and index > columns.one.origin.index and "location" or nil
end

return inventory
