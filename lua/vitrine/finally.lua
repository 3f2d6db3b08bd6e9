-- Closing what was opened for work that may yield.
--
-- nginx ends a handler without unwinding it: when its client hangs up, or it calls `ngx.exit`. What it holds, such as
-- the write lock, would then wait for the collector. So nginx is asked to raise a flag when the request ends, and a
-- timer cleans up after those whose flag is up.
local core = require "vitrine.core"
local wait = require "vitrine.wait"

local finally = {}

local LOOK_SECONDS = 0.02

--- What is yet to be done, oldest first; and the flag of each request, by its address.
---@type { closing: table, flag: any }[], table<number, any>
local pending, flags = {}, {}
local has_timer = false

local ffi, add_cleanup

local function bind_nginx()
  ffi = require "ffi"
  ffi.cdef [[
    typedef struct { void *handler, *data; } vitrine_cleanup_t;
    vitrine_cleanup_t *vitrine_cleanup_add(void *request, size_t size) asm("ngx_http_cleanup_add");
  ]]
  return ffi.C.vitrine_cleanup_add
end

--- nginx has the flag's address, so it is kept until it is up.
local function flag_of_request()
  add_cleanup = add_cleanup or bind_nginx()
  local request = require("resty.core.base").get_request()
  local address = tonumber(ffi.cast("uintptr_t", request)) --[[@as number]]
  local flag = flags[address]
  if not flag or flag[0] then
    flag = ffi.new "bool[1]"
    local cleanup = add_cleanup(request, 0)
    if cleanup == nil then
      error("not enough memory", 0)
    end
    flags[address], cleanup.handler, cleanup.data = flag, core.raise_flag, flag
  end
  return flag
end

local function take_last(is_wanted)
  for i = #pending, 1, -1 do
    if is_wanted(pending[i]) then
      return table.remove(pending, i)
    end
  end
end

local function close_all(closing)
  for i = #closing, 1, -1 do
    closing[i]:close()
  end
end

local function is_abandoned(duty)
  return duty.flag[0]
end

--- Cleans up after the requests that have ended, now and not at the timer's next look.
function finally.sweep()
  while pending[1] and wait.can_yield() do
    local duty = take_last(is_abandoned)
    if not duty then
      return
    end
    close_all(duty.closing)
  end
end

local function look()
  has_timer = pending[1] ~= nil and ngx.timer.at(LOOK_SECONDS, look) ~= nil
  for address, flag in pairs(flags) do
    flags[address] = not flag[0] and flag or nil
  end
  finally.sweep()
end

local function finish(duty, closing, ...)
  if duty then
    take_last(function(other) return other == duty end)
  end
  close_all(closing)
  return ...
end

--- `pcall(work, ...)`, and then closes all that is in the list by then, the last first; also if nginx ends the request
--- in between. A `close` must not use locals of the handler's, as nginx clears those.
---@param closing { close: fun(self) }[]
---@param work function
---@return boolean succeeded, any ...
function finally.pcall(closing, work, ...)
  local duty
  if wait.can_yield() and ngx.config.subsystem == "http" then
    duty = { closing = closing, flag = flag_of_request() }
    pending[#pending + 1] = duty
    has_timer = has_timer or ngx.timer.at(LOOK_SECONDS, look) ~= nil
  end
  return finish(duty, closing, pcall(work, ...))
end

return finally
