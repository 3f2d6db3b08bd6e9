local vitrine = require "vitrine"
local core = require "vitrine.core"
local scratch = require "spec.support.scratch"
local shell = require "spec.support.shell"

local quote = scratch.quote

local BRANDS = "query(entities('brand'), require(page(1, 2), attributes()))"
local MISSPELT = "query(entities('brnad'))"
local CATEGORY_PAGE = 'vitrine query shop "$(cat examples/shop/category-page.evitaql)"'

local sh
before_each(function()
  sh = shell.new()
  sh:output("vitrine import shop examples/shop/catalog.jsonl")
end)
after_each(function() sh:remove() end)

local function has(text, phrase)
  assert.matches(phrase, text, 1, true)
end

--- Asserts that a command exits with `status`, and says `phrase` on standard error without a stack trace.
local function fails(status, phrase, command, input)
  local result = sh:run(command, input)
  assert.equal(status, result.status, result.stderr)
  has(result.stderr, phrase)
  assert.not_matches("traceback", result.stderr)
  return result
end

local function ask(query, options)
  return sh:output("vitrine query shop " .. quote(query) .. " " .. (options or ""))
end

local function total(entity_type)
  return vitrine.decode(ask(("query(entities('%s'))"):format(entity_type), "--json")).total
end

local function import(records)
  local lines = {}
  for i, record in ipairs(records) do
    lines[i] = vitrine.encode(record) .. "\n"
  end
  sh:output("vitrine import shop -", table.concat(lines))
end

local function without_colour(text)
  return (text:gsub("\27%[%d+m", ""))
end

describe("vitrine", function()
  it("teaches each command in 80 columns", function()
    local overview = sh:output("vitrine --help")
    for name in ("import query explain export info drop run"):gmatch("%a+") do
      assert.matches("\n +" .. name .. " +%u", overview)
      local help = sh:output("vitrine " .. name .. " --help")
      has(help, "Examples:\n  vitrine " .. name)
      assert.not_matches(("[^\n]"):rep(81), overview .. help)
      assert.equal(help, sh:output("vitrine help " .. name))
    end
  end)

  it("tells its version", function()
    assert.equal("vitrine " .. vitrine._VERSION .. "\n", sh:output("vitrine --version"))
    assert.equal("", sh:run("vitrine --version").stderr)
  end)

  it("prints a manual page and completions that know each command's options", function()
    has(sh:output("vitrine --manual"), ".SS vitrine import\n")
    has(sh:output("vitrine --manual"), "\\-\\-variants")
    for _, shell_name in ipairs { "bash", "zsh", "fish" } do
      has(sh:output("vitrine --completion " .. shell_name), "delete-limit")
    end
  end)

  it("exits with 2 for a wrong command line", function()
    fails(2, "vitrine --help", "vitrine")
    fails(2, "'query'", "vitrine qeury shop")
    fails(2, "vitrine import --help", "vitrine import shop")
    fails(2, "'--json'", "vitrine query shop --jsno")
  end)

  it("creates no catalog at a mistyped path", function()
    for _, command in ipairs { "query shpo", "explain shpo", "export shpo", "info shpo", "drop shpo",
      "run shpo examples/shop/sold-out.lua" } do
      fails(1, "shpo", "vitrine " .. command)
    end
    assert.is_false(sh:has("shpo") or sh:has("shpo-lock"))
  end)

  it("fails when its output cannot be written", function()
    for _, command in ipairs { "--help", "info shop", "export shop", "query shop", "query shop --json" } do
      fails(1, "No space left", "vitrine " .. command .. " >/dev/full", BRANDS)
    end
  end)
end)

describe("vitrine import", function()
  it("adds several files, and says how much", function()
    sh:write("a.jsonl", '{"schema": "review"}\n')
    local result = sh:run("vitrine import shop a.jsonl -", '{"type": "review"}\n{"type": "brand"}\n')
    has(result.stdout, "Imported 1 schema and 2 entities into shop")
    assert.equal("", result.stderr)
    assert.equal(7, total("brand"))
  end)

  it("swaps the catalog with --replace", function()
    sh:output("vitrine import shop - --replace", '{"schema": "brand"}\n')
    assert.equal(0, total("brand"))
  end)

  it("names the file, line and field of a bad record, and keeps nothing", function()
    sh:write("good.jsonl", '{"type": "brand"}\n')
    sh:write("bad.jsonl", '{"type": "brand"}\n{"type": "brand", "attributes": {"name": 5}}\n')
    has(fails(1, "bad.jsonl:2", "vitrine import shop good.jsonl bad.jsonl").stderr, "attributes.name")
    assert.equal(6, total("brand"))
  end)

  it("leaves no empty catalog behind when it fails", function()
    fails(1, "absent.jsonl", "vitrine import fresh absent.jsonl")
    assert.is_false(sh:has("fresh") or sh:has("fresh-lock"))
  end)

  it("harms nothing when the arguments are the wrong way round", function()
    fails(1, "catalog.jsonl", "vitrine import examples/shop/catalog.jsonl shop")
    assert.equal(scratch.read("examples/shop/catalog.jsonl"), sh:read("examples/shop/catalog.jsonl"))
  end)

  it("draws a progress bar on a terminal, and wipes it", function()
    sh:write("long.jsonl", ('{"type": "brand", "associated_data": {"a": "' .. ("x"):rep(1000) .. '"}}\n'):rep(2500))
    local shown = sh:on_terminal(80, "vitrine import shop long.jsonl")
    assert.matches("^\rImporting │█.*│ +%d+%% .*\r +\rImported 0 schemas and 2,500 entities", shown)
  end)
end)

