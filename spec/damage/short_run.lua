-- A few copies for each kind of damage. `make test` runs this under LuaJIT, whose FFI starts the processes.
local trial = require "spec.damage.trial"

describe("damage to a file", function()
  it("ends no process, is found by check, and leaves a true salvage", function()
    for kind, counts in pairs(trial.run(1, 15)) do
      assert.is_true(counts.refused > 0, kind)
      counts.harmless, counts.found, counts.refused, counts.wrong = nil, nil, nil, nil
      assert.same({}, counts, kind)
    end
  end)
end)
