-- A program that runs beside the specs, with its output in a file.
local core = require "vitrine.core"
local scratch = require "spec.support.scratch"

local process = {}

local PATIENCE, PAUSE = 120, 0.02

--- Returns what `check` does, once that is something. The deadline only keeps a broken spec from hanging.
function process.await(what, check)
  local deadline = core.clock() + PATIENCE
  while true do
    local result = check()
    if result then return result end
    assert(core.clock() < deadline, "waited in vain for " .. what)
    core.sleep(PAUSE)
  end
end

--- The text of a file, or "" if there is none.
function process.read(path)
  local file = io.open(path, "rb")
  local text = file and file:read("*a")
  if file then file:close() end
  return text or ""
end

local Process = {}
Process.__index = Process

function Process:output()
  return process.read(self.log)
end

function Process:is_running()
  local state = process.read("/proc/" .. self.pid .. "/stat"):match("^.*%) (%a)")
  return state ~= nil and state ~= "Z"
end

function Process:signal(name)
  if self:is_running() then scratch.run(("kill -%s %s"):format(name, self.pid)) end
end

function Process:await_end()
  process.await("the end of process " .. self.pid, function() return not self:is_running() end)
end

function Process:stop()
  self:signal("TERM")
  self:await_end()
end

--- The ids of its children.
function Process:children()
  local children = {}
  for pid in scratch.run("LD_PRELOAD= pgrep -P " .. self.pid):gmatch("%d+") do children[#children + 1] = pid end
  return children
end

--- `command` is one simple command. `environment` has variables to add.
function process.start(command, log, environment)
  local settings = ""
  for name, value in pairs(environment or {}) do settings = settings .. " " .. scratch.quote(name .. "=" .. value) end
  local pid = scratch.run(("env%s %s </dev/null >%s 2>&1 & echo $!"):format(settings, command, scratch.quote(log)))
  return setmetatable({ pid = assert(pid:match("%d+")), log = log }, Process)
end

return process
