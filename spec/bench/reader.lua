-- A fresh process, started by a benchmark. It prints what it has measured.
--
--   reader.lua ENGINE STORE first-query QUERY                   seconds to open the store and answer
--   reader.lua ENGINE STORE memory WORKLOAD SECONDS SCENARIOS   private bytes after running those scenarios
--   reader.lua ENGINE STORE rate WORKLOAD SECONDS SCENARIO      its queries a second
-- and for vitrine alone:
--   reader.lua 1 STORE write SECONDS RATE ATTRIBUTE             commits one product at that rate
--   reader.lua 1 STORE import FILE                              seconds, and the peak of private bytes
local core = require "vitrine.core"
local engines = require "spec.bench.engines.init"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"
local workload = require "spec.bench.workload"

local engine, path = engines[tonumber(arg[1])], arg[2]

local function private_bytes()
  return scratch.read("/proc/self/status"):match "RssAnon:%s*(%d+)" * 1024
end

local MEASURES = {}

MEASURES["first-query"] = function(query)
  local opening, store = timing.of(engine.open, path)
  local answering = timing.of(store:prepare(query))
  store:close()
  return opening + answering
end

function MEASURES.memory(folder, seconds, names)
  local store = engine.open(path)
  workload.rehearse(store, workload.read(folder, names), tonumber(seconds))
  return private_bytes()
end

function MEASURES.rate(folder, seconds, name)
  local store, queries, done = engine.open(path), workload.read(folder, name)[1].queries, 0
  local deadline = timing.now() + seconds
  while timing.now() < deadline do
    store:prepare(queries[done % #queries + 1])()
    done = done + 1
  end
  return done / seconds
end

function MEASURES.write(seconds, rate, attribute)
  local shop, started = engine.open(path).catalog, timing.now()
  for i = 1, seconds * rate do
    assert(shop:update("product", i, function(product) product.attributes[attribute] = math.random(9999) end))
    core.sleep(math.max(started + i / rate - timing.now(), 0))
  end
end

function MEASURES.import(file)
  local shop, peak = assert(require("vitrine").open(path)), 0
  local seconds, counts = timing.of(shop.import, shop, file,
    { on_progress = function() peak = math.max(peak, private_bytes()) end })
  return assert(counts) and seconds, peak
end

print(MEASURES[arg[3]](unpack(arg, 4)))
