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
---@field answered_by "mirror"|"cluster"|nil the read that has just returned
local Reader = {}
Reader.__index = Reader

local function lacks_own_write(self, held)
  local written = self.cluster.last_written
  return written ~= nil and (written.uuid ~= held.uuid or written.commit > held.commit)
end

--- Whether the mirror may answer without the cluster's word, and if not, what to add to the cluster's failure.
local function may_stand_in(self, news, held)
  local max_stale = self.cluster.settings.max_stale
  if not held.uuid then
    return false, ""
  elseif lacks_own_write(self, held) then
    return false, "; and the mirror lacks this client's last commit"
  elseif max_stale and core.wall_clock() - (news.current_at or -math.huge) > max_stale then
    return false, ("; and the mirror is more than %g s stale"):format(max_stale), "unavailable"
  end
  return true
end

--- Lets the mirror answer although the cluster is away, or raises why it may not.
local function fall_back(self, message, code)
  local may, reason, its_code = may_stand_in(self, self.follower:latest())
  return may or failure.raise(message .. reason, its_code or code)
end

--- True if the mirror is to answer, or else the cluster: in a hurry, if the mirror could stand in. Raises a failure.
local function decide(self, deadline)
  local follower, settings = self.follower, self.cluster.settings
  local news, held = follower:latest()
  local now = core.wall_clock()
  local left = (news.current_at or -math.huge) + settings.max_lag - now
  local is_complete = held.uuid and not lacks_own_write(self, held)
  if is_complete and left > 0 then
    self.trusted_until = clock() + left
    return true
  end
  -- Somebody has only just found the cluster away, or is still waiting to learn that it is.
  local rest = settings.max_lag + (settings.follow and 0 or follower.patience)
  local has_stand_in = may_stand_in(self, news, held)
  if has_stand_in and follower:finds_slow(news) then
    return true
  elseif is_complete and AWAY[news.code] and now - news.failed_at < rest and not follower:finds_slow(news) then
    return fall_back(self, news.error, news.code)
  end
  local written = self.cluster.last_written
  local cluster = has_stand_in and self.cluster:in_a_hurry(follower.patience) or self.cluster
  -- Catching up may not use all the time that the cluster would need to answer.
  local is_current, message, code =
    follower:look(settings.follow and 0 or nil, cluster:by(deadline), cluster:by(deadline and (clock() + deadline) / 2))
  if is_current and self.cluster.last_written == written then -- it may be of a catalog that has been dropped since
    self.cluster.last_written = nil
  end
  return is_current or (AWAY[code] and fall_back(self, message, code)) or cluster
end

local function ask_cluster(self, cluster, method, first, second, deadline)
  local asked_at = core.wall_clock()
  local result, message, code = cluster.reader[method](cluster.reader, first, second, deadline)
  rawset(cluster.client, "hurry", nil) -- a walk or an export has nothing to fall back on once it has begun
  if code == "unavailable" then
    self.follower:report(asked_at, message, code)
  end
  return result, message, code
end

local function route(self, method, first, second, deadline)
  local result
  local chosen, message, code = failure.from_pcall(pcall(decide, self, deadline))
  if type(chosen) == "table" then
    result, message, code = ask_cluster(self, chosen, method, first, second, deadline)
    chosen = nil
    if code == "unavailable" then
      chosen, message, code = failure.from_pcall(pcall(fall_back, self, message, code))
    end
  end
  self.answered_by = chosen and "mirror" or "cluster"
  if not chosen then
    return result, message, code
  end
  result, message, code = self.file[method](self.file, first, second, deadline)
  if result and method == "info" then
    result.commit = (failure.from_pcall(pcall(note.read, self.file)) or result).commit
  end
  return result, message, code
end

for _, method in ipairs {
  "query", "query_json", "query_lazy", "explain", "get", "schema", "count", "export", "walk",
} do
  Reader[method] = function(self, first, second, deadline)
    if clock() < self.trusted_until then
      self.answered_by = "mirror"
      return self.file[method](self.file, first, second, deadline)
    end
    return route(self, method, first, second, deadline)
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
