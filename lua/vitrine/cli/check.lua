-- vitrine check CATALOG
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local check = {
  summary = "Verify the indexes against the records.",
  description = [[
Reads one commit whole, while the catalog stays in use, and fails if a file's
pages or checksums are wrong, or an index does not match the records.]],
  examples = "  vitrine check shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function check.run(arguments)
  local text = require "vitrine.cli.render.text"
  local counts = failure.check(input.catalog(arguments):check())
  output.write(("The indexes match the records of %s.\n"):format(text.count(counts.entities, "entity", "entities")))
end

return check
