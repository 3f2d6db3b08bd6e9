-- Each catalog that a release has stored comes whole through an upgrade, a backup or an export, answers as it did, and
-- takes writes.
local vitrine = require "vitrine"
local core = require "vitrine.core"
local testing = require "vitrine.testing"
local as_meant = require "spec.formats.as_meant"
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local kept = require "spec.formats.kept"
local next_numbers = require "spec.formats.next_numbers"
local scratch = require "spec.support.scratch"

local ok = fixture.ok

local function assert_answers(shop, record)
  assert.is_true(#record.answers >= 150)
  testing.at(record.now, function()
    for _, answer in ipairs(record.answers) do
      local query = record.format <= 2 and as_meant(answer.query) or answer.query
      local response = ok(shop:query(query))
      if record.format < core.FORMAT and response.search then -- each release may rank and suggest better
        assert.equal(#answer.response.records, #response.records)
        response.records, response.suggestions = answer.response.records, answer.response.suggestions
      end
      assert.same(answer.response, response, answer.query)
    end
  end)
end

local function assert_exports(shop, record)
  local lines = {}
  ok(shop:export(function(line) lines[#lines + 1] = line end))
  assert.same(record.lines, lines)
end

local function assert_is_whole(shop, record)
  assert.equal(core.FORMAT, ok(shop:info()).format_version)
  assert_exports(shop, record)
  ok(shop:check())
  assert.same(record.next_numbers, next_numbers(shop))
end

local function assert_takes_writes(shop)
  local count = shop:count("product")
  ok(shop:update("product", ok(shop:query("query(entities('product'))")).records[1].pk, function(product)
    product.prices = {}
  end))
  ok(shop:upsert { type = "product", pk = 123456789 })
  assert.equal(count + 1, shop:count("product"))
  ok(shop:check())
end

local function comes_whole(restore, format)
  it("through an upgrade", function()
    local location, record = restore(format)
    local shop = fixture.open(location, { create = false })
    assert.same({ true, format < core.FORMAT and format or nil }, { shop:upgrade() })
    assert_is_whole(shop, record)
    assert_answers(shop, record)
    assert_takes_writes(shop)
  end)

  it("through an export and a backup, also for one who may only read", function()
    local location, record = restore(format)
    local shop, path = fixture.open(location, { read_only = true }), fixture.folder() .. "/copy"
    assert_exports(shop, record)
    ok(shop:backup(path))
    assert_is_whole(fixture.open(path), record)
    assert.equal(format == core.FORMAT, shop:info() ~= nil)
  end)
end

after_each(fixture.clean_up)

describe("the catalogs that are kept", function()
  it("are of every format before today's", function()
    for format = 1, core.FORMAT - 1 do
      assert.equal(format, kept.FORMATS[format], "`make keep-format` keeps one before its release")
    end
  end)
end)

for _, format in ipairs(kept.FORMATS) do
  describe(("a file of format %d comes whole"):format(format), function()
    comes_whole(kept.file, format)

    it("through a salvage", function()
      local path, record = kept.file(format)
      local saved = ok(vitrine.salvage(path, path .. ".saved"))
      assert.same({ {}, {} }, { saved.problems, saved.lost })
      assert_is_whole(fixture.open(path .. ".saved"), record)
    end)
  end)

  cluster.describe(("a cluster's catalog of format %d comes whole"):format(format), function()
    comes_whole(kept.cluster, format)

    it("to the mirror that was made of it, in the same file", function()
      local url, record = kept.cluster(format)
      local path = kept.mirror(format, url)
      local inode = scratch.run("stat -c %i " .. scratch.quote(path))
      ok(fixture.open(url):upgrade())
      local mirror, file = fixture.open(url, { mirror = path }), fixture.open(path)
      assert.equal(inode, (scratch.run("stat -c %i " .. scratch.quote(path))))
      assert_exports(file, record)
      assert_answers(file, record)
      assert_takes_writes(mirror)
      local query = "query(entities('product'), require(page(1, 100), attributes(), prices(ALL), freshness()))"
      assert.same(ok(fixture.open(url):query(query)), ok(file:query(query)))
    end)
  end)
end
