-- Times two things by turns, so that a busy moment of the machine's does not fall on one of them.
local timing = require "spec.bench.timing"

local compare = {}

local BUDGET, FEWEST_RUNS, MOST_QUERIES, ROUNDS = 0.1, 15, 200, 6

local function median(shop, queries, count)
  local times, deadline = {}, timing.now() + BUDGET
  repeat
    for i = 1, count do times[#times + 1] = timing.of(shop.query_json, shop, queries[i]) end
  until #times >= 3000 or (timing.now() > deadline and #times >= FEWEST_RUNS)
  return timing.percentile(times, 50) * 1e3
end

--- Runs the queries for a while, and gives how many it got through.
local function warm_up(shop, queries, count)
  local deadline = timing.now() + BUDGET
  for i = 1, count do
    assert(shop:query_json(queries[i]))
    if i >= FEWEST_RUNS and timing.now() > deadline then
      return i
    end
  end
  return count
end

--- Gives both medians in milliseconds.
function compare.pairs(first, its_queries, second, other_queries)
  local count = warm_up(second, other_queries, warm_up(first, its_queries, math.min(#its_queries, MOST_QUERIES)))
  local firsts, seconds = math.huge, math.huge
  for _ = 1, ROUNDS do
    firsts = math.min(firsts, median(first, its_queries, count))
    seconds = math.min(seconds, median(second, other_queries, count))
  end
  return firsts, seconds
end

function compare.queries(shop, these, those)
  return compare.pairs(shop, these, shop, those)
end

--- With `same`, the answers must be the same text.
function compare.catalogs(first, second, queries, same)
  for i = 1, same and math.min(#queries, FEWEST_RUNS) or 0 do
    assert(assert(first:query_json(queries[i])) == second:query_json(queries[i]), "the answers differ: " .. queries[i])
  end
  return compare.pairs(first, queries, second, queries)
end

return compare
