local query = require "vitrine.query"
local scratch = require "spec.support.scratch"

describe("the annotations that editors read", function()
  it("list each function of the query builder, and no other", function()
    local listed, built = { parse = true }, {}
    for name in scratch.read("lua/vitrine/meta/query.lua"):gmatch("@field ([%w_]+) fun") do listed[name] = true end
    for name in pairs(query) do built[name] = true end
    assert.same(built, listed)
  end)
end)
