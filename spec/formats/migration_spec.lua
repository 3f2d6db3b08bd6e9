-- When a catalog of an older format is upgraded, what it allows until then, and what a failure leaves of it.
local vitrine = require "vitrine"
local core = require "vitrine.core"
local steps = require "vitrine.migration.steps"
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local kept = require "spec.formats.kept"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ok, fails, quote = fixture.ok, fixture.fails, scratch.quote

local PRODUCTS = "query(entities('product'))"

--- Upgrades the catalog in arg[1], and is killed at the point that arg[2] names. With the entities that it adds, both
--- back ends have stored a batch before the commit.
local KILLED = [[
local vitrine = require "vitrine"
local function die() os.execute("kill -KILL $PPID") end
table.insert(require "vitrine.migration.steps", function(old)
  old.schemas.filler = { schema = "filler" }
  for pk = 1, arg[1]:find("^http") and 2400 or 9000 do old:add { type = "filler", pk = pk } end
end)
local copy = require "vitrine.copy"
package.loaded["vitrine.copy"] = function(export, writer, place)
  local next_line = export.next_line
  function export.next_line()
    local line = next_line(export)
    if arg[2] == "reading" and line and line:find('"type":"product"') then die() end
    return line
  end
  copy(export, writer, place)
  if arg[2] == "stored" then die() end
end
local shop = assert(vitrine.open(arg[1], { lease = 0.5 }))
if arg[2] == "sent" then require("vitrine.cluster.trim").plan = die end
if arg[2] == "committed" then require("vitrine.cluster.trim").run = die end
assert(shop:upgrade())
die()
]]

local sh

lazy_setup(function() sh = shell.new() end)
lazy_teardown(function() sh:remove() end)
after_each(fixture.clean_up)

local function assert_is_old(shop, format)
  fails("unsupported_format", { "format version " .. format, "vitrine upgrade" }, shop:query(PRODUCTS))
end

local function add_step(step)
  table.insert(steps, step)
  finally(function() table.remove(steps) end)
end

