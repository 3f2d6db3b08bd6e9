-- The pages of a real shop, on vitrine and on SQLite. The answers must be equal.
local difference = require "spec.bench.difference"
local pages = require "spec.bench.shop.pages"
local report = require "spec.bench.report"
local sqlite = require "spec.bench.shop.sqlite"
local survey = require "spec.bench.shop.survey"
local timing = require "spec.bench.timing"

local RACED_VISITS = 300

local function gist_of_ours(response)
  local gist = { total = response.total, page = {}, counts = {} }
  for i, record in ipairs(response.records) do
    gist.page[i] = { record.pk, sqlite.cents(record.selling_price.with_tax) }
  end
  for _, group in ipairs(response.facets) do
    for _, facet in ipairs(group.facets) do
      gist.counts[sqlite.facet_number(group.reference, facet.pk)] = facet.count > 0 and facet.count or nil
    end
  end
  return gist
end

local function gist_of_theirs(answer)
  local gist = { total = answer.page[1] and answer.page[1][3] or 0, page = {}, counts = {} }
  for i, row in ipairs(answer.page) do
    gist.page[i] = { row[1], row[2] }
  end
  for _, row in ipairs(answer.counts) do
    gist.counts[row[1]] = row[2]
  end
  return gist
end

--- In milliseconds. The mean, so that the collector's pauses count.
local function mean_time(items, call)
  collectgarbage()
  local start = timing.now()
  for _, item in ipairs(items) do
    assert(call(item))
  end
  return (timing.now() - start) / #items * 1e3
end

return function(shop, ask_sqlite, surveyed)
  local visits = { unpack(surveyed.visits, 1, math.min(RACED_VISITS, #surveyed.visits)) }
  print(("Mean milliseconds over %d visits: one thread, no result cache, and equal answers.\n"):format(#visits))
  local print_row = report.table({ "page", "SQLite", "as JSON", "ratio", "as tables", "ratio", "whole page" }, 14)
  local json_product, tables_product = 1, 1
  for depth = #survey.KINDS, 1, -1 do
    local queries = pages.all(pages.counted, visits, depth)
    for i, query in ipairs(queries) do
      local found = difference(gist_of_ours(assert(shop:query(query))), gist_of_theirs(ask_sqlite(visits[i], depth)))
      assert(not found, ("vitrine and SQLite differ at %s\n%s"):format(found, query))
    end
    local theirs = mean_time(visits, function(visit) return ask_sqlite(visit, depth) end)
    local as_json = mean_time(queries, function(query) return shop:query_json(query) end)
    local as_tables = mean_time(queries, function(query) return shop:query(query) end)
    local whole = mean_time(pages.all(pages.whole, visits, depth), function(query) return shop:query_json(query) end)
    json_product, tables_product = json_product * theirs / as_json, tables_product * theirs / as_tables
    print_row { survey.KINDS[depth], report.number(theirs), report.number(as_json), report.ratio(theirs / as_json),
      report.number(as_tables), report.ratio(theirs / as_tables), report.number(whole) }
  end
  local root = 1 / #survey.KINDS
  print_row { "geometric mean", "", "", report.ratio(json_product ^ root), "", report.ratio(tables_product ^ root) }
  print()
end
