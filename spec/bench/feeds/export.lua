-- Generates a Shopify export. Two products in three have variants, in one to three colours and two to six sizes,
-- which makes five rows to a product. One in three has barcodes.
local random = require "spec.bench.generate.random"

local HEADER = "Handle,Title,Body (HTML),Vendor,Product Category,Type,Tags,Published,Option1 Name,Option1 Value,"
  .. "Option2 Name,Option2 Value,Option3 Name,Option3 Value,Variant SKU,Variant Grams,Variant Inventory Tracker,"
  .. "Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Variant Barcode,"
  .. "Image Src,Status\n"
local SIZES, COLOUR_COUNTS = { "XS", "S", "M", "L", "XL", "XXL" }, { 1, 1, 2, 3 }
local SYLLABLES = { "ka", "lo", "mer", "ti", "sun", "ra", "ve", "dor", "pli", "no", "bas", "che" }

local function words(count)
  local all = {}
  for i = 1, count do
    all[i] = random.pick(SYLLABLES) .. random.pick(SYLLABLES) .. random.pick(SYLLABLES)
  end
  return table.concat(all, " ")
end

local function product_cells(number)
  local department, aisle = random.between(12), random.between(10)
  return ('%s %d,"<p>%s, %s.</p>",Brand %d,Department %d > Aisle %d > Shelf %d,Type %d,"tag %d, tag %d",true'):format(
    words(3), number, words(20), words(20), random.between(900), department, aisle, random.between(10),
    department * 10 + aisle, random.between(200), random.between(200))
end

local function options_of_variants()
  if random.chance(1 / 3) then
    return { "Title,Default Title,," }
  end
  local all, sizes = {}, random.between(2, #SIZES)
  for _, colour in ipairs(random.keys(random.pick(COLOUR_COUNTS), 24)) do
    for size = 1, sizes do
      all[#all + 1] = (all[1] and ",Colour %d,,%s" or "Colour,Colour %d,Size,%s"):format(colour, SIZES[size])
    end
  end
  return all
end

--- Returns each product's number of variants. The SKU of a variant is S<product>-<variant>.
return function(path, products)
  local file, counts = assert(io.open(path, "wb")), {}
  random.seed(1)
  file:write(HEADER)
  for number = 1, products do
    local price, is_on_sale, variants = random.between(5, 300), random.chance(0.15), options_of_variants()
    for i, options in ipairs(variants) do
      file:write(("product-%d,%s,%s,,,S%d-%d,450,shopify,%d,deny,%d.90,%s,%s,%s\n"):format(
        number, i == 1 and product_cells(number) or ",,,,,,", options, number, i,
        random.chance(0.7) and random.between(50) or 0, price, is_on_sale and price + 20 .. ".00" or "",
        number % 3 == 0 and ("'%09d%04d"):format(number, i) or "",
        i == 1 and ("https://example.com/%d.jpg,active"):format(number) or ","))
    end
    counts[number] = #variants
  end
  assert(file:close())
  return counts
end
