local vitrine = require "vitrine"
local core = require "vitrine.core"
local cluster = require "spec.support.cluster"
local fixture = require "spec.cluster.fixture"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails, move, stocks = fixture.ok, fixture.fails, fixture.move, fixture.stocks

cluster.describe("a mirror", function()
  fixture.install()

  local path, writer
  before_each(function()
    path, writer = fixture.folder() .. "/shop.vitrine", fixture.bins(fixture.url, { history = 4 })
  end)

  local function mirror(options)
    options = options or {}
    options.mirror, options.max_lag = path, options.max_lag or 60
    return fixture.open(fixture.proxied, options)
  end

  local function stocks_in_file()
    return stocks(fixture.open(path, { read_only = true }))
  end

  local function was_asked(pattern)
    for _, entry in ipairs(fixture.front:requests()) do
      if entry.request:find(pattern) then return true end
    end
    return false
  end

  it("is filled by opening, and then answers alone", function()
    local shop = mirror()
    fixture.front:rules()
    assert.same({ 10, 0 }, stocks(shop))
    assert.same(fixture.contents(writer), fixture.contents(shop))
    assert.equal(writer:info().commit, shop:info().commit)
    assert.is_false(was_asked(""))
  end)

  it("has a client's own writes at once, whether it follows or not", function()
    for i, shop in ipairs { mirror(), mirror { follow = false } } do
      stocks(shop)
      ok(move(shop))
      assert.same({ 10 - i, i }, stocks(shop))
    end
  end)

  it("has another's writes after `max_lag`, or after `sync`", function()
    local patient, eager = mirror(), mirror { max_lag = 0.05 }
    ok(move(writer))
    assert.same({ 10, 0 }, stocks(patient))
    ok(patient:sync())
    assert.same({ 9, 1 }, stocks(patient))
    ok(move(writer))
    core.sleep(0.06)
    assert.same({ 8, 2 }, stocks(eager))
    local status = eager:status()
    assert.same({ writer:info().commit, "number" }, { status.commit, type(status.lag), status.error })
  end)

  it("leaves a query to the cluster while it is behind and may not catch up", function()
    local shop = mirror { follow = false, max_lag = 0 }
    assert.same({ 10, 0 }, stocks(shop))
    assert.same({}, shop:status())
    assert.is_true(shop:follow())
    ok(move(writer))
    assert.same({ { 9, 1 }, { 10, 0 } }, { stocks(shop), stocks_in_file() })
  end)

  it("is sent only what has changed", function()
    ok(writer:import(fixture.many(1500, function() return { type = "bin", attributes = { stock = 5 } } end)))
    local shop = mirror()
    ok(writer:transaction(function(tx)
      tx:delete("bin", 3)
      tx:upsert { type = "bin", pk = 1, attributes = { stock = 7, row = "new" } }
      tx:define { schema = "box" }
    end))
    fixture.front:rules()
    ok(shop:sync())
    assert.is_false(was_asked("POST /_search/scroll"))
    assert.same(fixture.contents(writer), fixture.contents(shop))
  end)

  it("answers while the cluster is away, also after a restart, and writes fail", function()
    mirror():close()
    fixture.front:rules { cut = true }
    local shop = mirror { max_lag = 0 }
    assert.same({ 10, 0 }, stocks(shop))
    assert.matches(fixture.front.url, shop:status().error, 1, true)
    fails("unavailable", {}, move(shop))
    fails("unavailable", {}, shop:sync())
    core.sleep(0.02)
    fails("unavailable", "stale", mirror { max_lag = 0, max_stale = 0.01 }:count("bin"))
    ok(move(writer))
    fixture.front:rules()
    assert.same({ 9, 1 }, stocks(shop))
    assert.is_nil(shop:status().error)
  end)

  local function count_of(pattern)
    local count = 0
    for _, entry in ipairs(fixture.front:requests()) do count = count + (entry.request:find(pattern) and 1 or 0) end
    return count
  end

  for _, follows in ipairs { true, false } do
    it("answers at once while the cluster refuses searches, with follow = " .. tostring(follows), function()
      mirror():close()
      local shop = mirror { max_lag = 0, follow = follows }
      ok(move(writer))
      fixture.front:rules { request = "search", status = 429 }
      assert.same({ 10, 0 }, stocks(shop))
      assert.equal(1, count_of "search")
      assert.matches("429", shop:status().error)
      assert.same({ 10, 0 }, stocks(mirror { max_lag = 0, follow = follows }))
      fails("unavailable", "stale", mirror { max_lag = 0, max_stale = 0, follow = follows, timeout = 0.1 }:count "bin")
    end)
  end

  it("follows a cluster that is slower than reads can bear, and they do not ask it", function()
    mirror():close()
    local follower, shop = mirror { follow = false, max_lag = 0 }, mirror { follow = false, max_lag = 0 }
    follower.backend.follower.patience = 0.05 -- in place of two seconds
    ok(move(writer))
    fixture.front:rules { delay = 0.06 }
    assert.is_true(follower:follow())
    fixture.front:rules { delay = 0.06 }
    assert.same({ 9, 1 }, stocks(shop))
    assert.is_false(was_asked(""))
    ok(move(writer))
    assert.is_true(follower:sync())
    assert.same({ 8, 2 }, stocks(shop))
  end)

  it("says who answered", function()
    local answered_by = {}
    local shop = mirror { follow = false, max_lag = 0,
      on_query = function(event) answered_by[#answered_by + 1] = event.answered_by end }
    stocks(shop)
    ok(shop:sync())
    stocks(shop)
    assert.same({ "cluster", "mirror" }, answered_by)
  end)

  it("does not hide that its credentials were revoked", function()
    local shop = mirror { max_lag = 0 }
    fixture.front:rules { demand = "Basic eDp5" }
    fails("unauthorized", {}, shop:count("bin"))
  end)

  it("is not made while the cluster is away, or has no such catalog", function()
    fails("not_found", {}, vitrine.open(fixture.url .. "-2", { mirror = path, create = false }))
    fixture.front:rules { cut = true }
    fails("unavailable", {}, vitrine.open(fixture.proxied, { mirror = path }))
    assert.is_nil(io.open(path))
  end)

  it("has one follower, and another when that is gone", function()
    local first, second = mirror { follow = false }, mirror { follow = false }
    assert.same({ true, false }, { first:follow(), second:follow() })
    fixture.front:rules()
    assert.same({ 10, 0 }, stocks(second))
    assert.is_false(was_asked(""))
    first:close()
    assert.is_true(second:follow())
  end)

  for case, upset in pairs {
    ["the log was trimmed past it"] = function()
      for _ = 1, 10 do ok(move(writer)) end
    end,
    ["the catalog was replaced"] = function() ok(writer:import(fixture.EXAMPLE_SHOP, { replace = true })) end,
    ["the catalog was dropped and made again"] = function()
      ok(vitrine.drop(fixture.url))
      ok(move(fixture.bins(fixture.url)))
    end,
    ["the cluster was restored to another history"] = function()
      ok(writer:delete("bin", 1))
      local index = "/" .. fixture.name .. ".vitrine"
      cluster.request("POST", index .. "/_update/recipe-1-1", { doc = { token = "another" } })
      cluster.request("POST", "/" .. cluster.indexes(fixture.name)[2] .. "/_delete_by_query?refresh=true",
        { query = { term = { pk = 1 } } })
    end,
  } do
    it("copies afresh if " .. case .. ", and keeps the old copy until then", function()
      local shop = mirror()
      upset()
      fixture.front:rules { request = "scroll=", cut = true }
      fails("unavailable", {}, shop:sync())
      assert.same({ 10, 0 }, stocks_in_file())
      fixture.front:rules()
      ok(shop:sync())
      assert.same(fixture.contents(writer), fixture.contents(fixture.open(path)))
    end)
  end

  it("is never a catalog of its own, another's mirror, or some other file", function()
    local folder = fixture.folder()
    fixture.open(folder .. "/empty"):close()
    fixture.bins(folder .. "/own"):close()
    fixture.bins(fixture.url .. "-2", { mirror = folder .. "/other" }):close()
    scratch.write(folder .. "/text", "notes\n")
    for name, cause in pairs { empty = "of its own", own = "of its own", other = fixture.url .. "-2",
      text = "not a vitrine" } do
      local before = scratch.read(folder .. "/" .. name)
      fails("invalid_file", cause, vitrine.open(fixture.url, { mirror = folder .. "/" .. name }))
      fails("invalid_file", cause, vitrine.drop(fixture.url, { mirror = folder .. "/" .. name }))
      assert.is_true(before == scratch.read(folder .. "/" .. name))
    end
  end)

  it("is known under another address of its cluster", function()
    mirror():close()
    assert.same({ 10, 0 }, stocks(fixture.open(fixture.url, { mirror = path })))
  end)

  it("cannot be written to as a file", function()
    mirror()
    fails("read_only", fixture.proxied, move(fixture.open(path)))
    fails("invalid_file", "only a catalog on a cluster", vitrine.open(path .. "2", { mirror = path }))
  end)

  it("is followed by `vitrine follow`", function()
    local sh = shell.new()
    finally(function() sh:remove() end)
    sh:write("move.lua", "assert((...):delete('bin', 1))")
    local printed = sh:output(([[
      vitrine follow %s m.vitrine --every 0.05 >log & daemon=$!
      await() { for _ in $(seq 400); do grep -q "$1" log && return; sleep 0.05; done; }
      await 'at commit 1'; vitrine run --mirror other.vitrine %s move.lua; await 'at commit 2'
      kill $daemon; cat log; vitrine info m.vitrine]]):format(fixture.url, fixture.url))
    assert.matches("at commit 1\n.*at commit 2\n.*bin +1\n", printed)
  end)
end)
