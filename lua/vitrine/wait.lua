-- Waiting that never blocks an nginx worker.
local core = require "vitrine.core"

local wait = {}

local FIRST_PAUSE, LONGEST_PAUSE = 0.001, 0.02

--- Where nginx lets a handler yield, and where it serves no requests yet.
local YIELDING_PHASES = { rewrite = true, server_rewrite = true, access = true, content = true, timer = true }
local STARTING_PHASES = { init = true, init_worker = true }

--- False where waiting would hold up other requests.
---@param seconds number
---@return boolean slept
function wait.sleep(seconds)
  local phase = ngx and ngx.get_phase() or "init"
  if YIELDING_PHASES[phase] then
    ngx.sleep(math.max(seconds, FIRST_PAUSE))
  elseif STARTING_PHASES[phase] then
    core.sleep(seconds)
  else
    return false
  end
  return true
end

--- Calls `try` until it returns something other than false, and passes that on. False once the time is up.
---@param timeout number seconds
---@param try fun(subject: any): any, string?, vitrine.Code?
---@param subject any
---@return any result
---@return string? message
---@return vitrine.Code? code
function wait.retry(timeout, try, subject)
  local deadline, pause = core.clock() + timeout, FIRST_PAUSE
  while true do
    local result, message, code = try(subject)
    local left = deadline - core.clock()
    if result ~= false or left <= 0 or not wait.sleep(math.min(pause, left)) then
      return result, message, code
    end
    pause = math.min(2 * pause, LONGEST_PAUSE)
  end
end

return wait
