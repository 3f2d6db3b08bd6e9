local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local front = require "spec.support.front.init"
local shell = require "spec.support.shell"

local ok, fails = fixture.ok, fixture.fails

local BASIC = "Basic c2hvcDpzM2NyM3RAOi8=" -- shop:s3cr3t@:/

local function count_of(pattern)
  local count = 0
  for _, entry in ipairs(fixture.front:requests()) do
    count = count + (entry.request:find(pattern) and 1 or 0)
  end
  return count
end

local function with_credentials(url, credentials)
  return (url:gsub("//", function() return "//" .. credentials .. "@" end))
end

cluster.describe("the way to a cluster", function()
  fixture.install()

  it("keeps its connection, and compresses unless told not to", function()
    fixture.example_shop(fixture.proxied)
    local requests, compressed = fixture.front:requests(), 0
    for _, entry in ipairs(requests) do
      assert.same({ requests[1].connection, "gzip" }, { entry.connection, entry.accepts })
      compressed = compressed + (entry.encoding == "gzip" and 1 or 0)
    end
    assert.is_true(compressed > 0)
    fixture.front:rules()
    ok(fixture.open(fixture.proxied, { gzip = false }):import(fixture.EXAMPLE_SHOP))
    for _, entry in ipairs(fixture.front:requests()) do assert.is_nil(entry.encoding or entry.accepts) end
  end)

  it("ends a query at its timeout, through all repeats, and tells the nodes", function()
    local shop, query = fixture.bins(fixture.proxied, { timeout = 600 }), "query(entities('bin'))"
    for _, rule in ipairs { { status = 429 }, { request = "_msearch", status = 503 }, { delay = 20 } } do
      fixture.front:rules(rule)
      fails("timeout", "past its timeout", shop:query(query, nil, { timeout = 0.1 }))
    end
    fixture.front:rules { body = '"timeout":"', name = "told" }
    assert.equal(2, ok(shop:query(query, nil, { timeout = 60 })).total)
    assert.equal(1, fixture.front:counts().told)
  end)

  it("fetches many entities of a transaction in one request", function()
    local shop, keys = fixture.bins(fixture.proxied), {}
    ok(shop:import(fixture.many(200, function(i) return { type = "bin", pk = i, attributes = { stock = i } } end)))
    for i = 1, 201 do keys[i] = i end
    ok(shop:transaction(function(tx)
      fixture.front:rules()
      tx:prefetch("bin", keys)
      for pk = 1, 200 do tx:update("bin", pk, function(bin) bin.attributes.stock = bin.attributes.stock + 1 end) end
      assert.is_nil(tx:get("bin", 201))
      assert.equal(1, count_of "search")
    end))
    assert.equal(201, shop:get("bin", 200).attributes.stock)
  end)

  it("goes through the environment's proxy, which a failure names, but not to loopback", function()
    fixture.bins(fixture.url)
    local sh = shell.new()
    finally(function() sh:remove() end)
    local info = ("no_proxy= NO_PROXY= http_proxy=%s vitrine info "):format(with_credentials(fixture.front.url, "a:s3"))
    fixture.front:rules { cut = true }
    assert.matches("bin +2", sh:output(info .. fixture.url))
    local far = "http://cluster.invalid/" .. fixture.name -- which only the proxy is told
    assert.matches("through the proxy " .. fixture.front.url .. " of http_proxy", sh:run(info .. far).stderr, 1, true)
    fixture.front:rules()
    assert.matches("bin +2", sh:output(info .. far))
  end)

  it("verifies a certificate", function()
    local url = fixture.front.tls_url .. "/" .. fixture.name
    fails("unavailable", { fixture.front.tls_url, "certificate" }, vitrine.open(url))
    assert.same({ 10, 0 }, fixture.stocks(fixture.bins(url, { ca_file = fixture.front.ca_file })))
  end)

  it("takes a password from the options, the URL or the environment", function()
    fixture.front:rules { demand = BASIC }
    fixture.bins(fixture.proxied, { username = "shop", password = "s3cr3t@:/" })
    for _, credentials in ipairs { "shop:s3cr3t%40%3A%2F", "shop:s3cr3t@:/" } do
      local shop = fixture.open(with_credentials(fixture.proxied, credentials))
      assert.same({ fixture.proxied, "catalog " .. fixture.proxied }, { shop:info().location, tostring(shop) })
    end
    local sh = shell.new()
    finally(function() sh:remove() end)
    assert.matches("bin", sh:output("VITRINE_USERNAME=shop VITRINE_PASSWORD=s3cr3t@:/ vitrine info "
      .. fixture.proxied))
  end)

  it("takes an API key, but not one that would add a header", function()
    fixture.front:rules { demand = "ApiKey a2V5" }
    fixture.bins(fixture.proxied, { api_key = "a2V5" })
    fails("unauthorized", "line break", vitrine.open(fixture.proxied, { api_key = "a2V5\r\nX-Other: 1" }))
  end)

  it("never shows the password", function()
    fixture.front:rules { demand = BASIC }
    local url = with_credentials(fixture.proxied, "shop:hunter2")
    fails("unauthorized", { fixture.front.url, "401" }, vitrine.open(url))
    for _, wrong in ipairs { url, url .. "?x", url .. "/Shop", url:gsub("^http", "ftp"), (url:gsub("/[^/]*$", "")) } do
      assert.not_matches("hunter2", (select(2, vitrine.open(wrong))))
    end
  end)

  it("goes to another host when one is down, and names the last when all are", function()
    local other = front.new(cluster.URL)
    finally(function() other:remove() end)
    local shop = fixture.bins(other.url .. "/" .. fixture.name, { hosts = { fixture.front.url } })
    other:stop()
    ok(fixture.move(shop))
    assert.same({ 9, 1 }, fixture.stocks(shop))
    fixture.front:rules { cut = true }
    fails("unavailable", "http://127.0.0.1:", shop:get("bin", 1))
  end)

  it("finds the cluster's other nodes if it may", function()
    local shop, stranded = fixture.bins(fixture.proxied, { discover = true }), fixture.open(fixture.proxied)
    fixture.front:rules { cut = true }
    assert.same({ 10, 0 }, fixture.stocks(shop))
    fails("unavailable", fixture.front.url, stranded:get("bin", 1))
  end)

  it("gives up on a slow cluster", function()
    local shop = fixture.bins(fixture.url) and fixture.open(fixture.proxied, { timeout = 2 })
    fixture.front:rules { delay = 4 }
    fails("unavailable", { fixture.front.url, "timed out" }, shop:get("bin", 1))
  end)

  it("waits out 429 and 503, of a request or of one item", function()
    local shop = fixture.bins(fixture.proxied)
    fixture.front:rules({ status = 429, times = 3 }, { request = "_bulk", status = 503, times = 2 },
      { request = "entities/_bulk", edit = { '"status":201', '"status":429' }, times = 1 })
    ok(fixture.move(shop))
    assert.same({ 9, 1 }, fixture.stocks(shop))
    assert.equal(2, count_of("entities/_bulk"))
  end)

  it("writes nothing if one item of a bulk request fails", function()
    local shop = fixture.bins(fixture.proxied)
    fixture.front:rules { request = "entities/_bulk", times = 1,
      edit = { '"status":201', '"status":400,"error":{"type":"odd_exception","reason":"no"}' } }
    fails("unavailable", "odd_exception", fixture.move(shop))
    assert.same({ 10, 0 }, fixture.stocks(shop))
  end)

  it("never gives a short result", function()
    local shop = fixture.bins(fixture.proxied)
    for cause, edit in pairs {
      ["only 0 of 1 shards"] = { '"successful":1', '"successful":0' },
      ["timed out"] = { '"timed_out":false', '"timed_out":true' },
      ["lacks some of its hits"] = { '"hits":%b[]', '"hits":[]' },
      ["lacks some of the searches"] = { '"responses":%b[]', '"responses":[]' },
      [fixture.front.url] = { '"hits".*', "" },
    } do
      fixture.front:rules { request = "_msearch", edit = edit }
      fails("unavailable", cause, shop:query("query(entities('bin'))"))
    end
  end)

  it("does not repeat a page of an export, which would skip it", function()
    local shop = fixture.bins(fixture.proxied)
    ok(shop:import(fixture.many(1500, function() return { type = "bin" } end)))
    fixture.front:rules { request = "POST /_search/scroll", lose = true, times = 1 }
    fails("unavailable", {}, shop:export(function() end))
  end)

  it("refuses a server that is too old, or none", function()
    for name, reply in pairs {
      ["Elasticsearch 7.10.2 is too old"] = '{"version":{"number":"7.10.2","lucene_version":"8.7.0"}}',
      ["OpenSearch 1.3.0 is too old"] =
        '{"version":{"distribution":"opensearch","number":"1.3.0","lucene_version":"8.10.1"}}',
      ["not that of Elasticsearch or OpenSearch"] = "<html>Welcome</html>",
    } do
      fixture.front:rules { request = "^GET /$", status = 200, reply = reply }
      fails("unavailable", name, vitrine.open(fixture.proxied))
    end
  end)

  it("sends Elasticsearch no setting that only OpenSearch has", function()
    fixture.front:rules({ request = "^GET /$", status = 200, reply = '{"version":{"number":"8.15.0"}}' },
      { body = "replication.type", status = 400 })
    assert.same({ 10, 0 }, fixture.stocks(fixture.bins(fixture.proxied)))
  end)
end)
