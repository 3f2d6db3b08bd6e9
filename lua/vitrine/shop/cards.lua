-- A product as a list shows it, and the prices and photos that its own page shares with that.
local colours = require "vitrine.shop.colours"
local resty = require "vitrine.resty"

local cards = {}

local NONE = {}
--- Where a photo's path starts from, for exports that have no whole URLs.
local PHOTOS = os.getenv("PHOTOS") or ""

---@param image any what the catalog has
---@return string? url
function cards.photo(image)
  return type(image) == "string" and resty.safe_url(image:find("^%a+://") and image or PHOTOS .. image) or nil
end

--- `usual` is struck through. It belongs to `amount`, the lowest of a range.
---@param selling table? a `selling_price`
function cards.price(selling)
  return selling and {
    amount = selling.with_tax,
    highest = selling.highest and selling.highest.with_tax ~= selling.with_tax and selling.highest.with_tax or nil,
    usual = selling.reference and selling.reference.with_tax,
    list = selling.list,
  }
end

--- In whole percent, and never more than is given.
function cards.discount(selling)
  local percent = selling and selling.discount and math.floor(tonumber(selling.discount))
  return percent ~= 0 and percent or nil
end

---@param record table
---@param variant table? one of its own
function cards.is_sold_out(record, variant)
  local in_stock = (variant and variant.attributes or NONE).in_stock
  return in_stock == false or in_stock == nil and (record.attributes or NONE).in_stock == false
end

---@param entity table? a record or a variant
function cards.tint(entity)
  for _, reference in ipairs(entity and entity.references or NONE) do
    local tint = colours.tint(reference.group_entity, reference.entity)
    if tint then
      return tint
    end
  end
end

local function sells_at(variant, selling)
  local own = variant.selling_price
  return not selling or own and own.with_tax == selling.with_tax and own.discount == selling.discount
end

--- The variant that stands for a record: it has the record's price, and is in stock if one such is. Also whether
--- all of its variants are sold out.
function cards.shown_variant(record)
  if not record.variants[1] then
    return nil, cards.is_sold_out(record)
  end
  local shown, all_sold_out = nil, true
  for _, variant in ipairs(record.variants) do
    local sold_out = cards.is_sold_out(record, variant)
    all_sold_out = all_sold_out and sold_out
    if sells_at(variant, record.selling_price) and (not shown or not sold_out and cards.is_sold_out(record, shown)) then
      shown = variant
    end
  end
  return shown, all_sold_out
end

--- The first entity that a record refers to by that name.
function cards.referenced(record, name)
  for _, reference in ipairs(record.references or NONE) do
    if reference.name == name and reference.entity then
      return reference.entity
    end
  end
end

---@param here vitrine.shop.Visit
---@param record table with its matching variants
function cards.card(here, record)
  local chosen, variant, sold_out = here.chosen, cards.shown_variant(record)
  local brand, category = cards.referenced(record, "brand"), cards.referenced(record, here.shop.tree)
  local data = record.associated_data or NONE
  -- Unless told, the product's page shows the cheapest of all variants, which these choices may have ruled out.
  local is_narrowed = here.ticks > 0 or chosen.q or chosen.min or chosen.sale or chosen.stock
  return {
    pk = record.pk,
    name = here:label(record),
    highlights = record.highlights and record.highlights.name,
    url = here:link_to(record, is_narrowed and variant and variant.id),
    brand = brand and here:label(brand),
    category = category and here:slug(category),
    photo = cards.photo(variant and variant.associated_data and variant.associated_data.image)
      or cards.photo(type(data.images) == "table" and data.images[1] or data.image),
    tint = cards.tint(variant) or cards.tint(record),
    price = cards.price(record.selling_price),
    discount = cards.discount(record.selling_price),
    sold_out = sold_out,
  }
end

return cards
