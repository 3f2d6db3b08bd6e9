-- `make bench-cluster`: a catalog on one OpenSearch node, and its mirror. Its settings are those of ../run.lua.
-- ONLY=variants measures just the shop with variants, and CATALOG is then a file of that shape.
local vitrine = require "vitrine"
local catalog_file = require "spec.bench.catalog_file"
local cluster = require "spec.support.cluster"
local inputs = require "spec.bench.inputs"
local print_prices = require "spec.bench.cluster.prices"
local print_scenarios = require "spec.bench.cluster.scenarios"
local print_scan = require "spec.bench.cluster.scan"
local print_skipping = require "spec.bench.cluster.skipping"
local print_variants = require "spec.bench.cluster.variants"
local read_settings = require "spec.bench.settings"
local real_shop = require "spec.bench.generate.real_shop"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"
local usual = require "spec.bench.cluster.usual"

local COMMITS = 60

local IMPORTER = [[
  assert(assert(require("vitrine").open(%q, { replicas = 0 })):import(%q))
  print(io.open("/proc/self/status"):read("*a"):match("VmHWM:%%s*(%%d+)"))]]

local function fresh(path)
  for _, suffix in ipairs { "", "-lock", "-follower" } do os.remove(path .. suffix) end
  return path
end

--- Imports in a process of its own, to learn its peak memory.
local function load(settings, name, path)
  report.progress("importing " .. path)
  local loaded = { url = cluster.location() }
  local seconds, printed = timing.of(scratch.run, arg[-1] .. " -e " .. scratch.quote(IMPORTER:format(loaded.url, path)))
  loaded.import, loaded.memory = seconds, assert(tonumber(printed), "the import failed") * 1024 / 1e6
  loaded.shop = assert(vitrine.open(loaded.url))
  loaded.copy, loaded.mirror = timing.of(vitrine.open, loaded.url, { mirror = fresh(settings.folder .. "/" .. name) })
  return loaded
end

--- The median seconds of a one-product commit, and of following it.
local function commit_and_follow(loaded)
  local commits, follows = {}, {}
  for i = 1, COMMITS do
    commits[i] = timing.of(function()
      assert(loaded.shop:update("product", i * 13, function(product) product.attributes.priority = i end))
    end)
    follows[i] = timing.of(function() assert(loaded.mirror:sync()) end)
    assert(loaded.mirror:get("product", i * 13).attributes.priority == i)
  end
  loaded.commit, loaded.follow = timing.percentile(commits, 50) * 1e3, timing.percentile(follows, 50) * 1e3
end

local function print_costs(large, small)
  for _ = 1, 2 do -- the first round warms the node up
    commit_and_follow(small)
    commit_and_follow(large)
  end
  local print_row = report.table({ "measure", "all products", "1,000 products", "ratio" }, 40)
  for _, measure in ipairs {
    { "import", "import, s" }, { "memory", "the importing client's peak memory, MB" },
    { "copy", "a mirror's first copy, s" },
    { "commit", "a one-product commit, ms" }, { "follow", "following that commit, ms" },
  } do
    local key = measure[1]
    print_row { measure[2], report.number(large[key]), report.number(small[key]),
      report.ratio(large[key] / small[key]) }
  end
  print()
end

local function generated_shop(settings)
  scratch.run("mkdir -p -- " .. scratch.quote(settings.folder))
  real_shop.write(settings.folder .. "/real-shop.jsonl", settings.products)
  return settings.folder .. "/real-shop.jsonl"
end

local function main()
  assert(cluster.URL, "there is no cluster")
  if os.getenv "ONLY" == "variants" then
    local settings = read_settings { without_workload = true }
    return print_variants(settings.catalog or generated_shop(settings))
  end
  local settings, scenarios = inputs()
  local small_file, index = settings.folder .. "/first-products.jsonl", "/" .. cluster.name()
  catalog_file.copy_start(settings.catalog, small_file, settings.small_catalog)
  local large = load(settings, "mirror.vitrine", settings.catalog)
  local small = load(settings, "small-mirror.vitrine", small_file)
  local file = assert(vitrine.open(fresh(settings.folder .. "/beside-mirror.vitrine")))
  assert(file:import(settings.catalog))
  report.progress "importing the usual way"
  usual.import(index, settings.catalog)

  local version = cluster.request("GET", "/").version
  print(("- Server: %s %s, one node and one shard, on the same machine"):format(version.distribution, version.number))
  print(("- Catalog: %d products\n"):format(file:count("product")))
  print_prices(large.shop, index)
  print_scenarios(scenarios, file, large.mirror, large.shop)
  print_skipping(large.shop, large.mirror)
  print_costs(large, small)
  print_scan(settings.products * 10)
  print_variants(generated_shop(settings))
end

local succeeded, problem = pcall(main)
cluster.clean()
if not succeeded then
  report.progress(tostring(problem))
  os.exit(1)
end
