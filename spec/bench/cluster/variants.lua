-- The category pages of a shop with variants (../shop): vitrine against nested documents, on the same node.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local difference = require "spec.bench.difference"
local index = require "spec.bench.cluster.index"
local nested = require "spec.bench.cluster.nested"
local pages = require "spec.bench.shop.pages"
local report = require "spec.bench.report"
local survey = require "spec.bench.shop.survey"
local timing = require "spec.bench.timing"

local REHEARSALS, CASES = 1000, 100 -- with fewer, the node is still compiling, and both sides take twice as long

local function our_page(shop, visit, depth)
  local response = assert(shop:query((pages.counted(visit, depth):gsub("prices%(NONE%)", "%0, attributes('name')"))))
  local page = { total = response.total, records = {}, counts = {} }
  for i, record in ipairs(response.records) do
    page.records[i] = { pk = record.pk, name = record.attributes.name,
      price = math.floor(tostring(record.selling_price.with_tax) * 100 + 0.5) }
  end
  for _, group in ipairs(response.facets) do
    for _, facet in ipairs(group.facets) do
      local key = tostring(group.reference == "brand" and -facet.pk or facet.pk)
      page.counts[key] = facet.count > 0 and facet.count or nil
    end
  end
  return page
end

--- Two ways take turns at going first. Each is a `run(visit, depth)` with the `indexes` whose caches to clear.
--- Gives their median milliseconds, and the most requests that a run of each took from `shop`.
local function race(shop, ways, visits, depth, check)
  local client, times, most_trips, trips = shop.backend.client, { {}, {} }, { 0, 0 }, 0
  function client.transfer(...)
    trips = trips + 1
    return getmetatable(client).transfer(...)
  end
  for i, visit in ipairs(visits) do
    local answers = {}
    for turn = 1, 2 do
      local side = (i + turn) % 2 + 1
      index.clear_caches(ways[side].indexes)
      trips = 0
      times[side][i], answers[side] = timing.of(ways[side].run, visit, depth)
      most_trips[side] = math.max(most_trips[side], trips)
    end
    check(answers[1], answers[2])
  end
  client.transfer = nil
  return timing.percentile(times[1], 50) * 1e3, timing.percentile(times[2], 50) * 1e3, most_trips
end

local function print_race(shop, ways, visits, rehearsals, check)
  for depth = 1, #survey.KINDS do
    race(shop, ways, { unpack(visits, CASES + 1, CASES + rehearsals) }, depth, check)
  end
  local print_row = report.table({ "page", ways[1].name, ways[2].name, "ratio", "round trips" }, 14)
  for depth = #survey.KINDS, 1, -1 do
    local first, second, trips = race(shop, ways, { unpack(visits, 1, CASES) }, depth, check)
    print_row { survey.KINDS[depth], report.number(first), report.number(second), report.ratio(second / first),
      ("%d, %d"):format(trips[1], math.max(trips[2], 1)) }
  end
  print()
end

local function assert_same(ours, theirs)
  local found = difference(ours, theirs)
  assert(not found, "the pages differ at " .. tostring(found))
end

return function(catalog_file)
  report.progress("importing " .. catalog_file)
  local surveyed, name, peer = survey.read(catalog_file), cluster.name(), "/" .. cluster.name()
  local shop = assert(vitrine.open(cluster.URL .. "/" .. name, { replicas = 0, gzip = false })) -- nor has the peer gzip
  local own = "/" .. name .. "*"
  assert(shop:import(catalog_file))
  report.progress "importing nested variants"
  nested.import(peer, surveyed)
  index.send("POST", ("%s,%s/_forcemerge?max_num_segments=1"):format(own, peer:sub(2))) -- so that both have one segment
  index.send("POST", ("%s,%s/_refresh"):format(own, peer:sub(2)))

  print(("Pages of %d products with variants. Median milliseconds; the node's caches are cleared before each.\n")
    :format(surveyed.products))
  print_race(shop, {
    { name = "vitrine", indexes = own, run = function(...) return our_page(shop, ...) end },
    { name = "nested", indexes = peer, run = function(...) return nested.page(peer, ...) end },
  }, surveyed.visits, REHEARSALS, assert_same)

  local function asking(title, page)
    return { name = title, indexes = own, run = function(...) return assert(shop:query(page(...))) end }
  end
  print_race(shop, { asking("a whole page", pages.unmanaged), asking("with pins, counts and sales", pages.managed) },
    surveyed.visits, REHEARSALS / 10, function(plain, managed) assert_same(plain.facets, managed.facets) end)
end
