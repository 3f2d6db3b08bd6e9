-- Times a search for each of some texts.
local timing = require "spec.bench.timing"

local PASSES = 5

--- Gives the `mean`, `p50` and `p99` over the texts, each of which counts with its median pass.
return function(ask, texts)
  local passes, times, sum = {}, {}, 0
  for pass = 1, PASSES do
    for i, text in ipairs(texts) do
      passes[i] = passes[i] or {}
      passes[i][pass] = timing.of(ask, text)
    end
  end
  for i, samples in ipairs(passes) do
    times[i] = timing.percentile(samples, 50)
    sum = sum + times[i]
  end
  table.sort(times)
  return { mean = sum / #times, p50 = times[math.ceil(#times * 0.5)], p99 = times[math.ceil(#times * 0.99)] }
end
