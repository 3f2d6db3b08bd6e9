-- vitrine export CATALOG [FILE]
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local export = {
  can_attach = true,
  summary = "Write a catalog out as JSON Lines.",
  description = "Writes every schema and entity as a catalog file, which imports to the same catalog.",
  examples = [[
  vitrine export shop.vitrine backup.jsonl
  vitrine export shop.vitrine | gzip > backup.jsonl.gz
  vitrine export shop.vitrine | vitrine import copy.vitrine -]],
}

---@param parser table
function export.declare(parser)
  parser:argument("FILE", "Where to write. Without it, or with -, standard output."):args("?"):target("file")
  parser:option("--type", "With --attach: only this index, alias or pattern."):argname("NAME")
    :count("*"):target("types")
end

---@param arguments vitrine.cli.Arguments|{ file: string?, types: string[] }
function export.run(arguments)
  local catalog, file = input.catalog(arguments), arguments.file or "-"
  if arguments.types[1] and not arguments.attach then
    failure.raise_wrong_usage("--type goes only with --attach", "A catalog is exported whole.")
  end
  failure.check(catalog:export(file == "-" and output.json_writer() or file,
    arguments.types[1] and { types = arguments.types }))
end

return export
