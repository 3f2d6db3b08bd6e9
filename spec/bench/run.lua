-- `make bench-file`: measures vitrine beside its peers, checks that their answers are equal, and prints Markdown.
--
--   PRODUCTS=100000        the size of the generated catalog
--   CATALOG=FILE           JSON Lines to use in its place, with products of the same schema
--   WORKLOAD=FOLDER        the queries for CATALOG: a file NAME.txt for each scenario, one query a line
--   ONLY=NAME,NAME         just these scenarios
--   SCENARIO_SECONDS=10    an engine's time for one scenario; all are compared on the queries that the slowest answered
--   BENCH_DIR=build/bench  where the files go, and stay
local catalog_file = require "spec.bench.catalog_file"
local commits = require "spec.bench.commits"
local draw_chart = require "spec.bench.chart"
local engines = require "spec.bench.engines.init"
local inputs = require "spec.bench.inputs"
local machine = require "spec.bench.machine"
local print_contention = require "spec.bench.contention"
local print_floor = require "spec.bench.floor.init"
local queries = require "spec.bench.queries"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"
local workload = require "spec.bench.workload"

local COMMITS = 200
local FRESH_PROCESSES = 5
local REHEARSAL_SECONDS = 0.5
local MILLISECONDS, MEGABYTES = 1e3, 1e-6

local function map(list, transform)
  local results = {}
  for i, item in ipairs(list) do
    results[i] = transform(item, i)
  end
  return results
end

local function shell(...)
  local command = table.concat(map({ ... }, scratch.quote), " ")
  local output, status = scratch.run(command)
  return status == 0 and output or error("this failed: " .. command, 0)
end

local function file_size(path)
  return tonumber(shell("stat", "--dereference", "--format=%s", "--", path))
end

--- Loads a catalog file into a new store of each engine.
local function import(settings, name, path)
  local catalog = catalog_file.survey(path, COMMITS)
  catalog.paths, catalog.import_times = {}, {}
  for i, engine in ipairs(engines) do
    report.progress(("importing %d products into %s"):format(catalog.products, engine.name))
    catalog.paths[i] = ("%s/%s.%s"):format(settings.folder, name, engine.extension)
    engine.remove(catalog.paths[i])
    catalog.import_times[i] = timing.of(engine.import, catalog.paths[i], path)
  end
  return catalog
end

local function with_stores(catalog, use)
  local stores = map(engines, function(engine, i)
    return engine.open(catalog.paths[i])
  end)
  local result = use(stores)
  for _, store in ipairs(stores) do
    store:close()
  end
  return result
end

local function print_setting(settings, catalog)
  print("- Machine: " .. machine.hardware())
  print("- System: " .. machine.system(settings.folder))
  print("- Engines: " .. table.concat(map(engines, function(engine)
    return engine.name .. " " .. engine.version
  end), ", "))
  print("- Libraries: " .. machine.libraries())
  print(("- Catalog: %d products, %s MB of JSON Lines\n")
    :format(catalog.products, report.number(file_size(catalog.path) * MEGABYTES)))
end

