-- Magento 2's product export. A configurable product lists its variants and their options; each has a row of its own.
-- special_price is the sale price, but for a bundle it is the percentage to pay.
local names = require "vitrine.csv.names"
local plain = require "vitrine.csv.formats.plain"
local BLANK = require("vitrine.import.patch").BLANK

local magento = {
  name = "Magento",
  signs = { { "sku", "attribute set code" }, { "sku", "store view code" }, { "sku", "product online" },
    { "sku", "configurable variations" }, { "sku", "is in stock" }, { "sku", "additional attributes" } },
  columns = {
    { "sku", "sku" },
    { "store_view", "store view code" },
    { "kind", "product type" },
    { "family", "configurable variations" },
    { "parts", "associated skus" },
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
    { "cost", "cost" },
    { "bundle_pricing", "bundle price type" },
    { "bundle", "bundle values" },
    { "sample_date", "created at", is_left_out = true },
    { "category", "categories" },
    { "image", "base image" },
    { "more_images", "additional images" },
    { "attributes", "additional attributes" },
  },
  has_variants = true,
  has_decimal_points = true,
  may_lack_parents = true,
}

--- The attributes that Magento's own shop, or its sample data, lets shoppers filter by. The export does not tell.
local FILTERED = {}
for code in ([[color colour size material pattern manufacturer brand gender activity climate collar sleeve format
  category_gear features_bags strap_bags style_bags style_bottom style_general eco_collection performance_fabric
  erin_recommends new sale]]):gmatch("%S+") do
  FILTERED[code] = true
end

--- These repeat what other columns say, or are read as a price.
local REDUNDANT = { has_options = true, required_options = true, quantity_and_stock_status = true, cost = true }

