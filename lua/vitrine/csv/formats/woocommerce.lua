-- WooCommerce's product export. A variation is a row of its own, which names its parent by SKU or as "id:44".
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"

local woocommerce = {
  name = "WooCommerce",
  signs = { { "regular price", "parent" }, { "regular price", "in stock", "type" }, { "visibility in catalog" } },
  columns = {
    { "id", "id" },
    { "kind", "type" },
    { "family", "parent" },
    { "sku", "sku" },
    { "barcode", "gtin upc ean or isbn" },
    { "name", "name" },
    { "description", "description" },
    { "short_description", "short description" },
    { "published", "published" },
    { "visibility", "visibility in catalog" },
    { "availability", "in stock" },
    { "stock", "stock" },
    { "backorder", "backorders allowed" },
    { "price", "regular price" },
    { "price.sale", "sale price" },
    { "sale_from", "date sale price starts" },
    { "sale_to", "date sale price ends" },
    { "category", "categories" },
    { "tags", "tags" },
    { "brands", "brands" },
    { "image", "images" },
    { "attributes", "attribute 1 value s" },
  },
  words = { ["-1"] = false, ["2"] = false, notify = true, backorder = true }, -- -1 is a draft, and 2 is pending
  quantities = { parent = false },
  has_variants = true,
}

function woocommerce.role_of(header)
  return (header:find("^attribute %d+ name$") or header:find("^attribute %d+ value s$")) and header or nil
end

local function is_variation(cells, row)
  return (cells:word(row, cells.columns.one.kind) or "variation"):find("variation") ~= nil
    and cells:text(row, cells.columns.one.family) ~= nil
end

local function by_id(cells, row)
  local id = cells:text(row, cells.columns.one.id)
  return id and "id:" .. id
end

function woocommerce.code(cells, row)
  local one = cells.columns.one
  if is_variation(cells, row) then
    return cells:identifier(row, one.family)
  elseif one.family and (cells:word(row, one.kind) or ""):find("variation") then
    cells:reject(row, one.kind, "has no Parent")
  end
  local sku, id = cells:identifier(row, one.sku), by_id(cells, row)
  return sku or id, sku and id and { id }
end

function woocommerce.family(cells, rows, rows_of)
  local one, family = cells.columns.one, { first = rows[1], own = {}, variants = {} }
  for _, row in ipairs(rows) do
    table.insert(is_variation(cells, row) and family.variants or family.own, row)
  end
  local parent = family.own[1]
  for _, row in ipairs(parent and cells:text(parent, one.sku) and rows_of(by_id(cells, parent) or "") or {}) do
    table.insert(family.variants, row)
  end
  family.is_numbered, family.variant_image = family.variants[1] ~= nil, one.image
  if not family.is_numbered and not (cells:word(parent, one.kind) or ""):find("variable") then
    family.variants = family.own
  end
  return family
end

function woocommerce.items(text)
  return names.split_escaped(text, ",")
end

--- Each attribute's name and values.
local function attributes_in(cells, row)
  local one, attributes = cells.columns.one, {}
  for number = 1, #cells.sheet.header do
    local title = one[("attribute %d name"):format(number)]
    local values = number == 1 and one.attributes or one[("attribute %d value s"):format(number)]
    if not values then
      return attributes
    elseif cells:text(row, values) then
      local name = cells:text(row, title) or cells:reject(row, values, "is the value of an attribute that has no name")
      attributes[#attributes + 1] = { name, cells:items({ row }, values), values }
    end
  end
end

--- A variation that leaves one blank comes in any of its parent's values.
function woocommerce.add_options(cells, row, _, options)
  for _, attribute in ipairs(is_variation(cells, row) and attributes_in(cells, row) or {}) do
    options[attribute[1]] = cells:text(row, attribute[3]):gsub("\\,", ",")
  end
end

--- Of the parent's values, only those that some variation can have.
function woocommerce.facets(cells, family)
  local facets, holders = {}, {}
  for _, row in ipairs(family.is_numbered and family.variants or {}) do
    for _, attribute in ipairs(attributes_in(cells, row)) do
      holders[attribute[1]] = (holders[attribute[1]] or 0) + 1
    end
  end
  for _, attribute in ipairs(attributes_in(cells, family.own[1])) do
    facets[#facets + 1] = holders[attribute[1]] ~= #family.variants and attribute or nil
  end
  return facets
end

--- A line break is written \n, and those two characters \\n.
function woocommerce.prose(text)
  return (text:gsub("\\?\\n", { ["\\n"] = "\n", ["\\\\n"] = "\\n" }))
end

function woocommerce.published(cells, rows)
  local visibility = cells:single(rows, cells.columns.one.visibility, "word")
  return plain.published(cells, rows) and visibility ~= "hidden", visibility
end

function woocommerce.availability(cells, row, is_new)
  local one = cells.columns.one
  if is_variation(cells, row) and cells:word(row, one.published) == "0" then
    return false, false -- it is disabled
  elseif cells:word(row, one.availability) == "backorder" then
    return true, true
  end
  return plain.availability(cells, row, is_new)
end

return woocommerce
