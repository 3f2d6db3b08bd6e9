-- Readers in processes of their own: alone, two at once, and beside a writer. Also one query over and over.
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"

local SECONDS, ROUNDS, COMMITS_A_SECOND, REPEATS = 2, 3, 50, 2000

--- The writer changes an integer `attribute` of the products.
return function(path, workload_folder, scenario, shop, attribute)
  local function process(...)
    return table.concat({ arg[-1], "spec/bench/reader.lua 1", scratch.quote(path), ... }, " ")
  end
  local reader = process("rate", scratch.quote(workload_folder), SECONDS, scenario.name)
  local writer = process("write", SECONDS, COMMITS_A_SECOND, attribute) .. " >/dev/null"
  local rates = { {}, {}, {} }
  for round = 1, ROUNDS do
    for i, command in ipairs { reader, reader .. " & " .. reader, reader .. " & " .. writer } do
      rates[i][round] = 0
      for rate in scratch.run(command .. "; wait"):gmatch "%S+" do rates[i][round] = rates[i][round] + rate end
    end
  end
  print(("Queries of %s a second: the median of %d runs of %d s.\n"):format(scenario.name, ROUNDS, SECONDS))
  local print_row = report.table({ "processes", "queries", "of one reader's" }, 52)
  for i, name in ipairs { "one reader", "two readers",
    ("one reader, and a writer of %d commits a second"):format(COMMITS_A_SECOND) } do
    local rate = timing.percentile(rates[i], 50)
    print_row { name, report.number(rate), report.ratio(rate / timing.percentile(rates[1], 50)) }
  end

  local times = {}
  for i = 1, REPEATS do times[i] = timing.of(shop.query, shop, scenario.queries[1]) end
  local median, slow = timing.percentile(times, 50), timing.percentile(times, 99)
  print(("\nIts first query, %d times: p50 %s ms, p99 %s ms, which is %s the p50.\n")
    :format(REPEATS, report.number(median * 1e3), report.number(slow * 1e3), report.ratio(slow / median)))
end
