-- The call that InstantSearch makes for a category by price, with four tick lists of which two have a tick: one search
-- for the hits, and one for each of those two without its own tick. The ticks are of whole products, a brand and a
-- trait, as Meilisearch cannot hold a filter to one variant.
local cjson = require "cjson"
local difference = require "spec.bench.difference"
local queries = require "spec.bench.queries"

local instantsearch = {}

local HITS, MOST_VALUES, BEFORE, AFTER = 20, 1000, "__ais-highlight__", "__/ais-highlight__"

local function options(group)
  return "options.parameter_group-" .. group
end

--- Each has its `facets`, and its `filters` as pairs of a facet and a value. `brand` is the name of that facet.
local function searches(shop, visit, depth, brand)
  local trait, ticked_brand = options(visit.trait_group), { brand, shop.names.brand[visit.brand] }
  local category = { "categories.lvl" .. depth - 1, table.concat(shop:trail(visit.path[depth]), " > ") }
  local ticked_trait = { trait, shop.names.parameter[visit.trait] }
  return {
    { facets = { brand, trait, options(queries.COLOUR), options(queries.SIZE) },
      filters = { category, ticked_brand, ticked_trait } },
    { facets = { brand }, filters = { category, ticked_trait } },
    { facets = { trait }, filters = { category, ticked_brand } },
  }
end

local function written(filters, form)
  local lists = {}
  for i, filter in ipairs(filters) do lists[i] = { form:format(unpack(filter)) } end
  return lists
end

function instantsearch.ours(shop, visit, depth)
  local requests = {}
  for i, search in ipairs(searches(shop, visit, depth, "brand")) do
    requests[i] = { indexName = "product_price_asc", query = "", page = 0, hitsPerPage = i == 1 and HITS or 0,
      facets = search.facets, facetFilters = written(search.filters, "%s:%s"), maxValuesPerFacet = MOST_VALUES,
      highlightPreTag = BEFORE, highlightPostTag = AFTER }
  end
  return { path = "/1/indexes/*/queries", body = cjson.encode { requests = requests } }
end

--- Only the first search is sorted, and only its names are highlighted.
function instantsearch.theirs(shop, visit, depth)
  local requests = {}
  for i, search in ipairs(searches(shop, visit, depth, "brand_name")) do
    requests[i] = i > 1 and { limit = 0 } or { hitsPerPage = HITS, sort = { "price:asc", "pk:asc" },
      attributesToRetrieve = { "code", "name", "price", "brand_name", "in_stock" }, attributesToHighlight = { "name" },
      highlightPreTag = BEFORE, highlightPostTag = AFTER }
    local request = requests[i]
    request.indexUid, request.facets = "instantsearch", search.facets
    request.filter = written(search.filters, '%s = "%s"')
  end
  return { path = "/multi-search", body = cjson.encode { queries = requests } }
end

local function gist(reply)
  local results = {}
  for i, result in ipairs(reply.results) do
    results[i] = { total = result.nbHits or result.totalHits or result.estimatedTotalHits }
    for place, hit in ipairs(result.hits) do
      results[i][place] = { hit.objectID or hit.code, hit.name, hit.price, hit.brand or hit.brand_name, hit.in_stock }
    end
    for facet, counts in pairs(result.facets or result.facetDistribution) do
      results[i][facet == "brand_name" and "brand" or facet] = next(counts) and counts
    end
  end
  return results
end

function instantsearch.difference(ours, theirs)
  return difference(gist(ours), gist(theirs))
end

return instantsearch
