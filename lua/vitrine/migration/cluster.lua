-- Reads and upgrades a catalog of an older format on a cluster. Its documents hold their records as today's do. The
-- upgrade stores every type anew, and the head takes the new format as it moves, which shuts older releases out.
-- Failures are raised.
local core = require "vitrine.core"
local cluster_export = require "vitrine.cluster.export"
local export = require "vitrine.migration.export"
local failure = require "vitrine.failure"
local head = require "vitrine.cluster.head"
local indexes = require "vitrine.cluster.indexes"
local rebuild = require "vitrine.migration.rebuild"
local view = require "vitrine.cluster.view"
local writer = require "vitrine.cluster.writer"

local check = failure.check

local migration = {}

--- What today's state says of each type, and an older one may not. An export needs none of it.
local NEWER_MEMBERS = { "analysis", "entities", "has_variants", "differences", "irregular_lists" }

--- The head, with enough of today's format for an export.
local function readable(known)
  local state = check(core.decode(known.state))
  for _, entity_type in ipairs(state.types) do
    for _, name in ipairs(NEWER_MEMBERS) do
      entity_type[name] = entity_type[name] or 0
    end
  end
  return setmetatable({ format = indexes.FORMAT, state = core.encode(state) }, { __index = known })
end

--- False if the catalog has today's format.
---@param cluster vitrine.Cluster
---@param known vitrine.cluster.Head? the latest unless it is given
---@return vitrine.migration.Export|false
function migration.export(cluster, known)
  known = known or head.read(cluster)
  if known.format == indexes.FORMAT then
    return false
  end
  local lines = cluster_export.open(view.open(cluster, readable(known)), 0)
    or failure.raise(cluster.location .. ": a commit has overtaken this read; try again", "unavailable")
  return export(lines, { format = math.floor(known.format), commit = known.commit, last_keys = lines:last_keys(),
    versions = lines:versions() })
end

---@param cluster vitrine.Cluster
---@param timeout number
---@return integer? format that it had, if that was an older one
function migration.upgrade(cluster, timeout)
  if head.read(cluster).format == indexes.FORMAT then
    return nil
  end
  local writing = writer.begin(cluster, timeout, true)
  local lease = writing.pending.lease
  return rebuild(writing, function()
    local old = migration.export(cluster, lease.head)
    if old then
      function old.keep_lock() lease:renew_if_due() end
    end
    return old
  end, cluster.location)
end

return migration
