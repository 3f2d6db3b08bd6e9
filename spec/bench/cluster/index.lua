-- An index of a peer's own, on the node that vitrine uses.
local cjson = require "cjson"
local cluster = require "spec.support.cluster"

local index = {}

function index.send(method, path, body)
  local reply, status = cluster.request(method, path, body)
  if status ~= 200 or reply.errors then error(cjson.encode(reply):sub(1, 1000)) end
  return reply
end

--- So that both sides of a race have one segment.
function index.merge(name)
  index.send("POST", name .. "/_forcemerge?max_num_segments=1")
  index.send("POST", name .. "/_refresh")
end

--- Makes one with those fields and the document that `document_of` makes of each product, and gives its path.
function index.of(shop, fields, document_of)
  local name, lines = "/" .. cluster.name(), {}
  index.send("PUT", name, {
    settings = { number_of_shards = 1, number_of_replicas = 0, refresh_interval = "-1" },
    mappings = { dynamic = false, properties = fields },
  })
  local function flush()
    if #lines > 0 then index.send("POST", name .. "/_bulk?filter_path=errors", table.concat(lines)) end
    lines = {}
  end
  shop:each("product", function(product)
    lines[#lines + 1] = '{"index":{}}\n' .. cjson.encode(document_of(product)):gsub(":{}", ":[]") .. "\n"
    if #lines == 2000 then flush() end
  end)
  flush()
  index.merge(name)
  return name
end

--- Gives a function after which no query finds the work of an earlier one.
function index.cache_clearer(name)
  return function() index.send("POST", name .. "/_cache/clear?query=true&request=true") end
end

return index
