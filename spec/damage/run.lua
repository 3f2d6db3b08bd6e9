-- `make damage`: what comes of COPIES copies for each kind of damage; see docs/faults.md.
local trial = require "spec.damage.trial"

local counts, problems = trial.run(tonumber(os.getenv "SEED") or 1, tonumber(os.getenv "COPIES") or 500)
local kinds = {}
for kind in pairs(counts) do kinds[#kinds + 1] = kind end
table.sort(kinds)
print("| damage | " .. table.concat(trial.OUTCOMES, " | ") .. " |\n| --- |" .. (" ---: |"):rep(#trial.OUTCOMES))
for _, kind in ipairs(kinds) do
  local cells = {}
  for i, outcome in ipairs(trial.OUTCOMES) do cells[i] = counts[kind][outcome] end
  print(("| %s | %s |"):format(kind, table.concat(cells, " | ")))
end
print(("\n%d problems\n%s"):format(#problems, table.concat(problems, "\n")))
os.exit(#problems == 0)
