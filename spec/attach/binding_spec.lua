-- An attached index reads a query as a catalog does.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.attach.fixture"

local ok, fails = fixture.ok, fixture.fails

cluster.describe("a query on an attached index", function()
  local es, index, shop
  lazy_setup(function()
    local documents, records = {}, { { schema = "product", attributes = {
      size = { type = "integer", filterable = true, sortable = true },
      name = { type = "string", filterable = true, sortable = true } } } }
    for i = 1, 45 do
      documents[i] = { size = i % 10, name = ("2024-01-%02d"):format(i % 28 + 1) }
      records[i + 1] = { type = "product", pk = i, attributes = documents[i] }
    end
    index = fixture.index(documents, { properties = { name = { type = "keyword" } } })
    es, shop = ok(vitrine.attach(cluster.URL)), fixture.with(records)
  end)
  lazy_teardown(function()
    es:close()
    fixture.clean_up()
  end)

  local function text_of(parts)
    return "query(entities(?), " .. parts .. ")"
  end

  local function ask(parts)
    return es:query(text_of(parts), { index })
  end

  local function ask_catalog(parts)
    return shop:query(text_of(parts), { "product" })
  end

  local function outline(response)
    local keys = {}
    for i, record in ipairs(response.records) do keys[i] = record.pk or tonumber(record.id) end
    return { keys = keys, total = response.total, page = response.page, strip = response.strip,
      histograms = response.attribute_histograms }
  end

  it("has pages of 20 unless it says otherwise", function()
    local second = ok(ask "require(page(2))")
    assert.same({ number = 2, size = 20, last = 3 }, second.page)
    assert.same({ 20, "0021" }, { #second.records, second.records[1].id })
    local walked = 0
    for _ in assert(es:each(text_of "require(page(3))", { index })) do walked = walked + 1 end
    assert.equal(5, walked)
  end)

  for _, parts in ipairs {
    "require(page())", "require(page(2))", "require(page(null, 7))", "require(page(2, null))",
    "require(page(2.0, 1e1))", "require(strip())", "require(strip(40))", "require(strip(null, 3))",
    "require(page(1, 9007199254740991))", "require(page(9007199254740991, 9007199254740991))",
    "require(strip(3000000000, 5))", "require(distinct('size'), strip(3, 9007199254740991))",
    "require(attributeHistogram(2.0, 'size', 'size'), attributeHistogram(2, 'size'))",
    "require(distinct('size', 'size'))", "orderBy(desc('size'), asc('size'), asc('name'))",
    "filterBy(equals('name', 2024-01-03))", "filterBy(between('name', [2024-01-27, null]))",
    "filterBy(or(equals('size', 1), userFilter(and())))", "filterBy(not(), or(), not(and()))",
    "filterBy(not(not(equals('size', 1))))", "filterBy(not(and(not(or(not(equals('size', 1)))))))",
    "filterBy(primaryKey())", "filterBy(not(inSet('size')))",
  } do
    it("answers " .. parts:sub(1, 80) .. " as a catalog does", function()
      assert.same(outline(ok(ask_catalog(parts))), outline(ok(ask(parts))))
    end)
  end

  for _, parts in ipairs {
    "require(page(0))", "require(page(1.5))", "require(page(1, 2, 3))", "require(page(), strip())",
    "require(strip(9007199254740993))", "require(entityBody('size'))", "require(entityBody(attributes()))",
    "require(attributes(size))", "require(attributes(SIZE))", "require(distinct())", "require(isNull('size'))",
    "require(attributeHistogram(2, 'size'), attributeHistogram(3, 'size'))", "require(attributeHistogram(2))",
    "require(attributeHistogram(10001, 'size'))", "orderBy(ascending('size', 'name'))", "orderBy(page())",
    "filterBy(between('size', 1))", "filterBy(equals('size', 1, 2))", "filterBy(isNull('size', 1))",
    "filterBy(not(isNull('size'), isNull('name')))", "filterBy(or(userFilter(isNull('size'))))", "filterBy(page())",
    "filterBy(), filterBy()", "page()", "filterBy(attributeEquals('size', 1))",
  } do
    it("refuses " .. parts .. " as a catalog does", function()
      local refusal = { ask_catalog(parts) }
      assert.is_nil(refusal[1])
      assert.same(refusal, { ask(parts) })
    end)
  end

  it("has a catalog's limits on what repeats", function()
    for _, parts in ipairs {
      "filterBy(userFilter(greaterThan('size', 1)), userFilter(lessThan('size', 3)))",
      "require(distinct('size'), distinct('name'))",
      "require(distinct(" .. ("'size', "):rep(32) .. "'size'))",
      "orderBy(" .. ("asc('size'), "):rep(32) .. "asc('name'))",
    } do
      local refusal = { ask_catalog(parts) }
      assert.is_nil(refusal[1])
      assert.same(refusal, { ask(parts) })
    end
  end)

  it("lets an empty `or` allow nothing, but in the user filter", function()
    for parts, total in pairs {
      ["filterBy(or())"] = 0,
      ["filterBy(not(or()))"] = 45,
      ["filterBy(or(or(), equals('size', 1)))"] = 5,
      ["filterBy(userFilter(or()))"] = 45,
    } do
      assert.same({ total, total }, { ok(ask(parts)).total, ok(ask_catalog(parts)).total })
    end
  end)

  it("refuses each constraint that it does not have by name, wherever that stands", function()
    local offered = {}
    for name in ([[and or not userFilter equals inSet greaterThan greaterThanEquals lessThan lessThanEquals between
      contains startsWith endsWith like isTrue isFalse isNull isNotNull primaryKey esQuery ascending descending
      entityBody attributes page strip distinct attributeHistogram]]):gmatch "%a+" do
      offered[name] = true
    end
    local file, refused = assert(io.open("csrc/query/keywords.h")), 0
    local keywords = file:read "*a"
    file:close()
    for name in keywords:gmatch 'X%([%u_]+, "(%a+)"' do
      for _, place in ipairs(offered[name] and {} or { "filterBy(%s())", "filterBy(userFilter(not(%s())))",
        "orderBy(%s())", "require(%s())", "require(attributes(%s()))" }) do
        fails("invalid_query", { name .. " is no ", "an attached index" }, ask(place:format(name)))
        refused = refused + 1
      end
    end
    assert.is_true(refused > 200)
    fails("invalid_query", "no EQUAL_COUNTS", ask "require(attributeHistogram(2, 'EQUAL_COUNTS', 'size'))")
  end)
end)
