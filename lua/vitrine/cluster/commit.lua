-- The transaction procedure (docs/cluster.md):
--   1. take the lease, and with it a commit number that is never used again
--   2. write the recipe
--   3. make the new documents and end the old ones, under that number, and give the notice
--   4. move the head to that number
-- A large transaction repeats 2 and 3 for each batch. Failures are raised.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local lease = require "vitrine.cluster.lease"
local recipe = require "vitrine.cluster.recipe"
local scripts = require "vitrine.cluster.scripts"
local sweep = require "vitrine.cluster.sweep"
local trim = require "vitrine.cluster.trim"

local commit = {}

---@class vitrine.cluster.Commit
---@field lease vitrine.cluster.Lease
---@field parts integer batches that may have been sent
---@field applied_parts integer those whose recipes are stored, and whose documents may have been sent
---@field sending vitrine.cluster.Sending of the documents
---@field garbage integer
---@field is_over boolean? there is nothing to roll back
local Commit = {}
Commit.__index = Commit

--- Clean-up is never a reason to fail: the next trim does what it could not.
local function if_possible(work, ...)
  failure.from_pcall(pcall(work, ...))
end

---@param batch vitrine.core.Batch
function Commit:send(batch)
  if self.parts == 0 and not batch.state then -- the first of several
    indexes.await_health(self.lease.cluster, self.lease.head.uuid)
  end
  self.parts, self.garbage = self.parts + 1, self.garbage + trim.garbage_of(batch)
  recipe.write(self.lease, self.parts, batch)
  self.applied_parts = self.parts
  recipe.apply(self.lease, batch, self.sending)
end

--- Step 4. If its reply is lost the request is repeated, and that is also the fence: the first cannot land after it.
--- A lease ends either in a commit or with its number aborted, so a head without it tells which.
---@param batch vitrine.core.Batch
function Commit:move_head(batch)
  local held, request = self.lease, {}
  local uuid, history = held.head.uuid, held.cluster.settings.history
  local moved, message, code = failure.from_pcall(pcall(held.change_head, held, function(known)
    local horizon, mark, garbage = trim.plan(known, held.number, self.garbage, batch.dropped, history)
    return sweep.outlived(known, batch.types, { commit = held.number, token = held.owner, state = batch.state,
      lease = false, format = indexes.FORMAT, horizon = horizon, mark = mark, garbage = garbage })
  end, request))
  if not moved and request.may_have_arrived and (code or held.number < (held.head.forgotten_below or 0)) then
    self.is_over = true
    failure.raise(("the commit was sent, and its fate is unknown: %s")
      :format(message or "the catalog has been replaced since"), "outcome_unknown")
  elseif code then
    failure.raise(message, code)
  elseif not moved
    and (not request.may_have_arrived or held.head.uuid ~= uuid or head.has_aborted(held.head, held.number)) then
    held:fail_as_lost()
  end
  self.is_over = true
  return moved
end

--- Returns whether anything was changed.
---@param batch vitrine.core.Batch the last
---@return boolean
function Commit:finish(batch)
  if not batch.changed then
    return false
  end
  local horizon = self.lease.head.horizon
  self:send(batch)
  local sent_at = core.clock()
  if self:move_head(batch) then
    if_possible(sweep.unfinished, self.lease.cluster, self.lease.head)
    if self.lease.head.horizon > horizon then
      if_possible(trim.run, self.lease.cluster, self.lease.head, batch, sent_at)
    end
  end
  return true
end

function Commit:roll_back()
  local held = self.lease
  local cluster, uuid, number = held.cluster, held.head.uuid, held.number
  local settled = not self.sending.may_arrive_late and { number = number, parts = self.applied_parts } or nil
  if settled then
    cluster.untold_rollbacks[settled] = uuid
  end
  held:release(self.parts > 0, settled)
  if settled then
    cluster.untold_rollbacks[settled] = nil
  end
  if held.head.uuid ~= uuid or self.parts == 0 or not head.has_aborted(held.head, number) then
    return
  elseif settled then
    sweep.one(cluster, uuid, settled)
  else
    recipe.undo(cluster, uuid, number)
  end
end

--- Rolls back, unless it has committed. If the cluster cannot be told, the next writer does that.
function Commit:close()
  if not self.is_over then
    self.is_over = true
    if_possible(self.roll_back, self)
  end
  self.lease:forget()
end

--- Step 1, and the recovery of a writer that has gone silent.
---@param cluster vitrine.Cluster
---@param timeout number
---@return vitrine.cluster.Commit
function commit.begin(cluster, timeout)
  scripts.store_if_missing(cluster)
  local held = lease.take(cluster, timeout)
  local function renew()
    held:renew_if_due()
  end
  if held.ousted then
    if_possible(recipe.undo, cluster, held.head.uuid, held.ousted, renew)
  end
  local sending = { refresh = true, between = renew }
  return setmetatable({ lease = held, parts = 0, applied_parts = 0, sending = sending, garbage = 0 }, Commit)
end

return commit
