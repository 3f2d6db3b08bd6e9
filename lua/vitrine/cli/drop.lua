-- vitrine drop CATALOG
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"

local drop = {
  summary = "Delete a catalog.",
  description = "Deletes a catalog, and the mirror if one is given, without asking. What is not a catalog is left as it is.",
  examples = "  vitrine drop shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function drop.run(arguments)
  failure.check(vitrine.drop(arguments.catalog, { mirror = arguments.mirror }))
end

return drop
