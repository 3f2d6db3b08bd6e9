-- `make bench-growth`: ten times the products, the shapes of real shops, and a catalog rewritten ten times.
-- It takes PRODUCTS and BENCH_DIR as ../run.lua does, and generates its catalogs.
local vitrine = require "vitrine"
local compare = require "spec.bench.growth.compare"
local generate_catalog = require "spec.bench.generate.catalog"
local generate_workload = require "spec.bench.generate.workload"
local pages = require "spec.bench.shop.pages"
local print_shapes = require "spec.bench.growth.shapes"
local read_settings = require "spec.bench.settings"
local real_shop = require "spec.bench.generate.real_shop"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local survey = require "spec.bench.shop.survey"
local workload = require "spec.bench.workload"

local GROWTH, SMALL_CATEGORY, REWRITTEN_AT_ONCE = 10, 100, 5000
local ON_EVERYTHING = "attributeFiltering hierarchyStatisticsComputation priceFiltering priceHistogramComputation"
  .. " storefrontPage"

local SMALL_PAGE = [[query(entities('product'), filterBy(language('en-US'), priceInCurrency('EUR'),
  priceInPriceLists('basic'), withinHierarchy('category', 999)), orderBy(priceAscending()),
  require(attributes(), prices(), facetSummary(IMPACT), priceHistogram(20)))]]

local settings = read_settings()
local folder = settings.folder .. "/growth"

local function in_process(path, ...)
  local printed = scratch.run(table.concat({ arg[-1], "spec/bench/reader.lua 1", scratch.quote(path), ... }, " "))
  return assert(tonumber(printed:match "%S+"), "a process failed"), tonumber(printed:match "%s(%S+)")
end

--- Its small category has products from all over the catalog.
local function load(name, products)
  report.progress(("generating and importing %d products"):format(products))
  local loaded = { source = folder .. "/" .. name .. ".jsonl", path = folder .. "/" .. name .. ".vitrine" }
  generate_catalog(loaded.source, products)
  loaded.import, loaded.import_memory = in_process(loaded.path, "import", scratch.quote(loaded.source))
  loaded.shop = assert(vitrine.open(loaded.path))
  assert(loaded.shop:transaction(function(tx)
    tx:upsert { type = "category", pk = 999, attributes = { code = "small" } }
    for i = 1, SMALL_CATEGORY do
      tx:update("product", i * products / SMALL_CATEGORY, function(product)
        table.insert(product.references, { name = "category", pk = 999 })
      end)
    end
  end))
  loaded.memory = in_process(loaded.path, "memory", scratch.quote(folder), 0.3, "''")
  return loaded
end

local function print_size(small, large)
  local print_row = report.table({ "measure", settings.products .. " products",
    settings.products * GROWTH .. " products", "ratio" }, 44)
  local function print_pair(name, first, second)
    print_row { name, report.number(first), report.number(second), report.ratio(second / first) }
  end
  for _, scenario in ipairs(workload.read(folder, ON_EVERYTHING .. " singleEntityRead")) do
    print_pair(scenario.name .. ", ms", compare.catalogs(small.shop, large.shop, scenario.queries))
  end
  print_pair(("the page of a category of %d, ms"):format(SMALL_CATEGORY),
    compare.catalogs(small.shop, large.shop, { SMALL_PAGE }))
  print_pair("import, s", small.import, large.import)
  print_pair("its peak private memory, MB", small.import_memory / 1e6, large.import_memory / 1e6)
  print_pair("a reader's private memory, MB", small.memory / 1e6, large.memory / 1e6)
  print_pair("file, MB", small.shop:info().size / 1e6, large.shop:info().size / 1e6)
  print()
end

--- A real shop grows by more departments, so its pages stay as large.
local function print_real_shop()
  local shops, visits = {}, {}
  for i, products in ipairs { settings.products, settings.products * GROWTH } do
    report.progress(("generating and importing a real shop of %d products"):format(products))
    local source, path = folder .. "/real.jsonl", ("%s/real-%d.vitrine"):format(folder, products)
    real_shop.write(source, products)
    in_process(path, "import", scratch.quote(source))
    shops[i], visits[i] = assert(vitrine.open(path)), survey.read(source).visits
  end
  local print_row = report.table({ "a real shop's whole page, ms", settings.products .. " products",
    settings.products * GROWTH .. " products", "ratio" }, 44)
  for depth = #survey.KINDS, 1, -1 do
    local small, large = compare.pairs(shops[1], pages.all(pages.whole, visits[1], depth),
      shops[2], pages.all(pages.whole, visits[2], depth))
    print_row { survey.KINDS[depth], report.number(small), report.number(large), report.ratio(large / small) }
  end
  print()
end

--- The large catalog's products serve as ten other versions of the small one's.
local function rewrite(small, large)
  local lines, batch = {}, folder .. "/batch.jsonl"
  for line in io.lines(large.source) do
    local pk, rest = line:match '^{"type":"product","pk":(%d+)(.*)$'
    lines[#lines + 1] = pk and ('{"type":"product","pk":%d%s\n')
      :format(pk % settings.products + 1, (rest:gsub('"code":"', '%0again-')))
    if #lines == math.min(REWRITTEN_AT_ONCE, settings.products) then
      assert(small.shop:import(scratch.write(batch, table.concat(lines))))
      lines = {}
    end
  end
end

local function print_wear(small)
  assert(small.shop:backup(folder .. "/fresh.vitrine"))
  local fresh, worst, log_sum, scenarios = assert(vitrine.open(folder .. "/fresh.vitrine")), { ratio = 0 }, 0,
    workload.read(folder)
  for _, scenario in ipairs(scenarios) do
    local new, worn = compare.catalogs(fresh, small.shop, scenario.queries, true)
    worst, log_sum = worn / new > worst.ratio and { name = scenario.name, ratio = worn / new } or worst,
      log_sum + math.log(worn / new)
  end
  print(("After each product was rewritten %d times, %d to a commit, queries take %s what they do on a fresh"
    .. " import in geometric mean, and at worst %s (%s). The file has %s the size."):format(GROWTH, REWRITTEN_AT_ONCE,
    report.ratio(math.exp(log_sum / #scenarios)), report.ratio(worst.ratio), worst.name,
      report.ratio(small.shop:info().size / fresh:info().size)))
end

scratch.remove(folder)
scratch.run("mkdir -p -- " .. scratch.quote(folder))
generate_workload(folder, settings.products)
print_real_shop()
local small, large = load("small", settings.products), load("large", settings.products * GROWTH)
print_size(small, large)
print_shapes(settings.products)
report.progress "rewriting"
rewrite(small, large)
print_wear(small)
scratch.remove(folder)
