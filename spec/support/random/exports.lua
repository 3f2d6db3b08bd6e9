-- Random shops, random edits of them, and the files that each platform would export. A row holds its cells by header.
local tables = require "spec.support.oracle.tables"

local exports = {}

local COLOURS, SIZES = { "Red", "Navy blue", "Green", "Écru" }, { "S", "M", "X-Large", "250 g" }
local BRANDS = { "Alder", "ALDER", "Birch & Co", "Fir-Tree", "Fir Tree" }
local PATHS = { { "Men", "Shoes" }, { "Women", "Shoes" }, { "Women", "Coats", "Rain" }, { "Sale" }, { "Shoes" } }

local function random_variant(dice, shop, product)
  shop.serial = shop.serial + 1
  local price = dice:between(10, 90)
  return {
    sku = ("%s-%d"):format(product.code:upper(), shop.serial),
    barcode = dice:maybe(0.5, tostring(4000000 + shop.serial)),
    price = dice:maybe(0.95, price), sale = dice:maybe(0.3, price + dice:between(-9, 2)), has_dates = dice:chance(0.5),
    quantity = dice:pick { 0, 0, 3, 40 }, backorder = dice:chance(0.2), is_enabled = dice:chance(0.9),
  }
end

local function add_variant(dice, shop, product)
  local colour, size = dice:pick(COLOURS), dice:pick(SIZES)
  if not tables.any(product.variants, function(other) return other.colour == colour and other.size == size end) then
    table.insert(product.variants, tables.with(random_variant(dice, shop, product), { colour = colour, size = size }))
  end
end

local function describe(dice, product)
  product.name, product.brand = "Thing " .. dice:between(1, 99), dice:maybe(0.8, dice:pick(BRANDS))
  product.description, product.path = dice:maybe(0.7, 'A "good" one,\nreally.'), dice:maybe(0.9, dice:pick(PATHS))
  product.is_published, product.is_sold_out = dice:chance(0.85), dice:chance(0.15)
  product.material = dice:maybe(0.5, dice:pick { "Wool", "Linen" })
end

local function fill(dice, shop, product)
  product.has_options, product.variants = dice:chance(0.7), {}
  for _ = 1, product.has_options and dice:between(1, 4) or 0 do add_variant(dice, shop, product) end
  if not product.has_options then
    product.variants[1] = tables.with(random_variant(dice, shop, product), { sku = product.code })
  end
end

