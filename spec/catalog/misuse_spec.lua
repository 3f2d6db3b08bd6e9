local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"

local q, ok, fails = vitrine.query, fixture.ok, fixture.fails

local BRANDS = "query(entities('brand'))"
local BY_CODE = "query(entities('brand'), filterBy(inSet('code', ?)))"

local location, shop
before_each(function()
  location = fixture.location()
  shop = fixture.example_shop(location)
end)
after_each(fixture.clean_up)

local function nothing() end

local function cyclic()
  local list = {}
  list[1] = list
  return list
end

--- A few tables that are 2^60 values when written out.
local function vast()
  local list = { 1 }
  for _ = 1, 60 do
    list = { list, list }
  end
  return list
end

describe("an argument of the wrong type raises:", function()
  for name, call in pairs {
    ["open(nil)"] = function() vitrine.open() end,
    ["open(location, string)"] = function() vitrine.open(location, "read_only") end,
    ["drop(table)"] = function() vitrine.drop {} end,
    ["decode(table)"] = function() vitrine.decode {} end,
    ["parse(table)"] = function() q.parse {} end,
    ["query(nil)"] = function() shop:query() end,
    ["query(text, string)"] = function() shop:query(BRANDS, "x") end,
    ["query_json(boolean)"] = function() shop:query_json(true) end,
    ["explain(function)"] = function() shop:explain(nothing) end,
    ["get(type)"] = function() shop:get("brand") end,
    ["get(type, fraction)"] = function() shop:get("brand", 1.5) end,
    ["count(nil)"] = function() shop:count() end,
    ["schema(table)"] = function() shop:schema {} end,
    ["define(nil)"] = function() shop:define() end,
    ["upsert(number)"] = function() shop:upsert(1) end,
    ["update(type, pk, table)"] = function() shop:update("brand", 1, {}) end,
    ["delete(type, table)"] = function() shop:delete("brand", {}) end,
    ["transaction(nil)"] = function() shop:transaction() end,
    ["import(number)"] = function() shop:import(1) end,
    ["export(nil)"] = function() shop:export() end,
  } do
    it(name, function()
      assert.error_matches(call, "expected")
      assert.is_true(shop:delete("brand", 1))
    end)
  end

  it("a dot in place of a colon", function()
    assert.error_matches(function() shop.query(BRANDS) end, "catalog")
  end)

  it("a misspelt option", function()
    assert.error_matches(function() vitrine.open(location, { readonly = true }) end, "readonly")
  end)
end)

describe("a closed catalog", function()
  it("raises on every call but close", function()
    shop:close()
    shop:close()
    for method, arguments in pairs {
      query = { BRANDS }, query_json = { BRANDS }, explain = { BRANDS }, get = { "brand", 1 }, count = { "brand" },
      schema = { "brand" }, types = {}, info = {}, define = { { schema = "review" } }, upsert = { { type = "brand" } },
      update = { "brand", 1, nothing }, delete = { "brand", 1 }, transaction = { nothing },
      import = { fixture.EXAMPLE_SHOP }, export = { nothing },
    } do
      assert.error_matches(function() shop[method](shop, arguments[1], arguments[2], arguments[3]) end, "closed")
    end
  end)

  it("ends the transaction that closed it, which keeps nothing", function()
    assert.error_matches(function()
      shop:transaction(function(tx)
        tx:delete("brand", 1)
        shop:close()
        tx:delete("brand", 2)
      end)
    end, "closed")
    assert.is_true(fixture.open(location, { lock_timeout = 0 }):delete("brand", 1))
  end)

  it("ends the import that closed it, which keeps nothing", function()
    local next_record = fixture.each { { type = "brand" }, { type = "brand" } }
    assert.error_matches(function()
      shop:import(function()
        shop:close()
        return next_record()
      end)
    end, "closed")
    assert.equal(6, fixture.open(location):count("brand"))
  end)

  it("leaves other handles, and earlier responses, as they were", function()
    local other, response = fixture.open(location), shop:query(BRANDS)
    shop:close()
    collectgarbage()
    assert.same(response, ok(other:query(BRANDS)))
  end)
end)

describe("a transaction", function()
  it("cannot be used after its function has returned", function()
    local _, tx = shop:transaction(function(tx) return tx end)
    assert.error_matches(function() tx:delete("brand", 1) end, "transaction")
    assert.error_matches(function() tx:get("brand", 1) end, "transaction")
    assert.equal(6, shop:count("brand"))
  end)

  it("does not wait for itself when its function writes to the catalog", function()
    assert.error_matches(function()
      shop:transaction(function() shop:delete("brand", 1) end)
    end, "transaction")
    assert.equal(6, shop:count("brand"))
  end)

  it("keeps nothing of a failed call that its function caught", function()
    shop:transaction(function(tx)
      assert.has_error(function() tx:upsert { type = "brand", attributes = { novelty = 1, code = 5 } } end)
    end)
    assert.equal(6, shop:count("brand"))
    assert.is_nil(shop:schema("brand").attributes.novelty)
  end)

  it("gives up its lock when its coroutine is abandoned and collected", function()
    coroutine.wrap(function()
      shop:transaction(function(tx)
        tx:delete("brand", 1)
        coroutine.yield()
      end)
    end)()
    collectgarbage()
    collectgarbage()
    assert.is_true(fixture.open(location, { lock_timeout = 0 }):delete("brand", 1))
  end)
end)

describe("a table without end", function()
  for kind, make in pairs { ["that contains itself"] = cyclic, ["that doubles at every level"] = vast } do
    it(kind .. " is refused wherever a table is taken", function()
      local value = make()
      fails("limit", "", shop:upsert { type = "brand", associated_data = { data = value } })
      fails("limit", "", shop:define { schema = "review", evolve = value })
      assert.has_error(function() assert(shop:query(BY_CODE, { value })) end)
      assert.has_error(function() vitrine.encode(value) end)
      assert.equal(6, shop:count("brand"))
    end)
  end

  it("is refused as a query that contains itself", function()
    local loop = q.not_(q.primary_key(1))
    loop[1] = loop
    local query = q.query(q.entities "brand", q.filter_by(loop))
    fails("limit", "", shop:query(query))
    assert.has_error(function() return tostring(query) end)
  end)

  it("is refused as a query that doubles at every level", function()
    local filter = q.primary_key(1)
    for _ = 1, 60 do
      filter = q.or_(filter, filter)
    end
    fails("limit", "", shop:query(q.query(q.entities "brand", q.filter_by(filter))))
  end)
end)

describe("a value that is not data", function()
  local ODDITIES = { nothing, coroutine.create(nothing), io.stdout, 0 / 0, { [{}] = 1 }, { 1, [1e9] = 2 } }

  it("is refused in an entity, with its field", function()
    for _, value in ipairs(ODDITIES) do
      fails("invalid_entity", "data", shop:upsert { type = "brand", associated_data = { data = value } })
    end
  end)

  it("is refused in a query", function()
    for _, value in ipairs(ODDITIES) do
      fails("invalid_query", "", shop:query(BY_CODE, { value }))
    end
  end)

  it("is refused as a tree that no builder made", function()
    for _, tree in ipairs { {}, { name = 5 }, { name = "nonsense", n = 0 }, { name = "query", n = -1 } } do
      fails("invalid_query", "", shop:query(tree))
    end
  end)
end)
