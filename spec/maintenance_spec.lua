-- Runs examples/maintenance, for real and dry.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local shell = require "spec.support.shell"

local sh
before_each(function()
  sh = shell.new()
  sh:output "vitrine import shop examples/shop/catalog.jsonl"
end)
after_each(function()
  sh:remove()
  cluster.clean()
end)

local function run(script, flags)
  return sh:output(("vitrine run %s shop examples/maintenance/%s"):format(flags or "", script))
end

local function exported(pattern)
  return sh:output("vitrine export shop"):match(pattern)
end

describe("a maintenance script", function()
  it("reprices a subtree exactly, and nothing else", function()
    local outside = exported '{"type":"product","pk":60,[^\n]*'
    assert.matches("^Repriced %d+ products by %-7.5%%", run "reprice.lua tents -7.5")
    assert.matches('"with_tax":"211.83".*"with_tax":"190.64"', exported '{"type":"product","pk":1,[^\n]*')
    assert.equal(outside, exported '{"type":"product","pk":60,[^\n]*')
    assert.matches("no products", sh:run("vitrine run shop examples/maintenance/reprice.lua tnets 5").stderr)
  end)

  it("moves a category, but not below itself", function()
    assert.equal("Moved kitchen under hiking.\n", run "move-category.lua kitchen hiking")
    assert.matches('"parent":11', exported '{"type":"category","pk":8,[^\n]*')
    assert.matches("cycle", sh:run("vitrine run shop examples/maintenance/move-category.lua hiking stoves").stderr)
  end)

  it("deletes discontinued products, and none that is sold out in only some variants", function()
    assert.equal("Deleted 4.\n", run "delete-discontinued.lua 2030-01-01")
    assert.is_nil(exported '"code":"cornice%-2"')
    assert.matches("product +56", sh:output "vitrine info shop")
  end)
end)

describe("a dry run", function()
  it("lists what would change, sees its own commits, and writes nothing", function()
    local before = sh:output "vitrine export shop"
    sh:write("script.lua", [[
      local shop = ...
      assert(shop:update("category", 8, function(kitchen) kitchen.parent = 11 end))
      assert(shop:update("category", 9, function() end))
      assert(shop:delete("product", 3))
      print(shop:upsert { type = "brand", attributes = { code = "new" } }, shop:count "product")
      assert(require("vitrine").open("other")):define { schema = "bin" }]])
    assert.equal(table.concat({
      "7\t59", "", "In shop:", "  added   brand 7", "  changed category 8", "            parent: 1 → 11",
      "  deleted product 3", "  1 added, 1 changed, 1 deleted", "", "In other:", "  added   schema bin",
      "  1 added, 0 changed, 0 deleted", "", "This was a dry run: nothing was written.", "",
    }, "\n"), sh:output "vitrine run --dry-run shop script.lua")
    assert.equal(before, sh:output "vitrine export shop")
    assert.is_false(sh:has "other")
  end)

  it("drops nothing, and makes no catalog of a mistyped path", function()
    sh:write("script.lua", "assert(require('vitrine').drop 'shop')")
    assert.matches("0 added, 0 changed, 112 deleted", sh:output "vitrine run --dry-run shop script.lua")
    assert.is_true(sh:has "shop")
    assert.matches("no such catalog", sh:run("vitrine run --dry-run shpo script.lua").stderr)
  end)

  it("is never taken for an argument of the script", function()
    local result = sh:run "vitrine run shop examples/maintenance/move-category.lua kitchen --dry-run"
    assert.same({ 2, "" }, { result.status, result.stdout })
  end)
end)

cluster.describe("a maintenance script with a cluster", function()
  it("copies a file there, but not in a dry run", function()
    local name = cluster.name()
    local url = cluster.URL .. "/" .. name
    assert.matches("112 added", run("copy-to-cluster.lua " .. url, "--dry-run"))
    assert.same({}, cluster.indexes(name))
    assert.equal("Copied 107 entities to " .. url .. ".\n", run("copy-to-cluster.lua " .. url))
    run "reprice.lua tents 10"
    sh:output("vitrine run " .. url .. " examples/maintenance/reprice.lua tents 10")
    local function records(location)
      return vitrine.decode("[" .. sh:output("vitrine export " .. location):gsub("\n{", ",{") .. "]")
    end
    assert.equal(112, #records "shop")
    assert.same(records "shop", records(url))
  end)
end)
