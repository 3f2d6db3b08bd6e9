-- Makes the patch of a product from its rows. It says what the cells say, and knows nothing of what is stored.
local null = require("vitrine.core").null
local names = require "vitrine.csv.names"
local variant_patches = require "vitrine.csv.variants"
local BLANK, TEXTS = require("vitrine.import.patch").BLANK, require("vitrine.import.patch").TEXTS

local OF_VARIANTS, NONE = "Left out of the rows of variants: %s.", {}

local LABELS = { brands = "brand", tags = "tag" }

local function or_blank(value)
  return value == nil and BLANK or value
end

local function set_text(cells, patch, locale, rows, column)
  local holder, role, text = patch, column.role, cells:single(rows, column)
  local decode = role == "name" and names.unescaped or cells.format.prose
  if locale then
    patch.localized = patch.localized or {}
    holder = patch.localized[locale] or { attributes = {}, associated_data = {} }
    patch.localized[locale] = holder
  end
  holder[TEXTS[role]][role] = text and decode and decode(text) or text or BLANK
  return role == "name" and text ~= nil
end

local function add_texts(cells, family, patch)
  local columns = cells.columns
  for _, column in ipairs(columns.texts) do
    patch.has_name = set_text(cells, patch, nil, family.own, column) or patch.has_name
    for _, locale in pairs(columns.stores) do
      set_text(cells, patch, locale, family.translations[locale] or NONE, column)
    end
  end
  for _, column in ipairs(columns.translations) do
    patch.has_name = set_text(cells, patch, column.locale, family.own, column) or patch.has_name
  end
end

local function add_values(cells, rows, patch)
  local one = cells.columns.one
  if one.image or one.more_images then
    local images = cells:items(rows, one.more_images, cells:items(rows, one.image))
    patch.associated_data.images = images[2] and names.distinct(images) or images[1] and images or BLANK
  end
  if one.published or one.status or one.visibility then
    local is_published, visibility = cells.format.published(cells, rows)
    patch.attributes.published = or_blank(is_published)
    patch.attributes.visibility = one.visibility and (visibility or BLANK)
  end
end

local function add_references(cells, family, references)
  local one, mentions, rows = cells.columns.one, cells.mentions, family.own
  if one.category or one.other_category then
    local paths = cells:items(rows, one.category)
    for _, path in ipairs(paths[1] and paths or cells:items(rows, one.other_category)) do
      references[#references + 1] = mentions:category(path, cells.format.levels)
    end
    references[1] = references[1] or mentions:label("category")
  end
  references[#references + 1] = one.brand and mentions:label("brand", cells:single(rows, one.brand))
  references[#references + 1] = one.type and mentions:label("product_type", cells:single(rows, one.type))
  for _, column in ipairs(cells.columns.of_labels) do
    local items, name = cells:items(rows, column), LABELS[column.role]
    for i = 1, items[1] and #items or 1 do
      references[#references + 1] = name and mentions:label(name, items[i])
        or mentions:parameter(column.title, items[i])
    end
  end
  references[#references + 1] = one.parts and mentions:label("part")
  references[#references + 1] = family.bundle and mentions:label("bundle_part")
  if one.attributes then
    references[#references + 1] = mentions.any_parameter
    cells.format.add_facets(cells, family, references)
  end
end

local function agreed_value(cells, column, family)
  local agreed
  for _, rows in ipairs { family.own, family.variants ~= family.own and family.variants or nil } do
    for _, row in ipairs(rows) do
      local value = cells[column.role](cells, row, column)
      if value ~= nil and agreed ~= nil and value ~= agreed then
        return nil, true
      elseif value ~= nil then
        agreed = value
      end
    end
  end
  return agreed, false
end

--- A column of the shop's own is the product's where its rows agree. Where they do not, or where they may be only
--- some of the product's, each variant has its own value.
local function add_attribute(cells, family, patch, column)
  local columns, agreed, differs = cells.columns, agreed_value(cells, column, family)
  local is_by_variant = differs or columns.are_by_variant or columns.goes_by_sku or family.is_variant
    or not family.own[1]
  if family.own[1] and not (columns.are_by_variant and patch.variants) then
    patch.attributes[column.attribute] = differs and null or or_blank(agreed)
  end
  for _, variant in ipairs(patch.variants or NONE) do
    variant.attributes = variant.attributes or {}
    if is_by_variant then
      variant.attributes[column.attribute] = or_blank(cells[column.role](cells, variant.row, column))
    elseif family.is_numbered or patch.variants[2] then
      variant.attributes[column.attribute] = BLANK
    end
  end
end

--- A variant has no place for a name or a category, and a product with variants none for a price or a quantity.
local function remark_on(cells, sentence, rows, columns, product_row)
  for _, column in pairs(columns) do
    for _, row in ipairs(rows) do
      local cell = row[column.index] or ""
      if cell ~= "" and cell ~= product_row[column.index] and tonumber(cell) ~= 0 then
        cells:remark(sentence, column.header)
      end
    end
  end
end

---@param cells vitrine.csv.Cells
---@param family vitrine.csv.Family
---@return vitrine.Patch
return function(cells, family)
  local one, own = cells.columns.one, family.own[1]
  local patch = {
    line = family.first.line, code = family.code, attributes = {}, associated_data = {}, references = {},
    variants = nil, has_name = false, is_numbered = family.is_numbered, is_orphan = not own or nil,
    lacks_variants = family.lacks_variants, parts = family.parts or one.parts and BLANK, bundle = family.bundle,
  }
  add_texts(cells, family, patch)
  if own then
    add_values(cells, family.own, patch)
    add_references(cells, family, patch.references)
  end
  patch.variants = variant_patches(cells, family)
  for _, column in ipairs(cells.columns.attributes) do
    add_attribute(cells, family, patch, column)
  end
  if family.is_variant then
    remark_on(cells, OF_VARIANTS, family.variants, { one.attributes, one.more_images }, NONE)
    remark_on(cells, OF_VARIANTS, family.variants, cells.columns.of_products, NONE)
  elseif family.own ~= family.variants then
    remark_on(cells, OF_VARIANTS, family.variants, cells.columns.of_products, own or NONE)
    remark_on(cells, "Left out of the rows of products that have variants: %s.",
      own and not own.is_made and family.own or NONE, { one.price, one.stock, one.barcode }, NONE)
  end
  return patch
end
