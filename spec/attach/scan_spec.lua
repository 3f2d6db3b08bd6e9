local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.attach.fixture"
local front = require "spec.support.front.init"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails, q = fixture.ok, fixture.fails, vitrine.query

local COUNT = 16000

cluster.describe("a scan of an attached index", function()
  local proxy, es, index

  lazy_setup(function()
    local documents = {}
    for i = 1, COUNT do
      documents[i] = { number = i, name = "n" .. i % 10, at = "2024-01-01T01:00:00+01:00", weight = 0.1,
        list = i == 9 and { 2, 1, 2 } or 1, note = i == 9 and ("x"):rep(300) or nil }
    end
    proxy, index = front.new(cluster.URL), fixture.index(documents)
    es = ok(vitrine.attach(proxy.url))
  end)

  lazy_teardown(function()
    es:close()
    proxy:remove()
    fixture.clean_up()
  end)

  local function query(parts)
    return ("query(entities('%s'), %s)"):format(index, parts)
  end

  local function scan(parts)
    local by_number, count = {}, 0
    for record in ok(es:each(query(parts))) do by_number[tonumber(record.id)], count = record.attributes, count + 1 end
    return by_number, count
  end

  it("reads doc values where they are the same as _source, a slice for each shard", function()
    proxy:rules({ request = "scroll=", body = "docvalue_fields", name = "columns" },
      { request = "scroll=", name = "source" })
    local found, count = scan "require(attributes('number', 'name', 'at'))"
    assert.same({ COUNT, { number = 9, name = "n9", at = "2024-01-01T00:00:00.000Z" } }, { count, found[9] })
    assert.same({ 3 }, { proxy:counts().columns, proxy:counts().source })
    for field, expected in pairs { weight = 0.1, list = { 2, 1, 2 }, note = ("x"):rep(300) } do
      assert.same({ [field] = expected },
        scan("filterBy(lessThan('number', 99)), require(attributes('" .. field .. "'))")[9])
    end
    assert.same({ 3, 9 }, { proxy:counts().columns, proxy:counts().source })
    assert.equal(0, fixture.contexts(index))
  end)

  it("keeps an order, a page or what distinct keeps", function()
    local expected = COUNT
    for record in ok(es:each(query "orderBy(descending('number'))")) do
      assert(tonumber(record.id) == expected)
      expected = expected - 1
    end
    assert.same({ 0, 3, 10 },
      { expected, select(2, scan "require(page(2, 3))"), (select(2, scan "require(distinct('name'))")) })
  end)

  it("gives all of a deep page, once, also to a user who may not ask for the version", function()
    proxy:rules { request = "GET /$", status = 403 }
    finally(function() proxy:rules() end)
    for _, client in ipairs { es, ok(vitrine.attach(proxy.url)) } do
      for _, ordering in ipairs { "", "orderBy(ascending('name')), " } do
        local whole, seen = fixture.numbers(ok(client:query(query(ordering .. "require(strip(0, 30000))"))).records), {}
        for _, number in ipairs(whole) do seen[number] = true end
        assert.same({ COUNT, COUNT }, { #whole, #seen })
        for _, offset in ipairs { 9990, 9999 } do
          local strip = ok(client:query(query(ordering .. "require(strip(?, 2), attributes())"), { offset }))
          assert.same({ whole[offset + 1], whole[offset + 2] }, fixture.numbers(strip.records))
        end
      end
    end
    assert.equal(0, fixture.contexts(index))
  end)

  it("makes no node load the ids, and sends all pages of a query to the same copies", function()
    proxy:rules()
    for page = 1, 2 do ok(es:query(query "orderBy(ascending('name')), require(page(?, 5))", { page })) end
    local preferences = {}
    for _, entry in ipairs(proxy:requests()) do
      preferences[#preferences + 1] = entry.request:match "preference=%x+$"
    end
    assert.is_true(#preferences >= 2)
    assert.equal(preferences[1]:rep(#preferences), table.concat(preferences))
    assert.same({ 10, 20, 30 }, fixture.numbers(ok(es:query(query
      "filterBy(lessThan('number', 900)), orderBy(ascending('name')), require(page(1, 3))")).records))
    ok(es:query(query "require(distinct('name'))"))
    scan "orderBy(ascending('name'))"
    assert.is_nil(cluster.request("GET", "/" .. index .. "/_stats/fielddata?fields=*")._all.total.fielddata.fields._id)
  end)

  it("names 10,000 ids in a clause at most", function()
    local ids = {}
    for i = 1, 10001 do ids[i] = ("%04d"):format(i) end
    assert.equal(2, select(2, ok(es:explain(query "filterBy(primaryKey(?))", { ids })):gsub('"ids"', "")))
    assert.equal(10001, ok(es:query(query "filterBy(primaryKey(?))", { ids })).total)
  end)

  it("sees no later write", function()
    local next_record, count = ok(es:each(query "require()")), 0
    cluster.request("PUT", "/" .. index .. "/_doc/late?refresh=true", { number = 0 })
    finally(function() cluster.request("DELETE", "/" .. index .. "/_doc/late?refresh=true") end)
    for _ in next_record do count = count + 1 end
    assert.equal(COUNT, count)
  end)

  it("frees its contexts when it is abandoned, also by a script that just ends", function()
    local function abandon() ok(es:each(query "require()"))() end
    abandon()
    assert.is_true(fixture.contexts(index) > 0)
    collectgarbage()
    collectgarbage()
    assert.equal(0, fixture.contexts(index))
    local script = ("for _ in require('vitrine').attach(%q):each(%q) do break end")
      :format(cluster.URL, query "require()")
    assert.same({ "", 0 }, { scratch.run(shell.LUA .. " -e " .. scratch.quote(script) .. " 2>&1") })
    assert.equal(0, fixture.contexts(index))
  end)

  it("raises if a page is lost", function()
    proxy:rules { request = "POST /_search/scroll", lose = true, times = 1 }
    assert.has_error(function() scan "require()" end)
    proxy:rules()
  end)

  it("gives the keys in a field, or in the ids", function()
    assert.equal(COUNT, #ok(es:keys(query "require()", "number")))
    assert.is_true(vitrine.bitmap { 1, 2 } == es:keys(query "require()", "list"))
    assert.is_true(vitrine.bitmap { 1009,
      1019 } == es:keys(query "filterBy(between('number', ?, 1020), equals('name', 'n9'))", "id", { 1000 }))
    assert.is_true(vitrine.bitmap { COUNT } == es:keys(query "orderBy(descending('number')), require(page(1, 1))",
      "number"))
    fails("invalid_query", { "'name' has the value", "keys run" }, es:keys(query "require()", "name"))
    fails("invalid_query", "did you mean 'number'", es:keys(query "require()", "nubmer"))
  end)

  it("is the target of a join, in batches", function()
    local stream, joined = {}, {}
    for pk = 1, 30 do
      stream[pk] = { pk = pk, attributes = { wanted = pk % 3 > 0 and { tostring(pk), COUNT + 1 } or nil } }
    end
    proxy:rules()
    for record, match in ok(vitrine.join(stream, es,
      { type = index, from = "wanted", to = "number", left = true, batch = 20,
      filter = q.not_(q.equals("name", "n1")), require = q.attributes "name" })) do
      joined[record.pk] = match and match.attributes.name or false
    end
    assert.same({ 30, false, "n2", false, "n9" }, { #joined, joined[1], joined[2], joined[3], joined[29] })
    assert.is_true(#proxy:requests() < 45)
  end)

  it("serves the example that joins reviews to products", function()
    local reviews = fixture.index { { product_id = 2, stars = 4, text = "It works great" },
      { product_id = 1, stars = 1, text = "Leaks" },
      { product_id = 3, stars = 5, text = "Works great!" }, { product_id = 999, stars = 5, text = "works great" } }
    local sh = shell.new()
    finally(function() sh:remove() end)
    sh:output "vitrine import shop examples/shop/catalog.jsonl"
    assert.matches("^%d praised products are in stock.\nridge%-3, 5 stars: Works great!\n"
      .. "ridge%-2, 4 stars: It works great\n$",
      sh:output(("vitrine run shop examples/reviews/praised.lua %s %s 'works great'"):format(cluster.URL, reviews)))
  end)
end)
