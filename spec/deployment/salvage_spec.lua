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

  it("fails a query, check and backup, and is salvaged but for the entity that was hit", function()
    local text = fixture.open(sh:path "shop"):get("product", 2).localized["cs-CZ"].associated_data.description
    fixture.clean_up()
    zero(bytes:find(text, 1, true), 1)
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

  it("is salvaged whole if the root of its tree is lost", function()
    local ROOT_AT = 4096 + 128
    local low, high = bytes:byte(ROOT_AT + 1, ROOT_AT + 2)
    zero((low + 256 * high) * 4096, 4096)
    assert.matches("^Damaged: [^\n]*\nCopied 5 schemas and 107", sh:output "vitrine backup shop saved --salvage")
  end)
end)
