-- Transactions so large that their pages go to the file before they commit.
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok = fixture.ok

local sh, shop
before_each(function()
  sh = shell.new()
  shop = fixture.with({
    { schema = "note", attributes = { code = { type = "string", unique = true, searchable = "code" } } },
    { type = "note", pk = 1, attributes = { code = "first" } },
  }, sh:path("shop"))
end)
after_each(function()
  fixture.clean_up()
  sh:remove()
end)

local function size()
  return #sh:read("shop")
end

--- Another process imports notes of a kilobyte, and runs `ending` before it commits.
local function import(count, ending, limit)
  sh:write("import.lua", ([[
    if jit then jit.off() end
    local shop, pk, text = assert(require("vitrine").open("shop")), 1, ("x"):rep(1000)
    print(select(3, shop:import(function()
      pk = pk + 1
      if pk <= %d then return { type = "note", pk = pk, associated_data = { text = text } } end
      %s
    end)))]]):format(count, ending))
  return sh:run(("%s\n%s import.lua; true"):format(limit or "", shell.LUA))
end

describe("a large transaction #file", function()
  it("needs less memory than it writes #capped", function()
    local result = import(60000, "", "ulimit -d 55000")
    assert.equal(60000, shop:count("note"), result.stdout .. result.stderr)
    assert.is_true(size() > 60e6)
  end)

  it("is not seen before its commit, and gives its room back if it fails", function()
    local before, pk = sh:read("shop"), 1
    local other = fixture.open(sh:path("shop"))
    fixture.fails("invalid_entity", "unique", shop:import(function()
      pk = pk + 1
      if pk == 10000 then
        assert.is_true(size() > 4e6)
        assert.equal(1, other:count("note"))
      end
      return pk <= 10000 and { type = "note", pk = pk, attributes = { code = pk == 2 and "first" or nil },
        associated_data = { text = ("x"):rep(1000) } } or nil
    end))
    assert.is_true(before == sh:read("shop"))
    assert.equal(1, other:count("note"))
  end)

  it("gives its room back if the disk is full", function()
    local before = size()
    assert.equal("storage\n", import(10000, "", "trap '' XFSZ; ulimit -f 4000").stdout)
    assert.equal(before, size())
    ok(shop:check())
  end)

  it("leaves nothing after the next commit if it is killed", function()
    import(10000, [[os.execute("kill -9 $PPID")]])
    assert.is_true(size() > 4e6)
    assert.equal(1, shop:count("note"))
    ok(shop:upsert { type = "note" })
    assert.is_true(size() < 1e5)
    ok(shop:check())
  end)

  it("merges the terms of several spans, also with those that are stored", function()
    local function found(code)
      return fixture.keys(ok(shop:query("query(entities('note'), filterBy(search(?)))", { code })))
    end
    for round = 1, 2 do
      ok(shop:transaction(function(tx)
        for pk = round, 20000, round do
          tx:upsert { type = "note", pk = pk, attributes = { code = ("R%dN%05dX"):format(round, pk) } }
        end
      end))
    end
    assert.same({ { 3 }, { 20000 }, {} }, { found "R1N00003X", found "R2N20000X", found "R1N20000X" })
    ok(shop:check())
    assert.equal("shop\nshop-lock\n", (scratch.run("cd " .. scratch.quote(sh:path("")) .. " && ls -d shop*")))
  end)
end)
