-- What the cluster's specs share, on top of spec/catalog/fixture.lua. Call `install` within the describe block.
local busted = require "busted"
local cluster = require "spec.support.cluster"
local front = require "spec.support.front.init"
local shared = require "spec.catalog.fixture"

local fixture = setmetatable({}, { __index = shared })

fixture.BINS = {
  { schema = "bin", attributes = { code = { type = "string", unique = true },
    stock = { type = "integer", filterable = true } } },
  { type = "bin", pk = 1, attributes = { stock = 10 } },
  { type = "bin", pk = 2, attributes = { stock = 0 } },
}

--- Gives each example a new `name`, its `url`, and a proxy `front` with no rules, behind which it is `proxied`.
function fixture.install()
  busted.lazy_setup(function() fixture.front = front.new(cluster.URL) end)
  busted.lazy_teardown(function() fixture.front:remove() end)
  busted.before_each(function()
    fixture.name = cluster.name()
    fixture.url, fixture.proxied = cluster.URL .. "/" .. fixture.name, fixture.front.url .. "/" .. fixture.name
    fixture.front:rules()
  end)
  busted.after_each(shared.clean_up)
end

function fixture.bins(location, options)
  local shop = shared.open(location, options)
  shared.ok(shop:import(fixture.BINS))
  return shop
end

function fixture.stocks(shop)
  local stocks = {}
  for i, bin in ipairs(shared.ok(shop:query("query(entities('bin'), require(attributes()))")).records) do
    stocks[i] = bin.attributes.stock
  end
  return stocks
end

--- Moves one from the first bin to the second.
function fixture.move(shop, halfway)
  return shop:transaction(function(tx)
    tx:update("bin", 1, function(bin) bin.attributes.stock = bin.attributes.stock - 1 end)
    if halfway then halfway() end
    tx:update("bin", 2, function(bin) bin.attributes.stock = bin.attributes.stock + 1 end)
  end)
end

--- How many documents of entities the index holds, visible or not.
function fixture.documents()
  return cluster.request("GET", "/" .. cluster.indexes(fixture.name)[2] .. "/_count?q=pk:*").count
end

--- How many requests `call` sends through the front, and its result. However busy the node is, its searches say that
--- they took a millisecond, or as many as are given.
function fixture.round_trips(call, milliseconds)
  fixture.front:rules { request = "_msearch", edit = { '"took":%d+', '"took":' .. (milliseconds or 1) } }
  local result = call()
  return #fixture.front:requests(), result
end

function fixture.head()
  return cluster.request("GET", "/" .. fixture.name .. ".vitrine/_doc/head")._source
end

--- An iterator of `count` records.
function fixture.many(count, make)
  local i = 0
  return function()
    i = i + 1
    return i <= count and make(i) or nil
  end
end

return fixture
