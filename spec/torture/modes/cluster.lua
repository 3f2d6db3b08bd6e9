local core = require "vitrine.core"
local bank = require "spec.torture.bank"
local cluster = require "spec.support.cluster"
local front = require "spec.support.front.init"
local process = require "spec.torture.process"
local scratch = require "spec.support.scratch"

local FILLERS = 2200 -- more than one batch

local mode = { name = "cluster", share = 0.5, faults = {} }
local faults = mode.faults

function mode.set_up(stage)
  stage.front = front.new(cluster.URL)
  stage:later(function() stage.front:remove() end)
  stage:later(cluster.clean)
  local name = cluster.name()
  stage:open(stage.front.url .. "/" .. name, { shards = 3, lease = 0.25, history = 10 }, cluster.URL .. "/" .. name)
  for _ = 1, 2 do stage:start("writer", { pause = 0.15 }) end
  stage:start("reader", { pause = 0.02 })
end

--- Each of its actions is a request of its own, so that it can be caught halfway through the documents. One that is
--- to be killed goes on until it gets that far, as on a busy machine it may lose its lease first.
local function victim(stage, step, signal)
  local skip = step == "documents" and math.random(0, 7) or 0
  return stage:start("writer", { after = step, skip = skip, signal = signal, times = signal and 3 or 500,
    options = { bulk_bytes = 1, history = step == "trim" and 1 or nil } })
end

for _, step in ipairs { "lease", "recipe", "documents", "head", "trim" } do
  faults["the writer killed after: " .. step] = function(stage)
    stage:await_end(victim(stage, step), "killed")
  end
end

faults["recovery killed too"] = function(stage)
  repeat -- until the second victim, and not another writer, is the one to recover
    stage:await_end(stage:start("writer", { after = "documents", options = { lease = 1 } }), "killed")
    local second = stage:start("writer", { after = "undo", skip = math.random(0, 1), times = 1, seizes = true })
  until stage:await_end(second, "killed done") == "killed"
end

faults["an import killed between its batches"] = function(stage)
  stage:await_end(stage:start("importer", { count = FILLERS, after = "documents", options = { lease = 1 } }), "killed")
  assert(bank.loaded(stage.shop, FILLERS) == nil, "half an import is there")
end

faults["a rollback after a batch, and one killed halfway"] = function(stage)
  local orders = { count = FILLERS, options = { lease = 1 } }
  stage:await_end(stage:start("waverer", orders), "done")
  orders = { count = FILLERS, options = { lease = 1 }, after = "undo", skip = math.random(0, 3) }
  stage:await_end(stage:start("waverer", orders), "killed done")
  assert(bank.loaded(stage.shop, FILLERS) == nil, "some of a rollback is there")
end

faults["a writer stopped past its lease, then resumed"] = function(stage)
  local stopped = victim(stage, ({ "lease", "recipe", "documents" })[math.random(3)], process.STOP)
  stage:await_end(stopped, "stopped")
  for _ = 1, math.random(2) do stage:await_progress() end
  process.signal(stopped.id, process.CONTINUE)
  stage:await_end(stopped, "done")
end

faults["a client whose clock is an hour off"] = function(stage)
  local library = scratch.run("ls /usr/lib/*/faketime/libfaketime.so.1"):match "%S+"
  local environment = { ("LD_PRELOAD=%s %s")
    :format(os.getenv "LD_PRELOAD" or "", assert(library, "libfaketime is missing")),
    math.random(2) == 1 and "FAKETIME=+1h" or "FAKETIME=-1h" }
  local dying = stage:start("writer", { environment = environment, after = "documents", skip = 1 })
  local lasting = stage:start("writer", { environment = environment, times = 3 })
  stage:await_end(dying, "killed")
  stage:await_end(lasting, "done")
end

local function by_proxy(stage, rule)
  rule.name = core.random_token()
  stage.front:rules(rule)
  stage:await("the proxy's fault", function()
    core.sleep(0.02)
    return (stage.front:counts()[rule.name] or 0) >= rule.times
  end)
  if rule.afterwards then stage:await_line "^unknown" end
  stage.front:rules()
end

faults["a commit whose reply is lost"] = function(stage)
  by_proxy(stage, { request = "PUT", body = '"lease":false', lose = true, times = 1 })
end

faults["a commit whose reply is lost, with the cluster then away"] = function(stage)
  stage:skip_log()
  by_proxy(stage, { request = "PUT", body = '"lease":false', lose = true, times = 1, afterwards = { { cut = true } } })
end

for name, rule in pairs {
  ["429"] = { status = 429 }, ["503"] = { status = 503 }, ["a cut connection"] = { cut = true },
  ["a lost reply"] = { lose = true },
} do
  faults["from a proxy: " .. name] = function(stage)
    rule.request, rule.times, rule.chance = ({ "GET", "PUT", "_bulk", "_msearch" })[math.random(4)], math.random(4), 0.7
    rule.seed = math.random(1e9)
    by_proxy(stage, rule)
  end
end

return mode
