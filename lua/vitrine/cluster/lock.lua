-- The primitives that a locking procedure is written with. Whatever it does with them, writers are fenced: taking the
-- lock from another records that one's number as aborted, in the same compare-and-set.
local core = require "vitrine.core"
local head = require "vitrine.cluster.head"
local wait = require "vitrine.wait"

local lock = {}

--- The owners in this process that may hold a lease, and those of them that are still at work. The lease of any other
--- (its coroutine was abandoned, or its release did not get through) need not be waited out.
local unreleased, at_work = {}, setmetatable({}, { __mode = "v" })

---@class vitrine.Lock
---@field package cluster vitrine.Cluster
---@field package seen vitrine.cluster.Head?
---@field owner string
---@field taken vitrine.cluster.Head? the head, once the lock is ours
---@field ousted integer? the number of the writer that it was taken from
local Lock = {}
Lock.__index = Lock

--- Seconds on a clock that only this process has.
Lock.clock = core.clock

--- False where nginx cannot wait.
Lock.sleep = wait.sleep

--- Who held the lock at the last `try`, or nil.
---@return vitrine.cluster.Holder?
function Lock:holder()
  return self.seen and self.seen.lease or nil
end

--- Takes the lock from whoever held it at the last `try`. False if the head has changed since.
---@return boolean taken
function Lock:seize()
  local cluster, seen = self.cluster, self.seen or head.read(self.cluster)
  local number, ousted = seen.last_number + 1, seen.lease and seen.lease.number or nil
  unreleased[self.owner], at_work[self.owner] = true, self
  local now = head.swap(cluster, seen, {
    last_number = number,
    lease = { number = number, owner = self.owner, seconds = cluster.settings.lease, beat = 0 },
    aborted = ousted and head.aborting(seen, ousted),
  }) or head.read(cluster)
  self.seen = now
  if now.lease and now.lease.owner == self.owner then
    self.taken, self.ousted = now, ousted
    unreleased[seen.lease and seen.lease.owner or ""] = nil
  else
    unreleased[self.owner] = nil
  end
  return self.taken ~= nil
end

--- Takes the lock if it is free.
---@return boolean taken
function Lock:try()
  if self.taken then
    return true
  end
  self.seen = head.read(self.cluster)
  local holder = self:holder()
  if holder and (at_work[holder.owner] or not unreleased[holder.owner]) then
    return false
  end
  return self:seize()
end

--- Its owner will do nothing more.
---@param ended vitrine.Lock
---@param is_released boolean
function lock.forget(ended, is_released)
  at_work[ended.owner], unreleased[ended.owner] = nil, not is_released and unreleased[ended.owner] or nil
end

---@param cluster vitrine.Cluster
---@return vitrine.Lock
function lock.new(cluster)
  return setmetatable({ cluster = cluster, owner = core.random_token() }, Lock)
end

return lock
