-- Keeps a mirror current from a worker's timer. Every worker tries, and the library lets one of them do it.
-- It opens the catalog for itself, so that on a reload it can hand the mirror over while requests still use theirs.
local vitrine = require "vitrine"

local follower = {}

local DEFAULT_MAX_LAG, ROUNDS_IN_A_LAG, SHORTEST_PAUSE = 1, 4, 0.01

local function follow(state)
  local message
  if not state.catalog then
    state.catalog, message = vitrine.open(state.location, state.options)
  end
  return state.catalog and select(2, state.catalog:follow()) or message
end

--- An outage is logged as it begins and as it ends, not in each round.
local function report(state, problem)
  if problem and not state.failing then
    ngx.log(ngx.ERR, "vitrine: cannot update the mirror ", state.options.mirror, ": ", tostring(problem))
  elseif state.failing and not problem then
    ngx.log(ngx.NOTICE, "vitrine: the mirror ", state.options.mirror, " can be updated again")
  end
  state.failing = problem ~= nil
end

local function round(exiting, state)
  if state.busy then
    return
  end
  if not exiting then
    state.busy = true
    local _, problem = pcall(follow, state)
    state.busy = false
    report(state, problem)
  end
  if state.catalog and (exiting or ngx.worker.exiting()) then
    state.catalog:close()
    state.catalog = nil
  end
end

--- False if nginx has no timer to give, as when the worker is exiting.
---@param location string
---@param options table
---@return boolean started
function follower.start(location, options)
  local state = { location = location, options = options }
  local pause = math.max((options.max_lag or DEFAULT_MAX_LAG) / ROUNDS_IN_A_LAG, SHORTEST_PAUSE)
  if not ngx.timer.every(pause, round, state) then
    return false
  end
  ngx.timer.at(0, round, state)
  return true
end

return follower
