-- vitrine backup CATALOG PATH [--replace] [--salvage]
local vitrine = require "vitrine"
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
  parser:flag("--salvage", "Copy what is sound in a damaged file, and list what is not.")
end

---@param some vitrine.SomeEntities
local function describe(text, some)
  local unknown = some.count - #some.keys
  return ("%s of %s%s%s"):format(text.count(some.count, "entity", "entities"),
    some.type and text.escape(some.type) or "a type whose schema is lost",
    some.keys[1] and ": " .. table.concat(some.keys, ", ") or "",
    unknown > 0 and ("; the keys of %d are unknown"):format(unknown) or "")
end

---@param salvaged vitrine.Salvaged
local function write_losses(text, salvaged)
  for _, problem in ipairs(salvaged.problems) do
    output.write(("Damaged: %s.\n"):format(problem))
  end
  for _, some in ipairs(salvaged.doubtful) do
    output.write(("Perhaps outdated, or deleted since, %s.\n"):format(describe(text, some)))
  end
  for _, some in ipairs(salvaged.lost) do
    output.write(("Lost %s.\n"):format(describe(text, some)))
  end
  if salvaged.may_lack_more then
    output.write("The damage hides what the catalog had, so it cannot be known whether more is lost.\n")
  end
end

---@param arguments vitrine.cli.Arguments|{ path: string, replace: boolean?, salvage: boolean? }
function backup.run(arguments)
  local text = require "vitrine.cli.render.text"
  local options = { replace = arguments.replace }
  local counts
  if arguments.salvage then
    counts = failure.check(vitrine.salvage(arguments.catalog, arguments.path, options))
    write_losses(text, counts)
  else
    counts = failure.check(input.catalog(arguments):backup(arguments.path, options))
  end
  output.write(("Copied %s and %s to %s.\n"):format(text.count(counts.schemas, "schema"),
    text.count(counts.entities, "entity", "entities"), text.escape(arguments.path)))
end

return backup
