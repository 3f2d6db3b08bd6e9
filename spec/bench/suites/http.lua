-- The shop in nginx against Meilisearch: a category page, an InstantSearch call, and a search.
local cjson = require "cjson"
local category_page = require "spec.bench.http.category_page"
local http = require "spec.support.web.http"
local instantsearch = require "spec.bench.http.instantsearch"
local Meilisearch = require "spec.bench.peers.meilisearch"
local nginx = require "spec.support.web.nginx"
local queries = require "spec.bench.queries"
local report = require "spec.bench.report"
local wrk = require "spec.bench.http.wrk"

local VISITS, CHECKED = 400, 20

local SEARCH_HANDLER = [[location / { content_by_lua_block {
  package.loaded.catalog = package.loaded.catalog or assert(require("vitrine").open(%q, { read_only = true }))
  ngx.print((assert(package.loaded.catalog:query_json(%q, { text = ngx.unescape_uri(ngx.var.arg_q) }))))
} }]]

local function fetch(server, request)
  local reply = http.request(request.body and "POST" or "GET", server.url .. request.path, request.body)
  assert(reply.status == 200, ("%s: %d %s"):format(request.path, reply.status, reply.body:sub(1, 300)))
  return reply.body
end

local function load_of(server, cases, request_of)
  local load = { url = server.url }
  for i = 1, math.min(VISITS, #cases) do load[i] = request_of(cases[i]) end
  return load
end

local PAGES = {
  titles = { "category page", "JSON with names", "HTML" },
  requests = { category_page.theirs, category_page.ours "/api/response", category_page.ours "" },
}

function PAGES.fault(ours, theirs, ...)
  local page = cjson.decode(fetch(ours, category_page.ours "/api"(...)))
  local found = category_page.difference(page, cjson.decode(fetch(theirs, category_page.theirs(...))))
  for i = 2, #PAGES.requests do
    local missing = category_page.missing_name(fetch(ours, PAGES.requests[i](...)), page, ...)
    found = found or missing and (": the %s lacks %s"):format(PAGES.titles[i], missing)
  end
  return found
end

local CALLS = { titles = { "InstantSearch call", "vitrine" }, requests = { instantsearch.theirs, instantsearch.ours } }

function CALLS.fault(ours, theirs, ...)
  return instantsearch.difference(cjson.decode(fetch(ours, instantsearch.ours(...))),
    cjson.decode(fetch(theirs, instantsearch.theirs(...))))
end

--- The first of a race's `requests` is Meilisearch's. Its `fault` says where the answers to a visit differ.
local function print_race(bench, race, ours, theirs)
  local shop, titles, ratios = bench.shop(), { race.titles[1], "Meilisearch " .. theirs.version }, {}
  for i = 2, #race.titles do titles[2 * i - 1], titles[2 * i], ratios[i] = race.titles[i], "ratio", {} end
  local print_row = report.table(titles, 18)
  for depth = #queries.KINDS, 1, -1 do
    for i = 1, CHECKED do
      local found = race.fault(ours, theirs, shop, shop.visits[i], depth)
      assert(not found, ("the answers to visit %d at depth %d differ at %s"):format(i, depth, found))
    end
    local loads = {}
    for i, request_of in ipairs(race.requests) do
      loads[i] = load_of(i == 1 and theirs or ours, shop.visits, function(it) return request_of(shop, it, depth) end)
    end
    local rates = wrk(bench.temporary, loads)
    local cells = { queries.KINDS[depth], report.number(rates[1]) }
    for i = 2, #rates do
      ratios[i][depth] = rates[i] / rates[1]
      cells[2 * i - 1], cells[2 * i] = report.number(rates[i]), report.ratio(ratios[i][depth])
    end
    print_row(cells)
  end
  local means = { "geometric mean" }
  for i = 2, #race.titles do means[2 * i] = report.ratio(report.geometric_mean(ratios[i])) end
  print_row(means)
  print()
end

--- The two rank and relax in their own ways, so all that is checked is that both find something. Meilisearch's total is
--- an estimate, which is its quicker way.
local function print_search(bench, ours, theirs)
  local texts = bench.shop().texts
  local loads = {
    load_of(theirs, texts, function(text)
      return { path = "/indexes/search/search", body = cjson.encode { q = text, limit = queries.SEARCH_SIZE,
        facets = { "brand", "parameter" }, attributesToRetrieve = { "pk", "name", "price" } } }
    end),
    load_of(ours, texts, function(text) return { path = "/?q=" .. text:gsub(" ", "%%20") } end),
  }
  for i = 1, CHECKED do
    assert(cjson.decode(fetch(theirs, loads[1][i])).hits[1] and cjson.decode(fetch(ours, loads[2][i])).records[1],
      "nothing is found for " .. texts[i])
  end
  local rates = wrk(bench.temporary, loads)
  report.table({ "search", "Meilisearch " .. theirs.version, "vitrine", "ratio" }, 18) {
    "with facet counts", report.number(rates[1]), report.number(rates[2]), report.ratio(rates[2] / rates[1]),
  }
end

local suite = { prepare = Meilisearch.store }

function suite.run(bench)
  local shop = bench.shop()
  shop:catalog()
  local function started(server)
    bench.defer(function() server:stop() end)
    return server
  end
  local theirs = Meilisearch.start(bench, Meilisearch.store(bench))
  local storefront = started(nginx.storefront { CATALOG = shop.store, WORKERS = bench.cores })
  print_race(bench, PAGES, storefront, theirs)
  print_race(bench, CALLS, storefront, theirs)
  -- Without reuseport, one worker may get all connections.
  print_search(bench, started(nginx.start { workers = bench.cores, listen = "reuseport",
    server = SEARCH_HANDLER:format(shop.store, queries.SEARCH_PAGE) }), theirs)
end

return suite
