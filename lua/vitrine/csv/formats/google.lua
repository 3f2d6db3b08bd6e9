-- A feed for Google Merchant Center. Each row is something to buy; those with one item_group_id are a product.
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"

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
    { "category", "product type", "google product category" },
    { "image", "image link" },
    { "more_images", "additional image link" },
    { "availability", "availability" },
    { "stock", "quantity", "sell on google quantity" },
    { "price", "price" },
    { "price.sale", "sale price" },
    { "sale_period", "sale price effective date" },
    { "option", "color", "colour", title = "Color" },
    { "option", "size", title = "Size" },
    { "option", "material", title = "Material" },
    { "option", "pattern", title = "Pattern" },
    { "option", "gender", title = "Gender" },
    { "option", "age group", title = "Age group" },
    { "option", "condition", title = "Condition" },
  },
  words = { in_stock = true, out_of_stock = false, preorder = true, backorder = true },
  has_variants = true,
  zone = "Z",
}

function google.code(cells, row)
  local one = cells.columns.one
  return cells:identifier(row, one.family) or cells:identifier(row, one.sku)
end

--- The words that all titles begin with, as those of variants go on with a colour or a size.
local function shared_title(cells, rows)
  local function title_in(row)
    return (row[cells.columns.one.name.index] or ""):gsub("\194\160", " ")
  end
  local first = title_in(rows[1])
  local size = #first + 1
  for i = 2, #rows do
    local title, own, same = title_in(rows[i]) .. " ", first .. " ", 0
    while same < size and title:byte(same + 1) == own:byte(same + 1) do
      same = same + 1
    end
    size = title == " " and size or same
  end
  local words = size <= #first and first:sub(1, size):match("^.*[ ,]")
  return words and words:gsub("– $", ""):match("^.*[^%s,:|/(-]") or first
end

--- No row is the product's own, so one is made: the first, with the shared title and the images of all.
function google.family(cells, rows)
  local one, own = cells.columns.one, { line = rows[1].line }
  for index, cell in ipairs(rows[1]) do
    own[index] = cell
  end
  if one.name then
    own[one.name.index] = shared_title(cells, rows)
  end
  for _, column in pairs { one.image, one.more_images } do
    own[column.index] = table.concat(cells:items(rows, column), ",")
  end
  local is_numbered = cells:text(rows[1], one.family) ~= nil
  return { first = rows[1], own = { own }, variants = rows, is_numbered = is_numbered, variant_image = one.image }
end

--- Commas part images, but may stand within a URL too. The number of one of Google's own categories is no name.
function google.items(text, role)
  if role:find("image") then
    return names.split(text:gsub(",%s*(%a+://)", "\n%1"), "\n")
  end
  return role == "category" and text:find("^%d+$") and {} or plain.items(text, role)
end

function google.availability(cells, row)
  local column = cells.columns.one.availability
  local word = cells:word(row, column)
  return word and word:find("order") ~= nil, cells:flag(row, column)
end

return google
