-- What the property spec cannot tell of the additions that give a whole page in one query.
local fixture = require "spec.catalog.fixture"

local ok, fails = fixture.ok, fixture.fails

describe("referenced content", function()
  after_each(fixture.clean_up)

  it("names facets, their groups and the targets of references", function()
    local response = ok(fixture.example_shop():query [[query(entities('product'),
      filterBy(language('cs-CZ'), primaryKey(1)),
      require(references('parameter', attributes('code')), facetSummary('parameter', attributes('name'))))]])
    local reference, group = response.records[1].references[1], response.facets[1]
    assert.same({ "green", "color" }, { reference.entity.attributes.code, reference.group_entity.attributes.code })
    assert.equal("Barva", group.entity.localized["cs-CZ"].attributes.name)
    assert.equal("Zelená", group.facets[1].entity.localized["cs-CZ"].attributes.name)
  end)

  it("does not keep a whole record from being written back", function()
    local shop = fixture.example_shop()
    local before = ok(shop:get("product", 1))
    local record = ok(shop:query [[query(entities('product'), filterBy(primaryKey(1)),
      require(attributes(), associatedData(), references(attributes()), prices(ALL), dataInLanguage()))]]).records[1]
    assert.is_table(record.references[1].entity)
    ok(shop:upsert(record))
    assert.same(before.references, ok(shop:get("product", 1)).references)
  end)

  --- Ten entities, each of which refers to all ten through `width` references.
  local function tangle(width)
    local records = { { schema = "knot", references = {} } }
    for i = 1, width do
      records[1].references["r" .. i] = { target = "knot" }
    end
    for pk = 1, 10 do
      local references = {}
      for target = 1, 10 do
        references[target] = { name = "r1", pk = target }
      end
      records[#records + 1] = { type = "knot", pk = pk, references = references }
    end
    return fixture.with(records)
  end

  local function nested(depth)
    return ("query(entities('knot'), require(%sentityBody()%s))"):format(("references("):rep(depth), (")"):rep(depth))
  end

  it("nests, up to a limit on its depth and on the entities that it fetches", function()
    local knots = tangle(1)
    local first = ok(knots:query(nested(3))).records[1]
    assert.equal(7, first.references[2].entity.references[5].entity.references[7].entity.pk)
    fails("limit", "100000 entities", knots:query_json(nested(8)))
    fails("limit", { "line 1, column ", "8 levels" }, knots:query_json(nested(9)))
  end)

  it("is refused where it would multiply over the references of a schema", function()
    fails("limit", { "line 1, column ", "too many references" }, tangle(30):query_json(nested(8)))
  end)
end)

describe("entityHaving", function()
  after_each(fixture.clean_up)

  it("may stand a hundred times", function()
    local shop, having = fixture.example_shop(), "entityHaving(equals('code', 'oblaka')), "
    local function query(count)
      return "query(entities('product'), filterBy(facet('brand', " .. having:rep(count) .. ")))"
    end
    assert.same(fixture.matching(shop, "facet('brand', 3)"), fixture.keys(ok(shop:query(query(100)))))
    fails("limit", "100 entityHaving", shop:query(query(101)))
  end)
end)

describe("the order of facets", function()
  after_each(fixture.clean_up)

  it("follows the language's alphabet, with those that have no name last", function()
    local records = {
      { schema = "brand", attributes = { name = { type = "string", localized = true, sortable = true } } },
      { schema = "product", references = { brand = { faceted = true } } },
      { type = "product", pk = 1, localized = { cs = { attributes = { name = "a" } } }, references = {} },
    }
    for pk, name in ipairs { false, "Chata", "Hora", "Čaj", "Dům" } do
      records[3].references[pk] = { name = "brand", pk = pk }
      local localized = { cs = { attributes = { name = name } } }
      records[#records + 1] = name and { type = "brand", pk = pk, localized = localized } or nil
    end
    local shop = fixture.with(records)
    for direction, expected in pairs { ascending = { 4, 5, 3, 2, 1 }, descending = { 2, 3, 5, 4, 1 } } do
      local query = "query(entities('product'), filterBy(language('cs')), require(facetSummary(%s('name'))))"
      assert.same(expected, fixture.keys { records = ok(shop:query(query:format(direction))).facets[1].facets })
    end
  end)
end)

describe("random(seed)", function()
  after_each(fixture.clean_up)

  local function shuffled(shop, seed, page, size)
    return fixture.keys(ok(shop:query("query(entities('product'), orderBy(random(?)), require(page(?, ?)))",
      { seed, page, size })))
  end

  it("gives one order for all pages, and another for another seed", function()
    local shop, paged = fixture.example_shop(), {}
    for page = 1, 10 do
      for _, pk in ipairs(shuffled(shop, 7, page, 7)) do
        paged[#paged + 1] = pk
      end
    end
    assert.same(shuffled(shop, 7, 1, 70), paged)
    assert.are_not.same(shuffled(shop, 8, 1, 70), paged)
    table.sort(paged)
    assert.same(fixture.matching(shop, ""), paged)
  end)

  it("depends on nothing but the seed and the keys, so that links to pages last", function()
    assert.same({ 26, 47, 39, 46, 25, 38 }, shuffled(fixture.example_shop(), 7, 1, 6))
  end)
end)
