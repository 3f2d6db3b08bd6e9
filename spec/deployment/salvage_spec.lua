local fixture = require "spec.catalog.fixture"
local shell = require "spec.support.shell"

describe("a damaged file", function()
  local sh, bytes
  before_each(function()
    sh = shell.new()
    sh:output "vitrine import shop examples/shop/catalog.jsonl"
    bytes = sh:read "shop"
  end)
  after_each(function()
    fixture.clean_up()
    sh:remove()
  end)

  local function zero(first, size)
    sh:write("shop", bytes:sub(1, first) .. ("\0"):rep(size) .. bytes:sub(first + size + 1))
  end

  local UPPER_AT = 14

  --- Of a part of product 2's record. The free room of a page, which ends at its `upper`, may have an old copy.
  local function place_of_record()
    local text = fixture.open(sh:path "shop"):get("product", 2).localized["cs-CZ"].associated_data.description
    fixture.clean_up()
    local at = 0
    repeat
      at = assert(bytes:find(text, at + 1, true))
      local low, high = bytes:byte(at - at % 4096 + UPPER_AT + 1, at - at % 4096 + UPPER_AT + 2)
    until at % 4096 > low + 256 * high
    return at
  end

  it("fails a query, check and backup, and is salvaged but for the entity that was hit", function()
    zero(place_of_record(), 1)
    fixture.fails("storage", "damaged", fixture.open(sh:path "shop"):get("product", 2))
    assert.matches("page %d+ has a value that does not match its checksum", sh:run("vitrine check shop").stderr)
    assert.equal(1, sh:run("vitrine backup shop saved").status)
    assert.matches("^Damaged: page .*\nLost 1 entity of product: 2.\nCopied 5 schemas and 106 entities",
      sh:output "vitrine backup shop saved --salvage")
    assert.matches("106 entities", sh:output "vitrine backup saved shop --replace && vitrine check shop")
  end)

  it("does not open at an earlier commit, and is salvaged whole, if its first page is lost", function()
    zero(0, 4096)
    assert.matches("damaged in its first two pages", sh:run("vitrine info shop").stderr)
    assert.matches("Copied 5 schemas and 107 entities", sh:output "vitrine backup shop saved --salvage")
    assert.matches("107 entities", sh:output "vitrine backup saved shop --replace && vitrine check shop")
  end)

  for name, pages in pairs { ["the second meta page"] = { 1, 1 }, ["both meta pages"] = { 0, 2 } } do
    it("is salvaged as of its last commit without " .. name, function()
      for commits = 1, 3 do
        local expected = sh:output "vitrine export shop"
        bytes = sh:read "shop"
        zero(pages[1] * 4096, pages[2] * 4096)
        assert.matches("whether more is lost", sh:output "vitrine backup shop saved --salvage --replace")
        assert.equal(expected, sh:output "vitrine export saved")
        local shop = fixture.open(sh:write("shop", bytes))
        fixture.ok(shop:delete("product", commits))
        shop:close()
      end
    end)
  end

  it("has its large records found by their checksums, if the leaf with their keys is lost", function()
    local records = { { schema = "note" } }
    for pk = 1, 400 do records[pk + 1] = { type = "note", associated_data = { text = (pk .. " "):rep(1500) } } end
    fixture.with(records, sh:path "notes"):close()
    bytes = sh:read "notes"
    local key_of_note_200 = assert(bytes:find("\0\0\0\1\9\0\0\0\200", 1, true))
    zero(key_of_note_200 - key_of_note_200 % 4096, 4096)
    assert.matches("^Damaged: [^\n]*\nCopied 1 schema and 400", sh:output "vitrine backup shop saved --salvage")
    assert.equal(sh:output "vitrine export notes", sh:output "vitrine export saved")
  end)

  it("has the records of a page found, whose header is lost", function()
    local at = place_of_record()
    zero(at - at % 4096, 16)
    assert.matches("Copied 5 schemas and 107", sh:output "vitrine backup shop saved --salvage")
  end)

  it("tells of a loss wherever it is cut short", function()
    for size = 3 * 4096, #bytes - 1, 4096 do
      local told = require("vitrine").salvage(sh:write("cut", bytes:sub(1, size)), sh:path "saved", { replace = true })
      local lost = 0
      for _, some in ipairs(told and told.lost or {}) do lost = lost + some.count end
      assert.is_true(not told or told.may_lack_more or told.entities + lost == 107, size)
    end
  end)

  it("refuses a write that would take a page which is in use for a free one", function()
    local shop = fixture.open(sh:path "shop")
    fixture.ok(shop:delete("product", 1))
    shop:close()
    bytes = sh:read "shop"
    local function number_at(at) return bytes:byte(at + 1) + 256 * bytes:byte(at + 2) end
    local FREE_ROOT_AT, DATA_ROOT_AT, TO_FIRST_PAGE = 80, 128, 8 + 8 + 8
    local leaf = number_at(FREE_ROOT_AT) * 4096
    local at = leaf + number_at(leaf + 16) + TO_FIRST_PAGE
    local damaged = bytes:sub(1, at) .. bytes:sub(DATA_ROOT_AT + 1, DATA_ROOT_AT + 8) .. bytes:sub(at + 9)
    fixture.fails("storage", "is used twice", fixture.open(sh:write("shop", damaged)):delete("product", 2))
    assert.is_true(damaged == sh:read "shop")
    sh:output "vitrine import monday examples/shop/catalog.jsonl && vitrine backup monday shop --replace"
    assert.is_true(fixture.open(sh:path "shop"):info().commit > 2)
  end)

  it("refuses a write to a damaged page, and takes one elsewhere", function()
    local at = place_of_record()
    zero(at - at % 4096 + UPPER_AT, 2)
    local shop = fixture.open(sh:path "shop")
    fixture.fails("storage", "is not written to", shop:delete("product", 2))
    fixture.ok(shop:upsert { type = "brand", attributes = { code = "new" } })
  end)

  it("is salvaged whole if the root of its tree is lost", function()
    local ROOT_AT = 4096 + 128
    local low, high = bytes:byte(ROOT_AT + 1, ROOT_AT + 2)
    zero((low + 256 * high) * 4096, 4096)
    assert.matches("^Damaged: [^\n]*\nCopied 5 schemas and 107", sh:output "vitrine backup shop saved --salvage")
  end)
end)
