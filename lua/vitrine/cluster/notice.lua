-- The notice: one document among the entities, with the token of the last writer that got as far as moving the head.
-- Unlike the head it can be searched for, so a query checks its commit in the same request as it reads it.
--
-- A writer makes its notice searchable before it moves the head. So if a request finds the notice of the commit that it
-- reads, no later one had been made when it was sent. The searches of a request run in no order, though, and one may
-- start after the next commit. So nothing is trimmed for a while after a notice, and a slower request is not trusted.
-- That assumes that the node's clock and the writer's run at about the same rate.
local core = require "vitrine.core"
local wait = require "vitrine.wait"

local notice = {}

local ID = "notice"
local LONGEST_TRUSTED, GRACE = 0.1, 0.125 -- seconds

--- The bulk action. Its version keeps a writer that has lost its lease from replacing a later one's.
---@param lease vitrine.cluster.Lease
---@return string
function notice.action(lease)
  return ('{"index":{"_id":"%s","version":%d,"version_type":"external_gte"}}\n{"marks":"notice %s"}\n')
    :format(ID, lease.number, lease.owner)
end

--- The lines of a multi-search that count the notice of that head, on the one shard that has it.
---@param known vitrine.cluster.Head
---@param preference string|false|nil
---@return string
function notice.search(known, preference)
  return ('{"routing":"%s"%s}\n{"size":0,"query":{"term":{"marks":"notice %s"}}}\n')
    :format(ID, preference and (',"preference":"%s"'):format(preference) or "", (known.token:gsub("%W", "")))
end

--- Whether a request has read the latest commit, and all of it.
---@param found integer notices
---@param took integer milliseconds for the whole request, by the node's clock
---@return boolean
function notice.confirms(found, took)
  return found == 1 and took < LONGEST_TRUSTED * 1000
end

--- Waits until every request that found an earlier notice has ended, or is too slow to be trusted.
---@param given_at number on `core.clock`, when the cluster had answered the bulk request
---@return boolean has_waited
function notice.await_readers(given_at)
  while core.clock() < given_at + GRACE do
    if not wait.sleep(given_at + GRACE - core.clock()) then
      return false
    end
  end
  return true
end

return notice
