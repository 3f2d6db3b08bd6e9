-- Two columns of many wide documents on three shards: `each` on an attached index, against plain scrolls.
local cluster = require "spec.support.cluster"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"

local OTHER_FIELDS, IN_A_BULK = 40, 5000

--- The other fields are only stored, which makes loading quicker and changes no scan.
local function load(index, count)
  cluster.request("PUT", "/" .. index, {
    settings = { number_of_shards = 3, number_of_replicas = 0, refresh_interval = "-1" },
    mappings = { dynamic = false, properties = { quantity = { type = "integer" }, sku = { type = "keyword" } } },
  })
  math.randomseed(1)
  local lines, fields = {}, {}
  for number = 1, count do
    for i = 1, OTHER_FIELDS do
      fields[i] = i % 2 == 0 and ('"amount_%d":%d'):format(i, math.random(1e6)) or ('"note_%d":"order note %x"')
        :format(i, math.random(1e9))
    end
    lines[#lines + 1] = ('{"index":{}}\n{"quantity":%d,"sku":"sku-%d",%s}\n')
      :format(number % 97, number % 50021, table.concat(fields, ","))
    if #lines == IN_A_BULK or number == count then
      assert(cluster.request("POST", "/" .. index .. "/_bulk?filter_path=errors", table.concat(lines)).errors == false)
      lines = {}
    end
  end
  cluster.request("POST", "/" .. index .. "/_refresh")
  cluster.request("POST", "/" .. index .. "/_flush")
end

local function scan(way, index)
  local seconds, sum, memory = scratch.run(("%s spec/bench/cluster/scanner.lua %s %s")
    :format(arg[-1], way, index)):match "(%S+)%s+(%S+)%s+(%S+)"
  return { seconds = assert(tonumber(seconds), "the scan failed"), sum = sum, memory = memory * 1024 / 1e6 }
end

return function(count)
  local index = cluster.name()
  report.progress(("loading %d wide documents"):format(count))
  load(index, count)
  print(("Scanning two of the %d fields of %d documents, without gzip: the better of two runs.\n")
    :format(OTHER_FIELDS + 2, count))
  local print_row, plain = report.table({ "scan", "s", "faster by", "peak memory, MB" }, 44), nil
  for _, way in ipairs {
    { "whole", "a plain scroll of _source" }, { "filtered", "the same, with _source cut to those two" },
    { "each", "each" },
  } do
    local first, second = scan(way[1], index), scan(way[1], index)
    local best = first.seconds < second.seconds and first or second
    plain = plain or best
    assert(best.sum == plain.sum, "the scans differ")
    print_row { way[2], report.number(best.seconds), report.ratio(plain.seconds / best.seconds),
      report.number(best.memory) }
  end
end
