local fixture = require "spec.catalog.fixture"

local ok, fails = fixture.ok, fixture.fails

after_each(fixture.clean_up)

local function schema(more)
  local product = {
    schema = "product", search_language = "en",
    attributes = {
      name = { type = "string", searchable = "name" }, sku = { type = "string", searchable = "code" },
      title = { type = "string", searchable = "name", localized = true }, n = { type = "integer", sortable = true },
    },
    associated_data = { description = { searchable = "html" }, notes = { searchable = "text" } },
    references = { brand = { searchable = true, faceted = true } },
  }
  for key, value in pairs(more or {}) do product[key] = value end
  return product
end

--- Each product is a name, or an entity.
local function shop_of(products, more)
  local records = { { schema = "brand", attributes = { name = { type = "string", searchable = "name" } } },
    schema(more) }
  for pk, product in ipairs(products) do
    product = type(product) == "string" and { attributes = { name = product } } or product
    product.type, product.pk = product.type or "product", product.pk or pk
    records[#records + 1] = product
  end
  return fixture.with(records)
end

local function titled(locale, title)
  return { localized = { [locale] = { attributes = { title = title } } } }
end

local function ask(shop, text, options, requirements, filters)
  return ok(shop:query(("query(entities('product'), filterBy(search(@text%s)%s), require(%s))")
    :format(options or "", filters or "", requirements or ""), { text = text }))
end

local function ranked(shop, text, options)
  return fixture.keys(ask(shop, text, options))
end

local function found(shop, text, filters)
  local keys = fixture.keys(ask(shop, text, ", ALL_WORDS", nil, filters))
  table.sort(keys)
  return keys
end

describe("search", function()
  it("takes words as people write them", function()
    local shop = shop_of { "Smørrebrød Œuvre", "ＦＵＬＬ １８Ｖ", "Sizes 38,39,40", "Pipe ½\" 2m²", "Wi-Fi all-in-one",
      "Hy\194\173phen Men’s", "Head Set", "Plan T", "Cafe\204\129 1.55", "Ёлка красный", "Nike™ A4" }
    for text, keys in pairs {
      ["smorrebrod oeuvre"] = { 1 }, ["full 18 v"] = { 2 }, ["39"] = { 3 }, ["1/2 m2"] = { 4 }, wifi = { 5 },
      ["wi fi"] = { 5 }, allinone = { 5 }, ["hyphen mens"] = { 6 }, ["men's"] = { 6 }, headsets = { 7 },
      ["CAFÉ 1,55"] = { 9 }, ["cafe 1.5"] = {}, ["елка"] = { 10 }, nike = { 11 }, a4 = { 11 }, ["b4"] = {},
      ["in"] = { 5 },
    } do
      assert.same(keys, found(shop, text), text)
    end
    assert.equal("plan", ask(shop, "plant").search.corrected)
  end)

  it("stems each field in its own language, and keeps the marks that make a letter", function()
    local shop = shop_of { titled("de-DE", "Rote Häuser"), titled("cs-CZ", "Červené stany"), titled("ja-JP", "防水バッグ"),
      titled("ja-JP", "ハック"), titled("th-TH", "กระเป๋าเดินทาง"), titled("fr-FR", "Bouteille d'eau") }
    assert.same({ 1 }, found(shop, "das rotes haus", ", language('de-DE')"))
    assert.same({ 2 }, found(shop, "cervene", ", language('cs-CZ')"))
    assert.same({ 3 }, found(shop, "ﾊﾞｯｸﾞ", ", language('ja-JP')"))
    assert.same({ 5 }, found(shop, "กระเป๋า", ", language('th-TH')"))
    assert.same({ 6 }, found(shop, "l'eau", ", language('fr-FR')"))
    assert.same({}, found(shop, "haus"))
  end)

  it("reads only what HTML shows, and any list of texts", function()
    local function described(description, notes)
      return { associated_data = { description = description, notes = notes } }
    end
    local shop = shop_of {
      described "<ul><li>one</li><li>two<br>three</li></ul>w<b>ate</b>r&nbsp;proof &#x17E;lut&yacute; <!-- secret -->",
      described "5 < 6 is true <img alt='picture'> <meta charset='latin1'>příliš </html> after\0wards",
      described({ "<p>listed</p>", 7 }, "<b>literal</b>"), described { key = "object" },
    }
    for text, keys in pairs { ["one two three water proof zluty"] = { 1 }, ["true prilis after wards"] = { 2 },
      listed = { 3 }, b = { 3 }, secret = {}, picture = {}, object = {}, nbsp = {} } do
      assert.same(keys, found(shop, text), text)
    end
  end)

  it("puts first more words, then the thing itself, then its mentions", function()
    local shop = shop_of { { attributes = { name = "Torch" },
      associated_data = { description = "Lights a tent well" } },
      "Pegs for Tent", "Tent Pegs", "Ridge Tent", "Tent" }
    assert.same({ 5, 4, 3, 2, 1 }, ranked(shop, "tent"))
    assert.same({ 3, 2, 5, 4, 1 }, ranked(shop, "tent pegs"))
  end)

  it("takes 'without' for a wish", function()
    local shop = shop_of { "Wall Lamp with Cord", "Wall Lamp", "Cordless Wall Lamp", "Wall Lamp, no cord", "Cord",
      "Without a Trace" }
    local keys = ranked(shop, "lamp withuot a cord")
    assert.same({ 2, 1 }, { keys[3], keys[4], keys[5] })
    assert.same({ 6 }, ranked(shop, "without trace"))
    assert.same({}, found(shop, "lamp without cord"))
  end)

  it("puts a whole code before the codes that it begins, and relaxes neither", function()
    local shop = shop_of { { attributes = { name = "AB 12", sku = "AB-1234" } }, { attributes = { sku = "ab/12" } },
      "AB" }
    assert.same({ 2, 1 }, ranked(shop, "AB 12"))
    assert.same({ 1 }, ranked(shop, "ab123"))
  end)

  it("follows a brand's name without a write to its products, and knows no brand that nothing has", function()
    local shop = shop_of { { references = { { name = "brand", pk = 1 } } }, "Stove",
      { type = "brand", pk = 1, attributes = { name = "Alder" } },
      { type = "brand", pk = 2, attributes = { name = "Stone" } } }
    assert.same({ 1 }, found(shop, "alder"))
    assert.equal("stove", ask(shop, "stone").search.corrected)
    ok(shop:update("brand", 1, function(brand) brand.attributes.name = "Birch" end))
    assert.same({ {}, { 1 }, 1 }, { found(shop, "alder"), found(shop, "brich"), shop:get("product", 1).version })
  end)

  it("forgets the words of a deleted product", function()
    local shop = shop_of { "Lantern", "Landing Net" }
    assert.same({ complete = 1, corrected = "lantern" }, ask(shop, "lantren").search)
    ok(shop:delete("product", 1))
    assert.same({ complete = 0, ignored = { "lantren" } }, ask(shop, "lantren").search)
    assert.same({ { text = "landing", count = 1 } }, ask(shop, "lan", ", PREFIX", "suggestions(3)").suggestions)
  end)

  it("suggests and corrects with the accents that names have", function()
    local shop = shop_of { "Crème Pot", "crème brûlée", "Creme Jar", "Crêpe Pan for Cress" }
    assert.same({ { text = "crème", count = 3 }, { text = "crêpe", count = 1 } },
      ask(shop, "CRE", ", PREFIX", "suggestions(2)").suggestions)
    assert.equal("brûlée", ask(shop, "brulle").search.corrected)
    assert.same({}, ask(shop, "f", ", PREFIX", "suggestions(2)").suggestions)
  end)

  it("suggests nothing that would find nothing", function()
    local shop = shop_of { "Headset Stand", "Head Strap" }
    assert.same({ { text = "head strap", count = 1 } },
      ask(shop, "head s", ", PREFIX, ALL_WORDS", "suggestions(5)").suggestions)
  end)

  it("highlights joined words, typos, starts and codes, also in `each`", function()
    local shop = shop_of { { attributes = { name = "Men's T-Shirt for Running", sku = "TS-100" } } }
    local function marked(text, options)
      local query = ("query(entities('product'), filterBy(search(@text%s)), require(highlights()))")
        :format(options or "")
      local highlights, parts = ok(shop:query(query, { text = text })).records[1].highlights, {}
      assert.same(highlights, ok(shop:each(query, { text = text }))().highlights)
      for _, field in ipairs { "name", "sku" } do
        for _, span in ipairs(highlights[field] or {}) do
          parts[#parts + 1] = shop:get("product", 1).attributes[field]:sub(span.from, span.to)
        end
      end
      return table.concat(parts, "|")
    end
    assert.equal("Men's|T|Shirt", marked "tshirt for men")
    assert.equal("Shirt|Running", marked("shrit ru", ", PREFIX"))
    assert.equal("TS-100", marked "ts10")
  end)

  it("walks in the order of its pages", function()
    local names = {}
    for i = 1, 700 do names[i] = ("Tent %s"):format(("big "):rep(i % 7) .. (i % 3 == 0 and "peg" or "")) end
    local shop, keys = shop_of(names), {}
    for record in ok(shop:each "query(entities('product'), filterBy(search('big peg')))") do
      keys[#keys + 1] = record.pk
    end
    assert.equal(200, #keys)
    assert.same(fixture.keys(ask(shop, "big peg", nil, "page(1, 1000)")), keys)
  end)

  it("uses the synonyms of the query's language, as soon as they are defined", function()
    local shop = shop_of { "Couch", "Television Set" }
    assert.same({}, found(shop, "sofa"))
    ok(shop:define(schema { synonyms = { { words = { "sofa", "couch" }, language = "en" },
      { from = "tv set", to = { "television" } }, { words = { "couch", "gauc" }, language = "cs" } } }))
    assert.same({ { 1 }, { 2 }, {} }, { found(shop, "sofas"), found(shop, "TV-sets"), found(shop, "gauc") })
  end)

  it("finds what was there before a field became searchable", function()
    local shop = fixture.with { { schema = "product" }, { type = "product", pk = 1, attributes = { name = "Boxes" } } }
    local query = "query(entities('product'), filterBy(search('box')))"
    fails("invalid_query", "'product' has nothing to search in", shop:query(query))
    ok(shop:define(schema { search_language = "xx" }))
    assert.equal(0, ok(shop:query(query)).total)
    ok(shop:define(schema()))
    assert.equal(1, ok(shop:query(query)).total)
    ok(shop:check())
  end)

  it("takes whatever is typed as text", function()
    local shop = shop_of { "Tent", ("x"):rep(5000), { attributes = { sku = ("7-"):rep(5000) } } }
    for _, text in ipairs { "tent\0\1\27", "\"tent\" OR (*:*) \\ {{x}}", "tent " .. ("é?"):rep(500000),
      ("tent "):rep(32) .. "zinc" } do
      assert.equal(1, ranked(shop, text, ", PREFIX")[1])
    end
    assert.same({ { 1 }, { 2 }, { 3 } },
      { found(shop, ("tent "):rep(32) .. "zinc"), found(shop, ("x"):rep(1e6)), found(shop, ("7"):rep(40)) })
    local words = {}
    for i = 1, 40 do words[i] = ("a%sb-te%snt"):format(("z"):rep(i % 5), ("n"):rep(i % 3)) end
    assert.equal(0, ask(shop, table.concat(words, " "), ", PREFIX", "suggestions(1)").total)
    fails("invalid_query", "UTF-8", shop:query("query(entities('product'), filterBy(search(?)))", { "tent\255" }))
  end)

  it("drops out when it has no letter or digit, and so does relevance", function()
    local response = ok(shop_of { "Tent", "Peg" }:query [[query(entities('product'), filterBy(search(' - ')),
      orderBy(relevance()), require(highlights(), suggestions(3)))]])
    assert.same({ { 1, 2 }, {} }, { fixture.keys(response), response.suggestions, response.search })
  end)

  it("explains how it understood and ranked", function()
    local shop = shop_of { "Ridge Tent", "Peg" }
    local plan = ok(shop:explain "query(entities('product'), filterBy(search('the rigde tent zinc')))")
    for _, phrase in ipairs { "1 of 3 words are needed", "the: not required", "rigde: a typo of 'ridge'",
      "zinc: nothing has it", "product 1 has 2 of the words", "for the neighbours" } do
      assert.matches(phrase, plan, 1, true)
    end
  end)

  it("refuses a query that has it in the wrong place, or lacks it", function()
    local shop = shop_of { "Tent" }
    for parts, phrase in pairs {
      ["filterBy(userFilter(search('a')))"] = "outside userFilter",
      ["filterBy(not(search('a')))"] = "through 'and' only",
      ["filterBy(search('a'), search('b'))"] = "search", ["filterBy(search('a', FUZZY))"] = "does not take",
      ["filterBy(search(5))"] = "a text", ["orderBy(relevance())"] = "relevance needs search()",
      ["require(suggestions(1))"] = "suggestions needs search()",
      ["require(highlights())"] = "highlights needs search()",
      ["filterBy(search('a')), require(highlights('nmae'))"] = "did you mean 'name'",
    } do
      fails("invalid_query", phrase, shop:query("query(entities('product'), " .. parts .. ")"))
    end
  end)

  it("refuses a schema whose field cannot have its role", function()
    local shop = fixture.open()
    for phrase, more in pairs {
      ["only a string"] = { attributes = { n = { type = "integer", searchable = "code" } } },
      ["only as a 'detail' or a 'code'"] = { attributes = { n = { type = "string", varies = true,
        searchable = "name" } } },
      ["attributes.n.searchable"] = { attributes = { n = { type = "string", searchable = true } } },
      ["references.brand.searchable"] = { references = { brand = { searchable = "name" } } },
      ["cannot be searchable"] = { references = { brand = { attributes = { n = { type = "string",
        searchable = "name" } } } } },
      ["either 'words', or 'from' and 'to'"] = { synonyms = { { from = "pc" } } },
      ["two words or more"] = { synonyms = { { words = { "pc" } } } },
      search_language = { search_language = "English" },
    } do
      fails("invalid_schema", phrase, shop:define(schema(more)))
    end
  end)
end)
