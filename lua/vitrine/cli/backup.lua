-- vitrine backup CATALOG PATH [--replace]
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local backup = {
  summary = "Copy a catalog into a new file.",
  description = [[
Makes a compact catalog file from one commit of any catalog, while it stays in
use. The file appears only when it is whole.]],
  examples = [[
  vitrine backup shop.vitrine monday.vitrine
  vitrine backup https://search:9200/shop latest.vitrine --replace]],
}

---@param parser table
function backup.declare(parser)
  parser:argument("PATH", "Where the copy goes."):target("path")
  parser:flag("--replace", "Take the place of a catalog that is at PATH.")
end

---@param arguments vitrine.cli.Arguments|{ path: string, replace: boolean? }
function backup.run(arguments)
  local text = require "vitrine.cli.render.text"
  local counts = failure.check(input.catalog(arguments):backup(arguments.path, { replace = arguments.replace }))
  output.write(("Copied %s and %s to %s.\n"):format(text.count(counts.schemas, "schema"),
    text.count(counts.entities, "entity", "entities"), text.escape(arguments.path)))
end

return backup
