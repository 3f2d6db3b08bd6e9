local vitrine = require "vitrine"
local core = require "vitrine.core"
local bank = require "spec.torture.bank"
local process = require "spec.torture.process"
local scratch = require "spec.support.scratch"

local FILLERS = 9000 -- more than one batch

local mode = { name = "embedded", share = 0.36, reads_must_succeed = true, faults = {} }
local faults = mode.faults

function mode.set_up(stage)
  scratch.run("mkdir " .. scratch.quote(stage.folder .. "/elsewhere"))
  stage:open(stage.folder .. "/bank.vitrine", {})
  for _ = 1, 2 do
    stage:start("writer", { pause = 0.02 })
    stage:start("reader", { pause = 0.01 })
  end
end

faults["kill -9 during a commit"] = function(stage)
  stage:skip_log()
  local writer = stage:start "writer"
  stage:await_line("^begin " .. writer.name .. "%.2$")
  core.sleep(math.random() * 0.003)
  stage:kill(writer)
end

faults["kill -9 during an import"] = function(stage)
  stage:skip_log()
  local importer = stage:start("importer", { count = FILLERS, announce_at = math.random(FILLERS / 2, FILLERS) })
  stage:await_line("^importing " .. importer.name)
  core.sleep(math.random() * 0.01)
  stage:kill(importer)
  bank.loaded(stage.shop, FILLERS)
end

faults["a full disk"] = function(stage)
  local limit = math.random(8192, stage.shop:info().size)
  stage:await_end(stage:start("writer", { times = 3, file_limit = limit }), "done")
  stage:skip_log()
  local importer = stage:start("importer", { count = FILLERS, file_limit = math.min(limit, 100000) })
  stage:await_line("^not%-imported " .. importer.name .. " storage")
  stage:await_end(importer, "done")
  assert(bank.loaded(stage.shop, FILLERS) ~= importer.name, "a failed import is there")
end

faults["a reader killed mid-read"] = function(stage)
  stage:await_end(stage:start "dying_reader", "killed")
end

faults["opening a truncated file"] = function(stage)
  local path = stage.folder .. "/truncated.vitrine"
  local whole
  assert(stage.shop:transaction(function() whole = scratch.read(stage.location) end))
  local size = math.random(0, #whole - 1)
  scratch.write(path, whole:sub(1, math.random(2) == 1 and size or size - size % 4096))
  local shop, message, code = vitrine.open(path, { create = false })
  if shop then -- only free pages were cut off
    assert(shop:check())
    shop:close()
    stage:await_end(stage:start("reader", { location = path, times = 1, may_lag = true }), "done")
  else
    assert(code == "invalid_file" or message:find "the file is empty", message)
  end
  os.remove(path)
end

faults["a file replaced under open handles"] = function(stage)
  assert(stage.shop:transaction(function()
    assert(stage.shop:backup(stage.folder .. "/copy.vitrine"))
    assert(os.rename(stage.folder .. "/copy.vitrine", stage.location))
  end))
end

faults["a file renamed into place while a process has it open"] = function(stage)
  local new = stage.folder .. "/new.vitrine"
  local holder
  assert(stage.shop:transaction(function()
    assert(stage.shop:backup(new))
    stage:skip_log()
    holder = stage:start("reader", { location = new, may_lag = true, pause = 0.005 })
    stage:await_line("^may%-lag " .. holder.name)
    assert(os.rename(new, stage.location))
  end))
  stage:await_progress()
  stage:kill(holder)
end

local function reads_beside_a_busy_writer(stage, orders)
  local writer = stage:start "writer"
  orders.times = 100
  stage:await_end(stage:start("reader", orders), "done")
  stage:kill(writer)
end

faults["a reader and a writer with another lock file"] = function(stage)
  local link = stage.folder .. "/elsewhere/bank.vitrine"
  scratch.run(("ln %s %s"):format(scratch.quote(stage.location), scratch.quote(link)))
  stage:skip_log()
  local writer = stage:start("writer", { location = link, times = 1 })
  stage:await_line("^failed " .. writer.name .. ".*another lock file")
  stage:await_end(writer, "done")
  reads_beside_a_busy_writer(stage, { location = link })
  os.remove(link)
end

faults["a reader on a read-only mount"] = function(stage)
  local mount = 'mount --bind "$0" "$0/elsewhere" && mount -o remount,bind,ro "$0/elsewhere" && exec "$@"'
  reads_beside_a_busy_writer(stage, { location = stage.folder .. "/elsewhere/bank.vitrine",
    environment = { "unshare", "--map-root-user", "--mount", "sh", "-c", mount, stage.folder } })
end

faults["a writer that commits back to back"] = function(stage)
  local busy = stage:start "writer"
  stage:await_line("^acknowledged " .. busy.name)
  stage:await_end(stage:start("writer", { times = 3, options = { lock_timeout = 5 }, must_commit = true }), "done")
  stage:kill(busy)
end

faults["a writer stopped while it waits"] = function(stage)
  local writer
  assert(stage.shop:transaction(function()
    writer = stage:start "writer"
    stage:await_line("^begin " .. writer.name)
    core.sleep(0.005)
    process.signal(writer.id, process.STOP)
    stage:await_end(writer, "stopped")
  end))
  stage:await_progress()
  stage:kill(writer)
end

faults["use after fork"] = function(stage)
  stage:await_end(stage:start "forker", "done")
end

return mode
