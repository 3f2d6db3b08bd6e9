-- A point in time: indexes as they were, for as long as they are searched. Failures are raised.
local context = require "vitrine.cluster.context"
local json = require "vitrine.cluster.json"
local product = require "vitrine.cluster.product"

local snapshot = {}

---@class vitrine.cluster.Snapshot
---@field id string
---@field context vitrine.cluster.Context
local Snapshot = {}
Snapshot.__index = Snapshot

--- Makes a search look at the snapshot. It is then sent with no index in its path.
---@param search string
---@return string
function Snapshot:pin(search)
  return '{"pit":' .. json.encode { id = self.id, keep_alive = context.KEPT_FOR } .. "," .. search:sub(2)
end

function Snapshot:close()
  self.context:release()
end

--- Nil if the server has none.
---@param client vitrine.cluster.Client
---@param indexes string their path
---@param options string? more of them, each after a "&"
---@return vitrine.cluster.Snapshot?
function snapshot.take(client, indexes, options)
  local kind = product.of(client).points_in_time
  if not kind then
    return nil
  end
  local path = indexes .. kind.path .. "?keep_alive=" .. context.KEPT_FOR .. kind.options .. (options or "")
  local id = client:call("POST", path)[kind.id]
  if type(id) ~= "string" then
    client:fail("the reply lacks a point in time")
  end
  local held = context.hold(client, kind.path, { [kind.id] = kind.id == "id" and id or { id } })
  return setmetatable({ id = id, context = held }, Snapshot)
end

return snapshot