local function add_product(dice, shop)
  shop.serial = shop.serial + 1
  local product = { code = "p" .. shop.serial, id = shop.serial }
  describe(dice, product)
  fill(dice, shop, product)
  table.insert(shop.products, dice:between(1, #shop.products + 1), product)
end

function exports.shop(dice)
  local shop = { products = {}, serial = 0 }
  for _ = 1, dice:between(5, 8) do add_product(dice, shop) end
  return shop
end

local EDITS = {
  add_product,
  function(_, shop, _, place) return shop.products[2] and table.remove(shop.products, place) end,
  function(dice, _, product) describe(dice, product) end,
  fill,
  function(dice, shop, product) return product.has_options and add_variant(dice, shop, product) end,
  function(dice, _, product) return product.variants[2] and table.remove(product.variants, dice:between(1, 2)) end,
  function(dice, _, product) product.variants = dice:shuffled(product.variants) end,
  function(dice, shop, product)
    local old = product.variants[1]
    product.variants[1] = tables.with(random_variant(dice, shop, product),
      { colour = old.colour, size = old.size, sku = (not product.has_options or dice:chance(0.7)) and old.sku or nil })
  end,
}

local function copy(value)
  if type(value) ~= "table" then return value end
  local same = {}
  for key, item in pairs(value) do same[key] = copy(item) end
  return same
end

function exports.edited(dice, shop)
  shop = copy(shop)
  for _ = 1, dice:between(3, 10) do
    local place = dice:between(1, #shop.products)
    dice:pick(EDITS)(dice, shop, shop.products[place], place)
  end
  return shop
end

--- Some of the range, at other prices.
function exports.market(dice, shop, factor)
  shop = copy(shop)
  shop.products = dice:several(3, #shop.products, shop.products)
  for _, product in ipairs(shop.products) do
    product.variants = dice:several(1, #product.variants, product.variants)
    for _, variant in ipairs(product.variants) do
      variant.price, variant.sale = (variant.price or 50) * factor, variant.sale and variant.sale * factor
    end
  end
  return shop
end

--- Each word is the first language's with the locale before it.
function exports.translated(shop, locale)
  local function say(text) return text and locale .. " " .. text end
  shop = copy(shop)
  shop.say = say
  for _, product in ipairs(shop.products) do
    product.name, product.description, product.material = say(product.name), say(product.description),
      say(product.material)
    product.path = product.path and tables.map(product.path, say)
    for _, variant in ipairs(product.variants) do
      variant.colour, variant.size = say(variant.colour), say(variant.size)
    end
  end
  return shop
end

local function bit(flag) return flag and "1" or "0" end
local function amount(number) return number and number .. ".50" end
local function path_of(product, separator) return product.path and table.concat(product.path, separator) end
local function is_in_stock(variant) return variant.quantity > 0 or variant.backorder end

local function values_of(product, option)
  local values = {}
  for _, variant in ipairs(product.variants) do
    values[#values + 1] = not tables.index_of(values, variant[option]) and variant[option] or nil
  end
  return table.concat(values, ", ")
end

local function plain(product)
  return tables.map(product.variants, function(variant)
    return { code = product.code, name = product.name, description = product.description, brand = product.brand,
      category = path_of(product, " > "), published = bit(product.is_published), Material = product.material,
      sku = variant.sku, barcode = variant.barcode, Colour = variant.colour, Size = variant.size,
      stock = variant.quantity, backorder = bit(variant.backorder), price = amount(variant.price),
      ["price.sale"] = amount(variant.sale), sale_from = variant.sale and variant.has_dates and "2090/06/01",
      shelf = #variant.sku, Remark = "none" }
  end)
end

local function shopify(product, say)
  local rows = tables.map(product.variants, function(variant)
    return { Handle = product.code, ["Option1 Value"] = variant.colour or "Default Title",
      ["Option2 Value"] = variant.size,
      ["Variant SKU"] = variant.sku, ["Variant Barcode"] = variant.barcode,
      ["Variant Inventory Qty"] = variant.quantity,
      ["Variant Inventory Policy"] = variant.backorder and "continue" or "deny",
      ["Variant Price"] = amount(variant.price),
      ["Variant Compare At Price"] = amount(variant.sale), ["Cost per item"] = "4.00", ["Variant Grams"] = "100" }
  end)
  rows[1] = tables.with(rows[1], { Title = product.name, ["Body (HTML)"] = product.description, Vendor = product.brand,
    ["Product Category"] = path_of(product, " > "), Published = bit(product.is_published),
    ["Option1 Name"] = product.has_options and say("Colour") or "Title",
    ["Option2 Name"] = product.has_options and say("Size"),
    ["Fabric (product.metafields.shopify.fabric)"] = product.material,
    ["Supplier (product.metafields.custom.supplier)"] = "Cheapco" })
  return rows
end

local function woocommerce(product, say)
  local rows = tables.map(product.variants, function(variant)
    return { Type = "variation", SKU = variant.sku, Name = product.name .. " again",
      Published = bit(variant.is_enabled),
      ["In stock?"] = variant.quantity > 0 and "1" or variant.backorder and "backorder" or "0",
      Stock = variant.quantity,
      ["Regular price"] = amount(variant.price), ["Sale price"] = amount(variant.sale),
      ["Date sale price starts"] = variant.sale and variant.has_dates and "2090-06-01 0:00:00",
      Parent = product.id % 2 == 0 and product.code or "id:" .. product.id,
      ["Attribute 1 name"] = variant.colour and say("Colour"), ["Attribute 1 value(s)"] = variant.colour,
      ["Attribute 2 name"] = variant.size and say("Size"), ["Attribute 2 value(s)"] = variant.size }
  end)
  local own = { ID = product.id, Type = product.has_options and "variable" or "simple", SKU = product.code, Parent = "",
    Name = product.name, Description = product.description, Brands = product.brand,
    Categories = path_of(product, " > "),
    Published = bit(product.is_published), ["Tax class"] = "reduced",
    ["Attribute 3 name"] = product.material and say("Material"), ["Attribute 3 value(s)"] = product.material }
  if not product.has_options then return { tables.with(rows[1], own) } end
  table.insert(rows, product.id % #rows + 1, tables.with(own, {
    ["Attribute 1 name"] = say("Colour"), ["Attribute 1 value(s)"] = values_of(product, "colour"),
    ["Attribute 2 name"] = say("Size"), ["Attribute 2 value(s)"] = values_of(product, "size") }))
  return rows
end

local function magento(product)
  local variations = {}
  local rows = tables.map(product.variants, function(variant)
    variations[#variations + 1] = variant.colour
      and ("sku=%s,color=%s,size=%s"):format(variant.sku, variant.colour, variant.size)
    return { sku = variant.sku, product_type = "simple", name = product.name .. " again", price = amount(variant.price),
      product_online = variant.is_enabled and "1" or "2", visibility = "Not Visible Individually",
      qty = variant.quantity,
      special_price = amount(variant.sale), special_price_from_date = variant.sale and variant.has_dates and "6/21/90",
      is_in_stock = bit(is_in_stock(variant)), weight = "1" }
  end)
  local own = { sku = product.code, name = product.name, description = product.description,
    visibility = "Catalog, Search",
    categories = product.path and "Root/" .. path_of(product, "/"),
    product_online = product.is_published and "1" or "2",
    additional_attributes = "supplier=Cheapco" .. (product.material and ",material=" .. product.material or "") }
  if not product.has_options then return { tables.with(rows[1], own) } end
  rows[#rows + 1] = tables.with(own,
    { product_type = "configurable", qty = "0", is_in_stock = bit(not product.is_sold_out),
    configurable_variations = table.concat(variations, "|") })
  return rows
end

local function google(product, _, currency)
  return tables.map(product.variants, function(variant)
    return { id = variant.sku, item_group_id = product.has_options and product.code, title = product.name,
      description = product.description, brand = product.brand, product_type = path_of(product, " > "),
      gtin = variant.barcode,
      availability = variant.quantity > 0 and "in_stock" or variant.backorder and "backorder" or "out_of_stock",
      price = variant.price and amount(variant.price) .. " " .. currency, color = variant.colour, size = variant.size,
      sale_price = variant.sale and amount(variant.sale) .. " " .. currency, material = product.material,
      sale_price_effective_date = variant.sale and variant.has_dates and "2090-06-01T00:00Z/2090-07-01T00:00Z",
      link = "https://example.com/" }
  end)
end

local function as_csv(delimiter)
  return function(header, rows)
    local function line(cells)
      return table.concat(tables.map(cells, function(cell) return '"' .. tostring(cell):gsub('"', '""') .. '"' end),
        delimiter)
    end
    local lines = { line(header) }
    for i, row in ipairs(rows) do lines[i + 1] = line(tables.map(header, function(name) return row[name] or "" end)) end
    return table.concat(lines, "\n") .. "\n"
  end
end

local function as_xml(opening, item, closing)
  return function(header, rows)
    local lines = { '<?xml version="1.0"?>', opening:format('xmlns:g="http://base.google.com/ns/1.0"') }
    for _, row in ipairs(rows) do
      local cells = tables.map(header, function(name)
        return ("<g:%s>%s</g:%s>"):format(name, tostring(row[name] or ""):gsub("&", "&amp;"), name)
      end)
      lines[#lines + 1] = ("<%s>%s</%s>"):format(item, table.concat(cells), item)
    end
    return table.concat(lines, "\n") .. closing
  end
end

local function list(text)
  local items = {}
  for item in text:gmatch("[^,]+") do items[#items + 1] = item end
  return items
end

local GOOGLE = {
  rows = google, structure = list "id,item_group_id",
  header = list("id,item_group_id,title,description,brand,product_type,gtin,availability,price,sale_price,"
    .. "sale_price_effective_date,color,size,material,link"),
  feeds = { list "id,availability", list "id,availability,price,sale_price", list "id,item_group_id,price,color,size" },
}

--- `structure` has the columns that say which product a row is of, and `feeds` some columns to cut from an export.
exports.FORMATS = {
  { name = "a plain sheet", rows = plain, write = as_csv ";", structure = list "code",
    map = { option = { "Colour", "Size" }, facet = "Material", number = "shelf" },
    header = list("code,name,description,brand,category,published,Material,sku,barcode,Colour,Size,stock,backorder,"
      .. "price,price.sale,sale_from,shelf,Remark"),
    feeds = { list "sku,stock,price,price.sale", list "code,sku,stock,shelf", list "sku,name,price,shelf,published",
      list "code,Colour,Size,price" } },
  { name = "Shopify", rows = shopify, write = as_csv ",", structure = list "Handle",
    header = list("Handle,Title,Body (HTML),Vendor,Product Category,Published,Option1 Name,Option1 Value,Option2 Name,"
      .. "Option2 Value,Variant SKU,Variant Barcode,Variant Grams,Variant Inventory Qty,Variant Inventory Policy,"
      .. "Variant Price,Variant Compare At Price,Cost per item,Fabric (product.metafields.shopify.fabric),"
      .. "Supplier (product.metafields.custom.supplier)"),
    feeds = { list "Variant SKU,Variant Price,Variant Compare At Price",
      list "Handle,Variant SKU,Variant Inventory Qty,Published",
      list "Handle,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price",
      list "Variant SKU,Variant Barcode" } },
  { name = "WooCommerce", rows = woocommerce, write = as_csv ",", structure = list "ID,Type,SKU,Parent",
    header = list("ID,Type,SKU,Name,Published,Description,Date sale price starts,Tax class,In stock?,Stock,Sale price,"
      .. "Regular price,Categories,Brands,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,"
      .. "Attribute 2 value(s),Attribute 3 name,Attribute 3 value(s)"),
    feeds = { list "SKU,Stock,Regular price,Sale price",
      list "ID,Type,SKU,Parent,Published,In stock?,Regular price" } },
  { name = "Magento", rows = magento, write = as_csv ",", structure = list "sku,product_type,configurable_variations",
    header = list("sku,product_type,categories,name,description,weight,product_online,visibility,price,special_price,"
      .. "special_price_from_date,additional_attributes,qty,is_in_stock,configurable_variations"),
    feeds = { list "sku,price,special_price,qty", list "sku,qty,is_in_stock", list "sku,name,product_online,visibility",
      list "sku,price,is_in_stock,configurable_variations" } },
  tables.with(GOOGLE, { name = "Google's text", write = as_csv "\t" }),
  tables.with(GOOGLE, { name = "Google's RSS", write = as_xml("<rss %s><channel>", "item", "</channel></rss>") }),
  tables.with(GOOGLE, { name = "Google's Atom",
    write = as_xml('<feed xmlns="http://www.w3.org/2005/Atom" %s>', "entry", "</feed>") }),
}

function exports.rows(format, products, say, currency)
  local rows = {}
  for _, product in ipairs(products) do
    for _, row in ipairs(format.rows(product, say or tostring, currency or "EUR")) do rows[#rows + 1] = row end
  end
  return rows
end

return exports
