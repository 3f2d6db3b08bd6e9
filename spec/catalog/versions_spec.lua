local fixture = require "spec.catalog.fixture"

local ok, fails = fixture.ok, fixture.fails

local function bins(...)
  local records = { { schema = "bin" } }
  for i, pk in ipairs { ... } do records[i + 1] = { type = "bin", pk = pk, attributes = { stock = pk } } end
  return records
end

local shop
before_each(function() shop = fixture.with(bins(1, 5)) end)
after_each(fixture.clean_up)

--- Writes bin 1 a few times, and gives a copy of each version that it has had.
local function copies_of(catalog, copies)
  copies = copies or {}
  for _ = 1, 3 do
    copies[#copies + 1] = catalog:get("bin", 1)
    ok(catalog:update("bin", 1, function(bin) bin.attributes.stock = 100 + #copies end))
  end
  copies[#copies + 1] = catalog:get("bin", 1)
  return copies
end

local function stay_stale(catalog, copies)
  for _ = 1, 3 do
    for _, copy in ipairs(copies) do fails("conflict", "version", catalog:upsert(copy)) end
    ok(catalog:update("bin", 1, function() end))
  end
end

describe("a version never comes back", function()
  for event, upset in pairs {
    ["a delete"] = function() return shop:delete("bin", 1) and shop:upsert { type = "bin", pk = 1 } end,
    ["a replacing import"] = function() return shop:import(bins(1), { replace = true }) end,
    ["its type was dropped"] = function()
      return shop:transaction(function(tx) tx:drop_type "bin" end) and shop:import(bins(1))
    end,
    ["an import has set it back"] = function()
      return shop:import { { type = "bin", pk = 1, version = 1 } } and assert.equal(1, shop:get("bin", 1).version)
        and shop:upsert { type = "bin", pk = 1 }
    end,
  } do
    it("after " .. event, function()
      local copies = copies_of(shop)
      ok(upset())
      stay_stale(shop, copies)
    end)
  end

  it("in a backup", function()
    local copies, path = copies_of(shop), fixture.folder() .. "/copy"
    ok(shop:delete("bin", 1))
    ok(shop:backup(path))
    local copy = fixture.open(path)
    ok(copy:upsert { type = "bin", pk = 1 })
    stay_stale(copy, copies)
  end)

  it("after a restore, and neither does a commit's number #file", function()
    local monday = fixture.folder() .. "/monday"
    ok(shop:backup(monday))
    local copies, before = copies_of(shop), shop:info()
    ok(fixture.open(monday):backup(before.location, { replace = true }))
    assert.same(table.remove(copies, 1), shop:get("bin", 1))
    assert.is_true(shop:info().commit > before.commit)
    ok(shop:upsert { type = "bin", pk = 1 })
    stay_stale(shop, copies)
  end)

  it("among thousands of scattered keys", function()
    local keys = {}
    for i = 1, 2000 do keys[i] = i * i end
    ok(shop:transaction(function(tx) for _, pk in ipairs(keys) do tx:upsert { type = "bin", pk = pk } end end))
    ok(shop:transaction(function(tx) tx:delete_where "query(entities('bin'))" end))
    ok(shop:transaction(function(tx) for _, pk in ipairs(keys) do tx:upsert { type = "bin", pk = pk } end end))
    for bin in ok(shop:each "query(entities('bin'), require(attributes()))") do assert(bin.version > 2) end
  end)
end)

describe("a key that was never used", function()
  it("begins at version 1", function()
    copies_of(shop)
    ok(shop:delete("bin", 1))
    ok(shop:import(bins(3, 5, 9), { replace = true }))
    assert.same({ 1, 5, 1 }, { shop:get("bin", 3).version, shop:get("bin", 5).version, shop:get("bin", 9).version })
  end)
end)
