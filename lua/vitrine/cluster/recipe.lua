-- The write-ahead log. Before a batch of a transaction is sent, its recipe is: which documents it makes and ends.
local bulk = require "vitrine.cluster.bulk"
local indexes = require "vitrine.cluster.indexes"
local json = require "vitrine.cluster.json"
local notice = require "vitrine.cluster.notice"
local replication = require "vitrine.cluster.replication"

local recipe = {}

---@class vitrine.cluster.Recipe
---@field number integer
---@field previous integer the commit that it builds on
---@field token string
---@field made string[]
---@field ended string[]

--- A stamp is never lowered: a writer that has lost its lease may arrive after its successor.
local END = "if (ctx._source.ended == null || ctx._source.ended < params.number) ctx._source.ended = params.number;"
  .. " else ctx.op = 'noop';"
local REVIVE = "if (ctx._source.ended == params.number) ctx._source.remove('ended'); else ctx.op = 'noop';"

local function id_of(number, part)
  return ("recipe-%d-%d"):format(number, part)
end

--- The blobs go with it, as nothing reads them before the commit.
---@param lease vitrine.cluster.Lease
---@param part integer from 1
---@param batch vitrine.core.Batch
function recipe.write(lease, part, batch)
  local actions = {
    bulk.action("index", id_of(lease.number, part), json.encode {
      kind = "recipe", number = lease.number, previous = lease.head.commit, token = lease.owner,
      made = batch.made, ended = batch.ended,
    }),
  }
  for id, text in pairs(batch.blobs or {}) do
    actions[#actions + 1] = bulk.action("index", id, json.encode { kind = "blob", number = lease.number, text = text })
  end
  local alias = indexes.side_alias(lease.cluster, lease.head.uuid)
  bulk.send(lease.cluster, alias, actions, { between = function() lease:renew_if_due() end })
end

--- Makes the new documents and ends the old. No reader heeds either before the head reaches the lease's number.
---@param lease vitrine.cluster.Lease
---@param batch vitrine.core.Batch
---@param sending vitrine.cluster.Sending
function recipe.apply(lease, batch, sending)
  local actions = {}
  for i, id in ipairs(batch.made) do
    actions[i] = bulk.action("create", id, batch.documents[i])
  end
  local ending = json.encode { script = { source = END, params = { number = lease.number } } }
  for _, id in ipairs(batch.ended) do
    actions[#actions + 1] = bulk.action("update", id, ending)
  end
  actions[#actions + 1] = batch.state and notice.action(lease) or nil -- in the last batch
  local alias = indexes.entities_alias(lease.cluster, lease.head.uuid)
  bulk.send(lease.cluster, alias, actions, sending)
end

---@param cluster vitrine.Cluster
---@param uuid string
---@param number integer
---@param part integer
---@return vitrine.cluster.Recipe?
function recipe.read(cluster, uuid, number, part)
  local path = indexes.side_alias(cluster, uuid) .. "/_doc/" .. id_of(number, part) .. replication.option(cluster, "?")
  return cluster.client:call("GET", path, nil, 404)._source
end

--- Sends an action for each id in one list of a transaction's recipes. Returns how many recipes it found.
local function for_each_id(cluster, uuid, number, list, action_on, between)
  local parts = 0
  for found in function() return recipe.read(cluster, uuid, number, parts + 1) end do
    local actions = {}
    for i, id in ipairs(found[list]) do
      actions[i] = action_on(id)
    end
    bulk.send(cluster, indexes.entities_alias(cluster, uuid), actions,
      { refresh = true, between = between, may_be_gone = true })
    parts = parts + 1
  end
  return parts
end

--- Recovery: deletes what an aborted transaction made. Readers ignore its number, and trimming gets what this misses.
---@param cluster vitrine.Cluster
---@param uuid string
---@param number integer
---@param between fun()?
---@return integer parts that it found
function recipe.undo(cluster, uuid, number, between)
  return for_each_id(cluster, uuid, number, "made", function(id) return bulk.action("delete", id) end, between)
end

--- Takes an aborted transaction's stamp off the documents that it ended. Some may be its own, so `undo` comes after.
---@param cluster vitrine.Cluster
---@param uuid string
---@param number integer
---@return integer parts that it found
function recipe.revive(cluster, uuid, number)
  local reviving = json.encode { script = { source = REVIVE, params = { number = number } } }
  return for_each_id(cluster, uuid, number, "ended", function(id) return bulk.action("update", id, reviving) end)
end

return recipe
