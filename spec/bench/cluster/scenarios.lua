-- The scenarios on a file, through a mirror and on the cluster. The answers must be the same text.
local cluster = require "spec.support.cluster"
local report = require "spec.bench.report"
local timing = require "spec.bench.timing"

local ON_THE_CLUSTER = 20

--- File and mirror take turns at going first, as the second finds the processor's caches warm.
local function local_times(file, mirror, queries)
  local times = { {}, {} }
  for round = 1, 2 do
    for i, query in ipairs(queries) do
      local answers = {}
      for turn = 0, 1 do
        local side = (i + round + turn) % 2 + 1
        local shop = side == 1 and file or mirror
        times[side][#times[side] + 1], answers[side] = timing.of(shop.query_json, shop, query)
      end
      assert(answers[1] and answers[1] == answers[2], "the mirror differs: " .. query)
    end
  end
  return timing.percentile(times[1], 50), timing.percentile(times[2], 50)
end

local function cluster_times(file, shop, queries)
  local client, times, trips, most_trips = shop.backend.client, {}, 0, 0
  function client.transfer(...)
    trips = trips + 1
    return getmetatable(client).transfer(...)
  end
  for i = 1, math.min(#queries, ON_THE_CLUSTER) do assert(shop:query_json(queries[#queries + 1 - i])) end
  for i = 1, math.min(#queries, ON_THE_CLUSTER) do
    cluster.request("POST", "/_cache/clear?query=true&request=true")
    local answer
    trips = 0
    times[i], answer = timing.of(shop.query_json, shop, queries[i])
    most_trips = math.max(most_trips, trips)
    assert(answer == file:query_json(queries[i]), "the cluster differs: " .. queries[i])
  end
  client.transfer = nil
  return timing.percentile(times, 50), most_trips
end

return function(scenarios, file, mirror, shop)
  print "Median milliseconds from a query to its JSON. Round trips: the most of any query, with head checks.\n"
  local print_row = report.table({ "scenario", "file", "mirror", "mirror / file", "cluster", "round trips" }, 46)
  local measured = {}
  for i, scenario in ipairs(scenarios) do -- before the node has work to do
    measured[i] = { local_times(file, mirror, scenario.queries) }
  end
  for i, scenario in ipairs(scenarios) do
    local on_file, on_mirror = unpack(measured[i])
    local on_cluster, trips = cluster_times(file, shop, scenario.queries)
    print_row { scenario.name, report.number(on_file * 1e3), report.number(on_mirror * 1e3),
      report.ratio(on_mirror / on_file), report.number(on_cluster * 1e3), tostring(trips) }
  end
  print()
end
