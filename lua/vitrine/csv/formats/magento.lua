-- Magento 2's product export. A configurable product lists its variants and their options; each has a row of its own.
local names = require "vitrine.csv.names"

local magento = {
  name = "Magento",
  signs = { { "sku", "attribute set code" }, { "sku", "store view code" }, { "sku", "product online" },
    { "sku", "configurable variations" }, { "sku", "is in stock" } },
  columns = {
    { "sku", "sku" },
    { "store_view", "store view code" },
    { "kind", "product type" },
    { "family", "configurable variations" },
    { "name", "name" },
    { "description", "description" },
    { "short_description", "short description" },
    { "published", "product online" },
    { "visibility", "visibility" },
    { "stock", "qty" },
    { "availability", "is in stock" },
    { "backorder", "allow backorders" },
    { "is_counted", "manage stock" },
    { "is_counted_as_configured", "use config manage stock" },
    { "price", "price" },
    { "price.sale", "special price" },
    { "sale_from", "special price from date" },
    { "sale_to", "special price to date" },
    { "sample_date", "created at" },
    { "category", "categories" },
    { "image", "base image" },
    { "more_images", "additional images" },
    { "attributes", "additional attributes" },
  },
  has_variants = true,
  has_decimal_points = true,
  may_lack_parents = true,
}

local VISIBILITIES = {
  ["catalog, search"] = "visible", catalog = "catalog", search = "search", ["not visible individually"] = "hidden",
}

--- Additional attributes that are settings, or texts too long to be a filter.
local NO_FACETS = {
  has_options = true, required_options = true, quantity_and_stock_status = true, options_container = true, cost = true,
  links_purchased_separately = true, links_title = true, samples_title = true, shipment_type = true,
  gift_wrapping_available = true, is_returnable = true, url_path = true,
}
local LONGEST_FACET = 80

--- The codes and values in "size=XS,color=Black, matt". A value may be in quotes.
local function pairs_in(text)
  local found = {}
  for _, pair in ipairs(names.split(text:gsub(",%s*([%w_]+=)", "\1%1"), "\1")) do
    local code, value = pair:match("^([%w_]+)=%s*(.*)$")
    value = value and value:find('^".*"$') and value:sub(2, -2):gsub('"|"', "|"):gsub('""', '"') or value
    found[#found + 1] = value and value ~= "" and { code, value } or nil
  end
  return found
end

local function title_of(code)
  return (code:gsub("_", " "):gsub("^%l", string.upper))
end

--- The SKUs of a row's variants, and the options of each.
local function variations_in(cells, row)
  local skus, options_of = {}, {}
  for variation in (cells:text(row, cells.columns.one.family) or ""):gmatch("[^|]+") do
    local options, sku = {}, nil
    for _, pair in ipairs(pairs_in(variation)) do
      if pair[1] == "sku" then
        sku = pair[2]
      elseif pair[1] ~= "default" then
        options[title_of(pair[1])] = pair[2]
      end
    end
    sku = sku or cells:reject(row, cells.columns.one.family, "has a variation without a sku")
    skus[#skus + 1], options_of[sku] = not options_of[sku] and sku or nil, options_of[sku] or {}
    for title, value in pairs(options) do
      options_of[sku][title] = value
    end
  end
  return skus, options_of
end

--- A store view's row holds only what differs there, and is passed over.
function magento.code(cells, row)
  if cells:text(row, cells.columns.one.store_view) then
    return false
  end
  local has_members = cells:text(row, cells.columns.one.family)
  return cells:identifier(row, cells.columns.one.sku), has_members and (variations_in(cells, row))
end

function magento.family(cells, rows, rows_of)
  local one, skus, options_of = cells.columns.one, variations_in(cells, rows[1])
  local family = { first = rows[1], own = rows, variants = {}, options_of = options_of, variant_image = one.image }
  for _, sku in ipairs(skus) do
    local own_rows = rows_of(sku)
    for _, row in ipairs(own_rows[1] and own_rows or { { [one.sku.index] = sku, line = rows[1].line } }) do
      table.insert(family.variants, row)
    end
  end
  family.is_numbered = skus[1] ~= nil
  if not skus[1] and cells:word(rows[1], one.kind) ~= "configurable" then
    family.variants = rows
  end
  return family
end

function magento.add_options(cells, row, family, options)
  local sku = cells:identifier(row, cells.columns.one.sku)
  for title, value in pairs(family.options_of and family.options_of[sku] or {}) do
    options[title] = value
  end
end

function magento.facets(cells, family)
  local facets = {}
  for _, pair in ipairs(pairs_in(cells:text(family.own[1], cells.columns.one.attributes) or "")) do
    local values = {}
    for _, value in ipairs(names.split(pair[2], "|")) do
      values[#values + 1] = #value <= LONGEST_FACET and value or nil
    end
    facets[#facets + 1] = values[1] and not NO_FACETS[pair[1]] and { title_of(pair[1]), values } or nil
  end
  return facets
end

function magento.items(text)
  return names.split_escaped(text, ",")
end

--- A path begins with the store's root, which shoppers never see.
function magento.levels(path)
  local levels = names.split_escaped(path, "/")
  table.remove(levels, 1)
  return levels
end

local function is_disabled(cells, row)
  local online = cells:word(row, cells.columns.one.published)
  return online == "2" or online ~= nil and not cells:flag(row, cells.columns.one.published)
end

function magento.published(cells, rows)
  local column = cells.columns.one.visibility
  local text = cells:single(rows, column, "word")
  local visibility = text and (VISIBILITIES[text] or cells:reject(rows[1], column, "is not one of Magento's"))
  return not is_disabled(cells, rows[1]) and visibility ~= "hidden", visibility
end

--- Backorders are 1, or 2 if the customer is told.
function magento.availability(cells, row)
  local one = cells.columns.one
  if is_disabled(cells, row) then
    return false, false
  elseif cells:flag(row, one.is_counted) == false and not cells:flag(row, one.is_counted_as_configured) then
    return true, true
  end
  return cells:word(row, one.backorder) == "2" or cells:flag(row, one.backorder), cells:flag(row, one.availability)
end

return magento
