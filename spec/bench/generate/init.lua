-- Writes a seeded catalog file with the shape of a real shop: a tree of departments, aisles, shelves and some trays
-- below those, all of unequal size; hundreds of brands and thousands of facets, each used in a part of the tree; and
-- searchable products in no useful order, most of them with variants in colour and size, a few with hundreds.
-- A larger shop has more departments, so its shelves are as large. Lines come from templates and not from an encoder,
-- so that they are the same bytes each time.
local random = require "spec.bench.generate.random"
local Texts = require "spec.bench.generate.texts"

local format, concat, favourite = string.format, table.concat, random.favourite

local generate = { COLOUR = 1, SIZE = 2 } -- groups of parameters; the others are traits of a whole product

local PRODUCTS_IN_A_DEPARTMENT, BRANDS, TRAIT_GROUPS = 8000, 800, 160
local COLOURS, SIZE_SCALES, SIZES_IN_A_SCALE = 20, 6, 14
local VISITS, SEARCHES = 2000, 300
local START_OF_2024, DAY = 1704067200, 86400

local NAMED = [[{"schema": "%s", "hierarchy": %s, "search_language": "en", "attributes": {
  "code": {"type": "string", "unique": true}, "name": {"type": "string", "sortable": true, "searchable": %s}}}]]

local SCHEMAS = {
  format(NAMED, "brand", false, '"name"'), format(NAMED, "category", true, '"name"'),
  format(NAMED, "parameter_group", false, false), format(NAMED, "parameter", false, false),
  [[{"schema": "product", "search_language": "en", "attributes": {"code": {"type": "string", "unique": true},
    "name": {"type": "string", "sortable": true, "searchable": "name"},
    "rating": {"type": "integer", "filterable": true, "sortable": true},
    "sku": {"type": "string", "unique": true, "varies": true, "searchable": "code"},
    "in_stock": {"type": "boolean", "filterable": true, "varies": true}},
  "associated_data": {"description": {"searchable": "html"}},
  "references": {"category": {"searchable": "kind"}, "brand": {"faceted": true, "searchable": true},
    "parameter": {"faceted": true, "group": "parameter_group", "varies": true}}}]],
}

local Generator = {}
Generator.__index = Generator

--- Writes an entity of a small type, and gives its key.
function Generator:add(kind, name, parent)
  local names = self.facts.names[kind]
  local pk = #names + 1
  names[pk] = Texts.title(name or self.texts:label())
  self.file:write(format('{"type":"%s","pk":%d,"attributes":{"code":"%s-%d","name":"%s"}%s}\n', kind, pk, kind, pk,
    names[pk], parent and ',"parent":' .. parent or ""))
  return pk
end

function Generator:add_parameters()
  for group = 1, generate.SIZE + TRAIT_GROUPS do
    self.groups[self:add "parameter_group"] = {}
    local count = group == generate.COLOUR and COLOURS or group == generate.SIZE and SIZE_SCALES * SIZES_IN_A_SCALE
    for i = 1, count or random.between(2, 28) do self.groups[group][i] = self:add "parameter" end
  end
end

