-- Variants on a cluster the usual way: a nested document for each, and `reverse_nested` to count products. It gets
-- every advantage: a product lists all the categories above it, a variant has the member's price worked out, and a page
-- is one request. Amounts are in cents, and a brand is a facet whose key is negative.
local cjson = require "cjson"
local index = require "spec.bench.cluster.index"
local pages = require "spec.bench.shop.pages"
local real_shop = require "spec.bench.generate.real_shop"

local nested = {}

local INTEGER, KEYWORD = { type = "integer" }, { type = "keyword" }
local FIELDS = {
  pk = INTEGER, categories = KEYWORD, facets = KEYWORD,
  variants = { type = "nested", properties = { in_stock = { type = "boolean" }, options = KEYWORD, price = INTEGER } },
}

local function prices_of(product)
  local cents = {}
  for _, list in ipairs { "basic", "member" } do
    for _, price in ipairs(product.prices) do
      if price.list == list then cents[price.inner_record or 0] = math.floor(price.with_tax * 100 + 0.5) end
    end
  end
  return cents
end

local function document_of(product, nodes)
  local document = { pk = product.pk, name = product.attributes.name, facets = {}, variants = {} }
  local cents, own_options = prices_of(product), {}
  for _, reference in ipairs(product.references) do
    if reference.name == "category" then
      document.categories = nodes[reference.pk].path
    else
      local is_option = reference.group == real_shop.COLOUR or reference.group == real_shop.SIZE
      table.insert(is_option and own_options or document.facets,
        reference.name == "brand" and -reference.pk or reference.pk)
    end
  end
  for i, variant in ipairs(product.variants or { { id = 0, attributes = product.attributes, references = {} } }) do
    local options = { unpack(own_options) }
    for _, reference in ipairs(variant.references) do table.insert(options, reference.pk) end
    document.variants[i] =
      { in_stock = variant.attributes.in_stock, options = options, price = cents[variant.id or i] or cents[0] }
  end
  return (cjson.encode(document):gsub(":{}", ":[]"))
end

function nested.import(name, surveyed)
  index.fill(name, FIELDS, surveyed.path, function(product) return document_of(product, surveyed.nodes) end)
end

local function of_variants(...)
  return { bool = { filter = { { term = { ["variants.in_stock"] = true } }, ... } } }
end

local function having(variant)
  return { nested = { path = "variants", score_mode = "none", query = variant } }
end

--- Answers `pages.counted`, with names.
function nested.page(name, visit, depth)
  local ticked = of_variants({ term = { ["variants.options"] = visit.colour } },
    { terms = { ["variants.options"] = { visit.size, visit.other_size } } })
  local options =
    { terms = { field = "variants.options", size = 10000 }, aggs = { products = { reverse_nested = {} } } }
  local reply = index.send("POST", name .. "/_search", {
    size = pages.SIZE, track_total_hits = true, _source = { "name" },
    query = { bool = { filter = { { term = { categories = visit.path[depth] } }, having(of_variants()) } } },
    post_filter = having(ticked),
    sort = { { ["variants.price"] = { mode = "min", nested = { path = "variants", filter = ticked } } }, "pk" },
    aggs = {
      facets = { terms = { field = "facets", size = 10000 } },
      variants = { nested = { path = "variants" },
        aggs = { stocked = { filter = of_variants(), aggs = { options = options } } } },
    },
  })
  local page = { total = reply.hits.total.value, records = {}, counts = {} }
  for i, hit in ipairs(reply.hits.hits) do
    page.records[i] = { pk = hit.sort[2], price = hit.sort[1], name = hit._source.name }
  end
  for _, bucket in ipairs(reply.aggregations.facets.buckets) do
    page.counts[bucket.key] = bucket.doc_count
  end
  for _, bucket in ipairs(reply.aggregations.variants.stocked.options.buckets) do
    page.counts[bucket.key] = bucket.products.doc_count
  end
  return page
end

return nested
