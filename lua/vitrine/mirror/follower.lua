-- Keeps a mirror current, and knows how current it is.
local core = require "vitrine.core"
local bulletin = require "vitrine.mirror.bulletin"
local catch_up = require "vitrine.mirror.catch_up"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local note = require "vitrine.mirror.note"

local follower = {}

--- Seconds that a read waits for a request, unless the settings say otherwise. After a slower one, no read asks for
--- several times as long.
local PATIENCE, RESTS_AFTER_SLOWNESS = 2, 5

---@class vitrine.mirror.Follower
---@field cluster vitrine.Cluster
---@field local_copy vitrine.FileBackend
---@field path string
---@field patience number
---@field news vitrine.mirror.Bulletin what this process has learnt itself
---@field role { close: fun(self) }? the lock of the process that follows for all
local Follower = {}
Follower.__index = Follower

--- The later news of this process and of the others. A time in the future is from before the clock was set back.
---@return vitrine.mirror.Bulletin news, vitrine.mirror.Note held
function Follower:latest()
  local shared, own, held = bulletin.read(self.path), self.news, note.read(self.local_copy.reader) or {}
  local now, news = core.wall_clock(), {}
  for _, one in ipairs { own, shared } do
    local is_of_this_file = one == own or one.token == held.token or (one.commit or math.huge) < (held.commit or 0)
    if one.current_at and is_of_this_file and one.current_at <= now and one.current_at > (news.current_at or 0) then
      news.current_at, news.token, news.commit = one.current_at, one.token, one.commit
    end
  end
  for _, one in ipairs { own, shared } do
    if one.failed_at and one.failed_at <= now and one.failed_at > (news.failed_at or news.current_at or 0) then
      news.failed_at, news.error, news.code = one.failed_at, one.error, one.code
    end
    local slow_at = one.slow_at or 0
    if slow_at <= now and slow_at > (news.slow_at or news.current_at or 0) then
      news.slow_at = slow_at
    end
  end
  return news, held
end

---@param news vitrine.mirror.Bulletin
function Follower:announce(news)
  self.news = news
  bulletin.write(self.path, news)
end

--- Adds to what is known.
function Follower:amend(changes)
  local news = failure.from_pcall(pcall(self.latest, self)) or self.news
  for name, value in pairs(changes) do
    news[name] = value
  end
  self:announce(news)
end

--- Whether reads had better not ask the cluster.
---@param news vitrine.mirror.Bulletin
---@return boolean
function Follower:finds_slow(news)
  return news.slow_at ~= nil and core.wall_clock() - news.slow_at < RESTS_AFTER_SLOWNESS * self.patience
end

--- Tells the others of a failure of the cluster.
---@param asked_at number
---@param message string?
---@param code vitrine.Code?
function Follower:report(asked_at, message, code)
  local now = core.wall_clock()
  if code and code ~= "lock_timeout" and code ~= "timeout" then
    self:amend { failed_at = now, error = message, code = code,
      slow_at = code == "unavailable" and now - asked_at >= self.patience and now or nil }
  end
end

local function look(self, lock_timeout, for_head, for_changes)
  local asked_at = core.wall_clock()
  local target = head.read(for_head)
  indexes.refuse_older(self.cluster, target.format)
  local is_slow = core.wall_clock() - asked_at >= self.patience
  if not note.is_at(note.read(self.local_copy.reader) or {}, target) then
    if not lock_timeout then
      return false
    elseif is_slow then -- catching up may outlast the reads' rest
      function self.cluster.client.after_try() self:amend { slow_at = core.wall_clock() } end
      self.cluster.client.after_try()
    end
    target = catch_up(for_changes, self.local_copy, target, lock_timeout)
  end
  self:announce { current_at = asked_at, token = target.token, commit = target.commit,
    slow_at = is_slow and core.wall_clock() or nil }
  return true
end

--- Asks for the head, and if the mirror is behind it and there is a `lock_timeout`, catches up.
---@param lock_timeout number? how long to wait for another process that is catching up
---@param cluster vitrine.Cluster as patient as the caller is
---@param for_changes vitrine.Cluster? if it is more or less so once it has the head
---@return boolean? is_current, string? message, vitrine.Code? code
function Follower:look(lock_timeout, cluster, for_changes)
  local asked_at = core.wall_clock()
  local is_current, message, code = failure.from_pcall(pcall(look, self, lock_timeout, cluster, for_changes or cluster))
  self.cluster.client.after_try = nil
  self:report(asked_at, message, code)
  return is_current, message, code
end

--- Waits for the cluster for as long as `timeout` allows. A first, short try lets reads know that they should not.
---@return boolean? is_current, string? message, vitrine.Code? code
function Follower:sync()
  local cluster = self.cluster
  local news = failure.from_pcall(pcall(self.latest, self))
  if news and not self:finds_slow(news) then
    local is_current, message, code = self:look(nil, cluster:in_a_hurry(self.patience))
    if is_current or (code and code ~= "unavailable") then
      return is_current, message, code
    end
  end
  return self:look(cluster.settings.lock_timeout, cluster)
end

--- One round, if this process is the file's follower or can become it.
---@return boolean? has_followed, string? message, vitrine.Code? code
function Follower:follow()
  if not self.role then
    local role, message, code = core.try_lock_file(bulletin.path(self.path))
    if not role then
      return role, message, code
    end
    self.role = role
  end
  return self:sync()
end

function Follower:close()
  if self.role then
    self.role:close()
  end
  self.role = nil
end

---@param cluster vitrine.Cluster
---@param local_copy vitrine.FileBackend
---@param path string
---@return vitrine.mirror.Follower
function follower.new(cluster, local_copy, path)
  local settings = cluster.settings
  local patience = math.min(settings.timeout, math.max(settings.max_lag, PATIENCE))
  return setmetatable({ cluster = cluster, local_copy = local_copy, path = path, patience = patience, news = {} },
    Follower)
end

return follower
