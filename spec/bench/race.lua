-- Times some ways to answer the same cases. They take turns, so that a busy moment of the machine's falls on all.
local cjson = require "cjson"
local difference = require "spec.bench.difference"
local timing = require "spec.bench.timing"

local ROUNDS = 5

--- It also warms each way up.
local function check_equal(cases, ways)
  for _, case in ipairs(cases) do
    local first
    for number, way in ipairs(ways) do
      if way.before then way.before() end
      local answer = assert(way.run(case))
      local gist = way.gist and way.gist(answer)
      local found = first and gist and difference(first, gist)
      if found then error(("the answer of way %d differs at %s\n%s"):format(number, found, cjson.encode(case)), 0) end
      first = first or gist
    end
  end
end

--- A case counts with its median round, and the mean is that of the median round, with the collector's pauses in it.
local function summary(rounds)
  local means, medians = {}, {}
  for round, times in ipairs(rounds) do
    means[round] = 0
    for _, time in ipairs(times) do means[round] = means[round] + time / #times end
  end
  for case in ipairs(rounds[1]) do
    local times = {}
    for round in ipairs(rounds) do times[round] = rounds[round][case] end
    medians[case] = timing.percentile(times, 50)
  end
  local percentile = timing.percentile
  return { mean = percentile(means, 50), p50 = percentile(medians, 50), p99 = percentile(medians, 99) }
end

local function take_turn(way, cases, first, last, times)
  for case = first, last do
    if way.before then way.before() end
    times[case] = timing.of(way.run, cases[case])
  end
end

--- A way has `run(case)`, which is timed, and may have `before()`, which is not. Those that have `gist(answer)` must
--- agree on each case. `options` may have the number of `rounds`, and of the cases in a `turn`, by default all.
--- Gives the `mean`, `p50` and `p99` seconds of each way.
return function(cases, ways, options)
  local rounds, turn, times = (options or {}).rounds or ROUNDS, (options or {}).turn or #cases, {}
  check_equal(cases, ways)
  for number in ipairs(ways) do
    times[number] = {}
    for round = 1, rounds do times[number][round] = {} end
  end
  local leader = 0
  for round = 1, rounds do
    for first = 1, #cases, turn do
      leader = leader + 1
      for place = 1, #ways do
        local number = (leader + place) % #ways + 1
        if turn == #cases then collectgarbage() end -- or a way would pay for the garbage of the one before
        take_turn(ways[number], cases, first, math.min(first + turn - 1, #cases), times[number][round])
      end
    end
  end
  for number, its_rounds in ipairs(times) do times[number] = summary(its_rounds) end
  return times
end
