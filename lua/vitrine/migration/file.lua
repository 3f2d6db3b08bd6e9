-- Reads and upgrades a file of an older format. It is rebuilt in place, so a process of an older release that has it
-- open finds a newer format at its next call, and there is no abandoned file for it to write to. Failures are raised.
local export = require "vitrine.migration.export"
local failure = require "vitrine.failure"
local rebuild = require "vitrine.migration.rebuild"

local check = failure.check

local file = {}

--- False if the file has today's format.
---@param reader vitrine.core.File
---@return vitrine.migration.Export|false
local function open(reader)
  local old = check(reader:open_old())
  if not old then
    return false
  end
  local facts, message, code = old:describe()
  if not facts then
    old:close()
  end
  return export(old, (check(facts, message, code)))
end

---@param reader vitrine.core.File
---@return vitrine.migration.Facts?
local function facts_of(reader)
  local old = open(reader)
  if old then
    old:close()
    return old.facts
  end
end

---@param backend vitrine.FileBackend
---@return vitrine.migration.Export|false
function file.export(backend)
  return open(backend.reader)
end

---@param reader vitrine.core.File
---@return string|false note, true? is_older
function file.upstream(reader)
  local facts = facts_of(reader)
  if not facts then
    return (check(reader:upstream()))
  end
  return facts.note or false, true
end

---@param backend vitrine.FileBackend
---@param timeout number
---@return integer? format that it had, if that was an older one
function file.upgrade(backend, timeout)
  return facts_of(backend.reader)
    and rebuild(check(backend:lock(timeout, true)), function() return open(backend.reader) end, backend.path)
end

---@param salvage vitrine.core.Salvage of an older format
---@return vitrine.core.Export
function file.salvaged(salvage)
  local format, versions = salvage:older_format()
  local last_keys = check(salvage:last_keys())
  local old = export(salvage, { format = assert(format), commit = 0, versions = versions, last_keys = last_keys })
  function old.losses() return salvage:losses() end
  return old
end

return file
