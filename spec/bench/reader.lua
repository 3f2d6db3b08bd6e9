-- A fresh reading process, started by run.lua. It prints one number.
--
--   reader.lua ENGINE STORE first-query QUERY                   seconds to open the store and answer
--   reader.lua ENGINE STORE memory WORKLOAD SECONDS SCENARIOS   private bytes after running those scenarios
local engines = require "spec.bench.engines.init"
local scratch = require "spec.support.scratch"
local timing = require "spec.bench.timing"
local workload = require "spec.bench.workload"

local engine, path = engines[tonumber(arg[1])], arg[2]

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
  local kibibytes = scratch.read("/proc/self/status"):match "RssAnon:%s*(%d+)"
  store:close()
  return kibibytes * 1024
end

print(MEASURES[arg[3]](unpack(arg, 4)))
