-- A skip list of half the products: as a plain `terms` list, and as a bitmap on the cluster and on a mirror.
local vitrine = require "vitrine"
local cluster = require "spec.support.cluster"
local report = require "spec.bench.report"
local timing = require "spec.bench.timing"

local REHEARSALS, CASES = 30, 30
local UNSEEN = "query(entities('product'), filterBy(not(primaryKey(?))))"

local PLAIN = [[{"size":20,"track_total_hits":true,"stored_fields":"_none_","sort":["pk"],"query":{"bool":{
  "filter":{"term":{"type_name":"product"}},"must_not":{"terms":{"pk":[%s]}}}}}]]

local function half_of(count)
  local keys = {}
  for pk = 1, count do
    keys[#keys + 1] = math.random() * (count - pk + 1) < count / 2 - #keys and pk or nil
  end
  return keys
end

return function(shop, mirror)
  local client, products = shop.backend.client, shop:count "product"
  local index = cluster.indexes(shop.backend.name)[2]
  local times, bytes = { {}, {}, {} }, { 0, 0, 0 }
  function client.transfer(self, host, request)
    bytes[2] = request.path:find "_msearch" and #request.body or bytes[2]
    return getmetatable(client).transfer(self, host, request)
  end
  math.randomseed(1)
  for case = 1 - REHEARSALS, CASES do
    local keys = half_of(products)
    local bitmap, body = vitrine.bitmap(keys), PLAIN:format(table.concat(keys, ","))
    local plain_time, plain = timing.of(cluster.request, "POST", "/" .. index .. "/_search?request_cache=false", body)
    times[1][case], bytes[1] = plain_time, #body
    for way, catalog in ipairs { shop, mirror } do
      assert(catalog:sync())
      local response
      times[way + 1][case], response = timing.of(catalog.query, catalog, UNSEEN, { bitmap })
      assert(response.total == plain.hits.total.value and response.records[20].pk == plain.hits.hits[20].sort[1])
    end
  end
  client.transfer = nil

  print(("Skipping %d of %d products. The plain request is built beforehand, and is one round trip.\n")
    :format(products / 2, products))
  local print_row = report.table({ "skip list", "ms", "faster by", "request, kB" }, 28)
  for way, name in ipairs { "a plain terms list", "a bitmap, on the cluster", "a bitmap, on a mirror" } do
    local median = timing.percentile(times[way], 50)
    print_row { name, report.number(median * 1e3), report.ratio(timing.percentile(times[1], 50) / median),
      bytes[way] > 0 and report.number(bytes[way] / 1e3) or "" }
  end
  print()
end
