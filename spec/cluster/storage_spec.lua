local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local shell = require "spec.support.shell"

local ok, fails = fixture.ok, fixture.fails

cluster.describe("a catalog's indexes", function()
  fixture.install()

  it("have the shards and replicas that were asked for", function()
    fixture.bins(fixture.url, { shards = 3, replicas = 0 })
    local entities = cluster.indexes(fixture.name)[2]
    local settings = cluster.request("GET", "/" .. entities .. "/_settings")[entities].settings.index
    assert.same({ "3", "0" }, { settings.number_of_shards, settings.number_of_replicas })
  end)

  it("are not made by a read or by `create = false`", function()
    fails("not_found", fixture.url, vitrine.open(fixture.url, { create = false }))
    fails("not_found", fixture.url, vitrine.open(fixture.url, { read_only = true }))
    fails("not_found", fixture.url, vitrine.drop(fixture.url))
    assert.same({}, cluster.indexes(fixture.name))
  end)

  it("are all that a drop removes", function()
    fixture.bins(fixture.url)
    local neighbour = fixture.bins(fixture.url .. "-2")
    cluster.request("PUT", "/" .. fixture.name)
    cluster.request("PUT", "/" .. fixture.name .. ".vitrine-notes")
    ok(vitrine.drop(fixture.url))
    assert.equal(4, #cluster.indexes(fixture.name))
    assert.same({ 10, 0 }, fixture.stocks(neighbour))
  end)

  it("are not made again by a write that comes after the drop", function()
    local shop = fixture.bins(fixture.url, { lease = 0.1 })
    fails("not_found", fixture.name, fixture.move(shop, function() ok(vitrine.drop(fixture.url)) end))
    assert.same({}, cluster.indexes(fixture.name))
  end)

  it("are found again by an open handle after a drop and a new catalog", function()
    local shop = fixture.bins(fixture.url)
    assert.same({ 10, 0 }, fixture.stocks(shop))
    ok(vitrine.drop(fixture.url))
    fails("not_found", "no such catalog", shop:count("bin"))
    fixture.with({ { schema = "box" }, { type = "box" } }, fixture.url)
    assert.same({ "box" }, shop:types())
  end)

  it("are finished by the next client if their maker died halfway", function()
    fixture.front:rules { request = "op_type=create", cut = true }
    fails("unavailable", {}, vitrine.open(fixture.proxied))
    assert.same({ 10, 0 }, fixture.stocks(fixture.bins(fixture.url)))
    assert.equal(2, #cluster.indexes(fixture.name))
  end)

  it("are never another program's", function()
    cluster.request("PUT", "/" .. fixture.name .. ".vitrine/_doc/1", { note = "mine" })
    fails("invalid_file", "not a vitrine catalog", vitrine.open(fixture.url))
    fails("invalid_file", "not a vitrine catalog", vitrine.drop(fixture.url))
    assert.same({ fixture.name .. ".vitrine" }, cluster.indexes(fixture.name))
  end)

  it("are called damaged if a tree's keys are out of order", function()
    fixture.example_shop(fixture.url)
    local side = "/" .. fixture.name .. ".vitrine"
    cluster.request("POST", side .. "/_refresh")
    for _, blob in ipairs(cluster.request("GET", side .. "/_search?q=kind:blob").hits.hits) do
      blob._source.text = blob._id:find("^tree") and "fwAAAgQAAQAABggA" or blob._source.text -- the nodes 127 and 1
      cluster.request("PUT", side .. "/_doc/" .. blob._id, blob._source)
    end
    fails("storage", "damaged", fixture.open(fixture.url):query("query(entities('category'), require(parents()))"))
  end)

  it("are refused by their format version if a newer vitrine wrote them", function()
    fixture.bins(fixture.url)
    cluster.request("POST", "/" .. fixture.name .. ".vitrine/_update/head", { doc = { format = 99 } })
    fails("unsupported_format", "version 99", vitrine.open(fixture.url))
  end)

  it("take thousands of attributes and price lists", function()
    local schema, product = { schema = "product", attributes = {} }, { type = "product", attributes = {}, prices = {} }
    for i = 1, 3000 do
      schema.attributes["a" .. i] = { type = "integer", filterable = true, sortable = true }
      product.attributes["a" .. i] = i
      product.prices[i] = { id = i, list = "list-" .. i, currency = "EUR", with_tax = i, without_tax = i, tax_rate = 0 }
    end
    local shop = fixture.with({ schema, product, { type = "product", attributes = { a2999 = 1 } } }, fixture.url)
    assert.same({ 1 }, fixture.matching(shop, "equals('a2999', 2999)"))
    assert.same({ 2 }, fixture.matching(shop, "isNull('a7')"))
    assert.same({ 1 }, fixture.matching(shop,
      "priceInCurrency('EUR'), priceInPriceLists('list-2500'), priceBetween(2500, 2500)"))
    assert.same({ 2, 1 }, fixture.keys(ok(shop:query("query(entities('product'), orderBy(ascending('a2999')))"))))
  end)

  it("refuse a value that is too long for a term, by its name", function()
    fails("limit", { "'code'", "32766" },
      fixture.bins(fixture.url):upsert { type = "bin", attributes = { code = ("x"):rep(40000) } })
  end)

  it("are found damaged by `check`", function()
    local shop = fixture.bins(fixture.url)
    assert.same({ entities = 2 }, shop:check())
    local entities = "/" .. cluster.indexes(fixture.name)[2]
    cluster.request("POST", entities .. "/_update_by_query?refresh=true",
      { query = { term = { pk = 1 } }, script = { source = "ctx._source.a5 = ['stray']" } })
    cluster.request("POST", entities .. "/_delete_by_query?refresh=true", { query = { term = { pk = 2 } } })
    fails("storage", { "bin: the terms of 1", "bin: the count" }, shop:check())
  end)

  it("are named by a URL that is checked first", function()
    for _, url in ipairs { cluster.URL, cluster.URL .. "/Shop", cluster.URL .. "/a,b", cluster.URL .. "/*",
      cluster.URL .. "/_all", cluster.URL .. "/shop?pretty", "ftp://127.0.0.1/shop", "http:///shop" } do
      fails("invalid_file", {}, vitrine.drop(url))
    end
  end)

  it("serve the command line", function()
    local sh = shell.new()
    finally(function() sh:remove() end)
    sh:output("vitrine import " .. fixture.url .. " examples/shop/catalog.jsonl --shards 2")
    sh:output("vitrine import file.vitrine examples/shop/catalog.jsonl")
    for _, command in ipairs { 'query %s "$(cat examples/shop/category-page.evitaql)"', "export %s", "check %s" } do
      assert.equal(sh:output("vitrine " .. command:format("file.vitrine")),
        sh:output("vitrine " .. command:format(fixture.url)))
    end
    sh:output("vitrine drop " .. fixture.url)
    assert.same({}, cluster.indexes(fixture.name))
  end)
end)
