-- Sends actions in bulk requests, and checks each. All of them are safe to repeat.
local client = require "vitrine.cluster.client"
local wait = require "vitrine.wait"

local bulk = {}

local REJECTED, SHARD_UNAVAILABLE = 429, 503
local FILTER = "filter_path=errors,items.*.status,items.*.error"

--- A document that is there already was made by an earlier try: its id has the commit's number.
local function has_succeeded(kind, status)
  return status < 300 or (kind == "create" and status == 409)
end

--- Returns the actions that the cluster was too busy for, why, and whether a copy of the request may be under way.
local function send_once(cluster, path, actions)
  local request = { method = "POST", path = path, body = table.concat(actions), lines = true }
  local items = cluster.client:decode(cluster.client:fetch(request)).items
  if type(items) ~= "table" or #items ~= #actions then
    cluster.client:fail("the reply to a bulk request lacks some of its items")
  end
  local again, cause = {}, nil
  for i, item in ipairs(items) do
    local kind = next(item)
    local outcome = item[kind]
    if outcome.status == REJECTED or outcome.status == SHARD_UNAVAILABLE then
      again[#again + 1], cause = actions[i], outcome.error
    elseif outcome.error and not has_succeeded(kind, outcome.status) then
      cluster.client:fail("a write failed: " .. client.cause(outcome.error))
    end
  end
  return again, cause, request.may_still_arrive
end

local function send_all(cluster, path, actions, between)
  local pause, is_settled = wait.backoff(cluster.settings.timeout), true
  while true do
    between()
    local again, cause, may_still_arrive = send_once(cluster, path, actions)
    is_settled = is_settled and #again == 0 and not may_still_arrive
    if #again == 0 then
      return is_settled
    elseif not pause() then
      cluster.client:fail("a write was turned away: " .. client.cause(cause))
    end
    actions = again
  end
end

--- With `refresh`, every copy of a shard can find the actions' work when this returns.
---@param cluster vitrine.Cluster
---@param alias string
---@param actions string[] each with its lines
---@param refresh boolean
---@param between fun() is called before each request
---@return boolean is_settled nothing had to be repeated, so nothing can arrive late
function bulk.send(cluster, alias, actions, refresh, between)
  local path = ("%s/_bulk?require_alias=true&refresh=%s&%s"):format(alias, tostring(refresh), FILTER)
  local some, bytes, is_settled = {}, 0, true
  for i, action in ipairs(actions) do
    some[#some + 1], bytes = action, bytes + #action
    if i == #actions or bytes + #actions[i + 1] > cluster.settings.bulk_bytes then
      is_settled = send_all(cluster, path, some, between) and is_settled
      some, bytes = {}, 0
    end
  end
  return is_settled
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
