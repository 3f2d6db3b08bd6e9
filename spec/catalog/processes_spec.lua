local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok = fixture.ok

local location, shop
before_each(function()
  location = fixture.location()
  shop = fixture.with({
    { schema = "bin", attributes = { stock = { type = "integer", filterable = true } } },
    { type = "bin", pk = 1, attributes = { stock = 1000 } },
    { type = "bin", pk = 2, attributes = { stock = 0 } },
  }, location)
end)
after_each(fixture.clean_up)

--- The command that runs `code` in another process, with `shop` open there.
local function process(code, options)
  local opening = ("local shop = assert(require('vitrine').open(%q, { %s }))\n"):format(location, options or "")
  return shell.LUA .. " -e " .. scratch.quote(opening .. code) .. " 2>&1"
end

local function stocks()
  local records = ok(shop:query("query(entities('bin'), require(attributes()))")).records
  return records[1].attributes.stock, records[2].attributes.stock
end

local MOVE = [[
  for _ = 1, 200 do
    assert(shop:transaction(function(tx)
      tx:update("bin", 1, function(bin) bin.attributes.stock = bin.attributes.stock - 1 end)
      tx:update("bin", 2, function(bin) bin.attributes.stock = bin.attributes.stock + 1 end)
    end))
    print("moved")
    io.stdout:flush()
  end]]

describe("processes that share a catalog", function()
  it("see each other's commits and schemas without reopening", function()
    assert.equal(1000, (stocks()))
    assert.equal("3\n", (scratch.run(process [[print(shop:upsert { type = "bin", attributes = { row = "A" } })]])))
    assert.equal("A", shop:get("bin", 3).attributes.row)
  end)

  it("see a catalog that another has replaced", function()
    assert.equal(1000, (stocks()))
    scratch.run(process(("assert(shop:import(%q, { replace = true }))"):format(fixture.EXAMPLE_SHOP)))
    assert.same({ 2 }, fixture.matching(shop, "equals('code', 'ridge-2')"))
    fixture.fails("not_found", "bin", shop:count("bin"))
  end)

  it("read during another's transaction, and time out on writing", function()
    ok(shop:transaction(function(tx)
      tx:delete("bin", 1)
      local printed = scratch.run(process([[print(shop:count("bin"), (select(3, shop:delete("bin", 2))))]],
        "lock_timeout = 0.05"))
      assert.equal("2\tlock_timeout\n", printed)
    end))
  end)

  it("lose no update, and never show half a transaction", function()
    local writers = assert(io.popen(("%s & %s; wait"):format(process(MOVE), process(MOVE))))
    for line in writers:lines() do
      assert.equal("moved", line)
      local first, second = stocks()
      assert.equal(1000, first + second)
    end
    writers:close()
    assert.same({ 600, 400 }, { stocks() })
  end)

  it("keep the commits of one that is killed, and neither its open transaction nor its lock", function()
    scratch.run("exec 2>/dev/null; " .. process([[
      assert(shop:update("bin", 2, function(bin) bin.attributes.stock = 5 end))
      shop:transaction(function(tx)
        tx:delete("bin", 1)
        os.execute("kill -KILL $PPID")
      end)]], "lease = 0.5"))
    assert.same({ 1000, 5 }, { stocks() })
    assert.is_true(fixture.open(location, { lock_timeout = 5 }):delete("bin", 2))
  end)
end)
