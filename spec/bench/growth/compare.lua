-- Times the same queries on two catalogs.
local timing = require "spec.bench.timing"

local BUDGET, FEWEST_RUNS = 0.4, 15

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
  return math.min(median(first, queries), median(first, queries)),
    math.min(median(second, queries), median(second, queries))
end
