-- The back end that writes to a cluster and reads from a local copy. Its parts are in vitrine.mirror.
local core = require "vitrine.core"
local bulletin = require "vitrine.mirror.bulletin"
local cluster_backend = require "vitrine.backend.cluster"
local failure = require "vitrine.failure"
local file_backend = require "vitrine.backend.file"
local follower = require "vitrine.mirror.follower"
local mirror_file = require "vitrine.mirror.file"
local reader = require "vitrine.mirror.reader"

local mirror = {}

---@class vitrine.Mirror: vitrine.Backend
---@field cluster vitrine.Cluster
---@field follower vitrine.mirror.Follower
---@field reader vitrine.mirror.Reader
local Mirror = {}
Mirror.__index = Mirror

function Mirror:begin(timeout)
  return self.cluster:begin(timeout)
end

function Mirror:sync()
  return self.follower:sync()
end

function Mirror:follow()
  return self.follower:follow()
end

function Mirror:status()
  local news, held, code = failure.from_pcall(pcall(self.follower.latest, self.follower))
  if not news then
    return nil, held, code
  end
  local lag = held.uuid and news.current_at and core.wall_clock() - news.current_at or nil
  return { commit = held.commit, lag = lag, error = news.error }
end

function Mirror:close()
  self.follower:close()
  self.follower.local_copy:close()
  self.cluster:close()
end

--- A mirror that has been filled opens while its cluster is away.
local function connect(self, is_filled)
  local settings = self.cluster.settings
  if is_filled and not settings.follow then
    return -- the first read or round of following will tell
  end
  local _, message, code
  if is_filled then
    local cluster = self.cluster
    _, message, code = self.follower:look(settings.lock_timeout, cluster:in_a_hurry(self.follower.patience),
      cluster:in_a_hurry(settings.timeout))
  end
  if not is_filled or code == "not_found" then
    self.cluster:connect()
    if settings.follow then
      _, message, code = self:sync()
    end
  end
  if code == "unsupported_format" then
    self.cluster:connect() -- which refuses a newer one. An older one can still be upgraded or exported
  elseif code and code ~= "lock_timeout" and not (is_filled and code == "unavailable") then
    failure.raise(message --[[@as string]], code)
  end
end

local function open(url, settings)
  local cluster, path = cluster_backend.new(url, settings), settings.mirror
  local local_copy = mirror_file.open(cluster, path) or mirror_file.create(cluster:connect(), path)
  local self = setmetatable({ cluster = cluster, follower = follower.new(cluster, local_copy, path) }, Mirror)
  self.reader = reader.new(self.follower)
  function cluster.on_written()
    self.reader:distrust()
    if settings.follow then
      self.follower:look(0, cluster:in_a_hurry(self.follower.patience))
    end
  end
  local succeeded, problem = pcall(function() connect(self, select(2, self.follower:latest()).uuid ~= nil) end)
  if not succeeded then
    self:close()
    error(problem, 0)
  end
  return self
end

---@param url string
---@param settings vitrine.Settings
---@return vitrine.Backend? backend, string? message, vitrine.Code? code
function mirror.open(url, settings)
  return failure.from_pcall(pcall(open, url, settings))
end

local function drop(url, settings)
  local local_copy = mirror_file.open(cluster_backend.new(url, settings), settings.mirror)
  if local_copy then
    local_copy:close()
  end
  failure.check(cluster_backend.drop(url, settings))
  if local_copy then
    failure.check(file_backend.drop(settings.mirror, settings))
    os.remove(bulletin.path(settings.mirror))
  end
  return true
end

--- The catalog, and this mirror of it.
---@param url string
---@param settings vitrine.Settings
---@return true? dropped, string? message, vitrine.Code? code
function mirror.drop(url, settings)
  return failure.from_pcall(pcall(drop, url, settings))
end

return mirror
