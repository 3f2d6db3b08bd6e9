-- `make bench`: runs the suites, and prints the tables of docs/performance.md, which also has the settings.
-- A suite has `run(bench)`, and may have `prepare(bench)`, which makes what it keeps between runs and times nothing.
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local Shop = require "spec.bench.shop"
local timing = require "spec.bench.timing"

local SUITES = { "pages", "entities", "search", "http", "growth", "feeds", "cluster" }
local FEWEST_PRODUCTS = 1000

local function setting(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

local function output_of(command)
  return (scratch.run(command):gsub("%s+$", ""))
end

local function chosen_suites()
  local all, suites = table.concat(SUITES, " "), {}
  for name in (setting "ONLY" or all):gmatch "[^%s,]+" do
    if not (" " .. all .. " "):find(" " .. name .. " ", 1, true) then
      error(("there is no suite %q; there are: %s"):format(name, all), 0)
    end
    suites[#suites + 1] = name
  end
  return suites
end

local deferred = {}

local function clean_up()
  while deferred[1] do
    local succeeded, problem = pcall(table.remove(deferred))
    if not succeeded then report.progress(tostring(problem)) end
  end
end

--- `folder` has what is kept, and `temporary` is within it and goes with the run. `shop(products)` gives a generated
--- shop, and `defer(fn)` has `fn` called when the suite ends, however it does.
local function new_bench()
  local products, folder = tonumber(setting "PRODUCTS" or 100000), scratch.quote(setting "BENCH_DIR" or "build/bench")
  if not (products and products >= FEWEST_PRODUCTS and products % 1 == 0) then
    error(("PRODUCTS must be a whole number of at least %d"):format(FEWEST_PRODUCTS), 0)
  end
  local bench, shops = { products = products, cores = tonumber(output_of "nproc") }, {}
  bench.folder = output_of(("mkdir -p -- %s && realpath -- %s"):format(folder, folder))
  bench.temporary = output_of("mktemp -d -p " .. scratch.quote(bench.folder))
  if bench.temporary == "" then error("cannot write in BENCH_DIR, " .. folder, 0) end
  function bench.shop(size)
    size = size or products
    shops[size] = shops[size] or Shop.open(bench, size)
    return shops[size]
  end
  function bench.defer(call)
    deferred[#deferred + 1] = call
  end
  return bench
end

local function print_setting(bench)
  local shop = bench.shop()
  print(("- Machine: %s, %d cores, %.0f GiB, %s, %s"):format(
    scratch.read("/proc/cpuinfo"):match "model name%s*: ([^\n]+)" or jit.arch, bench.cores,
    scratch.read("/proc/meminfo"):match "MemTotal:%s*(%d+)" / 2 ^ 20,
    output_of '. /etc/os-release && echo "$PRETTY_NAME"', jit.version))
  print(("- Shop: %d products, %d variants, %d categories, %d brands, %d other facets")
    :format(shop.products, shop.variants, #shop.nodes, #shop.names.brand, #shop.names.parameter))
end

local function run_suite(bench, name)
  local suite = require(name == "cluster" and "spec.bench.cluster.init" or "spec.bench.suites." .. name)
  if suite.prepare then suite.prepare(bench) end
  if not setting "PREPARE" then
    print(("\n## %s\n"):format(name))
    collectgarbage()
    report.progress(("%s took %.0f s"):format(name, (timing.of(suite.run, bench))))
  end
end

--- A suite that fails does not cost the others their run.
local function main()
  local suites, bench, all_ran = chosen_suites(), new_bench(), true
  print_setting(bench)
  for _, name in ipairs(suites) do
    local succeeded, problem = xpcall(run_suite, debug.traceback, bench, name)
    clean_up()
    all_ran = all_ran and succeeded
    if not succeeded then
      report.progress(("%s failed: %s"):format(name, problem))
      if tostring(problem):find "interrupted!" then break end
    end
  end
  scratch.remove(bench.temporary)
  return all_ran
end

io.stdout:setvbuf "line"
local succeeded, outcome = pcall(main)
if not succeeded then report.progress(tostring(outcome)) end
os.exit(succeeded and outcome and 0 or 1)
