-- Category pages, against variants kept the usual way: a nested document for each, and `reverse_nested` to count
-- products. The peer gets every advantage: a product lists all the categories above it, a variant has the member's
-- price worked out, and a page is one request. Amounts are in cents, and a brand is a facet whose key is negative.
local index = require "spec.bench.cluster.index"
local queries = require "spec.bench.queries"

local REHEARSALS, CASES = 1000, 100 -- with fewer, the node is still compiling, and both sides take twice as long

local INTEGER, KEYWORD = { type = "integer" }, { type = "keyword" }
local FIELDS = {
  pk = INTEGER, categories = KEYWORD, facets = KEYWORD,
  variants = { type = "nested", properties = { in_stock = { type = "boolean" }, options = KEYWORD, price = INTEGER } },
}

local function document_of(shop, product)
  local document = { pk = product.pk, name = product.attributes.name, facets = {}, variants = {} }
  local cents, own_options = shop.cents(product, "member", "basic"), {}
  for _, reference in ipairs(product.references) do
    if reference.name == "category" then
      document.categories = shop.nodes[reference.pk].path
    else
      local is_option = reference.group == queries.COLOUR or reference.group == queries.SIZE
      table.insert(is_option and own_options or document.facets,
        reference.name == "brand" and -reference.pk or reference.pk)
    end
  end
  for i, variant in ipairs(product.variants or { { id = 0, attributes = product.attributes, references = {} } }) do
    local options = { unpack(own_options) }
    for _, reference in ipairs(variant.references) do table.insert(options, reference.pk) end
    document.variants[i] =
      { in_stock = variant.attributes.in_stock, options = options, price = cents[variant.id] or cents[0] }
  end
  return document
end

local function of_variants(...)
  return { bool = { filter = { { term = { ["variants.in_stock"] = true } }, ... } } }
end

local function having(variant)
  return { nested = { path = "variants", score_mode = "none", query = variant } }
end

local function search_of(visit, depth)
  local ticked = of_variants({ term = { ["variants.options"] = visit.colour } },
    { terms = { ["variants.options"] = { visit.size, visit.other_size } } })
  local options =
    { terms = { field = "variants.options", size = 10000 }, aggs = { products = { reverse_nested = {} } } }
  return {
    size = queries.PAGE_SIZE, track_total_hits = true, _source = { "name" },
    query = { bool = { filter = { { term = { categories = visit.path[depth] } }, having(of_variants()) } } },
    post_filter = having(ticked),
    sort = { { ["variants.price"] = { mode = "min", nested = { path = "variants", filter = ticked } } }, "pk" },
    aggs = {
      facets = { terms = { field = "facets", size = 10000 } },
      variants = { nested = { path = "variants" },
        aggs = { stocked = { filter = of_variants(), aggs = { options = options } } } },
    },
  }
end

local function gist_of_reply(reply)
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

local function gist_of_response(response)
  local page = { total = response.total, records = {}, counts = {} }
  for i, record in ipairs(response.records) do
    page.records[i] = { pk = record.pk, name = record.attributes.name,
      price = math.floor(tostring(record.selling_price.with_tax) * 100 + 0.5) }
  end
  for _, group in ipairs(response.facets) do
    for _, facet in ipairs(group.facets) do
      local key = tostring(group.reference == "brand" and -facet.pk or facet.pk)
      page.counts[key] = facet.count > 0 and facet.count or nil
    end
  end
  return page
end

local pages = {}

function pages.load(shop)
  return index.of(shop, FIELDS, function(product) return document_of(shop, product) end)
end

function pages.races(shop, catalog, peer)
  local races = {}
  for depth = #queries.KINDS, 1, -1 do
    races[#races + 1] = {
      title = queries.KINDS[depth],
      cases = { unpack(shop.visits, 1, CASES) }, rehearsals = { unpack(shop.visits, CASES + 1, CASES + REHEARSALS) },
      ours = { gist = gist_of_response, run = function(visit)
        return catalog:query((queries.counted(visit, depth):gsub("prices%(NONE%)", "%0, attributes('name')")))
      end },
      theirs = { gist = gist_of_reply, run = function(visit)
        return index.send("POST", peer .. "/_search", search_of(visit, depth))
      end },
    }
  end
  return races
end

return pages
