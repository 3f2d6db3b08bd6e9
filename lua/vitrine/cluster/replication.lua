-- Which copies of a shard may be read. A replica that is sent segments, and not documents, lags behind a refresh, so it
-- would show part of a commit. A catalog asks for the other kind, but a cluster may overrule that, or a restore change
-- it. So each client reads the setting back. Failures are raised.
local indexes = require "vitrine.cluster.indexes"
local product = require "vitrine.cluster.product"

local replication = {}

local PRIMARIES = "_primary"

--- Nil if the index is gone.
local function may_lag(cluster, uuid)
  local client, path = cluster.client, indexes.entities(cluster, uuid)
  if product.of(client).is_opensearch == false then
    return false
  end
  local status, body = client:send { method = "GET", path = path .. "/_settings/index.replication.type" }
  if status == 200 then
    return body:find('"SEGMENT"', 1, true) ~= nil
  elseif status == 403 then -- then assume the worst, unless the server knows no such preference
    status, body = client:send { method = "GET", path = indexes.side(cluster) .. "/_doc/head?preference=" .. PRIMARIES }
  end
  if status ~= 200 and status ~= 400 and status ~= 404 then
    client:refuse(status, body)
  end
  if status ~= 404 then
    return status == 200
  end
end

--- Sets `cluster.preference`, once for each catalog. Returns whether that has changed.
---@param cluster vitrine.Cluster
---@param uuid string
---@return boolean
function replication.learn(cluster, uuid)
  local former = cluster.preference
  if cluster.preference_is_for ~= uuid then
    local lags = may_lag(cluster, uuid)
    cluster.preference, cluster.preference_is_for = lags and PRIMARIES or false, lags ~= nil and uuid
  end
  return cluster.preference ~= (former or false)
end

--- What to add to the path of a read, after "?" or "&".
---@param cluster vitrine.Cluster
---@param separator string
---@return string
function replication.option(cluster, separator)
  return cluster.preference and separator .. "preference=" .. cluster.preference or ""
end

return replication
