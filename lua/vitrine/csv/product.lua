-- Changes a product to what its rows say. Whatever the sheet has no column for stays as it is.
local schemas = require "vitrine.csv.schemas"
local variants = require "vitrine.csv.variants"

local LABELS = { { "brand", "brand" }, { "type", "product_type" }, { "tags", "tag", "[^,]+" } }

local function is_published(cells, rows)
  local one = cells.columns.one
  local status = (cells:single(rows, one.status, "text") or "active"):lower()
  return status == "active" and cells:single(rows, one.published, "flag") ~= false
end

local function set_values(cells, rows, product)
  local one, attributes, data = cells.columns.one, product.attributes, product.associated_data
  if one.name then
    attributes.name = cells:single(rows, one.name, "text")
      or cells:reject(rows[1], one.code, ("has no %s; if the row is no product, delete it"):format(one.name.header))
  end
  if one.description then
    data.description = cells:single(rows, one.description, "text")
  end
  if one.image then
    local images = cells:items(rows, one.image, "[^|\n]+")
    data.images = images[1] and images
  end
  if one.published or one.status then
    attributes.published = is_published(cells, rows)
  end
  for _, column in ipairs(cells.columns.attributes) do
    attributes[schemas.attribute_name(column)] = cells:single(rows, column, column.role)
  end
end

local function set_variants(cells, rows, product)
  local one, skus, in_stock = cells.columns.one, {}, false
  local current, former = variants.update(cells, rows, product)
  for _, variant in ipairs(current) do
    skus[#skus + 1], in_stock = variant.sku, in_stock or variant.in_stock == true
  end
  if one.sku then
    product.attributes.skus = skus[1] and skus
  end
  if one.stock then
    product.attributes.in_stock = in_stock
  end
  return current, former
end

--- The references that the sheet gives, and the kinds of stored ones that they replace: names, and parameter groups.
---@class vitrine.csv.Links
---@field store vitrine.csv.Store
---@field replaced table<string|integer, boolean>
---@field [integer] table

local function link_category(links, path)
  local node
  for level in path:gmatch("[^>%s][^>]*") do
    node = links.store:label("category", level:match("^.*%S"), node)
  end
  links[#links + 1] = node and { name = "category", pk = node }
end

local function link_parameters(links, group_name, values)
  local group = links.store:label("parameter_group", group_name)
  links.replaced[group] = true
  for _, value in ipairs(values) do
    local pk = links.store:label("parameter", value, group, group_name)
    links[#links + 1] = { name = "parameter", pk = pk, group = group }
  end
end

--- In the order of their names, so that new parameters get the same keys in every run.
local function link_options(links, some_variants, with_values)
  for _, variant in ipairs(some_variants) do
    local names = {}
    for name in pairs(variant.options or {}) do
      names[#names + 1] = name
    end
    table.sort(names)
    for _, name in ipairs(names) do
      link_parameters(links, name, { with_values and tostring(variant.options[name]) or nil })
    end
  end
end

local function link_columns(links, cells, rows)
  local one = cells.columns.one
  links.replaced.category = one.category ~= nil
  for _, path in ipairs(cells:items(rows, one.category, "[^|\n]+")) do
    link_category(links, path)
  end
  for _, label in ipairs(LABELS) do
    local column, name, item_pattern = one[label[1]], label[2], label[3]
    links.replaced[name] = column ~= nil
    local items = item_pattern and cells:items(rows, column, item_pattern) or { cells:single(rows, column, "text") }
    for _, item in ipairs(items) do
      links[#links + 1] = { name = name, pk = links.store:label(name, item) }
    end
  end
  for _, column in ipairs(cells.columns.many.facet) do
    link_parameters(links, column.header, cells:items(rows, column, "[^|;\n]+"))
  end
end

--- A reference that is given again keeps its attributes.
local function merged(stored, links)
  local references, by_key, is_kept = {}, {}, {}
  local function keep(reference)
    references[#references + 1], is_kept[reference] = not is_kept[reference] and reference or nil, true
  end
  for _, reference in ipairs(stored) do
    by_key[("%d %s"):format(reference.pk, reference.name)] = reference
    if not links.replaced[reference.name == "parameter" and reference.group or reference.name] then
      keep(reference)
    end
  end
  for _, link in ipairs(links) do
    local key = ("%d %s"):format(link.pk, link.name)
    by_key[key] = by_key[key] or link
    keep(by_key[key])
  end
  return references
end

---@param store vitrine.csv.Store
---@param cells vitrine.csv.Cells
---@param rows vitrine.csv.Row[]
---@param product table
return function(store, cells, rows, product)
  local columns, links = cells.columns, { store = store, replaced = {} }
  local has_options = columns.one.option1_value or columns.many.option[1]
  set_values(cells, rows, product)
  link_columns(links, cells, rows)
  if has_options or columns.prices[1] or columns.one.sku or columns.one.barcode or columns.one.stock then
    local current, former = set_variants(cells, rows, product)
    link_options(links, has_options and former or {}, false)
    link_options(links, has_options and current or {}, true)
  end
  product.references = merged(product.references, links)
end
