-- Meilisearch on loopback, with the shop. What it cannot work out is in its documents beforehand: selling prices,
-- discounts, stock, and all the categories above a product.
local cjson = require "cjson"
local core = require "vitrine.core"
local http = require "spec.support.web.http"
local nginx = require "spec.support.web.nginx"
local process = require "spec.support.web.process"
local scratch = require "spec.support.scratch"
local Shop = require "spec.bench.shop"

--- Each kind of request has an index with only the fields that it uses, as each further field slows a request down.
local INDEXES = {
  pages = { filterableAttributes = { "within", "brand", "parameter", "flags" }, searchableAttributes = { "pk" },
    sortableAttributes = { "card_price", "pk" }, rankingRules = { "sort" },
    displayedAttributes = { "pk", "code", "name", "brand", "card_price", "usual" } },
  instantsearch = { filterableAttributes = { "categories", "brand_name", "options" }, searchableAttributes = { "pk" },
    sortableAttributes = { "price", "pk" }, rankingRules = { "sort" },
    displayedAttributes = { "code", "name", "price", "brand_name", "in_stock" } },
  search = { filterableAttributes = { "brand", "parameter" }, displayedAttributes = { "pk", "name", "price" },
    searchableAttributes = { "name", "details", "codes", "description" } },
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

local function write_documents(shop, settings, path)
  local file, separator = assert(io.open(path, "wb")), "["
  shop:each("product", function(product)
    local whole, document = document_of(shop, product), {}
    for _, use in ipairs { "filterable", "sortable", "searchable", "displayed" } do
      for _, field in ipairs(settings[use .. "Attributes"] or {}) do document[field] = whole[field] end
    end
    file:write(separator, cjson.encode(document))
    separator = ",\n"
  end)
  assert(file:write "]" and file:close())
  return path
end

--- Gives the folder of the indexes, which is kept between runs.
function Meilisearch.store(bench)
  local shop = bench.shop()
  return shop:keep("meilisearch", "peers/meilisearch.lua", function(folder)
    local self = Meilisearch.start(bench, folder)
    for name, settings in pairs(INDEXES) do
      settings.faceting = { maxValuesPerFacet = 1e5 } -- with more values than this, it counts some too low
      settings.pagination = settings.sortableAttributes and { maxTotalHits = 1e7 }
      self:perform("POST", "/indexes", cjson.encode { uid = name, primaryKey = "pk" })
      self:perform("PATCH", "/indexes/" .. name .. "/settings", cjson.encode(settings))
      self:perform("POST", "/indexes/" .. name .. "/documents",
        "@" .. write_documents(shop, settings, bench.temporary .. "/documents.json"))
    end
    self.process:stop()
  end)
end

return Meilisearch
