-- Shopify's product export. Rows with one handle are a product; the first has its texts, and each may be a variant.
local plain = require "vitrine.csv.formats.plain"

local shopify = {
  name = "Shopify",
  signs = { { "handle" }, { "url handle" } },
  columns = {
    { "status", "status" },
    { "tracker", "tracker", "variant inventory tracker", "inventory tracker" },
    { "backorder", "policy", "variant inventory policy", "continue selling when out of stock" },
  },
  variant_columns = { { "variant_image", "variant image", "variant image url" } },
  has_decimal_points = true,
}

local OPTIONS = {}
for number = 1, 3 do
  OPTIONS[number] = { name = "option" .. number .. "_name", value = "option" .. number .. "_value" }
  for _, role in pairs(OPTIONS[number]) do
    table.insert(shopify.columns, { role, role })
  end
end
for _, role in ipairs(plain.columns) do
  table.insert(shopify.columns, role)
end

function shopify.family(cells, rows)
  return { first = rows[1], own = rows, variants = rows, is_numbered = cells.columns.one.option1_value ~= nil }
end

--- Options are named in a product's first row only. A product without variants has a made-up one.
function shopify.add_options(cells, row, family, options)
  local one = cells.columns.one
  for number = 1, #OPTIONS do
    local roles = OPTIONS[number]
    local names, values = one[roles.name], one[roles.value]
    local name, value = names and row[names.index] or "", values and row[values.index] or ""
    if name ~= "" then
      family[number] = name
    end
    if value ~= "" and value ~= "Default Title" then
      options[family[number] or cells:reject(row, values, "is the value of an option that has no name")] = value
    end
  end
end

function shopify.published(cells, rows)
  local status = cells:single(rows, cells.columns.one.status, "word") or "active"
  return status == "active" and plain.published(cells, rows)
end

--- What has no tracker is not counted, and always sold. A row that leaves all of the stock blank does not say that.
function shopify.availability(cells, row, is_new)
  local one = cells.columns.one
  local backorder = cells:flag(row, one.backorder)
  local says_anything = is_new or backorder ~= nil or cells:text(row, one.stock)
  if one.tracker and not cells:text(row, one.tracker) and says_anything then
    return true
  end
  return backorder
end

return shopify
