-- `make bench-search-growth`: the same searches on PRODUCTS and on ten times as many, each in a fresh process.
-- That process is `growth.lua CATALOG TEXTS`, and prints its times and its private memory.
local cjson = require "cjson"
local vitrine = require "vitrine"
local generate = require "spec.bench.search.generate"
local measure = require "spec.bench.search.measure"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local shop = require "spec.bench.search.shop"
local timing = require "spec.bench.timing"

local function read(path, texts)
  local catalog = assert(vitrine.open(path, { read_only = true }))
  return {
    page = measure(shop.asker(catalog, shop.PAGE), texts).mean * 1e6,
    list = measure(shop.asker(catalog, shop.LIST), texts).mean * 1e6,
    keystroke = measure(shop.asker(catalog, shop.KEYSTROKE), shop.keystrokes { unpack(texts, 1, 60) }).mean * 1e6,
    memory = scratch.read("/proc/self/status"):match "RssAnon:%s*(%d+)" * 1024 / 1e6,
  }
end

local function figures_for(folder, products)
  report.progress(("generating and importing %d products"):format(products))
  local source, path = folder .. "/search-growth.jsonl", folder .. "/search-growth.vitrine"
  local texts = scratch.write(source .. ".texts", cjson.encode(generate(source, products)))
  vitrine.drop(path)
  local catalog = assert(vitrine.open(path))
  local seconds = timing.of(function() assert(catalog:import(source)) end)
  local reader = table.concat({ arg[-1], arg[0], scratch.quote(path), scratch.quote(texts) }, " ")
  local figures = cjson.decode((scratch.run(reader)))
  figures.import, figures.size = seconds, catalog:info().size / 1e6
  catalog:close()
  vitrine.drop(path)
  os.remove(source)
  return figures
end

if arg[1] then
  return print(cjson.encode(read(arg[1], cjson.decode(scratch.read(arg[2])))))
end

local settings = require "spec.bench.settings"()
scratch.run("mkdir -p -- " .. scratch.quote(settings.folder))
local few, many = settings.products, settings.products * 10
local small, large = figures_for(settings.folder, few), figures_for(settings.folder, many)
local print_row = report.table({ "products", tostring(few), tostring(many), "ratio" }, 40)
for _, row in ipairs {
  { "page", "a search with facet counts, mean µs" }, { "list", "one without, mean µs" },
  { "keystroke", "a keystroke, mean µs" }, { "memory", "the reader's private memory, MB" },
  { "import", "import, s" }, { "size", "the file, MB" },
} do
  local key = row[1]
  print_row { row[2], report.number(small[key]), report.number(large[key]), report.ratio(large[key] / small[key]) }
end
