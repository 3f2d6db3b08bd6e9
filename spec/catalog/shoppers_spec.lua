-- What shoppers type besides words: kinds of thing, sizes and limits, and words in the ways of their languages.
local vitrine = require "vitrine"
local testing = require "vitrine.testing"
local fixture = require "spec.catalog.fixture"
local tables = require "spec.support.oracle.tables"

local ok, fails = fixture.ok, fixture.fails

after_each(fixture.clean_up)

local NAME = { name = { type = "string", searchable = "name" } }

--- A product is its name, and may have a `kind` (a path with slashes), a `brand`, a `tag`, a `sku`, a `price`, `sales`,
--- and `options` such as "Size=L", one for each variant.
local function shop_of(products, settings)
  settings = settings or {}
  local language, records, keys = settings.search_language or "en", {}, {}
  for _, name in ipairs { "brand", "tag", "category", "option", "option_group" } do
    records[#records + 1] = { schema = name, hierarchy = name == "category", search_language = language,
      attributes = NAME }
  end
  local schema = { schema = "product", search_language = language,
    attributes = { name = NAME.name, sku = { type = "string", searchable = "code" },
      sales = { type = "decimal", sortable = true, filterable = true } },
    references = { brand = { faceted = true, searchable = true }, tag = { faceted = true, searchable = true },
      category = { searchable = "kind" },
      option = { faceted = true, searchable = true, varies = true, group = "option_group" } } }
  for key, value in pairs(settings) do schema[key] = value end
  records[#records + 1] = schema

  local function key_of(entity_type, path, name, parent)
    local id = entity_type .. path
    if not keys[id] then
      keys[id] = #records
      records[#records + 1] = { type = entity_type, pk = keys[id], parent = parent,
        attributes = { name = name or path } }
    end
    return keys[id]
  end
  for pk, given in ipairs(products) do
    given = type(given) == "string" and { given } or given
    local references, variants, node = {}, {}, nil
    for name in (given.kind or ""):gmatch "[^/]+" do node = key_of("category", (node or "") .. name, name, node) end
    references[1] = node and { name = "category", pk = node }
    for _, name in ipairs { "brand", "tag" } do
      references[#references + 1] = given[name] and { name = name, pk = key_of(name, given[name]) }
    end
    for i, option in ipairs(given.options or {}) do
      local group, value = option:match "(.*)=(.*)"
      variants[i] = { references = {
        { name = "option", pk = key_of("option", option, value), group = key_of("option_group", group) } } }
    end
    records[#records + 1] = { type = "product", pk = pk, references = vitrine.array(references),
      attributes = { name = given[1], sku = given.sku, sales = given.sales },
      variants = variants[1] and variants, price_handling = (variants[1] or given.prices) and "FIRST_OCCURRENCE" or nil,
      prices = given.prices or { { list = "basic", currency = "EUR", with_tax = given.price or 10 } } }
  end
  return fixture.with(records)
end

local function ask(shop, text, parts)
  parts = parts or {}
  return ok(shop:query(("query(entities('product'), filterBy(search(@text%s), priceInCurrency('EUR'),"
    .. " priceInPriceLists('basic')%s), orderBy(%s), require(%s))"):format(parts.options and ", " .. parts.options
      or "",
    parts.filter and ", " .. parts.filter or "", parts.order or "", parts.require or ""), { text = text }))
end

local function ranked(shop, text, order)
  return fixture.keys(ask(shop, text, { order = order }))
end

--- Each text must find its keys, in any order.
local function expect(shop, cases, options)
  for text, keys in pairs(cases) do
    local found = fixture.keys(ask(shop, text, { options = options }))
    table.sort(found)
    assert.same(keys, found, text)
  end
end

describe("a text that names a kind", function()
  local shop
  before_each(function()
    shop = shop_of({
      { "Flyer", kind = "Snowboards", brand = "Alder", price = 400 },
      { "Junior Snowboard 120 cm - Blue", kind = "Kids", price = 150 },
      { "Moto", kind = "Snowboards/Snowboard Boots", brand = "Alder", price = 180 },
      { "Wax for Snowboards", kind = "Care", brand = "Birch", price = 9 },
      { "Glide", kind = "Snowboards/Freeride", price = 350 },
      { "Loft", kind = "Sofas" }, { "Sofa Cover", kind = "Care" }, { "Aero", kind = "Head Sets" }, "Headset Spacer",
    }, { synonyms = { { words = { "sofa", "couch" } } } })
  end)

  it("finds that kind: by the reference, from above in the tree, and by the head of a name", function()
    expect(shop, { snowboards = { 1, 2, 5 }, ["alder snowboard"] = { 1 }, ["snowboard boots"] = { 3 },
      snowbaord = { 1, 2, 5 }, couch = { 6 }, headsets = { 8 }, ["wax for snowboards"] = { 1, 2, 3, 4, 5 } })
    assert.same({ 2, 5, 1 }, ranked(shop, "snowboards", "priceAscending()"))
  end)

  it("relaxes within the kind, unless only something else has all the words", function()
    expect(shop, { ["sofa snowboard"] = { 1, 2, 5 }, ["birch snowboard"] = { 1, 2, 3, 4, 5 },
      ["snowboards under 50"] = {} })
  end)

  it("tells the total of the words alone, which AS_WORDS gives", function()
    local parts = { filter = "userFilter(priceBetween(0, 200))" }
    local page = ask(shop, "snowboards", parts)
    parts.options = "AS_WORDS"
    assert.same({ 1, 3, 3 }, { page.total, page.search.wider, ask(shop, "snowboards", parts).total })
    assert.is_nil(ask(shop, "snowboard boots", { options = "ALL_WORDS" }).search.wider)
    assert.is_nil(ask(shop, "snowboards", { require = "distinct('sales')" }).search.wider)
  end)

  it("names none while its head is being typed", function()
    expect(shop, { snowboard = { 1, 2, 3, 4, 5 } }, "PREFIX")
  end)

  it("is explained", function()
    local explained = ok(shop:explain("query(entities('product'), filterBy(search('snowboards')))"))
    assert.matches("it names a kind: the head 'snowboard' in its category or the head 'snowboard'", explained, 1, true)
  end)
end)

describe("a limit on the price", function()
  local function limit(shop, text)
    local condition = (ask(shop, text).search.conditions or {})[1]
    return condition and ("%s: %s to %s"):format(condition.text, condition.from or "any", condition.to or "any")
      or false
  end

  it("is read in the ways that people write one", function()
    for language, cases in pairs {
      en = {
        ["Boots Under $200"] = "under $200: any to 200.00",
        ["less than 19,99 € boots"] = "less than 19,99 €: any to 19.99",
        ["boots over 1,299.50"] = "over 1,299.50: 1299.50 to any",
        ["up to 1,000 dollars"] = "up to 1,000 dollars: any to 1000.00",
        ["boots €100-150"] = "€100-150: 100.00 to 150.00", ["between 5 and 9"] = "between 5 and 9: 5.00 to 9.00",
        ["from 50eur"] = "from 50eur: 50.00 to any", ["boots 100-150"] = false, ["from 1990"] = false,
        ["under 2 kg"] = false, ["under 5 years"] = false, ['up to 15" laptop'] = false, ["over 50%"] = false,
        ["under 5mm"] = false, ["150-100 eur"] = false, ["under 99999999999999999999"] = false, under = false,
      },
      de = { ["stiefel bis 1.200 €"] = "bis 1.200 €: any to 1200.00", ["über 50"] = "über 50: 50.00 to any",
        ["ab 3 jahren"] = false, ["under 200"] = false },
      cs = { ["boty od 1 000 do 2 500 Kč"] = "od 1 000 do 2 500 kč: 1000.00 to 2500.00" },
      fr = { ["bottes à moins de 80 euros"] = "à moins de 80 euros: any to 80.00" },
    } do
      local shop = shop_of({ "Boots" }, { search_language = language })
      for text, expected in pairs(cases) do assert.equal(expected, limit(shop, text), text) end
    end
  end)

  it("is a filter that needs no words and is never relaxed, but needs prices", function()
    local shop = shop_of { { "Trail Boot", price = 120 }, { "Summit Boot", price = 320 }, { "Hat", price = 20 } }
    expect(shop, { ["boot under 200"] = { 1 }, ["under 200"] = { 1, 3 }, ["red boot under 50"] = {} })
    assert.equal(2, ask(shop, "under 200").search.complete)
    assert.is_nil(ok(shop:query("query(entities('product'), filterBy(search('boot under 200')))")).search.conditions)
    assert.is_nil(ask(shop, "boot under 200", { options = "AS_WORDS" }).search.conditions)
  end)

  it("gives way to a name that has its words and the others", function()
    local shop = shop_of { { "Over 50 Multivitamin", price = 9 }, { "Boot", price = 90 },
      { "Cap", brand = "Under 21", price = 30 } }
    expect(shop, { ["over 50 multivitamin"] = { 1 }, ["boot over 50"] = { 2 }, ["under 21 cap"] = { 3 } })
  end)

  it("narrows the selling price as priceBetween does", function()
    local function part(id, amount)
      return { list = "basic", currency = "EUR", with_tax = amount, inner_record = id }
    end
    local shop = shop_of { { "Tent", prices = { part(1, 40), part(2, 300) } } }
    assert.equal("300.00", ask(shop, "tent over 100", { require = "prices(NONE)" }).records[1].selling_price.with_tax)
    assert.equal(0, ask(shop, "tent over 100", { filter = "userFilter(priceBetween(0, 50))" }).total)
  end)
end)

describe("words that name a facet", function()
  local PRODUCTS = {
    { "Side Tee", options = { "Size=Large", "Size=Small" } }, { "Big Tee", options = { "Size=X-Large" } },
    { "Short Tee", options = { "Size=L" }, tag = "Size 8" }, { "Boot", options = { "Size=8" } },
    { "Boot 8 Eyelet", options = { "Size=8.5" } }, { "Frame", options = { "Frame Size=54 cm" } },
    { "Dress", options = { "Color=Black", "Color=Red" }, tag = "Black" },
    { "Night Dress", options = { "Color=Black" } },
    { "Football Size 8" }, { "Non Stick Pan", tag = "Stick" }, { "Belt", options = { "Material=Leather" } },
  }

  it("are that facet, whole, in any of a size's spellings", function()
    expect(shop_of(PRODUCTS), {
      ["tee size large"] = { 1, 3 }, ["size xl tee"] = { 2 }, ["tee size extra large"] = { 2 }, ["boot size 8"] = { 4 },
      ["size:54"] = { 6 }, ["dress colour red"] = { 7 }, ["material leather"] = { 11 }, ["dress not black"] = { 7 },
    })
  end)

  it("stay words where they are a part of a name", function()
    expect(shop_of(PRODUCTS), { ["football size 8"] = { 9 }, ["non stick pan"] = { 10 } }, "ALL_WORDS")
  end)

  it("hold on the variant that is shown, and are listed", function()
    local page = ask(shop_of(PRODUCTS), "dress NOT black", { require = "variants(MATCHING)" })
    local condition = page.search.conditions[1]
    assert.same({ 2, 1 }, { page.records[1].variants[1].id, #page.records[1].variants })
    assert.same({ "not_facet", "not black", "option", 1 },
      { condition.kind, condition.text, condition.reference, #condition.pks })
  end)

  it("are read in the visitor's language, whatever the group's", function()
    local shop = shop_of({ { "Hemd", options = { "Size=42" } }, { "Hemd", options = { "Kragengröße=42" } },
      { "Hemd", options = { "Länge=42" } } }, { search_language = "de" })
    expect(shop, { ["hemd größe 42"] = { 1, 2 }, ["hemd gr. 42"] = { 1, 2 } })
  end)

  it("count more as the whole of its name", function()
    assert.same({ 1, 2 }, tables.slice(ranked(shop_of(PRODUCTS), "large tee"), 1, 2))
  end)
end)

describe("a word", function()
  it("finds the compounds that end with it, and then those that begin with it", function()
    local shop = shop_of({ "Schuhcreme", "Wanderschuhe", "Sonnenschutz", "Strohhut", "Preis", "Mütze" },
      { search_language = "de" })
    assert.same({ 2, 1 }, ranked(shop, "schuhe"))
    expect(shop, { hut = { 4 }, eis = {}, muetzen = { 6 } })
    assert.same({ { from = 1, to = 12 } }, ask(shop, "schuh", { require = "highlights()" }).records[1].highlights.name)
    assert.same({ true, 0 }, { shop:transaction(function(tx)
      return tx:delete_where("query(entities('product'), filterBy(search('schuhe')))")
    end) })
  end)

  it("names the kind of a compound", function()
    expect(shop_of({ { "Alpin", kind = "Wanderschuhe" }, { "Schuhcreme", kind = "Pflege" } },
      { search_language = "de" }),
      { schuhe = { 1 } })
  end)

  it("finds its other forms", function()
    for language, forms in pairs {
      en = { { "knife", "Knives" }, { "scarf", "Scarves" } },
      cs = { { "bunda", "bundách" }, { "lahev", "lahve" }, { "pánská", "pánských" }, { "nůž", "nože" } },
      sk = { { "topánka", "topánkami" }, { "stan", "stanov" } },
      pl = { { "kurtka", "kurtek" }, { "rower", "rowerów" }, { "kręgiel", "kręgle" } },
    } do
      local names, cases = {}, {}
      for pk, group in ipairs(forms) do
        names[pk], cases[group[1]] = group[2], { pk }
      end
      local shop = shop_of(names, { search_language = language })
      for text, keys in pairs(cases) do
        local page = ask(shop, text)
        assert.same({ keys = keys }, { keys = fixture.keys(page), corrected = page.search.corrected }, text)
      end
    end
  end)

  it("finds an amount in another unit of its system", function()
    expect(shop_of { "Flask 0.75 l", "Flask 2,000 ml", "Flask 750 g", "Rope 1,5m", "Rope 2 ft", "Flour 1 lb" }, {
      ["flask 750ml"] = { 1 }, ["0,75 litre"] = { 1 }, ["2 liters"] = { 2 }, ["0.75kg"] = { 3 }, ["150 cm"] = { 4 },
      ["24 inches"] = { 5 }, ["16oz"] = { 6 }, ["454 g"] = {},
    }, "ALL_WORDS")
  end)

  it("finds a code by the start of a part, and a barcode whatever its leading zeros", function()
    expect(shop_of { { "Drill", sku = "AB-KT72-900" }, { "Saw", sku = "0012345678905" }, { "Awl", sku = "000123" } }, {
      kt72 = { 1 }, ["kt72 9"] = { 1 }, ["t729"] = {}, ["900"] = {}, ["12345678905"] = { 2 },
      ["00012345678905"] = { 2 },
      ["123"] = {},
    }, "ALL_WORDS")
  end)
end)

describe("a text that is being typed", function()
  local function suggested(shop, text)
    local found = ask(shop, text, { options = "PREFIX", require = "suggestions(3)" }).suggestions
    for i, suggestion in ipairs(found) do found[i] = suggestion.text .. " " .. suggestion.count end
    return found
  end

  it("may have a slip, and is completed from brands and kinds too", function()
    local shop = shop_of { { "Trail Backpack", brand = "Brackenfell", kind = "Luggage", tag = "Lucky" },
      { "Black Dress", kind = "Dresses" }, { "Wrap", kind = "Dresses" } }
    expect(shop, { bakkpa = { 1 }, ["dress luk"] = { 2, 3 } }, "PREFIX")
    for text, expected in pairs { bakkpa = { "backpack 1" }, brack = { "brackenfell 1" }, lu = { "luggage 1" },
      ["blakc dre"] = { "black dress 2" }, ["dress under 20"] = {} } do
      assert.same(expected, suggested(shop, text), text)
    end
  end)
end)

describe("boosts", function()
  local PRODUCTS = { { "Storm Lantern", sales = -5 }, { "Storm Lantern", sales = 2.5 },
    { "Storm Lantern", sales = 900 },
    { "Pocket Lantern", sales = 99999 }, "Storm Lantern" }

  it("reorder those that have equally many words, and no others", function()
    local shop = shop_of(PRODUCTS)
    assert.same({ 3, 2, 1, 5, 4 }, ranked(shop, "storm lantern", "relevance(boostBy('sales', 1000, 0.5))"))
    assert.same({ 2, 3, 5, 1, 4 }, ranked(shop, "storm lantern",
      "relevance(boost(-99, lessThan('sales', 0)), boost(5))"))
    assert.same({ 1, 2, 3, 5, 4 },
      ranked(shop, "storm lantern", "relevance(" .. ("boost(1000, primaryKey(4)), "):rep(99)
        .. "boost(0, primaryKey(4)))"))
  end)

  it("are refused where they make no sense", function()
    local shop = shop_of(PRODUCTS)
    for order, phrase in pairs {
      ["relevance(boost(-100, primaryKey(1)))"] = "-99", ["relevance(boostBy('sales', 50, 0))"] = "above 0",
      ["relevance(boostBy('name', 50, 1))"] = "sortable", ["relevance(random())"] = "boost()",
      ["boost(5)"] = "an ordering",
    } do
      fails("invalid_query", phrase, shop:query(("query(entities('product'), filterBy(search('a')), orderBy(%s))")
        :format(order)))
    end
  end)
end)

describe("a merchant's rules", function()
  local RULES = {
    { when = "storm lantern", contains = true, pin = { 4, 3 }, hide = { 2 }, data = { banner = "night.jpg" } },
    { when = "returns", redirect = "/help", data = 7 },
    { when = "torch", hide = { 3 }, validity = { from = "2030-01-01T00:00:00Z", to = "2030-01-31T23:59:59Z" } },
    { when = "torch", pin = { 1 }, language = "de" },
  }
  local shop
  before_each(function()
    shop = shop_of({ "Red Storm Lantern", "Storm Lantern", { "Head Torch", price = 25 }, "Wick" },
      { search_rules = RULES })
  end)

  it("pin and hide, in any form of their words", function()
    assert.same({ 4, 3, 1 }, ranked(shop, "red strom lanterns"))
    assert.same({ 4, 1 }, ranked(shop, "storm lantern under 20"))
    assert.same({ 2, 1 }, ranked(shop, "lantern storm"))
    assert.same({ 1, 4, 3 }, ranked(shop, "storm lantern", "priceAscending()"))
  end)

  it("redirect and bring data, though no product has their word", function()
    local search = ask(shop, "retruns").search
    assert.same({ "/help", { 7 } }, { search.redirect, search.data })
    assert.is_nil(ask(shop, "free returns").search.redirect)
  end)

  it("hold in their time and language, which freshness knows", function()
    local function torches() return ask(shop, "torch", { require = "freshness()" }) end
    local before, during = testing.at("2029-06-01T00:00:00Z", torches), testing.at("2030-01-05T00:00:00Z", torches)
    assert.same({ 1, 0 }, { before.total, during.total })
    assert.matches("^2029%-12%-31T23:59:59", before.freshness.valid_until)
  end)

  it("are kept as they were given, and refused with their place", function()
    assert.same({ RULES[1], RULES[2] }, tables.slice(shop:schema("product").search_rules, 1, 2))
    fails("invalid_schema", { "search_rules[1]", "when" },
      shop:define { schema = "product", search_rules = { { pin = { 1 } } } })
    fails("invalid_schema", "'kind'", shop:define { schema = "product",
      references = { tag = { searchable = "name" } } })
  end)
end)
