-- The queries of a category's page: what is in stock, with a colour and two sizes ticked, by the member's price.
local pages = { SIZE = 24 }

local QUERY = "query(entities('product'), filterBy(withinHierarchy('category', %d), isTrue('in_stock'), "
  .. "priceInCurrency('EUR'), priceInPriceLists('member', 'basic'), userFilter(facet('parameter', %d, %d, %d))), "
  .. "orderBy(%spriceAscending()), require(page(1, %d), prices(NONE), %s))"

local WHOLE = "attributes('name'), facetSummary(IMPACT), priceHistogram(20), hierarchyStatistics('category')"

local SALES = ", referencePrice('compare_at'), count('on sale', discountAtLeast(1)), "
  .. "count('well rated', greaterThanEquals('rating', 40)), count('in stock', isTrue('in_stock'))"

local function query(visit, depth, first, requirements)
  return QUERY:format(visit.path[depth], visit.colour, visit.size, visit.other_size, first, pages.SIZE, requirements)
end

--- With the counts of all facets. The peer answers this one.
function pages.counted(visit, depth)
  return query(visit, depth, "", "facetSummary()")
end

--- With names, impact, a slider and the tree.
function pages.whole(visit, depth)
  return query(visit, depth, "", WHOLE)
end

--- The same with what is sold out, so that there is something to put last.
function pages.unmanaged(visit, depth)
  return (pages.whole(visit, depth):gsub("isTrue%('in_stock'%), ", "", 1))
end

--- That, with five pins, what is in stock first, discounts and three counts.
function pages.managed(visit, depth)
  local pk = visit.pk
  local first = ("keyOrder(%d, %d, %d, %d, %d), first(isTrue('in_stock')), "):format(pk, pk + 1, pk + 2, pk + 3, pk + 4)
  return (query(visit, depth, first, WHOLE .. SALES):gsub("isTrue%('in_stock'%), ", "", 1))
end

--- That page of each visit.
function pages.all(page, visits, depth)
  local queries = {}
  for i, visit in ipairs(visits) do
    queries[i] = page(visit, depth)
  end
  return queries
end

return pages
