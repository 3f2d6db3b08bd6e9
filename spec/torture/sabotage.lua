-- Makes an actor die or stop right after a step of the cluster's procedure, by watching its requests.
-- Orders: `after` (a step), `skip` (how many of them pass first), `signal`, and `without_fencing`.
local process = require "spec.torture.process"

local STEPS = {
  lease = function(request, status) return status == 200 and request.body and request.body:find '"beat":0' end,
  recipe = function(request) return request.path:find "side/_bulk" end,
  documents = function(request) return request.path:find "entities/_bulk" and not request.body:find '^{"delete"' end,
  head = function(request) return request.path:find "/head%?" and request.body:find '"lease":false' end,
  trim = function(request) return request.path:find "_delete_by_query" end,
  undo = function(request) return request.path:find "/_doc/recipe" or (request.body or ""):find '^{"delete"' end,
  changes = function(request) return request.path:find "scroll=" and request.body:find '"ended":{"gt"' end,
  copy = function(request) return request.path:find "scroll=" and request.body:find '"made":{"gt":0,' end,
}

return function(orders)
  if orders.without_fencing then
    require("vitrine.cluster.head").aborting = function(known) return known.aborted end
    require("vitrine.cluster.recipe").undo = function() end
  end
  if not orders.after then return end
  local Client = getmetatable(require("vitrine.cluster.client").new({ base = "" }, {}))
  local transfer, left = Client.transfer, orders.skip or 0
  function Client.transfer(client, host, request)
    local status, body, sendings = transfer(client, host, request)
    if STEPS[orders.after](request, status) then
      left = left - 1
      if left == -1 then process.signal_self(orders.signal or process.KILL) end
    end
    return status, body, sendings
  end
end
