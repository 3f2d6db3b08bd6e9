-- What the suites ask of vitrine.
local generate = require "spec.bench.generate.init"

local queries = { PAGE_SIZE = 24, SEARCH_SIZE = 20, COLOUR = generate.COLOUR, SIZE = generate.SIZE }

queries.KINDS = { "department", "aisle", "shelf" } -- of category, by their depth in the tree

local PAGE = "query(entities('product'), filterBy(%s, %spriceInCurrency('EUR'), priceInPriceLists('member', 'basic'), "
  .. "userFilter(facet('parameter', %d, %d, %d))), orderBy(%spriceAscending()), require(page(1, %d), prices(NONE), %s))"
local IN_STOCK = "isTrue('in_stock'), "
local WHOLE = "attributes('name'), facetSummary(IMPACT), priceHistogram(20), hierarchyStatistics('category')"
local SALES = ", referencePrice('compare_at'), count('on sale', discountAtLeast(1)), "
  .. "count('well rated', greaterThanEquals('rating', 40)), count('in stock', isTrue('in_stock'))"

--- At depth 0 it is of the whole catalog.
local function page(visit, depth, stock, first, requirements)
  local scope = depth == 0 and "withinRootHierarchy('category')"
    or ("withinHierarchy('category', %d)"):format(visit.path[depth])
  return PAGE:format(scope, stock, visit.colour, visit.size, visit.other_size, first, queries.PAGE_SIZE, requirements)
end

--- What is in stock in a category, with a colour and two sizes ticked, by the member's price, with all facet counts.
function queries.counted(visit, depth)
  return page(visit, depth, IN_STOCK, "", "facetSummary()")
end

--- The same with names, impact, a slider and the tree.
function queries.whole(visit, depth)
  return page(visit, depth, IN_STOCK, "", WHOLE)
end

--- That with what is sold out, so that there is something to put last.
function queries.unmanaged(visit, depth)
  return page(visit, depth, "", "", WHOLE)
end

--- That with five pins, what is in stock first, discounts and three counts.
function queries.managed(visit, depth)
  local pk = visit.pk
  local first = ("keyOrder(%d, %d, %d, %d, %d), first(isTrue('in_stock')), "):format(pk, pk + 1, pk + 2, pk + 3, pk + 4)
  return page(visit, depth, "", first, WHOLE .. SALES)
end

local SEARCH = [[query(entities('product'),
  filterBy(search(@text%s), priceInCurrency('EUR'), priceInPriceLists('basic')), require(page(1, %d)%s))]]

queries.ALL_WORDS = SEARCH:format(", ALL_WORDS, AS_WORDS", queries.SEARCH_SIZE, "")
queries.SEARCH_LIST = SEARCH:format("", queries.SEARCH_SIZE, "")
queries.SEARCH_PAGE = SEARCH:format("", queries.SEARCH_SIZE, ", attributes('name'), prices(NONE), facetSummary()")
queries.KEYSTROKE = SEARCH:format(", PREFIX", 5, ", attributes('name'), highlights('name'), suggestions(5)")

--- Each start of each text that does not end with a space.
function queries.keystrokes(texts)
  local typed = {}
  for _, text in ipairs(texts) do
    for ending in text:gmatch "%S()" do typed[#typed + 1] = text:sub(1, ending - 1) end
  end
  return typed
end

return queries
