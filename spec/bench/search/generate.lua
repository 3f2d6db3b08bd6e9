-- Writes a seeded shop with texts that behave as real ones do, and what its visitors type. Word frequencies follow
-- Zipf's law over a vocabulary that grows with the catalog, and each category has words of its own.
local random = require "spec.bench.generate.random"

local format, concat, skewed = string.format, table.concat, random.skewed

local BRANDS, CATEGORIES, GROUPS, VALUES, QUERIES = 900, 1200, 40, 20, 300
local COLOUR, SIZE = 1, 2

local function list_of(text)
  local words = {}
  for word in text:gmatch "%S+" do words[#words + 1] = word end
  return words
end

local SMALL = list_of "the and for with a of to in on or"
local COMMON = list_of [[black white set pack new women men large small kids blue premium home red portable steel mini
  light soft case wireless cotton outdoor adjustable stainless waterproof leather green natural heavy classic kitchen
  cover holder bag storage travel organic wooden cable shirt table water power glass metal lamp bottle shoes chair]]
local ONSETS = list_of "b c d f g h l m n p r s t v w c s p t st br ch cl pl pr sh tr sp gr fl k j"
local VOWELS, CODAS = list_of "a e i o u a e i o ea oo ai", list_of "n r l t m nd ck st p x"
local UNITS = list_of "cm mm ml oz GB W V inch"

local function invent(syllables)
  local parts = {}
  for i = 1, syllables do
    parts[i] = random.pick(ONSETS) .. random.pick(VOWELS)
      .. ((i == syllables or random.chance(0.3)) and random.pick(CODAS) or "")
  end
  return concat(parts)
end

local function vocabulary_of(size)
  local words = { unpack(COMMON) }
  for rank = #words + 1, size do words[rank] = invent(rank < 300 and random.between(2) or random.between(2, 3)) end
  return words
end

local function capital(word)
  return (word:gsub("^%l", string.upper))
end

local LENDER = [[{"schema": "%s", "hierarchy": %s, "search_language": "en",
  "attributes": {"name": {"type": "string", "searchable": "name"}}}]]

local PRODUCT = [[{"schema": "product", "search_language": "en",
  "attributes": {"name": {"type": "string", "sortable": true, "searchable": "name"},
    "sku": {"type": "string", "unique": true, "varies": true, "searchable": "code"},
    "in_stock": {"type": "boolean", "filterable": true, "varies": true}},
  "associated_data": {"description": {"searchable": "html"}},
  "references": {"category": {"searchable": "kind"}, "brand": {"faceted": true, "searchable": true},
    "parameter": {"faceted": true, "group": "parameter_group", "varies": true}}}]]

local function parameter(group, value)
  return format('{"name":"parameter","pk":%d,"group":%d}', (group - 1) * VALUES + value, group)
end

local function variants_of(pk, cents)
  local variants, prices, colour = {}, {}, skewed(VALUES)
  for id = 1, random.between(2, 6) do
    variants[id] = format('{"id":%d,"attributes":{"sku":"S%07d-%d","in_stock":%s},"references":[%s,%s]}', id, pk, id,
      tostring(random.chance(0.7)), parameter(COLOUR, colour), parameter(SIZE, id))
    prices[id] = format('{"list":"basic","currency":"EUR","with_tax":"%.2f","inner_record":%d}', cents / 100, id)
  end
  return format('"price_handling":"FIRST_OCCURRENCE","variants":[%s],"prices":[%s]', concat(variants, ","),
    concat(prices, ","))
end

local Texts = {}
Texts.__index = Texts

function Texts:word(category)
  local word = random.chance(0.35) and category.words[skewed(#category.words)] or self.words[skewed(#self.words)]
  return random.chance(0.12) and word .. "s" or word
end

--- Its words, of which the second to last is the kind of thing.
function Texts:name(category, brand)
  local words = { self.brands[brand] }
  for _ = 1, random.between(2, 9) do words[#words + 1] = self:word(category) end
  words[#words + 1] = category.name
  words[#words + 1] = random.chance(0.5) and format("%d%s", skewed(500), random.pick(UNITS))
    or "for " .. self:word(category)
  return words
end

function Texts:description(category)
  local sentences = {}
  for i = 1, skewed(16) do
    local words = {}
    for j = 1, random.between(6, 18) do
      words[j] = random.chance(0.25) and SMALL[skewed(#SMALL)] or self:word(category)
    end
    sentences[i] = capital(concat(words, " ")) .. "."
  end
  return "<p>" .. concat(sentences, random.chance(0.5) and "</p><p>" or " ") .. "</p>"
end

local function write_lenders(file, texts)
  local function write(kind, pk, name, more)
    file:write(format('{"type":"%s","pk":%d,"attributes":{"name":"%s"}%s}\n', kind, pk, capital(name), more or ""))
  end
  for pk = 1, BRANDS do
    texts.brands[pk] = invent(2)
    write("brand", pk, texts.brands[pk])
  end
  for pk = 1, CATEGORIES do
    texts.categories[pk] = { name = texts.words[random.between(30, 3000)], words = {} }
    for i = 1, 60 do texts.categories[pk].words[i] = texts.words[random.between(50, 8000)] end
    write("category", pk, texts.categories[pk].name .. "s", pk > 10 and format(',"parent":%d', pk / 11) or nil)
  end
end

--- A kind of thing, mostly with more of a product's name before it, and now and then with a word that it lacks.
local function query_for(texts, name)
  local words = random.several(skewed(4) - 1, { unpack(name, 1, #name - 2) })
  if random.chance(0.2) then words[#words + 1] = texts.words[skewed(5000)] end
  words[#words + 1] = name[#name - 1]
  return concat(words, " ")
end

--- Returns the queries.
return function(path, products)
  random.seed(1)
  local words = vocabulary_of(math.floor(250 * products ^ 0.5) + 8000)
  local texts = setmetatable({ words = words, brands = {}, categories = {} }, Texts)
  local file, queries = assert(io.open(path, "w")), {}
  for _, schema in ipairs { LENDER:format("brand", false), LENDER:format("category", true), PRODUCT } do
    file:write(schema:gsub("\n", "") .. "\n")
  end
  write_lenders(file, texts)
  for pk = 1, products do
    local node, brand = CATEGORIES - math.floor(1000 * math.random() ^ 2), skewed(BRANDS)
    local category, cents = texts.categories[node], random.between(300, 30000)
    local name, references = texts:name(category, brand), {}
    for i = 1, 4 do references[i] = parameter(3 + (node + i * 7) % (GROUPS - 2), skewed(VALUES)) end
    if pk <= QUERIES then queries[pk] = query_for(texts, name) end
    file:write(format('{"type":"product","pk":%d,"attributes":{"name":"%s","sku":"S%07d","in_stock":true},'
      .. '"associated_data":{"description":"%s"},"references":[{"name":"category","pk":%d},'
      .. '{"name":"brand","pk":%d},%s],%s}\n',
      pk, (concat(name, " "):gsub("%f[%w]%l", string.upper)), pk, texts:description(category), node, brand,
      concat(references, ","), random.chance(0.6) and variants_of(pk, cents)
        or format('"prices":[{"list":"basic","currency":"EUR","with_tax":"%.2f"}]', cents / 100)))
  end
  assert(file:close())
  return queries
end
