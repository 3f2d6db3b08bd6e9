-- Each fault once. `make test` runs this under LuaJIT, whose FFI starts and signals the processes.
local cluster = require "spec.support.cluster"
local torture = require "spec.torture.torture"

local function survives(mode, faults)
  local outcome = torture.play(mode, { seed = 1, faults = faults })
  assert.same({}, outcome.problems)
  for name in pairs(mode.faults) do assert.is_truthy(outcome.faults[name], name) end
  assert.is_true(outcome.events.acknowledged > 0 and (outcome.events.saw or outcome.events["may-lag"]) > 0)
end

describe("a catalog file under faults", function()
  it("loses and tears nothing", function() survives(torture.MODES[1], 20) end)
end)

cluster.describe("under faults", function()
  for i = 2, #torture.MODES do
    it("nothing is lost or torn: " .. torture.MODES[i].name, function() survives(torture.MODES[i], 1) end)
  end

  it("the checker finds torn commits once fencing is switched off", function()
    local outcome = torture.play(torture.MODES[2],
      { seed = 1, faults = 4, only = "after: documents", without_fencing = true })
    assert.matches("saw no whole commit", table.concat(outcome.problems, "\n"))
  end)
end)
