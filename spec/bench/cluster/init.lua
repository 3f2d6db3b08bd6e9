-- The shop on one node of OpenSearch: against queries that were written for indexes of their own, and what writing and
-- mirroring cost. Each peer has an index to itself, as nested documents would slow the others down.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local difference = require "spec.bench.difference"
local index = require "spec.bench.cluster.index"
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local report = require "spec.bench.report"
local timing = require "spec.bench.timing"

local CONTESTS = {
  require "spec.bench.cluster.pages", require "spec.bench.cluster.prices", (require "spec.bench.cluster.search"),
}
local COMMITS, MIRRORED_PAGES = 60, 300

--- The median of the requests that each case takes.
local function count_round_trips(catalog, it)
  local client, trips = catalog.backend.client, {}
  function client.transfer(...)
    trips[#trips] = trips[#trips] + 1
    return getmetatable(client).transfer(...)
  end
  for i, case in ipairs(it.cases) do
    trips[i] = 0
    local answer = assert(it.ours.run(case))
    local found = it.expected and difference(answer, it.expected(case))
    assert(not found, ("the cluster differs from a file at %s"):format(found))
  end
  client.transfer = nil
  return timing.percentile(trips, 50)
end

--- A contest has `load(shop)`, which gives the peer's index, and `races(shop, catalog, index)`. A race has a `title`,
--- `cases`, `rehearsals` that warm the node up, the ways `ours` and `theirs`, and may have `expected(case)`.
local function print_races(shop, catalog, own_indexes)
  print "Median milliseconds. The node's caches are cleared before each query, and neither side uses gzip.\n"
  local print_row = report.table({ "query", "vitrine", "the peer", "ratio", "round trips" }, 22)
  for _, contest in ipairs(CONTESTS) do
    local peer = contest.load(shop)
    local races = contest.races(shop, catalog, peer)
    for _, it in ipairs(races) do
      it.ours.before, it.theirs.before = index.cache_clearer(own_indexes), index.cache_clearer(peer)
      for _, case in ipairs(it.rehearsals) do
        for _, way in ipairs { it.ours, it.theirs } do
          way.before()
          assert(way.run(case))
        end
      end
    end
    for _, it in ipairs(races) do
      local ours, theirs = unpack(race(it.cases, { it.ours, it.theirs }, { turn = 1, rounds = 3 }))
      print_row { it.title, report.ms(ours.p50), report.ms(theirs.p50), report.ratio(theirs.p50 / ours.p50),
        tostring(count_round_trips(catalog, it)) }
    end
  end
  print()
end

local function time_commits(catalog, mirror)
  local commits, follows = {}, {}
  for i = 1, 2 * COMMITS do -- the first half warms the node up
    local pk, rating, place = i * 7, 100 + i, (i - 1) % COMMITS + 1
    commits[place] = timing.of(function()
      assert(catalog:update("product", pk, function(product) product.attributes.rating = rating end))
    end)
    follows[place] = timing.of(function() assert(mirror:sync()) end)
    assert(mirror:get("product", pk).attributes.rating == rating)
  end
  return timing.percentile(commits, 50), timing.percentile(follows, 50)
end

local function mirror_over_file(shop, mirror)
  local function way(catalog)
    return { run = function(visit) return catalog:query_json(queries.whole(visit, 2)) end, gist = tostring }
  end
  local times = race({ unpack(shop.visits, 1, MIRRORED_PAGES) }, { way(shop:catalog()), way(mirror) })
  return times[2].p50 / times[1].p50
end

local function print_costs(bench, catalog, url, import_seconds)
  local print_row = report.table({ "measure", "figure" }, 44)
  local copy_seconds, mirror = timing.of(vitrine.open, url, { mirror = bench.temporary .. "/mirror.vitrine" })
  bench.defer(function() mirror:close() end)
  print_row { "import, s", report.number(import_seconds) }
  print_row { "a mirror's first copy, s", report.number(copy_seconds) }
  print_row { "a mirror's time for a page, over a file's", report.ratio(mirror_over_file(bench.shop(), mirror)) }
  local commit, follow = time_commits(catalog, mirror)
  print_row { "a one-product commit, ms", report.ms(commit) }
  print_row { "following that commit, ms", report.ms(follow) }
end

local function run(bench)
  assert(cluster.URL, "there is no cluster")
  bench.defer(cluster.clean)
  local shop, name = bench.shop(), cluster.name()
  local url, own_indexes = cluster.URL .. "/" .. name, "/" .. name .. "*"
  local catalog = assert(vitrine.open(url, { replicas = 0, gzip = false }))
  local import_seconds = timing.of(function() assert(catalog:import(shop.path)) end)
  index.merge(own_indexes)
  local version = cluster.request("GET", "/").version
  print(("- Server: %s %s, one node and one shard, on the same machine\n"):format(version.distribution, version.number))
  print_races(shop, catalog, own_indexes)
  print_costs(bench, catalog, url, import_seconds)
end

return { run = run }
