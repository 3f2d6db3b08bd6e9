-- Makes the patch of a product from its rows. It says what the cells say, and knows nothing of what is stored.
local null = require("vitrine.core").null
local names = require "vitrine.csv.names"
local variant_patches = require "vitrine.csv.variants"
local BLANK, TEXTS = require("vitrine.import.patch").BLANK, require("vitrine.import.patch").TEXTS

local patches = {}

local OF_VARIANTS, NONE = "Left out of the rows of variants: %s.", {}

--- Role, reference, and whether a cell has several.
local LABELS = {
  { "brand", "brand" }, { "brands", "brand", true }, { "type", "product_type" }, { "tags", "tag", true },
}

local function or_blank(value)
  if value == nil then
    return BLANK
  end
  return value
end

local function set_text(cells, holder, rows, column)
  local text = cells:single(rows, column, "text")
  holder[TEXTS[column.role]][column.role] = text and column.role == "name" and names.unescaped(text)
    or text and cells.format.prose(text) or BLANK
  return column.role == "name" and text ~= nil
end

local function section_of(patch, locale)
  patch.localized = patch.localized or {}
  patch.localized[locale] = patch.localized[locale] or { attributes = {}, associated_data = {} }
  return patch.localized[locale]
end

local function add_texts(cells, family, patch)
  local columns = cells.columns
  for _, column in ipairs(columns.texts) do
    patch.has_name = set_text(cells, patch, family.own, column) or patch.has_name
    for _, locale in pairs(columns.stores) do
      set_text(cells, section_of(patch, locale), family.translations[locale] or NONE, column)
    end
  end
  for _, column in ipairs(columns.translations) do
    patch.has_name = set_text(cells, section_of(patch, column.locale), family.own, column) or patch.has_name
  end
end

local function add_values(cells, family, patch)
  local one, rows, attributes = cells.columns.one, family.own, patch.attributes
  patch.associated_data.is_bundle = family.is_bundle
  if one.image or one.more_images then
    local images = cells:items(rows, one.more_images, cells:items(rows, one.image))
    patch.associated_data.images = images[1] and images or BLANK
  end
  if one.published or one.status or one.visibility then
    local is_published, visibility = cells.format.published(cells, rows)
    attributes.published = or_blank(is_published)
    attributes.visibility = one.visibility and (visibility or BLANK)
  end
end

local function add_references(cells, family, references)
  local columns, mentions, rows = cells.columns, cells.mentions, family.own
  local function add_all(items, mention_of, key)
    for i = 1, math.max(#items, 1) do
      references[#references + 1] = mention_of(mentions, key, items[i])
    end
  end
  if columns.one.category or columns.one.other_category then
    local paths, count = cells:items(rows, columns.one.category), #references
    for _, path in ipairs(paths[1] and paths or cells:items(rows, columns.one.other_category)) do
      references[#references + 1] = mentions:category(path, cells.format.levels)
    end
    references[count + 1] = references[count + 1] or mentions:label("category")
  end
  for _, label in ipairs(LABELS) do
    local column = columns.one[label[1]]
    if column then
      add_all(label[3] and cells:items(rows, column) or { cells:single(rows, column, "text") }, mentions.label,
        label[2])
    end
  end
  for _, column in ipairs(columns.many.facet) do
    add_all(cells:items(rows, column), mentions.parameter, column.title)
  end
  references[#references + 1] = columns.one.parts and mentions:label("part")
  if columns.one.attributes then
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
local function add_attributes(cells, family, patch)
  local columns = cells.columns
  for _, column in ipairs(columns.attributes) do
    local agreed, differs = agreed_value(cells, column, family)
    local is_by_variant = differs or columns.are_by_variant or not family.own[1]
    if family.own[1] and not (columns.are_by_variant and patch.variants) then
      patch.attributes[column.attribute] = differs and null or or_blank(agreed)
    end
    for _, variant in ipairs((is_by_variant or columns.goes_by_sku or family.is_variant) and patch.variants or NONE) do
      variant.attributes[column.attribute] = or_blank(cells[column.role](cells, variant.row, column))
    end
    for _, variant in ipairs(patch.variants and (family.is_numbered or patch.variants[2]) and patch.variants or NONE) do
      variant.attributes[column.attribute] = or_blank(variant.attributes[column.attribute])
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
function patches.of(cells, family)
  local columns = cells.columns
  local patch = {
    line = family.first.line, attributes = {}, associated_data = {}, references = {}, variants = nil, has_name = false,
    is_numbered = family.is_numbered, is_orphan = not family.own[1], lacks_variants = family.lacks_variants,
    parts = family.parts,
  }
  add_texts(cells, family, patch)
  if family.own[1] then
    add_values(cells, family, patch)
    add_references(cells, family, patch.references)
  end
  patch.variants = variant_patches(cells, family)
  add_attributes(cells, family, patch)
  if family.is_variant then
    remark_on(cells, OF_VARIANTS, family.variants, { columns.one.attributes, columns.one.more_images }, NONE)
  end
  if family.is_variant or family.own ~= family.variants then
    remark_on(cells, OF_VARIANTS, family.variants, columns.of_products,
      not family.is_variant and family.own[1] or NONE)
    remark_on(cells, "Left out of the rows of products that have variants: %s.",
      family.is_numbered and not family.is_variant and family.own[1] and family.own[1].size and family.own or NONE,
      { columns.one.price, columns.one.stock, columns.one.barcode }, NONE)
  end
  return patch
end

return patches
