-- A product's page as search engines read it: https://schema.org/Product
local schema_org = {}

local IN_STOCK, OUT_OF_STOCK = "https://schema.org/InStock", "https://schema.org/OutOfStock"

local function whole(origin, url)
  return url:find("^/[^/]") and origin .. url or url
end

---@param page table of a product
---@param origin string
function schema_org.product(page, origin)
  local offers, images, brand = {}, {}, page.product.brand
  for _, offer in ipairs(page.offers) do
    offers[#offers + 1] = offer.price and {
      ["@type"] = "Offer",
      url = origin .. offer.url,
      sku = offer.sku,
      price = offer.price.amount,
      priceCurrency = page.currency,
      availability = page.tells_stock and (offer.sold_out and OUT_OF_STOCK or IN_STOCK) or nil,
    }
  end
  for index, photo in ipairs(page.gallery) do
    images[index] = whole(origin, photo.photo)
  end
  return {
    ["@context"] = "https://schema.org",
    ["@type"] = "Product",
    name = page.title,
    url = origin .. page.canonical,
    brand = brand and { ["@type"] = "Brand", name = brand },
    image = images[1] and images,
    offers = offers[1] and offers,
  }
end

return schema_org
