-- `make bench-feeds`: a shop's nightly export and hourly feed, through the command line. It takes PRODUCTS and
-- BENCH_DIR as ../run.lua does. OTHER_VITRINE is the path of another build's command, which is then measured too.
-- A feed has a new price and quantity for one SKU for each ten products.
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

ffi.cdef [[
  int fork(void);
  int execl(const char *path, const char *name, ...);
  void _exit(int status);
  int wait4(int pid, int *status, int options, long usage[18]);
]]
local PEAK_KIBIBYTES, ATTRIBUTES = 4, 3000

local settings = read_settings()
local folder, feed_size = settings.folder .. "/feeds", math.floor(settings.products / 10)

local function in_folder(name)
  return folder .. "/" .. name
end

--- The command as it is installed, under Lua 5.4 if that is there, and the same under this LuaJIT.
local INSTALLED = assert(os.getenv("VITRINE"), "VITRINE must be the path of the command")
local UNDER_LUAJIT = arg[-1] .. " lua/vitrine/cli/main.lua"

--- Returns the seconds, the peak memory in MB, and what was printed. A child's peak starts at this process's size.
local function run(program, ...)
  local words, status, usage = { "exec", program }, ffi.new "int[1]", ffi.new "long[18]"
  for i, word in ipairs { ... } do
    words[i + 2] = scratch.quote(word)
  end
  local line = table.concat(words, " ") .. " > " .. scratch.quote(in_folder("printed"))
  local seconds = timing.of(function()
    local pid = ffi.C.fork()
    if pid == 0 then
      ffi.C._exit(ffi.C.execl("/bin/sh", "sh", "-c", line, nil))
    end
    return ffi.C.wait4(pid, status, 0, usage)
  end)
  assert(status[0] == 0, "the command failed")
  return seconds, tonumber(usage[PEAK_KIBIBYTES]) * 1024 / 1e6, scratch.read(in_folder("printed"))
end

local function megabytes(path)
  return assert(io.open(path)):seek("end") / 1e6
end

local function write_feed(counts, size)
  local rows = { "sku,price,stock" }
  for i, product in ipairs(random.keys(size, #counts)) do
    rows[i + 1] = ("S%d-%d,%d.50,%d")
      :format(product, random.between(counts[product]), random.between(5, 300), random.between(0, 5))
  end
  return scratch.write(in_folder("feed.csv"), table.concat(rows, "\n") .. "\n")
end

local function assert_fed(program, location)
  local sku, amount = scratch.read(in_folder("feed.csv")):match("\n(S[^,]+),([^,]+),%d+\n$")
  local _, _, printed = run(program, "query", location, ([[query(entities('product'), filterBy(equals('sku', '%s'),
    priceInCurrency('EUR'), priceInPriceLists('basic')), require(prices(NONE)))]]):format(sku), "--json")
  assert(vitrine.decode(printed).records[1].selling_price.with_tax == amount, "the feed has not arrived")
end

--- Each product brings an attribute that the file's schema does not have.
local function measure_wide(program, print_row)
  local lines, shop = { '{"schema": "product"}\n' }, in_folder("wide.vitrine")
  for i = 1, ATTRIBUTES do
    lines[i + 1] = ('{"type": "product", "pk": %d, "attributes": {"a%d": 1}}\n'):format(i, i)
  end
  local file = scratch.write(in_folder("wide.jsonl"), table.concat(lines))
  local _, first = run(program, "import", shop, file)
  local _, again = run(program, "import", shop, file)
  print_row { ("%d attributes again, peak MB; to the first"):format(ATTRIBUTES), report.number(again),
    report.ratio(again / first) }
end

local function measure_file(program, counts, print_row)
  local export, shop, lines = in_folder("export.csv"), in_folder("shop.vitrine"), in_folder("export.jsonl")
  local full, peak = run(program, "import", shop, export, "--currency", "EUR", "--variants")
  local size = megabytes(shop)
  run(program, "export", shop, lines)
  local json, json_peak = run(program, "import", in_folder("copy.vitrine"), lines)
  local again, _, printed = run(program, "import", shop, export, "--currency", "EUR", "--sync")
  assert(printed:find("product: [%d,]+ unchanged\n"), "the same export has changed something")
  local feed = run(program, "import", shop, write_feed(counts, feed_size), "--currency", "EUR", "--update-only")
  assert_fed(program, shop)
  print_row { "the catalog's JSON Lines, s", report.number(json) }
  print_row { "its CSV, s; to JSON Lines", report.number(full), report.ratio(full / json) }
  print_row { "the JSON's peak memory, MB; to the catalog's size", report.number(json_peak),
    report.ratio(json_peak / size) }
  print_row { "the CSV's peak memory, MB; to the catalog's size", report.number(peak), report.ratio(peak / size) }
  print_row { "the same CSV again, with --sync, s; to the first", report.number(again), report.ratio(again / full) }
  print_row { ("a feed of %d SKUs, s; to the CSV"):format(feed_size), report.number(feed), report.ratio(feed / full) }
end

local function measure_luajit(print_row)
  local json = run(UNDER_LUAJIT, "import", in_folder("copy-2.vitrine"), in_folder("export.jsonl"))
  local full = run(UNDER_LUAJIT, "import", in_folder("shop-2.vitrine"), in_folder("export.csv"), "--currency", "EUR")
  print_row { "the CSV under LuaJIT, s; to JSON Lines", report.number(full), report.ratio(full / json) }
end

--- The worst case: each SKU is of another product.
local function measure_cluster(print_row)
  local export, url = in_folder("part.csv"), cluster.location()
  local requests, feed = 0, write_feed(generate_export(export, feed_size), feed_size)
  report.progress("importing into a cluster")
  run(INSTALLED, "import", url, export, "--currency", "EUR", "--replicas", "0")
  local methods = getmetatable(curl.session()).__index
  local start = methods.start
  function methods.start(...)
    requests = requests + 1
    return start(...)
  end
  local imported = assert(assert(vitrine.open(url)):import(feed, { currency = "EUR" }))
  methods.start = start
  assert(#imported:changed("product") == feed_size, "the feed has not changed each product")
  assert_fed(INSTALLED, url)
  print_row { "that many SKUs on a cluster, requests", tostring(requests) }
end

local function measure(title, program)
  scratch.remove(folder)
  scratch.run("mkdir -p " .. scratch.quote(folder))
  local counts = generate_export(in_folder("export.csv"), settings.products)
  print("\n## " .. title .. "\n")
  local print_row = report.table({ "measure", "figure", "ratio" }, 52)
  measure_wide(program, print_row)
  measure_file(program, counts, print_row)
  return print_row
end

if (os.getenv("OTHER_VITRINE") or "") ~= "" then
  measure("Exports and feeds, with the other build",
    "env -u LUA_PATH -u LUA_CPATH " .. scratch.quote(os.getenv("OTHER_VITRINE")))
end
local print_row = measure("Exports and feeds", INSTALLED)
measure_luajit(print_row)
local succeeded, problem = pcall(measure_cluster, print_row)
cluster.clean()
scratch.remove(folder)
assert(succeeded, problem)