--- The codes and values in "size=XS,color=Black, matt", in their order and by code. A value may be in quotes.
local function pairs_in(text)
  local found = {}
  for _, pair in ipairs(names.split((text or ""):gsub(",%s*([%w_]+=)", "\1%1"), "\1")) do
    local code, value = pair:match("^([%w_]+)=%s*(.*)$")
    value = value and value:find('^".*"$') and value:sub(2, -2):gsub('"|"', "|"):gsub('""', '"') or value
    if value and value ~= "" then
      found[#found + 1], found[code] = not found[code] and code or nil, value
    end
  end
  return found
end

local function title_of(code)
  return (code:gsub("_", " "):gsub("^%l", string.upper))
end

--- The SKUs of the variants that a product's rows list, and the options of each.
local function variations_in(cells, rows)
  local skus, options_of = {}, {}
  for variation in (cells:single(rows, cells.columns.one.family) or ""):gmatch("[^|]+") do
    local options = pairs_in(variation)
    local sku = options.sku or cells:reject(rows[1], cells.columns.one.family, "has a variation without a sku")
    local known = options_of[sku] or {}
    skus[#skus + 1], options_of[sku] = not options_of[sku] and sku or nil, known
    for _, code in ipairs(options) do
      if code ~= "sku" and code ~= "default" then
        known[#known + 1], known[code] = not known[code] and code or nil, options[code]
      end
    end
  end
  return skus, options_of
end

local function store_view_of(cells, row)
  local view = cells:text(row, cells.columns.one.store_view)
  return view ~= "admin" and view or nil
end

--- A store view's row holds only what differs there.
function magento.code(cells, row)
  local view = store_view_of(cells, row)
  if view and not cells.columns.stores[view] then
    cells:remark("Left out, as no --map store.CODE=LOCALE gives them a language: the rows of the store views %s.", view)
    return false
  elseif view then
    cells:remark("Only names and descriptions were taken from the rows of the store views %s.", view)
  end
  local has_members = cells:text(row, cells.columns.one.family)
  return cells:identifier(row, cells.columns.one.sku), has_members and (variations_in(cells, { row }))
end

local function own_rows(cells, rows, translations)
  local own = {}
  for _, row in ipairs(rows) do
    local locale = cells.columns.stores[store_view_of(cells, row)]
    own[#own + 1] = not locale and row or nil
    if locale and translations then
      translations[locale] = translations[locale] or { row }
    end
  end
  return own
end

--- What a bundle's price is made of. A choice's part is the product that has its SKU, which may be a variant's.
local function recipe_in(cells, row, first_pass)
  local one, choices = cells.columns.one, {}
  for _, text in ipairs(names.split(cells:text(row, one.bundle) or "", "|")) do
    local choice = pairs_in(text)
    choices[#choices + 1] = choice.required == "1" and choice.sku and {
      option = choice.name or "", sku = choice.sku, part = first_pass.parents[choice.sku] or choice.sku,
      quantity = cells.notation:number(choice.default_qty or "1") or "1",
      price = cells.notation:number(choice.price or "0") or "0", is_percent = choice.price_type == "percent",
    } or nil
  end
  local pricing = cells:word(row, one.bundle_pricing)
  return { choices = cells:text(row, one.bundle) and choices, is_dynamic = pricing and pricing == "dynamic" }
end

function magento.family(cells, rows, first_pass)
  local one, family = cells.columns.one, { first = rows[1], translations = {} }
  local own = own_rows(cells, rows, family.translations)
  local skus, options_of = variations_in(cells, own[1] and own or { rows[1] })
  family.own, family.variants, family.options_of = own, skus[1] and {} or own, options_of
  for _, sku in ipairs(skus) do
    local found = own_rows(cells, cells:rows(sku))
    for _, row in ipairs(found[1] and found or { { [one.sku.index] = sku, line = rows[1].line, is_made = true } }) do
      table.insert(family.variants, row)
    end
  end
  family.is_numbered, family.variant_image = skus[1] ~= nil, skus[1] and one.image
  local kind = own[1] and cells:word(own[1], one.kind)
  family.bundle = kind and (kind == "bundle" and recipe_in(cells, own[1], first_pass) or BLANK)
  family.lacks_variants = kind == "configurable" and not skus[1] and one.family and one.name
  for i, part in ipairs(cells:items(own, one.parts)) do
    family.parts = family.parts or {}
    family.parts[i] = part:gsub("=[%d.]*$", "")
  end
  return family
end

local function add_attributes(cells, row, options, references)
  local attributes = pairs_in(cells:text(row, cells.columns.one.attributes))
  for _, code in ipairs(attributes) do
    if not REDUNDANT[code] and not options[code] and cells:shows(code, FILTERED[code]) then
      for _, value in ipairs(names.split(attributes[code], "|")) do
        references[#references + 1] = cells.mentions:parameter(title_of(code), value)
      end
    end
  end
end

function magento.add_options(cells, row, family, references, variant)
  local options = family.options_of[variant.sku]
  if options then
    references[#references + 1] = cells.mentions.any_parameter
    for _, code in ipairs(options) do
      references[#references + 1] = cells.mentions:parameter(title_of(code), options[code])
    end
    add_attributes(cells, row, options, references)
  end
end

function magento.add_facets(cells, family, references)
  add_attributes(cells, family.own[1], select(2, next(family.options_of)) or {}, references)
end

--- A cost is among the attributes.
function magento.other_price(cells, row)
  local one = cells.columns.one
  if one.attributes and not one.cost and cells.currency then
    local cost = ("," .. row[one.attributes.index]):match(',%s*cost="?(%d+%.?%d*)')
    return cells:price(row, { list = "cost", currency = cells.currency, sellable = false }, cost or BLANK)
  end
end

function magento.items(text)
  return names.split(text, ",", true)
end

--- A path begins with the store's root, which shoppers never see.
function magento.levels(path)
  local levels = names.split(path, "/", true)
  table.remove(levels, 1)
  return levels
end

local VISIBILITY_NUMBERS = { ["1"] = "hidden", ["2"] = "catalog", ["3"] = "search", ["4"] = "visible" }
local SEARCH_STEMS = { "search", "such", "cherch", "busc", "búsq", "cerca", "zoek", "szuk", "hled", "hľad", "pesq",
  "sök" }

--- It is in the admin's language. In all of them one label is a word for the catalog, one a word for search, one is
--- both of those, and the fourth a phrase with neither.
local function visibility_in(cells, row, column)
  local text = cells:word(row, column)
  local words, is_searched = names.plain(text or ""), false
  for _, stem in ipairs(SEARCH_STEMS) do
    is_searched = is_searched or words:find(stem, 1, true) ~= nil
  end
  local is_listed = words:find("[ck]at[a\128-\255]+log") ~= nil
  return text and (VISIBILITY_NUMBERS[text] or (text:find(",") or is_listed and is_searched) and "visible"
    or is_listed and "catalog" or is_searched and "search" or words:find(" ") and "hidden"
    or cells:reject(row, column, "is not one of Magento's; write 1 for not visible, 2 for catalog, 3 for search or 4"))
end

function magento.is_enabled(cells, row)
  return cells:word(row, cells.columns.one.published) ~= "2" and plain.is_enabled(cells, row)
end

function magento.published(cells, rows)
  return magento.is_enabled(cells, rows[1]), visibility_in(cells, rows[1], cells.columns.one.visibility)
end

--- What is not counted is always in stock. Backorders are 1, or 2 if the customer is told.
local function stock_of(cells, row)
  local one = cells.columns.one
  if cells:flag(row, one.is_counted) == false and not cells:flag(row, one.is_counted_as_configured) then
    return true, true
  elseif cells:word(row, one.backorder) == "2" then
    return true, cells:flag(row, one.availability)
  end
  return plain.availability(cells, row)
end

--- is_in_stock decides, whatever the quantity, and a parent that is out of stock sells none of its variants.
function magento.availability(cells, row, family)
  local backorder, in_stock = stock_of(cells, row)
  if family.is_numbered and family.own[1] and select(2, stock_of(cells, family.own[1])) == false then
    return backorder, false
  end
  return backorder, in_stock, cells.columns.goes_by_sku and in_stock == false
end

return magento
