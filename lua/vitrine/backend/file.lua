-- The embedded back end. The C module does all of it but the waiting for the write lock.
local core = require "vitrine.core"
local migration = require "vitrine.migration"
local wait = require "vitrine.wait"

local file = {}

---@class vitrine.FileBackend: vitrine.Backend
---@field reader vitrine.core.File
---@field path string
local Backend = { kind = "file" }
Backend.__index = Backend

local PAUSE_FOR_A_WRITER, LONGEST_PAUSE = 0.0001, 0.02

--- False once the time is up. It looks often while the line moves and its turn is near, so that the lock is not idle.
local function take_in_turn(reader, place, timeout, replaces_older)
  local deadline, moved_at, last_ahead = core.clock() + timeout, 0, nil
  while true do
    local ahead = place:count_ahead()
    if ahead == 0 then
      local writer, message, code = reader:try_begin(replaces_older)
      if writer ~= false then
        return writer, message, code
      end
    end
    local now = core.clock()
    moved_at, last_ahead = ahead ~= last_ahead and now or moved_at, ahead
    local pause = math.min((ahead + 1) * PAUSE_FOR_A_WRITER + (now - moved_at) / 8, LONGEST_PAUSE, deadline - now)
    if pause <= 0 or not wait.sleep(pause) then
      return false
    end
  end
end

local function unless_timed_out(path, timeout, result, message, code)
  if result == false then
    return nil, ("%s: another writer still holds the lock after %g s"):format(path, timeout), "lock_timeout"
  end
  return result, message, code
end

---@param timeout number
---@param replaces_older boolean? a file of an older format is not refused, but taken for an empty one
---@return vitrine.core.Writer? writer
---@return string? message
---@return vitrine.Code? code
function Backend:lock(timeout, replaces_older)
  local place, message, code = self.reader:join_line()
  if not place then
    return nil, message, code
  end
  local writer
  writer, message, code = take_in_turn(self.reader, place, timeout, replaces_older)
  place:close()
  return unless_timed_out(self.path, timeout, writer, message, code)
end

--- Only its follower writes to a mirror.
function Backend:begin(timeout)
  local note = migration.upstream(self.reader)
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
  -- A temporary one is often left to the collector, which knows nothing of its descriptors and its map.
  return (setmetatable({ reader = reader, path = path, ballast = settings.temporary and core.ballast() }, Backend))
end

--- It leaves nothing behind, even after a crash: the file has no name from the moment that it is open.
---@return vitrine.FileBackend? backend
---@return string? message
---@return vitrine.Code? code
function file.open_temporary()
  local path = ("%s/vitrine-%s"):format(os.getenv("TMPDIR") or "/tmp", core.random_token())
  return file.open(path, { create = true, temporary = true })
end

---@param path string
---@param settings { lock_timeout: number }
---@return true? dropped
---@return string? message
---@return vitrine.Code? code
function file.drop(path, settings)
  return unless_timed_out(path, settings.lock_timeout, wait.retry(settings.lock_timeout, core.try_drop_file, path))
end

return file
