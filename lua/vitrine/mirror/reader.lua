-- Sends each read to the mirror if that is current enough, and to the cluster if not.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local note = require "vitrine.mirror.note"

local clock = core.clock

local reader = {}

--- Failures after which the mirror is all that there is.
local AWAY = { unavailable = true, not_found = true }

---@class vitrine.mirror.Reader
---@field follower vitrine.mirror.Follower
---@field file vitrine.core.File
---@field cluster vitrine.Cluster
---@field trusted_until number the mirror answers with no questions asked
local Reader = {}
Reader.__index = Reader

local function lacks_own_write(self, held)
  local written = self.cluster.last_written
  return written ~= nil and (written.uuid ~= held.uuid or written.commit > held.commit)
end

--- Lets the mirror answer although the cluster is away, or raises why it may not.
local function fall_back(self, message, code)
  local news, held = self.follower:latest()
  local max_stale, stale = self.cluster.settings.max_stale, core.wall_clock() - (news.current_at or -math.huge)
  if not held.uuid then
    failure.raise(message, code)
  elseif lacks_own_write(self, held) then
    failure.raise(message .. "; and the mirror lacks this client's last commit", code)
  elseif max_stale and stale > max_stale then
    failure.raise(("%s; and the mirror is more than %g s stale"):format(message, max_stale), "unavailable")
  end
  return true
end

--- Whether the mirror is to answer. Raises a failure.
local function decide(self)
  local follower, settings = self.follower, self.cluster.settings
  local news, held = follower:latest()
  local now = core.wall_clock()
  local left = (news.current_at or -math.huge) + settings.max_lag - now
  if held.uuid and left > 0 and not lacks_own_write(self, held) then
    self.trusted_until = clock() + left
    return true
  end
  -- Somebody has only just found the cluster away, or is still waiting to learn that it is.
  local rest = settings.max_lag + (settings.follow and 0 or follower.patience)
  if AWAY[news.code] and now - news.failed_at < rest and held.uuid and not lacks_own_write(self, held) then
    return fall_back(self, news.error, news.code)
  end
  local written = self.cluster.last_written
  local is_current, message, code = follower:look(settings.follow and 0 or nil)
  if is_current and self.cluster.last_written == written then -- it may be of a catalog that has been dropped since
    self.cluster.last_written = nil
  end
  return is_current or (AWAY[code] and fall_back(self, message, code)) or false
end

local function route(self, method, first, second)
  local result
  local is_local, message, code = failure.from_pcall(pcall(decide, self))
  if is_local == false then
    local remote = self.cluster.reader
    result, message, code = remote[method](remote, first, second)
    if code ~= "unavailable" then
      return result, message, code
    end
    is_local, message, code = failure.from_pcall(pcall(fall_back, self, message, code))
  end
  if not is_local then
    return nil, message, code
  end
  result, message, code = self.file[method](self.file, first, second)
  if result and method == "info" then
    result.commit = (failure.from_pcall(pcall(note.read, self.file)) or result).commit
  end
  return result, message, code
end

for _, method in ipairs { "query", "query_json", "explain", "get", "schema", "count", "export", "walk" } do
  Reader[method] = function(self, first, second)
    if clock() < self.trusted_until then
      return self.file[method](self.file, first, second)
    end
    return route(self, method, first, second)
  end
end

function Reader:info()
  return route(self, "info")
end

--- Checks the cluster's documents, and then the mirror's indexes.
function Reader:check()
  local findings, message, code = self.cluster.reader:check()
  if not findings or #findings.problems > 0 then
    return findings, message, code
  end
  local own
  own, message, code = self.file:check()
  for i, problem in ipairs(own and own.problems or {}) do
    findings.problems[i] = "the mirror's " .. problem
  end
  return own and findings, message, code
end

--- After a write of this client's.
function Reader:distrust()
  self.trusted_until = -math.huge
end

---@param follower vitrine.mirror.Follower
---@return vitrine.mirror.Reader
function reader.new(follower)
  return setmetatable({
    follower = follower, file = follower.local_copy.reader, cluster = follower.cluster, trusted_until = -math.huge,
  }, Reader)
end

return reader
