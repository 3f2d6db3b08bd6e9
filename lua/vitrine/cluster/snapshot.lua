-- A point in time: indexes as they were, for as long as they are searched. Failures are raised.
local failure = require "vitrine.failure"
local json = require "vitrine.cluster.json"
local product = require "vitrine.cluster.product"

local snapshot = {}

local KEPT_FOR = "10m"

--- A node has room for a few hundred, and the collector does not know what an abandoned one costs.
local MANY = 20

---@class vitrine.cluster.Snapshot
---@field client vitrine.cluster.Client
---@field id string
local Snapshot = {}
Snapshot.__index = Snapshot

--- Makes a search look at the snapshot. It is then sent with no index in its path.
---@param search string
---@return string
function Snapshot:pin(search)
  return '{"pit":' .. json.encode { id = self.id, keep_alive = KEPT_FOR } .. "," .. search:sub(2)
end

--- If the cluster cannot be told, it forgets the snapshot by itself in time.
local function release(client, id)
  local kind = product.of(client).points_in_time --[[@as table]]
  client.snapshots[id] = nil
  failure.from_pcall(pcall(client.call, client, "DELETE", kind.path, { [kind.id] = kind.id == "id" and id or { id } }, 404))
end

function Snapshot:close()
  local _ = self.client.snapshots[self.id] and release(self.client, self.id)
end

local function ids_of(client, only_abandoned)
  local ids = {}
  for id, weak in pairs(client.snapshots or {}) do
    ids[#ids + 1] = not (only_abandoned and weak.owner) and id or nil
  end
  return ids
end

--- A finalizer cannot wait for a reply, so those that were collected are released here, and by each new one.
---@param client vitrine.cluster.Client
---@param only_abandoned boolean?
function snapshot.release_all(client, only_abandoned)
  for _, id in ipairs(ids_of(client, only_abandoned)) do
    release(client, id)
  end
end

--- Nil if the server has none.
---@param client vitrine.cluster.Client
---@param indexes string their path
---@return vitrine.cluster.Snapshot?
function snapshot.take(client, indexes)
  local kind = product.of(client).points_in_time
  if not kind then
    return nil
  elseif #ids_of(client) >= MANY then
    collectgarbage()
  end
  snapshot.release_all(client, true)
  local id = client:call("POST", indexes .. kind.path .. "?keep_alive=" .. KEPT_FOR .. kind.options)[kind.id]
  local self = setmetatable({ client = client, id = id or client:fail("the reply lacks a point in time") }, Snapshot)
  client.snapshots = client.snapshots or {}
  client.snapshots[id] = setmetatable({ owner = self }, { __mode = "v" })
  return self
end

return snapshot