--- Keys follow a walk of the tree, so a subtree is those from `first` to `last`.
function Generator:add_category(parent)
  local nodes, topic = self.facts.nodes, self.texts:topic(parent.nouns)
  local pk = self:add("category", topic.noun .. "s", parent.pk)
  local path = parent.pk and { unpack(nodes[parent.pk].path) } or {}
  path[#path + 1] = pk
  nodes[pk] = { path = path, parent = parent.pk, first = pk, name = self.facts.names.category[pk] }
  for _, above in ipairs(path) do nodes[above].last = pk end
  return { pk = pk, topic = topic, nouns = {} }
end

--- Gives the categories that hold products, each as often as it is popular. That follows Zipf's law too.
function Generator:add_tree(products)
  local draws, root = {}, { nouns = {} }
  local function stock(category, range)
    category.range = range
    for _ = 1, 5000 / random.between(10, 1250) do draws[#draws + 1] = category end
  end
  for number = 1, math.ceil(products / PRODUCTS_IN_A_DEPARTMENT) do
    local department, brands = self:add_category(root), random.keys(140, BRANDS)
    local first_size = number % SIZE_SCALES * SIZES_IN_A_SCALE
    for _ = 1, random.between(4, 13) do
      local aisle = self:add_category(department)
      local range = { brands = brands, traits = random.keys(8, TRAIT_GROUPS),
        sizes = { unpack(self.groups[generate.SIZE], first_size + 1, first_size + SIZES_IN_A_SCALE) } }
      for _ = 1, random.between(3, 14) do
        local shelf = self:add_category(aisle)
        stock(shelf, range)
        for _ = 1, random.chance(0.1) and random.between(2, 4) or 0 do stock(self:add_category(shelf), range) end
      end
    end
  end
  return draws
end

local function parameter(group, pk)
  return format('{"name":"parameter","pk":%d,"group":%d}', pk, group)
end

local function season()
  local from = START_OF_2024 + random.between(0, 299) * DAY
  return format(',"validity":{"from":"%s","to":"%s"}', os.date("!%FT%T+00:00", from),
    os.date("!%FT%T+00:00", from + random.between(10, 119) * DAY - 1))
end

--- A function that adds the prices of the product, or of one variant.
local function pricer(prices)
  local lists = { { "basic", 100, "" } }
  lists[#lists + 1] = random.chance(0.3) and { "member", 90, "" } or nil
  lists[#lists + 1] = random.chance(0.1) and { "sale", 80, season() } or nil
  lists[#lists + 1] = random.chance(0.15) and { "compare_at", 125, ',"sellable":false' } or nil
  return function(cents, variant)
    for _, list in ipairs(lists) do
      prices[#prices + 1] = format('{"list":"%s","currency":"EUR","with_tax":"%.2f","tax_rate":21%s%s}', list[1],
        math.floor(cents * list[2] / 100) / 100, list[3], variant and ',"inner_record":' .. variant or "")
    end
  end
end

--- Notes the first colour and two sizes in `visit`.
local function variants_of(visit, colours, sizes, cents, add_prices)
  local in_everything, step = visit.pk % 2500 == 0, random.chance(0.3) and math.floor(cents / 25) or 0
  local smallest = in_everything and 1 or random.between(#sizes - 6)
  local largest = in_everything and #sizes or smallest + random.between(5)
  local variants, offered = {}, {}
  for i = 1, in_everything and #colours or random.skewed(5) do
    local colour = in_everything and colours[i] or favourite(colours)
    for size = smallest, offered[colour] and 0 or largest do
      if #variants == 0 or random.chance(0.9) then
        local id = #variants + 1
        variants[id] = format('{"id":%d,"attributes":{"sku":"S%07d-%d","in_stock":%s},"references":[%s,%s]}', id,
          visit.pk, id, random.chance(0.7), parameter(generate.COLOUR, colour), parameter(generate.SIZE, sizes[size]))
        add_prices(cents + step * size, id)
        visit.colour, visit.size = visit.colour or colour, visit.size or sizes[size]
        visit.other_size = id <= 2 and sizes[size] or visit.other_size
      end
    end
    offered[colour] = true
  end
  return variants
end

function Generator:add_product(pk, category)
  local facts, range, colours, prices = self.facts, category.range, self.groups[generate.COLOUR], {}
  local visit = { pk = pk, path = facts.nodes[category.pk].path, brand = favourite(range.brands) }
  local references = { format('{"name":"category","pk":%d},{"name":"brand","pk":%d}', category.pk, visit.brand) }
  for _, trait in ipairs(range.traits) do
    if random.chance(0.6) then
      visit.trait_group = generate.SIZE + trait
      visit.trait = favourite(self.groups[visit.trait_group])
      references[#references + 1] = parameter(visit.trait_group, visit.trait)
    end
  end
  local cents, add_prices = math.floor(300 * 20 ^ (math.random() + math.random())), pricer(prices)
  local own, variants = "", ""
  if random.chance(0.65) then
    local all = variants_of(visit, colours, range.sizes, cents, add_prices)
    variants = format(',"price_handling":"FIRST_OCCURRENCE","variants":[%s]', concat(all, ","))
    facts.variants = facts.variants + #all
    if visit.trait and #facts.visits < VISITS then table.insert(facts.visits, visit) end
  else
    own = format(',"sku":"S%07d","in_stock":%s', pk, random.chance(0.85))
    references[#references + 1] = parameter(generate.COLOUR, favourite(colours))
    add_prices(cents)
  end
  local name = self.texts:name(category.topic, facts.names.brand[visit.brand])
  if pk <= SEARCHES then facts.texts[pk] = self.texts:search(name) end
  self.file:write(format('{"type":"product","pk":%d,"attributes":{"code":"product-%d","name":"%s","rating":%d%s},'
    .. '"associated_data":{"description":"%s"},"references":[%s],"prices":[%s]%s}\n', pk, pk,
    Texts.title(concat(name, " ")), random.between(10, 50), own, self.texts:description(category.topic),
    concat(references, ","), concat(prices, ","), variants))
end

--- Gives what a benchmark must know of the shop:
---   names    by type and key
---   nodes    the categories by key, each with its `path` of keys from the root
---   texts    to search for
---   variants how many there are
---   visits   each is to the categories (`path`) of a product with variants, and has its `brand`, a `trait`, a `colour`
---            and two sizes to tick. So a category is visited as often as it has such products
function generate.shop(path, products)
  random.seed(1)
  local names = { brand = {}, category = {}, parameter = {}, parameter_group = {} }
  local self = setmetatable({ file = assert(io.open(path, "wb")), texts = Texts.new(products), groups = {},
    facts = { names = names, nodes = {}, texts = {}, visits = {}, variants = 0 } }, Generator)
  for _, schema in ipairs(SCHEMAS) do self.file:write((schema:gsub("\n *", " ")), "\n") end
  for _ = 1, BRANDS do self:add "brand" end
  self:add_parameters()
  local categories = self:add_tree(products)
  for pk = 1, products do self:add_product(pk, random.pick(categories)) end
  assert(self.file:close())
  return self.facts
end

return generate
