-- Each catalog that a release has stored opens whole, answers as it did, and takes writes. record.lua keeps them.
local vitrine = require "vitrine"
local testing = require "vitrine.testing"
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local front = require "spec.support.front.init"
local painless = require "vitrine.cluster.painless"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok = fixture.ok

local FORMAT = require("vitrine.cluster.indexes").FORMAT

local function unpacked(path)
  local text, status = scratch.run("gzip -dc spec/formats/" .. path)
  assert.equal(0, status, "there is no " .. path .. "; `make keep-format` makes it")
  return text
end

local function assert_answers(shop, kept)
  assert.is_true(#kept.answers >= 150)
  testing.at(kept.now, function()
    for _, answer in ipairs(kept.answers) do
      local response = ok(shop:query(answer.query))
      if response.search then response.search.outdated = nil end -- this machine may have another ICU or Snowball
      assert.same(answer.response, response, answer.query)
    end
  end)
end

local function assert_is_whole(shop, kept)
  local lines = {}
  ok(shop:export(function(line) lines[#lines + 1] = line end))
  assert.same(kept.lines, lines)
  ok(shop:check())
  assert_answers(shop, kept)
  local count = shop:count("product")
  ok(shop:update("product", ok(shop:query("query(entities('product'))")).records[1].pk, function(product)
    product.prices = {}
  end))
  ok(shop:upsert { type = "product", pk = 123456789 })
  assert.equal(count + 1, shop:count("product"))
  ok(shop:check())
end

--- Queries that need what format 1 did not index, for each currency and pair of lists.
local function sales_in(shop)
  local currencies, lists, queries = {}, {}, {}
  for product in shop:each "query(entities('product'), require(prices(ALL)))" do
    for _, price in ipairs(product.prices) do
      currencies[price.currency], lists[price.list] = true, true
    end
  end
  for currency in pairs(currencies) do
    for list in pairs(lists) do
      for reference in pairs(lists) do
        queries[#queries + 1] = ([[query(entities('product'), filterBy(priceInCurrency('%s'), priceValidIn(),
          priceInPriceLists('%s')), orderBy(discountDescending()),
          require(referencePrice('%s'), count('sale', discountAtLeast(0)), freshness()))]])
          :format(currency, list, reference)
      end
    end
  end
  return queries
end

--- Asks those of a catalog, and of a new file with the same `lines`.
local function assert_sells_as_new(shop, lines, queries)
  local file, on_sale = testing.catalog(), 0
  ok(file:import(scratch.write(fixture.folder() .. "/kept.jsonl", table.concat(lines))))
  testing.at("2024-01-01T00:00:00Z", function()
    for _, query in ipairs(queries) do
      local expected, answer = ok(file:query(query)), ok(shop:query(query))
      if answer.freshness then
        expected.freshness.tag, answer.freshness.tag = nil, nil
      end
      on_sale = on_sale + answer.counts.sale
      assert.same(expected, answer, query)
    end
  end)
  assert.is_true(on_sale > 0)
end

after_each(fixture.clean_up)

describe("a file", function()
  --- Returns what was kept with it, and its path.
  local function restored(version)
    return vitrine.decode(unpacked(("file-%d.json.gz"):format(version))),
      scratch.write(fixture.folder() .. "/kept", unpacked(("file-%d.vitrine.gz"):format(version)))
  end

  it("of each format version so far", function()
    for version = 1, testing.catalog():info().format_version do
      local kept, path = restored(version)
      assert_is_whole(fixture.open(path), kept)
    end
  end)

  it("of format 1 answers sales as it is, and freshness after `vitrine upgrade`", function()
    local kept, path = restored(1)
    local shop, bytes = fixture.open(path, { read_only = true }), scratch.read(path)
    local queries, timeless = sales_in(shop), {}
    for i, query in ipairs(queries) do
      timeless[i] = query:gsub(", freshness%(%)", "")
    end
    assert_sells_as_new(shop, kept.lines, timeless)
    fixture.fails("unsupported_format", "vitrine upgrade", shop:query(queries[1]))
    assert.is_true(bytes == scratch.read(path))

    local sh = shell.new()
    finally(function() sh:remove() end)
    assert.equal("Upgraded the catalog from format 1 to 2.\n", sh:output("vitrine upgrade " .. scratch.quote(path)))
    local commit = shop:info().commit
    assert.equal("The catalog has format 2 already.\n", sh:output("vitrine upgrade " .. scratch.quote(path)))
    assert.equal(commit, shop:info().commit)
    assert_sells_as_new(shop, kept.lines, queries)
    assert_is_whole(fixture.open(path), kept)
  end)

  it("of format 1 stays as it is if a write changes nothing, or fails", function()
    local kept, path = restored(1)
    local shop = fixture.open(path)
    assert.is_false(shop:delete("product", 987654321))
    assert.is_nil(shop:transaction(function(tx)
      tx:import { { type = "product", pk = 123456789 } }
      tx:upsert { type = "product", pk = -1 }
    end))
    assert.equal(1, shop:info().format_version)
    assert_is_whole(shop, kept)
    assert.equal(2, shop:info().format_version)
  end)
end)

