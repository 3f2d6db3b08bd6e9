-- The shop against one with ten times the products.
local command = require "spec.bench.command"
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"

local GROWTH, CASES, ON_EVERYTHING, TYPED = 10, 300, 30, 30

local IMPORT = [[assert(assert(require("vitrine").open(%q)):import(%q))]]
local READ = [[local catalog = assert(require("vitrine").open(%q))
  for query in io.lines(%q) do assert(catalog:query_json(query)) end
  io.write(io.open("/proc/self/status"):read("*a"):match "RssAnon:%%s*(%%d+)" * 1024 / 1e6)]]

local function import(shop, path)
  scratch.run "sync" -- or it would wait for what was written before
  return command.run(command.LUAJIT, "-e", IMPORT:format(path, shop.path))
end

local function pages(depth, count)
  return function(shop)
    local texts = {}
    for i = 1, math.min(count, #shop.visits) do texts[i] = queries.whole(shop.visits[i], depth) end
    return texts
  end
end

local function searches(query, texts_of)
  return function(shop)
    local texts = {}
    for i, text in ipairs(texts_of(shop)) do texts[i] = query:gsub("@text", "'" .. text .. "'"):gsub("\n", "") end
    return texts
  end
end

local ROWS = {
  { "a shelf's whole page, ms", pages(3, CASES) }, { "an aisle's", pages(2, CASES) },
  { "a department's", pages(1, CASES) }, { "the whole catalog's", pages(0, ON_EVERYTHING) },
  { "a search with facet counts", searches(queries.SEARCH_PAGE, function(shop) return shop.texts end) },
  { "a keystroke", searches(queries.KEYSTROKE, function(shop)
    return queries.keystrokes { unpack(shop.texts, 1, TYPED) }
  end) },
}

--- Each shop has queries of its own, of the same kind. They are added to its list in `asked`.
local function race_queries(shops, queries_of, asked)
  local ways, cases, count = {}, {}, math.huge
  for i, shop in ipairs(shops) do
    local catalog, texts = shop:catalog(), queries_of(shop)
    ways[i], count = { run = function(case) return catalog:query_json(texts[case]) end }, math.min(count, #texts)
    table.insert(asked[i], table.concat(texts, "\n"))
  end
  for case = 1, count do cases[case] = case end
  local small, large = unpack(race(cases, ways))
  return small.mean * 1e3, large.mean * 1e3
end

local suite = {}

function suite.prepare(bench)
  return bench.shop(), bench.shop(bench.products * GROWTH)
end

function suite.run(bench)
  local small, large = suite.prepare(bench)
  local print_row = report.table({ "products", tostring(small.products), tostring(large.products), "ratio" }, 40)
  local function print_pair(title, first, second)
    print_row { title, report.number(first), report.number(second), report.ratio(second / first) }
  end
  local before, of_large = import(small, bench.temporary .. "/before.vitrine"), import(large, large.store)
  local after = import(small, bench.temporary .. "/after.vitrine")
  local asked, memory = { {}, {} }, {}
  for _, row in ipairs(ROWS) do print_pair(row[1], race_queries({ small, large }, row[2], asked)) end
  for i, shop in ipairs { small, large } do
    local list = scratch.write(bench.temporary .. "/queries.txt", table.concat(asked[i], "\n"))
    memory[i] = tonumber(command.run(command.LUAJIT, "-e", READ:format(shop.store, list)).output)
  end
  print_pair("a reader's private memory, MB", memory[1], memory[2])
  print_pair("import, s", (before.seconds + after.seconds) / 2, of_large.seconds)
  print_pair("its peak memory, MB", before.peak, of_large.peak)
  print_pair("the file, MB", command.megabytes(small.store), command.megabytes(large.store))
end

return suite