local function examples(restore, points_before_commit)
  for format = 1, core.FORMAT - 1 do
    it(("refuses every read of format %d, until `vitrine upgrade`"):format(format), function()
      local location = restore(format)
      local shop = fixture.open(location)
      for method, arguments in pairs {
        query_json = { PRODUCTS }, explain = { PRODUCTS }, each = { PRODUCTS }, get = { "product", 1 },
        count = { "product" }, schema = { "product" }, types = {}, info = {}, check = {}, status = {},
      } do
        fails("unsupported_format", "vitrine upgrade", shop[method](shop, arguments[1], arguments[2]))
      end
      fails("read_only", "read-only", fixture.open(location, { read_only = true }):upgrade())
      assert_is_old(shop, format)

      local upgrade = "vitrine upgrade " .. quote(location)
      assert.equal(("Upgraded the catalog from format %d to %d.\n"):format(format, core.FORMAT), sh:output(upgrade))
      local commit = ok(shop:info()).commit
      assert.is_true(commit > 15)
      assert.equal(("The catalog has format %d already.\n"):format(core.FORMAT), sh:output(upgrade))
      assert.equal(commit, shop:info().commit)
    end)
  end

  it("is upgraded by its first write, and not by a dry run", function()
    local shop = fixture.open((restore(1)))
    assert.equal(1, ok(shop:import({ { type = "brand" } }, { dry_run = true })).entities)
    assert_is_old(shop, 1)
    assert.equal(6, shop:upsert { type = "brand" })
    assert.equal(6, shop:count("brand"))
    ok(shop:check())
  end)

  it("can be dropped", function()
    local location = restore(1)
    ok(vitrine.drop(location))
    fails("not_found", "no such catalog", vitrine.open(location, { create = false }))
  end)

  it("gives no version again after a replacing import", function()
    local shop = fixture.open((restore(1)))
    ok(shop:import({ { schema = "category" }, { type = "category", pk = 15 } }, { replace = true }))
    assert.is_true(shop:get("category", 15).version > 15) -- the release had deleted it, within that many commits
  end)

  it("is as it was after a kill before the commit, and whole after one behind it", function()
    local location = restore(2)
    local shop = fixture.open(location)
    local lines = fixture.contents(shop)
    sh:write("killed.lua", KILLED)
    local function kill_at(point)
      assert.equal(137, sh:run(("%s killed.lua %s %s; exit $?"):format(shell.LUA, quote(location), point)).status)
    end
    for _, point in ipairs(points_before_commit) do
      kill_at(point)
      assert_is_old(shop, 2)
      assert.same(lines, fixture.contents(shop))
    end
    kill_at("committed")
    ok(shop:check())
    ok(shop:transaction(function(tx) tx:drop_type("filler") end))
    assert.same(lines, fixture.contents(shop))
  end)

  it("is rewritten by the steps alike for an export, a backup and an upgrade", function()
    add_step(function(old)
      local brands = 0
      for _ in old:each("brand") do brands = brands + 1 end
      old.schemas.brand.attributes.siblings = { type = "integer", filterable = true }
      old:rewrite("brand", function(brand)
        brand.attributes = brand.attributes or {}
        brand.attributes.siblings = brands - 1
      end)
      assert.equal(70001, old.last_keys.brand)
      old.schemas.origin = { schema = "origin" }
      old:add { type = "origin", pk = old.format }
    end)
    local location, record = restore(2)
    local shop, path = fixture.open(location), fixture.folder() .. "/copy"
    ok(shop:export(path .. ".jsonl"))
    local imported = fixture.open(path .. ".imported")
    ok(imported:import(path .. ".jsonl"))
    ok(shop:backup(path))
    ok(shop:upgrade())
    local lines = fixture.contents(shop)
    assert.equal(#record.lines + 2, #lines)
    assert.same(lines, fixture.contents(imported))
    assert.same(lines, fixture.contents(fixture.open(path)))
    assert.equal(3, ok(shop:query("query(entities('brand'), filterBy(equals('siblings', 2)))")).total)
    assert.equal(record.next_numbers.brand.versions[3] - 1, shop:get("brand", 3).version)
    assert.is_table(shop:get("origin", 2))
  end)

  it("stays as it is, and unlocked, if an entity is refused", function()
    local is_wrong = true
    add_step(function(old)
      old:rewrite("product", function(product) product.price_handling = is_wrong and "?" or product.price_handling end)
    end)
    local shop = fixture.open((restore(1)), { lock_timeout = 0 })
    fails("invalid_entity", "price_handling", shop:upgrade())
    assert_is_old(shop, 1)
    is_wrong = false
    ok(shop:upgrade())
  end)
end

describe("an older file", function()
  examples(kept.file, { "reading", "stored" })

  -- An earlier release looks at the format in the head before each call, so this is what shuts it out.
  it("is upgraded in place, also when a backup replaces it", function()
    for _, command in ipairs { "upgrade %s", "backup other.vitrine %s --replace" } do
      local path = kept.file(1)
      sh:output(("ln -f %s held.vitrine && vitrine import other.vitrine examples/shop/catalog.jsonl && vitrine "
        .. command):format(quote(path), quote(path)))
      assert.equal(core.FORMAT, ok(fixture.open(scratch.write(path .. ".held", sh:read("held.vitrine"))):info())
        .format_version)
    end
  end)

  it("waits for a writer", function()
    local path = kept.file(2)
    local holder = assert(core.try_lock_file(path))
    fails("lock_timeout", "another writer", fixture.open(path, { lock_timeout = 0.01 }):upgrade())
    holder:close()
    assert_is_old(fixture.open(path), 2)
  end)

  it("with a damaged record is not upgraded, and a salvage saves the others", function()
    local path, record = kept.file(2)
    local damaged, count = scratch.read(path):gsub("(%z%z%z.\9%z%z%z%()(.)", function(key, byte)
      return key .. string.char(255 - byte:byte())
    end)
    assert.is_true(count > 0)
    fails("storage", "--salvage", fixture.open(scratch.write(path, damaged)):upgrade())
    local saved, lost = ok(vitrine.salvage(path, path .. ".saved")), 0
    for _, loss in ipairs(saved.lost) do
      assert.same({ 40 }, loss.keys)
      lost = lost + 1
    end
    assert.is_true(lost > 0)
    assert.equal(#record.lines - lost, saved.schemas + saved.entities)
  end)
end)

cluster.describe("an older catalog on a cluster", function()
  examples(kept.cluster, { "reading", "stored", "sent" })

  it("keeps its lease while a step looks ahead", function()
    local url, beats = kept.cluster(2), {}
    add_step(function(old)
      for _ in old:each("brand") do
        beats[#beats + 1] = cluster.request("GET", url:match("/[^/]*$") .. ".vitrine/_source/head").lease.beat
        core.sleep(0.06)
      end
    end)
    ok(fixture.open(url, { lease = 0.2 }):upgrade())
    assert.is_true(beats[3] > beats[1])
  end)

  it("leaves none of its documents behind", function()
    local url, record = kept.cluster(2)
    local shop = fixture.open(url)
    ok(shop:upgrade())
    local documents = cluster.request("GET", url:match("/[^/]*$") .. ".vitrine-*-entities/_count?q=pk:*").count
    assert.equal(#record.lines - #shop:types(), documents)
  end)

  for format = 1, core.FORMAT - 1 do
    it(("of format %d is exported and upgraded through its mirror, which answers nothing until then"):format(format),
      function()
        local url, record = kept.cluster(format)
        local path = kept.mirror(format, url)
        local bytes = scratch.read(path)
        local mirror = fixture.open(url, { mirror = path })
        local reader = fixture.open(url, { mirror = path, follow = false })
        for _, shop in ipairs { mirror, reader, fixture.open(path) } do
          assert_is_old(shop, format)
          assert.equal(#record.lines, #fixture.contents(shop))
        end
        fails("unsupported_format", "vitrine upgrade", mirror:follow())
        fails("read_only", "is a mirror", fixture.open(path):upsert { type = "brand" })
        local other = cluster.location()
        fails("invalid_file", "is a mirror of", vitrine.open(other, { mirror = path }))
        assert.is_true(bytes == scratch.read(path))

        local pk = ok(mirror:upsert { type = "brand" })
        assert.is_table(fixture.open(path):get("brand", pk))
        assert.is_table(reader:get("brand", pk))
      end)
  end

  it("answers for a mirror that nobody has rebuilt yet", function()
    local url = kept.cluster(2)
    local path, answered_by = kept.mirror(2, url), nil
    ok(fixture.open(url):upgrade())
    local function on_query(event) answered_by = event.answered_by end
    local reader = fixture.open(url, { mirror = path, follow = false, max_lag = 0, on_query = on_query })
    local response = ok(reader:query(PRODUCTS))
    assert.equal("cluster", answered_by)
    ok(reader:follow())
    assert.same(response, ok(reader:query(PRODUCTS)))
    assert.equal("mirror", answered_by)
  end)

  it("leaves a mirror that is upgraded by its path a mirror", function()
    local url = kept.cluster(2)
    local path = kept.mirror(2, url)
    local file = fixture.open(path)
    ok(file:upgrade())
    assert.equal(3, file:count("brand"))
    fails("read_only", "is a mirror", file:upsert { type = "brand" })
    ok(fixture.open(url, { mirror = path }):upsert { type = "brand" })
    assert.equal(4, file:count("brand"))
  end)
end)

cluster.describe("an older file that is no mirror", function()
  it("is not taken for one", function()
    local path = kept.file(2)
    fails("invalid_file", "a catalog of its own", vitrine.open(cluster.location(), { mirror = path }))
    assert_is_old(fixture.open(path), 2)
  end)
end)
