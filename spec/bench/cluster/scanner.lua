-- One scan in a process of its own: scanner.lua WAY INDEX. Prints the seconds, a checksum and the peak memory in kB.
local cjson = require "cjson"
local vitrine = require "vitrine"
local client = require "vitrine.cluster.client"
local settings = require "vitrine.settings"
local timing = require "spec.bench.timing"

local way, index, url = arg[1], arg[2], os.getenv "VITRINE_TEST_URL"
local sum = 0

local function scroll(source)
  local raw = client.new({ base = url }, settings.of { gzip = false })
  local path, body = "/" .. index .. "/_search?scroll=1m", { size = 2000, sort = { "_doc" }, _source = source }
  repeat
    local page = cjson.decode(raw:fetch { method = "POST", path = path, body = cjson.encode(body) })
    for _, hit in ipairs(page.hits.hits) do sum = sum + hit._source.quantity + #hit._source.sku end
    path, body = "/_search/scroll", { scroll = "1m", scroll_id = page._scroll_id }
  until #page.hits.hits == 0
end

local WAYS = {
  whole = function() scroll(true) end,
  filtered = function() scroll { "quantity", "sku" } end,
  each = function()
    local es = assert(vitrine.attach(url, { gzip = false }))
    for record in assert(es:each("query(entities(?), require(attributes('quantity', 'sku')))", { index })) do
      sum = sum + record.attributes.quantity + #record.attributes.sku
    end
  end,
}

local seconds = timing.of(WAYS[way])
print(seconds, sum, io.open("/proc/self/status"):read("*a"):match "VmHWM:%s*(%d+)")
