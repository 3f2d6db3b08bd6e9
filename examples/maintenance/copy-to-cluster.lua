-- Copies a catalog to a cluster. Readers there see what it held until the copy is whole.
--
--   vitrine run shop.vitrine examples/maintenance/copy-to-cluster.lua https://search:9200/shop
local vitrine = require "vitrine"

local shop, url = ...
if not url then
  return nil, "give the URL of the catalog on the cluster"
end

local target, message = vitrine.open(url)
if not target then
  return nil, message
end

-- An export pushes lines and an import pulls records, so a coroutine stands between them.
local records = coroutine.wrap(function()
  assert(shop:export(function(line) coroutine.yield(vitrine.decode(line)) end))
end)
local counts = assert(target:import(records, { replace = true }))
print(("Copied %d entities to %s."):format(counts.entities, target:info().location))
