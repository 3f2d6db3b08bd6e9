-- Writes a seeded catalog file with the shape of a real shop: a tree of departments, aisles, shelves and some trays
-- below those, all of unequal size; hundreds of brands and thousands of facets, each used in a part of the tree; and
-- products in no useful order, most of them with variants in colour and size, a few with hundreds.
-- A larger shop has more departments, so its shelves are as large.
local random = require "spec.bench.generate.random"
local shop = require "spec.bench.generate.shop"

local format, concat = string.format, table.concat

local real_shop = { COLOUR = 1, SIZE = 2 }

local PRODUCTS_IN_A_DEPARTMENT, BRANDS, TRAIT_GROUPS = 8000, 800, 160
local COLOURS, SIZE_SCALES, SIZES_IN_A_SCALE = 20, 6, 14

local NAMED = [[{"schema": "%s", "hierarchy": %s, "attributes": {
  "code": {"type": "string", "unique": true}, "name": {"type": "string", "sortable": true}}}]]

local PRODUCT = [[{"schema": "product",
  "attributes": {"code": {"type": "string", "unique": true}, "name": {"type": "string", "sortable": true},
    "rating": {"type": "integer", "filterable": true, "sortable": true},
    "sku": {"type": "string", "unique": true, "varies": true},
    "in_stock": {"type": "boolean", "filterable": true, "varies": true}},
  "associated_data": {"description": {}},
  "references": {"category": {}, "brand": {"faceted": true},
    "parameter": {"faceted": true, "group": "parameter_group", "varies": true}}}]]

--- Writes the entities of the small types, and numbers them.
local function namer(file)
  local last = {}
  return function(kind, parent)
    local pk = (last[kind] or 0) + 1
    last[kind] = pk
    file:write(format('{"type":"%s","pk":%d,"attributes":{"code":"%s-%d","name":"%s %d"}%s}\n', kind, pk, kind, pk,
      random.pick(shop.words), pk, parent and ',"parent":' .. parent or ""))
    return pk
  end
end

--- Gives the parameters of each group.
local function write_parameters(add)
  local groups = {}
  for group = 1, real_shop.SIZE + TRAIT_GROUPS do
    groups[add "parameter_group"] = {}
    local count = group == real_shop.COLOUR and COLOURS or group == real_shop.SIZE and SIZE_SCALES * SIZES_IN_A_SCALE
    for i = 1, count or random.between(2, 28) do
      groups[group][i] = add "parameter"
    end
  end
  return groups
end

