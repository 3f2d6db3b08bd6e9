-- vitrine drop CATALOG
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"

local drop = {
  summary = "Delete a catalog.",
  description = "Deletes a catalog, and its mirror if that is given, without asking. It deletes nothing else.",
  examples = "  vitrine drop shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function drop.run(arguments)
  failure.check(vitrine.drop(arguments.catalog, { mirror = arguments.mirror }))
end

return drop
