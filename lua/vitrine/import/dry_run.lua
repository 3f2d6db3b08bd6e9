-- An import into a temporary copy of a catalog. It takes no lock, and meets every check that a commit would.
local copy = require "vitrine.copy"
local failure = require "vitrine.failure"
local file_backend = require "vitrine.backend.file"
local import = require "vitrine.import"

local check = failure.check

local function on_copy(reader, name, sources, options, opened)
  local backend = check(file_backend.open_temporary())
  opened[1] = backend
  opened[2] = check(reader:export())
  opened[3] = check(backend:lock(0))
  copy(opened[2], opened[3], name)
  check(opened[3]:commit())
  table.remove(opened):close()
  table.remove(opened):close()
  opened[2] = check(backend:lock(0))
  local imported = import.run(opened[2], sources, options)
  check(opened[2]:commit())
  return imported
end

---@param reader { export: fun(self): vitrine.core.Export?, string?, vitrine.Code? }
---@param name string of the catalog
---@param sources vitrine.ImportSource[]
---@param options vitrine.ImportOptions
---@return vitrine.Imported? imported, string? message, vitrine.Code? code
return function(reader, name, sources, options)
  local opened = {}
  local succeeded, outcome = pcall(on_copy, reader, name, sources, options, opened)
  for i = #opened, 1, -1 do
    opened[i]:close()
  end
  return failure.from_pcall(succeeded, outcome)
end
