-- Waiting that never blocks an nginx worker.
local core = require "vitrine.core"

local wait = {}

local FIRST_PAUSE, LONGEST_PAUSE = 0.001, 0.02
local FIRST_BACKOFF, LONGEST_BACKOFF = 0.05, 1

--- Where nginx lets a handler yield, and where it serves no requests yet.
local YIELDING_PHASES = { rewrite = true, server_rewrite = true, access = true, content = true, timer = true }
local STARTING_PHASES = { init = true, init_worker = true }

local function phase()
  return ngx and ngx.get_phase() or "init"
end

--- No yield can pass through a C function, such as `require`.
local function can_yield()
  return YIELDING_PHASES[phase()] and core.is_yieldable()
end

wait.can_yield = can_yield

--- False where waiting would hold up other requests.
---@return boolean
function wait.is_possible()
  return can_yield() or STARTING_PHASES[phase()] or false
end

--- Why it is not possible.
---@return string
function wait.obstacle()
  return YIELDING_PHASES[phase()] and "within `require` or another C function; at the top of a module, use "
    .. "shared(location) of vitrine.resty, and its get() in the handler" or "in the phase " .. phase()
end

---@param seconds number
---@return boolean slept
function wait.sleep(seconds)
  if can_yield() then
    ngx.sleep(math.max(seconds, FIRST_PAUSE))
  elseif STARTING_PHASES[phase()] then
    core.sleep(seconds)
  else
    return false
  end
  return true
end

--- Until a transfer may be able to go on. nginx cannot watch libcurl's sockets, so there it is looked at in turns,
--- which grow longer as it does.
---@param transfer vitrine.curl.Transfer
---@param age number seconds
---@param longest number
function wait.for_transfer(transfer, age, longest)
  if YIELDING_PHASES[phase()] then
    wait.sleep(math.min(age / 20, LONGEST_PAUSE, longest))
  else
    transfer:wait(math.min(longest, LONGEST_BACKOFF))
  end
end

--- A function that sleeps longer with each call, and returns false instead once the time is up.
--- The pauses vary, so that clients which failed together do not come back together.
---@param timeout number seconds
---@return fun(): boolean
function wait.backoff(timeout)
  local deadline, pause = core.clock() + timeout, FIRST_BACKOFF / 2
  return function()
    local now = core.clock()
    pause = math.min(2 * pause, LONGEST_BACKOFF)
    return now < deadline and wait.sleep(math.min(pause * (0.5 + now * 1e6 % 1000 / 2000), deadline - now))
  end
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
