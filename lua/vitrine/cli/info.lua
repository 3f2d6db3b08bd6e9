-- vitrine info CATALOG
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local info = {
  can_attach = true,
  summary = "List a catalog's types, counts, size and format.",
  description = "Prints the catalog's size, format version and last commit, and how many entities each type has.",
  examples = "  vitrine info shop.vitrine",
}

---@param arguments vitrine.cli.Arguments
function info.run(arguments)
  local grid = require "vitrine.cli.render.grid"
  local screen = require("vitrine.cli.render.screen").stdout()
  local text = require "vitrine.cli.render.text"
  local facts = failure.check(input.catalog(arguments):info())

  output.lines(grid.render(screen, { { style = "bold", rigid = true }, {} }, arguments.attach and {
    { "cluster", facts.location },
    { "server", facts.server },
  } or {
    { "catalog", facts.location },
    { "size", text.size(facts.size) },
    { "format", text.integer(facts.format_version) },
    { "commit", text.integer(facts.commit) },
  }))
  local rows = { { "type", "entities", style = "bold" } }
  for _, entity_type in ipairs(facts.types) do
    rows[#rows + 1] = { entity_type.name, text.grouped(entity_type.count) }
  end
  output.write("\n")
  output.lines(grid.render(screen, { {}, grid.NUMBER }, rows))
end

return info
