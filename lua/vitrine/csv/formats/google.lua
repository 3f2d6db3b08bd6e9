-- A feed for Google Merchant Center. Each row is something to buy; those with one item_group_id are a product.
-- Its name is the words that their titles share. A preorder is in stock. The facets are color, size, material,
-- pattern, gender, age_group and condition.
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"
local BLANK = require("vitrine.import.patch").BLANK

local google = {
  name = "Google Merchant",
  signs = { { "id", "image link" }, { "id", "item group id" }, { "id", "availability" } },
  foreign_header = "sku",
  columns = {
    { "sku", "id" },
    { "family", "item group id" },
    { "barcode", "gtin" },
    { "name", "title" },
    { "description", "description" },
    { "brand", "brand" },
    { "category", "product type" },
    { "other_category", "google product category" },
    { "image", "image link" },
    { "more_images", "additional image link" },
    { "availability", "availability" },
    { "stock", "quantity", "sell on google quantity" },
    { "price", "price" },
    { "price.sale", "sale price" },
    { "sale_period", "sale price effective date" },
    { "cost", "cost of goods sold" },
    { "option", "color", "colour", title = "Color", separator = "/" },
    { "option", "size", title = "Size" },
    { "option", "material", title = "Material", separator = "/" },
    { "option", "pattern", title = "Pattern" },
    { "option", "gender", title = "Gender" },
    { "option", "age group", title = "Age group" },
    { "option", "condition", title = "Condition" },
  },
  words = { in_stock = true, out_of_stock = false, preorder = true, backorder = true, ["available for order"] = true },
  has_variants = true,
  has_barcode_lists = true,
  has_preorders = true,
  zone = "UTC",
}

function google.code(cells, row)
  local one = cells.columns.one
  return cells:identifier(row, one.family) or cells:identifier(row, one.sku)
end

local WORD = "([%s,/|:-]*)([^%s,/|:-]+)"

--- The words that all titles have, as those of variants also name a colour or a size somewhere.
local function shared_title(cells, rows)
  local titles, counts, shared, follows = {}, {}, {}, true
  for _, row in ipairs(rows) do
    titles[#titles + 1] = cells:text(row, cells.columns.one.name)
  end
  for i, title in ipairs(titles) do
    titles[i] = names.unescaped(title):gsub("\194\160", " ")
    for _, word in titles[i]:gmatch(WORD) do
      local key = names.identity(word)
      counts[key] = (counts[key] or 0) == i - 1 and i or counts[key]
    end
  end
  for before, word in (titles[2] and titles[1] or ""):gmatch(WORD) do
    local is_shared = counts[names.identity(word)] == #titles
    shared[#shared + 1] = is_shared and (not shared[1] and "" or follows and before or " ") .. word or nil
    follows = is_shared
  end
  local title = table.concat(shared):gsub(" [\226][\128][\147\148]$", "")
  title = select(2, title:gsub("%(", "")) == select(2, title:gsub("%)", "")) and title or title:gsub("[()]", "")
  return title ~= "" and title or titles[1] or ""
end

--- No row is the product's own, so one is made: the first, with the shared title, and the images and categories of all.
function google.family(cells, rows)
  local one, family = cells.columns.one, { first = rows[1], own = rows, variants = rows }
  if not cells:text(rows[1], one.family) then
    return family
  end
  local own = { line = rows[1].line, is_made = true }
  for index = 1, #cells.sheet.header do
    for _, row in ipairs(rows) do
      own[index] = (own[index] or "") ~= "" and own[index] or row[index]
    end
  end
  if one.name then
    own[one.name.index] = shared_title(cells, rows)
  end
  for _, column in pairs { one.image, one.more_images, one.category } do
    own[column.index] = table.concat(cells:items(rows, column), "\n")
  end
  family.own, family.is_numbered, family.variant_image = { own }, true, one.image
  return family
end

--- Commas part several values, but may stand within a URL too, or within a name that is in quotes or has a space after
--- them. The number of one of Google's own categories is no name.
function google.items(text, role)
  if role:find("image") then
    return names.split(text:gsub(",%s*(%a+://)", "\n%1"), "\n")
  elseif role:find("category") then
    local guarded = ("," .. text):gsub(',"([^"]*)"', function(name) return "\n" .. name:gsub(",", "\1") end)
    return text:find("^%d+$") and {}
      or names.split(guarded:sub(2):gsub("(%D),(%S)", "%1\n%2"):gsub("\1", ","), "|\n")
  end
  return plain.items(text, role)
end

function google.availability(cells, row)
  local column = cells.columns.one.availability
  local word = cells:word(row, column)
  if not word then
    return column and BLANK
  end
  return word:find("order") ~= nil, cells:flag(row, column)
end

return google
