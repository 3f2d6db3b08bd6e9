-- Where specs keep their catalogs. A spec that opens them through here runs on each back end: VITRINE_TEST_BACKEND is
-- file (the default), one-shard, three-shards or mirror. One that is about files alone has the tag #file.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local scratch = require "spec.support.scratch"

local SHARDS = { ["one-shard"] = 1, ["three-shards"] = 3, mirror = 2 }
local KIND = os.getenv("VITRINE_TEST_BACKEND") or "file"
assert(KIND == "file" or SHARDS[KIND], "VITRINE_TEST_BACKEND is unknown")

if KIND ~= "file" and not cluster.URL then
  print("0 successes / 0 failures / 0 errors / 1 pending : THE SPECS ON " .. KIND:upper() .. " ARE SKIPPED: no cluster")
  os.exit(0)
end

local backend = { IS_FILE = KIND == "file", ANSWERED_BY = KIND:find "shard" and "cluster" or KIND }

local folders, mirrors = {}, {}

--- A location for `open` that holds no catalog yet.
function backend.location()
  folders[#folders + 1] = scratch.folder()
  local path = folders[#folders] .. "/catalog.vitrine"
  local location = backend.IS_FILE and path or cluster.location()
  mirrors[location] = KIND == "mirror" and path or nil
  return location
end

function backend.open(location, options)
  local all = { shards = SHARDS[KIND], history = 20, mirror = mirrors[location], max_lag = 0 }
  for name, value in pairs(options or {}) do all[name] = value end
  return vitrine.open(location, all)
end

--- Removes the catalogs at all locations given out so far.
function backend.clean()
  while #folders > 0 do scratch.remove(table.remove(folders)) end
  cluster.clean()
end

return backend
