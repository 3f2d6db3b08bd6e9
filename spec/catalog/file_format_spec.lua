-- Files that another program, a newer vitrine or another ICU wrote. They are made with LMDB's own tools.
local vitrine = require "vitrine"
local core = require "vitrine.core"
local checksum = require "spec.support.checksum"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails, quote = fixture.ok, fixture.fails, scratch.quote

local function to_hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

local function from_hex(hex)
  return (hex:gsub("..", function(byte) return string.char(tonumber(byte, 16)) end))
end

local HEAD = "\n 0000000000\n " .. to_hex("vitrine")

after_each(fixture.clean_up)

--- Gives the values of a dump that are not in the `original` their checksums.
local function resealed(folder, original, dump)
  return (dump:gsub("\n (%x+)\n (%x+)", function(key, sealed)
    if not original:find(key .. "\n " .. sealed, 1, true) then
      local value = sealed:sub(1, -17)
      return ("\n %s\n %s%s"):format(key, value, to_hex(checksum(folder, from_hex(key), from_hex(value))))
    end
  end))
end

--- A copy of a catalog of Czech names, whose hexadecimal dump has gone through `edit`.
local function edited(edit)
  local folder = fixture.folder()
  local records = {
    { schema = "product",
      attributes = { name = { type = "string", localized = true, sortable = true, searchable = "name" } } },
  }
  for pk, name in ipairs { "chata", "hrad", "čaj" } do
    records[pk + 1] = { type = "product", pk = pk, localized = { cs = { attributes = { name = name } } } }
  end
  fixture.with(records, folder .. "/original"):close()
  local dump = scratch.run("LD_PRELOAD= mdb_dump -n " .. quote(folder .. "/original"))
  local changed, count = edit(dump)
  assert.equal(1, count)
  scratch.write(folder .. "/dump", (resealed(folder, dump, changed):gsub("mapsize=%d+", "mapsize=1048576")))
  scratch.run(("cd %s && LD_PRELOAD= mdb_load -n -f dump edited 2>&1"):format(quote(folder)))
  return folder .. "/edited"
end

describe("a file #file", function()
  it("of a newer format is refused by its version, and left alone", function()
    local path = edited(function(dump) return dump:gsub(HEAD .. "%x%x", HEAD .. "63") end)
    local bytes = scratch.read(path)
    fails("unsupported_format", "version 99", vitrine.open(path))
    fails("unsupported_format", "version 99", vitrine.drop(path))
    fails("unsupported_format", "version 99", vitrine.salvage(path, path .. ".saved"))
    assert.is_true(bytes == scratch.read(path))
  end)

  it("whose format version is damaged is not taken for an older one", function()
    local path = fixture.folder() .. "/shop"
    fixture.example_shop(path):close()
    local bytes = scratch.read(path)
    for older = 0, 2 do
      local damaged = bytes:gsub("vitrine" .. string.char(core.FORMAT), "vitrine" .. string.char(older))
      local shop = fixture.open(scratch.write(path .. older, damaged))
      fails("storage", "damaged", shop:upgrade())
      assert.is_true(damaged == scratch.read(path .. older))
    end
  end)

  it("that is another program's LMDB database is refused", function()
    local path = edited(function(dump) return dump:gsub(HEAD .. "%x*", "") end)
    fails("invalid_file", "LMDB", vitrine.open(path))
    fails("invalid_file", "LMDB", vitrine.drop(path))
  end)

  it("with the search terms of another analysis says so, until a write has made them anew", function()
    -- The index's state begins with the version.
    local shop = fixture.open(edited(function(dump) return dump:gsub("(\n 800000010a23\n )%x%x", "%1ff") end))
    local query = "query(entities('product'), filterBy(language('cs'), search('caj')))"
    assert.same({ complete = 1, outdated = true }, ok(shop:query(query)).search)
    ok(shop:upsert { type = "product" })
    assert.same({ complete = 1 }, ok(shop:query(query)).search)
    ok(shop:check())
  end)

  it("with the sort keys of another ICU sorts by this one, before and after a write", function()
    local shop = fixture.open(edited(function(dump)
      -- In the chunk of the collation column, the rows' positions among the sort keys are turned around.
      local scrambled = dump:gsub("(\n 000000010603%x+\n )(%x+)", function(key, chunk)
        return key .. chunk:gsub("020100", "000102", 1)
      end)
      assert.not_equal(dump, scrambled)
      return scrambled:gsub("(" .. HEAD .. "%x%x%x%x%x%x%x%x)%x%x%x%x", "%101")
    end))
    local by_name = "query(entities('product'), filterBy(language('cs')), orderBy(ascending('name')))"
    assert.same({ 3, 2, 1 }, fixture.keys(ok(shop:query(by_name))))
    ok(shop:upsert { type = "product", localized = { cs = { attributes = { name = "dub" } } } })
    assert.same({ 3, 4, 2, 1 }, fixture.keys(ok(shop:query(by_name))))
  end)
end)
