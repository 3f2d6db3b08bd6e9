-- Category pages against SQLite: as JSON text, and with every field read from Lua.
local vitrine = require "vitrine"
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local readers = require "spec.bench.readers"
local report = require "spec.bench.report"
local SQLite = require "spec.bench.peers.sqlite"

local VISITS = 300

local function gist_of_ours(response)
  local gist = { total = response.total, page = {}, counts = {} }
  for i, record in ipairs(response.records) do
    gist.page[i] = { record.pk, math.floor(record.selling_price.with_tax * 100 + 0.5) }
  end
  for _, group in ipairs(response.facets) do
    for _, facet in ipairs(group.facets) do
      gist.counts[SQLite.facet_number(group.reference, facet.pk)] = facet.count > 0 and facet.count or nil
    end
  end
  return gist
end

local function gist_of_theirs(answer)
  local gist = { total = answer.page[1] and answer.page[1][3] or 0, page = {}, counts = {} }
  for i, row in ipairs(answer.page) do gist.page[i] = { row[1], row[2] } end
  for _, row in ipairs(answer.counts) do gist.counts[row[1]] = row[2] end
  return gist
end

local function ways_for(shop, sqlite, depth)
  local catalog = shop:catalog()
  return {
    { run = function(case) return sqlite:page(shop.nodes[case.visit.path[depth]], case.visit, queries.PAGE_SIZE) end,
      gist = gist_of_theirs },
    { run = function(case) return catalog:query_json(case.counted) end,
      gist = function(text) return gist_of_ours(vitrine.decode(text)) end },
    { run = function(case) return readers.check(case, readers.page_lazily(catalog:query_lazy(case.counted))) end },
    { run = function(case) return readers.check(case, readers.page(catalog:query(case.counted))) end },
    { run = function(case) return catalog:query_json(case.whole) end },
  }
end

local suite = {}

function suite.prepare(bench)
  return SQLite.store(bench.shop())
end

function suite.run(bench)
  local shop, sqlite = bench.shop(), SQLite.open(suite.prepare(bench))
  bench.defer(function() sqlite:close() end)
  local print_row = report.table({ "page", "SQLite " .. SQLite.version, "as JSON", "ratio", "read lazily", "ratio",
    "as tables", "ratio", "whole page" }, 14)
  local ratios, means = { {}, {}, {} }, { "geometric mean" }
  for depth = #queries.KINDS, 1, -1 do
    local cases = {}
    for i = 1, math.min(VISITS, #shop.visits) do
      local visit = shop.visits[i]
      cases[i] = { visit = visit, counted = queries.counted(visit, depth), whole = queries.whole(visit, depth) }
      cases[i].weight = readers.weight(vitrine.decode(assert(shop:catalog():query_json(cases[i].counted))))
    end
    local times = race(cases, ways_for(shop, sqlite, depth))
    local cells = { queries.KINDS[depth], report.ms(times[1].mean) }
    for way, its_ratios in ipairs(ratios) do
      its_ratios[depth] = times[1].mean / times[way + 1].mean
      cells[2 * way + 1], cells[2 * way + 2] = report.ms(times[way + 1].mean), report.ratio(its_ratios[depth])
    end
    table.insert(cells, report.ms(times[#times].mean))
    print_row(cells)
  end
  for way, its_ratios in ipairs(ratios) do means[2 * way + 2] = report.ratio(report.geometric_mean(its_ratios)) end
  print_row(means)
end

return suite
