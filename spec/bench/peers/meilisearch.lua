-- Meilisearch on loopback, with one index of the shop. What it cannot work out is in its documents beforehand: selling
-- prices, discounts, stock, and all the categories above a product. Facets are there by key and by name.
local cjson = require "cjson"
local core = require "vitrine.core"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local Shop = require "spec.bench.shop"

local SETTINGS = {
  filterableAttributes = { "within", "brand", "parameter", "flags", "categories", "brand_name", "options" },
  sortableAttributes = { "price", "card_price", "pk" },
  searchableAttributes = { "name", "details", "codes", "description" },
  displayedAttributes = { "pk", "code", "name", "brand", "brand_name", "price", "card_price", "usual", "in_stock" },
  pagination = { maxTotalHits = 1e7 }, faceting = { maxValuesPerFacet = 1e5 }, -- with less, it counts some too low
}

local Meilisearch = {}
Meilisearch.__index = Meilisearch

--- The one on the PATH, or else the newest that conda-forge has.
local function find_binary(bench)
  local own = bench.folder .. "/tools"
  return (assert(scratch.run(("PATH=$PATH:%s/bin; command -v meilisearch || "
    .. "{ micromamba create -y -q -p %s -c conda-forge meilisearch >&2; command -v meilisearch; }")
    :format(scratch.quote(own), scratch.quote(own))):match "[^\n]+", "Meilisearch cannot be installed"))
end

function Meilisearch.start(bench, folder)
  local binary, address = scratch.quote(find_binary(bench)), "127.0.0.1:" .. nginx.unused_port()
  local self = { url = "http://" .. address, version = scratch.run(binary .. " --version"):match "[%d.]+" }
  self.process = process.start(("%s --no-analytics --log-level WARN --http-payload-size-limit 4GB --http-addr %s"
    .. " --db-path %s/data --dump-dir %s/dumps"):format(binary, address, scratch.quote(folder), scratch.quote(folder)),
    folder .. "/log")
  bench.defer(function() self.process:stop() end)
  process.await("Meilisearch", function()
    assert(self.process:is_running(), self.process:output())
    return pcall(http.request, "GET", self.url .. "/health")
  end)
  return setmetatable(self, Meilisearch)
end

--- Sends what starts a task, and waits for its end. To curl, a body of `@PATH` is that file.
function Meilisearch:perform(method, path, body)
  local task = cjson.decode(http.request(method, self.url .. path, body).body)
  local url = self.url .. "/tasks/" .. assert(task.taskUid, task.message)
  while task.status == "enqueued" or task.status == "processing" do
    core.sleep(0.5)
    task = cjson.decode(http.request("GET", url).body)
  end
  assert(task.status == "succeeded", cjson.encode(task))
end

local function add_once(lists, name, value)
  lists[name] = lists[name] or {}
  for _, other in ipairs(lists[name]) do
    if other == value then return end
  end
  table.insert(lists[name], value)
end

--- The `price` is the lowest, and a card has the lowest of what is in stock, if anything is.
local function add_prices(document, product)
  local prices, former = Shop.cents(product, "basic"), Shop.cents(product, "compare_at")
  for _, variant in ipairs(product.variants or { product }) do
    local id = variant.id or 0
    local price = prices[id] / 100
    document.price = math.min(price, document.price or price)
    if variant.attributes.in_stock == document.in_stock and price < (document.card_price or math.huge) then
      document.card_price, document.usual = price, former[id] and former[id] / 100
    end
  end
end

local function document_of(shop, product)
  local document, category = shop:searched(product), Shop.target(product, "category")
  document.pk, document.code, document.brand = product.pk, product.attributes.code, Shop.target(product, "brand")
  document.brand_name, document.within = shop.names.brand[document.brand], shop.nodes[category].path
  document.categories, document.options, document.in_stock = {}, {}, false
  local trail = shop:trail(category)
  for depth in ipairs(trail) do document.categories["lvl" .. depth - 1] = table.concat(trail, " > ", 1, depth) end
  for _, variant in ipairs(product.variants or { product }) do
    document.in_stock = document.in_stock or variant.attributes.in_stock
    for _, holder in ipairs { product, variant } do
      for _, reference in ipairs(holder.references) do
        if reference.group then
          add_once(document, "parameter", reference.pk)
          add_once(document.options, "parameter_group-" .. reference.group, shop.names.parameter[reference.pk])
        end
      end
    end
  end
  add_prices(document, product)
  if document.in_stock then add_once(document, "flags", "stock") end
  if document.usual then add_once(document, "flags", "sale") end
  return document
end

--- Gives the folder of the index `products`, which is kept between runs.
function Meilisearch.store(bench)
  local shop = bench.shop()
  return shop:keep("meilisearch", "peers/meilisearch.lua", function(folder)
    local path, separator = bench.temporary .. "/documents.json", "["
    local file = assert(io.open(path, "wb"))
    shop:each("product", function(product)
      file:write(separator, cjson.encode(document_of(shop, product)))
      separator = ",\n"
    end)
    assert(file:write "]" and file:close())
    local self = Meilisearch.start(bench, folder)
    self:perform("POST", "/indexes", '{"uid": "products", "primaryKey": "pk"}')
    self:perform("PATCH", "/indexes/products/settings", cjson.encode(SETTINGS))
    self:perform("POST", "/indexes/products/documents", "@" .. path)
    self.process:stop()
  end)
end

return Meilisearch
