-- `make bench-feeds`: a shop's nightly export and hourly feed, through the command line. It takes PRODUCTS and
-- BENCH_DIR as ../run.lua does. A feed has a new price and quantity for one SKU for each ten products.
local ffi = require "ffi"
local vitrine = require "vitrine"
local curl = require "vitrine.curl"
local cluster = require "spec.support.cluster"
local generate_export = require "spec.bench.feeds.export"
local random = require "spec.bench.generate.random"
local read_settings = require "spec.bench.settings"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"

ffi.cdef "int getrusage(int who, long usage[18]);"
local OF_CHILDREN, PEAK_KIBIBYTES = -1, 4

local settings = read_settings()
local folder, feed_size = settings.folder .. "/feeds", math.floor(settings.products / 10)

local function in_folder(name)
  return folder .. "/" .. name
end

--- The command as it is installed, under Lua 5.4 if that is there, and the same under this LuaJIT.
local INSTALLED = assert(os.getenv("VITRINE"), "VITRINE must be the path of the command")
local UNDER_LUAJIT = arg[-1] .. " lua/vitrine/cli/main.lua"

local function run(program, ...)
  local words = { program }
  for i, word in ipairs { ... } do
    words[i + 1] = scratch.quote(word)
  end
  local seconds, printed = timing.of(function() return { scratch.run(table.concat(words, " ")) } end)
  assert(printed[2] == 0, "the command failed")
  return seconds, printed[1]
end

local function command(...)
  return run(INSTALLED, ...)
end

local function peak_of_commands()
  local usage = ffi.new "long[18]"
  ffi.C.getrusage(OF_CHILDREN, usage)
  return tonumber(usage[PEAK_KIBIBYTES]) * 1024 / 1e6
end

local function write_feed(skus)
  local rows = { "sku,price,stock" }
  for i, sku in ipairs(skus) do
    rows[i + 1] = ("%s,%d.50,%d"):format(sku, random.between(5, 300), random.between(0, 5))
  end
  return scratch.write(in_folder("feed.csv"), table.concat(rows, "\n") .. "\n")
end

local function all_skus(counts)
  local skus = {}
  for product, count in ipairs(counts) do
    for variant = 1, count do
      skus[#skus + 1] = ("S%d-%d"):format(product, variant)
    end
  end
  return skus
end

local function assert_fed(location)
  local shop = assert(vitrine.open(location))
  local sku, amount = scratch.read(in_folder("feed.csv")):match("\n(S[^,]+),([^,]+),%d+\n$")
  local found = assert(shop:query([[query(entities('product'),
    filterBy(equals('sku', ?), priceInCurrency('EUR'), priceInPriceLists('basic')), require(prices(NONE)))]], { sku }))
  assert(found.records[1].selling_price.with_tax == amount, "the feed has not arrived")
  shop:close()
end

local function measure_file(print_row)
  local export, shop, lines = in_folder("export.csv"), in_folder("shop.vitrine"), in_folder("export.jsonl")
  local skus = all_skus(generate_export(export, settings.products))
  report.progress(("importing %d products with %d variants"):format(settings.products, #skus))
  local full = command("import", shop, export, "--currency", "EUR", "--variants")
  local peak, size = peak_of_commands(), assert(io.open(shop)):seek("end") / 1e6 -- LMDB holds a commit in memory
  command("export", shop, lines)
  local json = command("import", in_folder("copy.vitrine"), lines)
  local again, printed = command("import", shop, export, "--currency", "EUR", "--sync")
  assert(printed:find("product: [%d,]+ unchanged\n"), "the same export has changed something")
  local changes = write_feed(random.several(feed_size, skus))
  local feed = command("import", shop, changes, "--currency", "EUR", "--update-only")
  assert_fed(shop)
  print_row { "the catalog's JSON Lines, s", report.number(json) }
  print_row { "its CSV, s; to JSON Lines", report.number(full), report.ratio(full / json) }
  print_row { "the CSV's peak memory, MB; to the catalog's size", report.number(peak), report.ratio(peak / size) }
  print_row { "the same CSV again, with --sync, s; to the first", report.number(again), report.ratio(again / full) }
  print_row { ("a feed of %d SKUs, s; to the CSV"):format(feed_size), report.number(feed), report.ratio(feed / full) }
  json = run(UNDER_LUAJIT, "import", in_folder("copy-2.vitrine"), lines)
  full = run(UNDER_LUAJIT, "import", in_folder("shop-2.vitrine"), export, "--currency", "EUR", "--variants")
  print_row { "the CSV under LuaJIT, s; to JSON Lines", report.number(full), report.ratio(full / json) }
end

--- The worst case: each SKU is of another product.
local function measure_cluster(print_row)
  local export, url, skus = in_folder("part.csv"), cluster.location(), {}
  for product, count in ipairs(generate_export(export, feed_size)) do
    skus[product] = ("S%d-%d"):format(product, random.between(count))
  end
  report.progress("importing into a cluster")
  command("import", url, export, "--currency", "EUR", "--variants", "--replicas", "0")
  local requests, feed = 0, write_feed(skus)
  local methods = getmetatable(curl.session()).__index
  local start = methods.start
  function methods.start(...)
    requests = requests + 1
    return start(...)
  end
  local imported = assert(assert(vitrine.open(url)):import(feed, { currency = "EUR", update_only = true }))
  methods.start = start
  assert(#imported:changed("product") == feed_size, "the feed has not changed each product")
  assert_fed(url)
  print_row { "that many SKUs on a cluster, requests", tostring(requests) }
end

scratch.remove(folder)
scratch.run("mkdir -p " .. scratch.quote(folder))
print("\n## Exports and feeds\n")
local print_row = report.table({ "measure", "figure", "ratio" }, 52)
measure_file(print_row)
local succeeded, problem = pcall(measure_cluster, print_row)
cluster.clean()
scratch.remove(folder)
assert(succeeded, problem)
