-- A write transaction on a cluster. It has the calls of the embedded one (vitrine.core.Writer): the C module keeps the
-- changes, and they are sent whenever they fill a batch.
local commit = require "vitrine.cluster.commit"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local view = require "vitrine.cluster.view"

local writer = {}

---@class vitrine.cluster.Writer
---@field pending vitrine.cluster.Commit? nil once it is closed
---@field view vitrine.cluster.View
---@field changes vitrine.core.Writer
---@field holds_batch boolean?
---@field has_written boolean?
---@field replaces_all boolean? it has begun from nothing
---@field is_broken boolean? a batch was taken and not all of it sent
local Writer = {}
Writer.__index = Writer

local function pending_of(self)
  if self.is_broken then
    failure.raise("the transaction cannot go on, as it has failed to write", "storage")
  end
  return self.pending or error("the transaction is closed", 0)
end

local function take_batch(self, is_last)
  self.is_broken = true
  return (self.view:ask(self.view.core, "take_batch", is_last))
end

local function call(self, method, first, second)
  local pending = pending_of(self)
  pending.lease:renew_if_due()
  local result, second_result = self.view:ask(self.changes, method, first, second)
  if method == "hold_batch" then
    self.holds_batch = first
  end
  if not self.holds_batch and self.view.core:has_full_batch() then
    local batch = take_batch(self, false)
    if batch.made[1] or batch.ended[1] then -- it may have been full of what was only read
      pending:send(batch)
    end
    self.is_broken = false
  end
  return result, second_result
end

for _, method in ipairs {
  "get", "query", "upsert", "delete", "delete_subtree", "delete_where", "define", "drop_type", "drop_all",
  "reserve_keys", "add_versions", "open_walk", "next_records", "close_walk",
  "schema", "types", "keys", "written_keys", "hold_batch", "prefetch",
  "merge", "identifiers",
  "begin_source", "import_text", "import_record", "import_entity", "split_text", "end_source", "take_outcomes",
} do
  Writer[method] = function(self, first, second)
    return failure.from_pcall(pcall(call, self, method, first, second))
  end
end

local function finish(self)
  local pending = pending_of(self)
  local cluster, uuid = pending.lease.cluster, pending.lease.head.uuid
  local last = take_batch(self, true)
  if self.replaces_all then
    last.changed, last.dropped = true, true
  end
  if pending:finish(last) then
    cluster.last_written = { uuid = uuid, commit = pending.lease.number }
    self.has_written = true
  end
  return true
end

function Writer:commit()
  return failure.from_pcall(pcall(finish, self))
end

function Writer:close()
  local pending = self.pending
  if not pending then
    return
  end
  self.pending = nil
  for _, part in pairs { changes = self.changes, view = self.view } do
    part:close()
  end
  pending:close()
  local on_written = self.has_written and pending.lease.cluster.on_written
  if on_written then
    on_written()
  end
end

local function open_view(self, replaces_older)
  local lease = self.pending.lease
  local known = lease.head
  if replaces_older and known.format < indexes.FORMAT then
    indexes.add_new_fields(lease.cluster, known.uuid)
    known = setmetatable({ format = indexes.FORMAT, state = head.EMPTY_STATE }, { __index = known })
    self.replaces_all = true
  end
  self.view = view.open(lease.cluster, known)
  -- What was read is good only if the lease has outlasted the reading.
  function self.view.after_fetch()
    lease:renew_if_due()
  end
  self.changes = self.view:ask(self.view.core, "begin", lease.number)
end

--- Raises a failure.
---@param cluster vitrine.Cluster
---@param timeout number
---@param replaces_older boolean? a catalog of an older format is not refused, but taken for an empty one
---@return vitrine.cluster.Writer
function writer.begin(cluster, timeout, replaces_older)
  local self = setmetatable({ pending = commit.begin(cluster, timeout) }, Writer)
  local succeeded, problem = pcall(open_view, self, replaces_older)
  if not succeeded then
    self:close()
    error(problem, 0)
  end
  return self
end

return writer
