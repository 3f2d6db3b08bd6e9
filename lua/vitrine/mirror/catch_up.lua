-- Brings a mirror to the cluster's head, in one local transaction: by what has changed, or else by a whole new copy.
local copy = require "vitrine.copy"
local export = require "vitrine.cluster.export"
local failure = require "vitrine.failure"
local finally = require "vitrine.finally"
local head = require "vitrine.cluster.head"
local note = require "vitrine.mirror.note"
local recipe = require "vitrine.cluster.recipe"
local scroll = require "vitrine.cluster.scroll"
local view = require "vitrine.cluster.view"
local wait = require "vitrine.wait"

local check = failure.check

local MOST_STARTS, REPLICA_SECONDS = 10, 0.5

--- Whether the head descends from the mirror's commit, by commits that are all still there. The token tells a
--- catalog that was restored from a snapshot, and has since used the same numbers for other commits.
local function is_on_the_way(cluster, held, target)
  if held.uuid ~= target.uuid or held.commit < math.max(target.horizon, 1) or held.commit >= target.commit then
    return false
  end
  local last = recipe.read(cluster, target.uuid, held.commit, 1)
  return last ~= nil and last.token == held.token
end

--- To close a scroll waits for the cluster, so the lock goes first.
local function close_after_writer(closing, opened)
  if opened then
    table.insert(closing, #closing, opened)
  end
end

local function delete_ended(opened, writer, since, closing)
  local ended = scroll.open(opened, "ended", since)
  close_after_writer(closing, ended)
  for page in function() return ended and ended:next_page() end do
    for _, entity in ipairs(page) do
      check(writer:delete(entity.type, entity.pk))
    end
  end
  return ended ~= nil
end

--- False if the commits that it needs were trimmed meanwhile. With `since` 0 it copies all.
local function apply(cluster, writer, target, since, closing)
  local opened = view.open(cluster, target)
  close_after_writer(closing, opened)
  if since == 0 then
    check(writer:drop_all())
  elseif not delete_ended(opened, writer, since, closing) then
    return false
  end
  local made = export.open(opened, since)
  if not made then
    return false
  end
  close_after_writer(closing, made)
  copy(made, writer, cluster.location)
  return (check(writer:commit(note.encode(cluster.location, target), target.token)))
end

--- A replica can show the commit before, while the next is on its way to it.
local function head_not_before(cluster, held, target)
  local pause = wait.backoff(REPLICA_SECONDS)
  while held.uuid == target.uuid and held.commit > target.commit and pause() do
    target = head.read(cluster)
  end
  return target
end

local function attempt(cluster, file, writer, target, afresh, closing)
  local held = note.read(file) or failure.raise("the mirror was replaced by an ordinary catalog", "invalid_file")
  if afresh or (held.uuid == target.uuid and held.commit > target.commit) then
    target = head_not_before(cluster, held, head.read(cluster)) -- another process may have got further meanwhile
  end
  local since = not afresh and is_on_the_way(cluster, held, target) and held.commit or 0
  return (note.is_at(held, target) or apply(cluster, writer, target, since, closing)) and target
end

--- Returns the head that the mirror is then at. Raises a failure.
---@param cluster vitrine.Cluster
---@param local_copy vitrine.FileBackend
---@param target vitrine.cluster.Head
---@param lock_timeout number
---@return vitrine.cluster.Head
return function(cluster, local_copy, target, lock_timeout)
  local message, code
  for start = 1, MOST_STARTS do
    local writer = check(local_copy:lock(lock_timeout, true))
    local closing = { writer }
    local succeeded, outcome = finally.pcall(closing, attempt, cluster, local_copy.reader, writer, target, start > 1,
      closing)
    outcome, message, code = failure.from_pcall(succeeded, outcome)
    if outcome then
      return outcome
    end
    -- Schemas come before the entities that made room for them, so a change can be refused that a copy is not.
    local may_pass_afresh = start == 1 and (code == "invalid_schema" or code == "invalid_entity" or code == "storage")
    if code and not may_pass_afresh then
      break
    end
  end
  failure.raise(message or cluster.location .. ": commits keep overtaking the copy", code or "unavailable")
  return target
end
