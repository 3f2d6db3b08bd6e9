-- vitrine drop CATALOG
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"

local drop = {
  summary = "Delete a catalog.",
  description = "Deletes a catalog and its lock file, without asking. A path that is not a catalog is left as it is.",
  examples = "  vitrine drop shop.vitrine",
}

---@param arguments { catalog: string }
function drop.run(arguments)
  failure.check(vitrine.drop(arguments.catalog))
end

return drop
