-- The way from formats 1 and 2 to today's. The rest of vitrine refuses an older catalog with `unsupported_format`, and
-- calls these where one must get through. Each first tries what suits today's format, and loads nothing if that works.
local failure = require "vitrine.failure"

local migration = {}

local REFUSED = "unsupported_format"

--- The part of the migration for a back end, and what that is to be given. A mirror's catalog is its cluster's.
---@param backend vitrine.Backend
---@return table part, vitrine.Backend kept
local function part_for(backend)
  local kept = backend.kind and backend or (backend --[[@as vitrine.Mirror]]).cluster
  return require("vitrine.migration." .. kept.kind), kept
end

--- Also gives the format that the catalog had, if that was an older one. A mirror then catches up.
---@param backend vitrine.Backend
---@param timeout number for the write lock
---@return true? upgraded, integer|string|nil format_or_message, vitrine.Code? code
function migration.upgrade(backend, timeout)
  return failure.from_pcall(pcall(function()
    local part, kept = part_for(backend)
    local format = part.upgrade(kept, timeout)
    if backend.sync then
      failure.check(backend:sync())
    end
    return true, format
  end))
end

--- Begins a transaction. An older catalog is upgraded first, by a commit of its own.
---@param backend vitrine.Backend
---@param timeout number
---@return any writer, string? message, vitrine.Code? code
function migration.begin(backend, timeout)
  local writer, message, code = backend:begin(timeout)
  if code ~= REFUSED then
    return writer, message, code
  end
  return failure.from_pcall(pcall(function()
    local part, kept = part_for(backend)
    part.upgrade(kept, timeout)
    return backend:begin(timeout)
  end))
end

---@alias vitrine.Exporter { export: fun(self): vitrine.core.Export?, string?, vitrine.Code? }

--- What exports a catalog of any format.
---@param backend vitrine.Backend
---@return vitrine.Exporter
function migration.exporter(backend)
  local function export()
    local lines, message, code = backend.reader:export()
    if code ~= REFUSED then
      return lines, message, code
    end
    local part, kept = part_for(backend)
    lines, message, code = failure.from_pcall(pcall(part.export, kept))
    if lines == false then -- it has been upgraded meanwhile
      return kept.reader:export()
    end
    return lines, message, code
  end
  return { export = export }
end

--- A mirror's note, or false for an ordinary catalog, in a file of any format. The second result is true for an older.
---@param file vitrine.core.File
---@return string|false|nil note, true|string|nil is_older_or_message, vitrine.Code? code
function migration.upstream(file)
  local note, message, code = file:upstream()
  if code ~= REFUSED then
    return note, message, code
  end
  return failure.from_pcall(pcall(require("vitrine.migration.file").upstream, file))
end

--- A salvage in today's terms, whatever the format of its file. Raises a failure.
---@param salvage vitrine.core.Salvage
---@return vitrine.core.Export
function migration.salvaged(salvage)
  return salvage:older_format() and require("vitrine.migration.file").salvaged(salvage) or salvage
end

return migration
