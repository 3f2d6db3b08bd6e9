-- Times the same queries on two catalogs.
local timing = require "spec.bench.timing"

local BUDGET, FEWEST_RUNS, ROUNDS = 0.1, 15, 6

local function median(shop, queries)
  local times, deadline = {}, timing.now() + BUDGET
  for i = 1, math.min(#queries, FEWEST_RUNS) do assert(shop:query_json(queries[i])) end
  repeat
    for i = 1, math.min(#queries, FEWEST_RUNS) do times[#times + 1] = timing.of(shop.query_json, shop, queries[i]) end
  until #times >= 3000 or (timing.now() > deadline and #times >= FEWEST_RUNS)
  return timing.percentile(times, 50) * 1e3
end

--- Gives both medians in milliseconds. With `same`, the answers must be the same text.
return function(first, second, queries, same)
  for i = 1, same and math.min(#queries, FEWEST_RUNS) or 0 do
    assert(assert(first:query_json(queries[i])) == second:query_json(queries[i]), "the answers differ: " .. queries[i])
  end
  local firsts, seconds = math.huge, math.huge
  for _ = 1, ROUNDS do -- by turns, so that a busy moment of the machine's does not fall on one of them
    firsts, seconds = math.min(firsts, median(first, queries)), math.min(seconds, median(second, queries))
  end
  return firsts, seconds
end
