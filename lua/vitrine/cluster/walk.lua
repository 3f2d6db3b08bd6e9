-- Walks the records of a query on a cluster. It may take long, so it searches a snapshot that trimming cannot touch.
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local replication = require "vitrine.cluster.replication"
local snapshot = require "vitrine.cluster.snapshot"

local walk = {}

---@class vitrine.cluster.Walk: vitrine.core.Walk
---@field view vitrine.cluster.View
---@field core vitrine.core.Walk?
local Walk = {}
Walk.__index = Walk

local function is_readable(view)
  local latest = head.read(view.cluster)
  return latest.uuid == view.head.uuid and latest.horizon <= view.head.commit
end

local function next_records(self)
  local view = self.view
  local records = view:ask(self.core, "next_records")
  if not view.snapshot and view.has_fetched and not is_readable(view) then
    failure.raise(view.cluster.location .. ": the walk's commit has been trimmed, and this server keeps no snapshots",
      "unavailable")
  end
  return records
end

function Walk:next_records()
  return failure.from_pcall(pcall(next_records, self))
end

function Walk:close()
  for _, part in pairs { core = self.core, snapshot = self.view.snapshot, view = self.view } do
    part:close()
  end
end

local function begin(self, query, parameters)
  local view = self.view
  view.snapshot = snapshot.take(view.cluster.client, indexes.entities(view.cluster, view.head.uuid),
    replication.option(view.cluster, "&"))
  self.core = view:ask(view.core, "walk", query, parameters)
  return is_readable(view)
end

--- Nil if the view was trimmed before it began. Raises a failure.
---@param view vitrine.cluster.View
---@return vitrine.cluster.Walk?
function walk.open(view, query, parameters)
  local self = setmetatable({ view = view }, Walk)
  local succeeded, outcome = pcall(begin, self, query, parameters)
  if succeeded and outcome then
    return self
  end
  self:close()
  return not succeeded and error(outcome, 0) or nil
end

return walk
