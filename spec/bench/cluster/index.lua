-- An index of a peer's own, on the node that vitrine uses.
local cjson = require "cjson"
local cluster = require "spec.support.cluster"

local index = {}

function index.send(method, path, body)
  local reply, status = cluster.request(method, path, body)
  if status ~= 200 or reply.errors then error(cjson.encode(reply):sub(1, 1000)) end
  return reply
end

--- Makes it with those fields, and gives it the JSON text that `document_of` makes of each product in the file.
function index.fill(name, fields, catalog_file, document_of)
  index.send("PUT", name, {
    settings = { number_of_shards = 1, number_of_replicas = 0, refresh_interval = "-1" },
    mappings = { dynamic = false, properties = fields },
  })
  local lines = {}
  local function flush()
    if #lines > 0 then index.send("POST", name .. "/_bulk?filter_path=errors", table.concat(lines)) end
    lines = {}
  end
  for line in io.lines(catalog_file) do
    local record = cjson.decode(line)
    lines[#lines + 1] = record.type == "product" and '{"index":{}}\n' .. document_of(record) .. "\n" or nil
    if #lines == 2000 then flush() end
  end
  flush()
  index.send("POST", name .. "/_refresh")
end

--- So that no query finds the work of an earlier one.
function index.clear_caches(name)
  index.send("POST", name .. "/_cache/clear?query=true&request=true")
end

return index
