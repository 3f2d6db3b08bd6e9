-- Sends actions in bulk requests, and checks each. All of them are safe to repeat.
local client = require "vitrine.cluster.client"
local wait = require "vitrine.wait"

local bulk = {}

local REJECTED, SHARD_UNAVAILABLE = 429, 503
local FILTER = "filter_path=errors,items.*.status,items.*.error"

---@class vitrine.cluster.Sending
---@field refresh boolean? every copy of a shard can find the actions' work once they are sent
---@field between fun()? is called before each request
---@field may_be_gone boolean? a document that is to be updated
---@field may_arrive_late boolean? is set, also if it fails, unless the cluster has told the fate of every action

--- A document that is there already was made by an earlier try: its id has the commit's number. A notice is refused
--- only for that of a later writer.
local function has_succeeded(kind, status, sending)
  return status < 300 or (status == 409 and (kind == "create" or kind == "index"))
    or (status == 404 and sending.may_be_gone)
end

--- What is rejected as too much is never carried out.
local function fetch_items(cluster, request, count, sending)
  local was_open = sending.may_arrive_late
  sending.may_arrive_late = true -- nginx may end the handler while it waits
  local succeeded, body = pcall(cluster.client.fetch, cluster.client, request)
  sending.may_arrive_late = was_open or request.may_have_arrived
  if not succeeded then
    error(body, 0)
  end
  local items = cluster.client:decode(body).items
  if type(items) ~= "table" or #items ~= count then
    cluster.client:fail("the reply to a bulk request lacks some of its items")
  end
  sending.may_arrive_late = was_open or request.may_still_arrive
  for _, item in ipairs(items) do
    sending.may_arrive_late = sending.may_arrive_late or select(2, next(item)).status >= 500
  end
  return items
end

--- Returns the actions that the cluster was too busy for, and why.
local function send_once(cluster, path, actions, sending)
  local request = { method = "POST", path = path, body = table.concat(actions), lines = true }
  local again, cause = {}, nil
  for i, item in ipairs(fetch_items(cluster, request, #actions, sending)) do
    local kind = next(item)
    local outcome = item[kind]
    if outcome.status == REJECTED or outcome.status == SHARD_UNAVAILABLE then
      again[#again + 1], cause = actions[i], outcome.error
    elseif outcome.error and not has_succeeded(kind, outcome.status, sending) then
      cluster.client:fail("a write failed: " .. client.cause(outcome.error))
    end
  end
  return again, cause
end

local function send_all(cluster, path, actions, sending)
  local pause = wait.backoff(cluster.settings.timeout)
  while true do
    if sending.between then
      sending.between()
    end
    local again, cause = send_once(cluster, path, actions, sending)
    if #again == 0 then
      return
    elseif not pause() then
      cluster.client:fail("a write was turned away: " .. client.cause(cause))
    end
    actions = again
  end
end

---@param cluster vitrine.Cluster
---@param alias string
---@param actions string[] each with its lines
---@param sending vitrine.cluster.Sending
function bulk.send(cluster, alias, actions, sending)
  local path = ("%s/_bulk?require_alias=true&refresh=%s&%s"):format(alias, tostring(sending.refresh or false), FILTER)
  local some, bytes = {}, 0
  for i, action in ipairs(actions) do
    some[#some + 1], bytes = action, bytes + #action
    if i == #actions or bytes + #actions[i + 1] > cluster.settings.bulk_bytes then
      send_all(cluster, path, some, sending)
      some, bytes = {}, 0
    end
  end
end

--- `id` is one of the project's own, which needs no escaping.
---@param kind "create"|"index"|"update"|"delete"
---@param id string
---@param document string?
---@return string
function bulk.action(kind, id, document)
  local retries = kind == "update" and ',"retry_on_conflict":10' or ""
  return ('{"%s":{"_id":"%s"%s}}\n'):format(kind, id, retries) .. (document and document .. "\n" or "")
end

return bulk
