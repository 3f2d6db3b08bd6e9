local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"

local ok = fixture.ok

local NAMED = { name = { type = "string", searchable = "name" } }

local function shop_of(names, location)
  local records = {
    { schema = "brand", attributes = NAMED }, { type = "brand", pk = 1, attributes = { name = "Tarnwick" } },
    { schema = "product", attributes = NAMED, references = { brand = { searchable = true, faceted = true } } },
  }
  for pk, name in ipairs(names) do
    records[#records + 1] =
      { type = "product", pk = pk, attributes = { name = name }, references = { { name = "brand", pk = 1 } } }
  end
  return fixture.with(records, location)
end

local function ask(shop, text)
  return ok(shop:query([[query(entities('product'), filterBy(search(?, PREFIX)),
    require(attributes(), highlights(), suggestions(5), facetSummary(IMPACT)))]], { text }))
end

cluster.describe("a search on a cluster", function()
  fixture.install()

  it("takes two round trips with relaxing, and two more to mend typos", function()
    local shop = shop_of({ "Ridge Tent", "Storm Lantern" }, fixture.proxied)
    local function trips(text) return fixture.round_trips(function() return ask(shop, text) end) end
    ask(shop, "tent")
    for text, total in pairs { storm = 1, ["ridge tent"] = 1, ["tarnwick ridge lantern"] = 2 } do
      local count, response = trips(text)
      assert.same({ 2, total }, { count, response.total })
    end
    local count, response = trips "tarnwik rigde lantren te"
    assert.same({ 4, "tarnwick ridge lantern te" }, { count, response.search.corrected })
  end)

  it("takes one more to mend a typo that leaves enough results", function()
    local names = {}
    for i = 1, 10 do names[i] = "Storm Lantern" end
    local shop = shop_of(names, fixture.proxied)
    local query = "query(entities('product'), filterBy(search('storm lantren')))"
    local function ask_plainly() return ok(shop:query(query)) end
    ask_plainly()
    local count, response = fixture.round_trips(ask_plainly)
    assert.same({ 3, 10, "storm lantern" }, { count, response.total, response.search.corrected })
  end)

  it("looks for no near words of a token that is known", function()
    local shop = shop_of({ "Ridge Tent", "Storm Lantern" }, fixture.url)
    local plan = ok(shop:explain("query(entities('product'), filterBy(search('ridge lantren')))"))
    assert.same({ 1, "lantren" }, { select(2, plan:gsub('"suggest"', "")), plan:match '"suggest".-"w:(%l+)"' })
  end)

  it("mends a typo with no word that only an ended document or another type has", function()
    local shop = shop_of({ "Storm Lantern", "Lanterns", "Lantren" }, fixture.url)
    ok(shop:delete("product", 1))
    ok(shop:delete("product", 3))
    ok(shop:upsert { type = "brand", pk = 2, attributes = { name = "Lantrens" } })
    assert.equal("lanterns", ok(shop:query("query(entities('product'), filterBy(search('lantren')))")).search.corrected)
  end)

  it("mends a typo with all the nearest words, which are more than a fuzzy query expands to", function()
    local names = {}
    for letter in ("abcdefghijklmnopqrstuvwyz"):gmatch "%l" do
      for _, shape in ipairs { "%sxxx", "x%sxx", "xx%sx" } do names[#names + 1] = shape:format(letter) end
    end
    assert.equal(75, ask(shop_of(names, fixture.url), "xxxx").total)
  end)

  it("says that another analysis made its terms, until a write has made them anew", function()
    shop_of({ "Ridge Tent" }, fixture.url)
    local head = fixture.head()
    head.state = head.state:gsub('"analysis":%d+', '"analysis":7')
    cluster.request("PUT", "/" .. fixture.name .. ".vitrine/_doc/head?refresh=true", head)
    local shop = fixture.open(fixture.url)
    assert.same({ complete = 1, outdated = true }, ask(shop, "tent").search)
    ok(shop:upsert { type = "product", pk = 2, attributes = { name = "Tent Peg" } })
    assert.same({ complete = 2 }, ask(shop, "tent").search)
  end)
end)
