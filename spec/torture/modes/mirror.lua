local vitrine = require "vitrine"
local core = require "vitrine.core"
local bank = require "spec.torture.bank"
local cluster = require "spec.support.cluster"
local front = require "spec.support.front.init"

local HISTORY = 4

local mode = { name = "mirror", share = 0.14, reads_must_succeed = true, faults = {} }
local faults = mode.faults

local function start_follower(stage, orders)
  orders = orders or {}
  orders.pause, orders.options = 0.05, { mirror = stage.mirror, follow = false }
  return stage:start("follower", orders)
end

local function await_mirror(stage)
  local wanted = bank.look(stage.shop)
  stage:await("the mirror to catch up", function() return bank.look(stage.file) >= wanted end)
end

local function await_trim(stage)
  for _ = 1, 3 * HISTORY do stage:await_line "^acknowledged" end
end

function mode.set_up(stage)
  stage.front, stage.mirror = front.new(cluster.URL), stage.folder .. "/mirror.vitrine"
  stage:later(function() stage.front:remove() end)
  stage:later(cluster.clean)
  local name = cluster.name()
  stage:open(stage.front.url .. "/" .. name, { lease = 0.25, history = HISTORY }, cluster.URL .. "/" .. name)
  assert(vitrine.open(stage.location, { mirror = stage.mirror })):close()
  stage.file = assert(vitrine.open(stage.mirror))
  stage:later(function() stage.file:close() end)
  stage.follower = start_follower(stage)
  stage:start("writer", { pause = 0.08 })
  stage:start("reader", { pause = 0.02, may_lag = true,
    options = { mirror = stage.mirror, follow = false, max_lag = 0.2 } })
  stage:start("reader", { pause = 0.02, may_lag = true, location = stage.mirror })
end

function mode.await_progress(stage)
  stage:skip_log()
  stage:await_line "^acknowledged"
  await_mirror(stage)
  assert(stage.file:check())
end

local function kill_follower(stage, step)
  stage:kill(stage.follower)
  stage:skip_log()
  if step == "copy" then await_trim(stage) end
  stage:await_end(start_follower(stage, { after = step }), "killed")
  stage.follower = start_follower(stage)
end

faults["the follower killed mid-commit"] = function(stage) kill_follower(stage, "changes") end
faults["the follower killed mid-copy"] = function(stage) kill_follower(stage, "copy") end

faults["the follower killed at any moment, with another waiting"] = function(stage)
  local successor = start_follower(stage)
  core.sleep(0.05 + math.random() * 0.1)
  stage:kill(stage.follower)
  stage.follower = successor
end

faults["the cluster away and back"] = function(stage)
  stage.front:stop()
  core.sleep(0.3 + math.random() * 0.3)
  stage:await_end(stage:start("reader", { times = 2, may_lag = true, options = { mirror = stage.mirror } }), "done")
  assert(stage.front:start())
end

faults["searches refused with 429"] = function(stage)
  stage:kill(stage.follower)
  stage:await_line "^acknowledged"
  stage.front:rules { request = "search", status = 429 }
  local orders = { times = 3, may_lag = true, options = { mirror = stage.mirror, max_lag = 0, timeout = 600 } }
  stage:await_end(stage:start("reader", orders), "done")
  stage.front:rules()
  stage.follower = start_follower(stage)
end

faults["the log trimmed past the mirror"] = function(stage)
  stage:kill(stage.follower)
  stage:skip_log()
  await_trim(stage)
  stage.follower = start_follower(stage)
end

return mode
