-- vitrine export CATALOG [FILE]
local failure = require "vitrine.cli.failure"
local input = require "vitrine.cli.input"
local output = require "vitrine.cli.output"

local export = {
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
end

---@param arguments { catalog: string, file: string? }
function export.run(arguments)
  local catalog, file = input.catalog(arguments), arguments.file or "-"
  failure.check(catalog:export(file == "-" and output.json_writer() or file))
end

return export
