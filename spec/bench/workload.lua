-- A workload is a folder with a file NAME.txt for each scenario, one query a line.
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"

local workload = {}

local function read_scenario(folder, name)
  local queries = {}
  for line in io.lines(("%s/%s.txt"):format(folder, name)) do
    queries[#queries + 1] = line:match "%S.*"
  end
  if #queries == 0 then
    error(("%s/%s.txt has no queries"):format(folder, name), 0)
  end
  return { name = name, queries = queries }
end

--- The scenarios as `{name, queries}`: all by name, or those that `only` lists, between commas or spaces.
function workload.read(folder, only)
  local names, known = {}, {}
  for name in scratch.run("LC_ALL=C ls -- " .. scratch.quote(folder)):gmatch "([^\n]+)%.txt\n" do
    names[#names + 1], known[name] = name, true
  end
  if #names == 0 then
    error(folder .. " has no scenarios (NAME.txt, one query a line)", 0)
  end
  local scenarios = {}
  for name in (only or ""):gmatch "[^%s,]+" do
    if not known[name] then
      error(("there is no scenario %q; there are:\n  %s"):format(name, table.concat(names, "\n  ")), 0)
    end
    scenarios[#scenarios + 1] = read_scenario(folder, name)
  end
  for i, name in ipairs(#scenarios == 0 and names or {}) do
    scenarios[i] = read_scenario(folder, name)
  end
  return scenarios
end

--- Runs each scenario's queries without looking at the answers, for at most `seconds` a scenario.
function workload.rehearse(store, scenarios, seconds)
  for _, scenario in ipairs(scenarios) do
    local deadline = timing.now() + seconds
    for _, query in ipairs(scenario.queries) do
      store:prepare(query)()
      if timing.now() > deadline then
        break
      end
    end
  end
end

return workload
