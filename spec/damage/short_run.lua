-- A few copies for each kind of damage. `make test` runs this under LuaJIT, whose FFI starts the processes.
local trial = require "spec.damage.trial"

describe("damage to a file", function()
  it("ends no process, is found by check, is not spread by a write, and leaves a true salvage", function()
    local counts, problems = trial.run(1, 10)
    assert.same({}, problems)
    for kind, outcomes in pairs(counts) do assert.is_true(outcomes.refused > 0, kind) end
    assert.is_true(counts["a flipped bit"].written > 0)
  end)
end)
