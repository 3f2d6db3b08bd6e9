local shell = require "spec.support.shell"

describe("the library", function()
  it("refuses to load beside the C module of an earlier release", function()
    local sh = shell.new()
    finally(function() sh:remove() end)
    sh:write("mixed.lua", 'require("vitrine.core").FORMAT = nil; print(pcall(require, "vitrine"))')
    assert.matches("^false\t.*different releases.*restart nginx", sh:output(shell.LUA .. " mixed.lua"))
  end)
end)
