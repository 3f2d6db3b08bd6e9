-- Input far past the limits, and memory that runs out, in processes with a cap on memory and processor time.
local shell = require "spec.support.shell"

local sh
before_each(function()
  sh = shell.new()
  sh:output("vitrine import shop examples/shop/catalog.jsonl")
end)
after_each(function() sh:remove() end)

-- LuaJIT's compiler ends the process itself when it gets no memory for its code.
local OPENING = [[
  if jit then jit.off() end
  local vitrine = require "vitrine"
  local shop = assert(vitrine.open("shop"))
]]

local function capped(megabytes, script)
  sh:write("script.lua", OPENING .. script)
  return sh:run(("ulimit -d %d && ulimit -t 20 && %s script.lua"):format(megabytes * 1024, shell.LUA))
end

local function query(part)
  return ([[shop:query("query(entities('product'), " .. %s .. ")")]]):format(part)
end

--- The file is a pipe, and may have no end.
local function import(command)
  return ("shop:import(io.popen(%q), { currency = 'EUR' })"):format(command .. " 2>/dev/null")
end

local function endless(start, repeated)
  return ("printf '%s'; yes '%s' | tr -d '\\n'"):format(start, repeated)
end

local FAR_PAST = {
  ["a query's length"] = query '(" "):rep(2e8)',
  ["a query's depth"] = query '"filterBy(" .. ("not("):rep(3e6)',
  ["a query's constraints"] = query '"filterBy(or(" .. ("primaryKey(1),"):rep(1e6) .. "))"',
  ["a list's size"] = query '"filterBy(primaryKey(" .. ("1,"):rep(8e6) .. "))"',
  ["a histogram's buckets"] = query [["require(attributeHistogram(2000000000, 'weight'))"]],
  ["a built query's depth"] = [[(function()
    local q = vitrine.query
    local filter = q.is_true "in_stock"
    for _ = 1, 2e5 do filter = q.not_(filter) end
    return shop:query(q.query(q.entities "product", q.filter_by(filter)))
  end)()]],
  ["a built query that doubles at each level"] = [[(function()
    local q = vitrine.query
    local filter = q.is_true "in_stock"
    for _ = 1, 60 do filter = q.or_(filter, filter) end
    return shop:query(q.query(q.entities "product", q.filter_by(filter)))
  end)()]],
  ["a table that holds itself"] = [[(function()
    local data = {}
    data[1], data[2] = data, data
    return shop:upsert { type = "brand", associated_data = { data = data } }
  end)()]],
  ["a line's size"] = import(endless('{"type": "', "xxxxxxxxxxxxxxxx")),
  ["the size of an array's record"] = import(endless('[{"type": "', "xxxxxxxxxxxxxxxx")),
  ["the nesting of JSON"] = import([[printf '{"type":'; head -c 10000000 /dev/zero | tr '\0' '[']]),
  ["a row's size"] = import([[printf 'code,name\na,"'; yes 'some text' | head -c 100000000]]),
  ["a row's cells"] = import([[printf 'code,name\na'; head -c 10000000 /dev/zero | tr '\0' ,]]),
  ["a tree's depth"] = [[shop:import(coroutine.wrap(function()
    for pk = 101, 1e5 do coroutine.yield { type = "category", pk = pk, parent = pk > 101 and pk - 1 or nil } end
  end))]],
}

describe("under a cap #capped, far past the limit of", function()
  for name, call in pairs(FAR_PAST) do
    it(name .. " comes the code limit", function()
      local result = capped(800, "print(select(2, " .. call .. "))")
      assert.matches("\tlimit\n$", result.stdout, 1, false, result.stderr)
      assert.not_matches("memory", result.stdout)
    end)
  end
end)

describe("under a cap #capped, a page of any size", function()
  it("costs only what it holds", function()
    local script = "print(#" .. query '"require(page(1, 2147483647))"' .. ".records)"
    assert.equal("60\n", capped(30, script).stdout)
  end)
end)

describe("memory that runs out #capped", function()
  local WORK = {
    ["an import"] = [[
      local pk = 100
      assert(shop:import(function()
        pk = pk + 1
        return pk <= 20100 and { type = "product", pk = pk * 50000, attributes = { code = "p" .. pk },
          prices = { { list = "basic", currency = "EUR", with_tax = pk } } } or nil
      end))]],
    ["a sheet"] = [[
      local sheet = io.tmpfile()
      sheet:write("code,price\n")
      for row = 1, 20000 do sheet:write("p", row, ",", row, "\n") end
      sheet:seek("set")
      assert(shop:import(sheet, { currency = "EUR" }))]],
    ["a query"] = [[
      assert(shop:query("query(entities('product'), filterBy(language('cs-CZ'), or(" .. ("primaryKey(1,2),"):rep(3e4)
        .. ")), orderBy(ascending('name')), require(facetSummary(IMPACT), attributeHistogram(9999, 'weight')))"))]],
    ["a bitmap"] = [[
      local keys = vitrine.bitmap()
      for key = 1, 6e5 do keys:add(key * 3000) end
      assert(#assert(vitrine.bitmap.deserialize(assert((keys + keys * keys):serialize()))) == #keys)]],
  }

  for name, work in pairs(WORK) do
    it("in " .. name .. " is an error, and keeps nothing", function()
      local before, megabytes, result = sh:output("vitrine export shop -"), 4
      repeat
        assert.is_true(before == sh:output("vitrine export shop -"))
        megabytes = megabytes + math.ceil(megabytes / 8)
        result = capped(megabytes, work)
        assert(result.status == 0 or result.status == 1 and result.stderr:find("memory"),
          ("with %d MB it exits with %d: %s"):format(megabytes, result.status, result.stderr))
      until result.status == 0
      assert.is_true(megabytes > 6, "it never ran out")
    end)
  end
end)

describe("a query within the limits costs what its work does: #capped", function()
  it("a deep nest over a long list", function()
    local nest = [["filterBy(" .. ("or(isNull('series'),"):rep(490) .. ("isNull('code'),"):rep(99000)
      .. "isNull('code')" .. (")"):rep(491)]]
    assert.equal("1\n", capped(200, "print(assert(" .. query(nest) .. ").page.number)").stdout)
  end)

  it("a long run of % over many texts", function()
    assert.equal("1\n", capped(200, [[
      assert(shop:transaction(function(tx)
        for i = 1, 20000 do tx:upsert { type = "product", attributes = { code = "code-" .. i } } end
      end))
      print(assert(shop:query("query(entities('product'), filterBy(like('code', ?)))",
        { ("%"):rep(5e6) .. "e-777" })).total)]]).stdout)
  end)
end)
