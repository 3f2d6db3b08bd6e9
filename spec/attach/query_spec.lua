local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.attach.fixture"
local front = require "spec.support.front.init"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails = fixture.ok, fixture.fails

local LONG = ("long "):rep(60)

cluster.describe("an attached index", function()
  local es, index
  before_each(function() es = ok(vitrine.attach(cluster.URL)) end)
  after_each(function()
    es:close()
    fixture.clean_up()
  end)

  local function ask(parts, parameters)
    return es:query(("query(entities('%s'), %s)"):format(index, parts), parameters)
  end

  local function matching(filter, parameters)
    return fixture.numbers(ok(ask("filterBy(" .. filter .. ")", parameters)).records)
  end

  it("is a type, as are its aliases, with a schema from its mapping", function()
    index = fixture.index({ { name = "a", size = 1, weight = 0.5, ok = true, at = "2024-01-01",
      owner = { city = "Brno" } } },
      { _meta = { doris = { array_fields = { "tags" } } },
        properties = { tags = { type = "keyword" }, place = { type = "geo_point" }, body = { type = "text" } } })
    cluster.request("PUT", "/" .. index .. "/_alias/" .. index .. "-alias")
    fixture.open(cluster.URL .. "/" .. index .. "-shop")
    local mine = {}
    for _, name in ipairs(ok(es:types())) do mine[#mine + 1] = name:find(index, 1, true) and name or nil end
    assert.same({ index, index .. "-alias" }, mine)
    local types = {}
    for name, attribute in pairs(ok(es:schema(index .. "-alias")).attributes) do
      types[name] = attribute.type .. (attribute.array and "[]" or "")
        .. (attribute.filterable and "" or " unfilterable")
    end
    assert.same({ name = "string", size = "integer", weight = "decimal", ok = "boolean", at = "datetime",
      ["owner.city"] = "string", tags = "string[]", place = "json unfilterable", body = "string unfilterable" }, types)
    assert.equal(1, es:count(index))
    fails("not_found", "did you mean '" .. index, es:schema(index .. "x"))
    for _, name in ipairs { "", "..", "_all", "a/_close", "<a{now}>", "remote:a", "a?b" } do
      fails("invalid_query", "unknown entity type", es:query("query(entities(?))", { name }))
    end
  end)

  it("gives records with an id, dotted names, whole arrays and typed values", function()
    index = fixture.index({
      '{"size":9007199254740993,"tags":"one","list":[3,1,3],"parts":[{"no":2},{"no":1}],'
        .. '"a.b":"","none":null,"place":{"lat":1,"lon":2}}',
      { size = "7", list = 4, a = { b = 5 } },
    }, { _meta = { vitrine = { array_fields = { "tags" } } },
      properties = { place = { type = "geo_point" }, size = { type = "long" }, ["a.b"] = { type = "keyword" } } })
    local records = ok(ask "require(attributes())").records
    assert.equal('{"a.b":"","list":[3,1,3],"parts.no":[2,1],"place":{"lat":1,"lon":2},'
      .. '"size":9007199254740993,"tags":["one"]}', vitrine.encode(records[1].attributes))
    assert.same({ type = index, index = index, id = "0002", attributes = { size = 7, list = 4, ["a.b"] = "5" } },
      records[2])
    assert.same(records[2], es:get(index, "0002"))
    assert.same({}, { es:get(index, "0003") })
    assert.same({ ["parts.no"] = { 2, 1 } }, ok(ask "require(attributes('parts.no'))").records[1].attributes)
    assert.same({ type = index, id = "0001" }, ok(ask "require(page(1, 1))").records[1])
    assert.same({ { 2 }, { 1 }, { 1 }, {} },
      { matching "equals('id', '0002')", matching "equals('size', 9007199254740993)",
      matching "equals('a.b', ''), isNotNull('a.b')", matching "equals('size', 9007199254740992)" })
  end)

  it("names a field that the indexes of a pattern map differently, only when it is used", function()
    local name = cluster.name()
    fixture.index({ { code = 5, size = 1 } }, nil, name .. "-a")
    fixture.index({ { code = "five", size = 2, extra = 1 } }, nil, name .. "-b")
    index = name .. "-*"
    local records = ok(ask "orderBy(ascending('extra'), descending('size')), require(attributes())").records
    assert.same({ "five", 5 }, { records[1].attributes.code, records[2].attributes.code })
    for _, parts in ipairs { "filterBy(equals('code', 5))", "orderBy(ascending('code'))",
      "require(attributes('code'))" } do
      fails("invalid_query", { "column", "long in " .. name .. "-a", "text with code.keyword in " .. name .. "-b" },
        ask(parts))
    end
  end)

  it("compares dates in any of the field's formats", function()
    index = fixture.index({
      { at = "25/12/2024", seconds = 1735084800 }, { at = "2024-12-25 10:00:00", seconds = 1735120800 },
      { at = 1735171200000 },
    }, { properties = { at = { type = "date", format = "dd/MM/yyyy||yyyy-MM-dd HH:mm:ss||epoch_millis" },
      seconds = { type = "date", format = "epoch_second" } } })
    for filter, expected in pairs {
      ["equals('at', 2024-12-25T11:00:00+01:00)"] = { 2 }, ["greaterThan('at', '2024-12-25 10:00:00')"] = { 3 },
      ["equals('at', 2024-12-25)"] = { 1, 2 }, ["lessThan('at', 1735171200000)"] = { 1, 2 },
      ["inSet('seconds', 1735084800, 2024-12-25T10:00:00Z)"] = { 1, 2 },
      ["between('seconds', '2024-12-25T00:00:01Z', null)"] = { 2 },
    } do
      assert.same(expected, matching(filter), filter)
    end
    assert.same({ at = "2024-12-25T10:00:00.000Z", seconds = "2024-12-25T10:00:00.000Z" },
      es:get(index, "0002").attributes)
    fails("invalid_query", "column", ask "filterBy(lessThan('at', 'now-1d'))")
    fails("invalid_query", "yesterday", ask "filterBy(lessThan('at', 'yesterday'))")
  end)

  it("says so where a text has no keyword, or its index changes the values", function()
    index = fixture.index({ { body = "Works great", mail = "A@x" } }, { properties = { body = { type = "text" },
      mail = { type = "keyword", normalizer = "lowercase" }, size = { type = "long", null_value = 0 } } })
    fails("invalid_query", { "'body'", "no keyword sub-field", "esQuery" },
      ask "filterBy(equals('body', 'Works great'))")
    fails("invalid_query", "no keyword sub-field", ask "orderBy(ascending('body'))")
    fails("invalid_query", "normalizer", ask "filterBy(equals('mail', 'a@x'))")
    fails("invalid_query", "null_value", ask "filterBy(isNull('size'))")
    assert.same({ 1 }, matching "isNotNull('body')")
  end)

  it("says so where ignore_above hides a value that could matter", function()
    index = fixture.index({ { name = "short", kind = 1, tags = { "a" }, code = "c" },
      { name = LONG, kind = 2, tags = { "a", LONG }, code = LONG } },
      { _meta = { selectdb = { array_fields = { "tags" } } },
        properties = { code = { type = "keyword", ignore_above = 9 } } })
    for _, parts in ipairs { "filterBy(startsWith('name', 'long'))", "filterBy(not(like('name', '%g')))",
      "filterBy(equals('name', ?))",
      "orderBy(ascending('name'))", "require(distinct('name'))", "filterBy(contains('tags', 'long'))",
        "filterBy(isNull('code'))" } do
      fails("invalid_query", { "ignore_above", "'0002'" }, ask(parts, { LONG }))
    end
    assert.same({ { 1 }, { 1, 2 }, { 1 } }, { matching "equals('name', 'short')", matching "isNotNull('name')",
      matching "equals('kind', 1), contains('name', 'hor'), contains('tags', 'a'), isNotNull('code')" })
  end)

  it("gives U+FFFD for half of a character", function()
    index = fixture.index { [[{"text":"a\ud83d \ude00\ud83d\ude00 \\ud83d"}]], { text = "whole" } }
    assert.equal("a\u{fffd} \u{fffd}\u{1f600} \\ud83d", ok(ask "require(attributes())").records[1].attributes.text)
  end)

  describe("with Elasticsearch's settings, as a proxy tells them,", function()
    local proxy
    lazy_setup(function() proxy = front.new(cluster.URL) end)
    lazy_teardown(function() proxy:remove() end)

    local function attach_with(settings, ...)
      proxy:rules({ request = "GET /$", status = 403 }, { request = "/_settings/", status = settings and 200 or 403,
        reply = settings and vitrine.encode { [index] = { settings = {}, defaults = settings } } }, ...)
      es = ok(vitrine.attach(proxy.url))
    end

    it("heeds the ignore_above of the whole index", function()
      index = fixture.index({ { code = LONG } }, { properties = { code = { type = "keyword" } } })
      attach_with { ["index.mapping.ignore_above"] = "100" }
      fails("invalid_query", "ignore_above of 100", ask "filterBy(startsWith('code', 'long'))")
    end)

    it("asks for the vectors that _source leaves out, or says that it cannot know", function()
      index = fixture.index({ { vector = { 1, 2 } } }, { properties = { vector = { type = "double" } } })
      local as_vector = { request = "/_mapping", edit = { '"double"', '"dense_vector"' } }
      attach_with({ ["index.mapping.exclude_source_vectors"] = "true" }, as_vector,
        { body = '"exclude_vectors":false', status = 400, reply = '{"error":{"type":"asked for vectors"}}' })
      fails("invalid_query", "asked for vectors", ask "require(attributes())")
      attach_with(nil, as_vector)
      fails("invalid_query", "'vector' is left out of _source", ask "require(attributes())")
    end)
  end)

  it("filters within nested objects, and by an alias", function()
    index = fixture.index({ { lines = { { sku = "a" }, { sku = "b" } }, total = 5 },
      { lines = { { sku = "c" } }, total = 6 } },
      { properties = { lines = { type = "nested", properties = { sku = { type = "keyword" } } },
        total = { type = "short" },
        sum = { type = "alias", path = "total" } } })
    assert.same({ { 1 }, { 2 }, { 2 }, { 1, 2 }, {} },
      { matching "equals('lines.sku', 'b')", matching "not(equals('lines.sku', 'b'))",
      matching "greaterThan('sum', 5.5)", matching "between('sum', -1e9, 1e9)", matching "inSet('sum', 70000, 5.5)" })
    assert.same({ sum = 5 }, ok(ask "require(attributes('sum'))").records[1].attributes)
  end)

  it("takes a raw clause under and, or and not, which a catalog refuses", function()
    index = fixture.index({ { text = "It works great", place = "50,14" }, { text = "great, it works", place = "0,0" },
      { stars = 1 } },
      { properties = { place = { type = "geo_point" } } })
    local phrase = [[esQuery('{"match_phrase": {"text": "works great"}}')]]
    local near = { vitrine.encode { geo_shape = { place = { shape = { type = "envelope",
      coordinates = { { -1, 1 }, { 1, -1 } } } } } } }
    assert.same({ { 1 }, { 2, 3 }, { 2, 3 } }, { matching(phrase), matching("not(" .. phrase .. ")"),
      matching("or(esQuery(?), equals('stars', 1))", near) })
    for _, json in ipairs { "", "[]", '{"a":{},"b":{}}', '{"match_all":{}}]}', '{"query":{}}' } do
      fails("invalid_query", "one clause", ask("filterBy(esQuery(?))", { json }))
    end
    fails("invalid_query", "unknown query", ask("filterBy(esQuery(?))", { '{"nonsense":{}}' }))
    fails("limit", "40 levels",
      ask("filterBy(esQuery(?))", { ('{"bool":{"must":'):rep(150) .. "{}" .. ("}}"):rep(150) }))
    fails("invalid_query", "esQuery works only",
      fixture.example_shop():query("query(entities('product'), filterBy(" .. phrase .. "))"))
  end)

  it("refuses what it cannot do, by name and place", function()
    index = fixture.index { { name = "a", sizes = { 1, 2 } } }
    fails("invalid_query", { "line 1, column", "did you mean 'name'" }, ask "filterBy(equals('nmae', 1))")
    fails("invalid_query", "facetSummary is no requirement", ask "require(facetSummary())")
    fails("invalid_query", "priceBetween is no filter", ask "filterBy(priceBetween(1, 2))")
    for part, constraints in pairs {
      filterBy = { "anyVariant(isNull('name'))", "discountAtLeast(5)" },
      orderBy = { "first(isNull('name'))", "keyOrder(1)", "discountDescending()" },
      require = { "variants()", "count('all')", "referencePrice('rrp')", "currentNode()", "freshness()" },
    } do
      for _, constraint in ipairs(constraints) do
        fails("invalid_query", { constraint:match "%a+" .. " is no ", "an attached index" },
          ask(("%s(%s)"):format(part, constraint)))
      end
    end
    fails("invalid_query", "attached index has no EQUAL_COUNTS",
      ask "require(attributeHistogram(2, EQUAL_COUNTS, 'sizes'))")
    fails("invalid_query", "a number for 'sizes'", ask "filterBy(equals('sizes', 'many'))")
    fails("invalid_query", "an array", ask "require(distinct('sizes'))")
    fails("limit", "16 levels",
      ask("filterBy(" .. ("not(or(isNull('sizes'), "):rep(9) .. "isNull('name')" .. ("))"):rep(9) .. ")"))
    assert.error_matches(function() es.query "query(entities('a'))" end, "colon")
  end)

  it("draws histograms as a catalog does, where a slider does not narrow itself", function()
    local documents, records = {},
    { { schema = "product", attributes = { size = { type = "integer", filterable = true },
      weight = { type = "decimal", places = 2, filterable = true } } } }
    for i = 1, 60 do
      documents[i] = { size = i % 9 > 0 and i * i - 500 or nil, weight = (i * 37 % 100 + 0.5) / 2 }
      records[i + 1] = { type = "product", attributes = documents[i] }
    end
    index = fixture.index(documents)
    local parts = "filterBy(userFilter(greaterThan('size', 0), lessThan('weight', 40))), "
      .. "require(attributeHistogram(7, 'size', 'weight'))"
    local expected = ok(fixture.with(records):query("query(entities('product'), " .. parts .. ")"))
    assert.same(expected.attribute_histograms, ok(ask(parts)).attribute_histograms)
  end)

  it("pages through more than 10,000 documents, and distinct combinations", function()
    local documents, expected, seen = {}, {}, {}
    for i = 1, 13000 do
      documents[i] = { name = "n" .. i % 2203, folder = i % 7 > 0 and i % 5 or nil, rank = -i }
    end
    for i = 13000, 1, -1 do
      local combination = documents[i].name .. "/" .. tostring(documents[i].folder)
      expected[#expected + 1], seen[combination] = not seen[combination] and i or nil, true
    end
    index = fixture.index(documents)
    local found = {}
    for page = 1, 4 do
      local response = ok(ask([[orderBy(ascending('rank')),
        require(distinct('name', 'folder'), page(?, 3500), attributes('rank'))]], { page }))
      assert.equal(#expected, response.total)
      for _, record in ipairs(response.records) do found[#found + 1] = -record.attributes.rank end
    end
    assert.is_true(#expected > 10000)
    assert.same(expected, found)
    assert.same({ 3002, 3001, 3000 },
      fixture.numbers(ok(ask "orderBy(ascending('rank')), require(strip(9998, 3))").records))
    assert.same({ 2, 1 }, fixture.numbers(ok(ask "orderBy(ascending('rank')), require(strip(12998, 5))").records))
    assert.equal(0, fixture.contexts(index))
  end)

  it("takes a bitmap: as one on an integer field, and in lists on others", function()
    index = fixture.index({ { small = 1, large = 1 }, { small = 2, large = 2 }, {} },
      { properties = { small = { type = "integer" } } })
    local proxy, even = front.new(cluster.URL), vitrine.bitmap()
    finally(function() proxy:remove() end)
    for i = 1, 70000 do even:add(2 * i) end
    es = ok(vitrine.attach(proxy.url, { gzip = false }))
    for field, is_small in pairs { small = true, large = false } do
      assert.same({ 1, 3 }, matching("not(inSet(?, ?))", { field, even }))
      local requests = proxy:requests()
      assert.equal(is_small, requests[#requests].bytes < 40000)
    end
  end)

  it("is never answered in part", function()
    index = fixture.index { { size = 1 } }
    local proxy = front.new(cluster.URL)
    finally(function() proxy:remove() end)
    es = ok(vitrine.attach(proxy.url))
    proxy:rules { request = "_search", edit = { '"successful":3', '"successful":2' } }
    fails("unavailable", "2 of 3 shards", ask "require()")
    fails("unavailable", "2 of 3 shards", es:each(("query(entities('%s'))"):format(index)))
  end)

  it("serves the command line", function()
    index = fixture.index { { name = "Kettle", size = { width = 3 }, weight = 0.5, tags = { "a", "b" } } }
    local sh = shell.new()
    finally(function() sh:remove() end)
    local query = scratch.quote(("query(entities('%s'), require(attributes(), attributeHistogram(2, 'weight')))")
      :format(index))
    local function run(command, rest)
      return sh:output(("vitrine %s --attach %s %s"):format(command, cluster.URL, rest or ""))
    end
    assert.matches("id +name +size.width +tags +weight\n0001 +Kettle +3 +a, b +0.5", run("query", query))
    assert.matches('"id":"0001"', run("query", query .. " --json"))
    assert.matches("^curl '" .. cluster.URL, run("explain", query))
    assert.matches(index:gsub("%-", "%%-") .. " +1\n", run "info")
    assert.matches('^{"attributes":.*"schema":.*\n{"attributes":{"name":"Kettle"', run("export", "--type " .. index))
  end)
end)
