-- `make bench-http`: the storefront's category page on a shop with a real shape, against its own query and against
-- Meilisearch under wrk. It takes PRODUCTS and BENCH_DIR as ../run.lua does. CATALOG is a file to use in place of the
-- generated one, with the same schema.
local cjson = require "cjson"
local vitrine = require "vitrine"
local category_page = require "spec.bench.http.category_page"
local meilisearch = require "spec.bench.http.meilisearch"
local nginx = require "spec.support.web.nginx"
local page_cost = require "spec.bench.http.page_cost"
local random = require "spec.bench.generate.random"
local read_settings = require "spec.bench.settings"
local real_shop = require "spec.bench.generate.real_shop"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local survey = require "spec.bench.shop.survey"
local wrk = require "spec.bench.http.wrk"

local VISITS, CHECKED, MILLISECONDS = 400, 40, 1e3
wrk.SECONDS = 5 -- there are twelve runs

--- The keys of all named entities by code, their codes by type and key, and the categories' parents.
local function names_of(shop)
  local keys, codes, parents = {}, {}, {}
  for _, kind in ipairs { "brand", "category", "parameter" } do
    codes[kind] = {}
    for entity in assert(shop:each(("query(entities('%s'), require(attributes('code')))"):format(kind))) do
      keys[entity.attributes.code], codes[kind][entity.pk] = entity.pk, entity.attributes.code
      parents[entity.pk] = entity.parent or parents[entity.pk]
    end
  end
  return keys, codes, parents
end

--- Each is to a random product's category at that depth, by price, with the product's brand ticked.
local function visits_at(depth, products, codes, parents)
  local visits, has_children = {}, {}
  for _, parent in pairs(parents) do has_children[parent] = true end
  for index, product in ipairs(products) do
    local code, brand = codes.category[product.within[depth]], codes.brand[product.brand]
    visits[index] = {
      category = product.within[depth], has_children = has_children[product.within[depth]], brand = product.brand,
      code = code, path = "/c/" .. code, arguments = { brand = brand, sort = "cheapest" },
      url = ("/c/%s?brand=%s&sort=cheapest"):format(code, brand),
    }
  end
  return visits
end

local function check_equal(visits, peer, storefront, keys)
  for index = 1, math.min(CHECKED, #visits) do
    local visit = visits[index]
    local differing = category_page.difference(cjson.decode(storefront:get("/api" .. visit.url).body),
      peer:call("POST", category_page.PATH, category_page.request(visit)), keys)
    assert(not differing, ("the answers to %s differ at %s"):format(visit.url, differing))
  end
end

local function print_costs(shop, visits)
  print "Milliseconds of the page's query, as JSON text and as tables, and of the whole HTML page, in LuaJIT.\n"
  local print_row = report.table({ "page", "query_json", "query", "HTML page", "to query", "to query_json" }, 14)
  for depth = #survey.KINDS, 1, -1 do
    local text, tables, page = page_cost(shop, visits[depth])
    print_row { survey.KINDS[depth], report.number(text * MILLISECONDS), report.number(tables * MILLISECONDS),
      report.number(page * MILLISECONDS), report.ratio(page / tables), report.ratio(page / text) }
  end
end

local function print_rates(folder, peer, storefront, visits)
  print(("\nRequests a second under `wrk -t1 -c%d -d%d`, which shares the cores with the server.\n")
    :format(wrk.CONNECTIONS, wrk.SECONDS))
  local print_row = report.table({ "page", "Meilisearch " .. peer.version, "`/api/response`", "ratio", "`/api`",
    "ratio", "HTML", "ratio" }, 14)
  for depth = #survey.KINDS, 1, -1 do
    local theirs = wrk.rate(folder, peer.url, visits[depth], function(visit)
      return category_page.PATH .. "\t" .. cjson.encode(category_page.request(visit))
    end)
    local row = { survey.KINDS[depth], report.number(theirs) }
    for _, prefix in ipairs { "/api/response", "/api", "" } do
      local ours = wrk.rate(folder, storefront.url, visits[depth], function(visit) return prefix .. visit.url end)
      row[#row + 1], row[#row + 2] = report.number(ours), report.ratio(ours / theirs)
    end
    print_row(row)
  end
end

local servers = {}

local function main()
  local settings = read_settings { without_workload = true }
  scratch.run("mkdir -p -- " .. scratch.quote(settings.folder))
  local folder = scratch.run("realpath " .. scratch.quote(settings.folder)):match "[^\n]+"
  local path, source = folder .. "/http.vitrine", settings.catalog or folder .. "/http.jsonl"
  if not settings.catalog then real_shop.write(source, settings.products) end
  os.remove(path) -- whatever build wrote it
  local shop = assert(vitrine.open(path))
  assert(shop:import(source))

  servers[1] = meilisearch.start(folder .. "/meilisearch")
  servers[2] = nginx.storefront { CATALOG = path, WORKERS = scratch.run("nproc"):match "%d+", LISTEN = "reuseport" }
  local peer, storefront = unpack(servers)
  local keys, codes, parents = names_of(shop)
  random.seed(3)
  local products, visits = random.several(VISITS, category_page.load(peer, shop, parents)), {}
  for depth = 1, #survey.KINDS do
    visits[depth] = visits_at(depth, products, codes, parents)
    check_equal(visits[depth], peer, storefront, keys)
  end
  collectgarbage()
  print_costs(shop, visits)
  print_rates(folder, peer, storefront, visits)
end

local succeeded, problem = pcall(main)
for _, server in ipairs(servers) do server:stop() end
if not succeeded then
  report.progress(tostring(problem))
  os.exit(1)
end
