local backend = require "spec.support.backend"
local fixture = require "spec.catalog.fixture"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails = fixture.ok, fixture.fails

after_each(fixture.clean_up)

local function all(shop, query, parameters)
  local records = {}
  for record in ok(shop:each(query, parameters)) do records[#records + 1] = record end
  return records
end

describe("each", function()
  it("gives the records that one large page would", function()
    local shop = fixture.example_shop()
    for _, parts in ipairs {
      "require(%s)",
      [[filterBy(language('cs-CZ'), priceInCurrency('EUR'), priceInPriceLists('basic'),
        withinHierarchy('category', entityHaving(equals('code', @code))), userFilter(facet('brand', 1, 2))),
        orderBy(priceDescending()), require(attributes(), prices(), references('brand', attributes()), %s)]],
      "orderBy(descending('weight')), require(distinct('series'), attributes('series'), %s)",
      "filterBy(primaryKey(999)), require(%s)",
    } do
      local query, parameters = "query(entities('product'), " .. parts .. ")", { code = "camping" }
      assert.same(ok(shop:query(query:format "page(1, 1000)", parameters)).records,
        all(shop, query:gsub(", %%s", ""):format "", parameters))
    end
  end)

  it("gives only the page that the query asks for", function()
    assert.same({ 4, 5, 6 }, fixture.keys { records = all(fixture.example_shop(),
      "query(entities('product'), require(page(2, 3)))") })
  end)

  it("walks many steps of one commit while the catalog changes", function()
    local count, pk = backend.IS_FILE and 70000 or 10500, 0
    local shop = fixture.with { { schema = "bin", attributes = { stock = { type = "integer", sortable = true } } } }
    ok(shop:import(function()
      pk = pk + 1
      return pk <= count and { type = "bin", attributes = { stock = pk * 7919 % 1000 } } or nil
    end))
    local parameters, seen, previous = { name = "stock" }, 0, nil
    for bin in ok(shop:each("query(entities('bin'), orderBy(descending(@name)), require(attributes()))", parameters)) do
      if not previous then
        parameters.name = nil
        ok(shop:import({ { schema = "other" } }, { replace = true }))
        collectgarbage()
      end
      assert(bin.attributes.stock == bin.pk * 7919 % 1000)
      assert(not previous or previous.attributes.stock > bin.attributes.stock
        or (previous.attributes.stock == bin.attributes.stock and previous.pk < bin.pk))
      seen, previous = seen + 1, bin
    end
    assert.equal(count, seen)
  end)

  it("can be left early, any number of times", function()
    local shop = fixture.example_shop()
    for _ = 1, 320 do assert.equal(1, ok(shop:each "query(entities('brand'))")().pk) end
  end)

  it("can be closed", function()
    local next_record, _, _, walk = fixture.example_shop():each "query(entities('brand'))"
    assert.equal(1, next_record().pk)
    walk:close()
    walk:close()
    assert.is_nil(next_record())
  end)

  describe("that is left early #file", function()
    local shop
    before_each(function()
      local records = { { schema = "bin", attributes = { stock = { type = "integer", filterable = true } } } }
      for pk = 1, 1200 do
        records[pk + 1] = { type = "bin", pk = pk, attributes = { stock = pk },
          associated_data = { notes = { "a\n", { weight = 1.5, [""] = false } } } }
      end
      shop = fixture.with(records)
      collectgarbage "stop"
    end)
    after_each(function() collectgarbage "restart" end)

    local function growth_by_commits()
      local before = shop:info().size
      for stock = 1, 200 do ok(shop:upsert { type = "bin", pk = 1, attributes = { stock = stock } }) end
      return shop:info().size - before
    end

    it("holds nothing if it is short", function()
      local kept = ok(shop:each "query(entities('bin'), filterBy(lessThan('stock', 500)))")
      assert.equal(1, kept().pk)
      assert.is_true(growth_by_commits() < 200000)
      assert.equal(2, kept().pk)
    end)

    local function readers()
      local listed = scratch.run("LD_PRELOAD= mdb_stat -nr " .. scratch.quote(shop:info().location))
      return (select(2, listed:gsub("\n *%d+ %x+ %d+", "")))
    end

    --- This process makes no call meanwhile.
    local function overtake()
      local script = ("local shop = require('vitrine').open(%q) for stock = 1, 8 do "
        .. "assert(shop:update('bin', 1200, function(bin) bin.attributes.stock = stock end)) end")
        :format(shop:info().location)
      assert.same({ "", 0 }, { scratch.run(shell.LUA .. " -e " .. scratch.quote(script) .. " 2>&1") })
      process.await("the walk to let go of its commit", function() return readers() == 0 end)
    end

    it("lets go of its commit when another process writes", function()
      ok(shop:each "query(entities('bin'))")()
      overtake()
      assert.is_true(growth_by_commits() < 200000)
    end)

    it("can be taken up again after that, and gives the same records", function()
      local query, records = "query(entities('bin'), require(attributes(), associatedData()))", {}
      local expected, first, second = all(shop, query), ok(shop:each(query)), ok(shop:each(query))
      overtake()
      for record in first do records[#records + 1] = record end
      assert.same(expected, records)
      for _, record in ipairs(expected) do assert.same(record, second()) end
      assert.is_nil(second())
    end)

    it("shares one place among the readers with the others of its commit", function()
      for _ = 1, 100 do ok(shop:each "query(entities('bin'))") end
      assert.equal(1, readers())
    end)
  end)

  it("fails before the loop if the query is wrong", function()
    fails("invalid_query", "prodcut", fixture.example_shop():each "query(entities('prodcut'))")
  end)
end)
