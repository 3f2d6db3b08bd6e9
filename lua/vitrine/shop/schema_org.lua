-- A product's page as search engines read it: https://schema.org/Product, or with variants a ProductGroup.
local colours = require "vitrine.shop.colours"

local schema_org = {}

local CONTEXT = "https://schema.org"
--- The groups of options that schema.org has a property for, by their code.
local PROPERTIES = { size = "size", material = "material", pattern = "pattern" }

local function whole(origin, url)
  return url and url:find("^/[^/]") and origin .. url or url
end

local function offer_of(page, offer, origin)
  return offer.price and {
    ["@type"] = "Offer",
    url = origin .. offer.url,
    price = offer.price.amount,
    priceCurrency = page.currency,
    availability = page.tells_stock and CONTEXT .. (offer.sold_out and "/OutOfStock" or "/InStock") or nil,
  }
end

local function property_of(row)
  return colours.is_group(row.code) and "color" or PROPERTIES[row.code]
end

local function variant_of(page, offer, origin)
  local variant = { ["@type"] = "Product", name = page.title, sku = offer.sku, offers = offer_of(page, offer, origin),
    image = whole(origin, offer.photo or page.gallery[1] and page.gallery[1].photo) }
  for _, row in ipairs(page.picker) do
    local value, property = offer.options[row.label], property_of(row)
    variant.name = value and variant.name .. ", " .. value or variant.name
    if property then
      variant[property] = value
    end
  end
  return variant
end

---@param page table of a product
---@param origin string
---@return table
function schema_org.product(page, origin)
  local images, variants, properties, brand = {}, {}, {}, page.product.brand
  for index, photo in ipairs(page.gallery) do
    images[index] = whole(origin, photo.photo)
  end
  local data = { ["@context"] = CONTEXT, name = page.title, url = origin .. page.canonical,
    image = images[1] and images, brand = brand and { ["@type"] = "Brand", name = brand } }
  if not page.offers[2] then
    data["@type"], data.sku, data.offers = "Product", page.variant.sku, offer_of(page, page.variant, origin)
    return data
  end
  for index, offer in ipairs(page.offers) do
    variants[index] = variant_of(page, offer, origin)
  end
  for _, row in ipairs(page.picker) do
    properties[#properties + 1] = property_of(row) and CONTEXT .. "/" .. property_of(row)
  end
  data["@type"], data.productGroupID = "ProductGroup", ("%d"):format(page.product.pk)
  data.variesBy, data.hasVariant = properties[1] and properties, variants
  return data
end

return schema_org
