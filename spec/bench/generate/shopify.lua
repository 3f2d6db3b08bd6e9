-- Writes the shop as a Shopify export, in which one product in three has barcodes, and a feed that has a new price and
-- quantity for a SKU of every tenth product.
local generate = require "spec.bench.generate.init"
local Shop = require "spec.bench.shop"

local HEADER = "Handle,Title,Body (HTML),Vendor,Product Category,Type,Tags,Published,Option1 Name,Option1 Value,"
  .. "Option2 Name,Option2 Value,Option3 Name,Option3 Value,Variant SKU,Variant Grams,Variant Inventory Tracker,"
  .. "Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Variant Barcode,"
  .. "Image Src,Status\n"
local TAGS = 2

local function own_cells(shop, product)
  local trail, tags = shop:trail(Shop.target(product, "category")), {}
  for _, reference in ipairs(product.references) do
    if (reference.group or 0) > generate.SIZE and #tags < TAGS then
      tags[#tags + 1] = shop.names.parameter[reference.pk]
    end
  end
  return ('%s,"%s",%s,%s,%s,"%s",true'):format(product.attributes.name, product.associated_data.description,
    shop.names.brand[Shop.target(product, "brand")], table.concat(trail, " > "), trail[2], table.concat(tags, ", "))
end

local function option_cells(shop, variant)
  if not variant.id then return "Title,Default Title,," end
  local names = shop.names.parameter
  return (variant.id == 1 and "Colour,%s,Size,%s" or ",%s,,%s"):format(
    names[Shop.target(variant, "parameter", generate.COLOUR)], names[Shop.target(variant, "parameter", generate.SIZE)])
end

local function amount(cents)
  return cents and ("%.2f"):format(cents / 100) or ""
end

return function(shop, export_path, feed_path)
  local export, feed = assert(io.open(export_path, "wb")), assert(io.open(feed_path, "wb"))
  export:write(HEADER)
  feed:write "sku,price,stock\n"
  shop:each("product", function(product)
    local pk, prices, former = product.pk, Shop.cents(product, "basic"), Shop.cents(product, "compare_at")
    for i, variant in ipairs(product.variants or { product }) do
      local id, sku = variant.id or 0, variant.attributes.sku
      export:write(("%s,%s,%s,,,%s,450,shopify,%d,deny,%s,%s,%s,%s\n"):format(product.attributes.code,
        i == 1 and own_cells(shop, product) or ",,,,,,", option_cells(shop, variant), sku,
        variant.attributes.in_stock and 1 + (pk + i) % 50 or 0, amount(prices[id]), amount(former[id]),
        pk % 3 == 0 and ("'%09d%04d"):format(pk, i) or "",
        i == 1 and ("https://example.com/%d.jpg,active"):format(pk) or ","))
      if i == 1 and pk % 10 == 0 then feed:write(("%s,%s,%d\n"):format(sku, amount(prices[id] - 50), pk / 10 % 6)) end
    end
  end)
  assert(export:close() and feed:close())
end
