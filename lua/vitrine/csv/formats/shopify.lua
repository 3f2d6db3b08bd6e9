-- Shopify's product export. Rows with one handle are a product; the first has its texts, and each may be a variant.
-- A variant is in stock if it has a quantity, no tracker, or the policy continue.
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"
local BLANK = require("vitrine.import.patch").BLANK

local shopify = {
  name = "Shopify",
  signs = { { "handle" }, { "url handle" } },
  columns = {
    { "status", "status" },
    { "tracker", "tracker", "variant inventory tracker", "inventory tracker" },
    { "backorder", "policy", "variant inventory policy", "continue selling when out of stock" },
    { "variant_image", "variant image", "variant image url" },
    { "cost", "cost per item" },
  },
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

--- The metafields of Shopify's own taxonomy are what its shops filter by. Those of a shop's own may hold anything.
function shopify.role_of(_, index, columns)
  local title, space = columns.header[index]:match("^(.-)%s*%(product%.metafields%.([^.]+)%..*%)$")
  return title and (space == "shopify" or columns.is_shown[names.plain(title)]) and "facet" or nil
end

function shopify.family(cells, rows)
  return { first = rows[1], own = rows, variants = rows, is_numbered = cells.columns.one.option1_value ~= nil }
end

--- Options are named in a product's first row only. A product without any has a made-up one, and one that is named
--- Title has nothing but the titles of variants, which would be no use as facets.
function shopify.add_options(cells, row, family, references, variant)
  local one, mentions = cells.columns.one, cells.mentions
  references[1] = references[1] or family.is_numbered and mentions.any_parameter or nil
  for number = 1, #OPTIONS do
    local values = one[OPTIONS[number].value]
    local value = values and row[values.index] or ""
    if value ~= "" and value ~= "Default Title" then
      local column = one[OPTIONS[number].name]
      local name = column and row[column.index] ~= "" and row[column.index] or family[number]
        or cells:text(family.first, column)
        or cells:reject(row, values, "is the value of an option that has no name")
      family[number] = name
      if name == "Title" then
        variant.associated_data = { title = value }
      else
        references[#references + 1] = mentions:parameter(name, value)
      end
    end
  end
end

function shopify.published(cells, rows)
  local status, is_published = cells:single(rows, cells.columns.one.status, "word"), plain.published(cells, rows)
  if status then
    return status == "active" and is_published ~= false
  end
  return is_published
end

--- What has no tracker is not counted, and always sold. A row that leaves all of the stock blank does not say that.
function shopify.availability(cells, row)
  local one = cells.columns.one
  local backorder = cells:flag(row, one.backorder)
  if one.tracker and row[one.tracker.index] == ""
    and (backorder ~= nil or cells:text(row, one.stock) or cells:text(row, one.price)) then
    return true
  elseif backorder == nil then
    return (one.backorder or one.tracker) and BLANK
  end
  return backorder
end

return shopify
