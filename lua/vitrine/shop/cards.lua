-- Products as a list shows them, and the prices and photos that their own pages share with that.
local resty = require "vitrine.resty"
local visit = require "vitrine.shop.visit"
local vitrine = require "vitrine"

local each = vitrine.lazy.each

local cards = {}

--- A photo's URL, or nil for what is none that is safe.
---@param here vitrine.shop.Visit
---@param image any what the catalog has
---@return string? url
function cards.photo(here, image)
  if type(image) == "string" then
    local photos = here.shop.settings.photos
    return resty.safe_url(photos and not image:find("://", 1, true) and photos .. image or image)
  end
end

--- `usual` is struck through. It belongs to `amount`, the lowest of a range.
---@param amount string?
---@param highest string?
---@param usual string?
function cards.price(amount, highest, usual)
  return amount and { amount = amount, highest = highest ~= amount and highest or nil, usual = usual }
end

--- In whole percent, and never more than is given.
---@param discount string?
---@return integer?
function cards.discount(discount)
  local percent = discount and math.floor(tonumber(discount) or 0)
  return percent ~= 0 and percent or nil
end

--- What a reference adds to a card: the brand, or the category or tint of its drawing.
---@param here vitrine.shop.Visit
---@param name vitrine.shop.Name
local function add_name(here, card, reference, name)
  if reference == "brand" then
    card.brand = card.brand or name.is_stored and name.label or nil
  elseif reference == here.shop.tree then
    card.category = card.category or name.code
  else
    card.tint = card.tint or name.tint
  end
end

---@param here vitrine.shop.Visit
local function add_references(here, card, references)
  for _, reference, pk in each(references, "name", "pk") do
    local known = here.names:known("references", reference)
    add_name(here, card, reference, known[pk] or here.names:learn(known, references, pk, { reference = reference }))
  end
end

--- A card has the photo and the link of the best of the variants that match.
---@param here vitrine.shop.Visit
---@param records any of a lazy response
---@return table[]
function cards.all(here, records)
  local all, chosen = vitrine.array {}, here.chosen
  -- Unless told, the product's page shows the best of all variants, which these choices may have ruled out.
  local is_narrowed = here.ticks > 0 or chosen.q or chosen.min or chosen.max or chosen.sale or chosen.stock
  local name_path = here.shop.has_localized_names and "localized." .. here.language .. ".attributes.name"
  for index, pk, code, name, in_stock, first_image, image, first, first_pk, second, second_pk, third,
    amount, highest, usual, discount, variant, variant_in_stock, variant_image, variant_references, highlights in
    each(records, "pk", "attributes.code", name_path or "attributes.name", "attributes.in_stock",
    "associated_data.images.1", "associated_data.image", "references.1.name", "references.1.pk", "references.2.name",
    "references.2.pk", "references.3.pk", "selling_price.with_tax", "selling_price.highest.with_tax",
    "selling_price.reference.with_tax", "selling_price.discount", "variants.1.id", "variants.1.attributes.in_stock",
    "variants.1.associated_data.image", here.shop.coloured and "variants.1.references" or "none", "highlights.name") do
    local url = here:path_of("/p/", pk, code) .. here.kept
    local card = {
      pk = pk,
      name = name or code or ("product %d"):format(pk),
      url = is_narrowed and variant and visit.with(url, ("variant=%d"):format(variant)) or url,
      photo = cards.photo(here, variant_image) or cards.photo(here, first_image or image),
      price = cards.price(amount, highest, usual),
      discount = cards.discount(discount),
      sold_out = variant_in_stock == false or variant_in_stock == nil and in_stock == false,
    }
    if variant_references then
      add_references(here, card, variant_references)
    end
    -- Most have two references at most, which then take no loop of their own.
    local first_name = first and here.names:known("references", first)[first_pk]
    local second_name = second and here.names:known("references", second)[second_pk]
    if third or first and not first_name or second and not second_name then
      add_references(here, card, records[index].references)
    elseif first then
      add_name(here, card, first, first_name)
      if second then
        add_name(here, card, second, second_name)
      end
    end
    if highlights then
      card.highlights = vitrine.lazy.plain(highlights)
    end
    all[index] = card
  end
  return all
end

return cards
