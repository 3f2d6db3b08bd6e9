local vitrine = require "vitrine"
local backend = require "spec.support.backend"
local fixture = require "spec.catalog.fixture"
local shell = require "spec.support.shell"

local ok, fails, q = fixture.ok, fixture.fails, vitrine.query

after_each(fixture.clean_up)

describe("on_query", function()
  it("is told each query's text, time, total or failure, and who answered", function()
    local events = {}
    local shop = fixture.open(nil, { on_query = function(event) events[#events + 1] = event end })
    ok(shop:import(fixture.EXAMPLE_SHOP))
    local by_key, parameters = "query(entities('brand'), filterBy(primaryKey(?)))", { { 1, 2 } }
    assert.equal(2, ok(shop:query(by_key, parameters)).total)
    ok(shop:query_json(q.query(q.entities "brand")))
    ok(shop:explain(by_key, parameters))
    fails("invalid_query", "bradn", shop:query "query(entities('bradn'))")
    for _, event in ipairs(events) do
      assert.is_true(event.seconds > 0)
      assert.equal(backend.ANSWERED_BY, event.answered_by)
      event.seconds, event.answered_by = nil, nil
    end
    assert.same({
      { call = "query", text = by_key, parameters = parameters, total = 2 },
      { call = "query_json", text = "query(entities('brand'))", total = 6 },
      { call = "explain", text = by_key, parameters = parameters },
      { call = "query", text = "query(entities('bradn'))", code = "invalid_query", message = events[4].message },
    }, events)
  end)

  it("is told what was searched for, from which the example lists the texts that found nothing", function()
    local watch, searches = dofile("examples/monitoring/monitor.lua").new { slow = math.huge }, {}
    local shop = fixture.open(nil, { on_query = function(event)
      searches[#searches + 1] = event.search or false
      watch.on_query(event)
    end })
    ok(shop:import(fixture.EXAMPLE_SHOP))
    local search = "query(entities('product'), filterBy(and(language('en-US'), search(?))))"
    assert.is_nil(ok(shop:query(search, { "Yurt" })).search.text)
    for _, text in ipairs { "tent", "zither", " zither", "?" } do ok(shop:query_json(search, { text })) end
    assert.same({ text = "Yurt", complete = 0, ignored = { "yurt" } }, searches[1])
    assert.same({ "tent", false }, { searches[2].text, searches[5] })
    assert.same({ { text = "zither", count = 2 }, { text = "yurt", count = 1 } }, watch.misses(5))
  end)
end)

describe("a query that would take minutes #file", function()
  local SLOW = "query(entities('note'), filterBy(like('text', '%" .. ("a_"):rep(20000) .. "b%')))"

  local location
  before_each(function()
    local records = { { schema = "note", attributes = { text = { type = "string", filterable = true } } } }
    for pk = 1, 50 do records[pk + 1] = { type = "note", attributes = { text = ("a"):rep(100000 + pk) } } end
    location = fixture.location()
    fixture.with(records, location)
  end)

  it("ends at its timeout, or at the catalog's, and the next is answered", function()
    local shop = fixture.open(location, { query_timeout = 0.01 })
    for _, call in ipairs { "query", "query_json", "explain" } do
      fails("timeout", "past its timeout", shop[call](shop, SLOW))
      fails("timeout", "past its timeout", shop[call](shop, SLOW, nil, { timeout = 0.001 }))
    end
    assert.equal(50, ok(shop:query("query(entities('note'))", nil, { timeout = 60 })).total)
    assert.error_matches(function() shop:query(SLOW, nil, { timeout = 0 }) end, "more than 0 expected")
  end)

  it("ends on Ctrl-C", function()
    local script = ([[local shop = require("vitrine").open(%q)
      os.execute("(sleep 0.2; kill -INT $PPID) &")
      shop:query(io.read())]]):format(location)
    local sh = shell.new()
    finally(function() sh:remove() end)
    local command = "timeout -s KILL 20 " .. shell.LUA .. " " .. sh:write("slow", script)
    assert.matches("interrupted!", sh:run(command, SLOW).stderr)
  end)
end)
