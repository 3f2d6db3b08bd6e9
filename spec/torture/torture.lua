-- Plays the faults of one mode against a catalog at work, and judges the history. The seed fixes which faults come
-- and with what choices; when exactly they strike is up to the machine.
local Stage = require "spec.torture.stage"

local torture = {}

torture.MODES = {
  require "spec.torture.modes.embedded", require "spec.torture.modes.cluster", require "spec.torture.modes.mirror",
  require "spec.torture.modes.three_nodes",
}

--- Every fault comes once in each round, in an order of its own.
local function schedule(mode, count, only)
  local names, planned = {}, {}
  for name in pairs(mode.faults) do names[#names + 1] = name:find(only or "", 1, true) and name or nil end
  table.sort(names)
  repeat
    for i = #names, 1, -1 do
      local j = math.random(i)
      names[i], names[j] = names[j], names[i]
      planned[#planned + 1] = names[i]
    end
  until #planned >= count
  return planned
end

--- `plan` has a `seed`, the least number of `faults`, and may have `only` and `without_fencing`.
--- Returns `{ problems, events, faults }`; the last two count by name.
function torture.play(mode, plan)
  math.randomseed(plan.seed)
  local planned, played = schedule(mode, plan.faults, plan.only), {}
  local stage = Stage.new { without_fencing = plan.without_fencing }
  local survived, problems, events = xpcall(function()
    mode.set_up(stage)
    for _, name in ipairs(planned) do
      stage.fault = name
      mode.faults[name](stage)
      local await_progress = mode.await_progress or stage.await_progress
      await_progress(stage)
      played[name] = (played[name] or 0) + 1
    end
    return stage:judge(mode.reads_must_succeed)
  end, function(problem) return debug.traceback(("at '%s': %s"):format(stage.fault, tostring(problem)), 2) end)
  stage:clear()
  return { problems = survived and problems or { problems }, events = events or {}, faults = played }
end

return torture
