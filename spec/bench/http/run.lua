-- `make bench-http`: a category and a brand, by price, with facet counts, under wrk. Its settings are those of
-- ../run.lua.
local cjson = require "cjson"
local vitrine = require "vitrine"
local difference = require "spec.bench.difference"
local inputs = require "spec.bench.inputs"
local meilisearch = require "spec.bench.http.meilisearch"
local nginx = require "spec.support.web.nginx"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local wrk = require "spec.bench.http.wrk"

local CONTEXT = "language('en-US'), priceInCurrency('EUR'), priceInPriceLists('basic')"
local PAGE_SIZE = 12

local function cases_of(shop)
  local cases = {}
  for category in assert(shop:each "query(entities('category'), require(attributes('code')))") do
    for brand in assert(shop:each "query(entities('brand'), require(attributes('code')))") do
      cases[#cases + 1] = {
        search = { filter = ("within = %d AND brand = %d"):format(category.pk, brand.pk), facets = meilisearch.FACETS,
          sort = { "price:asc", "pk:asc" }, hitsPerPage = PAGE_SIZE, attributesToRetrieve = { "pk", "price" } },
        path = ("/c/%s?brand=%s&sort=cheapest&currency=EUR&lang=en-US")
          :format(category.attributes.code, brand.attributes.code),
      }
    end
  end
  return cases
end

local function gist(total, records, counts)
  local keys = {}
  for i, record in ipairs(records) do keys[i] = record.pk end
  return { total = total, keys = keys, counts = counts }
end

local function check_equal(case, peer, storefront)
  local found = peer:call("POST", "/indexes/products/search", case.search)
  local ours, page, counts = cjson.decode(storefront:get("/api/list" .. case.path).body),
    cjson.decode(storefront:get("/api" .. case.path).body), {}
  for _, group in ipairs(ours.facets) do
    counts[group.reference] = counts[group.reference] or {}
    for _, facet in ipairs(group.facets) do counts[group.reference][tostring(facet.pk)] = facet.count end
  end
  local differing = difference(gist(ours.total, ours.records, counts),
    gist(found.totalHits, found.hits, found.facetDistribution))
    or difference(gist(page.total, page.products), gist(found.totalHits, found.hits))
  assert(not differing, ("the answers to %s differ at %s"):format(case.path, differing))
end

local servers = {}

local function main()
  local settings = inputs()
  local folder = scratch.run("realpath " .. scratch.quote(settings.folder)):match "[^\n]+"
  local path, workers = folder .. "/http.vitrine", scratch.run("nproc"):match "%d+"
  vitrine.drop(path)
  local shop = assert(vitrine.open(path))
  assert(shop:import(settings.catalog))
  servers[1] = meilisearch.start(folder .. "/meilisearch")
  servers[2] = nginx.storefront { CATALOG = path, WORKERS = workers }
  local peer, storefront = unpack(servers)
  peer:load(shop, CONTEXT)
  local cases = cases_of(shop)
  for _, case in ipairs(cases) do check_equal(case, peer, storefront) end

  print(("Requests a second under `wrk -t1 -c%d -d%d`, which shares the cores with the server.\n")
    :format(wrk.CONNECTIONS, wrk.SECONDS))
  local print_row, first = report.table({ "server", "requests", "ratio" }, 56), nil
  for _, row in ipairs {
    { "Meilisearch " .. peer.version, peer,
      function(case) return "/indexes/products/search\t" .. cjson.encode(case.search) end },
    { "the storefront's `/api/list`, which gives the same", storefront,
      function(case) return "/api/list" .. case.path end },
    { "its `/api`, which gives the whole category page", storefront, function(case) return "/api" .. case.path end },
  } do
    local requests = wrk.rate(folder, row[2].url, cases, row[3])
    first = first or requests
    print_row { row[1], report.number(requests), report.ratio(requests / first) }
  end
end

local succeeded, problem = pcall(main)
for _, server in ipairs(servers) do server:stop() end
if not succeeded then
  report.progress(tostring(problem))
  os.exit(1)
end
