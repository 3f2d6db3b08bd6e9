-- One process of a torture run. Its argument is JSON: `role`, `name`, `seed`, `log`, `location`, `options`, and what
-- the role takes. checker.lua lists the events that it logs.
local vitrine = require "vitrine"
local core = require "vitrine.core"
local bank = require "spec.torture.bank"
local process = require "spec.torture.process"
local sabotage = require "spec.torture.sabotage"

local orders = vitrine.decode(arg[1])
local name, turns = orders.name, 0
local log = assert(io.open(orders.log, "a"))
math.randomseed(orders.seed)
orders.options.locking = orders.seizes and function(lock) return lock:try() or lock:seize() end or nil

local function say(...)
  log:write(table.concat({ ... }, " "):gsub("\n", " ") .. "\n")
  log:flush()
end

local function open()
  while true do
    local shop, message, code = vitrine.open(orders.location, orders.options)
    if shop then return shop end
    assert(code == "unavailable", message)
    core.sleep(0.05)
  end
end

local function new_id()
  turns = turns + 1
  say("begin", name .. "." .. turns)
  return name .. "." .. turns
end

local function report(id, committed, result, code)
  process.limit_files(nil)
  if committed then return say("acknowledged", id, result) end
  assert(not orders.must_commit, result)
  say(code == "outcome_unknown" and "unknown" or "failed", id, code, result)
end

local function write(shop)
  local id = new_id()
  if orders.file_limit then process.limit_files(orders.file_limit) end
  report(id, shop:transaction(function(tx) return bank.transact(tx, id) end))
end

local function read(shop)
  say("asks", name)
  local serial, view = bank.look(shop)
  say(not serial and "unanswered" or orders.may_lag and "may-lag" or "saw", name, serial or "-", view)
end

local function repeatedly(action)
  return function(shop)
    for _ = 1, orders.times or math.huge do
      action(shop)
      core.sleep(math.random() * (orders.pause or 0))
    end
  end
end

local roles = {
  writer = repeatedly(write),
  reader = repeatedly(read),
  follower = repeatedly(function(shop) shop:follow() end),
}

function roles.importer(shop)
  if orders.file_limit then process.limit_files(orders.file_limit) end
  local loaded, _, code = bank.load(shop, name, orders.count, function(pk)
    if pk == orders.announce_at then say("importing", name) end
  end)
  process.limit_files(nil)
  say(loaded and "imported" or "not-imported", name, code or "")
end

--- Its transaction is refused at the commit, when the cluster already has a batch of it.
function roles.waverer(shop)
  local id = new_id()
  report(id, shop:transaction(function(tx)
    local serial = bank.transact(tx, id)
    for pk = 1, orders.count do tx:upsert { type = "filler", pk = pk, attributes = { load = id } } end
    tx:upsert { type = "entry", attributes = { id = id } }
    return serial
  end))
end

function roles.dying_reader(shop)
  shop:export(function() return math.random(4) == 1 and process.signal_self(process.KILL) end)
  process.signal_self(process.KILL)
end

--- Parent and child go on with the same handle. A transaction that is open at the fork is the parent's alone.
function roles.forker(shop)
  read(shop)
  local id, child = new_id(), nil
  local committed, result, code = shop:transaction(function(tx)
    local serial = bank.transact(tx, id)
    child = process.fork()
    return serial
  end)
  if child then report(id, committed, result, code) else name = name .. "-child" end
  assert(child or not committed, "a child committed its parent's transaction")
  for _ = 1, 3 do
    write(shop)
    read(shop)
  end
  if not child then
    shop:close()
    process.leave()
  end
  assert(process.state(child, true) == "done", "the child failed")
end

local shop = open()
sabotage(orders)
roles[orders.role](shop)
