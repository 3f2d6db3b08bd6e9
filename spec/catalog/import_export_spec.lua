local vitrine = require "vitrine"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok, fails, contents = fixture.ok, fixture.fails, fixture.contents

local SCHEMA, BRAND = '{"schema": "brand"}', '{"type": "brand", "pk": 1, "attributes": {"name": "Oblaka"}}'

after_each(fixture.clean_up)

describe("import", function()
  it("reads a path, and counts what it read", function()
    local shop = fixture.open()
    assert.same({ schemas = 5, entities = 107 }, shop:import(fixture.EXAMPLE_SHOP))
    assert.equal(60, shop:count("product"))
  end)

  it("reads an open file, and leaves it open", function()
    local file = assert(io.open(fixture.EXAMPLE_SHOP, "rb"))
    assert.equal(107, ok(fixture.open():import(file)).entities)
    assert.is_true(file:close())
  end)

  it("reads several files as one", function()
    local shop = fixture.open()
    ok(shop:import { fixture.file("schemas.jsonl", { SCHEMA }), fixture.file("brands.jsonl", { BRAND }) })
    assert.equal("Oblaka", shop:get("brand", 1).attributes.name)
  end)

  it("makes the same catalog from an iterator of tables", function()
    local records = {}
    for line in io.lines(fixture.EXAMPLE_SHOP) do
      records[#records + 1] = vitrine.decode(line)
    end
    local from_tables, from_file = fixture.with(records), fixture.example_shop()
    for pk = 1, 60 do
      assert.same(from_file:get("product", pk), from_tables:get("product", pk))
    end
  end)

  it("puts up with a byte order mark, CRLF, blank lines and no last line break", function()
    local path = scratch.write(fixture.folder() .. "/feed.jsonl", "\239\187\191" .. SCHEMA .. "\r\n\r\n \n" .. BRAND)
    assert.same({ schemas = 1, entities = 1 }, fixture.open():import(path))
  end)

  it("takes a child before its parent", function()
    local shop = fixture.with {
      { schema = "product", hierarchy = true },
      { type = "product", pk = 1, parent = 2 }, { type = "product", pk = 2, parent = 3 }, { type = "product", pk = 3 },
    }
    assert.same({ 1, 2, 3 }, fixture.matching(shop, "withinHierarchy(3)"))
  end)

  it("takes versions as they are given", function()
    local shop = fixture.example_shop()
    ok(shop:import(fixture.each { { type = "brand", pk = 1, version = 40 } }))
    assert.equal(40, shop:get("brand", 1).version)
  end)

  it("overwrites entities with the same key, and keeps the others", function()
    local shop = fixture.example_shop()
    ok(shop:import(fixture.file("feed.jsonl", { BRAND })))
    assert.same({ name = "Oblaka" }, shop:get("brand", 1).attributes)
    assert.equal(6, shop:count("brand"))
  end)

  it("keeps nothing of the old catalog with replace, but that versions go on", function()
    local shop, path = fixture.example_shop(), fixture.file("feed.jsonl", { SCHEMA, BRAND })
    ok(shop:import(path, { replace = true }))
    local fresh = fixture.open()
    ok(fresh:import(path))
    assert.same(fixture.data(fresh), fixture.data(shop))
  end)

  it("refuses to replace a catalog with an empty file", function()
    local shop = fixture.example_shop()
    fails("invalid_file", "empty", shop:import(fixture.file("feed.jsonl", {}), { replace = true }))
    assert.equal(60, shop:count("product"))
  end)

  it("takes a list of records", function()
    assert.same({ schemas = 1, entities = 1 }, fixture.open():import { { schema = "brand" }, { type = "brand" } })
  end)

  it("shows readers the old catalog until the new one is whole", function()
    local location = fixture.location()
    local shop, reader = fixture.example_shop(location), fixture.open(location)
    local next_record, counts = fixture.each { { schema = "brand" }, { type = "brand" } }, {}
    ok(shop:import(function()
      counts[#counts + 1] = reader:count("brand")
      return next_record()
    end, { replace = true }))
    assert.same({ 6, 6, 6 }, counts)
    assert.equal(1, reader:count("brand"))
  end)

  it("keeps nothing if the iterator raises", function()
    local shop, next_record = fixture.example_shop(), fixture.each { { schema = "review" }, { type = "review" } }
    local before = contents(shop)
    assert.error_matches(function()
      shop:import(function() return next_record() or error("the feed broke") end, { replace = true })
    end, "the feed broke")
    assert.same(before, contents(shop))
    assert.is_true(shop:delete("brand", 1))
  end)

  it("reports its progress through a long file", function()
    local lines, reports = { SCHEMA }, {}
    for i = 2, 3001 do
      lines[i] = ('{"type": "brand", "associated_data": {"story": "%s"}}'):format(("x"):rep(1000))
    end
    local path = fixture.file("feed.jsonl", lines)
    ok(fixture.open():import(path, {
      on_progress = function(state) reports[#reports + 1] = { state.entities, state.bytes, state.total_bytes } end,
    }))
    assert.is_true(#reports >= 2)
    assert.equal(#scratch.read(path), reports[1][3])
    for i = 1, 2 do
      assert.is_true(0 < reports[1][i] and reports[1][i] < reports[2][i])
    end
  end)

  it("names a file that it cannot read", function()
    local shop, folder = fixture.open(), fixture.folder()
    fails("invalid_file", "absent.jsonl", shop:import(folder .. "/absent.jsonl"))
    fails("invalid_file", folder, shop:import(folder))
  end)
end)

describe("export", function()
  local shop
  before_each(function() shop = fixture.example_shop() end)

  it("writes a file that imports to the same catalog", function()
    ok(shop:update("product", 2, function(product) product.attributes.serial = "9223372036854775807" end))
    ok(shop:define { schema = "sealed", evolve = {} })
    local copy, path = fixture.open(), fixture.folder() .. "/backup.jsonl"
    assert.is_true(shop:export(path))
    assert.same({ schemas = 6, entities = 107 }, copy:import(path))
    assert.same(contents(shop), contents(copy))
    assert.equal(2, copy:get("product", 2).version)
    fails("invalid_entity", "colour", copy:upsert { type = "sealed", attributes = { colour = "red" } })
    local page = scratch.read("examples/shop/category-page.evitaql")
    assert.same(ok(shop:query(page)), copy:query(page))
  end)

  it("writes the same to a path, a file and a function", function()
    local folder = fixture.folder()
    local file = assert(io.open(folder .. "/by-file", "wb"))
    ok(shop:export(file))
    assert(file:close())
    ok(shop:export(folder .. "/by-path"))
    local expected = table.concat(contents(shop), "\n") .. "\n"
    assert.equal(expected, scratch.read(folder .. "/by-file"))
    assert.equal(expected, scratch.read(folder .. "/by-path"))
  end)

  it("is a snapshot, whatever is written meanwhile", function()
    local before, lines = contents(shop), {}
    ok(shop:export(function(line)
      lines[#lines + 1] = line:gsub("\n$", "")
      shop:delete("product", 61 - math.min(#lines, 60))
    end))
    assert.same(before, lines)
    assert.equal(0, shop:count("product"))
  end)

  it("fails if it cannot write", function()
    fails("storage", "absent", shop:export(fixture.folder() .. "/absent/backup.jsonl"))
    fails("storage", "space", shop:export("/dev/full"))
  end)
end)
