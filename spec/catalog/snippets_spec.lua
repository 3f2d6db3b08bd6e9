local fixture = require "spec.catalog.fixture"

local ok, fails = fixture.ok, fixture.fails

after_each(fixture.clean_up)

local DESCRIPTION =
  "<p>One two three four five.</p>\n<p>A <b>dry</b> tent &amp; six seven, eight nine: a dry, warm tent.</p>"

local function tents()
  return fixture.with {
    { schema = "brand",
      attributes = { name = { type = "string", searchable = "name" }, published = { type = "boolean" } } },
    { schema = "product", search_language = "en",
      attributes = {
        name = { type = "string", searchable = "name" }, plain = { type = "string" },
        tags = { type = "string", array = true, searchable = "detail" },
        shade = { type = "string", searchable = "detail", varies = true },
        published = { type = "boolean", varies = true },
      },
      associated_data = { description = { searchable = "html" } },
      references = { brand = { searchable = true } } },
    { type = "brand", pk = 1, attributes = { name = "Tarnwick Gear" } },
    { type = "brand", pk = 2, attributes = { name = "Secret Gear", published = false } },
    { type = "product", pk = 1, attributes = { name = "Ridge Tent", tags = { "light", "very warm" } },
      associated_data = { description = DESCRIPTION }, references = { { name = "brand", pk = 1 } } },
    { type = "product", pk = 2, attributes = { name = "Dome Tent" }, references = { { name = "brand", pk = 2 } },
      variants = { { id = 1, attributes = { shade = "amber", published = false } },
        { id = 2, attributes = { shade = "teal" } } } },
  }
end

local function query(filter, requirements)
  return ("query(entities('product'), filterBy(%s), require(%s))"):format(filter, requirements)
end

--- The first record's one snippet, with its matches in brackets.
local function marked(shop, filter, requirement)
  local _, snippet = next(ok(shop:query(query(filter, requirement))).records[1].snippets)
  local text = snippet and snippet.text
  for i = snippet and #snippet.highlights or 0, 1, -1 do
    local span = snippet.highlights[i]
    text = ("%s[%s]%s"):format(text:sub(1, span.from - 1), text:sub(span.from, span.to), text:sub(span.to + 1))
  end
  return text
end

describe("snippet", function()
  it("gives the stretch with the most matches, and without one the start", function()
    local shop = tents()
    for _, case in ipairs {
      { "search('dry tents')", "snippet('description', 4)", "…A [dry] [tent] & six…" },
      { "search('dry warm tent')", "snippet('description', 4)", "…a [dry], [warm] [tent]." },
      { "search('two')", "snippet('description', 3)", "One [two] three…" },
      { "search('ridge')", "snippet('description', 2)", "One two…" },
      { "primaryKey(1)", "snippet('description', 2)", "One two…" },
      { "search('nine')", "snippet('description')",
        "One two three four five. A dry tent & six seven, eight [nine]: a dry, warm tent." },
      { "search('warm')", "snippet('tags')", "very [warm]" },
      { "search('ridge')", "snippet('tags')", "light" },
      { "search('tarnwik')", "snippet('brand')", "[Tarnwick] Gear" },
      { "search('ridge tarn', PREFIX)", "snippet('brand')", "[Tarnwick] Gear" },
    } do
      assert.equal(case[3], marked(shop, case[1], case[2]))
    end
  end)

  it("shows nothing that is unpublished", function()
    local shop = tents()
    assert.equal("teal", marked(shop, "primaryKey(2)", "snippet('shade')"))
    assert.is_nil(marked(shop, "primaryKey(2)", "snippet('brand')"))
    assert.equal("Secret Gear", marked(shop, "primaryKey(2)", "snippet('brand'), withUnpublished()"))
    assert.equal("[amber]", marked(shop, "search('amber')", "snippet('shade'), withUnpublished()"))
  end)

  it("comes with each record of a walk", function()
    local found = {}
    for record in tents():each(query("search('tarnwick')", "snippet('brand')")) do
      found[#found + 1] = record.snippets
    end
    assert.same({ { brand = { text = "Tarnwick Gear", highlights = { { from = 1, to = 8 } } } } }, found)
  end)

  it("names a field that it cannot take", function()
    local shop = tents()
    fails("invalid_query", "'plain' is none", shop:query(query("", "snippet('plain')")))
    fails("invalid_query", "did you mean 'name'", shop:query(query("", "snippet('nam')")))
    fails("invalid_query", "already has a snippet", shop:query(query("", "snippet('name'), snippet('name', 2)")))
  end)
end)
