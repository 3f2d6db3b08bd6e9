-- Clocks and percentiles. Times are in seconds.
local timing = { now = require("vitrine.core").clock }

--- How long the call takes, and its result.
function timing.of(call, ...)
  local start = timing.now()
  local result = call(...)
  return timing.now() - start, result
end

--- By nearest rank: always one of the samples, so the p99 of fewer than 100 is the largest.
function timing.percentile(samples, percent)
  local sorted = { unpack(samples) }
  table.sort(sorted)
  return sorted[math.ceil(#sorted * percent / 100)]
end

return timing
