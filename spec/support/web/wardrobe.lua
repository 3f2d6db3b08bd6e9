-- A catalog with what the demo shop lacks: photos, hostile texts, sizes out of order, and hundreds of facets.
local wardrobe = { MARKUP = [[<script>document.title = "ran"</script><img src="x" id='made'>]], BELTS = 200 }

local COLOUR, SIZE, BUCKLE = 1, 2, 3
local RED, BLUE, LARGE, SMALL, MEDIUM = 1, 2, 3, 4, 5

local DESCRIPTION = [[<p onclick="document.title = 'ran'">Woven from <b>linen</b> &amp; silk.</p>
<ul><li>Cool</li><li><a href="javascript:document.title = 'ran'">Light</a></li></ul>
<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'" id="made">]]

local function named(kind, pk, code, name, position)
  return { type = kind, pk = pk, attributes = { code = code, name = name, position = position } }
end

local function price(list, amount, variant)
  return { list = list, currency = "EUR", with_tax = amount, tax_rate = "0", inner_record = variant,
    sellable = list ~= "compare_at" }
end

local function option(group, pk)
  return { name = "parameter", pk = pk, group = group }
end

local function product(code, name, brand, rest)
  rest.type, rest.attributes = "product", { code = code, name = name, in_stock = true }
  rest.references = rest.references or {}
  table.insert(rest.references, { name = "brand", pk = brand })
  return rest
end

local function shirt(photos)
  local function variant(colour, size, sku, in_stock)
    return { attributes = { sku = sku, in_stock = in_stock },
      references = { option(COLOUR, colour), option(SIZE, size) },
      associated_data = { image = photos .. (colour == RED and "/red.svg" or "/blue.svg") } }
  end
  return product("shirt", "Linen shirt", 1, {
    associated_data = { description = DESCRIPTION, images = { photos .. "/red.svg", photos .. "/back.svg" } },
    references = { { name = "product_type", pk = 1 }, { name = "tag", pk = 1 }, { name = "tag", pk = 2 } },
    variants = { variant(RED, LARGE, "RED-L", true), variant(RED, SMALL, "RED-S", true),
      variant(RED, MEDIUM, "RED-M", false), variant(BLUE, LARGE, "BLUE-L", true),
      variant(BLUE, MEDIUM, "BLUE-M", true) },
    price_handling = "FIRST_OCCURRENCE",
    prices = { price("basic", "40"), price("basic", "45", 4), price("basic", "42", 5), price("compare_at", "60", 5) },
  })
end

--- `photos` is the URL of a server that has red.svg, blue.svg and back.svg.
function wardrobe.records(photos)
  local records = {}
  for _, kind in ipairs { "brand", "parameter_group", "parameter", "product_type", "tag" } do
    records[#records + 1] = { schema = kind, attributes = { code = { type = "string", unique = true },
      name = { type = "string", searchable = "name" }, position = { type = "integer" } } }
  end
  for _, record in ipairs {
    { schema = "product", search_language = "en",
      attributes = { code = { type = "string", unique = true }, name = { type = "string", searchable = "name" },
        sku = { type = "string", varies = true }, in_stock = { type = "boolean", filterable = true, varies = true } },
      associated_data = { description = { searchable = "html" }, images = {}, image = {} },
      references = { brand = { faceted = true }, product_type = { faceted = true }, tag = { faceted = true },
        parameter = { faceted = true, group = "parameter_group", varies = true, searchable = true } } },
    named("parameter_group", COLOUR, "color", "Color"), named("parameter_group", SIZE, "size", "Size"),
    named("parameter_group", BUCKLE, "buckle", "Buckle"),
    named("parameter", RED, "red", "Red"), named("parameter", BLUE, "blue", "Blue"),
    named("parameter", LARGE, "l", "L", 3), named("parameter", SMALL, "s", "S", 1),
    named("parameter", MEDIUM, "m", "M", 2),
    named("product_type", 1, "shirts", "Shirts"), named("product_type", 2, "belts", "Belts"),
    named("tag", 1, "summer", "Summer"), named("tag", 2, "feed-google", "feed:google"),
    shirt(photos),
    product("trousers", "Linen trousers", 1, { prices = { price("basic", "30") },
      references = { option(COLOUR, BLUE) } }),
    product("flannel", "Flannel shirt", 2, { prices = { price("basic", "20") },
      references = { { name = "product_type", pk = 1 } },
      associated_data = { images = { "javascript:document.title = 'ran'" } } }),
    product("hostile", wardrobe.MARKUP, 2, { prices = { price("basic", "25") },
      associated_data = { images = { photos .. [[/x.svg" onerror="document.title = 'ran']] } } }),
  } do
    records[#records + 1] = record
  end
  for number = 1, wardrobe.BELTS do
    records[#records + 1] = named("brand", number, "maker-" .. number, "Maker " .. number)
    records[#records + 1] = named("parameter", 10 + number, "buckle-" .. number, "Buckle " .. number)
    records[#records + 1] = product("belt-" .. number, "Belt " .. number, number, {
      prices = { price("basic", tostring(100 + number)) },
      references = { { name = "product_type", pk = 2 }, option(BUCKLE, 10 + number) } })
  end
  return records
end

--- The query string that ticks every brand and every buckle.
function wardrobe.all_ticks()
  local ticks = {}
  for number = 1, wardrobe.BELTS do ticks[number] = ("brand=maker-%d&parameter=buckle-%d"):format(number, number) end
  return "?" .. table.concat(ticks, "&")
end

return wardrobe
