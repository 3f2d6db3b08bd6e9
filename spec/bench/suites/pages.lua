-- Category pages against SQLite: as JSON text, and with every field read from Lua.
local vitrine = require "vitrine"
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local report = require "spec.bench.report"
local SQLite = require "spec.bench.peers.sqlite"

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

--- It takes each value into a sum, so that the compiler cannot leave a read out.
local function weight(value)
  return type(value) == "string" and #value or type(value) == "number" and value or value and 2 or value == false and 1
    or 0
end

--- Reads each field by its name, as a template does.
local function read_every_field(response)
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
    { run = function(case) return read_every_field(catalog:query(case.counted)) == case.weight, UNREAD end },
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
  local print_row = report.table({ "page", "SQLite " .. SQLite.version, "as JSON", "ratio", "read from Lua", "ratio",
    "whole page" }, 14)
  local as_json, from_lua = {}, {}
  for depth = #queries.KINDS, 1, -1 do
    local cases = {}
    for i = 1, math.min(VISITS, #shop.visits) do
      local visit = shop.visits[i]
      cases[i] = { visit = visit, counted = queries.counted(visit, depth), whole = queries.whole(visit, depth) }
      cases[i].weight = weight_of_all(vitrine.decode(assert(shop:catalog():query_json(cases[i].counted))))
    end
    local theirs, json, read, whole = unpack(race(cases, ways_for(shop, sqlite, depth)))
    as_json[depth], from_lua[depth] = theirs.mean / json.mean, theirs.mean / read.mean
    print_row { queries.KINDS[depth], report.ms(theirs.mean), report.ms(json.mean), report.ratio(as_json[depth]),
      report.ms(read.mean), report.ratio(from_lua[depth]), report.ms(whole.mean) }
  end
  print_row { "geometric mean", "", "", report.ratio(report.geometric_mean(as_json)), "",
    report.ratio(report.geometric_mean(from_lua)) }
end

return suite
