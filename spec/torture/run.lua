-- `make torture`: FAULTS=1000 and SEED=1 say how many and which; MODE picks one mode. Prints Markdown.
local core = require "vitrine.core"
local report = require "spec.bench.report"
local torture = require "spec.torture.torture"

local faults, seed = tonumber(os.getenv "FAULTS" or 1000), tonumber(os.getenv "SEED" or 1)
local outcomes, problems, started = {}, 0, core.clock()

local print_fault = report.table({ "fault", "mode       ", "times" }, 58)
for _, mode in ipairs(torture.MODES) do
  if (os.getenv "MODE" or mode.name) == mode.name then
    local outcome, names = torture.play(mode, { seed = seed, faults = faults * mode.share }), {}
    for name in pairs(outcome.faults) do names[#names + 1] = name end
    table.sort(names)
    for _, name in ipairs(names) do print_fault { name, mode.name, tostring(outcome.faults[name]) } end
    for i = 1, math.min(#outcome.problems, 10) do io.stderr:write(mode.name, ": ", outcome.problems[i], "\n") end
    outcome.name, problems = mode.name, problems + #outcome.problems
    outcomes[#outcomes + 1] = outcome
  end
end

print()
local print_mode = report.table({ "mode", "faults", "acknowledged", "failed", "unknown", "cut off", "reads",
  "problems" }, 12)
for _, outcome in ipairs(outcomes) do
  local events, total = setmetatable(outcome.events, { __index = function() return 0 end }), 0
  for _, times in pairs(outcome.faults) do total = total + times end
  local cells = { outcome.name, total, events.acknowledged, events.failed, events.unknown,
    events.begin - events.acknowledged - events.failed - events.unknown, events.saw + events["may-lag"],
      #outcome.problems }
  for i, cell in ipairs(cells) do cells[i] = tostring(cell) end
  print_mode(cells)
end
print(("\nSeed %d, %.0f s."):format(seed, core.clock() - started))
os.exit(problems == 0 and 0 or 1)
