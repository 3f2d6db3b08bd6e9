-- The embedded back end. The C module does all of it but the waiting for the write lock.
local core = require "vitrine.core"
local wait = require "vitrine.wait"

local file = {}

---@class vitrine.FileBackend: vitrine.Backend
---@field reader vitrine.core.File
---@field path string
local Backend = {}
Backend.__index = Backend

local function under_lock(path, timeout, try, subject)
  local result, message, code = wait.retry(timeout, try, subject)
  if result == false then
    return nil, ("%s: another writer still holds the lock after %g s"):format(path, timeout), "lock_timeout"
  end
  return result, message, code
end

---@param timeout number
---@return vitrine.core.Writer? writer
---@return string? message
---@return vitrine.Code? code
function Backend:lock(timeout)
  return under_lock(self.path, timeout, self.reader.try_begin, self.reader)
end

--- Only its follower writes to a mirror.
function Backend:begin(timeout)
  local note = self.reader:upstream()
  if note then
    return nil, ("%s is a mirror; write to %s"):format(self.path, core.decode(note).location), "read_only"
  end
  return self:lock(timeout)
end

function Backend:close()
  self.reader:close()
end

---@param path string
---@param settings { create: boolean, temporary: boolean? }
---@return vitrine.FileBackend? backend
---@return string? message
---@return vitrine.Code? code
function file.open(path, settings)
  local reader, message, code = core.open_file(path, settings.create, settings.temporary)
  if not reader then
    return nil, message, code
  end
  return (setmetatable({ reader = reader, path = path }, Backend))
end

---@param path string
---@param settings { lock_timeout: number }
---@return true? dropped
---@return string? message
---@return vitrine.Code? code
function file.drop(path, settings)
  return under_lock(path, settings.lock_timeout, core.try_drop_file, path)
end

return file
