-- Category pages against SQLite: as JSON text, and with every field read from Lua.
local vitrine = require "vitrine"
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local report = require "spec.bench.report"
local SQLite = require "spec.bench.peers.sqlite"

local lazy = vitrine.lazy

local VISITS, UNREAD = 300, "the response has a field that was not read"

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

--- A reader sums all that it reads, which shows that it has left nothing out.
local function weight(value)
  if type(value) == "boolean" then return value and 2 or 1 end
  return type(value) == "string" and #value or value or 0
end

local function read_lazily(response)
  local total, number, size, last, records, groups =
    lazy.get(response, "total", "page.number", "page.size", "page.last", "records", "facets")
  local sum = total + number + size + last
  for _, kind, pk, version, handling, partial, first_price, currency, with_tax, without_tax, list, variant, highest,
    highest_without_tax in lazy.each(records, "type", "pk", "version", "price_handling", "partial", "prices.1",
    "selling_price.currency", "selling_price.with_tax", "selling_price.without_tax", "selling_price.list",
    "selling_price.inner_record", "selling_price.highest.with_tax", "selling_price.highest.without_tax") do
    sum = sum + #kind + pk + version + #handling + weight(partial) + weight(first_price) + #currency + #with_tax
      + #without_tax + #list + weight(variant) + weight(highest) + weight(highest_without_tax)
  end
  for _, reference, group, facets in lazy.each(groups, "reference", "group", "facets") do
    sum = sum + #reference + weight(group)
    for _, pk, count, requested in lazy.each(facets, "pk", "count", "requested") do
      sum = sum + pk + count + weight(requested)
    end
  end
  return sum
end

local function read_tables(response)
  local page, records, groups = response.page, response.records, response.facets
  local sum = response.total + page.number + page.size + page.last
  for i = 1, #records do
    local card = records[i]
    local price = card.selling_price
    local highest = price.highest
    sum = sum + #card.type + card.pk + card.version + #card.price_handling + weight(card.partial) + #card.prices
      + #price.currency + #price.with_tax + #price.without_tax + #price.list + weight(price.inner_record)
      + (highest and #highest.with_tax + #highest.without_tax or 0)
  end
  for i = 1, #groups do
    local group = groups[i]
    local facets = group.facets
    sum = sum + #group.reference + weight(group.group)
    for j = 1, #facets do
      local facet = facets[j]
      sum = sum + facet.pk + facet.count + weight(facet.requested)
    end
  end
  return sum
end

local function weight_of_all(value)
  if type(value) ~= "table" then return weight(value) end
  local sum = 0
  for _, part in pairs(value) do sum = sum + weight_of_all(part) end
  return sum
end

local function ways_for(shop, sqlite, depth)
  local catalog = shop:catalog()
  return {
    { run = function(case) return sqlite:page(shop.nodes[case.visit.path[depth]], case.visit, queries.PAGE_SIZE) end,
      gist = gist_of_theirs },
    { run = function(case) return catalog:query_json(case.counted) end,
      gist = function(text) return gist_of_ours(vitrine.decode(text)) end },
    { run = function(case) return read_lazily(catalog:query_lazy(case.counted)) == case.weight, UNREAD end },
    { run = function(case) return read_tables(catalog:query(case.counted)) == case.weight, UNREAD end },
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
      cases[i].weight = weight_of_all(vitrine.decode(assert(shop:catalog():query_json(cases[i].counted))))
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
