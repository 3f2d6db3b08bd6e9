local vitrine = require "vitrine"
local backend = require "spec.support.backend"
local fixture = require "spec.catalog.fixture"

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
end)
