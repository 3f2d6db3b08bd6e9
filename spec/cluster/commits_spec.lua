local vitrine = require "vitrine"
local core = require "vitrine.core"
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local head = require "vitrine.cluster.head"
local notice = require "vitrine.cluster.notice"
local wait = require "vitrine.wait"

local ok, fails, move, stocks = fixture.ok, fixture.fails, fixture.move, fixture.stocks

local COMMIT = { request = "PUT .*/head", body = '"lease":false' }

local function on_commit(rule)
  rule.request, rule.body = COMMIT.request, COMMIT.body
  fixture.front:rules(rule)
end

--- Calls `interrupt` after the catalog has read the head, and before its next search.
local function before_next_search(shop, interrupt)
  local client = shop.backend.client
  function client.fetch(...)
    client.fetch = nil
    interrupt()
    return client.fetch(...)
  end
end

cluster.describe("a commit on a cluster", function()
  fixture.install()

  it("happens once if its reply is lost", function()
    local shop = fixture.bins(fixture.proxied)
    on_commit { lose = true, times = 1 }
    ok(move(shop))
    assert.same({ 9, 1 }, stocks(shop))
  end)

  it("has an unknown outcome if the cluster is then gone, and is whole or absent", function()
    local shop = fixture.bins(fixture.proxied)
    on_commit { lose = true, afterwards = { { cut = true } } }
    fails("outcome_unknown", {}, move(shop))
    assert.same({ 9, 1 }, stocks(fixture.open(fixture.url)))
    on_commit { cut = true }
    fails("outcome_unknown", {}, move(shop))
    fixture.front:rules()
    assert.same({ 9, 1 }, stocks(shop))
    ok(shop:transaction(function(tx) tx:delete("bin", 2) end, { lock_timeout = 0 }))
    assert.same({ 9 }, stocks(shop))
  end)

  it("has an unknown outcome if its reply is lost, and each repeat is turned away", function()
    local shop = fixture.bins(fixture.proxied, { timeout = 1 })
    on_commit { lose = true, afterwards = { { status = 429 } } }
    fails("outcome_unknown", {}, move(shop))
    assert.same({ 9, 1 }, stocks(fixture.open(fixture.url)))
  end)

  it("is refused to a writer that was silent past its lease", function()
    local slow, other = fixture.bins(fixture.url, { lease = 0.2 }), fixture.open(fixture.url)
    fails("conflict", "lease", move(slow, function() ok(move(other)) end))
    assert.same({ 9, 1 }, stocks(other))
  end)

  it("is refused to a writer that a locking procedure has pushed aside", function()
    local first = fixture.bins(fixture.url)
    local rude = fixture.open(fixture.url, { locking = function(lock) return lock:try() or lock:seize() end })
    fails("conflict", {}, move(first, function() ok(move(rude)) end))
    assert.same({ 9, 1 }, stocks(first))
    ok(move(first))
    assert.same({ 8, 2 }, stocks(rude))
    ok(first:check())
  end)

  it("keeps its lease for as long as it works", function()
    local shop, other = fixture.bins(fixture.url, { lease = 2 }), fixture.open(fixture.url, { lock_timeout = 0.6 })
    ok(shop:transaction(function(tx)
      for _ = 1, 4 do
        local beat = fixture.head().lease.beat
        fails("lock_timeout", "0.6 s", other:delete("bin", 1))
        tx:get("bin", 1)
        assert.equal(beat + 1, fixture.head().lease.beat)
      end
    end))
  end)

  it("can wait by the example's locking procedure", function()
    local taken = {}
    local locking = dofile("examples/locking/priority.lua") { urgent = false,
      log = function(line) taken[#taken + 1] = line end }
    local shop = fixture.bins(fixture.url, { locking = locking, lease = 30 })
    local urgent = fixture.open(fixture.url,
      { locking = dofile("examples/locking/priority.lua") { urgent = true }, lock_timeout = 0.1 })
    fails("conflict", {}, move(shop, function() ok(move(urgent)) end))
    assert.same({ 9, 1 }, stocks(shop))
    assert.equal(2, #taken)
    assert.matches("held the lock for", taken[2])
  end)

  it("keeps a unique value from a second writer", function()
    local first, second = fixture.bins(fixture.url), fixture.open(fixture.url)
    assert.equal(2, second:count("bin"))
    ok(first:upsert { type = "bin", attributes = { code = "A" } })
    fails("invalid_entity", "unique", second:upsert { type = "bin", attributes = { code = "A" } })
    assert.equal(4, second:upsert { type = "bin" })
  end)

  it("of a large import is unseen until it is whole, and leaves nothing if it fails", function()
    local shop, reader = fixture.bins(fixture.url, { bulk_bytes = 100000 }), fixture.open(fixture.url)
    local function bin(i)
      if i == 4500 then
        assert.is_true(fixture.documents() > 2000)
        assert.same({ 10, 0 }, stocks(reader))
      end
      return i == 1 and fixture.BINS[1] or { type = "bin", attributes = { code = "c" .. i % 4998, stock = 1 } }
    end
    fails("invalid_entity", { "record 5000", "unique" }, shop:import(fixture.many(5000, bin), { replace = true }))
    assert.same({ 10, 0 }, stocks(reader))
    assert.equal(2, fixture.documents())
    ok(shop:import(fixture.many(4600, bin), { replace = true }))
    assert.same({ 4599, 4599 }, { reader:count("bin"), fixture.documents() })
  end)

  describe("that is rolled back after some of it was sent", function()
    local function fail_late(shop, at_the_end)
      fails("invalid_entity", "unique", shop:transaction(function(tx)
        for i = 1, 4100 do tx:upsert { type = "bin", pk = 1 + i % 2050, attributes = { stock = -i } } end
        if at_the_end then at_the_end() end
        for pk = 1, 2 do tx:upsert { type = "bin", pk = pk, attributes = { code = "same" } } end
      end))
    end

    it("is forgotten, so that queries do not grow with each", function()
      local shop = fixture.bins(fixture.url)
      fail_late(shop, function() assert.is_true(fixture.documents() > 4000) end)
      assert.same({}, fixture.head().aborted)
      ok(shop:upsert { type = "bin", pk = 3, attributes = { stock = 5 } })
      assert.same({ 10, 0, 5 }, stocks(shop))
      assert.equal(3, fixture.documents())
      ok(shop:check())
    end)

    it("is remembered if one of its writes may still arrive", function()
      local shop = fixture.bins(fixture.proxied)
      fixture.front:rules { request = "entities/_bulk", lose = true, times = 1 }
      fail_late(shop)
      assert.equal(1, #fixture.head().aborted)
      ok(move(shop))
      assert.same({ 9, 1 }, stocks(shop))
    end)

    it("is remembered until its stamps can be removed, by any writer", function()
      local shop = fixture.bins(fixture.proxied)
      fixture.front:rules { request = "entities/_bulk", body = "remove(", status = 500 }
      fail_late(shop)
      ok(shop:upsert { type = "bin", pk = 3, attributes = { stock = 5 } })
      assert.equal(1, #fixture.head().aborted)
      assert.same({ 10, 0, 5 }, stocks(shop))
      ok(fixture.open(fixture.url):upsert { type = "bin", pk = 4, attributes = { stock = 6 } })
      assert.same({ {}, { 10, 0, 5, 6 }, 4 }, { fixture.head().aborted, stocks(shop), fixture.documents() })
    end)

    it("is forgotten once the catalog is replaced, and then its writer does not take that for a commit", function()
      local stalled, other = fixture.bins(fixture.url, { lease = 0.2 }), fixture.open(fixture.url)
      local head_swap = head.swap
      finally(function() head.swap = head_swap end)
      function head.swap(of, known, changes, request)
        if changes.commit then
          head.swap = head_swap
          ok(other:import(fixture.BINS, { replace = true }))
        end
        return head_swap(of, known, changes, request)
      end
      fails("conflict", "lost its lock", move(stalled))
      assert.same({ {}, { 10, 0 } }, { fixture.head().aborted, stocks(other) })
    end)
  end)

  describe("that the cluster is too busy for", function()
    local function leaves_no_number(rule, next_writer)
      local shop, backoff = fixture.bins(fixture.proxied), wait.backoff
      finally(function() wait.backoff = backoff end)
      function wait.backoff() return backoff(0.02) end
      fixture.front:rules(rule)
      fails("unavailable", "", move(shop))
      fixture.front:rules()
      ok(move(next_writer and fixture.open(next_writer) or shop))
      assert.same({ {}, { 9, 1 } }, { fixture.head().aborted, stocks(shop) })
      ok(shop:check())
    end

    it("leaves no number in the head if its recipe is refused", function()
      leaves_no_number({ request = "_bulk", status = 429 }, fixture.url)
    end)

    it("or its documents, and so is the rollback", function()
      leaves_no_number({ request = "entities/_bulk", status = 429 }, fixture.url)
    end)

    it("or one of its documents", function()
      leaves_no_number({ request = "entities/_bulk", edit = { '"status":%d+', '"status":429' } }, fixture.url)
    end)

    it("or everything from its commit on", function()
      leaves_no_number { request = "entities/_bulk", afterwards = { { status = 429 } } }
    end)
  end)

  it("trims old versions unasked", function()
    local shop = fixture.bins(fixture.url, { history = 3 })
    for _ = 1, 20 do ok(move(shop)) end
    assert.same({ -10, 20 }, stocks(shop))
    assert.is_true(fixture.documents() <= 2 + 2 * 6)
  end)

  it("never trims from under a query, or an export", function()
    local writer, reader = fixture.bins(fixture.url, { history = 1 }), fixture.open(fixture.url)
    local function three_moves()
      for _ = 1, 3 do ok(move(writer)) end
    end
    before_next_search(reader, three_moves)
    assert.same({ 7, 3 }, stocks(reader))
    before_next_search(reader, three_moves)
    local lines = fixture.contents(reader)
    assert.same({ 3, 4, 6 }, { #lines, vitrine.decode(lines[2]).attributes.stock,
      vitrine.decode(lines[3]).attributes.stock })
  end)

  it("is not seen by a query that has begun to read the one before", function()
    local writer, reader = fixture.bins(fixture.url), fixture.open(fixture.url)
    ok(move(writer))
    assert.same({ 9, 1 }, stocks(reader)) -- as the head has moved, the next query reads it first
    before_next_search(reader, function() ok(move(writer)) end)
    assert.same({ 9, 1 }, stocks(reader))
  end)

  describe("and the head that a client knows", function()
    --- The stocks, and in how many requests.
    local function read(shop, milliseconds)
      local count, found = fixture.round_trips(function() return stocks(shop) end, milliseconds)
      return { found, count }
    end

    it("is checked in the query's one request, and read again only when it has moved", function()
      local shop, other = fixture.bins(fixture.proxied, { shards = 3 }), fixture.open(fixture.url)
      stocks(shop)
      assert.same({ { 10, 0 }, 1 }, read(shop))
      ok(move(shop))
      assert.same({ { 9, 1 }, 1 }, read(shop))
      ok(move(other))
      assert.same({ { 8, 2 }, 3 }, read(shop))
      ok(move(other))
      assert.same({ { 7, 3 }, 2 }, read(shop))
      assert.same({ { 7, 3 }, 2 }, read(shop))
      assert.same({ { 7, 3 }, 1 }, read(shop))
    end)

    it("brings the names of referenced entities once, and again when one has changed", function()
      local function brand(pk, name) return { type = "brand", pk = pk, attributes = { name = name } } end
      local shop = fixture.with({ { schema = "brand", attributes = { name = { type = "string" } } }, brand(1, "Ridge"),
        { schema = "box", references = { brand = {} } },
        { type = "box", references = { { name = "brand", pk = 1 }, { name = "brand", pk = 2 } } } }, fixture.proxied)
      local function names()
        local found = {}
        local query = "query(entities('box'), require(references('brand', attributes())))"
        for i, reference in ipairs(ok(shop:query(query)).records[1].references) do
          found[i] = reference.entity and reference.entity.attributes.name or false
        end
        return found
      end
      names()
      ok(shop:upsert { type = "box" })
      assert.same({ 1, { "Ridge", false } }, { fixture.round_trips(names) })
      ok(shop:upsert(brand(2, "Storm")))
      assert.same({ 2, { "Ridge", "Storm" } }, { fixture.round_trips(names) })
    end)

    it("is read after a request that was slow enough to meet a trim", function()
      local shop = fixture.bins(fixture.proxied)
      stocks(shop)
      assert.same({ { 10, 0 }, 2 }, read(shop, 100))
    end)

    it("is not trimmed until a request that could still be trusted has ended", function()
      local shop, noticed_at, trimmed_at = fixture.bins(fixture.url), nil, nil
      local client = shop.backend.client
      function client.send(self, request)
        trimmed_at = request.path:find "%-%x+/_delete_by_query" and core.clock() or trimmed_at
        local status, body = getmetatable(client).send(self, request)
        noticed_at = request.path:find "entities/_bulk" and core.clock() or noticed_at
        return status, body
      end
      ok(shop:import(fixture.BINS, { replace = true }))
      assert.is_false(notice.confirms(1, (trimmed_at - noticed_at) * 1000))
    end)

    it("gives way to a commit that changes only a schema, also for a query that it would refuse", function()
      local shop, other = fixture.bins(fixture.url), fixture.open(fixture.url)
      ok(other:define { schema = "box" })
      assert.equal(0, ok(shop:query("query(entities('box'))")).total)
      shop = fixture.open(fixture.url)
      ok(other:transaction(function(tx) tx:drop_type("bin") end))
      fails("invalid_query", "bin", shop:query("query(entities('bin'))"))
    end)

    it("is still vouched for after the late notice of a writer that has lost its lease", function()
      local stalled, other = fixture.bins(fixture.url, { lease = 0.2 }), fixture.open(fixture.url)
      local client = stalled.backend.client
      function client.fetch(self, request)
        if request.path:find "entities/_bulk" then
          client.fetch = nil
          ok(move(other))
        end
        return getmetatable(client).fetch(self, request)
      end
      fails("conflict", "lost its lock", move(stalled))
      local reader = fixture.open(fixture.proxied)
      stocks(reader)
      assert.same({ { 9, 1 }, 1 }, read(reader))
    end)

    it("leaves nothing in the client's cache if it has been trimmed", function()
      local function tagged(pk) return { type = "box", pk = 1, references = { { name = "tag", pk = pk } } } end
      local writer = fixture.with({ { schema = "box", references = { tag = { faceted = true } } }, tagged(7) },
        fixture.url)
      local reader, trimmer = fixture.open(fixture.url), fixture.open(fixture.url, { history = 1 })
      for _ = 1, 3 do ok(trimmer:upsert { type = "box", pk = 1, references = tagged(7).references,
        prices = { { list = "a", currency = "EUR", with_tax = writer:info().commit } } }) end
      assert.equal(1, ok(reader:query("query(entities('box'), require(facetSummary()))")).facets[1].facets[1].count)
    end)
  end)
end)
