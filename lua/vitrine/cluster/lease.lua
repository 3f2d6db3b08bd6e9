-- The write lock while it is held: taking it, renewing it, and ending it with or without a commit.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local lock = require "vitrine.cluster.lock"
local locking = require "vitrine.cluster.locking"
local wait = require "vitrine.wait"

local lease = {}

local RENEWALS_IN_A_LEASE = 4

--- A client that writes without a break would always be first at the free lock, so now and then it lets others look.
local LONGEST_RUN, BREAK = 0.5, 0.03

---@class vitrine.cluster.Lease
---@field cluster vitrine.Cluster
---@field lock vitrine.Lock
---@field head vitrine.cluster.Head
---@field number integer
---@field owner string
---@field ousted integer? the number of the writer that it was taken from
---@field renewed_at number
---@field on_release fun()? the locking procedure's
local Lease = {}
Lease.__index = Lease

--- Changes the head for as long as the lease is ours. False, with `self.head` the latest, once it is not.
---@param changes_to fun(known: vitrine.cluster.Head): table
---@param request table?
---@return boolean
function Lease:change_head(changes_to, request)
  while self.head.lease and self.head.lease.owner == self.owner do
    local changed = head.swap(self.cluster, self.head, changes_to(self.head), request)
    self.head = changed or head.read(self.cluster)
    if changed then
      return true
    end
  end
  return false
end

function Lease:fail_as_lost()
  failure.raise(("%s: the transaction lost its lock, as it was silent for its lease of %g s or the catalog was dropped;"
    .. " nothing was written"):format(self.cluster.location, self.cluster.settings.lease), "conflict")
end

--- Raises if the lease was lost.
function Lease:renew()
  local started = core.clock()
  local function next_beat(known)
    local held = known.lease --[[@as vitrine.cluster.Holder]]
    return { lease = { number = held.number, owner = held.owner, seconds = held.seconds, beat = held.beat + 1 } }
  end
  if not self:change_head(next_beat) then
    self:fail_as_lost()
  end
  self.renewed_at = started
end

function Lease:renew_if_due()
  if core.clock() - self.renewed_at > self.cluster.settings.lease / RENEWALS_IN_A_LEASE then
    self:renew()
  end
end

--- Lets go of the lock without a commit. What was sent under its number is then void.
---@param has_sent boolean
---@param settled vitrine.cluster.Settled? if nothing of it can arrive late
function Lease:release(has_sent, settled)
  self:change_head(function(known)
    if not has_sent then
      return { lease = false }
    end
    local all_settled = { settled }
    for _, other in ipairs(known.settled or {}) do
      all_settled[#all_settled + 1] = other
    end
    return { lease = false, aborted = head.aborting(known, self.number), settled = all_settled }
  end)
end

--- After the last word with the cluster.
function Lease:forget()
  local held = self.head.lease
  lock.forget(self.lock, not (held and held.owner == self.owner))
  self.cluster.released_at = core.clock()
  if self.on_release then
    self.on_release()
  end
end

local function give_others_a_turn(cluster)
  local now = core.clock()
  if now - cluster.released_at > BREAK then
    cluster.run_began_at = now
  elseif now - cluster.run_began_at > LONGEST_RUN and wait.sleep(BREAK) then
    cluster.run_began_at = core.clock()
  end
end

--- Raises `lock_timeout` if the locking procedure returns without the lock.
---@param cluster vitrine.Cluster
---@param timeout number
---@return vitrine.cluster.Lease
function lease.take(cluster, timeout)
  give_others_a_turn(cluster)
  local attempt = lock.new(cluster)
  local succeeded, on_release = pcall(cluster.settings.locking or locking, attempt, timeout)
  if not succeeded then
    lock.forget(attempt, false)
    error(on_release, 0)
  end
  on_release = type(on_release) == "function" and on_release or nil
  local taken = attempt.taken
  if not taken then
    if on_release then
      on_release()
    end
    return failure.raise(("%s: another writer still holds the lock after %g s"):format(cluster.location, timeout),
      "lock_timeout")
  end
  return setmetatable({
    cluster = cluster, lock = attempt, head = taken, number = math.floor(taken.last_number), owner = attempt.owner,
    ousted = attempt.ousted, renewed_at = core.clock(), on_release = on_release,
  }, Lease)
end

return lease