cluster.describe("a cluster's documents", function()
  local function restore(index)
    local definition = { mappings = index.mappings, aliases = index.aliases, settings = { number_of_shards = 2 } }
    assert.is_true(cluster.request("PUT", "/" .. index.name, definition).acknowledged)
    local lines = {}
    for i, document in ipairs(index.documents) do
      lines[i] = vitrine.encode { index = { _id = document.id } } .. "\n" .. vitrine.encode(document.source) .. "\n"
    end
    assert.is_false(cluster.request("POST", "/" .. index.name .. "/_bulk?refresh", table.concat(lines)).errors)
  end

  --- Returns what was kept with it, and its URL.
  local function restored(version)
    local text, name = unpacked(("cluster-%d.json.gz"):format(version)), cluster.name()
    local kept = vitrine.decode((text:gsub("spec%-%x+", name)))
    for _, index in ipairs(kept.indexes) do
      restore(index)
    end
    return kept, cluster.URL .. "/" .. name
  end

  it("of each format version so far", function()
    for version = 1, FORMAT do
      local kept, url = restored(version)
      local shop = fixture.open(url, { create = false })
      assert_is_whole(shop, kept)
      assert.equal(FORMAT, shop:info().format_version)
    end
  end)

  describe("of format 1", function()
    local proxy

    lazy_setup(function() proxy = front.new(cluster.URL) end)
    lazy_teardown(function() proxy:remove() end)

    it("refuse what needs format 2, and after an upgrade answer it as a file does", function()
      local kept, url = restored(1)
      local shop = fixture.open(url)
      local queries = sales_in(shop)
      local _, message, code = shop:query(queries[1])
      assert.equal("unsupported_format", code)
      assert.matches("vitrine upgrade", message)

      ok(shop:upgrade())
      local commit = shop:info().commit
      assert_sells_as_new(shop, kept.lines, queries)
      ok(shop:upgrade())
      assert.equal(commit, shop:info().commit)
      assert_is_whole(shop, kept)
    end)

    it("stay as they are if a write changes nothing, fails, or is cut off before its commit", function()
      local kept, url = restored(1)
      local shop = fixture.open(proxy.url .. url:match("/[^/]*$"), { timeout = 1, lease = 1 })
      assert.is_false(shop:delete("product", 987654321))
      proxy:rules { request = "entities/_bulk", times = 1, afterwards = { { request = "^PUT", cut = true } } }
      assert.is_nil(shop:upgrade())
      proxy:rules()
      assert.equal(1, shop:info().format_version)
      assert_is_whole(shop, kept)
    end)

    it("answer a user who may only read, and so cannot store today's scripts", function()
      local kept, url = restored(1)
      local prefix = painless.prefix
      finally(function() painless.prefix = prefix end)
      painless.prefix = "vitrine-unstored-"
      proxy:rules { request = "^PUT", status = 403, reply = '{"error":{"type":"security_exception"}}' }
      assert_answers(fixture.open(proxy.url .. url:match("/[^/]*$"), { read_only = true }), kept)
    end)

    -- The release of format 1 made this mirror of them. Only the catalog's name is changed, which is of one length.
    it("are followed by the mirror that was made of them", function()
      local kept, url = restored(1)
      local bytes = unpacked("mirror-1.vitrine.gz"):gsub("spec%-" .. ("%x"):rep(16), url:match("[^/]*$"))
      local mirror = fixture.open(url, { mirror = scratch.write(fixture.folder() .. "/mirror", bytes), max_lag = 60 })
      assert.equal(1, mirror:info().format_version)
      assert_is_whole(mirror, kept)
      assert.equal(FORMAT, mirror:info().format_version)
      local query = "query(entities('product'), require(page(1, 100), attributes(), prices(ALL), freshness()))"
      assert.same(ok(fixture.open(url):query(query)), ok(mirror:query(query)))
    end)
  end)
end)
