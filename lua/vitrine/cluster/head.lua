-- The head: the one document that says which commit a catalog is at, and who may write. It changes only by
-- compare-and-set, and a change of its `commit` is the only commit point.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local indexes = require "vitrine.cluster.indexes"
local json = require "vitrine.cluster.json"
local replication = require "vitrine.cluster.replication"

local head = {}

---@class vitrine.cluster.Holder
---@field number integer of the commit that it is preparing
---@field owner string
---@field seconds number of silence, after which it may be taken over
---@field beat integer grows with each renewal

---@class vitrine.cluster.Head
---@field format integer
---@field uuid string
---@field commit integer
---@field token string of the writer that made the commit
---@field state string for the C module: the types, their counts, last keys and blobs
---@field last_number integer that was given to a writer
---@field lease vitrine.cluster.Holder|false
---@field aborted integer[] numbers whose documents and stamps mean nothing
---@field settled vitrine.cluster.Settled[]? those of them that only wait to be swept
---@field forgotten_below integer? a lower number may have been aborted, though it is not listed
---@field horizon integer the oldest commit that can still be read
---@field mark integer the next horizon
---@field garbage integer how much has been replaced since the mark
---@field revision string? the condition for the next change; not stored

head.EMPTY_STATE = '{"schemas":0,"types":[]}'

local function path_of(cluster, uuid, condition)
  return indexes.side_alias(cluster, uuid) .. "/_doc/head?require_alias=true&" .. condition
end

local function remember(cluster, document, reply)
  document.revision = ("if_seq_no=%d&if_primary_term=%d"):format(reply._seq_no, reply._primary_term)
  cluster.known_head = document
  return document
end

--- Nil if there is none.
---@param cluster vitrine.Cluster
---@return vitrine.cluster.Head?
function head.find(cluster)
  local path = indexes.side(cluster) .. "/_doc/head" .. replication.option(cluster, "?")
  local reply, status = cluster.client:call("GET", path, nil, 404)
  if status == 404 then
    return nil
  end
  local found = type(reply._source) == "table" and reply._source or {}
  indexes.check_format(cluster, found.uuid and found.format)
  if replication.learn(cluster, found.uuid) then
    return head.find(cluster)
  end
  found.commit = math.floor(found.commit)
  return remember(cluster, found, reply)
end

---@param cluster vitrine.Cluster
---@return vitrine.cluster.Head
function head.read(cluster)
  return head.find(cluster) or failure.raise(cluster.location .. ": there is no such catalog", "not_found")
end

--- Does nothing if there is one.
---@param cluster vitrine.Cluster
---@param uuid string
function head.create(cluster, uuid)
  cluster.client:call("PUT", path_of(cluster, uuid, "op_type=create"), {
    format = indexes.FORMAT, uuid = uuid, commit = 0, token = core.random_token(), state = head.EMPTY_STATE,
    last_number = 0, lease = false, aborted = {}, horizon = 0, mark = 0, garbage = 0,
  }, 409)
end

--- Stores `changes` if the head is still `known`. Nil if it is not, which a repeat of this very request can cause.
---@param cluster vitrine.Cluster
---@param known vitrine.cluster.Head
---@param changes table
---@param request table? is filled in, and then tells whether the request may have arrived
---@return vitrine.cluster.Head?
function head.swap(cluster, known, changes, request)
  local changed = {}
  for _, fields in ipairs { known, changes } do
    for name, value in pairs(fields) do
      changed[name] = value
    end
  end
  changed.revision = nil
  request = request or {}
  request.method, request.path, request.body = "PUT", path_of(cluster, known.uuid, known.revision), json.encode(changed)
  local status, body = cluster.client:send(request)
  if status == 409 or status == 404 then
    return nil
  elseif status ~= 200 then
    cluster.client:refuse(status, body)
  end
  return remember(cluster, changed, cluster.client:decode(body))
end

--- The aborted numbers of a head, and one more.
---@param known vitrine.cluster.Head
---@param number integer
---@return integer[]
function head.aborting(known, number)
  local aborted = { number }
  for i, other in ipairs(known.aborted) do
    aborted[i + 1] = other
  end
  return aborted
end

---@param known vitrine.cluster.Head
---@param number integer
---@return boolean
function head.has_aborted(known, number)
  for _, other in ipairs(known.aborted) do
    if other == number then
      return true
    end
  end
  return false
end

return head