local function print_scenarios(settings, scenarios, stores)
  print "Milliseconds from a query to its response as Lua tables: one thread, each query once, no result cache."
  print "vitrine's time includes parsing and planning; SQLite's statements are planned and compiled beforehand."
  print "The engines ran the same queries and gave equal answers. A ratio is of the two p50s.\n"
  local titles, log_sums = { "scenario", "queries" }, {}
  for i, engine in ipairs(engines) do
    table.insert(titles, engine.name .. " p50")
    table.insert(titles, engine.name .. " p99")
    titles[#titles + 1], log_sums[i] = i > 1 and "ratio" or nil, 0
  end
  local print_row, bars = report.table(titles, 46), {}
  for _, scenario in ipairs(scenarios) do
    local times = queries.compare(engines, stores, scenario.queries, settings.seconds)
    local cells = { scenario.name, tostring(#times[1]) }
    for i = 1, #engines do
      local ratio = timing.percentile(times[i], 50) / timing.percentile(times[1], 50)
      table.insert(cells, report.number(timing.percentile(times[i], 50) * MILLISECONDS))
      table.insert(cells, report.number(timing.percentile(times[i], 99) * MILLISECONDS))
      cells[#cells + 1], log_sums[i] = i > 1 and report.ratio(ratio) or nil, log_sums[i] + math.log(ratio)
      bars[#bars + 1] = i == 2 and { name = scenario.name, ratio = ratio } or nil
    end
    print_row(cells)
  end
  local means = { "geometric mean" }
  for peer = 2, #engines do
    means[3 * peer + 1] = report.ratio(math.exp(log_sums[peer] / #scenarios))
  end
  print_row(means)
  draw_chart(settings.folder .. "/performance.svg", "How many times faster than " .. engines[2].name, bars)
  print()
end

--- For each engine, the median of what `runs` fresh processes measure.
local function in_fresh_processes(catalog, runs, ...)
  local interpreter, script, arguments = arg[-1], arg[0]:gsub("run%.lua$", "reader.lua"), { ... }
  return map(catalog.paths, function(path, i)
    local results = {}
    for run = 1, runs do
      results[run] = tonumber(shell(interpreter, script, tostring(i), path, unpack(arguments)))
    end
    return timing.percentile(results, 50)
  end)
end

local function median_commits(catalog)
  return with_stores(catalog, function(stores)
    return map(commits.compare(engines, stores, catalog.sample), function(times)
      return timing.percentile(times, 50)
    end)
  end)
end

local function print_costs(settings, scenarios, catalog, small)
  local titles = map(engines, function(engine)
    return engine.name
  end)
  local print_row = report.table({ "measure", unpack(titles) }, 56)
  local function print_figures(title, figures, scale, divisors)
    print_row { title, unpack(map(figures, function(figure, i)
      return report.number(figure * scale / (divisors and divisors[i] or 1))
    end)) }
  end

  print_figures("import, s", catalog.import_times, 1)

  local last = scenarios[#scenarios]
  local first_query = in_fresh_processes(catalog, FRESH_PROCESSES, "first-query", last.queries[1])
  print_figures("open and first query in a fresh process, ms", first_query, MILLISECONDS)
  print_figures("the same, % of the import's time", first_query, 100, catalog.import_times)

  local sizes = map(catalog.paths, file_size)
  print_figures("file, MB", sizes, MEGABYTES)
  print_figures("the same, % of the JSON Lines", sizes, 100 / file_size(catalog.path))

  print_figures("a reader's private memory after the scenarios, MB", in_fresh_processes(
    catalog, 1, "memory", settings.workload, tostring(REHEARSAL_SECONDS), settings.only or ""), MEGABYTES)

  local large_commit, small_commit = median_commits(catalog), median_commits(small)
  print_figures(("durable one-product commit on %d products, ms"):format(catalog.products), large_commit, MILLISECONDS)
  print_figures(("durable one-product commit on %d products, ms"):format(small.products), small_commit, MILLISECONDS)
  print_figures("the first over the second", large_commit, 1, small_commit)

  print(("\nThe first query is %s's, with the file in the page cache: the median of %d processes.")
    :format(last.name, FRESH_PROCESSES))
  print(("Private memory is RssAnon, with Lua's heap, after up to %g s of each scenario."):format(REHEARSAL_SECONDS))
  print(("A commit changes an attribute and a price and flushes to disk: the median of %d."):format(#catalog.sample))
  print "SQLite commits to its write-ahead log with `synchronous = full`; its import includes decoding JSON in Lua."
end

local function main()
  local settings, scenarios = inputs()
  local catalog = import(settings, "full", settings.catalog)
  local small_file = settings.folder .. "/first-products.jsonl"
  catalog_file.copy_start(settings.catalog, small_file, settings.small_catalog)
  local small = import(settings, "first-products", small_file)

  with_stores(catalog, function(stores)
    report.progress "warming up"
    for _, store in ipairs(stores) do
      workload.rehearse(store, scenarios, REHEARSAL_SECONDS)
    end
    print_setting(settings, catalog)
    print_scenarios(settings, scenarios, stores)
    print_floor(settings.folder, settings.catalog, stores[1].catalog)
  end)
  print_costs(settings, scenarios, catalog, small)
  print()
  with_stores(catalog, function(stores)
    print_contention(catalog.paths[1], settings.workload, scenarios[#scenarios], stores[1].catalog, "priority")
  end)
end

local succeeded, problem = pcall(main)
if not succeeded then
  report.progress(tostring(problem))
  os.exit(1)
end
