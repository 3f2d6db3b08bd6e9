-- Search in the process, against SQLite's FTS5.
local queries = require "spec.bench.queries"
local race = require "spec.bench.race"
local report = require "spec.bench.report"
local SQLite = require "spec.bench.peers.sqlite"

local LEAST_EQUAL = 0.9 -- the two stem and part words a little differently, so not all totals can be equal

local function check_totals(catalog, sqlite, texts)
  local equal = 0
  for _, text in ipairs(texts) do
    equal = equal + (assert(catalog:query(queries.ALL_WORDS, { text = text })).total == sqlite:count(text) and 1 or 0)
  end
  local outcome = ("FTS5 gives vitrine's total for %d of the %d texts."):format(equal, #texts)
  assert(equal >= #texts * LEAST_EQUAL, outcome)
  print(outcome .. "\n")
end

local suite = {}

function suite.prepare(bench)
  return SQLite.store(bench.shop())
end

function suite.run(bench)
  local shop, sqlite = bench.shop(), SQLite.open(suite.prepare(bench))
  bench.defer(function() sqlite:close() end)
  local catalog = shop:catalog()
  check_totals(catalog, sqlite, shop.texts)
  local function asking(title, query)
    return { title = title, run = function(text) return catalog:query_json(query, { text = text }) end }
  end
  local ways = {
    { title = "FTS5: all words, the first 20",
      run = function(text) return sqlite:search(text, queries.SEARCH_SIZE) end },
    asking("vitrine: the same, with a total", queries.ALL_WORDS),
    asking("that, with kinds, and relaxed", queries.SEARCH_LIST),
    asking("that, with names and facet counts", queries.SEARCH_PAGE),
  }
  local print_row, times = report.table({ "search", "mean", "p99", "ratio" }, 40), race(shop.texts, ways)
  for i, time in ipairs(times) do
    print_row { ways[i].title, report.ms(time.mean), report.ms(time.p99), report.ratio(times[1].mean / time.mean) }
  end
  local keystroke = race(queries.keystrokes(shop.texts), { asking(nil, queries.KEYSTROKE) }, { rounds = 3 })[1]
  print_row { "a keystroke, with suggestions", report.ms(keystroke.mean), report.ms(keystroke.p99) }
end

return suite
