-- Indexes as people make them: three shards, and no mapping unless one is given.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"

local fixture = setmetatable({}, { __index = require "spec.catalog.fixture" })

--- A document is a table or JSON text. Its id is its position, as four digits or more.
function fixture.index(documents, mappings, name)
  name = name or cluster.name()
  assert(select(2, cluster.request("PUT", "/" .. name,
    { settings = { number_of_shards = 3 }, mappings = mappings })) == 200)
  local lines = {}
  for i, document in ipairs(documents) do
    lines[i] = ('{"index":{"_id":"%04d"}}\n%s\n')
      :format(i, type(document) == "string" and document or vitrine.encode(document))
  end
  if lines[1] then
    local reply = cluster.request("POST", "/" .. name .. "/_bulk?refresh=true&filter_path=errors,items.*.error",
      table.concat(lines))
    assert(reply.errors == false, vitrine.encode(reply))
  end
  return name
end

function fixture.numbers(records)
  local numbers = {}
  for i, record in ipairs(records) do numbers[i] = tonumber(record.id) end
  return numbers
end

--- How many scrolls and points in time the server keeps for an index.
function fixture.contexts(index)
  local search = cluster.request("GET", "/" .. index .. "/_stats/search")._all.total.search
  return search.scroll_current + (search.point_in_time_current or 0)
end

return fixture
