-- Requests a second under wrk, which shares the cores with the server.
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"

local CONNECTIONS, ROUNDS, SECONDS = 64, 7, 2 -- nginx gives a worker 16 connections in a row

local function rate(folder, load, seconds)
  local lines = {}
  for i, request in ipairs(load) do lines[i] = request.path .. "\t" .. (request.body or "") .. "\n" end
  local printed = scratch.run(("wrk -t1 -c%d -d%d --timeout 60 -s spec/bench/http/requests.lua %s -- %s"):format(
    CONNECTIONS, seconds, load.url, scratch.quote(scratch.write(folder .. "/requests.txt", table.concat(lines)))))
  assert(not printed:find "Non%-2xx" and not printed:find "Socket errors", printed)
  -- The server still has requests of wrk's to answer, which must not fall into the next run.
  scratch.run "sleep 0.3"
  return (assert(tonumber(printed:match "Requests/sec:%s*(%S+)"), "wrk did not run"))
end

--- A load is a list of `{ path, body }` with a server's `url`. They take turns; gives the median rate of each.
return function(folder, loads)
  local rates = {}
  for i, load in ipairs(loads) do rates[i] = { warm_up = rate(folder, load, 1) } end
  for round = 1, ROUNDS do
    for i, load in ipairs(loads) do rates[i][round] = rate(folder, load, SECONDS) end
  end
  for i, its_rates in ipairs(rates) do rates[i] = timing.percentile(its_rates, 50) end
  return rates
end
