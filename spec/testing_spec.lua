local testing = require "vitrine.testing"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local ON_SALE = "query(entities('product'), filterBy(primaryKey(2), priceInPriceLists('sale'), priceValidIn()))"

describe("a throwaway catalog", function()
  it("comes from a file, from records or from nothing, and is each spec's own", function()
    assert.equal(60, testing.catalog("examples/shop/catalog.jsonl"):count "product")
    local records = { { schema = "bin" }, { type = "bin" } }
    assert.equal(2, testing.catalog(records):upsert { type = "bin" })
    assert.equal(1, testing.catalog(records):count "bin")
    assert.same({}, testing.catalog():types())
    assert.equal(8, testing.catalog("examples/csv/shopify.csv", { currency = "EUR" }):count "product")
  end)

  it("raises at the spec's line if the records are wrong", function()
    assert.error_matches(function() testing.catalog { { type = "bin" } } end, "record 1: unknown entity type 'bin'")
  end)

  it("leaves no file, even if its process is killed, and may be made by the thousand", function()
    local folder = scratch.folder()
    finally(function() scratch.remove(folder) end)
    local script = [[for _ = 1, 1500 do require("vitrine.testing").catalog { { schema = "bin" } } end
      io.stdout:write("made"):flush() os.execute "kill -KILL $PPID"]]
    assert.equal("made", (scratch.run(("exec 2>/dev/null; ulimit -n 256; TMPDIR=%s %s -e %s; ls %s")
      :format(folder, shell.LUA, scratch.quote(script), folder))))
  end)
end)

describe("a fixed now", function()
  local shop = testing.catalog "examples/shop/catalog.jsonl"
  local function on_sale() return shop:query(ON_SALE).total end

  after_each(function() testing.fix_now(nil) end)

  it("decides which prices are valid, until it is lifted", function()
    testing.fix_now "2025-12-01T23:59:59+01:00"
    assert.equal(1, on_sale())
    assert.equal(0, testing.at("2025-12-02T00:00:00+01:00", on_sale))
    assert.has_error(function() testing.at("2020-01-01T00:00:00Z", error) end)
    assert.equal(1, on_sale())
    testing.fix_now(nil)
    assert.equal(0, on_sale())
  end)

  it("must have an offset", function()
    assert.error_matches(function() testing.fix_now "2025-12-01" end, "no datetime with an offset")
  end)
end)
