-- One catalog under faults: its actors, and the log that they share.
local vitrine = require "vitrine"
local core = require "vitrine.core"
local bank = require "spec.torture.bank"
local checker = require "spec.torture.checker"
local process = require "spec.torture.process"
local scratch = require "spec.support.scratch"

local PATIENCE = 60

local Stage = {}
Stage.__index = Stage

local function merged(...)
  local all = {}
  for _, one in ipairs { ... } do
    for key, value in pairs(one) do all[key] = value end
  end
  return all
end

function Stage.new(common_orders)
  local folder = scratch.folder()
  local self = setmetatable({ folder = folder, common = common_orders, actors = {}, count = 0, chores = {} }, Stage)
  self.log = scratch.write(folder .. "/log", "")
  self.tail = assert(io.open(self.log))
  return self
end

--- `location` is the actors'. The stage itself goes the `direct` way.
function Stage:open(location, options, direct)
  self.location, self.options = location, options
  self.shop = assert(vitrine.open(direct or location, options))
  assert(self.shop:import(bank.opening()))
end

--- Starts an actor. `orders.environment` is a list of NAME=VALUE, which may end with a command to run it in.
function Stage:start(role, orders)
  self.count = self.count + 1
  orders = merged(self.common, { role = role, name = role .. self.count, seed = math.random(1e9), log = self.log,
    location = self.location }, orders or {})
  orders.options = merged(orders.location == self.location and self.options or {}, orders.options or {})
  local command = { "env" }
  for _, word in ipairs(orders.environment or {}) do command[#command + 1] = word end
  for _, word in ipairs { "luajit", "spec/torture/actor.lua", vitrine.encode(orders) } do
    command[#command + 1] = word
  end
  local actor = { name = orders.name, id = process.start(unpack(command)) }
  self.actors[actor] = true
  return actor
end

function Stage:await(what, condition)
  local deadline = core.clock() + (self.patience or PATIENCE)
  while true do
    local result = condition()
    if result then return result end
    assert(core.clock() < deadline, "it took too long for " .. what)
    core.sleep(0.002)
  end
end

--- Forgets the log so far, so that `await_line` looks only at what follows.
function Stage:skip_log()
  self.tail:seek "end"
end

function Stage:await_line(pattern)
  return self:await("a line like " .. pattern, function()
    for line in self.tail:lines() do
      if line:find(pattern) then return line end
    end
  end)
end

--- Waits until the actor is no longer running, and raises unless it is then in one of these states.
function Stage:await_end(actor, states)
  local state = self:await(actor.name, function()
    local state = process.state(actor.id)
    return state ~= "running" and state
  end)
  self.actors[actor] = state == "stopped" or nil
  assert(states:find(state), ("%s is %s"):format(actor.name, state))
  return state
end

function Stage:kill(actor)
  process.signal(actor.id, process.KILL)
  self:await_end(actor, "killed done")
end

--- The catalog is alive if it is written and read again.
function Stage:await_progress()
  self:skip_log()
  self:await_line "^acknowledged"
  self:await_line "^saw"
end

function Stage:judge(reads_must_succeed)
  for actor in pairs(self.actors) do
    assert(process.kill(actor.id) == "killed", actor.name .. " has ended by itself")
  end
  self.actors = {}
  assert(self.shop:transaction(function() end)) -- which fences whoever was killed just now
  return checker.judge(self.log, self.shop, reads_must_succeed)
end

function Stage:later(chore)
  table.insert(self.chores, 1, chore)
end

function Stage:clear()
  for actor in pairs(self.actors) do process.kill(actor.id) end
  if self.shop then self.shop:close() end
  for _, chore in ipairs(self.chores) do chore() end
  self.tail:close()
  scratch.remove(self.folder)
end

return Stage
