-- A nightly export and an hourly feed, through the command line. OTHER_VITRINE is the command of another build, which
-- then takes each step too.
local vitrine = require "vitrine"
local command = require "spec.bench.command"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"
local write_shopify = require "spec.bench.generate.shopify"

local ATTRIBUTES, ROUNDS = 3000, 3
local PRICE_OF = [[query(entities('product'), filterBy(equals('sku', '%s'), priceInCurrency('EUR'),
  priceInPriceLists('sale', 'basic')), require(prices(NONE)))]]

--- Each product brings an attribute that the file's schema does not have.
local function write_wide(path)
  local lines = { '{"schema": "product"}\n' }
  for i = 1, ATTRIBUTES do lines[i + 1] = ('{"type": "product", "pk": %d, "attributes": {"a%d": 1}}\n'):format(i, i) end
  return scratch.write(path, table.concat(lines))
end

local function check(build, feed)
  assert(build.again.output:find "product: [%d,]+ unchanged\n", "the same export has changed something")
  local sku, amount = scratch.read(feed):match "\n([^,\n]+),([^,]+),%d+\n$"
  local printed = command.run(build.program, "query", build.shop, PRICE_OF:format(sku), "--json").output
  assert(vitrine.decode(printed).records[1].selling_price.with_tax == amount, "the feed has not arrived")
end

--- The builds take each step in turn, and keep what it took under its name.
local function measure(builds, inputs, wide)
  local function step(name, arguments_of)
    for _, build in ipairs(builds) do build[name] = command.run(build.program, unpack(arguments_of(build))) end
  end
  local export, feed = inputs .. "/export.csv", inputs .. "/feed.csv"
  step("csv", function(it) return { "import", it.shop, export, "--currency", "EUR", "--variants" } end)
  for _, build in ipairs(builds) do build.size = command.megabytes(build.shop) end
  step("export", function(it) return { "export", it.shop, it.shop .. ".jsonl" } end)
  step("json", function(it) return { "import", it.shop .. ".copy", it.shop .. ".jsonl" } end)
  step("again", function(it) return { "import", it.shop, export, "--currency", "EUR", "--sync" } end)
  step("feed", function(it) return { "import", it.shop, feed, "--currency", "EUR", "--update-only" } end)
  step("wide", function(it) return { "import", it.shop .. ".wide", wide } end)
  step("wide_again", function(it) return { "import", it.shop .. ".wide", wide } end)
  for _, build in ipairs(builds) do check(build, feed) end
end

--- Each gives a figure, and perhaps what it is compared with.
local ROWS = {
  { "the catalog's JSON Lines, s", function(it) return it.json.seconds end },
  { "its CSV, s; to JSON Lines", function(it) return it.csv.seconds, it.json.seconds end },
  { "the JSON's peak memory, MB; to the catalog's size", function(it) return it.json.peak, it.size end },
  { "the CSV's peak memory, MB; to the catalog's size", function(it) return it.csv.peak, it.size end },
  { "the same CSV again, with --sync, s; to the first", function(it) return it.again.seconds, it.csv.seconds end },
  { "a feed for a tenth of the products, s; to the CSV", function(it) return it.feed.seconds, it.csv.seconds end },
  { ATTRIBUTES .. " attributes again, peak MB; to the first",
    function(it) return it.wide_again.peak, it.wide.peak end },
}

local suite = {}

function suite.prepare(bench)
  return bench.shop():keep("shopify", "generate/shopify.lua", function(folder)
    write_shopify(bench.shop(), folder .. "/export.csv", folder .. "/feed.csv")
  end)
end

function suite.run(bench)
  local programs, titles = { os.getenv "VITRINE" or "build/bin/vitrine" }, { "measure", "figure", "ratio" }
  if (os.getenv "OTHER_VITRINE" or "") ~= "" then
    programs[2], titles[4], titles[5] = os.getenv "OTHER_VITRINE", "the other build", "ratio"
  end
  local rounds, wide = {}, write_wide(bench.temporary .. "/wide.jsonl")
  for round = 1, ROUNDS do
    local builds, stem = {}, bench.temporary .. "/fed-"
    for i, path in ipairs(programs) do
      builds[i] = { program = "env -u LUA_PATH -u LUA_CPATH " .. scratch.quote(path), shop = stem .. i .. ".vitrine" }
    end
    measure(builds, suite.prepare(bench), wide)
    scratch.run("rm -- " .. scratch.quote(stem) .. "*")
    rounds[round] = builds
  end
  local print_row = report.table(titles, 52)
  for _, row in ipairs(ROWS) do
    local cells = { row[1] }
    for i in ipairs(programs) do
      local figures, ratios = {}, {}
      for round, builds in ipairs(rounds) do
        local figure, base = row[2](builds[i])
        figures[round], ratios[round] = figure, base and figure / base
      end
      cells[2 * i] = report.number(timing.percentile(figures, 50))
      cells[2 * i + 1] = ratios[1] and report.ratio(timing.percentile(ratios, 50))
    end
    print_row(cells)
  end
end

return suite
