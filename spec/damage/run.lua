-- `make damage`: the table of docs/faults.md, from COPIES copies for each kind of damage.
local trial = require "spec.damage.trial"

local OUTCOMES = { "harmless", "found", "refused", "wrong", "unnoticed", "died", "badly salvaged" }

local counts, kinds = trial.run(tonumber(os.getenv "SEED") or 1, tonumber(os.getenv "COPIES") or 1000), {}
for kind in pairs(counts) do kinds[#kinds + 1] = kind end
table.sort(kinds)
print("| damage | " .. table.concat(OUTCOMES, " | ") .. " |\n| --- |" .. (" ---: |"):rep(#OUTCOMES))
for _, kind in ipairs(kinds) do
  local cells = {}
  for i, outcome in ipairs(OUTCOMES) do cells[i], counts[kind][outcome] = counts[kind][outcome] or 0, nil end
  print(("| %s | %s |"):format(kind, table.concat(cells, " | ")))
  assert(not next(counts[kind]), next(counts[kind]))
end
