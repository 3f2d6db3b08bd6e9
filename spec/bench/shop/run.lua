-- `make bench-shop`: the category pages of a shop with a real shape and variants. It takes PRODUCTS and BENCH_DIR as
-- ../run.lua does. CATALOG is a file to use in place of the generated one, with the same schema.
local vitrine = require "vitrine"
local compare = require "spec.bench.growth.compare"
local engine = require "spec.bench.engines.vitrine"
local machine = require "spec.bench.machine"
local pages = require "spec.bench.shop.pages"
local print_contention = require "spec.bench.contention"
local print_race = require "spec.bench.shop.race"
local read_settings = require "spec.bench.settings"
local real_shop = require "spec.bench.generate.real_shop"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local sqlite = require "spec.bench.shop.sqlite"
local survey = require "spec.bench.shop.survey"
local timing = require "spec.bench.timing"
local wear = require "spec.bench.shop.wear"

local COMMITS, MILLISECONDS, MEGABYTES = 200, 1e3, 1e-6

local settings = read_settings { without_workload = true }
local folder = settings.folder .. "/shop"
local path = folder .. "/shop.vitrine"

local function print_pairs(titles, time_both)
  local print_row = report.table({ "page", titles[1], titles[2], "ratio" }, 14)
  for depth = #survey.KINDS, 1, -1 do
    local first, second = time_both(depth)
    print_row { survey.KINDS[depth], report.number(first), report.number(second), report.ratio(second / first) }
  end
  print()
end

local function print_merchandising(shop, visits)
  print "Median milliseconds of a whole page, and of the same with five pins, in-stock first, discounts and 3 counts.\n"
  print_pairs({ "without", "with" }, function(depth)
    return compare.queries(shop, pages.all(pages.unmanaged, visits, depth), pages.all(pages.managed, visits, depth))
  end)
end

local function print_drafts(shop, surveyed)
  assert(shop:backup(folder .. "/drafts.vitrine"))
  local with_drafts = assert(vitrine.open(folder .. "/drafts.vitrine"))
  assert(with_drafts:transaction(function(tx)
    tx:define { schema = "product", attributes = { published = { type = "boolean" } } }
    for pk = 10, surveyed.products, 10 do
      tx:update("product", pk, function(product) product.attributes.published = false end)
    end
  end))
  print "Median milliseconds of a whole page, and of the same when a tenth of the products are unpublished.\n"
  print_pairs({ "no drafts", "drafts" }, function(depth)
    return compare.catalogs(shop, with_drafts, pages.all(pages.whole, surveyed.visits, depth))
  end)
  with_drafts:close()
end

--- By turns, the stock of one variant and that of a product that has none.
local function time_commits(shop, surveyed)
  local function toggle(product)
    local attributes = (product.variants and product.variants[1] or product).attributes
    attributes.in_stock = not attributes.in_stock
  end
  local of_variants, of_products = {}, {}
  for i = 1, math.min(COMMITS, #surveyed.visits, #surveyed.plain) do
    of_variants[i] = timing.of(function() assert(shop:update("product", surveyed.visits[i].pk, toggle)) end)
    of_products[i] = timing.of(function() assert(shop:update("product", surveyed.plain[i], toggle)) end)
  end
  return timing.percentile(of_variants, 50), timing.percentile(of_products, 50)
end

local function print_costs(shop, surveyed, import_seconds)
  local print_row = report.table({ "measure", "figure" }, 64)
  local function print_figure(name, figure)
    print_row { name, report.number(figure) }
  end
  local source = assert(io.open(surveyed.path, "rb"))
  print_figure("import, s", import_seconds)
  print_figure("file, MB", shop:info().size * MEGABYTES)
  print_figure("the same, % of the JSON Lines", 100 * shop:info().size / source:seek "end")
  source:close()
  print_figure("a reader's private memory after all kinds of page, MB", MEGABYTES * tonumber((scratch.run(
    ("%s spec/bench/reader.lua 1 %s memory %s 1 ''"):format(arg[-1], scratch.quote(path), scratch.quote(folder))))))
  local of_variant, of_product = time_commits(shop, surveyed)
  print_figure("durable commit of one variant's stock, ms", of_variant * MILLISECONDS)
  print_figure("the same of a product without variants, ms", of_product * MILLISECONDS)
  print_figure("the first over the second", of_variant / of_product)
  print()
end

local function print_wear(shop, surveyed)
  local times = wear(shop, surveyed)
  assert(shop:backup(folder .. "/fresh.vitrine"))
  local fresh = assert(vitrine.open(folder .. "/fresh.vitrine"))
  print(("A fifth of the products were moved or added, in commits of 100 that took %s ms in the median and at most %s.")
    :format(report.number(timing.percentile(times, 50) * MILLISECONDS),
      report.number(timing.percentile(times, 100) * MILLISECONDS)))
  print "Median milliseconds of a page with counts, on a fresh import of the same products and on that file.\n"
  print_pairs({ "fresh", "worn" }, function(depth)
    return compare.catalogs(fresh, shop, pages.all(pages.counted, surveyed.visits, depth), true)
  end)
end

--- For the readers in other processes. Gives the scenario of a whole page of an aisle.
local function write_workload(visits)
  local scenarios = {}
  for depth, kind in ipairs(survey.KINDS) do
    scenarios[kind] = { name = kind, queries = pages.all(pages.whole, visits, depth) }
    scratch.write(("%s/%s.txt"):format(folder, kind), table.concat(scenarios[kind].queries, "\n"))
  end
  return scenarios.aisle
end

scratch.remove(folder)
scratch.run("mkdir -p -- " .. scratch.quote(folder))
if not settings.catalog then
  report.progress(("generating %d products"):format(settings.products))
  real_shop.write(folder .. "/shop.jsonl", settings.products)
end
local surveyed = survey.read(settings.catalog or folder .. "/shop.jsonl")
report.progress "importing"
local import_seconds = timing.of(engine.import, path, surveyed.path)
local shop, ask_sqlite = assert(vitrine.open(path)), sqlite.load(folder .. "/shop.sqlite", surveyed)
local scenario = write_workload(surveyed.visits)

print("- Machine: " .. machine.hardware())
print(("- Catalog: %d products, %d categories, %d brands, %d parameters; SQLite %s\n")
  :format(surveyed.products, shop:count "category", shop:count "brand", shop:count "parameter", sqlite.version))
print_race(shop, ask_sqlite, surveyed)
print_merchandising(shop, surveyed.visits)
print_drafts(shop, surveyed)
print_costs(shop, surveyed, import_seconds)
print_contention(path, folder, scenario, shop, "rating")
print_wear(shop, surveyed)
scratch.remove(folder)
