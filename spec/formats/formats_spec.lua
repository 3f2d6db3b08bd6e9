-- Each catalog that a release has stored opens whole, answers as it did, and takes writes. record.lua keeps them.
local vitrine = require "vitrine"
local testing = require "vitrine.testing"
local cluster = require "spec.support.cluster"
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"

local ok = fixture.ok

local function unpacked(path)
  local text, status = scratch.run("gzip -dc spec/formats/" .. path)
  assert.equal(0, status, "there is no " .. path .. "; `make keep-format` makes it")
  return text
end

local function assert_is_whole(shop, kept)
  local lines = {}
  ok(shop:export(function(line) lines[#lines + 1] = line end))
  assert.same(kept.lines, lines)
  ok(shop:check())
  assert.equal(150, #kept.answers)
  testing.at(kept.now, function()
    for _, answer in ipairs(kept.answers) do
      assert.same(answer.response, ok(shop:query(answer.query)), answer.query)
    end
  end)
  local count = shop:count("product")
  ok(shop:update("product", ok(shop:query("query(entities('product'))")).records[1].pk, function(product)
    product.prices = {}
  end))
  ok(shop:upsert { type = "product", pk = 123456789 })
  assert.equal(count + 1, shop:count("product"))
  ok(shop:check())
end

after_each(fixture.clean_up)

describe("a file", function()
  it("of each format version so far", function()
    for version = 1, testing.catalog():info().format_version do
      local path = scratch.write(fixture.folder() .. "/kept", unpacked(("file-%d.vitrine.gz"):format(version)))
      assert_is_whole(fixture.open(path), vitrine.decode(unpacked(("file-%d.json.gz"):format(version))))
    end
  end)
end)

cluster.describe("a cluster's documents", function()
  local function restore(index)
    local definition = { mappings = index.mappings, aliases = index.aliases, settings = { number_of_shards = 2 } }
    assert.is_true(cluster.request("PUT", "/" .. index.name, definition).acknowledged)
    local lines = {}
    for i, document in ipairs(index.documents) do
      lines[i] = vitrine.encode { index = { _id = document.id } } .. "\n" .. vitrine.encode(document.source) .. "\n"
    end
    assert.is_false(cluster.request("POST", "/" .. index.name .. "/_bulk?refresh", table.concat(lines)).errors)
  end

  it("of each format version so far", function()
    for version = 1, require("vitrine.cluster.indexes").FORMAT do
      local text, name = unpacked(("cluster-%d.json.gz"):format(version)), cluster.name()
      local kept = vitrine.decode((text:gsub("spec%-%x+", name)))
      for _, index in ipairs(kept.indexes) do
        restore(index)
      end
      assert_is_whole(ok(vitrine.open(cluster.URL .. "/" .. name, { create = false })), kept)
    end
  end)
end)
