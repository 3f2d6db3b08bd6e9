-- `make bench-search`: search against FTS5 in the process and Meilisearch over HTTP, keystrokes, and the import.
--
--   PRODUCTS=100000   the size of the generated catalog
--   CATALOG=FILE      another one of its shape, with
--   WORKLOAD=FILES    texts to search for, as JSON Lines of { "text": ... }; several files are parted by spaces
--   ONLY=process      leaves out Meilisearch and the imports
local cjson = require "cjson"
local vitrine = require "vitrine"
local generate = require "spec.bench.search.generate"
local measure = require "spec.bench.search.measure"
local meilisearch = require "spec.bench.http.meilisearch"
local nginx = require "spec.support.web.nginx"
local peers = require "spec.bench.search.peers"
local read_settings = require "spec.bench.settings"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local shop = require "spec.bench.search.shop"
local timing = require "spec.bench.timing"
local wrk = require "spec.bench.http.wrk"

local HANDLER = [[location %s { content_by_lua_block {
  local catalog = package.loaded.catalog or assert(require("vitrine").open(%q, { read_only = true }))
  package.loaded.catalog = catalog
  ngx.print((assert(catalog:query_json(%q, { text = ngx.unescape_uri(ngx.var.arg_q) }))))
} }]]

local function texts_of(settings)
  if not settings.catalog then
    settings.catalog = settings.folder .. "/search.jsonl"
    return generate(settings.catalog, settings.products)
  end
  local texts = {}
  for path in settings.workload:gmatch "%S+" do
    for line in io.lines(path) do texts[#texts + 1] = cjson.decode(line).text end
  end
  return texts
end

--- A copy of a catalog file in which nothing is searchable.
local function without_search(source, path)
  local copy = assert(io.open(path, "w"))
  for line in io.lines(source) do
    copy:write(line:find '^{"schema"' and line:gsub('("searchable": ?)[%w"]+', "%1false") or line, "\n")
  end
  assert(copy:close())
  return path
end

local function import(source, path)
  vitrine.drop(path)
  local catalog = assert(vitrine.open(path))
  return timing.of(function() assert(catalog:import(source)) end), catalog
end

local function print_imports(settings, path, seconds, catalog, peer_seconds)
  local plain_seconds, plain = import(without_search(settings.catalog, path .. ".jsonl"), path .. ".plain")
  local print_row = report.table({ "import", "seconds", "ratio", "MB" }, 30)
  print_row { "vitrine without search", report.number(plain_seconds), "", report.number(plain:info().size / 1e6) }
  print_row { "vitrine", report.number(seconds), report.ratio(seconds / plain_seconds),
    report.number(catalog:info().size / 1e6) }
  print_row { "Meilisearch", report.number(peer_seconds), report.ratio(peer_seconds / plain_seconds) }
  print()
end

--- The two stem and part words a little differently, so not all totals can be equal.
local function check_totals(catalog, count, texts)
  local equal = 0
  for _, text in ipairs(texts) do
    equal = equal + (assert(catalog:query(shop.ALL_WORDS, { text = text })).total == count(text)[1] and 1 or 0)
  end
  assert(equal > #texts / 2, "FTS5 and vitrine do not search the same texts")
  print(("Asked for all words, FTS5 and vitrine give the same total for %d of %d texts.\n"):format(equal, #texts))
end

local function print_in_process(catalog, fts5, texts)
  local print_row = report.table({ "in the process, µs", "mean", "p50", "p99", "FTS5's mean over it" }, 46)
  local peer
  local function add(title, ask, asked)
    local times = measure(ask, asked or texts)
    peer = peer or times
    print_row { title, report.number(times.mean * 1e6), report.number(times.p50 * 1e6), report.number(times.p99 * 1e6),
      not asked and report.ratio(peer.mean / times.mean) or nil }
    return times
  end
  add("FTS5: all words, the first 20", fts5)
  add("vitrine: the same, with prices and a total", shop.asker(catalog, shop.ALL_WORDS))
  add("vitrine: that, with kinds, and relaxed", shop.asker(catalog, shop.LIST))
  add("vitrine: that, with names and facet counts", shop.asker(catalog, shop.PAGE))
  local keys = add("vitrine: a keystroke, with suggestions", shop.asker(catalog, shop.KEYSTROKE),
    shop.keystrokes(texts))
  print(("\nA keystroke's p99 is %s its p50.\n"):format(report.ratio(keys.p99 / keys.p50)))
end

local function print_over_http(folder, peer, server, texts)
  local print_row = report.table({ "with facet counts, over HTTP", "requests a second", "ratio" }, 30)
  local theirs = wrk.rate(folder, peer.url, texts, function(text)
    return "/indexes/products/search\t" .. cjson.encode(peers.meilisearch_request(text))
  end)
  print_row { "Meilisearch " .. peer.version, report.number(theirs), report.ratio(1) }
  for _, row in ipairs { { "vitrine in nginx", "/page" }, { "the same under AS_WORDS", "/words" } } do
    local ours = wrk.rate(folder, server.url, texts, function(text)
      return row[2] .. "?q=" .. text:gsub("%W", function(byte) return ("%%%02X"):format(byte:byte()) end)
    end)
    print_row { row[1], report.number(ours), report.ratio(ours / theirs) }
  end
end

local servers = {}

local function main()
  local settings = read_settings()
  scratch.run("mkdir -p -- " .. scratch.quote(settings.folder))
  settings.folder = scratch.run("realpath " .. scratch.quote(settings.folder)):match "[^\n]+"
  local texts, path = texts_of(settings), settings.folder .. "/search.vitrine"
  local seconds, catalog = import(settings.catalog, path)
  print(("- Catalog: %d products, and %d texts to search for\n"):format(catalog:count "product", #texts))
  local documents = peers.documents(catalog)
  local fts5, count = peers.fts5(path .. ".sqlite", documents)
  check_totals(catalog, count, texts)
  print_in_process(catalog, fts5, texts)
  if settings.only == "process" then return end

  servers[1] = meilisearch.start(settings.folder .. "/meilisearch")
  print_imports(settings, path, seconds, catalog, peers.load_meilisearch(servers[1], documents))
  servers[2] = nginx.start { workers = scratch.run("nproc"):match "%d+",
    server = HANDLER:format("/page", path, shop.PAGE) .. HANDLER:format("/words", path, shop.PAGE_AS_WORDS),
    listen = "reuseport" } -- or one worker may get all connections
  print_over_http(settings.folder, servers[1], servers[2], texts)
end

local succeeded, problem = pcall(main)
for _, server in ipairs(servers) do server:stop() end
if not succeeded then
  report.progress(tostring(problem))
  os.exit(1)
end
