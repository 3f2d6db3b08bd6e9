local Trial = require "spec.support.random.trial"
local backend = require "spec.support.backend"
local fixture = require "spec.catalog.fixture"
local phrasing = require "spec.support.random.phrasing"
local queries = require "spec.support.random.queries"
local vitrine = require "vitrine"

local lazy, ok, fails = vitrine.lazy, fixture.ok, fixture.fails
local unpack = table.unpack or unpack -- luacheck: ignore

after_each(fixture.clean_up)

local function is_part(value)
  return getmetatable(value) == "vitrine.Part"
end

local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not is_same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

local function first(next_row, rows, start)
  return next_row(rows, start)
end

local function check(expected, actual, how)
  if not is_same(expected, actual) then assert.same(expected, actual, how) end
end

--- Each way to read a part gives what the table has.
local function compare(dice, expected, part)
  if not is_part(part) then return check(expected, part, "a value") end
  check(#expected, #part, "#")
  local keys, paths, steps = {}, { "", "missing", "1" }, { {}, { "missing" }, { 1 } }
  for key, value in lazy.each(part) do
    keys[key] = true
    compare(dice, expected[key], value)
    check(expected[key], lazy.plain(part[key]), "[]")
    local taken, below = {}, expected[key]
    while type(below) == "table" and next(below) and not getmetatable(below) and #paths < 30 do
      local names = {}
      for name in pairs(below) do names[#names + 1] = name end
      table.sort(names)
      local name = dice:pick(names)
      if tostring(name):find(".", 1, true) or name == "" then break end
      taken[#taken + 1], below = name, below[name]
      paths[#paths + 1], steps[#steps + 1] = table.concat(taken, "."), { unpack(taken) }
    end
  end
  for key in pairs(expected) do check(true, keys[key], key) end

  local next_row, rows, key = lazy.each(part, unpack(paths))
  for _ in pairs(keys) do
    local row = { next_row(rows, key) }
    key = row[1]
    local got = is_part(part[key]) and { lazy.get(part[key], unpack(paths)) }
    for i, path in ipairs(paths) do
      local value = expected[row[1]]
      for _, step in ipairs(steps[i]) do
        if type(value) == "table" and getmetatable(value) ~= getmetatable(vitrine.decimal "1") then
          value = value[step]
        else
          value = nil
        end
      end
      check(value, lazy.plain(row[i + 1]), path)
      if got then check(value, lazy.plain(got[i]), path) end
    end
  end
  check(nil, (next_row(rows, key)), "the end")
end

describe("a lazy response", function()
  it("has what `query` gives, for random queries", function()
    local trial = Trial.new(tonumber(os.getenv "VITRINE_SEED") or 1, { products = 25, categories = 8 })
    finally(function()
      trial:close()
      backend.clean()
    end)
    trial:stock()
    local records = 0
    for _ = 1, backend.IS_FILE and 80 or 15 do
      local tree
      repeat
        tree = queries.new(trial.shop, trial.model)
      until not phrasing.text(tree):find("random()", 1, true) -- which has no one answer
      local _, query, parameters = phrasing.any(trial.dice, tree)
      local expected = { trial.catalog:query(query, parameters) }
      local response = { trial.catalog:query_lazy(query, parameters) }
      if expected[1] then
        check(expected[1], lazy.plain(response[1]), "plain")
        check(trial.catalog:query_json(query, parameters), lazy.json(response[1]), "json")
        compare(trial.dice, expected[1], response[1])
        records = records + #expected[1].records
      else
        assert.same(expected, response)
      end
    end
    assert.is_true(records > 0)
  end)

  local WHOLE = "query(entities('thing'), require(attributes(), associatedData()))"
  local THING = {
    type = "thing", pk = 1, attributes = { big = 2 ^ 53 - 1, small = -2 ^ 31, sizes = { 1, 2, 3 }, on = false },
    associated_data = { photos = { { url = "a.jpg" }, { url = 'b"c.jpg' } }, none = vitrine.array {}, half = 0.5,
      quoted = 'a\n"b"', plain = "", ["a.b"] = { empty = vitrine.null } },
  }

  local function things()
    local location = backend.location()
    local shop = fixture.open(location)
    ok(shop:define { schema = "thing", attributes = { big = { type = "integer" }, small = { type = "integer" },
      sizes = { type = "integer", array = true }, on = { type = "boolean" } } })
    ok(shop:upsert(THING))
    return shop, location
  end

  it("gives associated data as plain values, and follows a path into them", function()
    local record = ok(things():query_lazy(WHOLE)).records[1]
    for name, value in pairs(THING.associated_data) do assert.same(value, record.associated_data[name]) end
    assert.equal("[]", vitrine.encode(record.associated_data.none))
    assert.same({ 'b"c.jpg', [4] = 2 ^ 53 - 1, [5] = -2 ^ 31, [6] = false, [7] = 3 },
      { lazy.get(record, "associated_data.photos.2.url", "associated_data.photos.3.url", "associated_data.half.x",
        "attributes.big", "attributes.small", "attributes.on", "attributes.sizes.3") })
  end)

  it("has nil for what it lacks", function()
    local response = ok(things():query_lazy(WHOLE))
    local sizes = response.records[1].attributes.sizes
    assert.same({}, { sizes[0], sizes[4], sizes[-1], sizes[1.5], sizes[0 / 0], sizes[2 ^ 40], sizes.n, sizes["1"],
      response[1], response[true], response.tota, response[""] })
    assert.same({ 3, 1, 2 }, { sizes[3], sizes[1], sizes[2] })
    assert.same({}, { lazy.get(response, "total.x", "records.0", "records.x", "records.99999999999", ".", "page.") })
    assert.same({}, { lazy.get(nil, "a", "") })
    assert.same({}, { first(lazy.each(response.facets, "pk")) })
    assert.is_true(response.records[1] == lazy.get(response, "records.1") and response ~= response.page)
  end)

  it("outlives its commit, its catalog and the parts around it", function()
    local shop, location = things()
    local attributes = ok(shop:query_lazy(WHOLE)).records[1].attributes
    local _, sizes = first(lazy.each(ok(shop:query_lazy(WHOLE)).records, "attributes.sizes"))
    ok(shop:delete("thing", 1))
    for _ = 1, 5 do
      assert.equal(0, ok(shop:query_lazy(WHOLE)).total)
      collectgarbage()
    end
    shop:close()
    ok(vitrine.drop(location))
    collectgarbage()
    collectgarbage()
    assert.same(THING.attributes, lazy.plain(attributes))
    assert.same({ 1, 2, 3 }, lazy.plain(sizes))
  end)

  it("is freed with its last part", function()
    local shop = things()
    ok(shop:upsert { type = "thing", pk = 2, associated_data = { plain = ("x"):rep(500000) } })
    local function kilobytes()
      collectgarbage()
      collectgarbage()
      return collectgarbage "count"
    end
    local held = { ok(shop:query_lazy(WHOLE)).page }
    local with_part = kilobytes()
    held[1] = nil
    assert.is_true(with_part - kilobytes() > 400 and not held[1])
  end)

  it("fails as `query` does, and raises on misuse", function()
    local shop = things()
    fails("invalid_query", "unknown entity type 'thin'", shop:query_lazy "query(entities('thin'))")
    local response = ok(shop:query_lazy(WHOLE))
    assert.error_matches(function() response.total = 2 end, "cannot be changed")
    assert.error_matches(function() lazy.each({}) end, "part of a lazy response expected, got table")
    assert.error_matches(function() lazy.get(io.stdout, "a") end, "part of a lazy response expected, got userdata")
    assert.error_matches(function() lazy.json(vitrine.null) end, "part of a lazy response expected")
    assert.error_matches(function() lazy.each(response, {}) end, "string expected")
    assert.has_error(function() pairs(response) end)
    local paths = {}
    for i = 1, 200 do paths[i] = "pk" end
    assert.equal(201, select("#", first(lazy.each(response.records, unpack(paths)))))
    assert.error_matches(function() lazy.get(response, "pk", unpack(paths)) end, "200 keys at most")
    assert.error_matches(function() lazy.get(response, ("a."):rep(200)) end, "200 keys at most")
  end)

  it("is told to `on_query`", function()
    local event
    local shop = fixture.open(backend.location(), { on_query = function(told) event = told end })
    ok(shop:import "examples/shop/catalog.jsonl")
    local query = "query(entities('product'), filterBy(language('en-US'), search('tent')))"
    ok(shop:query(query))
    local expected = event
    ok(shop:query_lazy(query))
    assert.same({ "query_lazy", expected.total, expected.search }, { event.call, event.total, event.search })
  end)
end)
