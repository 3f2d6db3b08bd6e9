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

  it("takes five round trips with typos and relaxing, and four for one word", function()
    local shop = shop_of({ "Ridge Tent", "Storm Lantern" }, fixture.proxied)
    ask(shop, "tent")
    fixture.front:rules()
    assert.equal("tarnwick ridge lantern te", ask(shop, "tarnwik rigde lantren te").search.corrected)
    assert.equal(5, #fixture.front:requests())
    fixture.front:rules()
    assert.equal(1, ask(shop, "storm").total)
    assert.equal(4, #fixture.front:requests())
  end)

  it("mends a typo with all the nearest words, which are more than a fuzzy query expands to", function()
    local names = {}
    for letter in ("abcdefghijklmnopqrstuvwyz"):gmatch "%l" do
      for _, shape in ipairs { "%sxxx", "x%sxx", "xx%sx" } do names[#names + 1] = shape:format(letter) end
    end
    assert.equal(75, ask(shop_of(names, fixture.url), "xxxx").total)
  end)

  it("says that another analysis made its terms, until a write has made them anew", function()
    local shop, head = shop_of({ "Ridge Tent" }, fixture.url), fixture.head()
    head.state = head.state:gsub('"analysis":%d+', '"analysis":7')
    cluster.request("PUT", "/" .. fixture.name .. ".vitrine/_doc/head?refresh=true", head)
    assert.same({ complete = 1, outdated = true }, ask(shop, "tent").search)
    ok(shop:upsert { type = "product", pk = 2, attributes = { name = "Tent Peg" } })
    assert.same({ complete = 2 }, ask(shop, "tent").search)
  end)
end)
