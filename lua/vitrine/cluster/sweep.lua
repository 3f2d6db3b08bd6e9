-- Takes numbers off the head's `aborted`, which every query carries. A number may go once no document that a reader
-- could see bears it, or ever will. Failures are raised.
local head = require "vitrine.cluster.head"
local recipe = require "vitrine.cluster.recipe"

local sweep = {}

--- An aborted transaction of which nothing can arrive late: the cluster has told the fate of each of its writes, if
--- only by a 429. One that died or lost a reply is never settled, and stays until `sweep.outlived` forgets it.
---@class vitrine.cluster.Settled
---@field number integer
---@field parts integer its recipes that were followed by documents

local function keeping(list, is_kept)
  local kept = {}
  for _, item in ipairs(list or {}) do
    kept[#kept + 1] = is_kept(item) and item or nil
  end
  return kept
end

--- Removes its stamps and documents, and then its number. If some of its recipes have been trimmed, the number stays.
---@param cluster vitrine.Cluster
---@param uuid string
---@param settled vitrine.cluster.Settled
function sweep.one(cluster, uuid, settled)
  local number = settled.number
  local is_clean = recipe.revive(cluster, uuid, number) >= settled.parts
  is_clean = recipe.undo(cluster, uuid, number) >= settled.parts and is_clean
  repeat
    local known = head.read(cluster)
  until known.uuid ~= uuid or not head.has_aborted(known, number) or head.swap(cluster, known, {
    aborted = keeping(known.aborted, function(other) return other ~= number or not is_clean end),
    settled = keeping(known.settled, function(other) return other.number ~= number end),
  })
end

--- Finishes the rollbacks that the cluster was too busy for: those that the head lists, and one of this client's that
--- could not even tell it.
---@param cluster vitrine.Cluster
---@param known vitrine.cluster.Head
function sweep.unfinished(cluster, known)
  for _, settled in ipairs(known.settled or {}) do
    sweep.one(cluster, known.uuid, settled)
  end
  for settled, uuid in function() return next(cluster.untold_rollbacks) end do
    if uuid == known.uuid and head.has_aborted(known, settled.number) then
      sweep.one(cluster, uuid, settled)
    end
    cluster.untold_rollbacks[settled] = nil
  end
end

--- Adds to a commit's `changes` of the head that it forgets the numbers from before all its types were made, as a
--- transaction can have touched no later type. A type's id begins with the number that made it.
---@param known vitrine.cluster.Head
---@param type_ids string[]
---@param changes table
---@return table changes
function sweep.outlived(known, type_ids, changes)
  local oldest = changes.commit
  for _, id in ipairs(type_ids) do
    oldest = math.min(oldest, tonumber(id:match("^%d+")) or 0)
  end
  local aborted = keeping(known.aborted, function(number) return number > oldest end)
  if #aborted < #known.aborted then
    changes.aborted, changes.forgotten_below = aborted, oldest
    changes.settled = keeping(known.settled, function(settled) return settled.number > oldest end)
  end
  return changes
end

return sweep