describe("vitrine query --json", function()
  it("prints the response on one line", function()
    local catalog = assert(vitrine.open(sh:path("shop")))
    assert.equal(catalog:query_json(BRANDS) .. "\n", ask(BRANDS, "--json"))
    catalog:close()
  end)

  it("answers every line of its input on a line, and exits with 1 if one failed", function()
    local result = sh:run("vitrine query shop --json", table.concat({ BRANDS, MISSPELT, "", "\255", BRANDS }, "\n"))
    local outcomes = {}
    for line in result.stdout:gmatch("(.-)\n") do
      local answer = vitrine.decode(line)
      outcomes[#outcomes + 1] = answer.total or answer.error.code
    end
    assert.same({ 6, "invalid_query", "invalid_query", "invalid_query", 6 }, outcomes)
    assert.equal(1, result.status)
  end)

  it("takes a line with parameters, and names what is wrong with one", function()
    local by_key = "query(entities('brand'), filterBy(primaryKey(%s)))"
    local lines = {
      vitrine.encode { query = by_key:format "@keys", parameters = { keys = { 1, 2 } } },
      vitrine.encode { query = by_key:format "?", parameters = { 3 } },
      vitrine.encode { query = BRANDS, parameters = vitrine.null },
      vitrine.encode { query = BRANDS, params = { 3 } },
      vitrine.encode { query = BRANDS, parameters = "3" },
      '{"parameters": [3]}',
      '{"query": ',
    }
    local outcomes = {}
    for line in sh:run("vitrine query shop --json", table.concat(lines, "\n")).stdout:gmatch("(.-)\n") do
      local answer = vitrine.decode(line)
      outcomes[#outcomes + 1] = answer.total or answer.error.message
    end
    assert.same({ 2, 1, 6 }, { outcomes[1], outcomes[2], outcomes[3] })
    has(outcomes[4], '"params"')
    has(outcomes[5], '"parameters" must be')
    has(outcomes[6], 'under "query"')
    assert.equal(#lines, #outcomes)
  end)

  it("prints the error of a single query as JSON too", function()
    local result = fails(1, "'brand'", "vitrine query shop --json " .. quote(MISSPELT))
    has(vitrine.decode(result.stdout).error.message, "brnad")
  end)

  it("answers a line before its input ends", function()
    local answer = sh:output(([[
      mkfifo questions answers
      vitrine query shop --json <questions >answers &
      exec 3>questions
      echo %s >&3
      timeout 60 head -n 1 answers]]):format(quote(BRANDS)))
    assert.equal(6, vitrine.decode(answer).total)
  end)
end)

describe("vitrine query", function()
  it("aligns columns by the width that text has on a screen", function()
    import {
      { type = "brand", pk = 9, attributes = { name = "山の店", code = "wide" } },
      { type = "brand", pk = 10, attributes = { name = "Žluťák", code = "accents" } },
    }
    assert.equal("brand: 2 matches, page 1 of 1\n\npk  name    code\n 9  山の店  wide\n10  Žluťák  accents\n",
      ask "query(entities('brand'), filterBy(primaryKey(9, 10)), require(attributes()))")
  end)

  it("says how many are unpublished", function()
    import {
      { schema = "post", attributes = { published = { type = "boolean" } } },
      { type = "post", attributes = { published = false } }, { type = "post", attributes = { published = false } },
      { type = "post" },
    }
    has(ask "query(entities('post'))", "post: 1 match, page 1 of 1\n2 unpublished left out")
    assert.not_matches("left out", ask "query(entities('post'), require(withUnpublished()))")
  end)

  it("says so when nothing matches", function()
    assert.equal("product: 0 matches, page 1 of 1\n", ask [[query(entities('product'), filterBy(primaryKey()),
      require(facetSummary(), hierarchyStatistics('category'), parentsOfType('category')))]])
  end)

  it("shows a strip, other locales and associated data", function()
    local shown = ask "query(entities('product'), require(strip(1, 1), dataInLanguage('cs-CZ')))"
    has(shown, "product: 60 matches, 1 from offset 1")
    assert.matches("name %(cs%-CZ%) +description %(cs%-CZ%)\n 2  Stan Ridge 2 +Samonosný stan", shown)
  end)

  it("shows net prices when the query works with them", function()
    assert.matches("without tax\n 1 +189.26 EUR", ask [[query(entities('product'),
      filterBy(priceInCurrency('EUR'), priceInPriceLists('basic')), require(prices(NONE), useOfPrice(WITHOUT_TAX)))]])
  end)

  describe("with variants", function()
    before_each(function()
      local function size(pk) return { { name = "size", pk = pk } } end
      import {
        { schema = "cap", attributes = { grams = { type = "integer", filterable = true, varies = true } } },
        { type = "cap", pk = 1, attributes = { grams = 50 }, price_handling = "FIRST_OCCURRENCE",
          variants = { { references = size(54) }, { attributes = { sku = "XL" } }, { attributes = { grams = 70 } } },
          prices = { { list = "basic", currency = "EUR", with_tax = 20 },
            { list = "sale", currency = "EUR", with_tax = 15, inner_record = 3 } } },
        { type = "cap", pk = 2, attributes = { grams = 50 }, variants = { {}, {} } },
      }
    end)

    it("names those that matched, unless all did", function()
      assert.equal("cap: 2 matches, page 1 of 1\n\npk  matching variants\n 1  54, XL\n 2\n",
        ask "query(entities('cap'), filterBy(equals('grams', 50)))")
    end)

    it("names their options in the order of the groups, whatever their keys", function()
      local function variant(grams, colour)
        return { attributes = { grams = grams },
          references = { { name = "option", group = 1, pk = colour }, { name = "option", group = 2, pk = 20 } } }
      end
      import { { type = "cap", pk = 3, variants = { variant(90, 10), variant(90, 30), variant(95, 40) } } }
      has(ask "query(entities('cap'), filterBy(equals('grams', 90)))", " 3  10 20, 30 20\n")
    end)

    it("gives each a row if they are required, with its discount", function()
      has(ask [[query(entities('cap'), filterBy(priceInCurrency('EUR'), priceInPriceLists('sale', 'basic'),
        discountAtLeast(1)), require(variants(), prices(NONE), referencePrice('basic')))]], [[
pk  variant      price          discount
 1           15.00 EUR  25.00% off 20.00
          1  20.00 EUR
          2  20.00 EUR
        ✓ 3  15.00 EUR  25.00% off 20.00]])
    end)
  end)

  it("shows counts, the current node and freshness", function()
    assert.matches("\n\nCounts\nheavy +2\n\nCurrent node: category +pk\ncamping › tents +2\n\nFreshness\ntag +%w+\n$",
      ask [[query(entities('product'), filterBy(withinHierarchy('category', 2)),
        require(page(1, 0), count('heavy', greaterThan('weight', 9)), currentNode(), freshness()))]])
  end)

  it("shortens a long facet group, but for what is ticked, unless --all is given", function()
    local references = {}
    for i = 1, 15 do
      references[i] = { name = "brand", pk = 100 + i }
    end
    import { { type = "product", pk = 61, references = references } }
    local query = [[query(entities('product'), filterBy(primaryKey(61), userFilter(facet('brand', 115))),
      require(facetSummary()))]]
    assert.matches("%[ %] 110 [^\n]*\n  %[x%] 115 [^\n]*\n  … 4 more", ask(query))
    has(ask(query, "--all"), "[ ] 114")
  end)

  it("points at a mistake", function()
    local result = fails(1, "line 2, column 12", "vitrine query shop " .. quote("query(\n  entities('brnad'))"))
    has(result.stderr, "\n    entities('brnad'))\n             ^\n")
    assert.equal("", result.stdout)
  end)

  it("goes on after a failed line of its input", function()
    has(fails(1, "brnad", "vitrine query shop", MISSPELT .. "\n\n" .. BRANDS .. "\n").stdout, "Tarnwick")
  end)

  it("uses colour on a terminal only, and not under NO_COLOR", function()
    local plain, coloured = sh:output(CATEGORY_PAGE), sh:on_terminal(200, CATEGORY_PAGE)
    assert.not_equal(plain, coloured)
    assert.equal(plain, without_colour(coloured))
    assert.equal(plain, sh:on_terminal(200, "NO_COLOR=1 " .. CATEGORY_PAGE))
  end)

  it("fits a narrow terminal, and says which columns it left out", function()
    local shown = without_colour(sh:on_terminal(44, CATEGORY_PAGE))
    for line in shown:gmatch("[^\n]+") do
      assert.is_true(core.text_width(line) <= 44, line)
    end
    has(shown, "No room for: ")
  end)

  it("lets no text of a catalog or a query steer the terminal", function()
    local hostile = "\27[2J\194\155\226\128\174\r"
    import { { schema = hostile }, { type = "brand", pk = 1, attributes = { name = hostile, [hostile] = 1 } } }
    for _, command in ipairs {
      "vitrine query shop " .. quote(BRANDS), "vitrine query shop --json " .. quote(BRANDS), CATEGORY_PAGE,
      "vitrine info shop", "vitrine export shop",
      "vitrine query shop " .. quote("query(entities('x" .. hostile .. "'))"),
    } do
      local shown = without_colour(sh:on_terminal(200, command))
      has(shown, "\\u001b[2J\\u009b\\u202e")
      assert.not_matches("[\27\r]", shown)
    end
  end)

  it("shows bytes that are no UTF-8 as such, and keeps the text around them", function()
    local shown = sh:run("vitrine info " .. quote("é\t\255\155𝄞\127")).stderr
    has(shown, "é\\t\239\191\189\239\191\189𝄞\\u007f")
  end)
end)

describe("vitrine explain", function()
  it("prints the plan, or the mistake", function()
    local catalog = assert(vitrine.open(sh:path("shop")))
    has(sh:output("vitrine explain shop " .. quote(BRANDS)), catalog:explain(BRANDS))
    catalog:close()
    fails(1, "'brand'", "vitrine explain shop " .. quote(MISSPELT))
  end)
end)

describe("vitrine export", function()
  it("writes the same to a file and to standard output, and import reads it back", function()
    local exported = sh:output("vitrine export shop")
    sh:output("vitrine export shop backup.jsonl && vitrine import copy backup.jsonl")
    assert.equal(112, select(2, exported:gsub("\n", "")))
    assert.equal(exported, sh:read("backup.jsonl"))
    assert.equal(exported, sh:output("vitrine export copy"))
  end)

  it("does not overwrite a catalog", function()
    fails(1, "is a catalog", "vitrine export shop ./shop")
    assert.equal(6, total("brand"))
  end)
end)

describe("vitrine info", function()
  it("lists size, format, types and counts", function()
    assert.matches("size +%d+ kB\nformat +%d+\n.*\nbrand +6\n.*\nproduct +60\n$", sh:output("vitrine info shop"))
  end)
end)

describe("vitrine drop", function()
  it("deletes a catalog, and nothing else", function()
    sh:output("vitrine drop shop")
    assert.is_false(sh:has("shop") or sh:has("shop-lock"))
    fails(1, "catalog.jsonl", "vitrine drop examples/shop/catalog.jsonl")
    assert.is_true(sh:has("examples/shop/catalog.jsonl"))
  end)
end)

describe("vitrine run", function()
  local function script(code)
    sh:write("script.lua", code)
    return "vitrine run shop script.lua"
  end

  it("gives the script the catalog, then its arguments as they are", function()
    assert.equal("6\ta b\t--help\t-x\t\n",
      sh:output(script "print((...):count('brand'), select(2, ...))" .. " 'a b' --help -x ''"))
  end)

  it("fails if the script does not compile, raises or returns a failure", function()
    fails(1, "script.lua:1:", script "if")
    fails(1, "script.lua:1: gave up", script "error('gave up')")
    fails(1, "'brnad'", script "return (...):count('brnad')")
    fails(1, "absent.lua", "vitrine run shop absent.lua")
  end)

  it("runs the example, which changes all of its products or none", function()
    local function sold_out()
      local query = "query(entities('product'), filterBy(not(anyVariant(isTrue('in_stock')))))"
      return vitrine.decode(ask(query, "--json")).total
    end
    fails(1, "no-such-code", "vitrine run shop examples/shop/sold-out.lua ridge-2 no-such-code")
    assert.equal(4, sold_out())
    sh:output("vitrine run shop examples/shop/sold-out.lua ridge-2 ember-solo")
    assert.equal(6, sold_out())
  end)
end)

describe("vitrine search", function()
  before_each(function()
    sh:output("vitrine import words -", [[
      {"schema":"product","attributes":{"name":{"type":"string","localized":true,"searchable":"name"}}}
      {"type":"product","localized":{"cs":{"attributes":{"name":"Stan"}},"en":{"attributes":{"name":"Ridge Tent"}}}}]])
  end)

  it("says what it mended and left out, in English unless it is told another language", function()
    local page = sh:output("vitrine search words rigde tent zinc")
    for _, phrase in ipairs { "1 match", "Searched for: ridge tent zinc", "Nothing has: zinc", "Ridge Tent" } do
      has(page, phrase)
    end
    assert.equal(1, vitrine.decode(sh:output("vitrine search words sta --prefix --language cs --json")).total)
  end)

  it("names a type that is not there", function()
    fails(1, "did you mean 'product'", "vitrine search words tent --type prodcut")
  end)
end)