--- Gives the nodes that hold products, each as often as it is popular.
local function write_tree(add, products, sizes)
  local draws = {}
  local function stock(node, range)
    local leaf = { pk = node, range = range }
    for _ = 1, 2 + random.skewed(60) do
      draws[#draws + 1] = leaf
    end
  end
  for number = 1, math.ceil(products / PRODUCTS_IN_A_DEPARTMENT) do
    local department, brands = add "category", random.keys(140, BRANDS)
    local first_size = number % SIZE_SCALES * SIZES_IN_A_SCALE
    for _ = 1, random.between(4, 13) do
      local aisle = add("category", department)
      local range = { brands = brands, traits = random.keys(8, TRAIT_GROUPS),
        sizes = { unpack(sizes, first_size + 1, first_size + SIZES_IN_A_SCALE) } }
      for _ = 1, random.between(3, 14) do
        local shelf = add("category", aisle)
        stock(shelf, range)
        for _ = 1, random.chance(0.1) and random.between(2, 4) or 0 do
          stock(add("category", shelf), range)
        end
      end
    end
  end
  return draws
end

local function parameter(group, pk)
  return format('{"name":"parameter","pk":%d,"group":%d}', pk, group)
end

local function skewed_pick(list)
  return list[random.skewed(#list)]
end

local function sentence(count)
  local words = {}
  for i = 1, count do
    words[i] = skewed_pick(shop.words)
  end
  return concat(words, " ")
end

--- A function that adds the prices of the product, or of one variant.
local function pricer(prices)
  local shares = { basic = 100, member = random.chance(0.3) and 90, compare_at = random.chance(0.15) and 125 }
  return function(cents, variant)
    for _, list in ipairs { "basic", "member", "compare_at" } do
      prices[#prices + 1] = shares[list] and format(
        '{"list":"%s","currency":"EUR","with_tax":"%.2f","tax_rate":21,"sellable":%s%s}', list,
        math.floor(cents * shares[list] / 100) / 100, tostring(list ~= "compare_at"),
        variant and ',"inner_record":' .. variant or "") or nil
    end
  end
end

local function variants_of(pk, colours, sizes, cents, add_prices)
  local in_everything, step = pk % 2500 == 0, random.chance(0.3) and math.floor(cents / 25) or 0
  local smallest = in_everything and 1 or random.between(#sizes - 6)
  local largest = in_everything and #sizes or smallest + random.between(5)
  local variants, offered = {}, {}
  for i = 1, in_everything and #colours or random.skewed(5) do
    local colour = in_everything and colours[i] or skewed_pick(colours)
    for size = smallest, offered[colour] and 0 or largest do
      if #variants == 0 or random.chance(0.9) then
        local id = #variants + 1
        variants[id] = format('{"id":%d,"attributes":{"sku":"S%07d-%d","in_stock":%s},"references":[%s,%s]}', id, pk,
          id, tostring(random.chance(0.7)), parameter(real_shop.COLOUR, colour), parameter(real_shop.SIZE, sizes[size]))
        add_prices(cents + step * size, id)
      end
    end
    offered[colour] = true
  end
  return concat(variants, ",")
end

local function product_line(pk, leaf, groups)
  local range, colours, prices = leaf.range, groups[real_shop.COLOUR], {}
  local references = {
    format('{"name":"category","pk":%d}', leaf.pk), format('{"name":"brand","pk":%d}', skewed_pick(range.brands)),
  }
  for _, trait in ipairs(range.traits) do
    local group = real_shop.SIZE + trait
    references[#references + 1] = random.chance(0.6) and parameter(group, skewed_pick(groups[group])) or nil
  end
  local cents, add_prices = math.floor(300 * 20 ^ (math.random() + math.random())), pricer(prices)
  local own, variants = "", ""
  if random.chance(0.65) then
    variants = format(',"price_handling":"FIRST_OCCURRENCE","variants":[%s]',
      variants_of(pk, colours, range.sizes, cents, add_prices))
  else
    own = format(',"sku":"S%07d","in_stock":%s', pk, tostring(random.chance(0.85)))
    references[#references + 1] = parameter(real_shop.COLOUR, skewed_pick(colours))
    add_prices(cents)
  end
  return format('{"type":"product","pk":%d,"attributes":{"code":"product-%d","name":"%s","rating":%d%s},'
    .. '"associated_data":{"description":"%s"},"references":[%s],"prices":[%s]%s}\n', pk, pk,
    sentence(random.between(2, 6)), random.between(10, 50), own, sentence(random.between(5, 60)),
    concat(references, ","), concat(prices, ","), variants)
end

function real_shop.write(path, products)
  random.seed(1)
  local file = assert(io.open(path, "wb"))
  for _, kind in ipairs { "brand", "parameter_group", "parameter", "category" } do
    file:write((format(NAMED, kind, tostring(kind == "category")):gsub("%s*\n%s*", " ")), "\n")
  end
  file:write((PRODUCT:gsub("%s*\n%s*", " ")), "\n")
  local add = namer(file)
  for _ = 1, BRANDS do
    add "brand"
  end
  local groups = write_parameters(add)
  local leaves = write_tree(add, products, groups[real_shop.SIZE])
  for pk = 1, products do
    file:write(product_line(pk, random.pick(leaves), groups))
  end
  assert(file:close())
end

return real_shop
